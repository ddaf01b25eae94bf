//! Passes that remove an automaton's choices: all of them where its language allows, and otherwise
//! all but one.

mod breakpoint;
mod limit;
mod minimize;
mod subsets;
mod weak;

pub(crate) use limit::{fold_jumps, limit_deterministic};
pub(crate) use minimize::minimize;
pub(crate) use weak::minimize_weak;
pub use weak::weak_deterministic;
