//! Words that are constants in other tools, and that a formula list takes for labels.

use crate::diagnostic::{Code, Diagnostic};
use crate::resolve::Program;
use crate::syntax::token::in_quotes;
use crate::syntax::{Expr, ExprKind, foreign};

/// A warning for each such word, where names need no declaration.
pub(super) fn taken_for_labels(program: &Program) -> Vec<Diagnostic> {
    let tree = &program.main().tree;
    if !tree.is_list || program.world.is_some() {
        return Vec::new();
    }
    let exprs = tree.items.iter().flat_map(|item| tree.exprs_of(item));
    exprs.filter_map(|(_, expr)| warning(expr)).collect()
}

fn warning(expr: &Expr) -> Option<Diagnostic> {
    let ExprKind::Name(name) = &expr.kind else { return None };
    let (elsewhere, ours) =
        foreign::constant(&name.text).filter(|_| !name.is_quoted && expr.operands.is_empty())?;
    let (word, quoted) = (&name.text, in_quotes(&name.text));
    let warning =
        Diagnostic::new(Code::TakenForLabel, name.span, format!("`{word}` is taken for a label"))
            .here(elsewhere)
            .help(format!("for that write `{ours}`; for a label write `{quoted}`"));
    Some(warning.replace_with(ours).replace_with(&quoted))
}
