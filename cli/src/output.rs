//! Where results and diagnostics go.

use std::path::Path;

use anyhow::{Result, ensure};
use ltlc_compiler::diagnostic::{Diagnostic, Renderer};
use ltlc_compiler::source::Sources;
use ltlc_io::{Rejected, uses_color};

pub use ltlc_io::{complain, print, print_if_read, tell, write_file};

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

/// Fails if writing `outputs` would destroy one of `inputs`, a source or a world, or each other.
pub fn check_harmless<'a>(
    outputs: impl IntoIterator<Item = &'a Path>,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let (inputs, mut earlier): (Vec<_>, Vec<_>) =
        (inputs.into_iter().map(real).collect(), Vec::new());
    // A device, such as /dev/null, takes any number.
    for path in outputs.into_iter().filter(|path| path.is_file() || !path.exists()) {
        let is_handwritten = path.extension().is_some_and(|end| end == "ltl" || end == "toml");
        ensure!(
            !(path.exists() && (is_handwritten || inputs.contains(&real(path)))),
            "this would overwrite {}, which is a source, a world or another input; name another file",
            path.display()
        );
        ensure!(!earlier.contains(&real(path)), "{} is named for two outputs", path.display());
        earlier.push(real(path));
    }
    Ok(())
}
