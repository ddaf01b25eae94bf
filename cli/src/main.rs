//! The `ltlc` command: arguments and printing. Each subcommand has a file of its own.

mod check;
mod compile;
mod completions;
mod env;
mod exec;
mod explain;
mod fmt;
mod input;
mod lsp;
mod monitor;
mod output;
mod plans;
mod serve;
mod train;
mod translate;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use ltlc_io::Rejected;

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
    Compile(compile::Arguments),
    Exec(Box<exec::Arguments>),
    Train(train::Arguments),
    Monitor(monitor::Arguments),
    Serve(serve::Arguments),
    Env(env::Arguments),
    Explain(explain::Arguments),
    Fmt(fmt::Arguments),
    Lsp(lsp::Arguments),
    Translate(translate::Arguments),
    Completions(completions::Arguments),
}

fn main() -> ExitCode {
    ltlc_io::run(|| match Arguments::parse().command {
        Command::Check(arguments) => check::run(arguments),
        Command::Compile(arguments) => compile::run(arguments),
        Command::Exec(arguments) => exec::run(*arguments),
        Command::Train(arguments) => train::run(arguments),
        Command::Monitor(arguments) => monitor::run(arguments),
        Command::Serve(arguments) => serve::run(arguments),
        Command::Env(arguments) => env::run(arguments),
        Command::Explain(arguments) => explain::run(arguments),
        Command::Fmt(arguments) => fmt::run(arguments),
        Command::Lsp(arguments) => lsp::run(arguments),
        Command::Translate(arguments) => translate::run(arguments),
        Command::Completions(arguments) => completions::run(arguments),
    })
}
