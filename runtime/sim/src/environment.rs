//! A simulated world, as an episode sees it.

use anyhow::{Result, bail};
use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::resolve::closest;
use ltlc_compiler::world::{Point, Region, World, spelling};
use ltlc_supervisor::Ending;

/// The source of an episode's randomness. Its stream is the same on every platform.
pub type EpisodeRng = rand::rngs::Xoshiro256PlusPlus;

/// A robot and its surroundings.
///
/// An action is a list of numbers: first the continuous ones, and then, if there are choices, the
/// index of one. So actions are continuous, discrete or both.
pub trait Environment: Send {
    /// Begins an episode, which must depend on nothing but `rng`.
    fn reset(&mut self, rng: &mut EpisodeRng) -> Result<()>;
    /// How many continuous numbers an action has, each from −1 to 1.
    fn action_size(&self) -> usize;
    /// How many discrete choices there are, of which an action makes one; 0 if it makes none.
    fn choices(&self) -> usize {
        0
    }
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

/// Where an episode begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Start {
    /// Where the world's file says.
    #[default]
    Usual,
    /// In the middle of any of its places.
    Random,
    /// In the middle of a region with the label of this index.
    At(usize),
}

impl Start {
    /// Reads the value of `--start`.
    pub fn parse(text: &str, world: &World) -> Result<Start> {
        let label = spelling(text);
        match world.labels.iter().position(|known| *known == label) {
            Some(index) => Ok(Start::At(index)),
            None if text == "random" => Ok(Start::Random),
            None => {
                let known = world.labels.iter().map(String::as_str).chain(["random"]);
                let hint =
                    closest(&label, known).map(|close| format!("did you mean {}?", quote(close)));
                let hint =
                    hint.unwrap_or_else(|| format!("`ltlc env {}` lists its labels", world.name));
                bail!("cannot start at {}, which is no label of this world; {hint}", quote(text))
            }
        }
    }
}
