//! A route as a graph to draw.

use ltlc_draw::{Edge, Graph, Node, Outline, Panel};

use crate::{Route, SubgoalGraph};

/// A route with more moves than this is told in words.
const MOST_MOVES: usize = 100;

impl SubgoalGraph {
    /// A route as a panel of a picture.
    pub fn panel(&mut self, route: &Route) -> Panel {
        let is_held = matches!(route.cycle[..], [only] if self.is_rest(only));
        let moves = route.prefix.iter().chain(if is_held { &[][..] } else { &route.cycle });
        if moves.clone().count() > MOST_MOVES {
            return Panel::remark("Plan", &self.words(route));
        }
        let mut nodes: Vec<_> =
            moves.map(|&id| Node::new(&self.move_words(id), Outline::Box)).collect();
        if is_held {
            let ending = self.ending(route, &[]);
            nodes.push(Node::new(
                if ending.is_empty() { "done" } else { &ending },
                Outline::DoubleBox,
            ));
        }
        let mut edges: Vec<_> =
            (1..nodes.len()).map(|next| Edge::new(next - 1, next, "")).collect();
        edges.extend((!is_held).then(|| Edge::new(nodes.len() - 1, route.prefix.len(), "repeat")));
        Panel::graph("Plan", Graph { nodes, edges })
    }
}
