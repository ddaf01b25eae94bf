//! The subset construction, which follows every run at once and ignores acceptance.

use ltlc_logic::alphabet::{Alphabet, Guard};
use ltlc_logic::budget::OverBudget;
use ltlc_logic::ids::IdSet;

use crate::automaton::{Automaton, Builder, Edge};

/// The sets of states that words lead to from `starts`, and the automaton over them, whose edges
/// are accepting. `thin` may take from a set any states that the others make needless. Fails if
/// there are more sets than `limit`.
pub(super) fn subsets(
    automaton: &Automaton,
    starts: impl IntoIterator<Item = IdSet>,
    thin: impl Fn(IdSet) -> IdSet,
    limit: usize,
    alphabet: &mut Alphabet,
) -> Result<(Automaton, Vec<IdSet>), OverBudget> {
    let accepts_everything = |(state, edge): (_, &Edge)| {
        (edge.target == state && edge.guard == alphabet.all() && edge.is_accepting())
            .then_some(state)
    };
    let universal = automaton.all_edges().find_map(accepts_everything);
    let mut builder = Builder::from_all(starts);
    while let Some(subset) = builder.next_state(alphabet)? {
        let edges = subset.iter().flat_map(|state| automaton.edges(state));
        // Once everything is accepted, the other states of a subset add nothing.
        let into_sink = edges.clone().filter(|edge| Some(edge.target) == universal);
        let to_sink: Guard = alphabet.or_all(into_sink.map(|edge| edge.guard));
        builder.edge(to_sink, universal.into_iter().collect(), IdSet::EMPTY);
        let entering: Vec<_> =
            edges.map(|edge| (edge.target, alphabet.minus(edge.guard, to_sink))).collect();
        alphabet.meter().spend(2 * entering.len())?;
        for (guard, targets) in alphabet.cells(entering)? {
            alphabet.meter().count(targets.len().pow(2) / 4);
            builder.edge(guard, thin(targets), IdSet::EMPTY);
        }
        if builder.state_count() > limit {
            return Err(OverBudget::States(limit));
        }
    }
    Ok(builder.finish_with_keys())
}
