//! What a robot is told.

use std::sync::Arc;

use ltlc_logic::alphabet::{Cube, Letter};
use serde::Serialize;

/// What a robot is asked to do next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Goal {
    /// Make this true.
    pub reach: Cube,
    /// Until then, keep each of these false.
    pub avoid: Vec<Cube>,
}

impl Goal {
    /// Whether `letter` is one to keep out of.
    pub fn forbids(&self, letter: &Letter) -> bool {
        self.avoid.iter().any(|cube| cube.contains(letter))
    }

    /// Whether `reach` needs no label to hold, so that there is nowhere in particular to go.
    pub fn names_no_place(&self) -> bool {
        self.reach.literals().iter().all(|literal| !literal.holds)
    }
}

/// What kind of thing the robot is asked to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Keep out of `avoid` until `reach` holds.
    Reach,
    /// Keep `reach` true.
    Hold,
    /// Keep `reach` true and keep out of `avoid` until the inputs change.
    Wait,
    /// Nothing more: the spec is satisfied.
    Done,
    /// No goal can be pursued. Keeping out of `avoid` at least makes nothing worse.
    #[default]
    Stuck,
}

/// What the robot is to do now. A rule is named by its position among the task's clauses.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subgoal {
    /// What kind of thing.
    pub mode: Mode,
    /// What to reach and what to avoid.
    pub goal: Arc<Goal>,
    /// The cubes of `avoid` that would break the spec or lose the game. The rest would add work.
    pub forbidden: Vec<Cube>,
    /// Whether it will have to stay there, and so should arrive slowly.
    pub stay: bool,
    /// Whether `reach` has to hold at the very next step, because the world has left no time.
    pub is_urgent: bool,
    /// The goals that come next, as far as they are planned.
    pub ahead: Vec<Arc<Goal>>,
    /// The first goal whose deadline leaves little time to spare: 0 for this one, 1 for the next.
    pub pressing: Option<usize>,
    /// In [`Mode::Wait`], the inputs that are waited for.
    pub until: Vec<Cube>,
    /// The rules that this serves.
    pub serves: Vec<usize>,
    /// The rules whose deadline the route will miss, or has missed.
    pub late: Vec<usize>,
    /// In [`Mode::Stuck`], why.
    pub obstacle: Option<Obstacle>,
}

impl Subgoal {
    /// The goals ahead that are worth a longer way to this one: none beyond a pressing deadline.
    pub fn worth_a_detour(&self) -> &[Arc<Goal>] {
        &self.ahead[..self.pressing.unwrap_or(usize::MAX).min(self.ahead.len())]
    }
}

/// Why no goal can be pursued.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// This rule needs this goal, whose cost says that it is out of reach.
    OutOfReach(usize, Cube),
    /// This rule cannot be served without the risk of breaking another.
    Unsafe(usize),
}
