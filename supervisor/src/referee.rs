//! Decides when an episode is over, and how it went.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::{Episode, Mode, Supervisor, Verdict};

/// Without a limit on its steps, an episode ends after this many with no new best.
const PATIENCE: u64 = 1000;

/// How an episode ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The spec is satisfied, or has been held or lapped for long enough.
    Success,
    /// No continuation can satisfy the spec.
    Violation,
    /// It ended in any other way.
    Timeout,
}

impl Outcome {
    /// The word for it in every format.
    pub fn name(self) -> &'static str {
        match self {
            Outcome::Success => "success",
            Outcome::Violation => "violation",
            Outcome::Timeout => "timeout",
        }
    }
}

/// How much of an endless task counts as doing it, and how long an episode may take.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The laps that make a success.
    pub laps: u64,
    /// The steps in a row that must hold for one.
    pub hold: u64,
    /// The step at which the episode ends.
    pub max_steps: Option<u64>,
    /// Whether to go on to `max_steps` after a success.
    pub keep_going: bool,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { laps: 5, hold: 100, max_steps: None, keep_going: false }
    }
}

/// Watches one episode.
#[derive(Clone, Debug)]
pub struct Referee {
    limits: Limits,
    /// The most laps so far, and the fewest subgoals left with that many.
    best: Option<(u64, Reverse<usize>)>,
    longest_hold: u64,
    idle: u64,
}

impl Referee {
    /// A referee before the first step.
    pub fn new(limits: Limits) -> Referee {
        Referee { limits, best: None, longest_hold: 0, idle: 0 }
    }

    /// The account of episode `number`, which has ended in `outcome`.
    pub fn episode(&self, number: u64, outcome: Outcome, supervisor: &Supervisor) -> Episode {
        let stuck = outcome == Outcome::Timeout && supervisor.subgoal().mode == Mode::Stuck;
        Episode {
            number,
            outcome,
            steps: supervisor.steps(),
            laps: supervisor.laps(),
            hold: self.longest_hold,
            stuck,
        }
    }

    /// The outcome, if the step that `supervisor` has just read ends the episode. `is_cut_off` says
    /// that the world has ended it.
    pub fn assess(&mut self, supervisor: &Supervisor, is_cut_off: bool) -> Option<Outcome> {
        let Limits { laps, hold, max_steps, keep_going } = self.limits;
        let progress = supervisor.subgoals_left().map(|left| (supervisor.laps(), Reverse(left)));
        if progress > self.best || supervisor.hold() > self.longest_hold || supervisor.steps() == 0
        {
            self.idle = 0;
        } else if supervisor.subgoal().mode != Mode::Wait {
            self.idle += 1;
        }
        self.best = self.best.max(progress);
        self.longest_hold = self.longest_hold.max(supervisor.hold());

        let is_late = max_steps.map_or(self.idle >= PATIENCE, |most| supervisor.steps() >= most);
        let is_done = supervisor.verdict() == Verdict::Satisfied
            || supervisor.hold() >= hold
            || supervisor.laps() >= if keep_going { 1 } else { laps };
        match supervisor.verdict() {
            Verdict::Violated => Some(Outcome::Violation),
            _ if is_done && (is_late || !keep_going) => Some(Outcome::Success),
            _ => (is_late || is_cut_off).then_some(Outcome::Timeout),
        }
    }
}
