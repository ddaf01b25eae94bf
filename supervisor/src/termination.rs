//! Ends an episode: when its score says so, or when the robot is getting no further.

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::plan::Costs;

use crate::monitor::{Monitor, Options};
use crate::progress::Progress;
use crate::{Cause, Ending, Episode, Limits, Mode, Outcome, Supervisor};

/// Watches one episode for its end.
#[derive(Clone, Debug)]
pub struct Termination {
    limits: Limits,
    progress: Progress,
    /// Each letter so far and how often it came in a row, to find the rule that a violation broke.
    letters: Vec<(Letter, usize)>,
}

impl Termination {
    /// Before the first step.
    pub fn new(limits: Limits) -> Termination {
        Termination { limits, progress: Progress::default(), letters: Vec::new() }
    }

    /// The account of the episode, as number 0, if the step that `supervisor` has just read ends it.
    /// `ending` says how the environment has ended it, and `costs` whether the goal has come nearer.
    pub fn assess(
        &mut self,
        supervisor: &Supervisor,
        ending: Option<Ending>,
        costs: &mut dyn Costs,
    ) -> Result<Option<Episode>, OverBudget> {
        let (score, subgoal) = (&supervisor.score, supervisor.subgoal());
        match self.letters.last_mut() {
            Some((last, count)) if *last == supervisor.judge.letter => *count += 1,
            _ => self.letters.push((supervisor.judge.letter.clone(), 1)),
        }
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
            (Outcome::Violation, _) => Some(Cause::Broke(self.broken(supervisor)?)),
            (_, Some(Ending::Terminated)) => Some(Cause::Terminated),
            (_, Some(Ending::Edge)) => Some(Cause::Edge),
            _ if subgoal.mode == Mode::Stuck => Some(Cause::NoRoute),
            _ => Some(unless_stuck),
        };
        let (steps, laps, hold) = (score.step, score.laps(), score.longest_hold);
        Ok(Some(Episode { number: 0, outcome, steps, laps, hold, cause }))
    }

    /// The rules that `ltlc monitor` would blame.
    fn broken(&self, supervisor: &Supervisor) -> Result<Vec<String>, OverBudget> {
        let (plan, fresh) = &*supervisor.audit;
        let task = &plan.tasks[0];
        if let [only] = &task.clauses[..] {
            return Ok(vec![only.text.clone()]);
        }
        let mut audit =
            fresh.get_or_init(|| Monitor::new(plan, task, Options::default())).clone()?;
        for (letter, count) in &self.letters {
            (0..*count).try_for_each(|_| audit.observe(letter, None).map(drop))?;
        }
        Ok(audit.report().broken)
    }
}
