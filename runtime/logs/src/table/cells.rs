//! Splits the text of a table into rows and cells.

use std::borrow::Cow;
use std::io::{self, Read};

use csv::ReaderBuilder;

use crate::line::MAX_LINE;
use crate::vocabulary::Vocabulary;

pub(super) const OPEN_QUOTE: &str = "a quote is opened here and never closed";

/// The input of the parser, which ends in a line feed. So the parser meets the end in mid-row only
/// inside a quote, which it would pass over in silence.
pub(super) struct Source<R> {
    pub input: io::Take<io::Chain<R, &'static [u8]>>,
    pub is_at_end: bool,
}

impl<R: Read> Read for Source<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect(|&length| self.is_at_end = length == 0)
    }
}

pub(super) fn reader<R: Read>(input: R, delimiter: u8) -> csv::Reader<Source<R>> {
    let input = input.chain(&b"\n"[..]).take(MAX_LINE as u64);
    ReaderBuilder::new()
        .delimiter(delimiter)
        .terminator(csv::Terminator::Any(b'\n'))
        .has_headers(false)
        .flexible(true)
        .from_reader(Source { input, is_at_end: false })
}

pub(super) fn text_of(cell: &[u8]) -> Cow<'_, str> {
    match String::from_utf8_lossy(cell) {
        Cow::Borrowed(text) => text.trim().trim_matches('"').into(),
        Cow::Owned(text) => text.trim().trim_matches('"').to_owned().into(),
    }
}

pub(super) fn warn_of_hidden_rows(vocabulary: &mut Vocabulary) {
    vocabulary.warnings.add("hidden rows", || {
        "a quoted cell spans lines that look like rows, and they are not read as steps; is the \
         quote a stray one?"
            .to_owned()
    });
}
