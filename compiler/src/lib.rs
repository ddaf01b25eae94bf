//! Turns LTL source into diagnostics, automata and plans.

pub mod alphabet;
pub mod analysis;
pub mod automaton;
pub mod budget;
pub mod determinize;
pub mod diagnostic;
pub mod drawing;
pub mod emit;
pub mod explain;
pub mod format;
pub mod formula;
mod ids;
pub mod limits;
pub mod plan;
pub mod reduce;
pub mod resolve;
pub mod rewrite;
mod shape;
pub mod source;
pub mod syntax;
pub mod tableau;
pub mod translate;
pub mod world;
