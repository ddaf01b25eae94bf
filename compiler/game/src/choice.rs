//! Chooses the objective to serve, and the route to it.

use ltlc_logic::alphabet::Cube;
use ltlc_logic::alphabet::diagram::Diagram;
use ltlc_plan::Costs;
use rustc_hash::FxHashMap;

use crate::order::{Measure, best_order};
use crate::position::{Clock, Position};
use crate::route::{End, Leg, Route, Search};
use crate::solve::{Attractor, Region, Tactic};
use crate::turns::{Claim, Turns};
use crate::view::{Standing, View};

/// The most routes that are put in order together: with deadlines, and without.
const ORDERED: [usize; 2] = [9, 6];
/// The most legs that lead no nearer to an objective, before it is met.
const DETOURS: u8 = 4;

/// What the robot is to work on.
pub(crate) struct Choice<'a> {
    /// The region in which the choice was made.
    pub region: &'a Region,
    /// The objectives that are met by keeping to that region.
    pub settled: Vec<usize>,
    /// The objective's attractor, and its route. With none, the robot rests.
    pub pursuit: Option<(&'a Attractor, Route)>,
    /// The legs of all the routes that were put in order, the first being the route's own.
    pub agenda: Option<Vec<(usize, Leg)>>,
    /// The other objectives that might have been chosen.
    pub peers: Vec<usize>,
    /// The objectives that wait for the inputs, each with the moves that do it no harm.
    pub waiting: Vec<(usize, Diagram)>,
    /// The objectives that are owed and cannot be pursued at all.
    pub hopeless: Vec<usize>,
    /// Whether the robot is to wait, though it could work on another objective.
    pub could_work: bool,
}

/// What is known of each objective before any run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Character {
    pub priority: u32,
    /// Whether open floor makes it owed whatever the inputs are, as it does `G F a`.
    pub is_standing: bool,
}

pub(crate) struct Chooser<'a, 'v> {
    pub view: &'a mut View<'v>,
    pub position: &'a Position,
    pub characters: &'a [Character],
    pub turns: &'a mut Turns,
    /// The goal that the robot has been told to reach.
    pub in_hand: Option<&'a Cube>,
    pub costs: &'a mut dyn Costs,
}

/// The objectives among which one is being chosen.
struct Field<'r> {
    region: &'r Region,
    attractors: FxHashMap<usize, &'r Attractor>,
    routes: FxHashMap<usize, Option<Route>>,
}

/// What comes before cost, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Class {
    work: Work,
    /// For routine work, its place in the round, unless it has never been done.
    round: Option<usize>,
    end: End,
    /// Its place in the queue.
    turn: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    /// An input has asked for it, or it is to be done once.
    Asked,
    /// It recurs with no input, as a patrol does.
    Routine,
    /// It has just been done here, as under `G (on -> F G[0,5] a)` while `on` holds.
    Repeated,
    /// Only the inputs can advance it.
    Idle,
}

