//! The ant and its mazes.
//!
//! Its policy has two parts. The *walker* is a network that follows a nearby target, and serves in
//! any maze. For each maze there is a *map*, learned by walking it, whose values say where to put
//! that target.

pub mod body;
mod chase;
mod explore;
mod map;
mod maze;
mod pilot;
mod training;
mod values;
mod walker;

pub use maze::MazeWorld;
pub use pilot::{Pilot, atlas};
pub(crate) use training::train;
pub use values::Atlas;
