//! Building the reachable part of an automaton whose states are given by keys.

use std::hash::Hash;

use indexmap::IndexSet;
use ltlc_logic::alphabet::{Alphabet, Guard};
use ltlc_logic::budget::OverBudget;
use ltlc_logic::ids::IdSet;
use rustc_hash::FxBuildHasher;

use super::{Automaton, Edge};

const WORK_PER_STATE: usize = 16;
const WORK_PER_EDGE: usize = 8;
/// Room for this many states spares most automata any growing, and fits a table of 16 buckets.
const USUAL_STATES: usize = 14;
const USUAL_EDGES: usize = 32;

/// Numbers states breadth first. Ask for the next state, add its edges, and repeat.
pub(crate) struct Builder<K> {
    keys: IndexSet<K, FxBuildHasher>,
    automaton: Automaton,
    /// The edges of the state in hand.
    open: Vec<Edge>,
    handed_out: usize,
}

impl<K: Clone + Eq + Hash> Builder<K> {
    pub fn new(initial: K) -> Self {
        Self::from_all([initial])
    }

    /// Starts from several states, which are numbered in order.
    pub fn from_all(starts: impl IntoIterator<Item = K>) -> Self {
        let mut keys = IndexSet::with_capacity_and_hasher(USUAL_STATES, FxBuildHasher);
        keys.extend(starts);
        // The first call of `next_state` finishes no state, and so records where state 0 starts.
        let starts = Vec::with_capacity(USUAL_STATES + 1);
        let automaton = Automaton { starts, edges: Vec::with_capacity(USUAL_EDGES) };
        Self { keys, automaton, open: Vec::with_capacity(USUAL_EDGES / 2), handed_out: 0 }
    }

    /// Finishes the state in hand, joining its parallel edges, and moves on to the next.
    pub fn next_state(&mut self, alphabet: &mut Alphabet) -> Result<Option<K>, OverBudget> {
        alphabet.meter().allow_states(self.keys.len())?;
        alphabet.meter().spend(WORK_PER_STATE + WORK_PER_EDGE * self.open.len())?;
        self.open.sort_unstable_by(|a, b| (a.target, &a.pending).cmp(&(b.target, &b.pending)));
        self.open.dedup_by(|edge, kept| {
            let is_parallel = edge.target == kept.target && edge.pending == kept.pending;
            if is_parallel {
                kept.guard = alphabet.or(kept.guard, edge.guard);
            }
            is_parallel
        });
        self.automaton.edges.append(&mut self.open);
        self.automaton.starts.push(self.automaton.edges.len());
        self.handed_out += 1;
        Ok(self.keys.get_index(self.handed_out - 1).cloned())
    }

    /// Adds an edge from the state in hand, unless its guard is empty.
    pub fn edge(&mut self, guard: Guard, target: K, pending: IdSet) {
        if !guard.is_empty() {
            let target = self.keys.insert_full(target).0;
            self.open.push(Edge { guard, target, pending });
        }
    }

    /// How many states have been met so far.
    pub fn state_count(&self) -> usize {
        self.keys.len()
    }

    pub fn finish(self) -> Automaton {
        self.automaton
    }

    /// The automaton, and the key of each of its states.
    pub fn finish_with_keys(self) -> (Automaton, Vec<K>) {
        (self.automaton, self.keys.into_iter().collect())
    }
}
