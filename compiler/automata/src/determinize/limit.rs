//! Limit-deterministic automata that are good for Markov decision processes.
//!
//! An initial part follows all runs of an automaton and accepts nothing. Once, a run may *jump* to
//! the [breakpoint construction](super::breakpoint) for some of the states that it holds. Both
//! parts are deterministic, and a policy that chooses the jump loses no probability by not knowing
//! the future (Hahn et al., "Good-for-MDPs automata for probabilistic analysis and reinforcement
//! learning", 2020). The proof, which goes back to Courcoubetis and Yannakakis (1995), needs only
//! jumps to sets that some word leads to from one state, again and again.
//!
//! Most jumps are then dropped: those that cannot succeed while the initial part stays where it is,
//! and those that another outdoes. Where one jump keeps every run, it is taken for good.

use indexmap::IndexSet;
use ltlc_logic::alphabet::Alphabet;
use ltlc_logic::budget::OverBudget;
use ltlc_logic::ids::IdSet;
use rustc_hash::FxBuildHasher;

use super::breakpoint::breakpoints;
use super::subsets::subsets;
use crate::automaton::{
    Automaton, BUCHI_MARK, Builder, Components, Edge, State, buchi_mark, jump_marks,
};
use crate::reduce::inclusion;

/// A place to jump to.
struct JumpTarget {
    /// The states of the given automaton that it stands for.
    states: IdSet,
    /// Its state in the accepting part.
    entry: State,
    /// The states of the given automaton all of whose runs it accepts.
    covers: IdSet,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Initial(State),
    Accepting(State),
}

/// An equivalent Büchi automaton for a trimmed one. Its only choices are [jumps](Edge::is_jump).
pub(crate) fn limit_deterministic(
    automaton: &Automaton,
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    let components = Components::new(automaton);
    let included = inclusion(automaton, &components, alphabet)?;
    let thin = |set: IdSet| included.maximal(&set);
    let (initial, sets) = subsets(automaton, [IdSet::single(0)], thin, usize::MAX, alphabet)?;
    let candidates = candidates(automaton, &components, &sets, alphabet)?;
    let (accepting, entries) = breakpoints(automaton, &candidates, alphabet)?;
    let targets = jump_targets(automaton, &accepting, candidates, entries, alphabet)?;

    let mut jumps: Vec<Vec<&JumpTarget>> = Vec::new();
    for set in &sets {
        alphabet.meter().spend(targets.len() * set.len())?;
        let is_held = |state| set.iter().any(|held| included.holds(state, held));
        jumps.push(targets.iter().filter(|target| target.states.iter().all(is_held)).collect());
    }
    let place = |state: State| {
        let for_good = jumps[state].iter().find(|target| sets[state].is_subset(&target.covers));
        for_good.map_or(Part::Initial(state), |target| Part::Accepting(target.entry))
    };
    let places: Vec<_> = initial.states().map(place).collect();
    drop_needless(&mut jumps, &initial, &accepting, alphabet)?;

    let mut builder = Builder::new(places[0]);
    while let Some(part) = builder.next_state(alphabet)? {
        match part {
            Part::Initial(state) => {
                for edge in initial.edges(state) {
                    builder.edge(edge.guard, places[edge.target], buchi_mark(false));
                }
                for target in &jumps[state] {
                    builder.edge(alphabet.all(), Part::Accepting(target.entry), jump_marks());
                }
            }
            Part::Accepting(state) => {
                for edge in accepting.edges(state) {
                    builder.edge(edge.guard, Part::Accepting(edge.target), edge.pending.clone());
                }
            }
        }
    }
    Ok(builder.finish())
}

/// The sets that the proof needs, and those of the initial part, in case they need no jump.
fn candidates(
    automaton: &Automaton,
    components: &Components,
    initial_sets: &[IdSet],
    alphabet: &mut Alphabet,
) -> Result<Vec<IdSet>, OverBudget> {
    let may_recur = |state: State| components.may_recur(state);
    let seeds = automaton.states().filter(|&state| may_recur(state)).map(IdSet::single);
    let (graph, sets) = subsets(automaton, seeds, |set| set, usize::MAX, alphabet)?;
    let cycles = Components::new(&graph);
    let recurring =
        graph.states().filter(|&set| cycles.has_cycle(cycles.of(set))).map(|set| &sets[set]);
    let needed = recurring.filter(|set| set.iter().any(may_recur));
    let hopeful = initial_sets.iter().filter(|set| set.iter().all(may_recur));
    let distinct: IndexSet<_, FxBuildHasher> = needed.chain(hopeful).collect();
    Ok(distinct.into_iter().cloned().collect())
}

