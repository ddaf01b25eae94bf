//! Whole automata, as the passes of a translation hand them to each other.
//!
//! One type serves every kind. An edge lists the acceptance marks that are *pending* on it, and
//! fulfils the others. A run is accepted unless one mark is pending on all its edges from some
//! point on: for `G F a & G F b`, the edge that reads only `a` leaves the mark of `F b` pending.
//! That is generalized Büchi acceptance, with no limit on the number of sets. A Büchi automaton has
//! one mark, which in a state-based one is pending on all the edges out of a state or on none.

mod builder;
mod components;
mod product;

pub(crate) use builder::Builder;
pub(crate) use components::Components;
use ltlc_logic::alphabet::{Alphabet, Guard};
use ltlc_logic::budget::OverBudget;
use ltlc_logic::ids::IdSet;

/// The one mark of a Büchi automaton.
pub(crate) const BUCHI_MARK: usize = 0;
/// What tells a jump from the other edges of a Büchi automaton.
const JUMP_MARK: usize = 1;

/// The position of a state in an [`Automaton`].
pub type State = usize;

/// An automaton over an [`Alphabet`] that is kept beside it. State 0 is the initial state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    /// The edges of state `s` are `edges[starts[s]..starts[s + 1]]`.
    starts: Vec<usize>,
    edges: Vec<Edge>,
}

/// A way out of a state of an [`Automaton`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The letters on which it may be taken.
    pub guard: Guard,
    /// Where it leads.
    pub target: State,
    pub(crate) pending: IdSet,
}

impl Edge {
    /// Whether no mark is pending on it. In a Büchi automaton, a run must take such edges for ever.
    pub fn is_accepting(&self) -> bool {
        self.pending.is_empty()
    }

    /// In a Büchi automaton, whether the edge reads no letter. That is shown by a second mark.
    pub fn is_jump(&self) -> bool {
        self.pending.contains(JUMP_MARK)
    }

    /// The marks that are pending on it.
    pub fn pending(&self) -> impl Iterator<Item = usize> {
        self.pending.iter()
    }

    /// The pending marks of two edges that a product takes together.
    pub(crate) fn pending_with(&self, other: &Self) -> IdSet {
        self.pending.union(&other.pending)
    }
}

/// The pending marks of an edge of a Büchi automaton.
pub(crate) fn buchi_mark(accepting: bool) -> IdSet {
    if accepting { IdSet::EMPTY } else { IdSet::single(BUCHI_MARK) }
}

/// The pending marks of a jump.
pub(crate) fn jump_marks() -> IdSet {
    IdSet::from_iter([BUCHI_MARK, JUMP_MARK])
}

impl Automaton {
    /// No state yet. Push a state's edges, then close it.
    fn with_room_for(states: usize, edges: usize) -> Self {
        let mut starts = Vec::with_capacity(states + 1);
        starts.push(0);
        Self { starts, edges: Vec::with_capacity(edges) }
    }

    fn close_state(&mut self) {
        self.starts.push(self.edges.len());
    }

    /// The states. There is always one.
    pub fn states(&self) -> std::ops::Range<State> {
        0..self.starts.len() - 1
    }

    /// How many states there are.
    pub fn state_count(&self) -> usize {
        self.states().len()
    }

    /// How many edges there are.
    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// The edges out of a state.
    pub fn edges(&self, state: State) -> &[Edge] {
        &self.edges[self.starts[state]..self.starts[state + 1]]
    }

    /// Every edge, with its source.
    pub fn all_edges(&self) -> impl Iterator<Item = (State, &Edge)> + Clone {
        self.states().flat_map(|state| self.edges(state).iter().map(move |edge| (state, edge)))
    }

    /// In a state-based automaton, whether a state is accepting.
    pub fn is_accepting(&self, state: State) -> bool {
        self.edges(state).first().is_some_and(Edge::is_accepting)
    }

