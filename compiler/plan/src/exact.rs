//! The best route, for a graph that is small enough to explore whole.

use indexmap::IndexSet;
use ltlc_logic::budget::OverBudget;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::cost::Cost;
use crate::search::{Pending, Place, Search};
use crate::{MoveId, Route, Stutter};

/// With more goals than this to put in order at once, the exact search is not tried.
const MAX_GOALS: usize = 9;
const MAX_MOVES: usize = 6000;
/// A policy may have to work out a value function for each different goal.
const MAX_DIFFERENT_GOALS: usize = 400;

impl Search<'_> {
    /// The best route from any of `entries`, or [`OverBudget::Work`] if the graph is too large.
    pub fn exact_route(
        &mut self,
        entries: &[(NodeIndex, Stutter)],
    ) -> Result<Option<Route>, OverBudget> {
        let moves = self.explore(entries.iter().map(|&(node, _)| node))?;
        let starts: Vec<_> =
            entries.iter().map(|&(node, _)| (Place { node, after: None }, ())).collect();
        let onto = |search: &mut Self, is_on: &dyn Fn(&Self, MoveId) -> bool| {
            let found = search.cheapest(&starts, |_, (), _| Some(()), |s, (), id| is_on(s, id))?;
            Ok(found.map(|(start, mut prefix)| {
                let cycle = prefix.split_off(prefix.len() - 1);
                Route { stutter: entries[start].1.clone(), prefix, cycle }
            }))
        };
        if moves.iter().any(|&id| self.graph.is_rest(id))
            && let Some(route) = onto(self, &|search, id| search.graph.is_rest(id))?
        {
            return Ok(Some(route));
        }

        let mut routes = Vec::new();
        for component in self.components(&moves) {
            if let Some(mut cycle) = self.cheapest_cycle(&component)?
                && let Some(route) = onto(self, &|_, id| cycle.contains(&id))?
            {
                let first = cycle.iter().position(|&id| id == route.cycle[0]);
                cycle.rotate_left(first.expect("the way ends on the cycle"));
                routes.push(Route { cycle, ..route });
            }
        }
        Ok(self.best(routes))
    }

    /// Every move that can be reached from `nodes`.
    pub fn explore(
        &mut self,
        nodes: impl IntoIterator<Item = NodeIndex>,
    ) -> Result<Vec<MoveId>, OverBudget> {
        let mut nodes: IndexSet<_, FxBuildHasher> = nodes.into_iter().collect();
        let (mut moves, mut goals, mut next) = (Vec::new(), FxHashSet::default(), 0);
        while let Some(&node) = nodes.get_index(next) {
            for &id in self.moves(node)?.iter() {
                moves.push(id);
                goals.insert(self.graph.get(id).goal_id);
                nodes.insert(self.graph.ends(id).1);
                if self.graph.get(id).pending.len() > MAX_GOALS {
                    return Err(OverBudget::Work);
                }
            }
            if moves.len() > MAX_MOVES || goals.len() > MAX_DIFFERENT_GOALS {
                return Err(OverBudget::Work);
            }
            next += 1;
        }
        Ok(moves)
    }

    /// The moves within each strongly connected component that has any.
    fn components(&self, moves: &[MoveId]) -> Vec<Vec<MoveId>> {
        let mut nodes = IndexSet::<_, FxBuildHasher>::default();
        let mut local = |node| NodeIndex::new(nodes.insert_full(node).0);
        let ends: Vec<(NodeIndex, NodeIndex)> = moves
            .iter()
            .map(|&id| self.graph.ends(id))
            .map(|(s, t)| (local(s), local(t)))
            .collect();
        let members = kosaraju_scc(&DiGraph::<(), ()>::from_edges(&ends));
        let mut component_of = vec![0; nodes.len()];
        for (component, nodes) in members.iter().enumerate() {
            nodes.iter().for_each(|node| component_of[node.index()] = component);
        }
        let mut components = vec![Vec::new(); members.len()];
        for (&id, (source, target)) in moves.iter().zip(ends) {
            if component_of[source.index()] == component_of[target.index()] {
                components[component_of[source.index()]].push(id);
            }
        }
        components.retain(|moves| !moves.is_empty());
        components
    }

    /// The cheapest cycle within `component` that fulfils every eventuality.
    fn cheapest_cycle(&mut self, component: &[MoveId]) -> Result<Option<Vec<MoveId>>, OverBudget> {
        // Every such cycle has a move that fulfils the eventuality that the fewest moves do.
        let pending = |id: MoveId| &self.graph.get(id).pending;
        let eventualities: IndexSet<_> =
            component.iter().flat_map(|&id| pending(id).iter()).collect();
        let fulfilling = |eventuality| {
            let moves = component.iter().copied();
            moves.filter(|&id| !pending(id).contains(eventuality)).collect::<Vec<_>>()
        };
        let anchors = eventualities.into_iter().map(fulfilling).min_by_key(Vec::len);

        let within: FxHashSet<_> = component.iter().copied().collect();
        let mut best: Option<(Option<Cost>, Vec<MoveId>)> = None;
        for anchor in anchors.unwrap_or_else(|| component.to_vec()) {
            let start = Place { node: self.graph.ends(anchor).1, after: Some(anchor) };
            let found = self.cheapest::<Pending>(
                &[(start, Some(self.pending_after(&None, anchor)))],
                |search, pending, id| {
                    within.contains(&id).then(|| Some(search.pending_after(pending, id)))
                },
                |_, pending, id| {
                    id == anchor && pending.as_ref().is_some_and(|pending| pending.is_empty())
                },
            )?;
            if let Some((_, cycle)) = found {
                let cost = self.total(self.last_place(None, &cycle), &cycle);
                if best.as_ref().is_none_or(|(least, _)| cost < *least) {
                    best = Some((cost, cycle));
                }
            }
        }
        Ok(best.map(|(_, cycle)| cycle))
    }
}
