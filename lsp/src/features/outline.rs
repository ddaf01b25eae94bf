//! The structure of a file: its symbols, what can be folded, its lenses, and the brackets that it
//! leaves to precedence.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use ltlc_compiler::analysis::{Outcome, run_tests, unbracketed_groups};
use ltlc_compiler::diagnostic::abridge;
use ltlc_compiler::resolve::{Program, SymbolKind};
use ltlc_compiler::source::{FileId, Span};
use ltlc_compiler::syntax::ExprKind;

use super::highlight::Role;

/// An entry of a file's outline.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its name.
    pub name: String,
    /// What it is.
    pub role: Role,
    /// The start of its formula.
    pub detail: String,
    /// Its declaration.
    pub span: Span,
    /// Its name there.
    pub name_span: Span,
}

/// Lines that can be folded into the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    /// The lines, from 0.
    pub lines: RangeInclusive<usize>,
    /// Whether they are comments.
    pub is_comment: bool,
}

/// Something to show or to offer above a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lens {
    /// Run this spec in its simulated world.
    Run(String),
    /// Show the automaton of the spec here.
    ShowAutomaton,
    /// How the test here went.
    Test(Outcome),
}

/// The declared names of the main file, or the lines of a formula list.
pub fn symbols(program: &Program) -> Vec<Entry> {
    let tree = &program.main().tree;
    let mut entries = Vec::new();
    for item in &tree.items {
        let Some(role) = SymbolKind::of(item).map(Role::from) else { continue };
        let formula = item.body().map_or("", |body| program.sources.text(tree[body].span));
        entries.extend(item.names().iter().map(|name| Entry {
            name: abridge(&name.text),
            role,
            detail: abridge(formula),
            span: item.span,
            name_span: name.span,
        }));
    }
    // Editors refuse a symbol with a blank name.
    entries.retain(|entry| !entry.name.is_empty());
    entries
}

/// The declarations, brackets and runs of comments that take several lines, in order.
pub fn folds(program: &Program) -> Vec<Fold> {
    let (tree, source) = (&program.main().tree, &program.sources[FileId::MAIN]);
    let lines_of = |span: Span| (source.line_of(span.start), source.line_of(span.end));
    let mut folds = Vec::new();
    let mut add = |(first, last), is_comment| {
        folds.extend((last > first).then_some(Fold { lines: first..=last, is_comment }))
    };
    for item in &tree.items {
        add(lines_of(item.span), false);
        for (_, expr) in tree.exprs_of(item) {
            if matches!(expr.kind, ExprKind::Group | ExprKind::Name(_)) {
                // The line of the closing bracket stays in view.
                let (first, closing) = lines_of(expr.span);
                add((first, closing.saturating_sub(1)), false);
            }
        }
    }
    let line_if_alone = |comment: &Span| {
        let line = source.line_of(comment.start);
        let before = &source.text()[source.line(line).start..comment.range().start];
        before.trim().is_empty().then_some(line)
    };
    let comment_lines: Vec<_> = tree.comments.iter().filter_map(line_if_alone).collect();
    for run in comment_lines.chunk_by(|above, below| above + 1 == *below) {
        add((run[0], run[run.len() - 1]), true);
    }
    // An editor folds only one thing at a line, so the largest is kept.
    folds.sort_by_key(|fold| (*fold.lines.start(), Reverse(*fold.lines.end())));
    folds.dedup_by_key(|fold| *fold.lines.start());
    folds
}

/// The lenses of the specs, then those of the tests.
pub fn lenses(program: &Program) -> Vec<(Span, Lens)> {
    let is_simulated = program.world.as_ref().is_some_and(|world| world.robot.is_some());
    let specs = program.specs.iter().flat_map(|spec| {
        let run = is_simulated.then(|| Lens::Run(spec.name.clone()));
        run.into_iter().chain([Lens::ShowAutomaton]).map(|lens| (spec.name_span, lens))
    });
    specs
        .chain(run_tests(program).map(|(test, outcome)| (test.span, Lens::Test(outcome))))
        .collect()
}

/// The brackets that would make the grouping plain, each with where it would go, in order.
pub fn implied_brackets(program: &Program) -> Vec<(Span, &'static str)> {
    let groups = unbracketed_groups(program).into_iter();
    let mut brackets: Vec<_> =
        groups.flat_map(|group| [(group.span.before(), "("), (group.span.after(), ")")]).collect();
    brackets.sort();
    brackets
}
