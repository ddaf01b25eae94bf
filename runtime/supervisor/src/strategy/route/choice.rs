//! Chooses a route in mid-run: the cheapest that goes on with what was begun, and starves no goal.

use ltlc_compiler::alphabet::{Cube, Letter};
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::plan::{Costs, Goal, Move, Route, SubgoalGraph};
use ltlc_compiler::tableau::StateId;

use super::laps::Laps;
use super::scheduler::effect_of;
use super::{Occasion, RouteStrategy};

impl RouteStrategy {
    pub(super) fn choose(
        &mut self,
        occasion: Occasion,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<(), OverBudget> {
        self.scheduler.pursue(Vec::new());
        self.out_of_reach = None;
        let mut costs = Favouring::old_cycle(&self.graph, self.route.as_ref(), costs);
        let may_start_over = occasion == Occasion::Upset && !self.laps.have_begun();
        let new = match self.best_route(may_start_over, letter, &mut costs)? {
            Some(best) if occasion != Occasion::Start => Some(self.fair(best, letter, &mut costs)?),
            best => best,
        };
        self.commit(new, letter);
        Ok(())
    }

    /// Swaps the route for a cheaper one. Only a robot that has just met a subgoal is given one
    /// with as many left, so that no sequence of labels can keep it from finishing.
    pub(super) fn look_again(
        &mut self,
        letter: &Letter,
        has_moved: bool,
        costs: &mut dyn Costs,
    ) -> Result<(), OverBudget> {
        let Some(old) = self.route.clone().filter(|old| !old.is_at_rest()) else { return Ok(()) };
        let states = self.frontier.states().to_vec();
        let new = match self.route_from(&states, letter, costs) {
            Ok(Some(new)) => new,
            // The route in hand will still do.
            Ok(None) | Err(OverBudget::Work) => return Ok(()),
            Err(reason) => return Err(reason),
        };
        let is_shorter = new.prefix.len() < old.prefix.len() + usize::from(has_moved);
        let is_cheaper = match [&new, &old].map(|route| self.graph.price(route, letter, costs)) {
            [Some(new), Some(old)] => is_shorter && new.beats(old),
            [new, _] => new.is_some(),
        };
        if is_cheaper {
            self.commit(Some(new), letter);
        }
        Ok(())
    }

    /// The count of laps goes on if `new` has the very goals that the old route had left.
    fn commit(&mut self, new: Option<Route>, letter: &Letter) {
        let old = std::mem::replace(&mut self.route, new);
        let Some(new) = &mut self.route else {
            self.laps = Laps::default();
            return;
        };
        self.scheduler.commit(&self.graph, new.stutter.state());
        // A goal that the prefix ends in need not be met again at once.
        if let Some(&last) = new.prefix.last().filter(|_| self.laps.have_begun())
            && self.graph.is_loop(new.cycle[0])
            && self.graph.get(new.cycle[0]).goal.reach == self.graph.get(last).goal.reach
        {
            new.cycle.rotate_left(1);
        }
        if !self.laps.have_begun() || !old.is_some_and(|old| are_alike(&self.graph, &old, new)) {
            self.laps.join(new, &self.graph, letter, self.scheduler.pursued());
        }
    }

    /// The cheapest route that keeps to what the run is committed to, unless another way of
    /// satisfying the spec is plainly better. A shorter way onto an equal cycle counts only if the
    /// run `may_start_over`, since dropping a half-done sequence of goals often looks like one.
    fn best_route(
        &mut self,
        may_start_over: bool,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<Option<Route>, OverBudget> {
        let (committed, mut others) =
            (self.scheduler.states().to_vec(), self.frontier.states().to_vec());
        others.retain(|state| !committed.contains(state));
        let routes =
            (self.route_from(&committed, letter, costs)?, self.route_from(&others, letter, costs)?);
        let (Some(own), Some(other)) = routes else { return Ok(routes.0.or(routes.1)) };
        let is_better = match [&other, &own].map(|route| self.graph.price(route, letter, costs)) {
            [Some(new), Some(old)] if may_start_over || self.ends_for_good(&other) => {
                new.beats(old)
            }
            [Some(new), Some(old)] => new.has_cheaper_laps(old),
            [new, _] => new.is_some(),
        };
        Ok(Some(if is_better { other } else { own }))
    }

    /// Whether `route` comes to a rest after which nothing can give the robot more to do.
    fn ends_for_good(&mut self, route: &Route) -> bool {
        let &Move { source, guard, .. } = self.graph.get(route.cycle[0]);
        route.cycle.len() == 1 && guard == self.graph.viable(source)
    }

    /// The best route from any of `states`, if all of it is within reach.
    fn route_from(
        &mut self,
        states: &[StateId],
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<Option<Route>, OverBudget> {
        let Some(route) = self.graph.route(states, letter, costs)? else { return Ok(None) };
        if self.graph.price(&route, letter, costs).is_some() {
            return Ok(Some(route));
        }
        self.out_of_reach = self.graph.out_of_reach(&route, letter, costs);
        Ok(None)
    }

    /// `best`, or a route that first fulfils an eventuality which has waited longer than its first
    /// goal.
    fn fair(
        &mut self,
        best: Route,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<Route, OverBudget> {
        let state = best.stutter.state();
        // The step just read may have left open whether a sequence such as `F (a & F b)` has begun.
        let committed = self.scheduler.states();
        let states = if committed.contains(&state) { committed.to_vec() } else { vec![state] };
        let pending = effect_of(&mut self.graph, &states, letter)?.pending;
        for (skipped, mut turn) in self.scheduler.turns(pending).into_iter().enumerate() {
            let route = if best.stutter.steps == 0 && self.graph.get(best.next()).fulfils_any(&turn)
            {
                Some(best.clone())
            } else {
                let route = self.graph.route_fulfilling(&states, letter, &turn, costs)?;
                route.filter(|route| self.graph.price(route, letter, costs).is_some())
            };
            let Some(route) = route else { continue };
            let first = route.moves().map(|id| self.graph.get(id)).find(|it| it.fulfils_any(&turn));
            // An older eventuality that is blocked keeps its turn.
            turn.retain(|it| skipped == 0 && first.is_some_and(|first| first.fulfils(it)));
            self.scheduler.pursue(turn);
            return Ok(route);
        }
        Ok(best)
    }
}

/// Whether two routes lead through the same goals in the same order, in laps of one length.
fn are_alike(graph: &SubgoalGraph, a: &Route, b: &Route) -> bool {
    let length = a.prefix.len().max(b.prefix.len()) + a.cycle.len();
    let goals = |route| Route::for_ever(route).take(length).map(|id| &graph.get(id).goal.reach);
    a.cycle.len() == b.cycle.len() && goals(a).eq(goals(b))
}

/// Costs in which the legs of an old cycle are a little cheaper, so that a tie keeps a patrol in
/// its order.
struct Favouring<'a> {
    legs: Vec<(Cube, Cube)>,
    costs: &'a mut dyn Costs,
}

impl<'a> Favouring<'a> {
    const SHARE: f64 = 0.97;

    fn old_cycle(graph: &SubgoalGraph, old: Option<&Route>, costs: &'a mut dyn Costs) -> Self {
        let cycle = old.map_or(&[][..], |old| &old.cycle);
        let goals = cycle.iter().map(|&id| &graph.get(id).goal);
        let places = goals.filter(|goal| !goal.names_no_place()).map(|goal| goal.reach.clone());
        Favouring { legs: places.clone().zip(places.cycle().skip(1)).collect(), costs }
    }
}

impl Costs for Favouring<'_> {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        let is_favoured =
            self.legs.iter().any(|(from, to)| Some(from) == after && *to == goal.reach);
        Some(self.costs.cost(after, goal)? * if is_favoured { Self::SHARE } else { 1.0 })
    }
}
