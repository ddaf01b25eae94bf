//! Where results and diagnostics go.

use anyhow::Result;
use ltlc_compiler::diagnostic::{Diagnostic, Renderer};
use ltlc_compiler::source::Sources;
use ltlc_handover::{Rejected, uses_color};

pub use ltlc_handover::{complain, print, print_if_read, tell, write_file};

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
