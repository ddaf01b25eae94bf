//! Turns LTL source into diagnostics, automata and plans.
//!
//! This crate only gathers the compiler's layers, each of which is a crate in a folder beside it.

pub use ltlc_automata::{automaton, determinize, emit, reduce, tableau};
pub use ltlc_game as game;
pub use ltlc_language::{
    analysis, diagnostic, drawing, explain, format, limits, resolve, source, syntax,
};
pub use ltlc_logic::{alphabet, budget, formula, rewrite};
pub use ltlc_plan as plan;

/// From a formula to a whole automaton, or to the part of its source that makes that too large.
pub mod translate {
    pub use ltlc_automata::translate::*;
    pub use ltlc_language::blame::too_large;
}

/// A world's labels and rules, and the figures in which it is drawn.
pub mod world {
    pub use ltlc_draw::shape::{Point, Rect, Region, Shape};
    pub use ltlc_plan::world::*;
}
