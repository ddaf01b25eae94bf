//! The passes that make a small Büchi automaton, in order.
//!
//! The tableau and the change of acceptance are all that a translation needs. Every other pass runs
//! on an allowance of work, and is skipped if that runs out.

use ltlc_logic::alphabet::Alphabet;
use ltlc_logic::budget::{Attempt, OverBudget};
use ltlc_logic::formula::FormulaId;

use super::{Acceptance, Options};
use crate::automaton::Automaton;
use crate::determinize::{minimize_weak, weak_deterministic};
use crate::reduce::{
    Complement, accept_on_states, degeneralize, reduce_backward, reduce_by_inclusion,
    reduce_forward, simplify_marks, trim,
};
use crate::tableau::Explorer;

/// The most work for one optional pass.
const ALLOWANCE: u64 = 20_000_000;
/// No optional pass is begun on an automaton with more edges.
const MAX_EDGES: usize = 40_000;

type Pass = fn(&Automaton, &mut Alphabet) -> Result<Automaton, OverBudget>;

pub(super) fn translate(
    explorer: &mut Explorer,
    formula: FormulaId,
    options: &Options,
) -> Result<Automaton, OverBudget> {
    let general = generalized(explorer, formula)?;
    let alphabet = explorer.alphabet();
    if general.edge_count() > MAX_EDGES {
        let on_edges = degeneralize(general, alphabet)?;
        return match options.acceptance {
            Acceptance::State => accept_on_states(on_edges, alphabet),
            Acceptance::Edge => Ok(on_edges),
        };
    }
    if general.is_weak() && general.is_deterministic(alphabet) {
        return minimize_weak(general, alphabet);
    }
    let general = shrink(general, alphabet)?;
    let on_edges = degeneralize(general.clone(), alphabet)?;
    let on_states = state_based(explorer, formula, &general, on_edges.clone())?;
    if options.acceptance == Acceptance::State {
        return Ok(on_states);
    }
    // Either may be the smaller once acceptance is free to move.
    let alphabet = explorer.alphabet();
    let [a, b] = [on_edges, on_states]
        .map(|automaton| shrink(simplify_marks(automaton, alphabet)?, alphabet));
    Ok(std::cmp::min_by_key(a?, b?, Automaton::state_count))
}

/// The tableau, with no dead state and no needless mark.
pub(super) fn generalized(
    explorer: &mut Explorer,
    formula: FormulaId,
) -> Result<Automaton, OverBudget> {
    let tableau = explorer.automaton(formula)?;
    let alphabet = explorer.alphabet();
    simplify_marks(trim(tableau, alphabet)?, alphabet)
}

/// The smallest state-based automaton that can be found, from two others for the formula.
fn state_based(
    explorer: &mut Explorer,
    formula: FormulaId,
    general: &Automaton,
    on_edges: Automaton,
) -> Result<Automaton, OverBudget> {
    let alphabet = explorer.alphabet();
    let mut buchi = accept_on_states(on_edges, alphabet)?;
    if buchi.state_count() > general.state_count() {
        buchi = shrink(buchi, alphabet)?;
    }
    if buchi.state_count() == 1 || buchi.edge_count() > MAX_EDGES {
        return Ok(buchi);
    }
    let max_subsets = 2 * buchi.state_count() + 8;
    let weak = alphabet.attempt(allowance(&buchi), |alphabet| {
        weak_deterministic(general, max_subsets, alphabet)
    })?;
    match weak.filter(|weak| weak.state_count() <= buchi.state_count()) {
        Some(weak) if explorer.formulas().is_obligation(formula) => Ok(weak),
        weak => improve_by_negation(explorer, formula, buchi, weak),
    }
}

/// Subsets and negations can be far larger than the automaton in hand, so the work on them is kept
/// in proportion to it.
pub(super) fn allowance(automaton: &Automaton) -> u64 {
    (100_000 + 5_000 * automaton.edge_count() as u64).min(ALLOWANCE / 2)
}

/// Takes the weak automaton if the formula's negation shows it to be right, and otherwise merges
/// what states the negation allows.
fn improve_by_negation(
    explorer: &mut Explorer,
    formula: FormulaId,
    buchi: Automaton,
    weak: Option<Automaton>,
) -> Result<Automaton, OverBudget> {
    let improved = explorer.attempt(allowance(&buchi), |explorer| {
        let complement = complement(explorer, formula)?;
        let alphabet = explorer.alphabet();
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

/// The runs that break a formula.
pub(super) fn complement(
    explorer: &mut Explorer,
    formula: FormulaId,
) -> Result<Complement, OverBudget> {
    let negation = explorer.automaton(!formula)?;
    let alphabet = explorer.alphabet();
    Ok(Complement::new(&reduce_forward(&trim(negation, alphabet)?, alphabet)?))
}

/// Reduces by each kind of simulation. A second round would gain next to nothing.
pub(super) fn shrink(
    mut automaton: Automaton,
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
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
