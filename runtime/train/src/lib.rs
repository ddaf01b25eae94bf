//! The learners. This is the only crate that links libtorch.

mod network;
mod ppo;

use anyhow::Result;
use ltlc_sim::Network;
use ltlc_sim::training::{Learners, PolicyLearner, Regression, Settings};
use rand::rngs::SmallRng;

use network::Learner;
pub use network::TorchNetwork;
use ppo::Ppo;

/// The learners, in libtorch.
pub struct Torch;

impl Learners for Torch {
    fn ppo(
        &self,
        actor: &Network,
        critic: &Network,
        settings: Settings,
        rng: SmallRng,
    ) -> Result<Box<dyn PolicyLearner>> {
        let (actor, critic) = (Learner::new(actor)?, Learner::new(critic)?);
        Ok(Box::new(Ppo { actor, critic, settings, rng }))
    }

    fn regression(&self, network: &Network) -> Result<Box<dyn Regression>> {
        Ok(Box::new(Learner::new(network)?))
    }
}
