//! The breakpoint construction (Miyano and Hayashi, 1984), for one mark after another.
//!
//! Beside the states that a word reaches, it keeps those reached by a run that has fulfilled the
//! current mark. When that is all of them, it takes up the next mark. It accepts only what the
//! automaton does, though not all of it, and is deterministic.

use ltlc_logic::alphabet::Alphabet;
use ltlc_logic::budget::OverBudget;
use ltlc_logic::ids::IdSet;
use rustc_hash::FxHashMap;

use super::minimize::equivalent_states;
use crate::automaton::{Automaton, Builder, Components, State, buchi_mark};

#[derive(Clone, PartialEq, Eq, Hash)]
struct Breakpoint {
    reached: IdSet,
    fulfilled: IdSet,
    /// The current mark. With none, any edge inside an accepting component fulfils it.
    mark: Option<usize>,
}

/// A Büchi automaton, and its state for each of the distinct sets in `starts` unless that accepts
/// nothing. The automaton has no edge into a state that accepts nothing.
pub(super) fn breakpoints(
    automaton: &Automaton,
    starts: &[IdSet],
    alphabet: &mut Alphabet,
) -> Result<(Automaton, Vec<Option<State>>), OverBudget> {
    let (result, keys) = explore(automaton, starts, alphabet)?;
    let components = Components::new(&result);
    let live = components.live(&result);
    // It does not matter with which mark a run begins, so it begins with one that it may keep to.
    let mut lowest = FxHashMap::default();
    for &state in components.bottom_up() {
        lowest.entry(&keys[state].reached).or_insert(state);
    }
    let entry = |state: State| lowest[&keys[state].reached];
    let is_live = |state: State| live[components.of(state)];
    let result = result.edited(|source, edges| {
        for edge in edges.iter_mut().filter(|edge| !components.is_internal(source, edge)) {
            edge.target = entry(edge.target);
        }
        edges.retain(|edge| is_live(edge.target));
    });

    let accepting: Vec<_> =
        result.states().map(|state| result.accepting_letters(alphabet, state)).collect();
    let stand_in = equivalent_states(&result, |state| accepting[state], alphabet)?;
    let merged = result
        .edited(|_, edges| edges.iter_mut().for_each(|edge| edge.target = stand_in[edge.target]));
    let entries = (0..starts.len()).map(entry).map(|entry| is_live(entry).then(|| stand_in[entry]));
    Ok((merged, entries.collect()))
}

fn explore(
    automaton: &Automaton,
    starts: &[IdSet],
    alphabet: &mut Alphabet,
) -> Result<(Automaton, Vec<Breakpoint>), OverBudget> {
    let components = Components::new(automaton);
    let mut marks = vec![IdSet::EMPTY; components.all().len()];
    for (source, edge) in components.recurrent_edges(automaton) {
        marks[components.of(source)] = marks[components.of(source)].union(&edge.pending);
    }
    // A set waits only for the marks of the components that it has a state in.
    let mark_after = |reached: &IdSet, done: Option<usize>| {
        let next = |state| marks[components.of(state)].iter().find(|&mark| Some(mark) > done);
        reached.iter().filter_map(next).min()
    };
    let begin = |reached: IdSet| Breakpoint {
        mark: mark_after(&reached, None),
        reached,
        fulfilled: IdSet::EMPTY,
    };

    let mut builder = Builder::from_all(starts.iter().cloned().map(begin));
    while let Some(Breakpoint { reached, fulfilled, mark }) = builder.next_state(alphabet)? {
        // Number 2s stands for reaching state s, and 2s + 1 for reaching it with the mark
        // fulfilled.
        let mut entering = Vec::new();
        for source in reached.iter() {
            for edge in automaton.edges(source) {
                let fulfils = components.is_recurrent(source, edge)
                    && mark.is_none_or(|mark| !edge.pending.contains(mark));
                entering.push((2 * edge.target, edge.guard));
                if fulfils || fulfilled.contains(source) {
                    entering.push((2 * edge.target + 1, edge.guard));
                }
            }
        }
        alphabet.meter().spend(4 * entering.len())?;
        for (guard, numbers) in alphabet.cells(entering)? {
            alphabet.meter().count(16 + 4 * numbers.len());
            let [reached, fulfilled]: [IdSet; 2] = [0, 1]
                .map(|parity| numbers.iter().filter(|n| n % 2 == parity).map(|n| n / 2).collect());
            let next = mark.and_then(|_| mark_after(&reached, mark));
            let (target, accepting) = match (fulfilled == reached, next) {
                (false, _) => (Breakpoint { reached, fulfilled, mark }, false),
                (true, Some(_)) => (Breakpoint { mark: next, ..begin(reached) }, false),
                (true, None) => (begin(reached), true),
            };
            builder.edge(guard, target, buchi_mark(accepting));
        }
    }
    Ok(builder.finish_with_keys())
}
