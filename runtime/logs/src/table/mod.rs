//! A log as a CSV table, a column for each label and field, as programs and spreadsheets save it.

mod cells;
mod header;
mod numbers;

use std::borrow::Cow;
use std::io::{self, BufRead};

use csv::ByteRecord;
use ltlc_compiler::diagnostic::quote;

use crate::event::{Event, LogError, Record};
use crate::line::MAX_LINE;
use crate::step::{Step, Value};
use crate::vocabulary::{Slot, Vocabulary};
use cells::{OPEN_QUOTE, reader, text_of, warn_of_hidden_rows};
use header::Header;
use numbers::Numbers;

/// Reads a table, of which `line` lines are behind us, and returns the number of its last row.
pub(super) fn read(
    mut input: impl BufRead,
    mut line: u64,
    vocabulary: &mut Vocabulary,
    mut take: impl FnMut(Event, &mut Vocabulary) -> Result<(), String>,
) -> Result<u64, LogError> {
    let header = Header::find(&mut input, &mut line, vocabulary)?;
    let mut rows = reader(input, header.delimiter);
    let mut table =
        Table { numbers: Numbers::new(header.delimiter), header, above: ByteRecord::new() };
    let (mut row, mut ended, mut last) = (ByteRecord::new(), 0, line);
    while rows.read_byte_record(&mut row).map_err(io::Error::from)? {
        // With a line feed as the only end of a row, the parser has just passed this one's.
        let (before, source) = (ended, rows.get_ref());
        ended = rows.position().line() - 1;
        let breaks = match ended - before {
            1 if !source.is_at_end => 0,
            _ => row.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64,
        };
        last = line + ended - breaks + u64::from(source.is_at_end);
        let at_line = |message| LogError::Line { line: last, message };
        if source.input.limit() == 0 {
            let megabytes = MAX_LINE >> 20;
            return Err(at_line(format!(
                "the row is longer than {megabytes} MB; is a quote left open?"
            )));
        } else if source.is_at_end {
            return Err(at_line(OPEN_QUOTE.to_owned()));
        }
        rows.get_mut().input.set_limit(MAX_LINE as u64);
        vocabulary.warnings.line = Some(last);
        if breaks > 0 && table.header.rows_within(&row, vocabulary) > 1 {
            warn_of_hidden_rows(vocabulary);
        }
        if row.iter().any(|cell| !cell.trim_ascii().is_empty()) {
            let record = table.record(&row, vocabulary).map_err(at_line)?;
            take(Event::Record(&record), vocabulary).map_err(at_line)?;
            std::mem::swap(&mut table.above, &mut row);
        }
    }
    Ok(last)
}

struct Table {
    header: Header,
    numbers: Numbers,
    /// The row before this one.
    above: ByteRecord,
}

impl Table {
    fn record(&mut self, row: &ByteRecord, vocabulary: &mut Vocabulary) -> Result<Record, String> {
        let columns = &self.header.columns;
        let count = || format!("the row has {} cells, and the header {}", row.len(), columns.len());
        if row.iter().skip(columns.len()).any(|cell| !cell.trim_ascii().is_empty()) {
            return Err(count());
        }
        let mut step = Step::new(vocabulary);
        for (index, (name, slot)) in columns.iter().enumerate() {
            if matches!(slot, Slot::Unknown | Slot::Unused) {
                continue;
            }
            let cell = text_of(row.get(index).unwrap_or_default());
            let (vocabulary, is_time) = (&*step.vocabulary, *slot == step.vocabulary.time_slot);
            let is_decisive = |low: f64, high: f64| match *slot {
                _ if is_time && vocabulary.timing.period.is_some() => true,
                Slot::Field(field) => vocabulary.fields[field]
                    .1
                    .iter()
                    .any(|test| test.holds(low) != test.holds(high)),
                _ => false,
            };
            let text = match self.numbers.plain(&cell, row, is_decisive) {
                Ok(text) => text,
                Err(why)
                    if matches!(slot, Slot::Field(_))
                        || is_time && vocabulary.timing.is_needed() =>
                {
                    return Err(format!("{} is {}, {why}", quote(name), quote(&cell)));
                }
                Err(_) => Cow::Borrowed(&*cell),
            };
            if is_time {
                step.date(&text)?;
            }
            let is_needed = match *slot {
                Slot::Label(label) => text.is_empty() && step.vocabulary.labels.contains(&label),
                _ => matches!(slot, Slot::Field(_)),
            };
            if !text.is_empty() {
                step.fill(*slot, name, Value::Text(&text))?;
            } else if is_needed {
                return Err(format!(
                    "{} is empty; an empty cell is not taken for false, for 0 or for the value above \
                     it, so fill it in",
                    quote(name)
                ));
            }
        }
        let record = step.record();
        step.take_objection().map_or(Ok(()), Err)?;
        // A row may leave out a note at its end. If it lacks a number, its cells may have shifted.
        let is_number =
            |cell| Value::Text(&text_of(cell)).truth().is_some() || numbers::is_number(cell);
        if self.above.iter().skip(row.len()).any(is_number) {
            vocabulary.warnings.add("short row", || count() + "; is one missing in the middle?");
        }
        record
    }
}
