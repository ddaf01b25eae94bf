//! Judges a run against the whole formula, from its labels alone.
//!
//! The judge follows the live states of the spec and of its negation. Once one of the two has none
//! left, the verdict is certain (Bauer, Leucker and Schallhart 2011).

use std::collections::BTreeSet;

use ltlc_compiler::alphabet::{Lasso, Letter};
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::LabelId;
use ltlc_compiler::plan::Solo;
use ltlc_compiler::tableau::Tableau;
use serde::Serialize;

use crate::frontier::Frontier;

/// What a run so far says about a spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Every continuation satisfies it.
    Satisfied,
    /// No continuation does.
    Violated,
    /// It depends on what follows.
    Open,
}

impl Verdict {
    /// The word for it in every format.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Satisfied => "satisfied",
            Verdict::Violated => "violated",
            Verdict::Open => "open",
        }
    }

    pub(crate) fn given(can_succeed: bool, can_fail: bool) -> Verdict {
        match (can_succeed, can_fail) {
            (false, _) => Verdict::Violated,
            (true, false) => Verdict::Satisfied,
            (true, true) => Verdict::Open,
        }
    }
}

/// The verdict on one run, step by step.
#[derive(Clone, Debug)]
pub struct Judge {
    tableau: Tableau,
    spec: Frontier,
    negation: Frontier,
    /// The labels that make a difference.
    pub(crate) labels: Letter,
    pub(crate) letter: Letter,
    /// The answer of [`Judge::holds`], for as long as letter and states stay the same.
    holds: Option<bool>,
    changes: u64,
}

impl Judge {
    /// A judge of a task, before the first step.
    pub fn new(solo: &Solo) -> Result<Judge, OverBudget> {
        let (mut tableau, formula) = (solo.tableau(), solo.task.formula);
        let mut follow = |formula| {
            let start = tableau.state(formula)?;
            Frontier::new(&mut tableau, start)
        };
        Ok(Judge {
            spec: follow(formula)?,
            negation: follow(!formula)?,
            tableau,
            labels: solo.labels.clone(),
            letter: Letter::new(),
            holds: None,
            changes: 0,
        })
    }

    /// Reads the next step. Its letter must obey the rules, with its implied labels filled in.
    pub fn observe(&mut self, letter: &Letter) -> Result<Verdict, OverBudget> {
        let letter = &letter.only(&self.labels);
        let moved = self.spec.advance(&mut self.tableau, letter)?;
        self.negation.advance(&mut self.tableau, letter)?;
        self.changes += u64::from(moved);
        if moved || *letter != self.letter {
            (self.letter, self.holds) = (letter.clone(), None);
        }
        Ok(self.verdict())
    }

    /// The verdict on the steps so far.
    pub fn verdict(&self) -> Verdict {
        Verdict::given(!self.spec.states().is_empty(), !self.negation.states().is_empty())
    }

    /// The labels that the spec still speaks of, sorted.
    pub fn open_labels(&self) -> Vec<LabelId> {
        let formulas = self.tableau.formulas();
        let left = self.spec.states().iter().flat_map(|&state| self.tableau.obligations(state));
        let parts = formulas.subformulas(left.copied());
        let labels: BTreeSet<_> =
            parts.into_iter().filter_map(|part| formulas.node(part).label()).collect();
        labels.into_iter().collect()
    }

    /// How often what is left of the spec has changed.
    pub fn changes(&self) -> u64 {
        self.changes
    }

    /// Whether the run so far, with its last step repeated for ever, satisfies the spec.
    pub fn holds(&mut self) -> bool {
        *self.holds.get_or_insert_with(|| {
            let for_ever = Lasso { prefix: Vec::new(), cycle: vec![self.letter.clone()] };
            let is_met = |&obligation| self.tableau.formulas().holds_on(obligation, &for_ever);
            self.spec
                .states()
                .iter()
                .any(|&state| self.tableau.obligations(state).iter().all(is_met))
        })
    }
}
