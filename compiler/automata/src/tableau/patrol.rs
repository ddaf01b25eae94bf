//! Pursuing the goals of a patrol one at a time.
//!
//! A run that meets every goal under `G F` again and again also meets them in turn. So beside its
//! obligations a state has at most one *current goal*, of which it holds what is left. Then `n`
//! goals make `n + 1` edges instead of `2^n`, and `G F (a & X[n] b)` remembers one `a` instead of
//! every recent one. This holds for any goal that is met in finite time.

use ltlc_logic::budget::OverBudget;
use ltlc_logic::formula::{FormulaId, Formulas, Node};
use ltlc_logic::ids::IdSet;

use super::terms::Term;
use super::unfolding::Unfolding;

/// Up to this many Boolean goals are multiplied out instead, which tells later passes more.
const MAX_JOINT_GOALS: usize = 4;

/// Takes out the obligations `G F goal` whose goals are to be met in turn.
pub(super) fn take_patrol(formulas: &Formulas, now: &mut Vec<FormulaId>) -> Vec<FormulaId> {
    let goals = now.iter().filter_map(|&id| goal(formulas, id));
    let is_wide = goals.filter(|&goal| formulas.is_boolean(goal)).count() > MAX_JOINT_GOALS;
    let is_in_turn = |goal| is_wide || !formulas.is_boolean(goal);
    now.extract_if(.., |&mut id| goal(formulas, id).is_some_and(is_in_turn)).collect()
}

/// The ways to go on with the current goal or, if there is none, to begin one or wait. Only
/// beginning a goal fulfils its mark. So under `G F (a & F b)`, a run that waits for `b` for ever
/// is rejected.
pub(super) fn patrol_terms(
    unfolding: &mut Unfolding,
    patrol: &[FormulaId],
    current_goal: &IdSet,
) -> Result<Vec<Term>, OverBudget> {
    unfolding.alphabet.meter().spend(patrol.len().pow(2))?;
    let mark = |&id| unfolding.obligations.index(&mut unfolding.formulas, id);
    let marks: Vec<_> = patrol.iter().map(mark).collect();
    let all_marks: IdSet = marks.iter().copied().collect();
    if !current_goal.is_empty() {
        let now = unfolding.obligations.formulas(current_goal);
        return pursue(unfolding, &now, &all_marks);
    }

    let mut terms = Vec::new();
    for (&id, mark) in patrol.iter().zip(marks) {
        let goal = goal(&unfolding.formulas, id);
        terms.extend(pursue(unfolding, goal.as_slice(), &all_marks.minus(&IdSet::single(mark)))?);
    }
    let done_at_once = terms.iter().filter(|term| term.next.is_empty()).map(|term| term.guard);
    let done_at_once = unfolding.alphabet.or_all(done_at_once);
    let waiting = Term::test(unfolding.alphabet.not(done_at_once));
    terms.push(Term { pending: all_marks, ..waiting });
    Ok(terms)
}

/// The terms that meet `now`, each with what is then left of it, and with these marks `pending`.
fn pursue(
    unfolding: &mut Unfolding,
    now: &[FormulaId],
    pending: &IdSet,
) -> Result<Vec<Term>, OverBudget> {
    let terms = unfolding.terms_meeting(now, &[])?;
    let step = |term: &Term| Term {
        guard: term.guard,
        next: unfolding.essential(&term.next),
        pending: pending.clone(),
    };
    Ok(terms.iter().map(step).collect())
}

/// The goal of `G F goal`, if it is one that is met in finite time.
fn goal(formulas: &Formulas, id: FormulaId) -> Option<FormulaId> {
    let Node::Always(visit) = *formulas.node(id) else { return None };
    let Node::Eventually(goal) = *formulas.node(visit) else { return None };
    formulas.is_guarantee(goal).then_some(goal)
}
