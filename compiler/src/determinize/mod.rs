//! Passes that remove an automaton's choices: all of them where its language allows, and otherwise
//! all but one.

mod breakpoint;
mod limit;
mod minimize;
mod subsets;
mod weak;

pub use limit::{fold_jumps, limit_deterministic};
pub use minimize::minimize;
pub use weak::{minimize_weak, weak_deterministic};
