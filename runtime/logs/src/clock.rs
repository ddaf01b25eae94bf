//! The time that passes in a run: which field has it, in what unit, and whether it makes sense.

use std::fmt;
use std::str::FromStr;

use ltlc_compiler::diagnostic::{list, quote};

use crate::time::{DAY, Form, HOUR, SECOND, Time};
use crate::warnings::Warnings;

const UNITS: [(&str, i64); 7] = [
    ("ns", 1),
    ("us", 1_000),
    ("ms", 1_000_000),
    ("s", SECOND),
    ("min", 60 * SECOND),
    ("h", HOUR),
    ("d", DAY),
];

/// Seconds from 1970 do not reach this for three thousand years; milliseconds passed it in 1973.
const MOST_SECONDS: i128 = 100_000_000_000;

/// A spreadsheet's numbers for the days from 1982 to 2064.
const DAY_NUMBERS: std::ops::Range<i128> = 30_000..60_000;

/// The most periods between two lines.
const MAX_GAP: f64 = 1e7;

/// `FIELD[:UNIT]`: the field that has a log's time, and the unit of its numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct TimeField {
    name: String,
    unit: Option<(&'static str, i64)>,
}

impl FromStr for TimeField {
    type Err = String;

    fn from_str(text: &str) -> Result<TimeField, String> {
        let (name, unit) = text.rsplit_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
        let find = |unit| {
            UNITS.into_iter().find(|&(known, _)| known == unit).ok_or_else(|| {
                format!("the unit must be {}", list(UNITS.map(|(unit, _)| quote(unit)), "or"))
            })
        };
        match name {
            "" => Err("name the field, as in `time:ms`".to_owned()),
            _ => Ok(TimeField { name: name.to_owned(), unit: unit.map(find).transpose()? }),
        }
    }
}

impl fmt::Display for TimeField {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.name, self.unit.map_or("s", |(unit, _)| unit))
    }
}

/// How the time of a log is read and used.
#[derive(Clone, Debug, Default)]
pub struct Timing {
    /// The seconds from one step to the next. With none, each line is a step.
    pub period: Option<f64>,
    /// Where the time is, if not in `time` as seconds.
    pub field: Option<TimeField>,
}

impl Timing {
    pub(crate) fn name(&self) -> &str {
        self.field.as_ref().map_or("time", |field| &field.name)
    }

    fn stated_unit(&self) -> Option<i64> {
        Some(self.field.as_ref()?.unit?.1)
    }

    /// The nanoseconds that a time of 1 stands for.
    pub(crate) fn unit(&self) -> i64 {
        self.stated_unit().unwrap_or(SECOND)
    }

    /// Whether every step must have a time.
    pub(crate) fn is_needed(&self) -> bool {
        self.period.is_some() || self.field.is_some()
    }

    pub(crate) fn missing(&self) -> String {
        let name = quote(self.name());
        match self.field {
            Some(_) => format!("{name} is missing, and `--time` names it"),
            None => {
                format!("{name} is missing, and `--period` needs it; `--time` names another field")
            }
        }
    }

    /// What `time` is in seconds, if it is a number whose unit nobody has stated.
    fn presumed_seconds(&self, time: &Time) -> Option<i128> {
        let is_presumed = self.stated_unit().is_none() && matches!(time.form, Form::Number(_));
        is_presumed.then(|| time.nanoseconds / i128::from(SECOND))
    }

    fn refuse_days(&self, first: &Time) -> Result<(), String> {
        let name = self.name();
        match self.presumed_seconds(first) {
            Some(number) if DAY_NUMBERS.contains(&number) => Err(format!(
                "{} begins at {first} and hardly moves, like a spreadsheet's number of a day; give \
                 its unit with `--time {name}:d` or `--time {name}:s`",
                quote(name)
            )),
            _ => Ok(()),
        }
    }
}

/// Follows the times of one run.
#[derive(Clone, Debug)]
pub struct Clock {
    timing: Timing,
    /// The first time and the latest.
    span: Option<(Time, Time)>,
    /// The nanoseconds between them.
    elapsed: i128,
    lines: u64,
}

