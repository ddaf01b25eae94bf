//! A good route through a graph that is too large to explore, such as that of "visit 30 places".
//!
//! Going always to the nearest pending goal gives some route. Its goals are then put in a
//! better order as stops on a tour, and the automaton says whether an order will do.

use indexmap::IndexMap;
use ltlc_logic::budget::OverBudget;
use petgraph::graph::NodeIndex;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::cost::Cost;
use crate::search::{Pending, Place, Search};
use crate::tour::Tour;
use crate::{MoveId, Route, Stutter};

/// The most ways into the graph that are compared once one of them has given a route.
const MAX_ENTRIES: usize = 8;
/// Longer stretches of a route keep their greedy order.
const MAX_STOPS: usize = 400;

impl Search<'_> {
    /// A route from one of `entries`, if there is any.
    pub fn wide_route(
        &mut self,
        entries: &[(NodeIndex, Stutter)],
    ) -> Result<Option<Route>, OverBudget> {
        let (mut routes, mut hopeless) = (Vec::new(), FxHashSet::default());
        for (node, stutter) in entries {
            if routes.len() < MAX_ENTRIES
                && let Some((prefix, cycle)) = self.greedy(*node, &mut hopeless)?
            {
                let mut route = Route { stutter: stutter.clone(), prefix, cycle };
                self.improve(&mut route)?;
                routes.push(route);
            }
        }
        Ok(self.best(routes))
    }

    /// Fulfils the nearest pending eventuality, lap after lap, until a lap starts where an earlier
    /// one did. Nodes from which one cannot be fulfilled go into `hopeless`.
    #[expect(clippy::type_complexity, reason = "a prefix and a cycle")]
    fn greedy(
        &mut self,
        start: NodeIndex,
        hopeless: &mut FxHashSet<NodeIndex>,
    ) -> Result<Option<(Vec<MoveId>, Vec<MoveId>)>, OverBudget> {
        'attempt: while !hopeless.contains(&start) {
            let (mut moves, mut pending): (Vec<MoveId>, Pending) = (Vec::new(), None);
            let mut laps = IndexMap::<_, _, FxBuildHasher>::default();
            let mut place = Place { node: start, after: None };
            loop {
                if pending.is_none() {
                    let rests = self.moves(place.node)?;
                    let rests: Vec<_> =
                        rests.iter().filter(|&&id| self.graph.is_rest(id)).collect();
                    let priced =
                        rests.into_iter().filter_map(|&id| Some((self.cost(place.after, id)?, id)));
                    if let Some((_, rest)) = priced.min() {
                        return Ok(Some((moves, vec![rest])));
                    }
                    if let Some(began) = laps.insert(place.node, moves.len()) {
                        let cycle = moves.split_off(began);
                        return Ok(Some((moves, cycle)));
                    }
                }
                let found = self.cheapest(
                    &[(place, ())],
                    |search, (), id| (!hopeless.contains(&search.graph.ends(id).1)).then_some(()),
                    |search, (), id| {
                        pending
                            .as_ref()
                            .is_none_or(|pending| search.graph.get(id).fulfils_any(pending))
                    },
                )?;
                let Some((_, path)) = found else {
                    hopeless.insert(place.node);
                    continue 'attempt;
                };
                for &id in &path {
                    pending = Some(self.pending_after(&pending, id));
                    place = Place { node: self.graph.ends(id).1, after: Some(id) };
                }
                moves.extend(path);
                pending.take_if(|pending| pending.is_empty());
            }
        }
        Ok(None)
    }

    fn improve(&mut self, route: &mut Route) -> Result<(), OverBudget> {
        if route.cycle.len() > 1 {
            // The last stop stays last, which makes the cycle a path that starts there.
            let last = route.cycle.last().copied();
            route.cycle = self.reorder(last, &route.cycle, true)?;
            // Among moves that change no state, the cycle can be joined anywhere.
            if route.cycle.iter().all(|&id| self.graph.is_loop(id)) {
                let after = route.prefix.last().copied();
                let costs =
                    route.cycle.iter().map(|&id| self.cost(after, id).unwrap_or(Cost::IMPASSABLE));
                let nearest = costs.zip(0..).min().map_or(0, |(_, index)| index);
                route.cycle.rotate_left(nearest);
            }
        }
        route.prefix = self.reorder(None, &route.prefix, false)?;
        Ok(())
    }

    /// Moves with the goals of some of `moves` that lead from the same node to the same node, more
    /// cheaply. If they are a lap, they still fulfil every eventuality.
    fn reorder(
        &mut self,
        after: Option<MoveId>,
        moves: &[MoveId],
        is_lap: bool,
    ) -> Result<Vec<MoveId>, OverBudget> {
        if !(2..=MAX_STOPS).contains(&moves.len()) {
            return Ok(moves.to_vec());
        }
        let froms = moves.iter().copied().map(Some).chain([after]);
        let costs =
            froms.map(|from| moves.iter().map(|&to| self.cost(from, to)).collect()).collect();
        let mut best = (self.total(after, moves), moves.to_vec());
        let mut failure = None;
        Tour::new(costs, is_lap).shorten(&mut |order| {
            let retraced = self.retrace(moves, order, is_lap).unwrap_or_else(|error| {
                failure = Some(error);
                None
            });
            let Some(retraced) = retraced else { return false };
            let cost = self.total(after, &retraced);
            let is_better = cost.is_some() && cost < best.0;
            if is_better {
                best = (cost, retraced);
            }
            is_better
        });
        failure.map_or(Ok(best.1), Err)
    }

    /// The moves that the letters of `moves` make when they come in `order`, if they can stand in
    /// for `moves`.
    fn retrace(
        &mut self,
        moves: &[MoveId],
        order: &[usize],
        is_lap: bool,
    ) -> Result<Option<Vec<MoveId>>, OverBudget> {
        let (start, end) = (self.graph.ends(moves[0]).0, self.graph.ends(moves[moves.len() - 1]).1);
        let mut paths: Vec<(NodeIndex, Pending, Vec<MoveId>)> = vec![(start, None, Vec::new())];
        for &stop in order {
            let letter = self.graph.get(moves[stop]).letter.clone();
            let mut onward = IndexMap::<_, _, FxBuildHasher>::default();
            for (node, pending, made) in paths {
                for &id in self.graph.moves_on(node, &letter)?.iter() {
                    let pending = is_lap.then(|| self.pending_after(&pending, id));
                    onward
                        .entry((self.graph.ends(id).1, pending))
                        .or_insert_with(|| [&made[..], &[id]].concat());
                }
            }
            let onward = onward.into_iter().take(MAX_ENTRIES);
            paths = onward.map(|((node, pending), made)| (node, pending, made)).collect();
        }
        let is_fulfilled = |pending: &Pending| {
            !is_lap || pending.as_ref().is_some_and(|pending| pending.is_empty())
        };
        Ok(paths
            .into_iter()
            .find(|(node, pending, _)| *node == end && is_fulfilled(pending))
            .map(|path| path.2))
    }
}
