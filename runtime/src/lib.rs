//! Runs plans on goal-conditioned policies in simulated worlds.
//!
//! To use a robot or a policy of your own, implement [`World`] or [`Policy`] and pass them to
//! [`episode::run`]. [`worlds`] has the built-in ones, of which most need [`MuJoCo`].

mod mujoco;

pub use ltlc_sim::{Environment as World, EpisodeRng, Policy, Scene, Start, file, output};
pub use ltlc_worlds as worlds;
pub use mujoco::MuJoCo;

/// Runs episodes: the world gives labels, the supervisor a subgoal, and the policy an action.
pub mod episode {
    pub use ltlc_sim::episode::{Worker as Rig, *};
}
