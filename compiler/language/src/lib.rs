//! The text of a task: its syntax, its names, and what can be found out and said about it.
//!
//! Of a world this crate knows the labels and their rules. It opens no file: the caller passes a
//! loader.

pub mod analysis;
pub mod blame;
mod compile;
pub mod diagnostic;
pub mod drawing;
pub mod explain;
pub mod format;
pub mod limits;
pub mod resolve;
mod solver;
pub mod source;
pub mod syntax;
