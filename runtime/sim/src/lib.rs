//! What every simulated world shares: the traits for worlds, policies and learners, the episode
//! loop, policy files, and what is written about episodes. It links no native library.

mod environment;
pub mod episode;
pub mod file;
mod network;
pub mod output;
pub mod physics;
mod policy;
mod scene;
pub mod training;

pub use environment::{Environment, EpisodeRng, Start};
pub use network::{Layer, Network};
pub use policy::Policy;
pub use scene::{Backdrop, Libraries, Scene, Training, with_builtin};