impl Clock {
    /// A clock before the first line.
    pub fn new(timing: &Timing) -> Clock {
        Clock { timing: timing.clone(), span: None, elapsed: 0, lines: 0 }
    }

    /// What is wrong with `time`, if a period is to be counted in seconds that it cannot be in.
    pub fn objection(&self, time: Option<&Time>) -> Option<String> {
        let (time, name) = (time.filter(|_| self.timing.period.is_some())?, self.timing.name());
        if let Some(seconds) = self.timing.presumed_seconds(time).filter(|&s| s >= MOST_SECONDS) {
            let unit = ["ms", "us", "ns"][((seconds / MOST_SECONDS).ilog10() as usize / 3).min(2)];
            return Some(format!(
                "{} is {time}, which is too large for seconds; give its unit, as in `--time \
                 {name}:{unit}`",
                quote(name)
            ));
        }
        // A thousandth of a day is 86 seconds, and few logs have two lines within a millisecond.
        let (first, _) = self.span.as_ref().filter(|_| self.elapsed == 0)?;
        let is_creeping = (1..990_000).contains(&(time.nanoseconds - first.nanoseconds));
        self.timing.refuse_days(first).err().filter(|_| is_creeping)
    }

    /// Goes on to the next line, and returns the nanoseconds since the first. Times that do not
    /// follow each other are an error if they make the steps, and otherwise get a warning. An
    /// error changes nothing.
    pub fn advance(
        &mut self,
        time: Option<&Time>,
        warnings: &mut Warnings,
    ) -> Result<i128, String> {
        let Some(&now) = time else { return Ok(self.elapsed) };
        let (first, last) = self.span.get_or_insert((now, now));
        match (gap(last, &now), self.timing.period) {
            (Some(gap), Some(period)) if gap as f64 / 1e9 / period > MAX_GAP => {
                return Err(format!(
                    "over {MAX_GAP} periods pass from {last} to {now}; if those are not seconds, \
                     give the unit, as in `--time {}:ns`",
                    self.timing.name()
                ));
            }
            (Some(gap), _) => self.elapsed = self.elapsed.saturating_add(gap),
            (None, Some(_)) => return Err(disorder(last, &now)),
            (None, None) => warnings.add("order of times", || disorder(last, &now)),
        }
        self.span = Some((*first, now));
        self.lines += 1;
        Ok(self.elapsed)
    }

    /// The run is over. If all of it took less than a period, its unit is in doubt.
    pub fn finish(&self, warnings: &mut Warnings) -> Result<(), String> {
        let (Some((first, last)), Some(period)) = (&self.span, self.timing.period) else {
            return Ok(());
        };
        if self.elapsed as f64 / 1e9 < period * 0.99 {
            if self.lines > 2 {
                warnings.add("short run", || {
                    format!(
                        "the run, from {first} to {last}, is shorter than one period; if the unit \
                         of its times is wrong, give it with `--time`"
                    )
                });
            }
            if self.elapsed > 0 {
                self.timing.refuse_days(first)?;
            }
        }
        Ok(())
    }
}

/// The nanoseconds from one line's time to the next's, if that does come after it.
fn gap(last: &Time, now: &Time) -> Option<i128> {
    let hour = i128::from(HOUR);
    let gap = match (now.nanoseconds - last.nanoseconds, now.form) {
        // Midnight has passed, one way or the other.
        (gap, Form::OfDay(_)) if gap < -12 * hour => gap + 24 * hour,
        (gap, Form::OfDay(_)) if gap > 23 * hour => gap - 24 * hour,
        (gap, _) => gap,
    };
    (gap >= 0 && last.form.is_like(now.form)).then_some(gap)
}

fn disorder(last: &Time, now: &Time) -> String {
    match last.form.is_like(now.form) {
        true => format!("time goes back from {last} to {now}; sort the log by time"),
        false => format!("the times {last} and {now} cannot be compared; write them all one way"),
    }
}
