//! `ltlc check`

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ltlc_compiler::diagnostic::{Diagnostic, Severity, count};
use ltlc_compiler::source::{FileId, Sources};
use serde_json::json;

use crate::{Rejected, input, is_closed_pipe, output};

/// Report the errors in files, and the specs that may not mean what was intended
#[derive(clap::Args)]
pub struct Arguments {
    /// The files, or `-` for standard input [default: the folder's only .ltl file]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Check one formula instead
    #[arg(short, long, conflicts_with = "files", allow_hyphen_values = true)]
    formula: Option<String>,
    /// Take labels and their rules from this world: a built-in name or a .toml file
    #[arg(long, value_name = "WORLD")]
    env: Option<String>,
    /// Check only this spec
    #[arg(long, value_name = "NAME")]
    spec: Option<String>,
    /// Print each diagnostic as one line of JSON on standard output
    #[arg(long)]
    json: bool,
    /// Exit with status 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

pub fn run(arguments: Arguments) -> Result<()> {
    input::for_each(&arguments.files, |file| check(file, &arguments))
}

fn check(file: Option<&Path>, arguments: &Arguments) -> Result<()> {
    let mut program = input::load(file, arguments.formula.as_deref(), arguments.env.as_deref())?;
    input::select(&mut program, arguments.spec.as_deref())?;
    let diagnostics = program.diagnostics.clone();
    let sources = &program.sources;
    let of =
        |severity| diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count();
    let (errors, warnings) = (of(Severity::Error), of(Severity::Warning));

    let printed = if arguments.json {
        output::print(as_json(sources, &diagnostics))
    } else {
        output::report(sources, &diagnostics);
        let tests = (!program.tests.is_empty()).then(|| count(program.tests.len(), "test"));
        let checked = [count(program.specs.len(), "spec")]
            .into_iter()
            .chain(tests)
            .collect::<Vec<_>>()
            .join(" and ");
        let found = match (errors, warnings) {
            (0, 0) => "no errors or warnings".into(),
            _ => format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
        };
        output::print(format_args!(
            "{}: checked {checked}: {found}\n",
            sources[FileId::MAIN].path().display()
        ))
    };
    match printed {
        // The status is the result, whether or not anyone still reads.
        Err(error) if !is_closed_pipe(&error) => Err(error),
        _ if errors > 0 || warnings > 0 && arguments.deny_warnings => Err(Rejected.into()),
        _ => Ok(()),
    }
}

fn as_json(sources: &Sources, diagnostics: &[Diagnostic]) -> String {
    let mut lines = String::new();
    for diagnostic in diagnostics {
        let source = &sources[diagnostic.span.file];
        let (line, column) = source.position(diagnostic.span.start);
        let (end_line, end_column) = source.position(diagnostic.span.end);
        let related = diagnostic.labels.iter().map(|label| {
            let source = &sources[label.span.file];
            let (line, column) = source.position(label.span.start);
            json!({ "file": source.path().to_string_lossy(), "line": line, "column": column, "message": label.text })
        });
        let object = json!({
            "file": source.path().to_string_lossy(),
            "line": line,
            "column": column,
            "end_line": end_line,
            "end_column": end_column,
            "severity": diagnostic.severity.to_string(),
            "code": diagnostic.code.name(),
            "message": diagnostic.message,
            "labels": related.collect::<Vec<_>>(),
            "notes": diagnostic.notes,
            "help": diagnostic.help,
        });
        _ = writeln!(lines, "{object}");
    }
    lines
}
