//! The whole tableau of one formula, as the first automaton of a translation.
//!
//! Nobody reads these states, so two liberties are taken that keep them few. Formulas such as
//! `G F a` are left folded while something else must still happen first (Babiak et al., 2012), and
//! the goals of a [patrol](super::patrol) are pursued one at a time.

use ltlc_logic::alphabet::Alphabet;
use ltlc_logic::budget::{Attempt, Meter, OverBudget};
use ltlc_logic::formula::{FormulaId, Formulas, Node};
use ltlc_logic::ids::IdSet;
use rustc_hash::FxHashSet;

use super::patrol::{patrol_terms, take_patrol};
use super::unfolding::{Mode, Unfolding};
use crate::automaton::{Automaton, Builder};

/// Builds whole automata for formulas of one store, sharing the work on their common parts.
pub struct Explorer {
    unfolding: Unfolding,
}

impl Explorer {
    /// The alphabet must have every label of the formulas to come.
    pub fn new(formulas: Formulas, alphabet: Alphabet) -> Self {
        Self { unfolding: Unfolding::new(formulas, alphabet, Mode::Whole) }
    }

    /// The store.
    pub fn formulas(&self) -> &Formulas {
        &self.unfolding.formulas
    }

    /// The alphabet of the automata.
    pub fn alphabet(&mut self) -> &mut Alphabet {
        &mut self.unfolding.alphabet
    }

    /// Gives up the store and the alphabet.
    pub fn finish(self) -> (Formulas, Alphabet) {
        (self.unfolding.formulas, self.unfolding.alphabet)
    }

    /// An automaton for the formula, with a mark for each eventuality.
    pub fn automaton(&mut self, formula: FormulaId) -> Result<Automaton, OverBudget> {
        let unfolding = &mut self.unfolding;
        let passing = passing(&unfolding.formulas, formula);
        let mut builder = Builder::new((unfolding.state_of(formula), IdSet::EMPTY));
        while let Some((state, current_goal)) = builder.next_state(&mut unfolding.alphabet)? {
            let mut now = unfolding.obligations.formulas(&state);
            let mut folded = take_suspended(&unfolding.formulas, &mut now, &passing);
            let patrol = take_patrol(&unfolding.formulas, &mut now);
            folded.extend(&patrol);
            let patrol_terms = patrol_terms(unfolding, &patrol, &current_goal)?;
            for term in unfolding.terms_meeting(&now, &folded)?.iter() {
                let target = unfolding.essential(&term.next);
                unfolding.alphabet.meter().spend(patrol_terms.len() * (4 + target.cost()))?;
                for step in &patrol_terms {
                    let guard = unfolding.alphabet.and(term.guard, step.guard);
                    let pending = term.pending.union(&step.pending);
                    builder.edge(guard, (target.clone(), step.next.clone()), pending);
                }
            }
        }
        Ok(builder.finish())
    }
}

impl Attempt for Explorer {
    fn counted_by(&mut self) -> &mut Meter {
        self.alphabet().meter()
    }
}

/// Takes out the suspendable obligations, if another must pass first. In `F b & G F a`, that
/// leaves `G F a` folded until `b` has come.
fn take_suspended(
    formulas: &Formulas,
    now: &mut Vec<FormulaId>,
    passing: &FxHashSet<FormulaId>,
) -> Vec<FormulaId> {
    let is_suspendable = |id| formulas.is_suspendable(id) && !formulas.is_boolean(id);
    let candidates = now.iter().copied().filter(|id| passing.contains(id));
    match candidates.min_by_key(|&id| is_suspendable(id)) {
        Some(first) => now.extract_if(.., |&mut id| id != first && is_suspendable(id)).collect(),
        None => Vec::new(),
    }
}

/// The parts of a formula that an accepted run is asked for only finitely often: those that neither
/// may last for ever nor are brought up again and again by something that may.
fn passing(formulas: &Formulas, root: FormulaId) -> FxHashSet<FormulaId> {
    let parts = formulas.subformulas([root]);
    let (mut passing, mut repeated) = (FxHashSet::default(), FxHashSet::default());
    for &part in parts.iter().rev() {
        match *formulas.node(part) {
            // Both signs of the operands are brought up.
            Node::Iff(..) | Node::Xor(..) if !formulas.is_boolean(part) => {
                return FxHashSet::default();
            }
            ref node if repeated.contains(&part) => repeated.extend(node.operands()),
            Node::Always(a) | Node::WeakUntil(a, _) | Node::Release(_, a) => repeated.extend([a]),
            Node::Eventually(_) | Node::Until(..) | Node::StrongRelease(..) | Node::Or(_) => {
                passing.extend([part])
            }
            _ if formulas.is_boolean(part) => passing.extend([part]),
            _ => {}
        }
    }
    passing
}
