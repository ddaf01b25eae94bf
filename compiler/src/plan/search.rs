//! One look for a route: the prices of moves, and the choice between the exact search and the one
//! for wide tasks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use super::graph::Breadth;
use super::{Costs, MoveId, Price, Route, Settling, Subgoals};
use crate::alphabet::Letter;
use crate::budget::OverBudget;
use crate::formula::FormulaId;
use crate::tableau::StateId;

/// Costs are added up in millionths, so that equal routes tie exactly.
const UNIT: f64 = 1e6;
const DEAREST: f64 = 1e7;
/// What waiting for the inputs costs: more than any way round it.
const WAITING: u64 = 1 << 48;
/// Examining a move costs a small share of what making it does.
const EXAMINED_PER_MADE: usize = 16;

/// The eventualities that no move has seen to since the lap began; all of them, if none was made.
pub(super) type Owed = Option<Arc<[FormulaId]>>;

/// Where a search is: at a node, after a move, or where the robot is now.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub node: NodeIndex,
    pub after: Option<MoveId>,
}

pub(super) struct Search<'a> {
    pub graph: &'a mut Subgoals,
    pub breadth: Breadth,
    costs: &'a mut dyn Costs,
    letter: &'a Letter,
    known: FxHashMap<(Option<usize>, usize), Option<u64>>,
    examined: usize,
    /// The moves that the graph had when the search began.
    made_before: usize,
}

impl<'a> Search<'a> {
    pub fn new(graph: &'a mut Subgoals, letter: &'a Letter, costs: &'a mut dyn Costs) -> Self {
        let made_before = graph.graph.edge_count();
        let known = FxHashMap::default();
        Search { graph, breadth: Breadth::Plain, costs, letter, known, examined: 0, made_before }
    }

    pub fn moves(&mut self, node: NodeIndex) -> Result<Arc<[MoveId]>, OverBudget> {
        let moves = self.graph.moves(node, self.breadth)?;
        self.examined += moves.len();
        let made = self.graph.graph.edge_count() - self.made_before;
        self.graph.afford(made + self.examined / EXAMINED_PER_MADE)?;
        Ok(moves)
    }

    /// The cost of the move `id`, made after the move `after` or from here. It is never 0, so that
    /// of two routes that cost the same, the one with fewer moves wins.
    pub fn cost(&mut self, after: Option<MoveId>, id: MoveId) -> Option<u64> {
        let (after, next) = (after.map(|after| self.graph.get(after)), self.graph.get(id));
        // What can be done before waiting is done first.
        let waiting = WAITING * u64::from(next.needs_inputs) * (1 + u64::from(after.is_none()));
        let travel = *self
            .known
            .entry((after.map(|after| after.reach_id), next.goal_id))
            .or_insert_with(|| {
                if after.is_none() && next.goal.reach.contains(self.letter) {
                    return Some(1);
                }
                let cost = self.costs.cost(after.map(|after| &after.goal.reach), &next.goal)?;
                cost.is_finite().then(|| 1 + (cost.clamp(0.0, DEAREST) * UNIT) as u64)
            });
        Some(travel? + waiting)
    }

    /// The cost of `moves` in order.
    pub fn total(&mut self, mut after: Option<MoveId>, moves: &[MoveId]) -> Option<u64> {
        moves
            .iter()
            .try_fold(0_u64, |sum, &id| Some(sum.saturating_add(self.cost(after.replace(id), id)?)))
    }

    pub fn price(&mut self, Route { prefix, cycle, .. }: &Route) -> Option<Price> {
        let is_free = cycle.len() == 1 && !self.graph.get(cycle[0]).needs_inputs;
        let lap = if is_free { 0 } else { self.total(cycle.last().copied(), cycle)? };
        let onto = self.cost(prefix.last().copied(), cycle[0])?;
        Some(Price { lap, way_on: self.total(None, prefix)?.saturating_add(onto) })
    }

    /// The best of `routes`; the earliest among equals.
    pub fn best(&mut self, routes: Vec<Route>) -> Option<Route> {
        let priced = routes.into_iter().filter_map(|route| Some((self.price(&route)?, route)));
        Some(priced.reduce(|best, other| if other.0.beats(best.0) { other } else { best })?.1)
    }

    /// What is still owed after the move `id`.
    pub fn owed_after(&self, owed: &Owed, id: MoveId) -> Arc<[FormulaId]> {
        let postponed = &self.graph.get(id).postponed;
        let still = |eventuality: &FormulaId| postponed.binary_search(eventuality).is_ok();
        match owed {
            Some(owed) if owed.iter().all(still) => owed.clone(),
            Some(owed) => owed.iter().copied().filter(still).collect(),
            None => postponed.clone(),
        }
    }

