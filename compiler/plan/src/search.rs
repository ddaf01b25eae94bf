//! One look for a route: the prices of moves, and the choice between the exact search and the one
//! for wide tasks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use ltlc_automata::tableau::StateId;
use ltlc_logic::alphabet::{Cube, Letter};
use ltlc_logic::budget::OverBudget;
use ltlc_logic::formula::FormulaId;
use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use crate::cost::{Cost, Rank};
use crate::graph::Breadth;
use crate::{Costs, MoveId, Price, Route, Stutter, SubgoalGraph};

/// The moves that may be made in a search for something that often is not there.
const SHORT_SEARCH: usize = 5000;
/// Examining a move costs a small share of what making it does.
const EXAMINED_PER_MADE: usize = 16;

/// The eventualities that no move has fulfilled since the lap began; all of them, if none was made.
pub(crate) type Pending = Option<Arc<[FormulaId]>>;

/// Where a search is: at a node, after a move, or where the robot is now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub node: NodeIndex,
    pub after: Option<MoveId>,
}

pub(crate) struct Search<'a> {
    pub graph: &'a mut SubgoalGraph,
    pub breadth: Breadth,
    costs: &'a mut dyn Costs,
    letter: &'a Letter,
    known: FxHashMap<(Option<usize>, usize), Option<Cost>>,
    /// Whether a goal that is out of reach is only very dear.
    is_hopeful: bool,
    /// The move after which the search begins, if not where the robot is.
    origin: Option<MoveId>,
    /// The most moves that it may make, if fewer than the budget allows.
    allowance: usize,
    examined: usize,
    /// The moves that the graph had when the search began.
    made_before: usize,
    /// A move that each letter has made somewhere, by which to tell what it costs elsewhere.
    pub samples: FxHashMap<Letter, MoveId>,
}

impl<'a> Search<'a> {
    pub fn new(graph: &'a mut SubgoalGraph, letter: &'a Letter, costs: &'a mut dyn Costs) -> Self {
        Search {
            made_before: graph.graph.edge_count(),
            graph,
            breadth: Breadth::Plain,
            costs,
            letter,
            known: FxHashMap::default(),
            is_hopeful: false,
            origin: None,
            allowance: usize::MAX,
            examined: 0,
            samples: FxHashMap::default(),
        }
    }

    pub fn moves(&mut self, node: NodeIndex) -> Result<Arc<[MoveId]>, OverBudget> {
        let moves = self.graph.moves(node, self.breadth)?;
        self.examine(moves)
    }

    /// The moves from `node` that `letter` makes.
    pub fn moves_on(
        &mut self,
        node: NodeIndex,
        letter: &Letter,
    ) -> Result<Arc<[MoveId]>, OverBudget> {
        let moves = self.graph.moves_on(node, letter)?;
        self.examine(moves)
    }

    fn examine(&mut self, moves: Arc<[MoveId]>) -> Result<Arc<[MoveId]>, OverBudget> {
        self.examined += moves.len();
        let made = self.graph.graph.edge_count() - self.made_before;
        match made + self.examined / EXAMINED_PER_MADE {
            spent if spent > self.allowance => Err(OverBudget::Work),
            spent => self.graph.afford(spent).map(|()| moves),
        }
    }

    /// The cost of the move `id`, made after the move `after` or from here. It is never 0, so that
    /// of two routes that cost the same, the one with fewer moves and fewer steps to stay wins.
    pub fn cost(&mut self, after: Option<MoveId>, id: MoveId) -> Option<Cost> {
        let after = after.or(self.origin).map(|after| self.graph.get(after));
        let next = self.graph.get(id);
        let is_there =
            || next.goal.reach.contains(after.map_or(self.letter, |after| &after.letter));
        let key = (after.map(|after| after.reach_id), next.goal_id);
        let travel = *self.known.entry(key).or_insert_with(|| {
            if after.is_none() && is_there() {
                return Some(Cost::TIE_BREAK);
            }
            let cost = self.costs.cost(after.map(|after| &after.goal.reach), &next.goal)?;
            cost.is_finite().then(|| Cost::TIE_BREAK + Cost::of_travel(cost))
        });
        if travel.is_none() && !self.is_hopeful {
            return None;
        }
        let obstacles = Rank::OUT_OF_REACH.if_so(travel.is_none());
        // An obstacle counts twice on the first move, so that what can be done is done first.
        let rank = obstacles
            + obstacles.if_so(after.is_none())
            + Rank::OFF_THE_FLOOR.if_so(next.shuns_floor && !is_there());
        Some(travel.unwrap_or(Cost::ZERO) + Cost::of_stay(next.stutter.steps) + rank.into())
    }

