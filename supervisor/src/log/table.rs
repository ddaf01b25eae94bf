//! A log as a CSV table, a column for each label and field, as programs and spreadsheets save it.

use std::io::{BufRead, Read};

use csv::{ByteRecord, ReaderBuilder};
use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::diagnostic::{list, quote};
use ltlc_compiler::resolve::closest;

use super::vocabulary::Slot;
use super::{Event, LogError, MAX_LINE, Record, Time, Vocabulary, read_line, trimmed, truth};

/// The most lines of titles and notes above the header.
const MAX_PREAMBLE: u64 = 30;

fn reader<R: Read>(input: R, delimiter: u8) -> csv::Reader<R> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .terminator(csv::Terminator::Any(b'\n'))
        .has_headers(false)
        .flexible(true)
        .from_reader(input)
}

/// The header row: the name of each column, and what it stands for.
struct Header {
    delimiter: u8,
    columns: Vec<(String, Option<Slot>)>,
    has_decimal_commas: bool,
    /// Whether a number such as 1.234 has been read, which decimal commas would make a thousand.
    has_doubtful_point: bool,
}

impl Header {
    /// `line` as a header, split in the way that makes the most names known.
    fn read(line: &[u8], vocabulary: &mut Vocabulary) -> Result<Header, String> {
        let mut split = |delimiter| -> Result<Header, String> {
            let mut row = ByteRecord::new();
            reader(trimmed_end(line), delimiter)
                .read_byte_record(&mut row)
                .map_err(|e| e.to_string())?;
            let names = row
                .iter()
                .map(|name| String::from_utf8_lossy(name).trim().trim_matches('"').to_owned());
            let columns = names.map(|name| Ok((name.clone(), vocabulary.slot(&name)?)));
            Ok(Header {
                delimiter,
                columns: columns.collect::<Result<_, String>>()?,
                has_decimal_commas: false,
                has_doubtful_point: false,
            })
        };
        let splits = [split(b'|')?, split(b'\t')?, split(b';')?, split(b',')?];
        Ok(splits.into_iter().max_by_key(Header::known).expect("there are four"))
    }

    fn known(&self) -> usize {
        self.columns.iter().filter(|(_, slot)| slot.is_some()).count()
    }

    fn check(&self, vocabulary: &Vocabulary) -> Result<(), String> {
        let named = |slot| {
            self.columns
                .iter()
                .filter(move |(_, its)| *its == Some(slot))
                .map(|(name, _)| quote(name))
        };
        let labels = vocabulary
            .labels
            .iter()
            .map(|&label| (vocabulary.formulas.name(label), Slot::Label(label)));
        let fields =
            vocabulary.fields().enumerate().map(|(index, name)| (name, Slot::Field(index)));
        let mut missing = Vec::new();
        for (name, slot) in
            labels.chain(fields).chain(vocabulary.needs_time.then_some(("time", Slot::Time)))
        {
            match named(slot).count() {
                0 => missing.push(name),
                1 => {}
                _ => {
                    return Err(format!(
                        "the columns {} are both {}; remove one",
                        list(named(slot), "and"),
                        quote(name)
                    ));
                }
            }
        }
        let Some(first) = missing.first() else { return Ok(()) };
        let others =
            self.columns.iter().filter(|(_, slot)| slot.is_none()).map(|(name, _)| name.as_str());
        let hint = closest(first, others)
            .map(|close| format!("; if {} is {}, rename it", quote(close), quote(first)));
        let missing = list(missing.iter().take(20).map(|name| quote(name)), "or");
        Err(format!("the header has no column for {missing}{}", hint.unwrap_or_default()))
    }

    fn number(&mut self, cell: &str) -> Option<f64> {
        let is_thousands = |mark| {
            let groups = cell.trim_start_matches('-').split_once(mark);
            groups.is_some_and(|(head, tail)| {
                (1..4).contains(&head.len()) && head != "0" && tail.len() == 3
            })
        };
        let number = match cell.contains(',') {
            true if self.delimiter != b';' && !self.has_decimal_commas && is_thousands(',') => {
                return None;
            }
            true if self.has_doubtful_point => return None,
            true => cell.replace(',', ".").parse().inspect(|_| self.has_decimal_commas = true),
            false if self.has_decimal_commas && is_thousands('.') => return None,
            false => {
                self.has_doubtful_point |= is_thousands('.');
                cell.parse()
            }
        };
        number.ok().filter(|number: &f64| number.is_finite())
    }

    fn truth(&mut self, cell: &str) -> Option<bool> {
        let as_number = |number: f64| (number == 0.0 || number == 1.0).then_some(number == 1.0);
        truth(cell).or_else(|| as_number(self.number(cell)?))
    }

