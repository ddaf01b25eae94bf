//! Finds a table's header, beneath any titles and notes, or the likeliest reason why there is none.

use std::io::BufRead;

use csv::ByteRecord;
use ltlc_compiler::diagnostic::{list, quote};
use ltlc_compiler::resolve::closest;

use super::cells::{OPEN_QUOTE, reader, text_of, warn_of_hidden_rows};
use super::numbers::is_number;
use crate::event::LogError;
use crate::line::{read_line, trimmed, without_bom};
use crate::step::Value;
use crate::time::Time;
use crate::vocabulary::{Slot, Vocabulary};

/// The most lines of titles and notes above the header, but for comments and blank lines.
const MAX_PREAMBLE: usize = 30;

/// A line read as the header: the name of each column, and what it stands for.
pub(super) struct Header {
    pub delimiter: u8,
    pub columns: Vec<(String, Slot)>,
    /// Whether it ends inside a quote.
    is_open: bool,
}

/// A line that is not the header.
struct Title {
    line: u64,
    text: Vec<u8>,
    header: Header,
    why: String,
}

fn cells(text: &[u8], delimiter: u8) -> (ByteRecord, bool) {
    // A leading tab is an empty first column, and stays.
    let text = without_bom(text).trim_ascii_end();
    let (mut rows, mut row) = (reader(text, delimiter), ByteRecord::new());
    let is_open = rows.read_byte_record(&mut row).unwrap_or(false) && rows.get_ref().is_at_end;
    (row, is_open)
}

impl Header {
    /// Reads up to and including the first row that has all the columns, and counts those lines.
    pub fn find(
        input: &mut impl BufRead,
        line: &mut u64,
        vocabulary: &mut Vocabulary,
    ) -> Result<Header, LogError> {
        let (mut titles, mut next) = (Vec::<Title>::new(), Vec::new());
        let (mut text, mut first, mut tried) = (Vec::new(), 0, 0);
        while tried <= MAX_PREAMBLE && read_line(input, &mut next)? {
            *line += 1;
            first = if text.is_empty() { *line } else { first };
            text.extend(&next);
            let at_line = |message| LogError::Line { line: first, message };
            check_is_table(&next).map_err(|why| at_line(why.to_owned()))?;
            let is_comment = matches!(trimmed(&text), [] | [b'#', ..]);
            tried += usize::from(!is_comment);

            let split = |delimiter| Header::split(&text, delimiter, vocabulary);
            let splits = [b'|', b'\t', b';', b','].map(split).into_iter();
            let splits = splits.collect::<Result<Vec<_>, _>>().map_err(at_line)?;
            let may_go_on = splits.iter().any(|split| split.is_open);
            let best = |split: &Header| (split.known(), split.columns.len());
            let header = splits.into_iter().max_by_key(best).expect("there are four");
            let checked = header.check(vocabulary);
            if !is_comment && (header.is_open || checked.is_err() && may_go_on) {
                continue;
            }
            let below = input.fill_buf()?.split(|&byte| byte == b'\n').next().unwrap_or_default();
            let places = header.place_names(&titles, &text_of(below));
            match checked {
                Ok(()) if places.is_none() => {
                    vocabulary.warnings.line = Some(first);
                    return header.adopt(&text, &titles, vocabulary);
                }
                _ if let Some(error) = places => return Err(error),
                Err(why)
                    if header
                        .columns
                        .iter()
                        .any(|(name, _)| name.eq_ignore_ascii_case("labels")) =>
                {
                    return Err(at_line(format!(
                        "{why}; a table has a column for each label, not a list"
                    )));
                }
                _ if is_comment && header.known() == 0 => text.clear(),
                why => {
                    let (text, why) = (std::mem::take(&mut text), why.err().unwrap_or_default());
                    tried += usize::from(is_comment);
                    titles.push(Title { line: first, text, header, why });
                }
            }
        }
        let rank = |title: &&Title| (title.header.known(), title.header.columns.len());
        let (line, message) = match titles.iter().rev().max_by_key(rank) {
            _ if !text.is_empty() => (first, OPEN_QUOTE.to_owned()),
            Some(Title { line, text, why, .. }) if str::from_utf8(text).is_err() => (
                *line,
                format!(
                    "this is not UTF-8 text but perhaps Latin-1, so {why}; save it as CSV UTF-8"
                ),
            ),
            Some(Title { line, why, .. }) => (*line, why.clone()),
            None => (*line, "the table has no header".to_owned()),
        };
        Err(LogError::Line { line, message })
    }

    fn split(text: &[u8], delimiter: u8, vocabulary: &mut Vocabulary) -> Result<Header, String> {
        // NumPy writes the header as a comment.
        let (row, is_open) = cells(text.strip_prefix(b"# ").unwrap_or(text), delimiter);
        let column = |name| Ok((text_of(name).into_owned(), vocabulary.slot(&text_of(name))?));
        let columns = row.iter().map(column).collect::<Result<_, String>>()?;
        Ok(Header { delimiter, columns, is_open })
    }

    fn known(&self) -> usize {
        self.columns
            .iter()
            .filter(|(_, slot)| !matches!(slot, Slot::Unknown | Slot::Near(_)))
            .count()
    }

