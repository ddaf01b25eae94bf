//! An automaton as a graph to draw.

use ltlc_draw::{Edge, Graph, Node, Outline, Panel};
use ltlc_logic::alphabet::any_of;
use ltlc_logic::budget::OverBudget;
use ltlc_logic::wording::count;

use crate::translate::{Acceptance, Translation};

/// Nobody could read a picture of more states than this.
pub const MOST_STATES: usize = 100;
/// Nor of more edges than this.
pub const MOST_EDGES: usize = 1_000;

impl Translation {
    /// The automaton as a panel of a picture, unless it is too large.
    pub fn panel(&mut self) -> Result<Panel, OverBudget> {
        let Translation { automaton, acceptance, alphabet, formulas } = self;
        if automaton.state_count() > MOST_STATES {
            return Err(OverBudget::States(MOST_STATES));
        }
        if automaton.edge_count() > MOST_EDGES {
            return Err(OverBudget::Work);
        }
        let on_states = *acceptance == Acceptance::State;
        let is_accepting = |state| on_states && automaton.is_accepting(state);
        let node = |state: usize| {
            let shape = if is_accepting(state) { Outline::DoubleCircle } else { Outline::Circle };
            Node::new(&state.to_string(), shape)
        };
        let mut graph = Graph { nodes: automaton.states().map(node).collect(), edges: Vec::new() };
        for (source, edge) in automaton.all_edges() {
            let mark = if edge.is_accepting() && !on_states { "● " } else { "" };
            let guard = if edge.is_jump() {
                "ε".into()
            } else {
                any_of(formulas, &alphabet.cover(edge.guard)?)
            };
            graph.edges.push(Edge::new(source, edge.target, &format!("{mark}{guard}")));
        }
        Ok(Panel::graph(&format!("Automaton: {}", count(automaton.state_count(), "state")), graph))
    }
}
