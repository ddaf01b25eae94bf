//! The fixed limits on a source, and the errors that name them.

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

/// The size of the largest source file, in bytes.
pub const SOURCE_BYTES: usize = 10_000_000;
/// The deepest nesting of brackets, of operators or of definitions.
pub(crate) const NESTING: usize = 2_000;
/// The most nodes that one formula may have once its definitions are written out.
pub(crate) const NODES: usize = 1_000_000;
/// The most nodes that all the formulas of a program may have together.
pub(crate) const TOTAL_NODES: usize = 5 * NODES;
/// The most errors that are reported for one program.
pub(crate) const ERRORS: usize = 1_000;

pub(crate) fn source_too_long(start: Span) -> Diagnostic {
    Diagnostic::new(Code::PastLimit, start, "this file is past the limit of 10 MB for a source")
        .here("the file starts here")
        .help("split it into several files")
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(Code::PastLimit, span, "nesting is deeper than the limit of 2,000 levels")
        .here("the limit is passed here")
        .help("a flat chain of `&` or `|` is not nesting, and `X[n] a` stands for n of `X`")
}

pub(crate) fn too_many_nodes(span: Span) -> Diagnostic {
    Diagnostic::new(Code::PastLimit, span, "this formula expands past the limit of a million nodes")
        .here("written out in full, this is too large")
        .help("split it into several specs, and look for definitions that double at each level")
}

pub(crate) fn count_too_high(span: Span) -> Diagnostic {
    Diagnostic::new(
        Code::PastLimit,
        span,
        "this number is past the limit of a million for a bound or a count",
    )
    .help("for a deadline that is as good as none, write `F` without bounds")
}

pub(crate) fn too_many_nodes_in_all(span: Span) -> Diagnostic {
    let message = "the formulas of this file expand past the limit of five million nodes in all";
    Diagnostic::new(Code::PastLimit, span, message)
        .here("the limit is passed here, and what follows is not checked")
        .help("split it into several files")
}

fn too_many_errors(span: Span) -> Diagnostic {
    Diagnostic::new(Code::PastLimit, span, "stopped at the limit of 1,000 errors")
        .here("errors past this point are not reported")
        .help("check that this is a file of LTL formulas")
}

/// Puts diagnostics in order, without repeats, and cuts off the errors that are past the limit.
pub(crate) fn cap_errors(errors: &mut Vec<Diagnostic>) {
    errors.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
    errors.dedup_by(|a, b| (a.span, &a.message) == (b.span, &b.message));
    if let Some(first_unreported) = errors.get(ERRORS).map(|error| error.span) {
        errors.truncate(ERRORS);
        errors.push(too_many_errors(first_unreported));
    }
}