    /// The move from which travel counts once `moves` have followed `after`. To step out of a place,
    /// as `fair_patrol` asks between any two, leaves the robot beside it.
    pub fn last_place(&self, after: Option<MoveId>, moves: &[MoveId]) -> Option<MoveId> {
        let is_place = |id: &MoveId| !self.graph.get(*id).goal.names_no_place();
        moves.iter().copied().rfind(is_place).or(after).or(moves.last().copied())
    }

    /// The cost of `moves` in order.
    pub fn total(&mut self, mut after: Option<MoveId>, moves: &[MoveId]) -> Option<Cost> {
        let mut sum = Cost::ZERO;
        for &id in moves {
            sum += self.cost(after, id)?;
            after = self.last_place(after, &[id]);
        }
        Some(sum)
    }

    pub fn price(&mut self, Route { prefix, cycle, .. }: &Route) -> Option<Price> {
        let last = self.last_place(None, cycle);
        let lap = if cycle.len() == 1 { Cost::ZERO } else { self.total(last, cycle)? };
        let onto = self.cost(self.last_place(None, prefix), cycle[0])?;
        Some(Price { lap, way_on: self.total(None, prefix)? + onto })
    }

    /// The best of `routes`; the earliest among equals.
    pub fn best(&mut self, routes: Vec<Route>) -> Option<Route> {
        let priced = routes.into_iter().filter_map(|route| Some((self.price(&route)?, route)));
        Some(priced.reduce(|best, other| if other.0.beats(best.0) { other } else { best })?.1)
    }

