//! Text to a syntax tree, whatever errors the text has.
//!
//! [`token`] reads every spelling, `split` cuts the tokens into declarations, `repair` reports and
//! mends the slips inside each formula, and the LALRPOP grammar builds the [`Tree`]. So an error
//! never reaches past its own declaration, and seldom past its own operand.

mod dialect;
pub(crate) mod foreign;
mod parser;
mod polish;
mod repair;
mod split;
pub mod token;
mod tree;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, missing_docs, unused_imports)]
    grammar,
    "/syntax/grammar.rs"
);

pub use dialect::Dialect;
pub use ltlc_logic::comparison::Relation;
pub use ltlc_logic::operator::{Infix, Precedence, Prefix};
pub use parser::Form;
pub(crate) use parser::parse;
pub use split::formula_lines;
pub use tree::{Expr, ExprId, ExprKind, Item, ItemKind, Name, Step, Test, Tree};
