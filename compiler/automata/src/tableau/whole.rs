//! The whole tableau of one formula, as the first automaton of a translation.
//!
//! Nobody reads these states, so two liberties are taken that keep them few. Formulas such as
//! `G F a` are left folded while something else must still happen first (Babiak et al., 2012), and
//! patrols are run as [errands](super::errands).

use ltlc_logic::alphabet::Alphabet;
use ltlc_logic::budget::{Attempt, Meter, OverBudget};
use ltlc_logic::formula::{FormulaId, Formulas, Node};
use ltlc_logic::ids::IdSet;
use rustc_hash::FxHashSet;

use super::errands::{errand_terms, take_patrol};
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
        while let Some((state, errand)) = builder.next_state(&mut unfolding.alphabet)? {
            let mut due = unfolding.obligations.formulas(&state);
            let mut folded = take_suspended(&unfolding.formulas, &mut due, &passing);
            let patrol = take_patrol(&unfolding.formulas, &mut due);
            folded.extend(&patrol);
            let errand_terms = errand_terms(unfolding, &patrol, &errand)?;
            for term in unfolding.terms_meeting(&due, &folded)?.iter() {
                let target = unfolding.essential(&term.next);
                unfolding.alphabet.meter().spend(errand_terms.len() * (4 + target.cost()))?;
                for errand in &errand_terms {
                    let guard = unfolding.alphabet.and(term.guard, errand.guard);
                    let owed = term.postponed.union(&errand.postponed);
                    builder.edge(guard, (target.clone(), errand.next.clone()), owed);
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

/// Takes out the suspendable obligations, if another must pass before any run settles.
fn take_suspended(
    formulas: &Formulas,
    due: &mut Vec<FormulaId>,
    passing: &FxHashSet<FormulaId>,
) -> Vec<FormulaId> {
    let is_suspendable = |id| formulas.is_suspendable(id) && !formulas.is_boolean(id);
    let candidates = due.iter().copied().filter(|id| passing.contains(id));
    match candidates.min_by_key(|&id| is_suspendable(id)) {
        Some(first) => due.extract_if(.., |&mut id| id != first && is_suspendable(id)).collect(),
        None => Vec::new(),
    }
}

/// The parts of a formula that an accepted run is owed only finitely often: those that neither may
/// last for ever nor are brought up again and again by something that may.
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
