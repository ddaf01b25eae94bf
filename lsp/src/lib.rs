//! The language server for `.ltl` files.
//!
//! [`features`] are plain functions from a resolved program and a place to plain data. Only
//! `protocol` knows of the Language Server Protocol, of documents that change, and of threads.

pub mod features;
mod protocol;

pub use protocol::{Disk, Ending, serve};
