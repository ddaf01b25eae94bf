//! Minimal weak deterministic automata, which exist for exactly the obligation properties: finite
//! tasks, safety rules, and their Boolean combinations.
//!
//! The subset construction is enough to determinize those (Dax, Eisinger and Klaedtke,
//! "Mechanizing the powerset construction for restricted classes of ω-automata", 2007). Once
//! transient states are coloured the right way, they minimize like automata on finite words
//! (Löding, "Efficient minimization of deterministic weak ω-automata", 2001).

use super::{equivalent_states, trim};
use crate::alphabet::{Alphabet, Guard};
use crate::automaton::{Automaton, Builder, Components, State, buchi_mark};
use crate::budget::OverBudget;
use crate::ids::IdSet;

/// A minimal weak deterministic automaton that accepts every run that this trimmed one does, and
/// no other if its language is an obligation. Gives up past `max_subsets` states.
pub fn weak_deterministic(
    automaton: &Automaton,
    max_subsets: usize,
    alphabet: &mut Alphabet,
) -> Result<Option<Automaton>, OverBudget> {
    let Some(mut subsets) = subsets(automaton, max_subsets, alphabet)? else { return Ok(None) };
    let components = Components::new(&subsets);
    let (product, pairs) =
        automaton.product(&subsets, [(0, 0)], |edge, _| edge.owed.clone(), alphabet)?;
    let of_product = Components::new(&product);
    let mut accepting = vec![false; components.all().len()];
    for (pair, &(_, subset)) in pairs.iter().enumerate() {
        accepting[components.of(subset)] |= of_product.is_accepting(of_product.of(pair));
    }
    subsets.remark(|source, _| buchi_mark(accepting[components.of(source)]));
    minimize_weak(subsets, alphabet).map(Some)
}

/// The subset construction, with edges that owe nothing.
fn subsets(
    automaton: &Automaton,
    limit: usize,
    alphabet: &mut Alphabet,
) -> Result<Option<Automaton>, OverBudget> {
    let everything = alphabet.all();
    let accepts_everything = |&state: &State| {
        automaton
            .edges(state)
            .iter()
            .any(|edge| edge.target == state && edge.guard == everything && edge.is_accepting())
    };
    let universal = automaton.states().find(accepts_everything);
    let mut builder = Builder::new(IdSet::single(0));
    let mut entering = vec![Guard::NONE; automaton.state_count()];
    let (mut targets, mut cells) = (Vec::new(), Vec::new());
    while let Some(subset) = builder.next_state(alphabet)? {
        for edge in subset.iter().flat_map(|state| automaton.edges(state)) {
            if entering[edge.target].is_empty() {
                targets.push(edge.target);
            }
            entering[edge.target] = alphabet.or(entering[edge.target], edge.guard);
        }
        // Once everything is accepted, the other states of a subset add nothing.
        let settled = universal.map_or(Guard::NONE, |state| entering[state]);
        cells.push((alphabet.not(settled), IdSet::EMPTY));
        for target in targets.drain(..) {
            let (guard, single) = (std::mem::take(&mut entering[target]), IdSet::single(target));
            alphabet.meter().spend(2 * cells.len())?;
            if cells.len() > limit {
                return Ok(None);
            }
            for index in 0..cells.len() {
                let (cell, ref members) = cells[index];
                let inside = alphabet.and(cell, guard);
                if inside == cell {
                    cells[index].1 = members.union(&single);
                } else if !inside.is_empty() {
                    cells.push((inside, members.union(&single)));
                    cells[index].0 = alphabet.minus(cell, guard);
                }
            }
        }
        cells.extend(universal.map(|state| (settled, IdSet::single(state))));
        for (guard, members) in cells.drain(..).filter(|(_, members)| !members.is_empty()) {
            builder.edge(guard, members, IdSet::EMPTY);
        }
        if builder.state_count() > limit {
            return Ok(None);
        }
    }
    Ok(Some(builder.finish()))
}

/// The minimal form of a deterministic automaton whose components are each accepting throughout
/// or not at all.
pub(crate) fn minimize_weak(
    automaton: Automaton,
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    let mut automaton = trim(automaton, alphabet)?;
    let components = Components::new(&automaton);
    // A colour is even if accepting, and as low as it can be without rising along an edge. The
    // missing edges lead to a rejecting sink.
    let mut colours = Vec::new();
    for component in components.all() {
        let members = components.members(component);
        let successors = members.iter().flat_map(|&state| automaton.edges(state));
        let below = successors.filter_map(|edge| colours.get(components.of(edge.target))).max();
        let mut colour = below.copied().unwrap_or(0);
        if colour == 0
            && members.iter().any(|&state| !automaton.missing_letters(alphabet, state).is_empty())
        {
            colour = 1;
        }
        let is_wrong = components.has_cycle(component)
            && components.is_accepting(component) != (colour % 2 == 0);
        colours.push(colour + usize::from(is_wrong));
    }
    let colour = |state| colours[components.of(state)];
    let stand_in = equivalent_states(&automaton, colour, alphabet)?;
    automaton.remark(|source, _| buchi_mark(colour(source) % 2 == 0));
    automaton.redirected(alphabet, |state| Some(stand_in[state]))
}