/// The candidates that have an entry, each with the states that it covers.
fn jump_targets(
    automaton: &Automaton,
    accepting: &Automaton,
    candidates: Vec<IdSet>,
    entries: Vec<Option<State>>,
    alphabet: &mut Alphabet,
) -> Result<Vec<JumpTarget>, OverBudget> {
    let distinct: IndexSet<_, FxBuildHasher> = entries.iter().flatten().copied().collect();
    let starts =
        distinct.iter().flat_map(|&entry| automaton.states().map(move |state| (state, entry)));
    let (product, pairs) =
        automaton.with_marks_raised().product(accepting, starts, Edge::pending_with, alphabet)?;

    // A run escapes the accepting part if that has no edge for it, or never accepts it again.
    let [wanted, offered] = [automaton, accepting]
        .map(|side| Vec::from_iter(side.states().map(|state| side.letters(alphabet, state))));
    let rejected = Components::using(&product, |_, edge| edge.pending.contains(BUCHI_MARK));
    let escapes = |pair: State| {
        let (given, jumped) = pairs[pair];
        !alphabet.implies(wanted[given], offered[jumped])
            || rejected.pending_throughout(rejected.of(pair)) == Some(&buchi_mark(false))
    };
    let components = Components::new(&product);
    let may_escape = components.reaching(&product, escapes);

    let target = |(states, entry): (IdSet, Option<State>)| {
        let first_pair = distinct.get_index_of(&entry?)? * automaton.state_count();
        let covers = automaton
            .states()
            .filter(|state| !may_escape[components.of(first_pair + state)])
            .collect();
        Some(JumpTarget { states, entry: entry?, covers })
    };
    Ok(candidates.into_iter().zip(entries).filter_map(target).collect())
}

/// Drops the jumps that cannot succeed while the initial part stays in its component, and those
/// that another outdoes.
fn drop_needless(
    jumps: &mut [Vec<&JumpTarget>],
    initial: &Automaton,
    accepting: &Automaton,
    alphabet: &mut Alphabet,
) -> Result<(), OverBudget> {
    let components = Components::new(initial);
    let staying =
        initial.edited(|source, edges| edges.retain(|edge| components.is_internal(source, edge)));
    let pairs_of = |state: State| jumps[state].iter().map(move |target| (state, target.entry));
    let starts: IndexSet<_, FxBuildHasher> = initial.states().flat_map(pairs_of).collect();
    let pending = |_: &Edge, edge: &Edge| edge.pending.clone();
    let (product, _) = staying.product(accepting, starts.iter().copied(), pending, alphabet)?;
    let components = Components::new(&product);
    let live = components.live(&product);

    for (state, targets) in jumps.iter_mut().enumerate() {
        targets.retain(|target| {
            starts
                .get_index_of(&(state, target.entry))
                .is_some_and(|pair| live[components.of(pair)])
        });
        alphabet.meter().spend(targets.len().pow(2))?;
        for index in (0..targets.len()).rev() {
            let outdoes = |(other, rival): (usize, &&JumpTarget)| {
                other != index && targets[index].states.is_subset(&rival.covers)
            };
            if targets.iter().enumerate().any(outdoes) {
                targets.remove(index);
            }
        }
    }
    Ok(())
}

/// Replaces each jump by the edges that may follow it, which leaves an ordinary automaton.
pub(crate) fn fold_jumps(
    automaton: &Automaton,
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    let mut builder = Builder::new(0);
    while let Some(state) = builder.next_state(alphabet)? {
        for edge in automaton.edges(state) {
            if edge.is_jump() {
                for next in automaton.edges(edge.target) {
                    builder.edge(next.guard, next.target, buchi_mark(false));
                }
            } else {
                builder.edge(edge.guard, edge.target, edge.pending.clone());
            }
        }
    }
    Ok(builder.finish())
}
