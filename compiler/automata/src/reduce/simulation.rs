//! Merging states that simulate each other, and dropping edges that a better one makes needless
//! (Babiak et al., "Compositional approach to suspension and other improvements to LTL
//! translation", 2013). Both directions keep a state-based automaton state-based.

use ltlc_logic::alphabet::Alphabet;
use ltlc_logic::budget::OverBudget;

use super::preorder::Preorder;
use crate::automaton::{Automaton, Components, Edge, State};

/// Reduces by direct simulation, which compares what states can go on to do.
pub fn reduce_forward(
    automaton: &Automaton,
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    let order = Components::new(automaton).bottom_up().to_vec();
    let preorder = Preorder::total(automaton.state_count(), alphabet)?;
    let preorder =
        preorder.refine(&automaton.reversed(), order, |_, edge| Some(&edge.pending), alphabet)?;
    let stand_in = representatives(automaton, &preorder);
    prune(automaton, &preorder, &stand_in, alphabet)?
        .redirected(alphabet, |state| Some(stand_in[state]))
}

/// Reduces by reverse simulation, which compares how states can be reached.
pub fn reduce_backward(
    automaton: &Automaton,
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    let mut preorder = Preorder::total(automaton.state_count(), alphabet)?;
    preorder.retain(0, |other| other == 0);
    let accepts_throughout = |state| automaton.edges(state).iter().all(Edge::is_accepting);
    let is_uniform =
        |state| accepts_throughout(state) || !automaton.edges(state).iter().any(Edge::is_accepting);
    if automaton.states().all(is_uniform) {
        for state in automaton.states().filter(|&state| automaton.is_accepting(state)) {
            preorder.retain(state, |other| automaton.is_accepting(other));
        }
    }
    let preorder =
        preorder.refine(automaton, automaton.states(), |_, edge| Some(&edge.pending), alphabet)?;
    if preorder.is_identity() {
        return Ok(automaton.clone());
    }
    let stand_in = representatives(automaton, &preorder);
    prune(&automaton.reversed(), &preorder, &stand_in, alphabet)?
        .reversed()
        .redirected(alphabet, Some)
}

/// For each state, the first that is equivalent to it.
fn representatives(automaton: &Automaton, preorder: &Preorder) -> Vec<State> {
    automaton.states().map(|state| preorder.equivalents(state).next().unwrap_or(state)).collect()
}

/// Leaves edges only between representatives, and on each letter only the best of them.
fn prune(
    automaton: &Automaton,
    preorder: &Preorder,
    stand_in: &[State],
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    alphabet.meter().spend(automaton.rival_pairs())?;
    Ok(automaton.edited(|state, edges| {
        if stand_in[state] != state {
            return edges.clear();
        }
        for edge in edges {
            edge.target = stand_in[edge.target];
            for rival in automaton.edges(state) {
                let is_as_good = preorder.holds(edge.target, rival.target)
                    && rival.pending.is_subset(&edge.pending);
                if is_as_good
                    && (stand_in[rival.target] != edge.target || rival.pending != edge.pending)
                {
                    edge.guard = alphabet.minus(edge.guard, rival.guard);
                }
            }
        }
    }))
}
