//! The cheapest way from a position to one objective, if the inputs stay as they are.
//!
//! Each layer of an attractor offers moves that make progress, so any way down through the layers
//! ends. A search among those, and among the other edges of the objective's own automaton, finds
//! the one that costs least.

use ltlc_logic::alphabet::diagram::Diagram;
use ltlc_logic::alphabet::{Cube, Literal};
use ltlc_plan::{Costs, Goal};

use crate::position::{Clock, Position};
use crate::solve::{Attractor, Layer, Region, Tactic};
use crate::symbolic::Symbolic;
use crate::view::{Standing, View};

/// After this many partial routes, the search keeps to the nearest goal.
const MAX_EXPANDED: usize = 24;
/// A route is followed this far ahead.
const MAX_STEPS: usize = 48;
/// The most goals that are compared for one leg.
const MAX_CHOICES: usize = 512;

/// One goal of a route.
#[derive(Clone, Debug)]
pub(crate) struct Leg {
    pub goal: Goal,
    /// From the goal before, or from where the robot is.
    pub cost: f64,
    /// The steps for which the robot then has to stay.
    pub stay: u32,
    /// Whether it leads to an earlier layer.
    pub advances: bool,
    /// Whether it leaves the robot less free than before, as picking something up does.
    pub binds: bool,
    /// The deadlines that it meets.
    pub meets: Vec<Clock>,
}

/// How a route ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum End {
    /// At the objective.
    Met,
    /// In a certain place, waiting for the inputs.
    WaitsThere,
    /// Waiting for the inputs or a timer, anywhere.
    Waits,
    /// At a goal whose cost says that it is out of reach.
    OutOfReach,
}

#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub legs: Vec<Leg>,
    pub end: End,
    /// Whether the robot must keep its labels for a while before the first leg.
    pub holds_first: bool,
    /// Whether the wait at its end is sure to be over some time.
    pub is_assured: bool,
    /// With [`End::OutOfReach`], the goal that is.
    pub barred: Cube,
    /// The position at its end, and that after its first leg.
    pub last: Position,
    pub after_first: Option<Position>,
    /// The deadlines that were running at its start and are not yet met.
    pub unmet: Vec<Clock>,
    steps: usize,
    is_over: bool,
}

impl Route {
    fn at(position: &Position, component: usize) -> Route {
        let is_own = |clock: &&Clock| clock.is_deadline && clock.component == component;
        Route {
            legs: Vec::new(),
            end: End::Met,
            holds_first: false,
            is_assured: true,
            barred: Cube::default(),
            last: position.clone(),
            after_first: None,
            unmet: position.clocks.iter().filter(is_own).copied().collect(),
            steps: 0,
            is_over: false,
        }
    }

    pub fn cost(&self) -> f64 {
        self.legs.iter().map(|leg| leg.cost).sum()
    }

    /// Whether the robot has somewhere to go for it now.
    pub fn has_errand(&self) -> bool {
        self.legs.iter().any(|leg| !leg.goal.names_no_place())
    }

    /// Whether the robot can do nothing for it, neither by going somewhere nor by staying.
    pub fn is_idle(&self) -> bool {
        self.end > End::WaitsThere && !self.has_errand()
    }

    fn ending(self, end: End) -> Route {
        Route { end, is_over: true, ..self }
    }
}

/// What a route is for, and what it may do.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub region: &'a Region,
    pub attractor: &'a Attractor,
    /// The goal that the robot is heading for, which it keeps if it can.
    pub in_hand: Option<&'a Cube>,
    /// The goal that the robot will have reached when the route begins.
    pub after: Option<&'a Cube>,
    /// Whether a leg may lead to a layer that is no nearer.
    pub may_detour: bool,
}

impl<'a> Search<'a> {
    /// A search from where the robot is, in which every leg leads nearer.
    pub fn new(region: &'a Region, attractor: &'a Attractor) -> Self {
        Search { region, attractor, in_hand: None, after: None, may_detour: false }
    }

    /// A goal that is only a part of the first of `route`, and is better told first. It belongs to
    /// one of the `peers`, or to an objective that the robot would meet in passing. So a robot puts
    /// one item down, and comes with empty hands, before it is asked to pick up the next.
    pub fn on_the_way(
        &self,
        view: &mut View,
        position: &Position,
        route: &Route,
        peers: &[usize],
        costs: &mut dyn Costs,
    ) -> Option<Leg> {
        let wanted = |leg: &Leg| {
            Vec::from_iter(leg.goal.reach.literals().iter().copied().filter(|it| it.holds))
        };
        let (arena, whole) = (view.arena, wanted(route.legs.first()?));
        let then = route.after_first.as_ref().filter(|_| whole.len() > 1 && !route.holds_first)?;
        let Standing::Underway { layer, .. } = view.standing(self.region, self.attractor, position)
        else {
            return None;
        };
        let is_near = |&&Attractor { objective, .. }: &&Attractor| {
            objective != self.attractor.objective
                && position.is_owed(arena, objective)
                && (peers.contains(&objective) || !then.is_owed(arena, objective))
        };
        let is_part = |leg: &Leg| {
            (1..whole.len()).contains(&wanted(leg).len())
                && wanted(leg).iter().all(|it| whole.contains(it))
        };
        let mut near: Vec<_> = self.region.attractors.iter().filter(is_near).collect();
        near.sort_by_key(|attractor| then.is_owed(arena, attractor.objective));
        near.into_iter().find_map(|attractor| {
            let other = Search::new(self.region, attractor).route(view, position, costs)?;
            let leg =
                other.legs.into_iter().next().filter(|leg| !other.holds_first && is_part(leg))?;
            view.holds(layer.positions, &other.after_first?).then_some(Leg {
                advances: false,
                meets: Vec::new(),
                ..leg
            })
        })
    }

