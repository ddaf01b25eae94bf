//! Another tool's formulas in our own syntax.

use ltlc_logic::budget::recurse;

use crate::diagnostic::Fix;
use crate::resolve::Program;
use crate::source::{FileId, Span};
use crate::syntax::token::{in_quotes, leading_operators, spell};
use crate::syntax::{ExprId, ExprKind, Tree, foreign};

/// The text of the main file, with its formulas written so that they mean without `--syntax` what
/// they meant with it; unless it has a syntax error. It is not yet in the standard layout.
pub fn respell(program: &Program) -> Option<String> {
    let tree = &Some(program.main()).filter(|module| module.is_well_formed)?.tree;
    let text = program.sources[FileId::MAIN].text();
    let edits = tree.items.iter().filter_map(|item| {
        let body = item.body()?;
        let span = if tree.is_list { item.span } else { tree[body].span };
        let mut writer = Writer { tree, text, written: String::new() };
        let later = &tree.comments[tree.comments.partition_point(|at| at.start < span.start)..];
        for comment in later.iter().take_while(|&&comment| span.contains(comment)) {
            writer.copy(*comment);
            writer.written.push('\n');
        }
        writer.expr(body);
        Some((span, writer.written))
    });
    Some(Fix { title: String::new(), edits: edits.collect() }.apply(text))
}

struct Writer<'a> {
    tree: &'a Tree,
    text: &'a str,
    written: String,
}

impl Writer<'_> {
    fn expr(&mut self, id: ExprId) {
        let (expr, operands) = (&self.tree[id], &self.tree[id].operands[..]);
        match &expr.kind {
            ExprKind::Constant(value) => self.written += &value.to_string(),
            ExprKind::Name(name) => {
                let needs_quotes = leading_operators(&name.text) > 0
                    || foreign::constant(&name.text).is_some()
                    || self.text[name.span.range()].ends_with('"');
                self.written +=
                    &if needs_quotes { in_quotes(&name.text) } else { spell(&name.text).into() };
                self.list("(", operands, ")");
            }
            ExprKind::Group => self.list("(", operands, ")"),
            ExprKind::Prefix(operator) => {
                let (bounds, formula) = operands.split_at(operands.len() - 1);
                self.written += operator.symbol();
                self.list("[", bounds, "]");
                self.written.push(' ');
                self.operands(formula, "");
            }
            ExprKind::Infix(operator, _) => self.operands(operands, operator.symbol()),
            ExprKind::Comparison(relation) => self.operands(operands, relation.symbol()),
            ExprKind::Error | ExprKind::Number => self.copy(expr.span),
        }
    }

    /// Writes operands so that nothing is left to precedence.
    fn operands(&mut self, operands: &[ExprId], operator: &str) {
        for (position, &operand) in operands.iter().enumerate() {
            if position > 0 {
                self.written.extend([" ", operator, " "]);
            }
            match self.tree[operand].kind {
                ExprKind::Infix(..) => self.list("(", &[operand], ")"),
                _ => recurse(|| self.expr(operand)),
            }
        }
    }

    fn list(&mut self, open: &str, members: &[ExprId], close: &str) {
        for (position, &member) in members.iter().enumerate() {
            self.written += if position == 0 { open } else { ", " };
            recurse(|| self.expr(member));
        }
        self.written += if members.is_empty() { "" } else { close };
    }

    fn copy(&mut self, span: Span) {
        self.written += &self.text[span.range()];
    }
}
