//! The small deterministic automaton of one rule. A game never multiplies these out.

use indexmap::IndexSet;
use ltlc_logic::alphabet::diagram::{Diagram, Diagrams};
use ltlc_logic::formula::FormulaId;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxBuildHasher;

use crate::symbolic::{Bits, Symbolic};

/// The levels that are set aside for the state of each automaton.
pub(crate) const STATE_BITS: u32 = 13;
pub(crate) const MAX_STATES: usize = 1 << STATE_BITS;

/// A set of an automaton's timers.
pub(crate) type Timers = u64;

/// What marks mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Acceptance {
    /// They must come again and again.
    Buchi,
    /// They must stop coming.
    CoBuchi,
}

/// The count of the steps that are left of a long bound.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timer {
    /// The `F[0,n]`, `G[0,n]` or `X[n]`.
    pub formula: FormulaId,
    pub steps: u32,
    /// Whether it is the first of those, which a game reads as `F`.
    pub is_deadline: bool,
    /// The variable that is true at the last of the steps.
    pub level: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    /// A letter that takes none of them is a breach.
    pub edges: Vec<Edge>,
    /// Where the automaton goes on after a breach.
    pub recovery: usize,
    pub running: Timers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub target: usize,
    pub is_marked: bool,
    /// Whether some eventuality is pending after it. If not, it is marked.
    pub owes: bool,
    pub restarts: Timers,
    pub guard: Diagram,
}

#[derive(Clone, Debug)]
pub(crate) struct Automaton {
    /// The first is the initial one.
    pub states: Vec<State>,
    /// Where a valuation has the state.
    pub bits: Bits,
    pub timers: Vec<Timer>,
}

impl Automaton {
    /// The steps, from any state, that take an edge of some kind.
    pub fn steps(&self, diagrams: &mut Diagrams, kind: impl Fn(&Edge) -> bool) -> Diagram {
        let guards = |state: &State| {
            diagrams.any(state.edges.iter().filter(|edge| kind(edge)).map(|edge| edge.guard))
        };
        let cases: Vec<_> = self.states.iter().map(guards).collect();
        diagrams.select(self.bits, &cases)
    }
}

/// Makes a breach of every step after which no run is accepted.
pub(crate) fn cut_off_hopeless(states: &mut [State], acceptance: Acceptance) {
    // Under Büchi acceptance a run ends on a cycle with a mark, and otherwise on one with none.
    let is_buchi = acceptance == Acceptance::Buchi;
    let mut graph = DiGraph::<(), bool>::new();
    let mut sources = vec![Vec::new(); states.len()];
    (0..states.len()).for_each(|_| _ = graph.add_node(()));
    for (source, state) in states.iter().enumerate() {
        for edge in &state.edges {
            sources[edge.target].push(source);
            if is_buchi || !edge.is_marked {
                graph.add_edge(NodeIndex::new(source), NodeIndex::new(edge.target), edge.is_marked);
            }
        }
    }
    let mut component = vec![0; states.len()];
    for (number, nodes) in kosaraju_scc(&graph).into_iter().enumerate() {
        nodes.into_iter().for_each(|node| component[node.index()] = number);
    }
    let accepting = graph.raw_edges().iter().filter(|edge| {
        edge.weight == is_buchi
            && component[edge.source().index()] == component[edge.target().index()]
    });
    let mut pending: Vec<_> = accepting.map(|edge| edge.source().index()).collect();
    let mut is_hopeless = vec![true; states.len()];
    while let Some(state) = pending.pop() {
        if std::mem::take(&mut is_hopeless[state]) {
            pending.extend(&sources[state]);
        }
    }
    states.iter_mut().for_each(|state| state.edges.retain(|edge| !is_hopeless[edge.target]));
}

/// The states that can be reached, with those that behave alike made one (Moore 1956).
pub(crate) fn minimize(states: &[State], diagrams: &mut Diagrams) -> Vec<State> {
    let mut reached = IndexSet::<usize, FxBuildHasher>::from_iter([0]);
    let mut next = 0;
    while let Some(state) = reached.get_index(next).map(|&state| &states[state]) {
        reached.extend(state.edges.iter().map(|edge| edge.target));
        let breaks = diagrams.any(state.edges.iter().map(|edge| edge.guard)) != Diagram::TRUE;
        reached.extend(breaks.then_some(state.recovery));
        next += 1;
    }

    let (mut class, mut count) = (vec![0; states.len()], 1);
    loop {
        let (mut classes, mut refined) = (IndexSet::<_, FxBuildHasher>::default(), class.clone());
        for &index in &reached {
            let state = &states[index];
            let mut edges: Vec<_> = state
                .edges
                .iter()
                .map(|edge| Edge { target: class[edge.target], ..*edge })
                .collect();
            edges.sort_unstable();
            edges.dedup_by(|edge, kept| {
                let is_alike = Edge { guard: kept.guard, ..*edge } == *kept;
                if is_alike {
                    kept.guard = diagrams.or(kept.guard, edge.guard);
                }
                is_alike
            });
            let recovery = if reached.contains(&state.recovery) { state.recovery } else { 0 };
            refined[index] =
                classes.insert_full((class[index], edges, class[recovery], state.running)).0;
        }
        // Classes are numbered in one order, so the same count means the same numbers.
        if classes.len() == count {
            let state = |(_, edges, recovery, running)| State { edges, recovery, running };
            return classes.into_iter().map(state).collect();
        }
        (class, count) = (refined, classes.len());
    }
}
