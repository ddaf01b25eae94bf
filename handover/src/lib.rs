//! What `ltlc` and `ltlc-runtime` have to agree on.
//!
//! Linking libtorch would slow down every start of `ltlc`. So `ltlc` parses the command line,
//! compiles the source and reports its errors, and only then becomes `ltlc-runtime`, whose
//! arguments are the [`VERSION`] and an open file that holds a [`Request`].

mod console;
mod files;
mod options;

use std::process::ExitCode;

use serde::{Deserialize, Serialize};

pub use console::{complain, is_closed_pipe, print, print_if_read, tell, uses_color};
pub use files::{check_writable, read_regular, read_text, write_file};
pub use options::{Avoid, ExecOptions, TrainOptions};

/// The version of both programs. The runtime serves only its own.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Work for the runtime.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// `ltlc exec`.
    Exec {
        /// The text of a plan file with a simulated world, and just the specs to run.
        plan: String,
        /// How to run them.
        options: Box<ExecOptions>,
    },
    /// `ltlc env --serve`.
    Serve(WorldText),
    /// `ltlc train`.
    Train {
        /// Where to train.
        world: WorldText,
        /// How to train.
        options: TrainOptions,
    },
}

/// A simulated world.
#[derive(Debug, Serialize, Deserialize)]
pub struct WorldText {
    /// Its name.
    pub name: String,
    /// The text of its file.
    pub source: String,
}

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
