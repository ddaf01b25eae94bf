//! Giving every state an edge for every letter, for programs that cannot do without.

use ltlc_logic::alphabet::Alphabet;
use ltlc_logic::budget::OverBudget;

use crate::automaton::{Automaton, Builder, buchi_mark};

/// Sends the missing letters of a trimmed Büchi automaton to a state that accepts nothing. Letters
/// that break the rules stay missing, and a jump reads none.
pub fn complete(
    automaton: &Automaton,
    is_state_based: bool,
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    let mut builder = Builder::new(Some(0).filter(|_| automaton.edge_count() > 0));
    while let Some(state) = builder.next_state(alphabet)? {
        let edges = state.map_or(&[][..], |state| automaton.edges(state));
        for edge in edges {
            builder.edge(edge.guard, Some(edge.target), edge.pending.clone());
        }
        let present =
            alphabet.or_all(edges.iter().filter(|edge| !edge.is_jump()).map(|edge| edge.guard));
        // An accepting state's edges must all be accepting. This one is taken at most once.
        let accepting = is_state_based && state.is_some_and(|state| automaton.is_accepting(state));
        builder.edge(alphabet.not(present), None, buchi_mark(accepting));
    }
    Ok(builder.finish())
}
