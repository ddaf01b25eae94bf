//! What reading a log yields.

use std::io;

use ltlc_compiler::alphabet::Letter;

use crate::time::Time;

/// The labels at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// What holds, with implied labels filled in. It obeys the rules.
    pub letter: Letter,
    /// When, if the log says.
    pub time: Option<Time>,
}

/// What a log says next.
pub enum Event<'a> {
    /// These labels hold.
    Record(&'a Record),
    /// The run is over, and another begins.
    Reset,
    /// The log is over.
    End,
}

/// Why a log cannot be read to its end.
#[derive(Debug, thiserror::Error)]
pub enum LogError {
    /// A line is wrong.
    #[error("line {line}: {message}")]
    Line {
        /// Its number, from 1.
        line: u64,
        /// What is wrong with it.
        message: String,
    },
    /// The input failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}
