//! Picks subgoals by following one committed run of the automaton.
//!
//! To go by all the states that the automaton can be in would park a patrol at its last goal.
//! So this strategy keeps to one route, and swaps it only when the run leaves it, when a goal is out
//! of reach, or for a cheaper one that has no more subgoals left. It is for specs with no inputs.

mod choice;
mod clauses;
mod laps;
mod scheduler;
mod subgoal;

use std::sync::Arc;

use clauses::Clauses;
use laps::Laps;
use ltlc_compiler::alphabet::{Cube, Guard, Letter};
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::plan::{Costs, Goal, Route, Solo, Subgoal, SubgoalGraph};
use ltlc_compiler::tableau::StateId;
use rustc_hash::FxHashMap;
use scheduler::Scheduler;

use crate::frontier::Frontier;
use crate::strategy::Strategy;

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
    clauses: Clauses,
    /// The labels that the spec speaks of.
    relevant: Letter,
    letter: Option<Letter>,
    /// What is left of the route, with its cycle turned so that the next move of it is first.
    route: Option<Route>,
    laps: Laps,
    /// With no route, the goal whose cost stands in the way of one, if that is why.
    out_of_reach: Option<Cube>,
    subgoal: Subgoal,
    explained: Explained,
}

/// For a goal in some states: the goal as the robot is told it, and what is forbidden.
type Explained = FxHashMap<(Vec<StateId>, Arc<Goal>), (Arc<Goal>, Vec<Cube>)>;

/// Why a route is chosen.
#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    /// Nothing has been done yet, so nothing has waited longer than anything else.
    Start,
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
        self.step(letter, costs).inspect_err(|_| self.drop_route())
    }

    /// Chooses another route if this one has gone out of reach, or if there was none.
    fn reconsider(&mut self, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        let (Some(letter), Some(route)) = (&self.letter, &self.route) else {
            return self.replan(costs);
        };
        if self.graph.price(route, letter, costs).is_none() {
            return self.replan(costs);
        }
        Ok(())
    }

    fn replan(&mut self, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        let Some(letter) = self.letter.clone() else { return Ok(()) };
        let chosen = self.choose(Occasion::Upset, &letter, costs);
        chosen.and_then(|()| self.announce(&letter, costs)).inspect_err(|_| self.drop_route())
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
            clauses: Clauses::new(&mut graph, &solo.task.clauses)?,
            relevant: graph.formulas().labels_in(formula).into_iter().collect(),
            graph,
            letter: None,
            route: None,
            laps: Laps::default(),
            out_of_reach: None,
            subgoal: Subgoal::default(),
            explained: Explained::default(),
        })
    }

    fn step(&mut self, letter: &Letter, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        let last = self.letter.replace(letter.clone());
        let is_first = last.is_none();
        let changed =
            last.is_none_or(|last| last.only(&self.relevant) != letter.only(&self.relevant));
        self.laps.labels_changed |= changed;
        let clause_moved = self.clauses.advance(&mut self.graph, letter, changed)?;
        let mut moved = self.frontier.advance(&mut self.graph, letter)?;
        if self.frontier.states().is_empty() {
            self.frontier.restart(self.clauses.joined(&mut self.graph)?);
            moved = clause_moved;
        }
        self.scheduler.advance(&mut self.graph, letter)?;

        let left = self.subgoals_left();
        match self.follow(letter) {
            _ if is_first => self.choose(Occasion::Start, letter, costs)?,
            Followed::Waited if !changed && !moved => return Ok(()),
            Followed::Lost if !changed && !moved && self.route.is_none() => return Ok(()),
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

    /// After a search that has passed its budget, the next step searches afresh.
    fn drop_route(&mut self) {
        (self.route, self.letter) = (None, None);
    }

    fn contains(&self, guard: Guard, letter: &Letter) -> bool {
        self.graph.alphabet().contains(guard, letter)
    }

    fn announce(&mut self, letter: &Letter, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        self.subgoal = self.next_subgoal(letter, costs)?;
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
