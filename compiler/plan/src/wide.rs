//! A good route through a graph that is too large to explore, such as that of "visit 30 places".
//!
//! Going always to the nearest pending goal gives some route. Its goals are then put in a
//! better order as stops on a tour, and the automaton says whether an order will do.

use indexmap::IndexMap;
use ltlc_logic::alphabet::Letter;
use ltlc_logic::budget::OverBudget;
use petgraph::graph::NodeIndex;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::cost::Cost;
use crate::search::{Pending, Place, Search};
use crate::tour::Tour;
use crate::{MoveId, Route, Stutter};

/// The most ways into the graph that are compared once one of them has given a route.
const MAX_ENTRIES: usize = 8;
/// Longer stretches of a route keep their greedy order.
const MAX_STOPS: usize = 400;
/// From a node with more letters than this, moves are made only for the nearest.
const MANY_LETTERS: usize = 20;

/// Moves in a row, with the node where they end and what they leave pending.
struct Walk {
    moves: Vec<MoveId>,
    end: NodeIndex,
    pending: Pending,
}

impl Walk {
    fn is_lap_from(&self, start: NodeIndex) -> bool {
        self.end == start && self.pending.as_ref().is_some_and(|pending| pending.is_empty())
    }
}

impl Search<'_> {
    /// A route from one of `entries`, if there is any.
    pub fn wide_route(
        &mut self,
        entries: &[(NodeIndex, Stutter)],
    ) -> Result<Option<Route>, OverBudget> {
        let (mut routes, mut hopeless) = (Vec::new(), FxHashSet::default());
        for (node, stutter) in entries {
            if routes.len() == MAX_ENTRIES {
                break;
            }
            match self.greedy(*node, stutter, &mut hopeless) {
                Ok(route) => routes.extend(route),
                Err(OverBudget::Work) if !routes.is_empty() => break,
                Err(reason) => return Err(reason),
            }
        }
        Ok(self.best(routes))
    }

    /// Fulfils the nearest pending eventuality, lap after lap, until a lap starts where an earlier
    /// one did. Nodes from which one cannot be fulfilled go into `hopeless`.
    fn greedy(
        &mut self,
        start: NodeIndex,
        stutter: &Stutter,
        hopeless: &mut FxHashSet<NodeIndex>,
    ) -> Result<Option<Route>, OverBudget> {
        let route = |prefix, cycle| Route { stutter: stutter.clone(), prefix, cycle };
        'attempt: while !hopeless.contains(&start) {
            let (mut moves, mut pending): (Vec<MoveId>, Pending) = (Vec::new(), None);
            let (mut laps, mut starts) = (FxHashMap::default(), Vec::new());
            let mut place = Place { node: start, after: None };
            loop {
                if pending.is_none() {
                    let rests = self.moves(place.node)?;
                    let rests: Vec<_> =
                        rests.iter().filter(|&&id| self.graph.is_rest(id)).collect();
                    let priced =
                        rests.into_iter().filter_map(|&id| Some((self.cost(place.after, id)?, id)));
                    if let Some((_, rest)) = priced.min() {
                        return self.improved(route(moves, vec![rest])).map(Some);
                    }
                    let began = laps.insert(place.node, moves.len());
                    let is_departure = |&id: &MoveId| {
                        self.graph.get(id).goal.names_no_place() && !self.graph.is_loop(id)
                    };
                    if began.is_none_or(|began| moves[began..].iter().any(is_departure))
                        && (began.is_some() || starts.len() > 1)
                        && let Some((prefix, cycle)) = self.repeated(&moves, &starts)?
                    {
                        return Ok(Some(route(prefix, cycle)));
                    }
                    if let Some(began) = began {
                        let cycle = moves.split_off(began);
                        return self.improved(route(moves, cycle)).map(Some);
                    }
                    starts.push(moves.len());
                }
                let found = self.nearest(place, &pending, hopeless)?;
                let Some(path) = found else {
                    hopeless.insert(place.node);
                    continue 'attempt;
                };
                for &id in &path {
                    pending = Some(self.pending_after(&pending, id));
                    let after = self.last_place(place.after, &[id]);
                    place = Place { node: self.graph.ends(id).1, after };
                }
                moves.extend(path);
                pending.take_if(|pending| pending.is_empty());
            }
        }
        Ok(None)
    }

    /// The cheapest moves from `place` that fulfil something `pending` and keep out of `hopeless`.
    fn nearest(
        &mut self,
        place: Place,
        pending: &Pending,
        hopeless: &FxHashSet<NodeIndex>,
    ) -> Result<Option<Vec<MoveId>>, OverBudget> {
        let has_hope = |search: &Self, id| !hopeless.contains(&search.graph.ends(id).1);
        let is_of_use = |search: &Self, id| {
            pending.as_ref().is_none_or(|pending| search.graph.get(id).fulfils_any(pending))
        };
        let letters = self.graph.letters(self.graph.graph[place.node], self.breadth)?;
        if letters.len().max(self.samples.len()) > MANY_LETTERS {
            for letter in self.by_distance(place, letters)? {
                let mut ways = self.ways_to(place.node, &letter)?;
                ways.retain(|way| {
                    way.iter().all(|&id| has_hope(self, id)) && is_of_use(self, way[way.len() - 1])
                });
                let priced =
                    ways.into_iter().filter_map(|way| Some((self.total(place.after, &way)?, way)));
                if let Some((_, way)) = priced.min().filter(|(cost, _)| cost.is_clear()) {
                    return Ok(Some(way));
                }
            }
        }
        let found = self.cheapest(
            &[(place, ())],
            |search, (), id| has_hope(search, id).then_some(()),
            |search, (), id| is_of_use(search, id),
        )?;
        Ok(found.map(|(_, path)| path))
    }

    /// Those of `letters` that are places within reach, from the nearest to `place`.
    fn by_distance(
        &mut self,
        place: Place,
        letters: Vec<Letter>,
    ) -> Result<Vec<Letter>, OverBudget> {
        let mut priced = Vec::new();
        for letter in letters {
            if !self.samples.contains_key(&letter) {
                let ways = self.ways_to(place.node, &letter)?;
                let arrival = ways.first().and_then(|way| way.last());
                self.samples.extend(arrival.map(|&id| (letter.clone(), id)));
            }
            let sample = self.samples.get(&letter).copied();
            priced.extend(
                sample.and_then(|id| self.cost(place.after, id)).map(|cost| (cost, letter)),
            );
        }
        priced.sort_by_key(|&(cost, _)| cost);
        Ok(priced.into_iter().map(|(_, letter)| letter).collect())
    }

    /// The moves that `letter` makes from `node`. Where they could not cross open floor, as when a
    /// place of a `fair_patrol` has yet to be left, a move onto the floor comes first.
    fn ways_to(
        &mut self,
        node: NodeIndex,
        letter: &Letter,
    ) -> Result<Vec<Vec<MoveId>>, OverBudget> {
        let straight = self.moves_on(node, letter)?;
        let mut ways = Vec::new();
        if straight.iter().all(|&id| self.graph.get(id).shuns_floor) {
            for &off in self.moves_on(node, &Letter::new())?.iter() {
                if !self.graph.is_loop(off) {
                    let onward = self.moves_on(self.graph.ends(off).1, letter)?;
                    let onward = onward.iter().filter(|&&id| !self.graph.get(id).shuns_floor);
                    ways.extend(onward.map(|&id| vec![off, id]));
                }
            }
        }
        if ways.is_empty() {
            ways.extend(straight.iter().map(|&id| vec![id]));
        }
        Ok(ways)
    }

    /// A prefix and a cycle that keep to one order of the places, given `moves` whose laps begin at
    /// `starts`. Where the state remembers the order of the last lap, as under `fair_patrol`,
    /// greedy laps could differ for very long.
    #[expect(clippy::type_complexity, reason = "a prefix and a cycle")]
    fn repeated(
        &mut self,
        moves: &[MoveId],
        starts: &[usize],
    ) -> Result<Option<(Vec<MoveId>, Vec<MoveId>)>, OverBudget> {
        let (first, last) = (starts[starts.len().saturating_sub(2)], starts[starts.len() - 1]);
        let mut stops = moves[first..if first < last { last } else { moves.len() }].to_vec();
        stops.retain(|&id| !self.graph.get(id).goal.names_no_place());
        let letters = self.letters_of(&stops);
        let (start, again) = (self.graph.ends(moves[first]).0, self.letters_of(&moves[last..]));
        let Some(mut best) = self.lasso(start, &letters, &again)? else { return Ok(None) };
        if (2..=MAX_STOPS).contains(&stops.len()) {
            // The nearest stop stays first, which makes the lap a path that ends there.
            stops.rotate_left(1);
            let letters = self.letters_of(&stops);
            let tour = self.tour(stops.last().copied(), &stops, true);
            tour.reorder((0..stops.len()).collect(), &mut |order| {
                let mut letters: Vec<_> = order.iter().map(|&stop| letters[stop].clone()).collect();
                letters.rotate_right(1);
                let lasso = self.lasso(start, &letters, &again).ok().flatten();
                lasso.map(|lasso| best = lasso).is_some()
            });
            self.graph.alphabet().check()?;
        }
        Ok(Some(([&moves[..first], &best.0].concat(), best.1)))
    }

    /// The prefix and the cycle that come of going through `letters` from `start`, and then round
    /// and round those of them that are also in `again`.
    #[expect(clippy::type_complexity, reason = "a prefix and a cycle")]
    fn lasso(
        &mut self,
        start: NodeIndex,
        letters: &[Letter],
        again: &[Letter],
    ) -> Result<Option<(Vec<MoveId>, Vec<MoveId>)>, OverBudget> {
        let lap: Vec<_> = letters.iter().filter(|letter| again.contains(letter)).cloned().collect();
        for prefix in self.walks(start, letters, false)? {
            let mut laps = self.walks(prefix.end, &lap, true)?.into_iter();
            if let Some(lap) = laps.find(|lap| lap.is_lap_from(prefix.end)) {
                return Ok(Some((prefix.moves, lap.moves)));
            }
        }
        Ok(None)
    }

    fn letters_of(&self, moves: &[MoveId]) -> Vec<Letter> {
        moves.iter().map(|&id| self.graph.get(id).letter.clone()).collect()
    }

    fn tour(&mut self, after: Option<MoveId>, stops: &[MoveId], is_lap: bool) -> Tour {
        let froms = stops.iter().copied().map(Some).chain([after]);
        let costs = froms.map(|from| stops.iter().map(|&to| self.cost(from, to)).collect());
        Tour::new(costs.collect(), is_lap)
    }

    fn improved(&mut self, mut route: Route) -> Result<Route, OverBudget> {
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
        Ok(route)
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
        let (start, end) = (self.graph.ends(moves[0]).0, self.graph.ends(moves[moves.len() - 1]).1);
        let stands_in =
            |walk: &Walk| if is_lap { walk.is_lap_from(start) } else { walk.end == end };
        let letters = self.letters_of(moves);
        let mut best = (self.total(after, moves), moves.to_vec());
        // An order that the budget does not allow to be tried is not taken.
        self.tour(after, moves, is_lap).shorten(&mut |order| {
            let letters: Vec<_> = order.iter().map(|&stop| letters[stop].clone()).collect();
            let walks = self.walks(start, &letters, is_lap).unwrap_or_default();
            let Some(walk) = walks.into_iter().find(stands_in) else { return false };
            let cost = self.total(after, &walk.moves);
            let is_better = cost.is_some() && cost < best.0;
            if is_better {
                best = (cost, walk.moves);
            }
            is_better
        });
        self.graph.alphabet().check().map(|()| best.1)
    }

    /// Some of the walks that `letters` make from `start`. What is pending is kept only for a lap.
    fn walks(
        &mut self,
        start: NodeIndex,
        letters: &[Letter],
        is_lap: bool,
    ) -> Result<Vec<Walk>, OverBudget> {
        let mut walks = vec![Walk { moves: Vec::new(), end: start, pending: None }];
        for letter in letters {
            let mut onward = IndexMap::<_, _, FxBuildHasher>::default();
            for Walk { moves, end, pending } in walks {
                for way in self.ways_to(end, letter)? {
                    let after = |pending, &id| is_lap.then(|| self.pending_after(&pending, id));
                    let pending = way.iter().fold(pending.clone(), after);
                    let end = self.graph.ends(way[way.len() - 1]).1;
                    onward.entry((end, pending)).or_insert_with(|| [&moves[..], &way].concat());
                }
            }
            let onward = onward.into_iter().take(MAX_ENTRIES);
            walks = onward.map(|((end, pending), moves)| Walk { moves, end, pending }).collect();
        }
        Ok(walks)
    }
}
