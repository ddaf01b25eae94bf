//! The structure of a file: its symbols, what can be folded, its lenses, and the brackets that it
//! leaves to precedence.

use std::ops::RangeInclusive;

use ltlc_compiler::analysis::{Outcome, run_tests, unbracketed_groups};
use ltlc_compiler::diagnostic::abridge;
use ltlc_compiler::resolve::Program;
use ltlc_compiler::source::{FileId, Span};
use ltlc_compiler::syntax::{ExprKind, ItemKind};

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
        let (role, names, body) = match &item.kind {
            ItemKind::Atoms { are_inputs, names, body } => {
                (if *are_inputs { Role::Input } else { Role::Atom }, &names[..], *body)
            }
            ItemKind::Def { name, body, .. } => {
                (Role::Def, std::slice::from_ref(name), Some(*body))
            }
            ItemKind::Spec { name, body } => (Role::Spec, std::slice::from_ref(name), Some(*body)),
            _ => continue,
        };
        // Editors refuse a symbol with a blank name.
        entries.extend(names.iter().filter(|name| !abridge(&name.text).is_empty()).map(|name| {
            Entry {
                name: abridge(&name.text),
                role,
                detail: body
                    .map_or(String::new(), |body| abridge(program.sources.text(tree[body].span))),
                span: item.span,
                name_span: name.span,
            }
        }));
    }
    entries
}

/// The declarations, brackets and runs of comments that take several lines, in order.
pub fn folds(program: &Program) -> Vec<Fold> {
    let (tree, source) = (&program.main().tree, &program.sources[FileId::MAIN]);
    let mut folds = Vec::new();
    let mut add = |first, last, is_comment| {
        folds.extend((last > first).then_some(Fold { lines: first..=last, is_comment }))
    };
    for item in &tree.items {
        add(source.line_of(item.span.start), source.line_of(item.span.end), false);
        for (_, expr) in tree
            .exprs_of(item)
            .filter(|(_, expr)| matches!(expr.kind, ExprKind::Group | ExprKind::Name(_)))
        {
            // The line of the closing bracket stays in view.
            add(
                source.line_of(expr.span.start),
                source.line_of(expr.span.end).saturating_sub(1),
                false,
            );
        }
    }
    let is_alone = |comment: &&Span| {
        source.text()[source.line(source.line_of(comment.start)).start..comment.range().start]
            .trim()
            .is_empty()
    };
    let lines: Vec<_> = tree
        .comments
        .iter()
        .filter(is_alone)
        .map(|comment| source.line_of(comment.start))
        .collect();
    lines
        .chunk_by(|above, below| above + 1 == *below)
        .for_each(|run| add(run[0], run[run.len() - 1], true));
    folds.sort_by_key(|fold| (*fold.lines.start(), std::cmp::Reverse(*fold.lines.end())));
    folds.dedup_by_key(|fold| *fold.lines.start());
    folds
}

/// The lenses of the specs, then those of the tests.
pub fn lenses(program: &Program) -> Vec<(Span, Lens)> {
    let is_simulated = program.world.as_ref().is_some_and(|world| world.scene.is_some());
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
    let groups = unbracketed_groups(&program.main().tree);
    let mut brackets: Vec<_> =
        groups.flat_map(|group| [(group.span.before(), "("), (group.span.after(), ")")]).collect();
    brackets.sort();
    brackets
}
