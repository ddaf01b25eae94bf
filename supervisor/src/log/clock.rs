//! Time in logs, and resampling by it, so that a step is a fixed time and `F[0,120]` a duration.

use std::fmt;

use jiff::civil;
use jiff::tz::TimeZone;
use ltlc_compiler::alphabet::Letter;
use serde::{Serialize, Serializer};

use super::Record;

/// Times within this share of a period of a sample count as on it.
const SLACK: f64 = 1e-3;

/// A moment of a log.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Time {
    /// Seconds from any origin.
    Seconds(f64),
    /// A date and time, as seconds from 1970. One with no zone is kept as it reads.
    Date(f64),
}

impl Time {
    pub(super) const NEEDED: &str =
        "with a period, each step needs a `time`: in seconds, or as in 2027-01-31T09:30:00";

    /// Reads seconds, an ISO 8601 date and time, or a time of day.
    pub fn parse(text: &str) -> Option<Time> {
        let date = |stamp: jiff::Timestamp| Time::Date(stamp.as_duration().as_secs_f64());
        let local = || TimeZone::UTC.to_timestamp(text.parse::<civil::DateTime>().ok()?).ok();
        let of_day = |time: civil::Time| time.duration_since(civil::Time::midnight()).as_secs_f64();
        let seconds = text.parse().ok().filter(|seconds: &f64| seconds.is_finite());
        (seconds.map(Time::Seconds))
            .or_else(|| text.parse().ok().or_else(local).map(date))
            .or_else(|| text.parse().ok().map(of_day).map(Time::Seconds))
    }

    fn seconds(self) -> f64 {
        let (Time::Seconds(seconds) | Time::Date(seconds)) = self;
        seconds
    }

    fn later(self, by: f64) -> Time {
        let seconds = ((self.seconds() + by) * 1e6).round() / 1e6;
        if let Time::Date(_) = self { Time::Date(seconds) } else { Time::Seconds(seconds) }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self, jiff::Timestamp::from_microsecond((self.seconds() * 1e6).round() as i64)) {
            (Time::Date(_), Ok(stamp)) => TimeZone::UTC.to_datetime(stamp).fmt(f),
            _ => self.seconds().fmt(f),
        }
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Time::Seconds(seconds) => serializer.serialize_f64(*seconds),
            Time::Date(_) => serializer.collect_str(self),
        }
    }
}

/// Turns records into steps: one each, or one every `period` seconds from the first record on,
/// with the labels of the latest record by then.
#[derive(Clone, Debug)]
pub struct Sampler {
    period: Option<f64>,
    /// The first time, the latest record, and whether a step has had its labels.
    held: Option<(Time, Record, bool)>,
    steps: u64,
    missed: u64,
}

impl Sampler {
    /// The most steps between two records.
    pub const MAX_GAP: u64 = 10_000_000;

    /// A sampler before the first record.
    pub fn new(period: Option<f64>) -> Sampler {
        Sampler { period, held: None, steps: 0, missed: 0 }
    }

    /// How many changes of the labels came and went between two steps.
    pub fn missed(&self) -> u64 {
        self.missed
    }

    /// Passes to `step` each step that `record` completes. On an error of its own, it passes none.
    pub fn take(
        &mut self,
        record: &Record,
        mut step: impl FnMut(&Letter, Option<Time>) -> Result<(), String>,
    ) -> Result<(), String> {
        let Some(period) = self.period else { return step(&record.letter, record.time) };
        let now = record.time.ok_or(Time::NEEDED)?;
        let (start, last, mut was_seen) = self.held.clone().unwrap_or((now, record.clone(), true));
        if let Some(before) = last.time.filter(|before| now.seconds() < before.seconds()) {
            return Err(format!("time goes back from {before} to {now}; sort the log by time"));
        }
        let position = (now.seconds() - start.seconds()) / period;
        if position > (self.steps + Self::MAX_GAP) as f64 {
            return Err(format!(
                "over {} periods have passed since the line before; is `time` in seconds?",
                Self::MAX_GAP
            ));
        }
        let mut is_seen = false;
        while self.steps as f64 <= position + SLACK {
            is_seen = self.steps as f64 >= position - SLACK;
            was_seen |= !is_seen;
            let letter = if is_seen { &record.letter } else { &last.letter };
            step(letter, Some(start.later(self.steps as f64 * period)))?;
            self.steps += 1;
        }
        let is_same = record.letter == last.letter;
        self.missed += u64::from(!was_seen && !is_same);
        self.held = Some((start, record.clone(), is_seen || is_same && was_seen));
        Ok(())
    }

    /// Passes on one last step, if the log has ended with labels that no step has had yet.
    pub fn finish(
        &mut self,
        mut step: impl FnMut(&Letter, Option<Time>) -> Result<(), String>,
    ) -> Result<(), String> {
        let ended =
            std::mem::replace(self, Sampler { missed: self.missed, ..Sampler::new(self.period) });
        match (ended.held, ended.period) {
            (Some((start, last, false)), Some(period)) => {
                step(&last.letter, Some(start.later(ended.steps as f64 * period)))
            }
            _ => Ok(()),
        }
    }
}
