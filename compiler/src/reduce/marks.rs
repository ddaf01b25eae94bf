//! Putting marks in a normal form, so that states which differ only in how they were marked look
//! alike to the passes that follow.

use crate::alphabet::Alphabet;
use crate::automaton::{Automaton, Components, buchi_mark};
use crate::budget::OverBudget;
use crate::ids::IdSet;

/// An accepting component keeps a mark only if one of its cycles owes the mark throughout. An edge
/// outside such components owes everything, as no accepted run takes it for ever.
pub fn simplify_marks(
    mut automaton: Automaton,
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    let components = Components::new(&automaton);
    let recurrent =
        automaton.all_edges().filter(|&(source, edge)| components.is_recurrent(source, edge));
    let mut needed = vec![Vec::new(); components.all().len()];
    for mark in IdSet::union_of(recurrent.map(|(_, edge)| &edge.owed)).iter() {
        alphabet.meter().spend(automaton.edge_count() + 4 * automaton.state_count())?;
        let owing = Components::using(&automaton, |source, edge| {
            components.is_recurrent(source, edge) && edge.owed.contains(mark)
        });
        for cyclic in owing.all().filter(|&component| owing.has_cycle(component)) {
            needed[components.of(owing.members(cyclic)[0])].push(mark);
        }
    }
    let needed: Vec<_> = needed.into_iter().map(IdSet::from_iter).collect();
    let everything =
        Some(IdSet::union_of(&needed)).filter(|all| !all.is_empty()).unwrap_or(buchi_mark(false));
    automaton.remark(|source, edge| match components.is_recurrent(source, edge) {
        true => edge.owed.intersection(&needed[components.of(source)]),
        false => everything.clone(),
    });
    Ok(automaton)
}
