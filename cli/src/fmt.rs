//! `ltlc fmt`

use std::path::{Path, PathBuf};

use anyhow::Result;
use ltlc_compiler::diagnostic::Code;
use ltlc_compiler::format::format;
use ltlc_compiler::source::FileId;

use crate::input::{self, Subject};
use crate::{Rejected, output};

/// Rewrite files in the standard layout, with their comments kept
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ltlc fmt task.ltl
  echo '[]<>a' | ltlc fmt -")]
pub struct Arguments {
    /// The files, or `-` to filter standard input [default: the folder's only .ltl file]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing, and exit with status 1 if a file is not in the standard layout
    #[arg(long)]
    check: bool,
}

pub fn run(arguments: Arguments) -> Result<()> {
    input::for_each(&arguments.files, |file| format_file(file, arguments.check))
}

fn format_file(file: Option<&Path>, only_check: bool) -> Result<()> {
    let mut program = Subject { file, ..Subject::default() }.load()?;
    let Some(formatted) = format(&program) else {
        program.diagnostics.retain(|error| matches!(error.code, Code::Syntax | Code::PastLimit));
        return output::insist(&program.sources, &program.diagnostics);
    };
    let source = &program.sources[FileId::MAIN];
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
