//! The `ltlc` command: arguments and printing. Each subcommand has a file of its own.

mod check;
mod explain;
mod fmt;
mod input;
mod output;
mod translate;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Write a robot's task in linear temporal logic, check it, and run it.
#[derive(Parser)]
#[command(name = "ltlc", version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Arguments),
    Explain(explain::Arguments),
    Fmt(fmt::Arguments),
    Translate(translate::Arguments),
}

/// The input has errors, which have been printed. Any other failure is wrong usage, or a command
/// that could not run.
#[derive(Debug, thiserror::Error)]
#[error("the input has errors")]
struct Rejected;

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Check(arguments) => check::run(arguments),
        Command::Explain(arguments) => explain::run(arguments),
        Command::Fmt(arguments) => fmt::run(arguments),
        Command::Translate(arguments) => translate::run(arguments),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<Rejected>() => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::complain(&error);
            ExitCode::from(2)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
