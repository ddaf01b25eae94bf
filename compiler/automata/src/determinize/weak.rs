//! Minimal weak deterministic automata, which exist for exactly the obligation properties: finite
//! tasks, safety rules, and their Boolean combinations.
//!
//! The subset construction is enough to determinize those (Dax, Eisinger and Klaedtke,
//! "Mechanizing the powerset construction for restricted classes of ω-automata", 2007). Once
//! transient states are coloured the right way, they minimize like automata on finite words
//! (Löding, "Efficient minimization of deterministic weak ω-automata", 2001).

use ltlc_logic::alphabet::Alphabet;
use ltlc_logic::budget::OverBudget;
use ltlc_logic::ids::IdSet;

use super::minimize::equivalent_states;
use super::subsets::subsets;
use crate::automaton::{Automaton, Components, buchi_mark};
use crate::reduce::trim;

/// A minimal weak deterministic automaton that accepts every run that this trimmed one does, and
/// no other if its language is an obligation. Fails past `max_subsets` states.
pub fn weak_deterministic(
    automaton: &Automaton,
    max_subsets: usize,
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    let (mut subsets, _) =
        subsets(automaton, [IdSet::single(0)], |set| set, max_subsets, alphabet)?;
    let components = Components::new(&subsets);
    let (product, pairs) =
        automaton.product(&subsets, [(0, 0)], |edge, _| edge.pending.clone(), alphabet)?;
    let of_product = Components::new(&product);
    let mut accepting = vec![false; components.all().len()];
    for (pair, &(_, subset)) in pairs.iter().enumerate() {
        accepting[components.of(subset)] |= of_product.may_recur(pair);
    }
    subsets.remark(|source, _| buchi_mark(accepting[components.of(source)]));
    minimize_weak(subsets, alphabet)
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
            && members.iter().any(|&state| automaton.letters(alphabet, state) != alphabet.all())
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
