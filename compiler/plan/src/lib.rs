//! Plans: an automaton read as subgoals for a robot, and the cheapest route through them.
//!
//! A route is a few subgoals and then a cycle of them. It is the one that is cheapest per lap, and
//! among those the cheapest to get onto; a cycle of one subgoal is held, and costs nothing.

mod aliases;
mod cost;
mod exact;
mod file;
mod graph;
mod outline;
mod picture;
mod restless;
mod search;
mod subgoal;
mod task;
mod tour;
mod wide;
mod words;
pub mod world;

pub use aliases::Aliases;
pub use cost::Price;
pub use file::{PlanError, Summary};
pub use graph::{Move, MoveId, Stutter, SubgoalGraph};
use ltlc_logic::alphabet::Cube;
pub use outline::{NoPlan, Outline};
pub use subgoal::{Goal, Mode, Obstacle, Subgoal};
pub use task::{Clause, Plan, Solo, Task};

/// What goals cost, in any unit that adds up.
pub trait Costs {
    /// The cost of `goal` from where the robot is, which for a policy is −log V; or from where it
    /// will be once it has reached `after`, which is −log W. `None` if it is out of reach.
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64>;

    /// The steps that one unit of cost takes, if that is known.
    fn pace(&self) -> Option<f64> {
        None
    }
}

/// The costs when nothing is known of the world: every place is one away from every other, and
/// several labels are harder to make true at once than in turn.
#[derive(Clone, Copy, Debug)]
pub struct UniformCosts;

impl Costs for UniformCosts {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        let is_new = |literal: &&_| after.is_none_or(|cube| !cube.literals().contains(literal));
        let wanted = || goal.reach.literals().iter().filter(|literal| literal.holds);
        Some((wanted().filter(is_new).count() * wanted().count()) as f64)
    }
}

/// The costs where labels have fixed places: a [`Robot`](crate::world::Robot)'s distances.
pub struct Distances<'a>(pub &'a [Vec<f64>]);

impl Costs for Distances<'_> {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        let start = self.0.len() - 1;
        let place = |cube: &Cube| {
            let wanted = cube.literals().iter().find(|literal| literal.holds)?;
            Some(wanted.label.index()).filter(|&label| label < start)
        };
        let from = after.and_then(place).unwrap_or(start);
        Some(place(&goal.reach).map_or(0.0, |to| self.0[from][to]))
    }
}

/// A way to satisfy a spec from some point of a run.
#[derive(Clone, Debug)]
pub struct Route {
    /// The repeats of the last letter that must pass before the first move.
    pub stutter: Stutter,
    /// The moves that are made once.
    pub prefix: Vec<MoveId>,
    /// The moves that are then made over and over; at least one.
    pub cycle: Vec<MoveId>,
}

impl Route {
    /// The move that comes first.
    pub fn next(&self) -> MoveId {
        *self.prefix.first().unwrap_or(&self.cycle[0])
    }

    /// Goes on to the move after that.
    pub fn advance(&mut self) {
        if self.prefix.is_empty() {
            self.cycle.rotate_left(1);
        } else {
            self.prefix.remove(0);
        }
    }

    /// Whether all that is left is to keep one goal true.
    pub fn is_at_rest(&self) -> bool {
        self.prefix.is_empty() && self.cycle.len() == 1
    }

    /// The prefix, and one lap.
    pub fn moves(&self) -> impl Iterator<Item = MoveId> {
        self.prefix.iter().chain(&self.cycle).copied()
    }

    /// The prefix, and lap after lap.
    pub fn for_ever(&self) -> impl Iterator<Item = MoveId> {
        self.prefix.iter().chain(self.cycle.iter().cycle()).copied()
    }
}
