//! `ltlc check`

use std::path::{Path, PathBuf};

use anyhow::Result;
use ltlc_compiler::analysis;
use ltlc_compiler::budget::Budget;
use ltlc_compiler::diagnostic::{Diagnostic, Severity, count};
use ltlc_compiler::resolve::Program;
use ltlc_compiler::source::FileId;
use rayon::prelude::*;

use crate::{Rejected, input, is_closed_pipe, output};

/// Report the errors in files, and the specs that may not mean what was intended
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ltlc check task.ltl
  ltlc check --env ant16 -f 'F (room(0,1) & room(2,2))'")]
pub struct Arguments {
    /// The files, or `-` for standard input [default: the folder's only .ltl file]
    #[arg(id = "input", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print each diagnostic as one line of JSON on standard output
    #[arg(long)]
    json: bool,
    /// Exit with status 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    subject: Subject,
}

/// What is to be analysed, and how far.
#[derive(clap::Args)]
pub struct Subject {
    /// Take one formula in place of a file
    #[arg(short, long, conflicts_with = "input", allow_hyphen_values = true)]
    formula: Option<String>,
    /// Take labels and their rules from this world: a built-in name or a .toml file
    #[arg(long, value_name = "WORLD")]
    env: Option<String>,
    /// Take only this spec
    #[arg(long, value_name = "NAME")]
    spec: Option<String>,
    /// Give up on a spec after exploring this many states of its automaton
    #[arg(long, value_name = "N", default_value_t = analysis::DEFAULT_STATES)]
    max_states: usize,
}

impl Subject {
    pub fn load(&self, file: Option<&Path>) -> Result<Program> {
        let mut program = input::load(file, self.formula.as_deref(), self.env.as_deref())?;
        input::select(&mut program, self.spec.as_deref())?;
        Ok(program)
    }

    pub fn budget(&self) -> Budget {
        Budget::states(self.max_states)
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    input::for_each(&arguments.files, |file| check(file, &arguments))
}

fn check(file: Option<&Path>, arguments: &Arguments) -> Result<()> {
    let program = arguments.subject.load(file)?;
    let diagnostics = diagnose(&program, &arguments.subject.budget());
    let sources = &program.sources;
    let of =
        |severity| diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count();
    let (errors, warnings) = (of(Severity::Error), of(Severity::Warning));

    let printed = if arguments.json {
        output::print(
            diagnostics.iter().map(|d| format!("{}\n", d.to_json(sources))).collect::<String>(),
        )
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

/// Every diagnostic of a program, with its specs examined on all cores.
pub fn diagnose(program: &Program, budget: &Budget) -> Vec<Diagnostic> {
    // Starting threads takes longer than examining a few specs.
    const WORTH_THREADS: usize = 32;
    if program.specs.len() < WORTH_THREADS {
        return analysis::check(program, budget);
    }
    let findings: Vec<_> =
        program.specs.par_iter().map(|spec| analysis::examine(program, spec, budget)).collect();
    analysis::report(program, findings.iter().map(Some))
}
