//! Runs plans on goal-conditioned policies in simulated worlds, and trains those policies.
//!
//! To use a robot or a policy of your own, implement [`World`] or [`Policy`] and pass them to
//! [`episode::run`]. [`robot`] makes the built-in ones.

pub mod ant;
pub mod episode;
pub mod file;
mod learn;
pub mod output;
pub mod point;
pub mod robot;
pub mod train;

use anyhow::Result;
use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::plan::Costs;
use ltlc_compiler::world::{Point, Region};
use ltlc_supervisor::{Ending, Subgoal};

/// The source of an episode's randomness. Its stream is the same on every platform.
pub type EpisodeRng = rand::rngs::Xoshiro256PlusPlus;

/// A robot and its surroundings.
pub trait World: Send {
    /// Begins an episode, which must depend on nothing but `rng`.
    fn reset(&mut self, rng: &mut EpisodeRng) -> Result<()>;
    /// How many numbers an action has, each from −1 to 1.
    fn action_size(&self) -> usize;
    /// Carries out one action.
    fn step(&mut self, action: &[f64]);
    /// What the robot senses.
    fn observation(&self) -> &[f64];
    /// The labels that hold, numbered in the order of the world's file.
    fn letter(&self) -> Letter;
    /// Whether the world has ended the episode.
    fn is_over(&self) -> bool {
        false
    }
    /// How it has. Unless this says otherwise, the state in which it did lasts for ever.
    fn ending(&self) -> Option<Ending> {
        self.is_over().then_some(Ending::Terminated)
    }
    /// Where the robot is. This is for traces and pictures; no policy sees it.
    fn position(&self) -> Point;
    /// Where the labels hold in this episode, likewise.
    fn regions(&self) -> Vec<Region>;
}

/// Moves a robot toward any subgoal, and as [`Costs`] says how hard a goal would be.
pub trait Policy: Costs + Send {
    /// Forgets the last episode.
    fn reset(&mut self) {}
    /// Takes in the observation from which the next costs and the next action are asked for.
    fn observe(&mut self, observation: &[f64]);
    /// The action to take for `subgoal`: what to reach, what to avoid, whether to stay, and what
    /// comes next.
    fn act(&mut self, subgoal: &Subgoal) -> Vec<f64>;
}