impl Chooser<'_, '_> {
    pub fn choose<'r>(&mut self, region: &'r Region) -> Choice<'r> {
        let mut choice = Choice {
            region,
            settled: Vec::new(),
            pursuit: None,
            agenda: None,
            peers: Vec::new(),
            waiting: Vec::new(),
            hopeless: Vec::new(),
            could_work: false,
        };
        let (mut owed, mut settled) = (Vec::new(), Vec::new());
        for attractor in region
            .attractors
            .iter()
            .filter(|it| self.position.is_owed(self.view.arena, it.objective))
        {
            match self.view.standing(region, attractor, self.position) {
                Standing::Out => choice.hopeless.push(attractor.objective),
                Standing::Settled(inner) => settled.push((attractor.objective, inner)),
                Standing::Underway { layer, .. } => {
                    owed.push(attractor);
                    match layer.tactic {
                        Tactic::Advance(_) => {
                            self.turns.claims[attractor.objective].had_chance = true
                        }
                        _ => choice.waiting.push((attractor.objective, layer.tactic.moves())),
                    }
                }
            }
        }
        let top = owed.iter().map(|it| self.priority(it.objective)).max();
        choice.could_work = owed.iter().any(|it| Some(self.priority(it.objective)) < top);
        owed.retain(|it| Some(self.priority(it.objective)) == top);
        choice.peers = owed.iter().map(|it| it.objective).collect();
        let attractors = owed.into_iter().map(|it| (it.objective, it)).collect();
        let mut field = Field { region, attractors, routes: FxHashMap::default() };

        let is_open = |it: &usize| {
            field.attractors.contains_key(it) || settled.iter().any(|(own, _)| own == it)
        };
        let insisting =
            self.turns.queue.iter().copied().filter(is_open).find(|&it| self.turns.insists(it));
        if let Some(&(objective, inner)) =
            settled.iter().find(|(it, _)| insisting.is_none_or(|own| own == *it))
        {
            let mut choice = self.choose(inner);
            choice.settled.push(objective);
            return choice;
        }
        settled.iter().for_each(|&(objective, _)| self.turns.set_back(objective));
        if top.is_none_or(|top| self.is_held_above(region, top)) {
            self.turns.current = None;
            return choice;
        }

        let chosen = insisting
            .filter(|&it| self.route(&mut field, it).is_some())
            .or_else(|| self.by_deadline(&mut field, &mut choice))
            .or_else(|| self.by_queue(&mut field))
            .or_else(|| self.by_cost(&mut field, &mut choice));
        if let Some(chosen) = chosen {
            self.take(chosen, field, &mut choice);
        }
        choice
    }

    fn priority(&self, objective: usize) -> u32 {
        let yields =
            self.turns.yielding.contains(&objective) && !self.turns.claims[objective].is_asked;
        if yields { 0 } else { self.characters[objective].priority }
    }

    /// Whether leaving would at once make the inputs set off a rule of higher priority again, as
    /// leaving the muster point does during a fire.
    fn is_held_above(&mut self, region: &Region, priority: u32) -> bool {
        let arena = self.view.arena;
        region.attractors.iter().any(|&Attractor { objective, .. }| {
            let Character { priority: own, is_standing } = self.characters[objective];
            let component = &arena.components[arena.objectives[objective].component];
            own > priority
                && !is_standing
                && component.reads_inputs
                && !self.position.is_owed(arena, objective)
                && {
                    let owing = self.view.letters_of(component.owes, self.position);
                    self.view.has_floor(owing) && !self.view.stays_in(owing, self.position)
                }
        })
    }

    fn route<'f>(&mut self, field: &'f mut Field, objective: usize) -> Option<&'f Route> {
        let search = Search {
            in_hand: self.in_hand.filter(|_| self.turns.current == Some(objective)),
            may_detour: self.turns.claims[objective].detours < DETOURS,
            ..Search::new(field.region, field.attractors[&objective])
        };
        field
            .routes
            .entry(objective)
            .or_insert_with(|| search.route(self.view, self.position, self.costs))
            .as_ref()
    }

    /// Whether the robot can do something for an objective now, and not only wait.
    fn is_workable(&mut self, field: &mut Field, objective: usize) -> bool {
        self.route(field, objective)
            .is_some_and(|route| route.end == End::Met || route.has_errand())
    }

    fn deadline(&self, objective: usize) -> Option<u32> {
        let component = self.view.arena.objectives[objective].component;
        let is_own = |clock: &&Clock| clock.is_deadline && clock.component == component;
        self.position.clocks.iter().filter(is_own).map(|clock| clock.left).min()
    }

    /// While a deadline is running: the first of the best order if times are known, and otherwise
    /// the objective that is due first.
    fn by_deadline(&mut self, field: &mut Field, choice: &mut Choice) -> Option<usize> {
        let mut timed: Vec<_> =
            choice.peers.iter().filter_map(|&it| Some((self.deadline(it)?, it))).collect();
        timed.retain(|&(_, objective)| self.is_workable(field, objective));
        // What is late already cannot be made any less so by making something else late too.
        timed.sort_by_key(|&(left, it)| (left == 0, left, self.turns.current != Some(it)));
        let &(_, earliest) = timed.first().filter(|&&(left, _)| left > 0)?;
        if self.costs.pace().is_none() {
            return Some(earliest);
        }
        let mut chosen: Vec<_> = timed.iter().map(|&(_, objective)| objective).collect();
        let mut others: Vec<_> =
            choice.peers.iter().copied().filter(|it| !chosen.contains(it)).collect();
        others.retain(|&it| self.route(field, it).is_some_and(|route| route.end == End::Met));
        // A patrol can always wait, and has no end to be cheap for.
        others.retain(|&it| !self.characters[it].is_standing);
        chosen.extend(self.nearest(field, others));
        chosen.truncate(ORDERED[0]);
        self.first_of_order(field, &chosen, Measure::Total(None), choice)
    }

    /// The first of the queue that needs no waiting, or that the robot is on its way for. One that
    /// is late has lost its turn, and goes by cost again.
    fn by_queue(&mut self, field: &mut Field) -> Option<usize> {
        self.turns.in_order().into_iter().find(|objective| {
            let is_current = self.turns.current == Some(*objective);
            field.attractors.contains_key(objective)
                && self.deadline(*objective) != Some(0)
                && self
                    .route(field, *objective)
                    .is_some_and(|route| route.end == End::Met || is_current && route.has_errand())
        })
    }

    /// The cheapest of the objectives of the best [`Class`].
    fn by_cost(&mut self, field: &mut Field, choice: &mut Choice) -> Option<usize> {
        let is_waiting = |it: &usize| choice.waiting.iter().any(|(own, _)| own == it);
        let (waiting, free): (Vec<_>, Vec<_>) = choice.peers.iter().copied().partition(is_waiting);
        let mut classes = Vec::new();
        for objectives in [free, waiting] {
            // Behind fifty shut doors nothing can beat an order that needs no waiting.
            if !classes
                .iter()
                .any(|&(Class { work, end, .. }, _)| (work, end) == (Work::Asked, End::Met))
            {
                classes.extend(
                    objectives.into_iter().filter_map(|it| Some((self.class(field, it)?, it))),
                );
            }
        }
        let &(best, first) = classes.iter().min()?;
        if best.work > Work::Routine {
            return Some(first);
        }
        let is_routine = best.work == Work::Routine;
        let alike =
            classes.iter().filter(|(class, _)| *class == best).map(|&(_, objective)| objective);
        let mut alike = self.nearest(field, alike.collect());
        alike.truncate(ORDERED[1]);
        // The first round of a patrol sets the order of all the others, so it has to end well.
        let home = self
            .turns
            .rounds
            .first()
            .copied()
            .filter(|it| is_routine && field.attractors.contains_key(it));
        let home = home.and_then(|it| self.route(field, it)?.legs.first().cloned());
        let measure = if self.turns.claims[first].is_asked {
            Measure::Waiting
        } else {
            Measure::Total(home.as_ref())
        };
        self.first_of_order(field, &alike, measure, choice)
    }

    fn class(&mut self, field: &mut Field, objective: usize) -> Option<Class> {
        let Claim { is_asked, is_renewed, .. } = self.turns.claims[objective];
        let round = self.turns.rounds.iter().position(|&it| it == objective);
        let is_routine = !is_asked && (round.is_some() || self.characters[objective].is_standing);
        let turn = self.turns.queue.iter().position(|&it| it == objective);
        let turn = turn.filter(|_| self.deadline(objective) != Some(0)).unwrap_or(usize::MAX);
        let route = self.route(field, objective)?;
        let work = match () {
            () if route.is_idle() => Work::Idle,
            () if is_renewed && route.legs.is_empty() && route.end == End::Met => Work::Repeated,
            () if is_routine => Work::Routine,
            () => Work::Asked,
        };
        Some(Class { work, round: round.filter(|_| work == Work::Routine), end: route.end, turn })
    }

    fn nearest(&mut self, field: &mut Field, mut objectives: Vec<usize>) -> Vec<usize> {
        let cost =
            |objective: &usize| field.routes[objective].as_ref().map_or(f64::INFINITY, Route::cost);
        objectives
            .sort_by_key(|&it| (self.deadline(it) == Some(0), self.turns.current != Some(it)));
        objectives.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        objectives
    }

    fn first_of_order(
        &mut self,
        field: &mut Field,
        objectives: &[usize],
        measure: Measure,
        choice: &mut Choice,
    ) -> Option<usize> {
        let mut routes = Vec::new();
        for &objective in objectives {
            let route = field.routes[&objective].as_ref()?;
            if route.legs.is_empty() || route.holds_first {
                return Some(objective);
            }
            routes.push((objective, self.with_consequence(field.region, route)));
        }
        let routes: Vec<_> =
            routes.iter().map(|(objective, legs)| (*objective, &legs[..])).collect();
        let agenda = choice.agenda.insert(best_order(&routes, measure, self.costs));
        agenda.first().map(|&(objective, _)| objective)
    }

    /// The legs of a route, and of what the robot then has to do: what is picked up must be put down.
    fn with_consequence(&mut self, region: &Region, route: &Route) -> Vec<Leg> {
        let arena = self.view.arena;
        let is_new = |attractor: &&Attractor| {
            let objective = attractor.objective;
            !self.position.is_owed(arena, objective)
                && route.last.is_owed(arena, objective)
                && !self.characters[objective].is_standing
                && !arena.components[arena.objectives[objective].component].reads_inputs
        };
        let after = route.legs.last().map(|leg| &leg.goal.reach);
        let attractor = region.attractors.iter().find(is_new).filter(|_| route.end == End::Met);
        let search = attractor.map(|attractor| Search { after, ..Search::new(region, attractor) });
        let more = search.and_then(|search| search.route(self.view, &route.last, self.costs));
        route.legs.iter().cloned().chain(more.into_iter().flat_map(|more| more.legs)).collect()
    }

    /// Gives `chosen` the turn, and notes what that does to those that have waited longer.
    fn take<'r>(&mut self, chosen: usize, mut field: Field<'r>, choice: &mut Choice<'r>) {
        let before = self.turns.queue.iter().copied().take_while(|&it| it != chosen);
        let passed_over: Vec<_> = before.filter(|it| field.attractors.contains_key(it)).collect();
        for &objective in passed_over.iter().chain([&chosen]) {
            let is_idle = self.route(&mut field, objective).is_some_and(Route::is_idle);
            self.turns.claims[objective].is_put_out |= !is_idle;
        }
        let Some(mut route) = field.routes.remove(&chosen).flatten() else { return };
        if route.end != End::Met {
            self.turns.commit(chosen);
        }
        if self.turns.claims[chosen].detours < DETOURS
            && let Some(leg) = Search::new(field.region, field.attractors[&chosen]).on_the_way(
                self.view,
                self.position,
                &route,
                &choice.peers,
                self.costs,
            )
        {
            route.legs[0].cost = 0.0;
            route.legs.insert(0, leg);
        }
        choice.could_work = route.end != End::Met
            && route.legs.is_empty()
            && (choice.could_work
                || choice
                    .peers
                    .iter()
                    .any(|&other| other != chosen && self.is_workable(&mut field, other)));
        self.turns.give(chosen, !route.is_idle(), &passed_over);
        choice.pursuit = Some((field.attractors[&chosen], route));
    }
}
