//! An ant among walls.

mod file;
mod relations;

pub use file::Maze;
pub(crate) use file::read;
