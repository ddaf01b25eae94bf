//! The passes that make a small Büchi automaton, in order.
//!
//! The tableau and the change of acceptance are all that a translation needs. Every other pass runs
//! on an allowance of work, and is skipped if that runs out.

use crate::alphabet::Alphabet;
use crate::automaton::Automaton;
use crate::budget::{Attempt, OverBudget};
use crate::formula::FormulaId;
use crate::reduce::{
    Complement, accept_on_states, degeneralize, minimize_weak, reduce_backward,
    reduce_by_inclusion, reduce_forward, simplify_marks, trim, weak_deterministic,
};
use crate::tableau::Explorer;

/// The most work for one optional pass.
const ALLOWANCE: u64 = 30_000_000;
/// No optional pass is begun on an automaton with more edges.
const MAX_EDGES: usize = 40_000;

type Pass = fn(&Automaton, &mut Alphabet) -> Result<Automaton, OverBudget>;

/// A state-based Büchi automaton for a simplified formula.
pub(super) fn translate(
    explorer: &mut Explorer,
    formula: FormulaId,
) -> Result<Automaton, OverBudget> {
    let tableau = explorer.automaton(formula)?;
    let alphabet = explorer.alphabet();
    let general = simplify_marks(trim(tableau, alphabet)?, alphabet)?;
    if general.edge_count() <= MAX_EDGES && general.is_weak() && general.is_deterministic(alphabet)
    {
        return minimize_weak(general, alphabet);
    }
    let general = shrink(general, alphabet)?;
    let on_edges = degeneralize(general.clone(), alphabet)?;
    let buchi = shrink(accept_on_states(&on_edges, alphabet)?, alphabet)?;
    if buchi.state_count() == 1 || buchi.edge_count() > MAX_EDGES {
        return Ok(buchi);
    }

    let max_subsets = 2 * buchi.state_count() + 8;
    let weak = alphabet
        .attempt(ALLOWANCE, |alphabet| weak_deterministic(&general, max_subsets, alphabet))?;
    match weak.flatten().filter(|weak| weak.state_count() <= buchi.state_count()) {
        Some(weak) if explorer.formulas().is_obligation(formula) => Ok(weak),
        weak => improve_by_negation(explorer, formula, buchi, weak),
    }
}

/// Takes the weak automaton if the formula's negation shows it to be right, and otherwise merges
/// what states the negation allows.
fn improve_by_negation(
    explorer: &mut Explorer,
    formula: FormulaId,
    buchi: Automaton,
    weak: Option<Automaton>,
) -> Result<Automaton, OverBudget> {
    // The negation can be far larger than the formula, so the effort is kept in proportion.
    let allowance = ALLOWANCE.min(100_000 + 5_000 * buchi.edge_count() as u64);
    let improved = explorer.attempt(allowance, |explorer| {
        let negation = explorer.automaton(!formula)?;
        let alphabet = explorer.alphabet();
        let complement = Complement::new(reduce_forward(&trim(negation, alphabet)?, alphabet)?);
        match weak {
            Some(weak) if complement.is_avoided_by(&weak, alphabet)? => Ok(weak),
            _ => complement.merge_states(&buchi, alphabet),
        }
    })?;
    match improved {
        Some(improved) if improved != buchi => shrink(improved, explorer.alphabet()),
        _ => Ok(buchi),
    }
}

/// Reduces by each kind of simulation. A second round would gain next to nothing.
fn shrink(mut automaton: Automaton, alphabet: &mut Alphabet) -> Result<Automaton, OverBudget> {
    if automaton.edge_count() > MAX_EDGES {
        return Ok(automaton);
    }
    for pass in [reduce_forward as Pass, reduce_by_inclusion, reduce_backward] {
        match alphabet.attempt(ALLOWANCE, |alphabet| pass(&automaton, alphabet))? {
            Some(smaller) => automaton = smaller,
            None => break,
        }
    }
    trim(automaton, alphabet)
}
