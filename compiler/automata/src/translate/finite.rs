//! The passes that make the minimal automaton for finite traces, in order.

use ltlc_logic::alphabet::Alphabet;
use ltlc_logic::budget::OverBudget;

use super::{Acceptance, Isolated, Translation};
use crate::automaton::{Automaton, Builder, buchi_mark};
use crate::determinize::minimize;
use crate::tableau::finite_automaton;

pub(super) fn translate(
    isolated: Isolated,
    acceptance: Acceptance,
) -> Result<Translation, OverBudget> {
    let (automaton, formulas, mut alphabet) =
        finite_automaton(isolated.formulas, isolated.alphabet, isolated.formula)?;
    let mut automaton = minimize(automaton, &mut alphabet)?;
    if acceptance == Acceptance::State {
        automaton = remember_last_edge(&automaton, &mut alphabet)?;
    }
    alphabet.check()?;
    Ok(Translation { automaton, acceptance, alphabet, formulas })
}

/// Makes a state accepting if the edge into it was. That keeps a minimal automaton minimal.
fn remember_last_edge(
    automaton: &Automaton,
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    let mut builder = Builder::new((0, false));
    while let Some((state, accepting)) = builder.next_state(alphabet)? {
        for edge in automaton.edges(state) {
            builder.edge(edge.guard, (edge.target, edge.is_accepting()), buchi_mark(accepting));
        }
    }
    Ok(builder.finish())
}