    fn record(&mut self, row: &ByteRecord, vocabulary: &mut Vocabulary) -> Result<Record, String> {
        if row.iter().skip(self.columns.len()).any(|cell| !cell.trim_ascii().is_empty()) {
            return Err(format!(
                "the row has {} cells, and the header {}",
                row.len(),
                self.columns.len()
            ));
        }
        let (mut holding, mut values, mut time) =
            (Letter::new(), vec![None; vocabulary.fields.len()], None);
        for index in 0..self.columns.len() {
            let Some(slot) = self.columns[index].1 else { continue };
            let cell = String::from_utf8_lossy(row.get(index).unwrap_or_default());
            let cell = cell.trim().trim_matches('"');
            let wrong = |header: &Header, what| {
                let found = if cell.is_empty() { "empty".to_owned() } else { quote(cell) };
                format!("{} is {found}, and must be {what}", quote(&header.columns[index].0))
            };
            match slot {
                Slot::Label(label) => match self.truth(cell) {
                    Some(true) => _ = holding.insert(label),
                    None if vocabulary.labels.contains(&label) => {
                        return Err(wrong(self, "true or false, or 1 or 0"));
                    }
                    _ => {}
                },
                Slot::Field(field) => {
                    let what = "a plain number, with no unit, nothing that could mark thousands, and the same decimal mark as the rest";
                    values[field] = Some(self.number(cell).ok_or_else(|| wrong(self, what))?);
                }
                Slot::Time => {
                    time = self.number(cell).map(Time::Seconds).or_else(|| Time::parse(cell))
                }
            }
        }
        if vocabulary.needs_time && time.is_none() {
            return Err(Time::NEEDED.to_owned());
        }
        Ok(Record { letter: vocabulary.letter(holding, &values)?, time })
    }
}

/// A leading tab is an empty first column, and stays.
fn trimmed_end(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_end()
}

/// Reads a table, of which `line` lines are behind us.
pub(super) fn read(
    mut input: impl BufRead,
    mut line: u64,
    vocabulary: &mut Vocabulary,
    mut take: impl FnMut(Event) -> Result<(), String>,
) -> Result<(), LogError> {
    // The header is the first row with all the columns. Failing that, the nearest miss is blamed.
    let (mut text, mut nearest) = (Vec::new(), None::<(usize, LogError)>);
    let first = line + 1;
    let mut header = loop {
        if line >= MAX_PREAMBLE && nearest.is_some() || !read_line(&mut input, &mut text)? {
            return nearest.map_or(Ok(()), |(_, error)| Err(error));
        }
        line += 1;
        let at_line = |message| LogError::Line { line, message };
        if text.contains(&0) {
            return Err(at_line("this is not UTF-8 text; save it as CSV UTF-8".to_owned()));
        } else if trimmed(&text).contains(&b'\r') {
            return Err(at_line(
                "its lines end in a lone carriage return; save it as CSV UTF-8".to_owned(),
            ));
        }
        if [&b"{\""[..], b"[{"].iter().any(|json| trimmed(&text).starts_with(json)) {
            let message = "a log in JSON has one object on each line, and nothing else".to_owned();
            return Err(LogError::Line { line: first, message });
        }
        let header = Header::read(&text, vocabulary).map_err(at_line)?;
        match header.check(vocabulary) {
            Ok(()) => break header,
            Err(why)
                if header.columns.iter().any(|(name, _)| name.eq_ignore_ascii_case("labels")) =>
            {
                return Err(at_line(format!(
                    "{why}; a table has a column for each label, not a list"
                )));
            }
            Err(why) if nearest.as_ref().is_none_or(|(known, _)| header.known() > *known) => {
                nearest = Some((header.known(), at_line(why)));
            }
            Err(_) => {}
        }
    };

    // With a line feed as the only end of a row, the parser's count of lines is that of the row
    // just read; the extra one at the end makes that true of the last row too.
    let input = input.chain(&b"\n"[..]).take(MAX_LINE as u64);
    let (mut rows, mut row) = (reader(input, header.delimiter), ByteRecord::new());
    while rows.read_byte_record(&mut row).map_err(std::io::Error::from)? {
        let line = line + rows.position().line() - 1;
        let at_line = |message| LogError::Line { line, message };
        if rows.get_ref().limit() == 0 {
            return Err(at_line(format!(
                "the row is longer than {} MB; is a quote left open?",
                MAX_LINE >> 20
            )));
        }
        rows.get_mut().set_limit(MAX_LINE as u64);
        if row.iter().any(|cell| !cell.trim_ascii().is_empty()) {
            header
                .record(&row, vocabulary)
                .and_then(|record| take(Event::Record(&record)))
                .map_err(at_line)?;
        }
    }
    Ok(())
}
