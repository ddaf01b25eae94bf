//! Moving Büchi acceptance from edges to states, copying as few states as possible.
//!
//! Call a component of the edges that are not accepting a *trap*: a run is rejected exactly if it
//! ends up going round inside one. A state in no trap can simply be accepting. Any other can have
//! an accepting copy, for the edges that reach it other than inside its trap. Just enough states
//! get one that every cycle which is not inside a trap passes an accepting state.

use std::cmp::Reverse;

use ltlc_logic::alphabet::Alphabet;
use ltlc_logic::budget::OverBudget;

use crate::automaton::{Automaton, Builder, Components, Edge, State, buchi_mark};

/// A state-based automaton for one that has a single mark.
pub fn accept_on_states(
    mut automaton: Automaton,
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    let whole = Components::new(&automaton);
    let traps = Components::using(&automaton, |_, edge| !edge.is_accepting());
    let is_free = |state: State| !traps.has_cycle(traps.of(state)) && whole.may_recur(state);
    let is_crossing = |source: State, edge: &Edge| {
        whole.is_internal(source, edge) && (edge.is_accepting() || !traps.is_internal(source, edge))
    };
    let mut crossings = vec![Vec::new(); automaton.state_count()];
    for (source, edge) in automaton.all_edges() {
        if is_crossing(source, edge) && !is_free(source) && !is_free(edge.target) {
            crossings[edge.target].push(traps.of(source));
        }
    }
    let copied = choose_copies(crossings, &traps, alphabet)?;

    let pending = |edge: &Edge, accepting| {
        if edge.is_jump() { edge.pending.clone() } else { buchi_mark(accepting) }
    };
    let is_parallel = |pair: &[Edge]| pair[0].target == pair[1].target;
    if !copied.contains(&true)
        && !automaton.states().any(|state| automaton.edges(state).windows(2).any(is_parallel))
    {
        automaton.remark(|source, edge| pending(edge, is_free(source)));
        return Ok(automaton);
    }
    let mut builder = Builder::new((0, is_free(0)));
    while let Some((state, accepting)) = builder.next_state(alphabet)? {
        for edge in automaton.edges(state) {
            let to_copy = copied[edge.target] && is_crossing(state, edge);
            let target = (edge.target, to_copy || is_free(edge.target));
            builder.edge(edge.guard, target, pending(edge, accepting));
        }
    }
    Ok(builder.finish())
}

/// Given the traps from which each state is entered, spares states their copy, greedily, as long
/// as the edges into spared states close no cycle between traps.
fn choose_copies(
    mut crossings: Vec<Vec<usize>>,
    traps: &Components,
    alphabet: &mut Alphabet,
) -> Result<Vec<bool>, OverBudget> {
    let mut candidates: Vec<State> =
        (0..crossings.len()).filter(|&state| !crossings[state].is_empty()).collect();
    let mut entrances = vec![0; traps.all().len()];
    for &state in &candidates {
        entrances[traps.of(state)] += 1;
        crossings[state].dedup();
    }
    candidates.sort_by_key(|&state| (Reverse(entrances[traps.of(state)]), traps.of(state)));

    let mut copied = vec![false; crossings.len()];
    let mut feeding: Vec<Vec<usize>> = vec![Vec::new(); traps.all().len()];
    let mut seen_for = vec![None; traps.all().len()];
    for state in candidates {
        let mut upstream = crossings[state].clone();
        while let Some(trap) = upstream.pop() {
            if seen_for[trap].replace(state) != Some(state) {
                alphabet.meter().spend(feeding[trap].len())?;
                upstream.extend(&feeding[trap]);
            }
        }
        copied[state] = seen_for[traps.of(state)] == Some(state);
        if !copied[state] {
            let feeders = &mut feeding[traps.of(state)];
            feeders.append(&mut crossings[state]);
            feeders.sort_unstable();
            feeders.dedup();
        }
    }
    Ok(copied)
}
