//! `ltlc check`

use std::path::{Path, PathBuf};

use anyhow::Result;
use ltlc_compiler::analysis;
use ltlc_compiler::budget::Budget;
use ltlc_compiler::diagnostic::{Diagnostic, Severity, count};
use ltlc_compiler::resolve::Program;
use ltlc_compiler::source::FileId;
use rayon::prelude::*;

use crate::{Rejected, input, output};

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
    scope: Scope,
}

/// What is to be analysed, and how far.
#[derive(clap::Args)]
pub struct Scope {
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
    #[command(flatten)]
    syntax: input::Syntax,
}

impl Scope {
    pub fn load(&self, file: Option<&Path>) -> Result<Program> {
        let [formula, env, spec] = [&self.formula, &self.env, &self.spec].map(Option::as_deref);
        input::Subject { file, formula, env, spec, syntax: self.syntax }.load()
    }

    pub fn budget(&self) -> Budget {
        Budget::states(self.max_states)
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    input::for_each(&arguments.files, |file| check(file, &arguments))
}

fn check(file: Option<&Path>, arguments: &Arguments) -> Result<()> {
    let program = arguments.scope.load(file)?;
    let diagnostics = diagnose(&program, &arguments.scope.budget());
    let sources = &program.sources;
    let of =
        |severity| diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count();
    let (errors, warnings) = (of(Severity::Error), of(Severity::Warning));

    if arguments.json {
        let lines = diagnostics.iter().map(|found| format!("{}\n", found.to_json(sources)));
        output::print_if_read(lines.collect::<String>())?;
    } else {
        output::report(sources, &diagnostics);
        let mut checked = count(program.specs.len(), "spec");
        if !program.tests.is_empty() {
            checked += &format!(" and {}", count(program.tests.len(), "test"));
        }
        let found = match (errors, warnings) {
            (0, 0) => "no errors or warnings".into(),
            _ => format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
        };
        let path = sources[FileId::MAIN].path().display();
        output::print_if_read(format_args!("{path}: checked {checked}: {found}\n"))?;
    }
    if errors > 0 || warnings > 0 && arguments.deny_warnings {
        Err(Rejected.into())
    } else {
        Ok(())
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
