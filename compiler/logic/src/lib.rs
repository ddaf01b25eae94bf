//! LTL formulas, the letters that they are read on, and the budgets that bound work on them.
//!
//! This crate knows no automaton and no source text.

pub mod alphabet;
pub mod budget;
pub mod comparison;
pub mod formula;
pub mod ids;
pub mod operator;
pub mod rewrite;
mod semantics;
pub mod spelling;
pub mod wording;
