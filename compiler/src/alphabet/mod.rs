//! What can be true at one step: letters, the rules they obey, and sets of them.

mod cube;
mod letter;
mod rules;

pub use cube::{Cube, Literal};
pub use letter::{Lasso, Letter};
pub use rules::{BrokenRule, Rules};
