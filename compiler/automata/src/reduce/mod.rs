//! Passes from an automaton to another with the same language, and fewer states or a simpler kind
//! of acceptance. [`translate`](crate::translate) puts them in order.

mod complement;
mod complete;
mod degeneralize;
mod inclusion;
mod marks;
mod preorder;
mod simulation;
mod state_based;
mod trim;

pub use complement::Complement;
pub use complete::complete;
pub use degeneralize::degeneralize;
pub(crate) use inclusion::inclusion;
pub use inclusion::reduce_by_inclusion;
pub(crate) use marks::mark_entries_to_sinks;
pub use marks::simplify_marks;
pub use simulation::{reduce_backward, reduce_forward};
pub use state_based::accept_on_states;
pub use trim::trim;
