//! Turns LTL source into diagnostics, automata and plans.

pub mod alphabet;
pub mod budget;
pub mod formula;
mod ids;
pub mod rewrite;
pub mod tableau;
pub mod world;