    fn check(&self, vocabulary: &Vocabulary) -> Result<(), String> {
        let Vocabulary { formulas, labels, fields, timing, time_slot, .. } = vocabulary;
        let named = |slot| {
            self.columns.iter().filter(move |(_, its)| *its == slot).map(|(name, _)| quote(name))
        };
        let labels = labels.iter().map(|&label| (formulas.name(label), Slot::Label(label)));
        let fields = fields.iter().enumerate().map(|(at, (name, _))| (&**name, Slot::Field(at)));
        let time = timing.is_needed().then_some((timing.name(), *time_slot));
        let mut missing = Vec::new();
        for (name, slot) in labels.chain(fields).chain(time) {
            match named(slot).count() {
                0 => missing.push((name, slot)),
                1 => {}
                _ => {
                    let columns = list(named(slot), "and");
                    return Err(format!(
                        "the columns {columns} are both {}; remove one",
                        quote(name)
                    ));
                }
            }
        }
        let Some(&(first, slot)) = missing.first() else { return Ok(()) };
        let others =
            self.columns.iter().filter(|(_, slot)| matches!(slot, Slot::Unknown | Slot::Near(_)));
        let hint = match (closest(first, others.map(|(name, _)| name.as_str())), slot) {
            (_, Slot::Time) => "; name the column of times with `--time`".to_owned(),
            (Some(close), _) => format!("; if {} is {}, rename it", quote(close), quote(first)),
            (None, Slot::Label(_)) => {
                "; each label needs its own, and place names in cells are not read".to_owned()
            }
            (None, _) => String::new(),
        };
        let missing = list(missing.iter().take(20).map(|(name, _)| quote(name)), "or");
        Err(format!("the header has no column for {missing}{hint}"))
    }

    /// The error, if this line is a row of a table that has the names of labels in its cells.
    fn place_names(&self, titles: &[Title], below: &str) -> Option<LogError> {
        let is_label = |(_, slot): &(String, Slot)| matches!(slot, Slot::Label(_));
        let is_datum =
            |(name, _): &(String, Slot)| is_number(name.as_bytes()) || Time::parse(name, 1).is_ok();
        let column = self.columns.iter().position(is_label)?;
        let is_as_wide = |title: &&Title| {
            let columns = &title.header.columns;
            columns.len() == self.columns.len() && !columns[column].0.is_empty()
        };
        let mut above = titles.iter().filter(is_as_wide);
        let top = above.next().filter(|top| !is_label(&top.header.columns[column]))?;
        let is_name = |cell: &str| {
            cell.starts_with(char::is_alphabetic) && Value::Text(cell).truth().is_none()
        };
        let is_row = self.columns.iter().any(is_datum)
            || self.columns.len() == 1 && is_name(below)
            || above.any(|title| is_label(&title.header.columns[column]));
        let (name, label) = (quote(&top.header.columns[column].0), quote(&self.columns[column].0));
        is_row.then(|| LogError::Line {
            line: top.line,
            message: format!(
                "the column {name} has place names such as {label} in its cells; a table needs a \
                 column of 1 and 0 for each label"
            ),
        })
    }

    /// Takes this for the header, once it is sure that no step is passed over on the way to it.
    fn adopt(
        mut self,
        text: &[u8],
        titles: &[Title],
        vocabulary: &mut Vocabulary,
    ) -> Result<Header, LogError> {
        let is_row = |title: &&Title| {
            self.rows_within(&cells(&title.text, self.delimiter).0, vocabulary) > 0
        };
        if let Some(title) = titles.iter().find(is_row) {
            let message = "this looks like a row, but the header is below it".to_owned();
            return Err(LogError::Line { line: title.line, message });
        }
        let spans_lines = text.trim_ascii().contains(&b'\n');
        if spans_lines && self.rows_within(&cells(text, self.delimiter).0, vocabulary) > 0 {
            warn_of_hidden_rows(vocabulary);
        }
        // A column is no slip for a name that has a column too.
        let present: Vec<_> = self.columns.iter().map(|&(_, slot)| slot).collect();
        for (_, slot) in &mut self.columns {
            if let Slot::Near(known) = *slot {
                let meant = vocabulary.slot(&vocabulary.significant[known].clone());
                if meant.is_ok_and(|meant| present.contains(&meant)) {
                    *slot = Slot::Unknown;
                }
            }
        }
        Ok(self)
    }

    /// How many of the lines of `row` would pass for rows of this table if it had no quotes.
    pub fn rows_within(&self, row: &ByteRecord, vocabulary: &Vocabulary) -> usize {
        let is_row = |line: &&[u8]| {
            let mut cells = line.split(|&byte| byte == self.delimiter);
            let mut fitting = self.columns.iter().filter_map(|(_, slot)| {
                let cell = cells.next().unwrap_or_default();
                match slot {
                    Slot::Label(label) if vocabulary.labels.contains(label) => {
                        Some(Value::Text(&text_of(cell)).truth().is_some())
                    }
                    Slot::Field(_) => Some(is_number(cell)),
                    _ => None,
                }
            });
            fitting.next() == Some(true) && fitting.all(|fits| fits)
        };
        let text = row.iter().collect::<Vec<_>>().join(&self.delimiter);
        text.split(|&byte| byte == b'\n').filter(is_row).count()
    }
}

fn check_is_table(line: &[u8]) -> Result<(), &'static str> {
    match trimmed(line) {
        _ if line.contains(&0) => {
            Err("this is not UTF-8 text but perhaps UTF-16; save it as UTF-8")
        }
        text if text.contains(&b'\r') => {
            Err("its lines end in a lone carriage return; save it as CSV UTF-8")
        }
        [b'[', b'{', ..] => Err(crate::json::IS_ARRAY),
        [b'{', b'"', ..] => {
            Err("this is JSON, but a line above it is neither JSON nor a `#` comment")
        }
        _ => Ok(()),
    }
}