    /// What is still pending after the move `id`.
    pub fn pending_after(&self, pending: &Pending, id: MoveId) -> Arc<[FormulaId]> {
        let made = self.graph.get(id);
        let still = |eventuality: &FormulaId| !made.fulfils(eventuality);
        match pending {
            Some(pending) if pending.iter().all(still) => pending.clone(),
            Some(pending) => pending.iter().copied().filter(still).collect(),
            None => made.pending.clone(),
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
        // A path is its last place, its last move, and the index of the path before that.
        let mut paths: Vec<(Place, T, Option<MoveId>, usize)> = starts
            .iter()
            .enumerate()
            .map(|(i, (place, carried))| (*place, carried.clone(), None, i))
            .collect();
        let mut queue: BinaryHeap<_> =
            (0..starts.len()).map(|index| Reverse((Cost::ZERO, index, false))).collect();
        let mut cheapest = FxHashMap::default();
        while let Some(Reverse((cost, mut index, ends))) = queue.pop() {
            if ends {
                let mut moves = Vec::new();
                while index >= starts.len() {
                    moves.extend(paths[index].2);
                    index = paths[index].3;
                }
                moves.reverse();
                return Ok(Some((index, moves)));
            }
            let (Place { node, after }, carried, ..) = paths[index].clone();
            let key = after.map(|id| (node, self.graph.get(id).reach_id, carried.clone(), false));
            if key.is_some_and(|key| cheapest.get(&key).is_some_and(|&least| least < cost)) {
                continue;
            }
            for &id in self.moves(node)?.iter() {
                let Some(next) = advance(self, &carried, id) else { continue };
                let Some(total) = self.cost(after, id).map(|step| step + cost) else {
                    continue;
                };
                let (node, ends) = (self.graph.ends(id).1, is_end(self, &next, id));
                let after = self.last_place(after, &[id]);
                let key = (node, self.graph.get(after.unwrap_or(id)).reach_id, next.clone(), ends);
                let least = cheapest.entry(key).or_insert(Cost::MAX);
                if total < *least {
                    *least = total;
                    queue.push(Reverse((total, paths.len(), ends)));
                    paths.push((Place { node, after }, next, Some(id), index));
                }
            }
        }
        Ok(None)
    }

    fn any_route(&mut self, entries: &[(NodeIndex, Stutter)]) -> Result<Option<Route>, OverBudget> {
        match self.exact_route(entries) {
            Err(OverBudget::Work) => {
                self.examined = 0;
                self.wide_route(entries)
            }
            result => result,
        }
    }

    /// The best route that is within reach, or else the one that is least out of reach.
    ///
    /// To show that no route avoids a goal can take every state of a wide task. So the search is
    /// first made with such goals merely dear, and only briefly without them.
    fn route(&mut self, entries: &[(NodeIndex, Stutter)]) -> Result<Option<Route>, OverBudget> {
        self.is_hopeful = true;
        let hoped = self.any_route(entries);
        self.is_hopeful = false;
        let Some(hoped) = hoped? else { return Ok(None) };
        if self.price(&hoped).is_some() {
            return Ok(Some(hoped));
        }
        Ok(self.briefly(|search| search.any_route(entries))?.or(Some(hoped)))
    }

    /// What `find` finds on a small allowance of its own.
    fn briefly<T>(
        &mut self,
        find: impl FnOnce(&mut Self) -> Result<Option<T>, OverBudget>,
    ) -> Result<Option<T>, OverBudget> {
        (self.made_before, self.examined) = (self.graph.graph.edge_count(), 0);
        self.allowance = SHORT_SEARCH;
        let found = find(self);
        self.allowance = usize::MAX;
        self.graph.unless_too_large(found)
    }

    fn route_fulfilling(
        &mut self,
        entries: &[(NodeIndex, Stutter)],
        eventualities: &[FormulaId],
    ) -> Result<Option<Route>, OverBudget> {
        let starts: Vec<_> =
            entries.iter().map(|&(node, _)| (Place { node, after: None }, ())).collect();
        let fulfils = |search: &Self, (): &(), id| search.graph.get(id).fulfils_any(eventualities);
        // A way round that passes the robot's own place could look cheaper than going straight.
        let straight = |search: &Self, (): &(), id| fulfils(search, &(), id).then_some(());
        let found =
            self.briefly(|search| match search.cheapest(&starts, straight, fulfils)? {
                None => search.cheapest(&starts, |_, (), _| Some(()), fulfils),
                found => Ok(found),
            })?;
        let Some((start, mut prefix)) = found else { return Ok(None) };
        let fulfilling = *self.origin.insert(prefix[prefix.len() - 1]);
        let onward_from = [(self.graph.ends(fulfilling).1, entries[start].1.clone())];
        let onward = Breadth::ALL.into_iter().find_map(|breadth| {
            self.breadth = breadth;
            self.route(&onward_from).transpose()
        });
        Ok(onward.transpose()?.map(|mut route| {
            if route.prefix.is_empty()
                && let Some(position) = route.cycle.iter().position(|&id| id == fulfilling)
            {
                route.cycle.rotate_left(position);
                prefix.pop();
            }
            prefix.append(&mut route.prefix);
            Route { prefix, ..route }
        }))
    }
}

impl SubgoalGraph {
    /// The best route for a run that has just read `letter`, and can be in any of `states`. A part
    /// of it is out of reach only if that is so of every route.
    pub fn route(
        &mut self,
        states: &[StateId],
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<Option<Route>, OverBudget> {
        let find = |breadth| self.route_by(breadth, states, letter, costs).transpose();
        Breadth::ALL.into_iter().find_map(find).transpose()
    }

    /// The same, among the routes that first fulfil one of `eventualities`. There is none, too,
    /// if finding one would pass the budget.
    pub fn route_fulfilling(
        &mut self,
        states: &[StateId],
        letter: &Letter,
        eventualities: &[FormulaId],
        costs: &mut dyn Costs,
    ) -> Result<Option<Route>, OverBudget> {
        self.begin();
        let found = self.entries(states, letter, Breadth::Plain).and_then(|mut entries| {
            entries.sort_by_key(|(_, stutter)| stutter.steps);
            Search::new(self, letter, costs).route_fulfilling(&entries, eventualities)
        });
        self.unless_too_large(found)
    }

    pub(crate) fn route_by(
        &mut self,
        breadth: Breadth,
        states: &[StateId],
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<Option<Route>, OverBudget> {
        self.begin();
        let entries = self.entries(states, letter, breadth)?;
        Search { breadth, ..Search::new(self, letter, costs) }.route(&entries)
    }

    /// Takes a search that ran out of its budget to have found nothing, if the graph is unharmed.
    fn unless_too_large<T>(
        &self,
        found: Result<Option<T>, OverBudget>,
    ) -> Result<Option<T>, OverBudget> {
        found.or_else(|_| self.tableau.alphabet().check().map(|()| None))
    }

    /// The first goal of `route` that is out of reach for a robot at `letter`.
    pub fn out_of_reach(
        &mut self,
        route: &Route,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Option<Cube> {
        let (mut search, mut after) = (Search::new(self, letter, costs), None);
        let barred = route.moves().chain(route.cycle.iter().copied()).find(|&id| {
            let cost = search.cost(after, id);
            after = search.last_place(after, &[id]);
            cost.is_none()
        });
        barred.map(|id| self.get(id).goal.reach.clone())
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