    /// Whether no letter can take two edges out of one state.
    pub fn is_deterministic(&self, alphabet: &mut Alphabet) -> bool {
        self.states().all(|state| {
            let mut taken = Guard::NONE;
            self.edges(state).iter().all(|edge| {
                let is_new = !alphabet.intersects(taken, edge.guard);
                taken = alphabet.or(taken, edge.guard);
                is_new
            })
        })
    }

    /// Whether every run that stays in an accepting component is accepted, as the marks stand.
    pub(crate) fn is_weak(&self) -> bool {
        Components::new(self).recurrent_edges(self).all(|(_, edge)| edge.is_accepting())
    }

    /// Roughly the work of comparing each edge with the others out of its state.
    pub(crate) fn rival_pairs(&self) -> usize {
        self.all_edges()
            .map(|(state, edge)| self.edges(state).len() * edge.pending.cost().div_ceil(4))
            .sum::<usize>()
            / 2
    }

    /// The letters on which a state has an edge.
    pub(crate) fn letters(&self, alphabet: &mut Alphabet, state: State) -> Guard {
        alphabet.or_all(self.edges(state).iter().map(|edge| edge.guard))
    }

    /// The letters on which a state has an accepting edge.
    pub(crate) fn accepting_letters(&self, alphabet: &mut Alphabet, state: State) -> Guard {
        alphabet.or_all(
            self.edges(state).iter().filter(|edge| edge.is_accepting()).map(|edge| edge.guard),
        )
    }

    /// The same automaton with marks from 1, which leaves mark 0 to a Büchi automaton beside it.
    pub(crate) fn with_marks_raised(&self) -> Self {
        let mut raised = self.clone();
        raised.remark(|_, edge| edge.pending().map(|mark| mark + 1).collect());
        raised
    }

    /// Changes the pending marks of each edge.
    pub(crate) fn remark(&mut self, mut pending: impl FnMut(State, &Edge) -> IdSet) {
        for state in self.states() {
            for edge in &mut self.edges[self.starts[state]..self.starts[state + 1]] {
                edge.pending = pending(state, edge);
            }
        }
    }

    /// The automaton with every edge turned round. State 0 is then not initial but final.
    pub(crate) fn reversed(&self) -> Self {
        let mut starts = vec![0; self.starts.len()];
        for edge in &self.edges {
            starts[edge.target + 1] += 1;
        }
        for state in self.states() {
            starts[state + 1] += starts[state];
        }
        let (mut free, mut edges) = (starts.clone(), self.edges.clone());
        for (source, edge) in self.all_edges() {
            edges[free[edge.target]] = Edge { target: source, ..edge.clone() };
            free[edge.target] += 1;
        }
        Self { starts, edges }
    }

    /// The same states with other edges, reachable or not. `edit` is given a copy of each state's.
    pub(crate) fn edited(&self, mut edit: impl FnMut(State, &mut Vec<Edge>)) -> Self {
        let mut result = Self::with_room_for(self.state_count(), self.edge_count());
        let mut edges = Vec::new();
        for state in self.states() {
            edges.extend_from_slice(self.edges(state));
            edit(state, &mut edges);
            result.edges.extend(edges.drain(..).filter(|edge| !edge.guard.is_empty()));
            result.close_state();
        }
        result
    }

    /// The reachable part, after every use of a state is replaced by what `stand_in` gives for it.
    /// Edges into a state that has no stand-in are dropped.
    pub(crate) fn redirected(
        &self,
        alphabet: &mut Alphabet,
        stand_in: impl Fn(State) -> Option<State>,
    ) -> Result<Self, OverBudget> {
        let mut builder = Builder::new(stand_in(0).unwrap_or(0));
        while let Some(state) = builder.next_state(alphabet)? {
            for edge in self.edges(state) {
                if let Some(target) = stand_in(edge.target) {
                    builder.edge(edge.guard, target, edge.pending.clone());
                }
            }
        }
        Ok(builder.finish())
    }
}
