//! The front end, from text to diagnostics, through the library's public interface.

mod dialects;
mod drawing;
mod emitting;
mod errors;
mod explaining;
mod findings;
mod formatting;
mod language;
mod limits;
mod missions;
mod patterns;
mod random;

use std::io;
use std::path::Path;

use ltlc_compiler::analysis;
use ltlc_compiler::budget::Budget;
use ltlc_compiler::diagnostic::{Diagnostic, Renderer};
use ltlc_compiler::explain::differences;
use ltlc_compiler::resolve::{Program, normalize, resolve};
use ltlc_compiler::source::Source;

/// The rows of a table in `tests/cases`, without its heading.
fn rows(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.lines().skip(1).map(|row| row.split_once('\t').expect("two columns"))
}

/// Resolves `task.ltl` in a folder of other files.
fn project(text: &str, files: &[(&str, &str)]) -> Program {
    let load = |path: &Path| {
        let mut files = files.iter().copied().chain([("task.ltl", text)]);
        let found = files.find(|(name, _)| normalize(path) == Path::new(name));
        found.map(|(_, text)| text.to_owned()).ok_or(io::ErrorKind::NotFound.into())
    };
    resolve(Source::new("task.ltl", text), ltlc_worlds::options(), &load)
}

fn program(text: &str) -> Program {
    project(text, &[])
}

fn check(program: &Program) -> Vec<Diagnostic> {
    analysis::check(program, &budget())
}

fn budget() -> Budget {
    Budget::states(analysis::DEFAULT_STATES)
}

/// Whether two lines of a formula list have the same runs.
fn are_equivalent(a: &str, b: &str) -> bool {
    let program = program(&format!("{a}\n{b}"));
    assert!(!program.has_errors(), "{}", rendered(&program, &program.diagnostics));
    differences(&program, [&program.specs[0], &program.specs[1]], &budget()) == [Ok(None), Ok(None)]
}

fn rendered(program: &Program, diagnostics: &[Diagnostic]) -> String {
    let mut renderer = Renderer::new(&program.sources, false);
    diagnostics.iter().map(|diagnostic| renderer.render(diagnostic)).collect()
}

fn codes(diagnostics: &[Diagnostic]) -> Vec<&'static str> {
    diagnostics.iter().map(|diagnostic| diagnostic.code.name()).collect()
}
