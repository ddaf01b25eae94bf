//! Picks subgoals by following one committed run of the automaton.
//!
//! To go by all the states that the automaton can be in would park a patrol at its last goal.
//! So this strategy keeps to one route, and swaps it only when the run leaves it, when a goal is out
//! of reach, when the inputs change, or for a cheaper one that has no more subgoals left.

mod choice;
mod laps;
mod scheduler;
mod subgoal;

use ltlc_compiler::alphabet::{Guard, Letter};
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::LabelId;
use ltlc_compiler::plan::{Costs, Route, Solo, SubgoalGraph};

use crate::frontier::Frontier;
use crate::strategy::Strategy;
use laps::Laps;
use ltlc_compiler::plan::{Mode, Subgoal};
use scheduler::Scheduler;

/// A route with more subgoals left than this is dear to choose, and so is not looked at again for a
/// step that has done nothing to the automaton.
const LONG_ROUTE: usize = 16;
/// One with more than this is not looked at again for as long as the robot keeps to it.
const VERY_LONG_ROUTE: usize = 48;

#[derive(Clone, Debug)]
pub(crate) struct RouteStrategy {
    graph: SubgoalGraph,
    frontier: Frontier,
    scheduler: Scheduler,
    /// The labels that the spec speaks of.
    relevant: Vec<LabelId>,
    /// The inputs whose changes can matter to it.
    watched: Vec<LabelId>,
    letter: Option<Letter>,
    /// What is left of the route, with its cycle turned so that the next move of it is first.
    route: Option<Route>,
    laps: Laps,
    subgoal: Subgoal,
}

/// Why a route is chosen.
#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    /// Nothing has been done yet, so nothing has waited longer than anything else.
    Start,
    /// The inputs have changed. They may do so at every step, so the goal in hand keeps its turn.
    Inputs,
    /// The run has left its route, or the costs have changed.
    Upset,
}

/// What a step did to the committed run.
#[derive(Clone, Copy, PartialEq)]
enum Followed {
    Waited,
    /// It took one of the steps that must pass after a move.
    Stuttered,
    Moved,
    /// The run cannot take this letter, or there was no run.
    Lost,
}

impl Strategy for RouteStrategy {
    fn observe(&mut self, letter: &Letter, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        let last = self.letter.replace(letter.clone());
        let differs = |&label: &LabelId| {
            last.as_ref().is_none_or(|last| last.contains(label) != letter.contains(label))
        };
        let inputs_changed = self.watched.iter().any(differs);
        let changed = last.is_none() || inputs_changed || self.relevant.iter().any(differs);
        self.laps.labels_changed |= changed;
        let moved = self.frontier.advance(&mut self.graph, letter)?;
        self.scheduler.advance(&mut self.graph, letter, inputs_changed)?;

        let left = self.subgoals_left();
        match self.follow(letter) {
            Followed::Waited if !changed => return Ok(()),
            Followed::Lost if !changed && !moved && self.subgoal.mode == Mode::Stuck => {
                return Ok(());
            }
            _ if last.is_none() => self.choose(Occasion::Start, letter, costs)?,
            followed if inputs_changed => {
                if followed == Followed::Waited || followed == Followed::Lost {
                    self.credit_arrival(letter)?;
                }
                self.choose(Occasion::Inputs, letter, costs)?;
            }
            Followed::Lost => {
                self.laps = Laps::default();
                self.choose(Occasion::Upset, letter, costs)?;
            }
            Followed::Waited if left > Some(LONG_ROUTE) && !moved => {}
            Followed::Moved | Followed::Stuttered if left > Some(VERY_LONG_ROUTE) => {}
            followed if changed && !self.laps.have_begun() => {
                self.look_again(letter, followed == Followed::Moved, costs)?;
            }
            _ => {}
        }
        self.announce(letter, costs)
    }

    /// Chooses another route if this one has gone out of reach, or if there was none.
    fn reconsider(&mut self, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        let (Some(letter), Some(route)) = (&self.letter, &self.route) else {
            return self.replan(costs);
        };
        if self.graph.waits(route) || self.graph.price(route, letter, costs).is_none() {
            return self.replan(costs);
        }
        Ok(())
    }

    fn replan(&mut self, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        let Some(letter) = self.letter.clone() else { return Ok(()) };
        self.choose(Occasion::Upset, &letter, costs)?;
        self.announce(&letter, costs)
    }

    fn subgoal(&self) -> &Subgoal {
        &self.subgoal
    }

    fn subgoals_left(&self) -> Option<usize> {
        self.route.as_ref().map(|route| self.laps.moves_left(route))
    }
}

impl RouteStrategy {
    pub fn new(mut graph: SubgoalGraph, solo: &Solo) -> Result<RouteStrategy, OverBudget> {
        let formula = solo.task.formula;
        let start = graph.start(formula)?;
        Ok(RouteStrategy {
            frontier: Frontier::new(&mut graph, start)?,
            scheduler: Scheduler::new(start),
            relevant: graph.formulas().labels_in(formula),
            watched: solo.watched.clone(),
            graph,
            letter: None,
            route: None,
            laps: Laps::default(),
            subgoal: Subgoal::default(),
        })
    }

    fn contains(&self, guard: Guard, letter: &Letter) -> bool {
        self.graph.alphabet().contains(guard, letter)
    }

    fn announce(&mut self, letter: &Letter, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        self.work_before_waiting(letter, costs)?;
        self.subgoal = self.next_subgoal(letter, costs)?;
        Ok(())
    }

    /// An input that changes just as the robot arrives can make the step another than the route's.
    /// The goal is met all the same.
    fn credit_arrival(&mut self, letter: &Letter) -> Result<(), OverBudget> {
        let Some(route) = self.route.as_mut().filter(|route| route.stutter.steps == 0) else {
            return Ok(());
        };
        let next = route.next();
        if self.graph.get(next).goal.reach.contains(letter)
            && let Some(state) = self.graph.stand_in(next, letter)?
        {
            self.scheduler.make(&self.graph, self.graph.get(next), state);
            self.laps.pass(route, &self.graph, letter, self.scheduler.pursued());
        }
        Ok(())
    }

    /// Takes the committed run one step on.
    fn follow(&mut self, letter: &Letter) -> Followed {
        let Some(route) = &mut self.route else { return Followed::Lost };
        let (next, alphabet) = (self.graph.get(route.next()), self.graph.alphabet());
        if route.stutter.steps > 0 {
            if !alphabet.contains(route.stutter.allowed, letter) {
                return Followed::Lost;
            }
            route.stutter.steps -= 1;
            self.scheduler.commit(&self.graph, route.stutter.state());
            Followed::Stuttered
        } else if alphabet.contains(next.guard, letter) {
            if route.is_at_rest() {
                return Followed::Waited;
            }
            route.stutter = next.stutter.clone();
            self.scheduler.make(&self.graph, next, next.stutter.state());
            self.laps.pass(route, &self.graph, letter, self.scheduler.pursued());
            // A cycle that has been gone round is fair in its own order, whatever is passed on the way.
            if self.laps.count > 0 {
                self.scheduler.pursue_next(&self.graph, self.graph.get(route.next()));
            }
            Followed::Moved
        } else if alphabet.contains(next.waiting, letter) {
            let joins = !self.laps.have_begun()
                && self.laps.join(route, &self.graph, letter, self.scheduler.pursued());
            if joins { Followed::Moved } else { Followed::Waited }
        } else {
            Followed::Lost
        }
    }
}
