//! How every ltlc program prints, reads and writes files, and exits.

mod console;
mod files;

use std::process::ExitCode;

pub use console::{complain, is_closed_pipe, print, print_if_read, tell, uses_color};
pub use files::{check_writable, read_regular, read_text, write_file};

/// The input has errors or has failed its test, and the user has been told. Any other failure is
/// wrong usage, or a command that could not run.
#[derive(Debug, thiserror::Error)]
#[error("the input has errors")]
pub struct Rejected;

/// Tells the user what is wrong with the input, and returns [`Rejected`].
pub fn rejection(why: impl std::fmt::Display) -> anyhow::Error {
    complain(why);
    Rejected.into()
}

/// Runs a program's command, and returns its exit status. An error is printed, unless it has been
/// reported already or is a closed pipe.
pub fn run(command: impl FnOnce() -> anyhow::Result<()>) -> ExitCode {
    // With this signal caught, a write past the limit on a file's size fails as any other does.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    let Err(error) = command() else { return ExitCode::SUCCESS };
    if error.is::<Rejected>() {
        ExitCode::from(1)
    } else if is_closed_pipe(&error) {
        ExitCode::SUCCESS
    } else {
        complain(error);
        ExitCode::from(2)
    }
}
