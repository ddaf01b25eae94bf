//! Ends an episode: when its score says so, or when the robot is getting no further.

use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::plan::Costs;

use crate::history::History;
use crate::progress::Progress;
use crate::score::{Cause, Ending, Limits, Outcome};
use crate::summary::Episode;
use crate::supervisor::Supervisor;
use ltlc_compiler::plan::Mode;

/// Watches one episode for its end.
#[derive(Clone, Debug)]
pub(crate) struct Termination {
    limits: Limits,
    progress: Progress,
}

impl Termination {
    pub fn new(limits: Limits) -> Termination {
        Termination { limits, progress: Progress::default() }
    }

    /// The account of the episode, if the step that `supervisor` has just read ends it. `ending`
    /// says how the environment has ended it, and `costs` whether the goal has come nearer.
    pub fn assess(
        &mut self,
        supervisor: &Supervisor,
        history: &History,
        ending: Option<Ending>,
        costs: &mut dyn Costs,
    ) -> Result<Option<Episode>, OverBudget> {
        let (score, subgoal) = (supervisor.score(), supervisor.subgoal());
        // Bounds that keep starting anew could draw a hold out for ever.
        let hold = score.hold.min(self.limits.hold.saturating_add(score.horizon()));
        let left = supervisor.subgoals_left();
        let (outcome, unless_stuck) = match score.outcome(self.limits, ending) {
            Some(outcome) => (outcome, Cause::StepLimit),
            None if self.limits.max_steps.is_none()
                && self.progress.has_stalled(score.laps(), hold, left, subgoal, costs) =>
            {
                (Outcome::Timeout, Cause::NoProgress)
            }
            None => return Ok(None),
        };
        let cause = match (outcome, ending) {
            (Outcome::Success, _) => None,
            (Outcome::Violation, _) => Some(Cause::Broke(supervisor.blame(history)?)),
            (_, Some(Ending::Terminated)) => Some(Cause::Terminated),
            (_, Some(Ending::Edge)) => Some(Cause::Edge),
            _ if subgoal.mode == Mode::Stuck => Some(Cause::NoRoute),
            _ => Some(unless_stuck),
        };
        let (steps, laps, hold) = (score.step, score.laps(), score.longest_hold);
        Ok(Some(Episode {
            number: 0,
            outcome,
            steps,
            violated_at: score.violated_at,
            laps,
            hold,
            cause,
        }))
    }
}
