//! Audits a log against a spec: the verdict, when it became certain, which part of the spec broke,
//! and what is still owed. Memory does not grow with the log, but for a list of breaches.

mod clause;
mod standing;

use std::fmt;

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::diagnostic::abridge;
use ltlc_compiler::plan::{Clause, Plan, Task};
use serde::Serialize;

use crate::log::Time;
use crate::memo::Shared;
use crate::{Judge, Verdict};
use clause::Account;
use standing::{Follower, Standing};

const ENDED: &str = "the log ended";
const ENDLESS: &str =
    "the log ended; the spec always asks for more, just as a patrol is never finished";

/// How to read a log.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// As a whole run, by LTL on finite traces, and not as the beginning of an endless one.
    pub finite: bool,
    /// Go on after a violation, and list every breach of each rule.
    pub all: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Moment {
    step: u64,
    time: Option<Time>,
}

/// Something that a spec is still waiting for.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Debt {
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
    pub pending: Vec<Debt>,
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

/// The audit of one log against one spec.
#[derive(Clone, Debug)]
pub struct Monitor {
    options: Options,
    /// The labels that make a difference.
    labels: Letter,
    follower: Follower,
    spec: Shared<Standing>,
    negation: Shared<Standing>,
    accounts: Vec<Account>,
    /// The assumptions that are not yet broken. A log that ends does not break one by ending.
    assumptions: Vec<(String, Judge)>,
    last: Option<Moment>,
    report: Report,
}

impl Monitor {
    /// A monitor of one of the tasks of `plan`, before the first step.
    pub fn new(plan: &Plan, task: &Task, options: Options) -> Result<Monitor, OverBudget> {
        let solo = plan.solo(task);
        let (task, mut follower) = (&solo.task, Follower::new(&solo, options.finite));
        let accounts =
            task.clauses.iter().map(|clause| Account::new(clause, &mut follower, options.all));
        let assumptions = plan.assumptions.iter().map(|Clause { text, formula, .. }| {
            let promise = Task { name: text.clone(), formula: *formula, clauses: Vec::new() };
            Ok((text.clone(), Judge::new(&plan.solo(&promise))?))
        });
        Ok(Monitor {
            options,
            labels: solo.labels.clone(),
            accounts: accounts.collect::<Result<_, _>>()?,
            spec: follower.start(task.formula)?,
            negation: follower.start_negation(task.formula)?,
            follower,
            assumptions: assumptions.collect::<Result<_, OverBudget>>()?,
            last: None,
            report: Report {
                spec: task.name.clone(),
                verdict: Verdict::Open,
                step: None,
                time: None,
                cause: None,
                broken: Vec::new(),
                pending: Vec::new(),
                broken_assumptions: Vec::new(),
                breaches: None,
                steps: 0,
                warnings: Vec::new(),
            },
        })
    }

    /// Reads the next step. Its letter must obey the rules, with its implied labels filled in.
    pub fn observe(&mut self, letter: &Letter, time: Option<Time>) -> Result<Verdict, OverBudget> {
        let now = *self.last.insert(Moment { step: self.report.steps, time });
        self.report.steps += 1;
        for index in (0..self.assumptions.len()).rev() {
            if self.assumptions[index].1.observe(letter)? == Verdict::Violated {
                let (rule, step) = (self.assumptions.remove(index).0, now.step);
                self.report.broken_assumptions.push(Breach {
                    rule,
                    step,
                    time,
                    until: step,
                    since: None,
                });
            }
        }
        let letter = &letter.only(&self.labels);
        if self.verdict() == Verdict::Open || self.options.all {
            for account in &mut self.accounts {
                account.observe(&mut self.follower, letter, now)?;
            }
        }
        if self.verdict() == Verdict::Open {
            self.follower.advance(&mut self.spec, letter)?;
            self.follower.advance(&mut self.negation, letter)?;
            let verdict = Verdict::given(self.spec.is_alive, self.negation.is_alive);
            if verdict != Verdict::Open {
                self.decide(verdict, now);
                self.report.broken = self.blame()?;
            }
        }
        Ok(self.verdict())
    }

    /// The verdict on the steps so far.
    pub fn verdict(&self) -> Verdict {
        self.report.verdict
    }

    fn decide(&mut self, verdict: Verdict, now: Moment) {
        (self.report.verdict, self.report.step, self.report.time) =
            (verdict, Some(now.step), now.time);
    }

    /// The clauses that cannot come true, or else the fewest that cannot together.
    fn blame(&mut self) -> Result<Vec<String>, OverBudget> {
        let mut blamed: Vec<_> =
            self.accounts.iter().filter(|account| !account.standing.is_alive).collect();
        if !self.spec.is_alive && blamed.is_empty() {
            blamed.extend(&self.accounts);
            for index in (0..blamed.len()).rev() {
                let spared = blamed.remove(index);
                let others = blamed.iter().map(|account| &*account.standing);
                if self.follower.are_compatible(others)? {
                    blamed.insert(index, spared);
                }
            }
        }
        Ok(blamed.into_iter().map(|account| account.text.clone()).collect())
    }

    /// The report on the steps so far, if more may follow.
    pub fn report(&self) -> Report {
        let mut report = self.report.clone();
        if self.verdict() == Verdict::Open {
            report.pending =
                self.accounts.iter().flat_map(|account| account.debts(&self.follower)).collect();
            report.pending.sort_by_key(|debt| debt.since);
        }
        if self.options.all {
            let all = self.accounts.iter().flat_map(|account| account.breaches.iter().cloned());
            report.breaches.insert(all.collect()).sort_by_key(|breach| breach.step);
        }
        report
    }

    /// Whether no log that ends satisfies the spec from here; or steps like those of this log can
    /// meet each clause, but never all at once, as in a patrol of places not declared exclusive.
    fn is_endless(&mut self) -> bool {
        let follower = &mut self.follower;
        !self.spec.can_end
            || follower.can_end_as_before(&self.spec) == Some(false)
                && self
                    .accounts
                    .iter()
                    .all(|account| follower.can_end_as_before(&account.standing) == Some(true))
    }

    /// The report on a log that has ended.
    pub fn finish(mut self) -> Result<Report, OverBudget> {
        let Some(end) = self.last.filter(|_| self.options.finite) else { return Ok(self.report()) };
        let mut pending = Vec::new();
        if self.verdict() == Verdict::Open {
            self.decide(Verdict::given(self.spec.may_end(), false), end);
            let cause = if self.is_endless() { ENDLESS } else { ENDED };
            for account in self.accounts.iter().filter(|account| !account.standing.may_end()) {
                self.report.cause = Some(cause);
                self.report.broken.push(account.text.clone());
                pending.extend(account.debts(&self.follower));
            }
            pending.sort_by_key(|debt| debt.since);
        }
        self.accounts.iter_mut().for_each(|account| account.close(end));
        Ok(Report { pending, ..self.report() })
    }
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
        for Debt { owed, rule, since, time } in &self.pending {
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
