//! The whole tableau of one formula, as the first automaton of a translation.
//!
//! Nobody reads these states, so two liberties are taken that keep them few. Formulas such as
//! `G F a` are left folded while something else must still happen first (Babiak et al., 2012). And
//! goals under `G F` are pursued one at a time, as *errands*: a run that meets them all for ever
//! also meets them in turn. Then `n` goals make `n + 1` edges instead of `2^n`, and `G F (a & X[n] b)`
//! remembers one `a` instead of every recent one.

use rustc_hash::FxHashSet;

use super::terms::{Term, Terms, product};
use super::unfolding::{Mode, Unfolding};
use crate::alphabet::Alphabet;
use crate::automaton::{Automaton, Builder};
use crate::budget::{Attempt, Meter, OverBudget};
use crate::formula::{FormulaId, Formulas, Node};
use crate::ids::IdSet;

/// Up to this many goals under `G F` are multiplied out, which tells later passes more.
const MAX_JOINT_GOALS: usize = 4;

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
        let passing = passing(self.formulas(), formula);
        let mut builder = Builder::new((self.unfolding.state_of(formula), IdSet::EMPTY));
        while let Some((state, errand)) = builder.next_state(self.alphabet())? {
            let mut due = self.unfolding.obligations.formulas(&state);
            let mut folded = self.take_suspended(&mut due, &passing);
            let patrol = self.take_patrol(&mut due);
            folded.extend(&patrol);
            let errand_terms = self.errand_terms(&patrol, &errand)?;
            for term in self.terms(&due, &folded)?.iter() {
                let target = self.unfolding.essential(&term.next);
                self.alphabet().meter().spend(errand_terms.len() * (4 + target.cost()))?;
                for errand in &errand_terms {
                    let guard = self.alphabet().and(term.guard, errand.guard);
                    builder.edge(
                        guard,
                        (target.clone(), errand.next.clone()),
                        term.postponed.union(&errand.postponed),
                    );
                }
            }
        }
        Ok(builder.finish())
    }

    /// The terms that meet `due` and hand `folded` on as it is.
    fn terms(&mut self, due: &[FormulaId], folded: &[FormulaId]) -> Result<Terms, OverBudget> {
        let mut parts = Vec::with_capacity(due.len() + 1);
        if !folded.is_empty() {
            let all = self.unfolding.formulas.and(folded.iter().copied());
            parts.push(Terms::new(vec![self.unfolding.carrying(all)]));
        }
        for &id in due {
            let gate = self.unfolding.unfold(id);
            parts.push(self.unfolding.terms(gate)?);
        }
        product(self.alphabet(), &parts)
    }

    /// Takes out the suspendable obligations, if another must pass before any run settles.
    fn take_suspended(
        &self,
        due: &mut Vec<FormulaId>,
        passing: &FxHashSet<FormulaId>,
    ) -> Vec<FormulaId> {
        let is_suspendable =
            |id| self.formulas().is_suspendable(id) && !self.formulas().is_boolean(id);
        match due
            .iter()
            .copied()
            .filter(|id| passing.contains(id))
            .min_by_key(|&id| is_suspendable(id))
        {
            Some(first) => {
                due.extract_if(.., |&mut id| id != first && is_suspendable(id)).collect()
            }
            None => Vec::new(),
        }
    }

    /// Takes out the obligations `G F goal` whose goals are to be met in turn.
    fn take_patrol(&self, due: &mut Vec<FormulaId>) -> Vec<FormulaId> {
        let formulas = self.formulas();
        let goals = due.iter().filter_map(|&id| recurring_goal(formulas, id));
        let is_wide = goals.filter(|&goal| formulas.is_boolean(goal)).count() > MAX_JOINT_GOALS;
        let is_errand = |goal| is_wide || !formulas.is_boolean(goal);
        due.extract_if(.., |&mut id| recurring_goal(formulas, id).is_some_and(is_errand)).collect()
    }

    /// The ways to go on with the errand in hand or, if there is none, to begin one or wait. Only
    /// beginning an errand pays its goal's mark, so an errand that never ends is never accepted.
    fn errand_terms(
        &mut self,
        patrol: &[FormulaId],
        errand: &IdSet,
    ) -> Result<Vec<Term>, OverBudget> {
        self.alphabet().meter().spend(patrol.len().pow(2))?;
        let Unfolding { formulas, obligations, .. } = &mut self.unfolding;
        let marks: Vec<_> = patrol.iter().map(|&id| obligations.index(formulas, id)).collect();
        let all_marks: IdSet = marks.iter().copied().collect();
        let mut terms = Vec::new();
        let mut add = |this: &mut Self, due: &[FormulaId], postponed: IdSet| {
            for term in this.terms(due, &[])?.iter() {
                terms.push(Term {
                    guard: term.guard,
                    next: this.unfolding.essential(&term.next),
                    postponed: postponed.clone(),
                });
            }
            Ok(())
        };
        if !errand.is_empty() {
            add(self, &self.unfolding.obligations.formulas(errand), all_marks)?;
            return Ok(terms);
        }
        for (&id, mark) in patrol.iter().zip(marks) {
            add(
                self,
                recurring_goal(self.formulas(), id).as_slice(),
                all_marks.minus(&IdSet::single(mark)),
            )?;
        }
        let done_at_once = self
            .alphabet()
            .or_all(terms.iter().filter(|term| term.next.is_empty()).map(|term| term.guard));
        terms.push(Term { postponed: all_marks, ..Term::test(self.alphabet().not(done_at_once)) });
        Ok(terms)
    }
}

impl Attempt for Explorer {
    fn counted_by(&mut self) -> &mut Meter {
        self.alphabet().meter()
    }
}

/// The goal of `G F goal`, if it is one that is met in finite time.
fn recurring_goal(formulas: &Formulas, id: FormulaId) -> Option<FormulaId> {
    let Node::Always(visit) = *formulas.node(id) else { return None };
    let Node::Eventually(goal) = *formulas.node(visit) else { return None };
    formulas.is_guarantee(goal).then_some(goal)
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
