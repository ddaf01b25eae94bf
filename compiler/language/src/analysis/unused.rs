//! Atoms, inputs and definitions that nothing uses.

use crate::diagnostic::{Code, Diagnostic, quote};
use crate::limits;
use crate::resolve::{Program, Symbol, SymbolKind};
use crate::source::Span;
use crate::syntax::{ExprKind, ItemKind};

pub(super) fn find(program: &Program) -> Vec<Diagnostic> {
    let tree = &program.main().tree;
    let has_spec = tree.items.iter().any(|item| matches!(item.kind, ItemKind::Spec { .. }));
    // A file with no spec is there to be imported, and an error may be hiding a use.
    if !has_spec || program.has_errors() {
        return Vec::new();
    }
    // Declaring an input is a use in itself where that makes inputs of labels that exist anyway.
    let marks_labels = |symbol: &Symbol| {
        symbol.body.is_some_and(|body| !matches!(tree[body].kind, ExprKind::Comparison(_)))
    };
    let is_unused = |symbol: &&Symbol| match symbol.kind {
        _ if symbol.module != 0 || symbol.is_used => false,
        SymbolKind::Spec => false,
        SymbolKind::Input => !marks_labels(symbol),
        SymbolKind::Atom | SymbolKind::Def => true,
    };
    let warn = |symbol: &Symbol| {
        let name = quote(&symbol.name.text);
        let warning = Diagnostic::new(
            Code::Unused,
            symbol.name.span,
            format!("the {} {name} is never used", symbol.kind.noun()),
        )
        .here("no spec or other declaration mentions this")
        .help("use it in a spec, or remove it");
        let item = &tree.items[symbol.item];
        match &item.kind {
            ItemKind::Atoms { names, .. } if names.len() > 1 => warning,
            _ => warning.fix(format!("Remove {name}"), [(with_its_line(program, item.span), "")]),
        }
    };
    program
        .scope
        .symbols()
        .map(|(_, symbol)| symbol)
        .filter(is_unused)
        .take(limits::ERRORS)
        .map(warn)
        .collect()
}

/// The span, with the end of its line if nothing else is on it.
fn with_its_line(program: &Program, span: Span) -> Span {
    let source = &program.sources[span.file];
    let last = source.line_of(span.end);
    let is_alone = source.line(source.line_of(span.start)).start == span.range().start
        && source.line(last).end == span.range().end;
    if is_alone {
        Span::new(span.file, span.range().start..source.line(last + 1).start)
    } else {
        span
    }
}
