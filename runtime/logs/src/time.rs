//! A moment of a log: how it is read, and how it is shown again.

use std::fmt;

use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use serde::{Serialize, Serializer};

/// Durations are in nanoseconds.
pub(crate) const SECOND: i64 = 1_000_000_000;
pub(crate) const HOUR: i64 = 3600 * SECOND;
pub(crate) const DAY: i64 = 24 * HOUR;

/// Room for a date with nanoseconds and an offset.
const LONGEST: usize = 39;

/// The way in which a time is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// As a number of so many nanoseconds each, from any origin.
    Number(i64),
    /// As a time of day, or as a date and time, perhaps with an offset from UTC.
    OfDay(Option<Offset>),
    Date(Option<Offset>),
}

impl Form {
    /// Whether times in the two forms can be compared.
    pub fn is_like(self, other: Form) -> bool {
        match (self, other) {
            (Form::Number(_), Form::Number(_)) => true,
            (Form::OfDay(a), Form::OfDay(b)) | (Form::Date(a), Form::Date(b)) => {
                a.is_some() == b.is_some()
            }
            _ => false,
        }
    }
}

/// A moment of a log. It is shown as it was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time {
    /// From the number's origin, from midnight, or from 1970.
    pub(crate) nanoseconds: i128,
    pub(crate) form: Form,
    /// The text, padded with zeros. It is empty for a time that no line has.
    written: [u8; LONGEST],
}

impl Time {
    /// Reads a number of `unit` nanoseconds each, an ISO 8601 date and time, or a time of day. The
    /// error goes on a sentence that quotes `text`.
    pub(crate) fn parse(text: &str, unit: i64) -> Result<Time, &'static str> {
        let (nanoseconds, form) = match number(text, unit) {
            Some(nanoseconds) => (nanoseconds, Form::Number(unit)),
            None => calendar(text).ok_or_else(|| {
                let fields: Vec<_> = text.splitn(3, ['/', '.', '-']).collect();
                let is_short = |field: &str| field.len() <= 2 && field.parse::<u8>().is_ok();
                match fields[..] {
                    [first, second, _] if is_short(first) && is_short(second) => {
                        "a date with the day or the month first, which is ambiguous; write the \
                         year first, as in 2027-01-31 09:30:00"
                    }
                    _ => "and must be a number, a time of day, or as in 2027-01-31 09:30:00",
                }
            })?,
        };
        let mut written = [0; LONGEST];
        if let Some(start) = written.get_mut(..text.len()) {
            start.copy_from_slice(text.as_bytes());
        }
        Ok(Time { nanoseconds, form, written })
    }

    /// The moment so many nanoseconds later, in the same form.
    pub(crate) fn later(self, by: i128) -> Time {
        Time { nanoseconds: self.nanoseconds + by, form: self.form, written: [0; LONGEST] }
    }
}

/// The whole part is read apart from the fraction, for a double has too few digits for both.
fn number(text: &str, unit: i64) -> Option<i128> {
    let scaled = |number: f64| (number * unit as f64).round();
    let (whole, fraction) =
        text.split_at(text.bytes().position(|c| c == b'.').unwrap_or(text.len()));
    match whole.parse::<i64>() {
        Ok(whole) if fraction.is_empty() => Some(i128::from(whole) * i128::from(unit)),
        Ok(whole) if whole > 0 && fraction.len() > 1 && !fraction.contains(['e', 'E']) => {
            let fraction = scaled(fraction.parse().ok()?) as i64;
            Some(i128::from(whole) * i128::from(unit) + i128::from(fraction))
        }
        _ => text.parse().ok().map(scaled).filter(|x| x.abs() < 1e36).map(|x| x as i128),
    }
}

/// A date or a time of day, in ISO 8601 or as a spreadsheet shortens that: `2027/01/31 9:30 PM`.
fn calendar(text: &str) -> Option<(i128, Form)> {
    let read = |pieces: Pieces, form: fn(Option<Offset>) -> Form| {
        let (offset, time) = (pieces.to_numeric_offset(), pieces.time().unwrap_or_default());
        let stamp = offset.unwrap_or(Offset::UTC).to_timestamp(pieces.date().to_datetime(time));
        Some((stamp.ok()?.as_nanosecond(), form(offset)))
    };
    let (date, clock) = match text.split_once([' ', 'T']) {
        Some((date, clock)) if !date.contains(':') => (date, clock),
        _ if text.contains(':') => ("", text),
        _ => (text, "0:00"),
    };
    if !date.is_empty()
        && let Ok(pieces) = Pieces::parse(text)
    {
        return read(pieces, Form::Date);
    }
    let (hour, rest) = clock.trim().split_once(':')?;
    let (hour, rest) = (hour.parse::<u8>().ok()?, rest.to_uppercase().replace(' ', ""));
    let (hour, rest) = match (rest.strip_suffix("AM"), rest.strip_suffix("PM")) {
        (Some(rest), _) if hour <= 12 => (hour % 12, rest),
        (_, Some(rest)) if hour <= 12 => (hour % 12 + 12, rest),
        _ => (hour, &*rest),
    };
    let (date, form): (_, fn(_) -> _) = match date {
        "" => ("1970-01-01".to_owned(), Form::OfDay),
        _ => (date.replace('/', "-"), Form::Date),
    };
    read(Pieces::parse(&format!("{date}T{hour:02}:{rest}")).ok()?, form)
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let written = str::from_utf8(&self.written).unwrap_or_default().trim_end_matches('\0');
        match self.form {
            _ if !written.is_empty() => f.write_str(written),
            Form::Number(unit) if self.nanoseconds % i128::from(unit) == 0 => {
                (self.nanoseconds / i128::from(unit)).fmt(f)
            }
            Form::Number(SECOND) => ((self.nanoseconds as f64 / 1e3).round() / 1e6).fmt(f),
            Form::Number(unit) => (self.nanoseconds as f64 / unit as f64).fmt(f),
            Form::OfDay(offset) | Form::Date(offset) => {
                let microseconds = (self.nanoseconds + 500).div_euclid(1000) as i64;
                let stamp = Timestamp::from_microsecond(microseconds).unwrap_or(Timestamp::MAX);
                let local = offset.unwrap_or(Offset::UTC).to_datetime(stamp);
                if let Form::Date(_) = self.form {
                    local.fmt(f)?
                } else {
                    local.time().fmt(f)?
                }
                let Some(minutes) = offset.map(|offset| offset.seconds() / 60) else {
                    return Ok(());
                };
                let sign = if minutes < 0 { '-' } else { '+' };
                write!(f, "{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60)
            }
        }
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = self.to_string();
        match (self.form, text.parse::<i64>(), text.parse::<f64>()) {
            (Form::Number(unit), Ok(whole), _) if unit != SECOND || whole > 1 << 53 => {
                serializer.serialize_i64(whole)
            }
            (Form::Number(_), _, Ok(number)) => serializer.serialize_f64(number),
            _ => serializer.serialize_str(&text),
        }
    }
}
