//! Dropping the states that no accepted run passes through (Duret-Lutz, "LTL translation
//! improvements in Spot 1.0", 2014).

use ltlc_logic::alphabet::Alphabet;
use ltlc_logic::budget::OverBudget;

use crate::automaton::{Automaton, Components};

/// Keeps the states that can reach an accepting component. An empty language leaves one state
/// with no edge.
pub fn trim(automaton: Automaton, alphabet: &mut Alphabet) -> Result<Automaton, OverBudget> {
    let components = Components::new(&automaton);
    let live = components.live(&automaton);
    if live.iter().all(|&live| live) {
        return Ok(automaton);
    }
    automaton.redirected(alphabet, |state| live[components.of(state)].then_some(state))
}
