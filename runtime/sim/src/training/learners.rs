//! What a world asks of the algorithms that train networks, and what it gives them to train on.

use anyhow::Result;
use rand::rngs::SmallRng;

use crate::network::Network;

/// An environment to train in. It draws its own tasks, and starts again by itself when one ends.
pub trait TrainingEnvironment: Send {
    /// Appends what the policy sees now.
    fn observe(&mut self, features: &mut Vec<f32>);
    /// Carries out an action: a number for each control, or the index of a choice.
    fn step(&mut self, action: &[f32]) -> Transition;
}

/// What came of a step.
pub struct Transition {
    /// Its reward.
    pub reward: f32,
    /// Whether the task goes on.
    pub status: Status,
}

/// Whether the next observation follows from the last step, or begins a new task.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    /// The task goes on.
    Running,
    /// The task is over, and nothing more was to be earned.
    Terminated,
    /// The task was broken off, and could have gone on.
    Truncated,
}

/// What the actor's outputs mean.
#[derive(Clone, Copy)]
pub enum Actions {
    /// The means of controls, tried with noise whose deviation falls from one value to the other.
    Controls([f64; 2]),
    /// The logits of a choice, whose entropy is rewarded with a weight that falls likewise.
    Choice([f64; 2]),
}

/// Everything that tunes PPO. A pair falls linearly over a stage.
#[derive(Clone, Copy)]
pub struct Settings {
    /// How the actor acts and explores.
    pub actions: Actions,
    /// The weight of the next step's reward.
    pub discount: f32,
    /// How far advantages look ahead before they trust the critic: GAE's λ.
    pub gae_lambda: f32,
    /// The steps that each environment takes in a round.
    pub horizon: usize,
    /// The passes over a round's experience.
    pub epochs: usize,
    /// The samples in one step of the optimiser.
    pub minibatch: usize,
    /// The learning rate.
    pub rate: [f64; 2],
}

/// The algorithms that train networks.
pub trait Learners: Send + Sync {
    /// PPO, starting from these networks. `rng` gives the noise and the order of samples.
    fn ppo(
        &self,
        actor: &Network,
        critic: &Network,
        settings: Settings,
        rng: SmallRng,
    ) -> Result<Box<dyn PolicyLearner>>;

    /// Least squares, starting from `network`.
    fn regression(&self, network: &Network) -> Result<Box<dyn Regression>>;
}

/// An actor and its critic in training.
pub trait PolicyLearner {
    /// Steps each environment for a round and learns from it, `progress` of the way through the
    /// stage. Returns the mean reward a step.
    fn round(&mut self, environments: &mut [&mut dyn TrainingEnvironment], progress: f64) -> f32;

    /// The actor and the critic as they stand.
    fn networks(&self) -> [Network; 2];
}

/// A network that is being fitted to targets.
pub trait Regression {
    /// Takes one step of size `rate` toward a target for each of the samples in `inputs`: for the
    /// output that `picked` gives, or else the only one. Returns the mean squared error before it.
    fn fit(&mut self, inputs: &[f32], picked: Option<&[i64]>, targets: &[f32], rate: f64) -> f32;

    /// The network as it stands.
    fn network(&self) -> Network;
}
