//! From formulas to automata: on demand in the [`tableau`], or whole in [`translate`].
//!
//! This crate knows no robot and no source text.

pub mod automaton;
pub mod determinize;
pub mod emit;
pub mod reduce;
pub mod tableau;
pub mod translate;