    /// Dijkstra's search from `starts` until a move that `is_end` accepts. Besides its place, a
    /// path carries a `T`, which `advance` updates, or refuses to. Returns the index of the start
    /// and the moves.
    pub fn cheapest<T: Clone + Eq + std::hash::Hash>(
        &mut self,
        starts: &[(Place, T)],
        advance: impl Fn(&Self, &T, MoveId) -> Option<T>,
        is_end: impl Fn(&Self, &T, MoveId) -> bool,
    ) -> Result<Option<(usize, Vec<MoveId>)>, OverBudget> {
        // A path is its last place and the index of the path before that.
        let mut paths: Vec<(Place, T, usize)> = starts
            .iter()
            .enumerate()
            .map(|(i, (place, carried))| (*place, carried.clone(), i))
            .collect();
        let mut queue: BinaryHeap<_> =
            (0..starts.len()).map(|index| Reverse((0, index, false))).collect();
        let mut cheapest = FxHashMap::default();
        while let Some(Reverse((cost, mut index, ends))) = queue.pop() {
            if ends {
                let mut moves = Vec::new();
                while index >= starts.len() {
                    moves.extend(paths[index].0.after);
                    index = paths[index].2;
                }
                moves.reverse();
                return Ok(Some((index, moves)));
            }
            let (Place { node, after }, carried, _) = paths[index].clone();
            let key = after.map(|id| (node, self.graph.get(id).reach_id, carried.clone(), false));
            if key.is_some_and(|key| cheapest.get(&key).is_some_and(|&least| least < cost)) {
                continue;
            }
            for &id in self.moves(node)?.iter() {
                let Some(next) = advance(self, &carried, id) else { continue };
                let Some(total) = self.cost(after, id).map(|step| step.saturating_add(cost)) else {
                    continue;
                };
                let (node, ends) = (self.graph.ends(id).1, is_end(self, &next, id));
                let key = (node, self.graph.get(id).reach_id, next.clone(), ends);
                let least = cheapest.entry(key).or_insert(u64::MAX);
                if total < *least {
                    *least = total;
                    queue.push(Reverse((total, paths.len(), ends)));
                    paths.push((Place { node, after: Some(id) }, next, index));
                }
            }
        }
        Ok(None)
    }

    fn route(&mut self, entries: &[(NodeIndex, Settling)]) -> Result<Option<Route>, OverBudget> {
        match self.exact_route(entries) {
            Err(OverBudget::Work) => {
                self.examined = 0;
                self.wide_route(entries)
            }
            result => result,
        }
    }

    /// A route that first sees to one of `owed`, if that needs no waiting.
    fn route_after_paying(
        &mut self,
        entries: &[(NodeIndex, Settling)],
        owed: &[FormulaId],
    ) -> Result<Option<Route>, OverBudget> {
        if owed.is_empty() {
            return Ok(None);
        }
        let starts: Vec<_> =
            entries.iter().map(|&(node, _)| (Place { node, after: None }, ())).collect();
        let Some((start, mut prefix)) = self.cheapest(
            &starts,
            |search, (), id| (!search.graph.get(id).needs_inputs).then_some(()),
            |search, (), id| owed.iter().any(|debt| !search.graph.get(id).postponed.contains(debt)),
        )?
        else {
            return Ok(None);
        };
        let paid = (self.graph.ends(prefix[prefix.len() - 1]).1, entries[start].1);
        Ok(self.route(&[paid])?.map(|mut route| {
            if route.prefix.is_empty()
                && let Some(last) = route.cycle.iter().position(|id| Some(id) == prefix.last())
            {
                route.cycle.rotate_left(last);
                prefix.pop();
            }
            prefix.append(&mut route.prefix);
            Route { prefix, ..route }
        }))
    }
}

impl Subgoals {
    /// The best route for a run that has just read `letter`, and can be in any of `states`. If
    /// anything is `owed`, the route begins with some of that, so that choosing again and again
    /// starves no goal.
    pub fn route(
        &mut self,
        states: &[StateId],
        letter: &Letter,
        owed: &[FormulaId],
        costs: &mut dyn Costs,
    ) -> Result<Option<Route>, OverBudget> {
        match self.route_by(Breadth::Plain, states, letter, owed, costs)? {
            Some(route) => Ok(Some(route)),
            None => self.route_by(Breadth::Every, states, letter, owed, costs),
        }
    }

    pub(super) fn route_by(
        &mut self,
        breadth: Breadth,
        states: &[StateId],
        letter: &Letter,
        owed: &[FormulaId],
        costs: &mut dyn Costs,
    ) -> Result<Option<Route>, OverBudget> {
        self.scope = self.scope_of(letter);
        let mut entries = Vec::new();
        for &state in states {
            entries.extend(self.entries(state, letter)?);
        }
        let mut search = Search { breadth, ..Search::new(self, letter, costs) };
        match search.route_after_paying(&entries, owed)? {
            Some(route) => Ok(Some(route)),
            None => search.route(&entries),
        }
    }

    /// What `route` costs a robot at `letter`, unless a part of it is out of reach.
    pub fn price(
        &mut self,
        route: &Route,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Option<Price> {
        Search::new(self, letter, costs).price(route)
    }
}
