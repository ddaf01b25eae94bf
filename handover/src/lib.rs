//! What `ltlc` and `ltlc-runtime` have to agree on.
//!
//! Linking libtorch would slow down every start of `ltlc`. So `ltlc` parses the command line,
//! compiles the source and reports its errors, and only then becomes `ltlc-runtime`, whose arguments
//! are the [`VERSION`] and a temporary file that holds a [`Request`].

mod console;
mod files;
mod options;

use std::process::ExitCode;

use serde::{Deserialize, Serialize};

pub use console::{complain, is_closed_pipe, print, tell, uses_color};
pub use files::write_file;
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
    /// `ltlc env --serve`, with the name of a simulated world and the text of its file.
    Serve(String, String),
    /// `ltlc train`.
    Train {
        /// The name of a simulated world, and the text of its file.
        world: (String, String),
        /// How to train.
        options: TrainOptions,
    },
}

/// The input has errors or has failed its test, and the user has been told. Any other failure is
/// wrong usage, or a command that could not run.
#[derive(Debug, thiserror::Error)]
#[error("the input has errors")]
pub struct Rejected;

/// The exit status for the result of a command. An error is printed, unless it has been reported
/// already or is a closed pipe.
pub fn exit_status(result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error.is::<Rejected>() {
        ExitCode::from(1)
    } else if is_closed_pipe(&error) {
        ExitCode::SUCCESS
    } else {
        complain(&error);
        ExitCode::from(2)
    }
}
