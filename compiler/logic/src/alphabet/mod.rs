//! What can be true at one step: letters, the rules they obey, and sets of them.

mod cells;
mod condition;
mod cover;
mod cube;
pub mod diagram;
mod encoding;
mod guard;
mod letter;
mod rules;

pub use condition::{Condition, Shape};
pub use cube::{Cube, Literal, any_of};
pub use guard::{Alphabet, Guard};
pub use letter::{Lasso, Letter};
pub use rules::{BrokenRule, Rules};
