//! Notices that a robot is getting no further, so that an episode with no step limit comes to an end.

use std::cmp::Reverse;

use ltlc_compiler::alphabet::Cube;
use ltlc_compiler::plan::Costs;
use rustc_hash::FxHashMap;

use ltlc_compiler::plan::{Mode, Subgoal};

/// An episode ends after this many steps with no progress.
const PATIENCE: u64 = 1000;
/// The steps without progress between two looks at what the goal costs.
const MEASURE_EVERY: u64 = 100;
/// A robot has come nearer if its goal costs less by this share of what it did at first.
const LEAST_GAIN: f64 = 1e-4;

/// The best that a run has done so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    /// The most laps, and the fewest subgoals left with that many.
    best: Option<(u64, Reverse<usize>)>,
    longest_hold: u64,
    /// The first and the least cost of each goal since one of those last improved.
    nearest: FxHashMap<Cube, (f64, f64)>,
    idle: Option<u64>,
}

impl Progress {
    /// Takes note of a step, and says whether the robot has stalled.
    pub fn has_stalled(
        &mut self,
        laps: u64,
        hold: u64,
        subgoals_left: Option<usize>,
        subgoal: &Subgoal,
        costs: &mut dyn Costs,
    ) -> bool {
        let now = subgoals_left.map(|left| (laps, Reverse(left)));
        let idle = match self.idle.filter(|_| now <= self.best && hold <= self.longest_hold) {
            None => {
                self.nearest.clear();
                0
            }
            Some(idle) if subgoal.mode == Mode::Wait => idle,
            Some(idle) if (idle + 1) % MEASURE_EVERY == 0 && self.is_nearer(subgoal, costs) => 0,
            Some(idle) => idle + 1,
        };
        (self.best, self.longest_hold) = (self.best.max(now), self.longest_hold.max(hold));
        *self.idle.insert(idle) >= PATIENCE
    }

    fn is_nearer(&mut self, Subgoal { mode, goal, .. }: &Subgoal, costs: &mut dyn Costs) -> bool {
        let Some(cost) = (*mode == Mode::Reach).then(|| costs.cost(None, goal)).flatten() else {
            return false;
        };
        let (first, least) = self.nearest.entry(goal.reach.clone()).or_insert((cost, cost));
        let is_nearer = cost < *least - LEAST_GAIN * first.abs();
        if is_nearer {
            *least = cost;
        }
        is_nearer
    }
}
