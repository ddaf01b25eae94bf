//! Putting marks in a normal form, so that states which differ only in how they were marked look
//! alike to the passes that follow.

use ltlc_logic::alphabet::Alphabet;
use ltlc_logic::budget::OverBudget;
use ltlc_logic::ids::IdSet;

use crate::automaton::{Automaton, Components, buchi_mark};

/// An accepting component keeps a mark only if it is pending throughout one of its cycles. An edge
/// outside such components fulfils no mark, as no accepted run takes it for ever.
pub fn simplify_marks(
    mut automaton: Automaton,
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    let components = Components::new(&automaton);
    let recurrent = components.recurrent_edges(&automaton);
    // A loop is such a cycle, which settles most marks without a search.
    let mut needed = vec![IdSet::EMPTY; components.all().len()];
    for (source, edge) in recurrent.clone().filter(|(source, edge)| edge.target == *source) {
        needed[components.of(source)] = needed[components.of(source)].union(&edge.pending);
    }
    let in_doubt =
        recurrent.filter(|(source, edge)| !edge.pending.is_subset(&needed[components.of(*source)]));
    let in_doubt = in_doubt.fold(IdSet::EMPTY, |all, (source, edge)| {
        all.union(&edge.pending.minus(&needed[components.of(source)]))
    });
    for mark in in_doubt.iter() {
        alphabet
            .meter()
            .spend(automaton.edge_count() * in_doubt.cost() + 4 * automaton.state_count())?;
        let unfulfilled = Components::using(&automaton, |source, edge| {
            components.is_recurrent(source, edge) && edge.pending.contains(mark)
        });
        for cyclic in unfulfilled.all().filter(|&component| unfulfilled.has_cycle(component)) {
            let component = components.of(unfulfilled.members(cyclic)[0]);
            needed[component] = needed[component].union(&IdSet::single(mark));
        }
    }
    let everything =
        Some(IdSet::union_of(&needed)).filter(|all| !all.is_empty()).unwrap_or(buchi_mark(false));
    automaton.remark(|source, edge| match components.is_recurrent(source, edge) {
        true => edge.pending.intersection(&needed[components.of(source)]),
        false => everything.clone(),
    });
    Ok(automaton)
}

/// Marks every edge of a Büchi automaton that enters an accepting sink, as Rabinizer does. The runs
/// are the same, but for `F a` the first accepting edge is then the one that reads `a`, which is
/// where programs that learn from these automata end an episode.
pub(crate) fn mark_entries_to_sinks(
    mut automaton: Automaton,
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    let is_sink = |state| {
        automaton.edges(state).iter().all(|edge| edge.target == state)
            && automaton.accepting_letters(alphabet, state) == alphabet.all()
    };
    let sinks: Vec<bool> = automaton.states().map(is_sink).collect();
    if !sinks.contains(&true) {
        return Ok(automaton);
    }
    automaton.remark(|_, edge| match sinks[edge.target] && !edge.is_jump() {
        true => buchi_mark(true),
        false => edge.pending.clone(),
    });
    // Edges that differed only in their mark become one.
    automaton.redirected(alphabet, Some)
}
