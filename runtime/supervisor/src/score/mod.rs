//! The score of a run: its laps, its hold, and whether it counts as a success. It depends on the
//! labels and the formula alone, and knows nothing of routes or costs.

mod laps;
mod outcome;
mod residual;
mod rules;
mod shape;
mod stretches;

use std::sync::Arc;

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::{FormulaId, Formulas};

use crate::verdict::Verdict;
use laps::Laps;
pub use outcome::{Cause, Ending, Limits, Outcome};
use rules::{Progression, Rules};
use shape::Shape;

#[derive(Clone, Debug)]
pub(crate) struct Score {
    progression: Progression,
    /// Only for a spec with a recurring goal or a bound.
    rules: Option<Rules>,
    /// Only for a spec with a recurring goal.
    laps: Option<Laps>,
    letter: Option<Letter>,
    verdict: Verdict,
    /// Whether the run so far, with its last step repeated for ever, satisfies the spec.
    holds: bool,
    /// The number of the last step.
    pub step: u64,
    /// The number of the step at which the spec was violated.
    pub violated_at: Option<u64>,
    pub hold: u64,
    pub longest_hold: u64,
}

impl Score {
    pub fn new(formulas: Formulas, spec: FormulaId) -> Score {
        let shape = Arc::new(Shape::new(formulas, spec));
        let (has_goals, mut progression) =
            (!shape.goals.is_empty(), Progression::new(shape.clone()));
        Score {
            rules: (has_goals || shape.horizon > 0).then(|| Rules::new(&mut progression)),
            laps: has_goals.then(|| Laps::new(&mut progression)),
            progression,
            letter: None,
            verdict: Verdict::Open,
            holds: false,
            step: 0,
            violated_at: None,
            hold: 0,
            longest_hold: 0,
        }
    }

    /// Reads a step, with the monitor's verdict on it and whether it `holds`.
    pub fn observe(
        &mut self,
        letter: &Letter,
        verdict: Verdict,
        holds: bool,
    ) -> Result<(), OverBudget> {
        let letter = letter.only(&self.progression.shape.labels);
        let last = self.letter.replace(letter.clone());
        (self.verdict, self.holds) = (verdict, holds);
        // The first letter comes before any action, and is nobody's doing.
        if last.is_some() {
            self.step += 1;
            self.hold = if holds { self.hold + 1 } else { 0 };
            self.longest_hold = self.longest_hold.max(self.hold);
        }
        if verdict == Verdict::Violated {
            self.violated_at.get_or_insert(self.step);
        }
        let (Some(rules), Verdict::Open) = (&mut self.rules, verdict) else { return Ok(()) };
        let new = Some(&letter).filter(|&letter| last.as_ref() != Some(letter));
        let fulfilled =
            new.map(|new| rules.fulfilled_by(&mut self.progression, new)).transpose()?;
        rules.observe(&mut self.progression, new)?;
        self.laps.as_mut().map_or(Ok(()), |laps| {
            let fulfilled = fulfilled.unwrap_or_default();
            laps.observe(&mut self.progression, rules, new, &fulfilled, self.step)
        })
    }

    pub fn has_begun(&self) -> bool {
        self.letter.is_some()
    }

    pub fn laps(&self) -> u64 {
        self.laps.as_ref().map_or(0, |laps| laps.count)
    }

    /// The sum of the spec's bounds.
    pub fn horizon(&self) -> u64 {
        self.progression.shape.horizon
    }

    /// The outcome, if the last step ends the episode. `ending` says how the environment ended it.
    pub fn outcome(&self, limits: Limits, ending: Option<Ending>) -> Option<Outcome> {
        let is_last = limits.max_steps.is_some_and(|most| self.step >= most);
        let ending = ending.or(is_last.then_some(Ending::Truncated));
        let is_held = |steps| self.holds && self.hold >= steps && !self.is_bound_running();
        let is_done = || match &self.laps {
            _ if self.verdict == Verdict::Satisfied || is_held(limits.hold) => true,
            None => false,
            Some(laps) if !limits.keep_going => laps.count >= limits.laps,
            Some(laps) => laps.count > 0 && (is_held(1) || laps.are_going_on(self.step)),
        };
        let has_succeeded = match ending {
            None if limits.keep_going => return None,
            _ if self.verdict == Verdict::Violated => return Some(Outcome::Violation),
            _ if !limits.keep_going && is_done() => true,
            None => return None,
            Some(Ending::Terminated) => self.holds,
            Some(Ending::Truncated) => is_done() || is_held(0) && !self.is_endless(),
            Some(Ending::Edge) => false,
        };
        Some(if has_succeeded { Outcome::Success } else { Outcome::Timeout })
    }

    fn is_bound_running(&self) -> bool {
        self.horizon() > 0 && self.rules.as_ref().is_some_and(|it| it.is_bound_running(self.hold))
    }

    /// Whether one step that holds says too little: the spec has an `F G`, or a goal that recurs.
    fn is_endless(&self) -> bool {
        let shape = &self.progression.shape;
        shape.has_persistence
            || shape.goals.iter().any(|goal| goal.is_unconditional)
            || self.laps.as_ref().is_some_and(|laps| laps.has_recurred)
    }
}
