//! `ltlc fmt`

use std::path::{Path, PathBuf};

use anyhow::Result;
use ltlc_compiler::analysis;
use ltlc_compiler::diagnostic::Code;
use ltlc_compiler::format::{format, respell};
use ltlc_compiler::resolve::{Dialect, Options, resolve};
use ltlc_compiler::source::{FileId, Source};

use crate::input::{self, Subject};
use crate::{Rejected, output};

/// Rewrite files in the standard layout, with their comments kept
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ltlc fmt task.ltl
  echo '[]<>a' | ltlc fmt -
  ltlc fmt --syntax spin formulas.ltl")]
pub struct Arguments {
    /// The files, or `-` to filter standard input [default: the folder's only .ltl file]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing, and exit with status 1 if a file is not in the standard layout
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    syntax: input::Syntax,
}

pub fn run(arguments: Arguments) -> Result<()> {
    input::for_each(&arguments.files, |file| format_file(file, &arguments))
}

fn format_file(file: Option<&Path>, arguments: &Arguments) -> Result<()> {
    let Arguments { check: only_check, syntax, .. } = *arguments;
    let mut program = Subject { file, syntax, ..Subject::default() }.load()?;
    let source = program.sources.shared(FileId::MAIN);
    if syntax.dialect != Dialect::Ltlc
        && let Some(text) = respell(&program)
    {
        program = resolve(Source::new(source.path(), text), Options::default(), &input::read_named);
    }
    let Some(formatted) = format(&program) else {
        program.diagnostics.retain(|error| matches!(error.code, Code::Syntax | Code::PastLimit));
        return output::insist(&program.sources, &program.diagnostics);
    };
    // The standard spelling would hide that a formula came from a tool which groups it otherwise.
    let mut misreadings = analysis::check_reading(&program);
    misreadings.retain(|diagnostic| !diagnostic.is_error());
    output::report(&program.sources, &misreadings);
    if file == Some(Path::new("-")) && !only_check {
        output::print(formatted)
    } else if formatted == source.text() {
        Ok(())
    } else if only_check {
        output::print_if_read(format_args!(
            "{} is not in the standard layout\n",
            source.path().display()
        ))?;
        Err(Rejected.into())
    } else {
        output::write_file(source.path(), formatted)
    }
}
