//! Reads a robot's own account of its run: lines of JSON, or a CSV table.
//!
//! Whatever a spec needs must be there, and must agree with the rest of its step. Nothing that is
//! missing or unreadable is taken for false: it is an error, and what is merely doubtful a warning.

mod clock;
mod json;
mod names;
mod sampler;
mod step;
mod table;
mod time;
mod vocabulary;
mod warnings;

use std::io::{self, BufRead, Read};

use ltlc_compiler::alphabet::Letter;

pub use clock::{Clock, TimeField, Timing};
pub use json::{Line, Prices};
pub use sampler::Sampler;
pub use step::{Step, Value};
pub use time::Time;
pub use vocabulary::{Doubts, Vocabulary};
pub use warnings::Warnings;

/// The longest line that is read.
pub const MAX_LINE: usize = 16 << 20;

/// The labels at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// What holds, with implied labels filled in. It obeys the rules.
    pub letter: Letter,
    /// When, if the log says.
    pub time: Option<Time>,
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

/// Puts the next line of `input`, with its end, in `line`, and says whether there was one. Only
/// just over [`MAX_LINE`] bytes of it are kept.
pub fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    input.by_ref().take(MAX_LINE as u64 + 1).read_until(b'\n', line)?;
    if line.len() > MAX_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(!line.is_empty())
}

fn without_bom(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}

fn trimmed(line: &[u8]) -> &[u8] {
    without_bom(line).trim_ascii()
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

/// Passes each event of a log to `take`, as soon as its line has come. The first line that is no
/// comment tells JSON from CSV. An error from `take` is put down to the line at hand.
pub fn read(
    mut input: impl BufRead,
    vocabulary: &mut Vocabulary,
    mut take: impl FnMut(Event, &mut Vocabulary) -> Result<(), String>,
) -> Result<(), LogError> {
    let (mut text, mut line, mut is_json) = (Vec::new(), 0, false);
    // The header of a table may be written as a comment.
    let (mut comments, mut before_comments) = (Vec::new(), 0);
    while read_line(&mut input, &mut text)? {
        line += 1;
        let at_line = |message| LogError::Line { line, message };
        match trimmed(&text) {
            [] | [b'#', ..] | [b'/', b'/', ..] => {
                if is_json || comments.len() > MAX_LINE {
                    (comments, before_comments) = (Vec::new(), line);
                } else {
                    comments.extend(&text);
                }
                continue;
            }
            [b'{', ..] => is_json = true,
            _ if is_json => {}
            [b'[', rest @ ..] if matches!(rest.trim_ascii(), [] | [b'{' | b'[' | b']', ..]) => {
                return Err(at_line(json::IS_ARRAY.to_owned()));
            }
            _ => {
                comments.extend(&text);
                let input = comments.as_slice().chain(input);
                line = table::read(input, before_comments, vocabulary, &mut take)?;
                break;
            }
        }
        vocabulary.warnings.line = Some(line);
        let mut pass_on = || {
            let Line { record, reset, objection, .. } = vocabulary.parse(&text)?;
            objection.map_or(Ok(()), Err)?;
            if reset {
                take(Event::Reset, vocabulary)?;
            }
            record.map_or(Ok(()), |record| take(Event::Record(&record), vocabulary))
        };
        pass_on().map_err(at_line)?;
    }
    vocabulary.warnings.line = None;
    take(Event::End, vocabulary).map_err(|message| LogError::Line { line: line.max(1), message })
}
