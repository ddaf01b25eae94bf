//! Turns LTL source into diagnostics, automata and plans.

pub mod alphabet;
pub mod formula;
mod ids;
pub mod world;
