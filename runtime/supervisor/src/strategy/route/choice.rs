//! Chooses a route in mid-run: the cheapest that goes on with what was begun, and starves no goal.

use ltlc_compiler::alphabet::{Cube, Letter};
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::FormulaId;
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
        if occasion == Occasion::Upset {
            self.scheduler.pursue(Vec::new());
        }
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
        let new = if self.graph.inputs.is_empty() {
            self.route_from(self.frontier.states().to_vec(), letter, costs)?
        } else {
            let best = self.best_route(false, letter, costs)?;
            best.map(|best| self.fair(best, letter, costs)).transpose()?
        };
        let Some(new) = new else { return Ok(()) };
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

    /// If the robot is about to wait, has it first fulfil any eventuality that needs no waiting.
    /// The goals of a patrol are always pending again, so each is met only once before the wait.
    pub(super) fn work_before_waiting(
        &mut self,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<(), OverBudget> {
        let is_waiting = |route: &&Route| self.graph.get(route.next()).needs_inputs;
        let (Some(route), &[state]) =
            (self.route.as_ref().filter(is_waiting), self.scheduler.states())
        else {
            return Ok(());
        };
        let mut eventualities = effect_of(&mut self.graph, &[state], letter)?.pending;
        let named = self.graph.obligations(state);
        eventualities.retain(|eventuality| {
            named.contains(eventuality) || !self.scheduler.is_lately_fulfilled(eventuality)
        });
        if let Some(busy) =
            self.fulfilling(&route.clone(), &[state], eventualities, letter, costs)?
        {
            self.commit(Some(busy), letter);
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
            (self.route_from(committed, letter, costs)?, self.route_from(others, letter, costs)?);
        let (Some(own), Some(other)) = routes else { return Ok(routes.0.or(routes.1)) };
        let is_better = match [&other, &own].map(|route| self.graph.price(route, letter, costs)) {
            _ if self.is_bet(&other) && !self.graph.waits(&own) => false,
            [Some(new), Some(old)] if may_start_over || self.ends_for_good(&other) => {
                new.beats(old)
            }
            [Some(new), Some(old)] => {
                new.has_cheaper_laps(old) || self.graph.waits(&own) && !self.graph.waits(&other)
            }
            [new, _] => new.is_some(),
        };
        Ok(Some(if is_better { other } else { own }))
    }

    /// Whether `route` comes to a rest after which nothing can give the robot more to do.
    fn ends_for_good(&mut self, route: &Route) -> bool {
        let &Move { source, guard, .. } = self.graph.get(route.cycle[0]);
        route.cycle.len() == 1 && guard == self.graph.viable(source)
    }

    /// Whether `route` counts on some input to stay as it is for ever, as one for `F G !order` does.
    fn is_bet(&mut self, route: &Route) -> bool {
        let Move { source, letter, .. } = self.graph.get(route.cycle[0]).clone();
        let viable = self.graph.viable(source);
        self.graph.inputs.iter().any(|&input| !self.contains(viable, &letter.flipped(input)))
    }

    /// The best route from any of `states`; but not a bet, if another state offers a sure one.
    fn route_from(
        &mut self,
        mut states: Vec<StateId>,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<Option<Route>, OverBudget> {
        let mut bet = None;
        while let Some(route) = self.graph.route(&states, letter, costs)? {
            // With inputs, what is out of reach now may not stay so, and a robot behind a shut door
            // still does what else it can.
            if self.graph.inputs.is_empty() {
                return Ok(self.graph.price(&route, letter, costs).and(Some(route)));
            }
            if !self.is_bet(&route) && (bet.is_none() || !self.graph.waits(&route)) {
                return Ok(Some(route));
            }
            states.retain(|&state| state != route.stutter.state());
            bet.get_or_insert(route);
        }
        Ok(bet)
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
        let eventualities = effect_of(&mut self.graph, &states, letter)?.pending;
        Ok(self.fulfilling(&best, &states, eventualities, letter, costs)?.unwrap_or(best))
    }

    /// A route from `states`, no more blocked than `usual`, that begins with the first of
    /// `eventualities` that can be fulfilled now.
    fn fulfilling(
        &mut self,
        usual: &Route,
        states: &[StateId],
        eventualities: Vec<FormulaId>,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<Option<Route>, OverBudget> {
        let obstacles = |graph: &mut SubgoalGraph, route: &Route, costs: &mut dyn Costs| {
            (graph.price(route, letter, costs).is_none(), graph.waits(route))
        };
        for (skipped, mut turn) in self.scheduler.turns(eventualities).into_iter().enumerate() {
            let first = self.graph.get(usual.next());
            let is_prompt = usual.stutter.steps == 0 && first.is_open(letter, costs);
            let will_do = is_prompt && first.fulfils_any(&turn);
            let in_hand = self.goal_in_hand(&turn);
            let route = if will_do && in_hand.as_ref().is_none_or(|it| *it == first.goal.reach) {
                usual.clone()
            } else if let Some(route) = self.graph.route_fulfilling(
                states,
                letter,
                &turn,
                &mut Favouring::goal(in_hand, costs),
            )? && obstacles(&mut self.graph, &route, costs)
                <= obstacles(&mut self.graph, usual, costs)
            {
                route
            } else if will_do {
                usual.clone()
            } else {
                continue;
            };

            let fulfilment =
                route.moves().map(|id| self.graph.get(id)).find(|step| step.fulfils_any(&turn));
            turn.retain(|eventuality| {
                fulfilment.is_some_and(|fulfilment| fulfilment.fulfils(eventuality))
            });
            match skipped {
                0 => self.scheduler.pursue(turn),
                _ => self.scheduler.divert(turn),
            }
            return Ok(Some(route));
        }
        Ok(None)
    }

    /// What the robot is making for, if that is to fulfil one of `eventualities`. Where either of
    /// two places will do, it must keep to one, or it could be turned round at every change of the
    /// inputs.
    fn goal_in_hand(&self, eventualities: &[FormulaId]) -> Option<Cube> {
        let next = self.graph.get(self.route.as_ref()?.next());
        let is_pursued = |eventuality| {
            self.scheduler.pursued().contains(eventuality) && next.fulfils(eventuality)
        };
        eventualities.iter().any(is_pursued).then(|| next.goal.reach.clone())
    }
}

/// Whether two routes lead through the same goals in the same order, in laps of one length.
fn are_alike(graph: &SubgoalGraph, a: &Route, b: &Route) -> bool {
    let length = a.prefix.len().max(b.prefix.len()) + a.cycle.len();
    let goals = |route| Route::for_ever(route).take(length).map(|id| &graph.get(id).goal.reach);
    a.cycle.len() == b.cycle.len() && goals(a).eq(goals(b))
}

/// Costs of which only a share counts on some legs.
struct Favouring<'a> {
    /// From a goal, or from where the robot is, to another.
    legs: Vec<(Option<Cube>, Cube)>,
    share: f64,
    costs: &'a mut dyn Costs,
}

impl<'a> Favouring<'a> {
    /// The legs of the old cycle are a little cheaper, so that a tie keeps a patrol in its order.
    fn old_cycle(graph: &SubgoalGraph, old: Option<&Route>, costs: &'a mut dyn Costs) -> Self {
        let cycle = old.map_or(&[][..], |old| &old.cycle);
        let goals = || cycle.iter().map(|&id| graph.get(id).goal.reach.clone());
        let legs = goals().map(Some).zip(goals().cycle().skip(1)).collect();
        Favouring { legs, share: 0.97, costs }
    }

    /// The way from here to `reach` is free.
    fn goal(reach: Option<Cube>, costs: &'a mut dyn Costs) -> Self {
        Favouring {
            legs: reach.map(|reach| (None, reach)).into_iter().collect(),
            share: 0.0,
            costs,
        }
    }
}

impl Costs for Favouring<'_> {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        let is_favoured =
            self.legs.iter().any(|(from, to)| from.as_ref() == after && *to == goal.reach);
        Some(self.costs.cost(after, goal)? * if is_favoured { self.share } else { 1.0 })
    }
}
