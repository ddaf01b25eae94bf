//! The passes that make a limit-deterministic automaton, in order.

use ltlc_logic::budget::{Attempt, OverBudget};
use ltlc_logic::formula::FormulaId;

use super::buchi::{allowance, complement, generalized, shrink};
use super::{Acceptance, Options};
use crate::automaton::Automaton;
use crate::determinize::{
    fold_jumps, limit_deterministic, minimize, minimize_weak, weak_deterministic,
};
use crate::reduce::{accept_on_states, degeneralize, mark_entries_to_sinks};
use crate::tableau::Explorer;

pub(super) fn translate(
    explorer: &mut Explorer,
    formula: FormulaId,
    options: &Options,
) -> Result<Automaton, OverBudget> {
    let automaton = construct(explorer, formula, options)?;
    match options.acceptance {
        Acceptance::State => Ok(automaton),
        Acceptance::Edge => mark_entries_to_sinks(automaton, explorer.alphabet()),
    }
}

fn construct(
    explorer: &mut Explorer,
    formula: FormulaId,
    options: &Options,
) -> Result<Automaton, OverBudget> {
    let general = generalized(explorer, formula)?;
    let is_obligation = explorer.formulas().is_obligation(formula);
    let alphabet = explorer.alphabet();
    if general.is_weak() && general.is_deterministic(alphabet) {
        return minimize_weak(general, alphabet);
    }
    let general = shrink(general, alphabet)?;
    if is_obligation {
        return weak_deterministic(&general, usize::MAX, alphabet);
    }

    let mut automaton = degeneralize(general.clone(), alphabet)?;
    if automaton.is_deterministic(alphabet) {
        automaton = minimize(automaton, alphabet)?;
    } else if let Some(weak) = hidden_obligation(explorer, formula, &general)? {
        return Ok(weak);
    } else {
        automaton = limit_deterministic(&general, explorer.alphabet())?;
        if !options.epsilon {
            automaton = fold_jumps(&automaton, explorer.alphabet())?;
        }
    }
    match options.acceptance {
        Acceptance::State => accept_on_states(automaton, explorer.alphabet()),
        Acceptance::Edge => Ok(automaton),
    }
}

/// The weak deterministic automaton of a formula that is an obligation without looking like one.
fn hidden_obligation(
    explorer: &mut Explorer,
    formula: FormulaId,
    general: &Automaton,
) -> Result<Option<Automaton>, OverBudget> {
    let found = explorer.attempt(allowance(general), |explorer| {
        let weak = weak_deterministic(general, usize::MAX, explorer.alphabet())?;
        let is_right = complement(explorer, formula)?.is_avoided_by(&weak, explorer.alphabet())?;
        Ok(is_right.then_some(weak))
    })?;
    Ok(found.flatten())
}
