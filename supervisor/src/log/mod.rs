//! Reads a robot's own account of its run: lines of JSON, or a CSV table.
//!
//! Whatever a spec needs must be there. A name that differs from the spec's only by case or spaces
//! is taken for it, and one that is missing is an error: neither is ever read as false.

mod clock;
mod json;
mod table;
mod vocabulary;

use std::io::{self, BufRead, Read};

use ltlc_compiler::alphabet::Letter;

pub use clock::{Sampler, Time};
pub use json::{Line, Prices};
pub use vocabulary::Vocabulary;

/// The longest line that is read.
pub const MAX_LINE: usize = 16 << 20;

const TRUE: [&str; 10] = ["1", "true", "t", "yes", "y", "on", "wahr", "vrai", "verdadero", "vero"];
const FALSE: [&str; 9] = ["0", "false", "f", "no", "n", "off", "falsch", "faux", "falso"];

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

/// What a word says of a label, if it is one that programs and spreadsheets write for that.
pub fn truth(word: &str) -> Option<bool> {
    let is_among = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    match word {
        "0" | "1" => Some(word == "1"),
        _ if is_among(&TRUE) => Some(true),
        _ => is_among(&FALSE).then_some(false),
    }
}

fn trimmed(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

/// What a log says next.
pub enum Event<'a> {
    /// These labels hold.
    Record(&'a Record),
    /// The run is over, and another begins.
    Reset,
}

/// Passes each event of a log to `take`, as soon as its line has come. The first character tells
/// JSON from CSV. An error from `take` is put down to the line at hand.
pub fn read(
    mut input: impl BufRead,
    vocabulary: &mut Vocabulary,
    mut take: impl FnMut(Event) -> Result<(), String>,
) -> Result<(), LogError> {
    let (mut text, mut line, mut is_json) = (Vec::new(), 0, false);
    while read_line(&mut input, &mut text)? {
        line += 1;
        match trimmed(&text).first() {
            None => continue,
            Some(b'{') => is_json = true,
            Some(_) if is_json => {}
            Some(_) => {
                return table::read(text.as_slice().chain(input), line - 1, vocabulary, take);
            }
        }
        let mut pass_on = || {
            let Line { record, reset, .. } = vocabulary.parse(&text)?;
            if reset {
                take(Event::Reset)?;
            }
            record.map_or(Ok(()), |record| take(Event::Record(&record)))
        };
        pass_on().map_err(|message| LogError::Line { line, message })?;
    }
    Ok(())
}