    /// `None` if the position is in no layer.
    pub fn route(
        &self,
        view: &mut View,
        position: &Position,
        costs: &mut dyn Costs,
    ) -> Option<Route> {
        let component = view.arena.objectives[self.attractor.objective].component;
        let (mut open, mut seen) = (vec![Route::at(position, component)], Vec::new());
        let order = |a: &Route, b: &Route| a.end.cmp(&b.end).then(a.cost().total_cmp(&b.cost()));
        loop {
            let best = (0..open.len()).min_by(|&a, &b| order(&open[a], &open[b]))?;
            let route = open.remove(best);
            if route.is_over {
                return Some(route);
            }
            if seen.len() < MAX_EXPANDED {
                if seen.contains(&route.last.values)
                    && route.legs.last().is_some_and(|leg| !leg.advances)
                {
                    continue;
                }
                seen.push(route.last.values.clone());
                self.expand(view, route, self.may_detour, costs, &mut open);
            } else {
                open.retain(|route| route.is_over);
                self.expand(view, route, false, costs, &mut open);
            }
        }
    }

    fn expand(
        &self,
        view: &mut View,
        mut route: Route,
        may_detour: bool,
        costs: &mut dyn Costs,
        open: &mut Vec<Route>,
    ) {
        loop {
            let (region, layer) = match view.standing(self.region, self.attractor, &route.last) {
                Standing::Out => return,
                Standing::Underway { region, layer, .. } if route.steps < MAX_STEPS => {
                    (region, layer)
                }
                _ => return open.push(route.ending(End::Met)),
            };
            let allowed = view.allowed(region, &route.last);
            let moves = view.letters_of(layer.tactic.moves(), &route.last);
            let moves = view.diagrams.and(allowed, moves);
            if !view.stays_in(moves, &route.last) {
                return self.travel(view, route, [allowed, moves], may_detour, costs, open);
            }
            route = self.keep(view, route, layer, [allowed, moves]);
            if route.is_over {
                return open.push(route);
            }
        }
    }

    /// The route after the robot has kept its labels until something changes.
    fn keep(
        &self,
        view: &mut View,
        mut route: Route,
        layer: &Layer,
        [allowed, moves]: [Diagram; 2],
    ) -> Route {
        let is_placed = !view.station(moves, allowed, &route.last).literals().is_empty();
        let (before, mut steps) = (route.last.values.clone(), 1);
        let mut expiring = route.last.clone();
        let bounds = || route.last.clocks.iter().filter(|clock| !clock.is_deadline);
        bounds().for_each(|clock| expiring.values.set(clock.level, true));
        if is_placed
            && !view.holds(layer.progress, &route.last)
            && view.holds(layer.progress, &expiring)
        {
            steps = bounds().map(|clock| clock.left).min().unwrap_or(1).max(1);
            route
                .last
                .clocks
                .iter_mut()
                .for_each(|clock| clock.left = clock.left.saturating_sub(steps - 1));
        }
        route = self.step(view, route);
        if !route.is_over && steps == 1 && route.last.values == before {
            route.is_assured = !matches!(layer.tactic, Tactic::Hope(_));
            return route.ending(if is_placed { End::WaitsThere } else { End::Waits });
        }
        match route.legs.last_mut() {
            Some(leg) => leg.stay += steps * u32::from(is_placed),
            None => route.holds_first = true,
        }
        route
    }

    /// Has the automata read the letter of the route's last position, in no time.
    fn step(&self, view: &View, mut route: Route) -> Route {
        route.is_over = view.holds(self.attractor.arrival, &route.last);
        route
            .last
            .clocks
            .iter_mut()
            .filter(|clock| clock.is_deadline)
            .for_each(|clock| clock.left = 0);
        let restarted = route.last.step(view.arena).restarted;
        let is_met = |old: &mut Clock| {
            restarted.contains(&old.level)
                || route.last.clocks.iter().all(|new| new.level != old.level)
        };
        let met: Vec<_> = route.unmet.extract_if(.., is_met).collect();
        route.legs.last_mut().into_iter().for_each(|leg| leg.meets.extend(&met));
        route.steps += 1;
        route
    }

