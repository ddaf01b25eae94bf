//! Where results and diagnostics go. Nothing here panics when a pipe is closed, as `println!` does.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result};
use ltlc_compiler::diagnostic::{Diagnostic, Renderer};
use ltlc_compiler::source::Sources;

use crate::Rejected;

/// Writes a result to standard output, with no newline added.
pub fn print(text: impl Display) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write!(out, "{text}").and_then(|()| out.flush()).context("cannot write to standard output")
}

/// Writes a line of progress or of summary to standard error.
pub fn tell(text: impl Display) {
    // There is nowhere left to say that standard error is closed.
    _ = writeln!(io::stderr(), "{text}");
}

/// Says why a command could not run.
pub fn complain(error: &anyhow::Error) {
    let heading = if uses_color() { "\x1b[31merror\x1b[0m" } else { "error" };
    tell(format_args!("{heading}: {error:#}"));
}

/// Draws diagnostics on standard error.
pub fn report(sources: &Sources, diagnostics: &[Diagnostic]) {
    let mut renderer = Renderer::new(sources, uses_color());
    for diagnostic in diagnostics {
        tell(renderer.render(diagnostic));
    }
}

/// Draws diagnostics on standard error, and fails with status 1 if any of them is an error.
pub fn insist(sources: &Sources, diagnostics: &[Diagnostic]) -> Result<()> {
    report(sources, diagnostics);
    if diagnostics.iter().any(Diagnostic::is_error) { Err(Rejected.into()) } else { Ok(()) }
}

/// Writes a file whole or not at all. An existing file keeps its permissions, and a link its target.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, contents.as_ref()).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // Such as /dev/stdout, which must be written to and never replaced.
        return fs::write(path, contents);
    }
    let target =
        if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = target.parent().unwrap_or(&target);
    let mut draft =
        tempfile::Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?;
    draft.write_all(contents)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    Ok(())
}

fn uses_color() -> bool {
    io::stderr().is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}
