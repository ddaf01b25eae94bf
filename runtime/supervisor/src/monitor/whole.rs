//! The verdict on a run, against the whole formula and from its labels alone.
//!
//! The monitor follows the live states of the spec and of its negation. Once one of the two has none
//! left, the verdict is certain (Bauer, Leucker and Schallhart 2011).

use std::collections::BTreeSet;

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::LabelId;
use ltlc_compiler::plan::Solo;

use super::standing::{Follower, Standing};
use crate::memo::Shared;
use crate::verdict::Verdict;

/// The verdict on one run, step by step.
#[derive(Clone, Debug)]
pub(crate) struct Monitor {
    /// An audit follows the spec's clauses with it too.
    pub(crate) follower: Follower,
    pub(crate) spec: Shared<Standing>,
    negation: Shared<Standing>,
    /// The labels that make a difference.
    pub(crate) labels: Letter,
    changes: u64,
}

impl Monitor {
    /// A monitor for an audit, which may read the run as one that ends. Its verdict is open until
    /// the first step.
    pub(crate) fn for_audit(solo: &Solo, is_finite: bool) -> Result<Monitor, OverBudget> {
        let mut follower = Follower::new(solo, is_finite);
        let spec = follower.start(solo.task.formula)?;
        let negation = follower.start_negation(solo.task.formula)?;
        Ok(Monitor { follower, spec, negation, labels: solo.labels.clone(), changes: 0 })
    }

    /// A monitor for a supervisor. It tells whether a step holds, and has its verdict on a spec that
    /// is unsatisfiable or valid before the first step.
    pub(crate) fn for_supervisor(solo: &Solo) -> Result<Monitor, OverBudget> {
        let mut follower = Follower::new(solo, false);
        let spec = follower.start_live(solo.task.formula, true)?;
        let negation = follower.start_live(!solo.task.formula, false)?;
        Ok(Monitor { follower, spec, negation, labels: solo.labels.clone(), changes: 0 })
    }

    /// Reads the next step, whose letter has only [`labels`](Self::labels).
    pub(crate) fn observe(&mut self, letter: &Letter) -> Result<Verdict, OverBudget> {
        self.changes += u64::from(self.follower.advance(&mut self.spec, letter)?);
        self.follower.advance(&mut self.negation, letter)?;
        Ok(self.verdict())
    }

    /// The verdict on the steps so far.
    pub fn verdict(&self) -> Verdict {
        Verdict::given(self.spec.is_alive, self.negation.is_alive)
    }

    /// Whether the run so far, with its last step repeated for ever, satisfies the spec.
    pub fn holds(&self) -> bool {
        self.spec.holds == Some(true)
    }

    /// The labels that the spec still speaks of, sorted.
    pub fn open_labels(&self) -> Vec<LabelId> {
        let formulas = self.follower.formulas();
        let parts = formulas.subformulas(self.follower.obligations(&self.spec));
        let labels: BTreeSet<_> =
            parts.into_iter().filter_map(|part| formulas.node(part).label()).collect();
        labels.into_iter().collect()
    }

    /// A count that goes up whenever what is left of the spec changes.
    pub fn changes(&self) -> u64 {
        self.changes
    }
}