    /// Prolongs the route by each goal that is worth heading for.
    fn travel(
        &self,
        view: &mut View,
        route: Route,
        [allowed, moves]: [Diagram; 2],
        may_detour: bool,
        costs: &mut dyn Costs,
        open: &mut Vec<Route>,
    ) {
        let mut targets = vec![moves];
        if may_detour {
            targets.extend(self.detours(view, &route.last, allowed, moves));
        }
        let mut goal = Goal { reach: Cube::default(), avoid: view.complement(allowed).to_vec() };
        let mut choices = Vec::new();
        for (index, &target) in targets.iter().enumerate() {
            choices.extend(
                view.goals(target, allowed, &route.last)
                    .into_iter()
                    .map(|reach| (reach, target, index == 0)),
            );
        }
        let after = route.legs.last().map(|leg| &leg.goal.reach).or(self.after);
        let mut priced = Vec::new();
        for (reach, target, advances) in choices {
            goal.reach = reach;
            match costs.cost(after, &goal) {
                Some(cost) => priced.push((cost, goal.reach.clone(), target, advances)),
                None if advances => open.push(
                    Route { barred: goal.reach.clone(), is_assured: false, ..route.clone() }
                        .ending(End::OutOfReach),
                ),
                None => {}
            }
        }
        if moves == Diagram::FALSE {
            open.push(Route { is_assured: false, ..route.clone() }.ending(End::Waits));
        }
        if route.legs.is_empty() && priced.iter().any(|(_, reach, ..)| Some(reach) == self.in_hand)
        {
            priced.retain(|(_, reach, ..)| Some(reach) == self.in_hand);
        }
        priced.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (cost, reach, target, advances) in priced.into_iter().take(MAX_EXPANDED / 2) {
            let cube = view.cube(&reach);
            let arrivals = view.diagrams.and(cube, target);
            let mut longer = Route { last: view.arriving(arrivals, &route.last), ..route.clone() };
            let goal = Goal { reach, avoid: goal.avoid.clone() };
            longer.legs.push(Leg {
                goal,
                cost,
                stay: 0,
                advances,
                binds: false,
                meets: Vec::new(),
            });
            longer = self.step(view, longer);
            longer.after_first.get_or_insert_with(|| longer.last.clone());
            let then = view.allowed(self.region, &longer.last);
            longer.legs[route.legs.len()].binds = !view.diagrams.implies(allowed, then);
            open.push(longer);
        }
    }

    /// The letters of each edge of the objective's automaton that neither staying nor open floor
    /// takes. Under `F (far | near & F next)`, two short legs may cost less than one long one.
    fn detours(
        &self,
        view: &mut View,
        position: &Position,
        allowed: Diagram,
        moves: Diagram,
    ) -> Vec<Diagram> {
        let arena = view.arena;
        let automaton =
            &arena.components[arena.objectives[self.attractor.objective].component].automaton;
        let (state, mut detours) = (position.values.number(automaton.bits), Vec::new());
        for edge in automaton.states[state].edges.iter().filter(|edge| edge.target != state) {
            let letters = view.letters_of(edge.guard, position);
            if !view.stays_in(letters, position)
                && !view.has_floor(letters)
                && !view.diagrams.meets(letters, moves)
            {
                detours.push(view.diagrams.and(letters, allowed));
            }
        }
        detours
    }
}

impl Tactic {
    /// The moves that carry it out.
    pub fn moves(&self) -> Diagram {
        match self {
            Tactic::Advance(moves) | Tactic::Hope(moves) => *moves,
            Tactic::Wait(region) | Tactic::Settle(region) => region.moves,
        }
    }
}

impl View<'_> {
    /// The `reach` of each way into `target`, for a robot that keeps to `allowed`.
    pub fn goals(&mut self, target: Diagram, allowed: Diagram, position: &Position) -> Vec<Cube> {
        let outside = self.diagrams.and(allowed, !target);
        let cubes = self.cubes(target, outside, MAX_CHOICES);
        cubes.into_iter().map(|cube| self.with_places(cube, target, allowed, position)).collect()
    }

    /// The cube with the labels that have to come with it. If an item can be picked up only in the
    /// store, the robot is told of the store; it is not told of an item that it has to carry anyway.
    fn with_places(
        &mut self,
        cube: Cube,
        target: Diagram,
        allowed: Diagram,
        position: &Position,
    ) -> Cube {
        let letters = self.cube(&cube);
        let letters = self.diagrams.and(letters, target);
        let (variables, arrival) = (&self.arena.variables, self.arriving(letters, position));
        let mut literals = cube.literals().to_vec();
        for variable in variables.all.iter().filter(|variable| !variable.is_input) {
            let Some(label) = variable.label(&arrival.values) else { continue };
            let holds = variables.label(label, self.diagrams);
            let mut without = position.clone();
            without.values.set_number(variable.bits, 0);
            let is_carried = variable.label(&position.values) == Some(label)
                && !self.stays_in(allowed, &without);
            // A label that the label rules bring with the cube needs no mention either.
            let named = self.cube(&cube);
            let named = self.diagrams.and(named, self.letters);
            if !is_carried
                && self.diagrams.implies(letters, holds)
                && !self.diagrams.implies(named, holds)
            {
                literals.push(Literal { label, holds: true });
            }
        }
        literals.into()
    }
}
