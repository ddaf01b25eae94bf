//! Where results and messages go. Nothing here panics when a pipe is closed, as `println!` does.

use std::env;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use anyhow::{Context, Result};

/// Writes a result to standard output, with no newline added.
pub fn print(text: impl Display) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write!(out, "{text}").and_then(|()| out.flush()).context("cannot write to standard output")
}

/// The same, for a command that has more to give, in files or in its exit status, and so goes on
/// when nobody reads any more.
pub fn print_if_read(text: impl Display) -> Result<()> {
    print(text).or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}

/// Writes a line of progress or of summary to standard error.
pub fn tell(text: impl Display) {
    // There is nowhere left to say that standard error is closed.
    _ = writeln!(io::stderr(), "{text}");
}

/// Says why a command could not run.
pub fn complain(error: impl Display) {
    let heading = if uses_color() { "\x1b[31merror\x1b[0m" } else { "error" };
    tell(format_args!("{heading}: {error:#}"));
}

/// Whether messages may be in colour.
pub fn uses_color() -> bool {
    io::stderr().is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

/// Whether a failure is only that the reader of our output has gone.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
