//! The terms on which an episode is scored, and the ways in which it can end.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

/// How an episode ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The spec is satisfied, or has been held or lapped for long enough.
    Success,
    /// No continuation can satisfy the spec.
    Violation,
    /// It ended in any other way.
    Timeout,
}

impl Outcome {
    /// The word for it in every format.
    pub fn name(self) -> &'static str {
        match self {
            Outcome::Success => "success",
            Outcome::Violation => "violation",
            Outcome::Timeout => "timeout",
        }
    }
}

/// How much of an endless task counts as doing it, and how long an episode may take.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The laps that make a success.
    pub laps: u64,
    /// The steps in a row that must hold for one.
    pub hold: u64,
    /// The step at which the episode ends.
    pub max_steps: Option<u64>,
    /// Whether to go on to `max_steps` after a success or a violation.
    pub keep_going: bool,
}

impl Limits {
    /// The limits of `ltlc exec` and of Python, unless they are given others.
    pub const DEFAULT: Limits = Limits { laps: 5, hold: 100, max_steps: None, keep_going: false };
}

impl Default for Limits {
    fn default() -> Limits {
        Limits::DEFAULT
    }
}

/// How an environment has ended an episode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// It has come to a state that lasts for ever.
    Terminated,
    /// It was cut off, as by a limit on its steps.
    Truncated,
    /// The robot has driven off the edge of the world.
    Edge,
}

/// Why an episode failed. Every format has it as its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// These rules, as their author wrote them, can no longer all be kept.
    Broke(Vec<String>),
    /// It was cut off.
    StepLimit,
    /// The robot had long been getting no further.
    NoProgress,
    /// The robot drove off the edge of the world.
    Edge,
    /// It ran out of time with no route that the policy thought it could take.
    NoRoute,
    /// The environment terminated in a state that does not satisfy the spec.
    Terminated,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Cause::Broke(rules) => return write!(f, "broke {}", rules.join(" together with ")),
            Cause::StepLimit => "step limit",
            Cause::NoProgress => "no progress",
            Cause::Edge => "off the edge",
            Cause::NoRoute => "no route",
            Cause::Terminated => "environment terminated",
        })
    }
}

impl Serialize for Cause {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
