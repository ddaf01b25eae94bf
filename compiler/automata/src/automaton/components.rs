//! Strongly connected components, by Tarjan's algorithm (1972) with an explicit stack.
//!
//! Every run ends up in one component, so acceptance is decided inside components alone.

use ltlc_logic::ids::IdSet;

use super::{Automaton, Edge, State};

/// The components of an automaton, numbered so that no edge leads to a higher one.
pub(crate) struct Components {
    of_state: Vec<usize>,
    /// The states, component by component.
    order: Vec<State>,
    summaries: Vec<Summary>,
}

struct Summary {
    /// Where the component ends in `order`.
    end: usize,
    /// The marks that are pending on every edge inside it, if it has any edge.
    pending: Option<IdSet>,
}

const UNKNOWN: usize = usize::MAX;

impl Components {
    pub fn new(automaton: &Automaton) -> Self {
        Self::using(automaton, |_, _| true)
    }

    /// The components that remain if only some edges can be taken.
    pub fn using(automaton: &Automaton, usable: impl Fn(State, &Edge) -> bool) -> Self {
        let count = automaton.state_count();
        let mut this = Self {
            of_state: vec![UNKNOWN; count],
            order: Vec::with_capacity(count),
            summaries: Vec::with_capacity(count),
        };
        // For each open state, the lowest position in `open` that it is known to reach.
        let mut lowest = vec![UNKNOWN; count];
        let (mut open, mut path) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for root in automaton.states() {
            let mut entering = (lowest[root] == UNKNOWN).then_some(root);
            loop {
                if let Some(state) = entering.take() {
                    lowest[state] = open.len();
                    path.push((state, open.len(), automaton.edges(state).iter()));
                    open.push(state);
                }
                let Some(&mut (state, position, ref mut edges)) = path.last_mut() else { break };
                for edge in edges.filter(|edge| usable(state, edge)) {
                    if lowest[edge.target] == UNKNOWN {
                        entering = Some(edge.target);
                        break;
                    } else if this.of_state[edge.target] == UNKNOWN {
                        lowest[state] = lowest[state].min(lowest[edge.target]);
                    }
                }
                if entering.is_none() {
                    path.pop();
                    if lowest[state] == position {
                        this.close(open.drain(position..));
                    } else if let Some(&(parent, ..)) = path.last() {
                        lowest[parent] = lowest[parent].min(lowest[state]);
                    }
                }
            }
        }
        this.gather_marks(automaton, usable);
        this
    }

    fn gather_marks(&mut self, automaton: &Automaton, usable: impl Fn(State, &Edge) -> bool) {
        for (source, &component) in self.of_state.iter().enumerate() {
            let stays =
                |edge: &&Edge| self.of_state[edge.target] == component && usable(source, edge);
            for edge in automaton.edges(source).iter().filter(stays) {
                match &mut self.summaries[component].pending {
                    Some(pending) if pending.is_subset(&edge.pending) => {}
                    Some(pending) => *pending = pending.intersection(&edge.pending),
                    none => *none = Some(edge.pending.clone()),
                }
            }
        }
    }

    fn close(&mut self, states: impl Iterator<Item = State>) {
        for state in states {
            self.of_state[state] = self.summaries.len();
            self.order.push(state);
        }
        self.summaries.push(Summary { end: self.order.len(), pending: None });
    }

    /// The components, each before those that lead to it.
    pub fn all(&self) -> std::ops::Range<usize> {
        0..self.summaries.len()
    }

    pub fn of(&self, state: State) -> usize {
        self.of_state[state]
    }

    pub fn members(&self, component: usize) -> &[State] {
        let start = component.checked_sub(1).map_or(0, |previous| self.summaries[previous].end);
        &self.order[start..self.summaries[component].end]
    }

    /// All states, those of lower components first.
    pub fn bottom_up(&self) -> &[State] {
        &self.order
    }

    /// Whether an edge stays in its component. A run takes the others only finitely often.
    pub fn is_internal(&self, source: State, edge: &Edge) -> bool {
        self.of(source) == self.of(edge.target)
    }

    /// Whether a run can stay in the component.
    pub fn has_cycle(&self, component: usize) -> bool {
        self.pending_throughout(component).is_some()
    }

    /// The marks that are pending on every edge inside the component, if there is such an edge.
    pub fn pending_throughout(&self, component: usize) -> Option<&IdSet> {
        self.summaries[component].pending.as_ref()
    }

    /// Whether an accepted run can stay in the component.
    pub fn is_accepting(&self, component: usize) -> bool {
        self.pending_throughout(component).is_some_and(IdSet::is_empty)
    }

    /// Whether an accepted run can take this edge for ever.
    pub fn is_recurrent(&self, source: State, edge: &Edge) -> bool {
        self.is_internal(source, edge) && self.may_recur(source)
    }

    /// The edges that an accepted run can take for ever, each with its source.
    pub fn recurrent_edges<'a>(
        &self,
        automaton: &'a Automaton,
    ) -> impl Iterator<Item = (State, &'a Edge)> + Clone {
        automaton.all_edges().filter(|&(source, edge)| self.is_recurrent(source, edge))
    }

    /// Whether a state is in a component that an accepted run can stay in.
    pub fn may_recur(&self, state: State) -> bool {
        self.is_accepting(self.of(state))
    }

    /// For each component, whether some run from it is accepted.
    pub fn live(&self, automaton: &Automaton) -> Vec<bool> {
        self.reaching(automaton, |state| self.may_recur(state))
    }

    /// For each component, whether it leads to a state that is sought.
    pub fn reaching(
        &self,
        automaton: &Automaton,
        mut is_sought: impl FnMut(State) -> bool,
    ) -> Vec<bool> {
        let mut reaches = vec![false; self.all().len()];
        for &state in self.bottom_up() {
            reaches[self.of(state)] |= is_sought(state)
                || automaton.edges(state).iter().any(|edge| reaches[self.of(edge.target)]);
        }
        reaches
    }

    /// Whether any run is accepted, from any state.
    pub fn any_accepting(&self) -> bool {
        self.all().any(|component| self.is_accepting(component))
    }
}
