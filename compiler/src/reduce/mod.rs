//! Passes from an automaton to another with the same language, and fewer states or a simpler kind
//! of acceptance. [`translate`](crate::translate) puts them in order.

mod complement;
mod degeneralize;
mod inclusion;
mod marks;
mod minimize;
mod preorder;
mod simulation;
mod state_based;
mod trim;
mod weak;

pub use complement::Complement;
pub use degeneralize::degeneralize;
pub use inclusion::reduce_by_inclusion;
pub use marks::simplify_marks;
pub use simulation::{reduce_backward, reduce_forward};
pub use state_based::accept_on_states;
pub use trim::trim;
pub use weak::weak_deterministic;
pub(crate) use {minimize::equivalent_states, weak::minimize_weak};
