//! What an audit finds, for programs and for people.

use std::fmt;

use ltlc_compiler::diagnostic::abridge;
use ltlc_logs::Time;
use serde::Serialize;

use crate::verdict::Verdict;

/// Something that a spec is still waiting for.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Owed {
    /// What, as a formula about the steps to come.
    pub owed: String,
    /// The part of the spec that wants it.
    pub rule: String,
    /// The step at which it arose.
    pub since: u64,
    /// The time of that step.
    pub time: Option<Time>,
}

/// A stretch of steps at which a part of a spec, or an assumption, is broken.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Breach {
    /// The part or the assumption.
    pub rule: String,
    /// The first step at which it was certain.
    pub step: u64,
    /// The time of that step.
    pub time: Option<Time>,
    /// The last step of the stretch.
    pub until: u64,
    /// The step that raised the demand which was not met, where that is known.
    pub since: Option<u64>,
}

/// What a log says about one spec.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// The spec's name.
    pub spec: String,
    /// The verdict.
    pub verdict: Verdict,
    /// The first step, from 0, at which the verdict was certain.
    pub step: Option<u64>,
    /// The time of that step.
    pub time: Option<Time>,
    /// Why it is violated, if that is only because a finite log ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<&'static str>,
    /// The fewest parts of the spec that together are violated.
    pub broken: Vec<String>,
    /// What is still owed.
    pub pending: Vec<Owed>,
    /// The assumptions that the log breaks.
    pub broken_assumptions: Vec<Breach>,
    /// Every breach in order, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub breaches: Option<Vec<Breach>>,
    /// The steps read.
    pub steps: u64,
    /// What was doubtful about the log. Whoever reads the log fills it in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

fn when(step: u64, time: Option<Time>) -> String {
    format!("step {step}{}", time.map(|time| format!(" (time {time})")).unwrap_or_default())
}

/// The report for people, a line for each fact.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let spec = abridge(&self.spec);
        match (self.verdict, self.step) {
            (Verdict::Satisfied, Some(step)) => {
                writeln!(f, "{spec}: satisfied at {}", when(step, self.time))?
            }
            (Verdict::Violated, Some(step)) => {
                let cause = self.cause.map(|cause| format!(", because {cause}"));
                writeln!(
                    f,
                    "{spec}: violated at {}{}",
                    when(step, self.time),
                    cause.unwrap_or_default()
                )?
            }
            _ => {
                let owed = if self.pending.is_empty() { ", with nothing owed" } else { "" };
                writeln!(
                    f,
                    "{spec}: open after {}{owed}",
                    ltlc_compiler::diagnostic::count(self.steps as usize, "step")
                )?;
            }
        }
        for rule in &self.broken {
            writeln!(f, "  broken: {}", abridge(rule))?;
        }
        for Owed { owed, rule, since, time } in &self.pending {
            let cause =
                if owed == rule { String::new() } else { format!(", for {}", abridge(rule)) };
            writeln!(f, "  owed since {}: {}{cause}", when(*since, *time), abridge(owed))?;
        }
        for Breach { rule, step, time, until, since } in self.breaches.iter().flatten() {
            let end = if until > step { format!(" to {until}") } else { String::new() };
            let cause = since
                .filter(|since| since < step)
                .map(|since| format!(", owed since step {since}"));
            writeln!(
                f,
                "  breach at {}{end}: {}{}",
                when(*step, *time),
                abridge(rule),
                cause.unwrap_or_default()
            )?;
        }
        for Breach { rule, step, time, .. } in &self.broken_assumptions {
            writeln!(f, "  assumption broken at {}: {}", when(*step, *time), abridge(rule))?;
        }
        Ok(())
    }
}
