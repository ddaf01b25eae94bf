//! All that follows from one choice, and a memory of the choices of a small mission.
//!
//! A courier with three rules meets the same few situations again and again. A decision depends on
//! the situation and on the costs that it asked for, so it stands wherever those are the same.

use std::sync::Arc;

use ltlc_logic::alphabet::diagram::Diagram;
use ltlc_logic::alphabet::{Cube, Letter};
use ltlc_plan::{Costs, Goal, Mode, Subgoal};
use rustc_hash::FxHashMap;

use crate::choice::{Character, Chooser};
use crate::forecast::Forecast;
use crate::position::Position;
use crate::reply::Replier;
use crate::solve::Region;
use crate::turns::Turns;
use crate::view::View;

/// How many later goals a policy is told of.
pub(crate) const AHEAD: usize = 5;
/// Decisions are remembered for up to this many automata, and up to this many in all.
const SMALL: usize = 16;
const MAX_REMEMBERED: usize = 2000;

/// What a decision depends on, besides the solution and the costs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Situation {
    pub position: Position,
    pub turns: Turns,
    /// The goal that the robot has been told to reach.
    pub in_hand: Option<Cube>,
}

#[derive(Debug, Default)]
pub(crate) struct Decision {
    pub turns: Turns,
    /// All of it but `late`, which the forecast gives.
    pub subgoal: Subgoal,
    /// The labels of a robot that has reached the subgoal.
    pub arrival: Letter,
    pub forecast: Forecast,
    /// Whether the forecast comes of putting several routes in order.
    pub has_agenda: bool,
    /// The legs of the chosen route.
    pub legs_left: usize,
    /// Whether the first of them leads no nearer to its objective.
    pub is_detour: bool,
    /// The objectives that wait for the inputs, each with the moves that do it no harm.
    pub waiting: Vec<(usize, Diagram)>,
    /// The objectives that are being met by keeping to a region.
    pub settled: Vec<usize>,
    /// The other objectives, while the robot waits for something that nobody has promised.
    pub kept_waiting: Option<Vec<usize>>,
}

impl Situation {
    pub fn decide(
        &self,
        view: &mut View,
        shield: &Region,
        characters: &[Character],
        costs: &mut dyn Costs,
    ) -> Decision {
        let (position, mut turns, in_hand) =
            (&self.position, self.turns.clone(), self.in_hand.as_ref());
        let choice = Chooser { view, position, characters, turns: &mut turns, in_hand, costs }
            .choose(shield);
        turns.tidy();
        let (mut subgoal, arrival) = Replier { view, position, shield, costs }.reply(&choice);
        let forecast = Forecast::new(view, &choice, position, costs);
        let later = forecast.legs.iter().skip(usize::from(subgoal.mode == Mode::Reach));
        subgoal.ahead = later.take(AHEAD).map(|leg| Arc::new(leg.goal.clone())).collect();
        let route = choice.pursuit.as_ref().map(|(_, route)| route);
        let is_unpromised = route.is_some_and(|route| route.legs.is_empty() && !route.is_assured);
        Decision {
            turns,
            subgoal,
            arrival,
            forecast,
            has_agenda: choice.agenda.is_some(),
            legs_left: route.map_or(0, |route| route.legs.len()),
            is_detour: route.is_some_and(|it| {
                !it.holds_first && it.legs.first().is_some_and(|leg| !leg.advances)
            }),
            kept_waiting: (is_unpromised && choice.could_work).then_some(choice.peers),
            waiting: choice.waiting,
            settled: choice.settled,
        }
    }
}

/// A question about a cost, and its answer.
type Asked = (Option<Cube>, Goal, Option<f64>);

#[derive(Debug, Default)]
pub(crate) struct Decisions(FxHashMap<Situation, (Vec<Asked>, Arc<Decision>)>);

/// Nothing that a run does depends on what is remembered here, not even which costs it asks for.
impl Clone for Decisions {
    fn clone(&self) -> Decisions {
        Decisions::default()
    }
}

impl Decisions {
    /// The decision for a game of `size` automata, from memory or else from `decide`.
    pub fn get(
        &mut self,
        situation: &Situation,
        size: usize,
        costs: &mut dyn Costs,
        decide: impl FnOnce(&mut dyn Costs) -> Decision,
    ) -> Arc<Decision> {
        if size > SMALL || !situation.position.clocks.is_empty() {
            return Arc::new(decide(costs));
        }
        let mut answered = Vec::new();
        if let Some((asked, decision)) = self.0.get(situation) {
            let stands = |(after, goal, cost): &Asked| {
                *answered.push_mut(costs.cost(after.as_ref(), goal)) == *cost
            };
            if asked.iter().all(stands) {
                return decision.clone();
            }
        }
        let mut noting = Noting { costs, answered: answered.into_iter(), asked: Vec::new() };
        let decision = Arc::new(decide(&mut noting));
        if self.0.len() >= MAX_REMEMBERED {
            self.0.clear();
        }
        self.0.insert(situation.clone(), (noting.asked, decision.clone()));
        decision
    }
}

/// Notes each cost that is asked for. The first few have been `answered` already.
struct Noting<'a> {
    costs: &'a mut dyn Costs,
    answered: std::vec::IntoIter<Option<f64>>,
    asked: Vec<Asked>,
}

impl Costs for Noting<'_> {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        let cost = self.answered.next().unwrap_or_else(|| self.costs.cost(after, goal));
        self.asked.push((after.cloned(), goal.clone(), cost));
        cost
    }

    fn pace(&self) -> Option<f64> {
        self.costs.pace()
    }
}
