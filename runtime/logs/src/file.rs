//! Reads a whole log, whichever of the two formats it has.

use std::io::{BufRead, Read};

use crate::event::{Event, LogError};
use crate::json::{self, Line};
use crate::line::{MAX_LINE, read_line, trimmed};
use crate::table;
use crate::vocabulary::Vocabulary;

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
