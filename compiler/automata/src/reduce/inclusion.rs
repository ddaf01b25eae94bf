//! Reductions that need only know that one state accepts every run that another does.
//!
//! In general that is too little: in `F G a` the first state accepts all that the second does, yet
//! cannot take its place. It is enough for a change that only ever moves a run to a lower
//! component, since that happens finitely often (Clemente and Mayr, "Efficient reduction of
//! nondeterministic automata with application to language inclusion testing", 2019). In return,
//! the simulation that proves inclusion may ignore the marks of every edge between components.

use ltlc_logic::alphabet::Alphabet;
use ltlc_logic::budget::OverBudget;
use ltlc_logic::ids::IdSet;

use super::preorder::Preorder;
use crate::automaton::{Automaton, Components, State};

/// Replaces a state by an equivalent one in a lower component, and drops an edge where one that
/// leaves the component is as good.
pub fn reduce_by_inclusion(
    automaton: &Automaton,
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    let components = Components::new(automaton);
    if components.all().len() == 1 {
        return Ok(automaton.clone());
    }
    let included = inclusion(automaton, &components, alphabet)?;
    let lowest = |state: State| {
        let lowest = included.equivalents(state).min_by_key(|&other| components.of(other));
        lowest.filter(|&other| components.of(other) < components.of(state)).unwrap_or(state)
    };
    let stand_in: Vec<_> = automaton.states().map(lowest).collect();
    alphabet.meter().spend(automaton.rival_pairs())?;
    let pruned = automaton.edited(|state, edges| {
        let leaves = |target: State| components.of(stand_in[target]) != components.of(state);
        for edge in edges {
            for rival in automaton.edges(state) {
                let is_as_good = included.holds(edge.target, rival.target) && leaves(rival.target);
                let wins_tie =
                    || !leaves(edge.target) || stand_in[rival.target] < stand_in[edge.target];
                if is_as_good && (!included.holds(rival.target, edge.target) || wins_tie()) {
                    edge.guard = alphabet.minus(edge.guard, rival.guard);
                }
            }
        }
    });
    pruned.redirected(alphabet, |state| Some(stand_in[state]))
}

/// A relation that holds only where the second state accepts every run that the first does.
pub(crate) fn inclusion(
    automaton: &Automaton,
    components: &Components,
    alphabet: &mut Alphabet,
) -> Result<Preorder, OverBudget> {
    let mut incoming = automaton.reversed();
    incoming.remark(|target, edge| {
        if components.is_internal(target, edge) { edge.pending.clone() } else { IdSet::EMPTY }
    });
    let simulation = Preorder::total(automaton.state_count(), alphabet)?.refine(
        &incoming,
        components.bottom_up().iter().copied(),
        |target, edge| components.is_recurrent(target, edge).then_some(&edge.pending),
        alphabet,
    )?;
    // An edge between components is free both as a challenge and as an answer, which can break
    // transitivity.
    simulation.closed(alphabet)
}
