//! Which deadlines the robot will miss.

use ltlc_plan::Costs;

use crate::arena::Arena;
use crate::choice::Choice;
use crate::order::is_late;
use crate::position::Position;
use crate::route::{Leg, Search};
use crate::solve::Attractor;
use crate::symbolic::Symbolic;
use crate::view::View;

/// The goals that the robot means to reach, in order, as far as is known.
#[derive(Clone, Debug, Default)]
pub(crate) struct Forecast {
    pub legs: Vec<Leg>,
    /// Whether the first is the one that it is heading for, and not one that follows a wait.
    is_underway: bool,
}

impl Forecast {
    /// The chosen route and those that were put in order with it; then, as they fall due, the
    /// routes to any other deadlines.
    pub fn new(
        view: &mut View,
        choice: &Choice,
        position: &Position,
        costs: &mut dyn Costs,
    ) -> Forecast {
        let route = choice.pursuit.as_ref().map(|(_, route)| route);
        let mut legs = match &choice.agenda {
            Some(agenda) => agenda.iter().map(|(_, leg)| leg.clone()).collect(),
            None => route.map_or(Vec::new(), |route| route.legs.clone()),
        };
        // A goal that is told in passing comes before those that were put in order.
        let first = route.and_then(|route| route.legs.first());
        if let Some(first) =
            first.filter(|first| legs.first().is_some_and(|leg| leg.goal != first.goal))
        {
            legs[0].cost = 0.0;
            legs.insert(0, first.clone());
        }
        let is_underway = route.is_some_and(|route| !route.holds_first && !route.legs.is_empty());
        let mut clocks = position.clocks.clone();
        clocks.retain(|clock| clock.is_deadline && clock.left > 0 && costs.pace().is_some());
        clocks.sort_by_key(|clock| clock.left);
        for clock in clocks {
            let is_own =
                |it: &&Attractor| view.arena.objectives[it.objective].component == clock.component;
            let is_known =
                legs.iter().flat_map(|leg| &leg.meets).any(|met| met.level == clock.level);
            let Some(attractor) =
                choice.region.attractors.iter().find(is_own).filter(|_| !is_known)
            else {
                continue;
            };
            let after = legs.last().map(|leg| &leg.goal.reach);
            let search = Search { after, ..Search::new(choice.region, attractor) };
            let more = search.route(view, position, costs).map(|route| route.legs);
            legs.extend(more.into_iter().flatten());
        }
        Forecast { legs, is_underway }
    }

    /// The rules whose deadline has passed, or will have when its goal is reached; and the first goal
    /// whose deadline leaves little time to spare.
    pub fn late(
        &self,
        arena: &Arena,
        position: &Position,
        costs: &mut dyn Costs,
    ) -> (Vec<usize>, Option<usize>) {
        let mut pressing = None;
        let mut late: Vec<_> =
            position.clocks.iter().filter(|clock| clock.is_deadline && clock.left == 0).collect();
        if let Some(pace) =
            costs.pace().filter(|_| position.clocks.iter().any(|clock| clock.is_deadline))
        {
            let mut steps = 0.0;
            for (index, leg) in self.legs.iter().enumerate() {
                let fresh = (index == 0 && self.is_underway).then(|| costs.cost(None, &leg.goal));
                steps += fresh.flatten().unwrap_or(leg.cost) * pace + f64::from(leg.stay);
                let met = position
                    .clocks
                    .iter()
                    .filter(|clock| leg.meets.iter().any(|met| met.level == clock.level));
                if self.is_underway && met.clone().any(|clock| is_late(2.0 * steps, clock)) {
                    pressing.get_or_insert(index);
                }
                late.extend(met.filter(|clock| is_late(steps, clock)));
            }
        }
        // Under `F[0,9] a | F b`, nothing is broken when the time is up.
        late.retain(|clock| {
            let mut expiring = position.values.clone();
            expiring.set(clock.level, true);
            !arena.diagrams.holds(arena.components[clock.component].safe, &expiring)
        });
        let mut rules: Vec<_> =
            late.iter().filter_map(|clock| arena.components[clock.component].rule).collect();
        rules.sort_unstable();
        rules.dedup();
        (rules, pressing)
    }
}
