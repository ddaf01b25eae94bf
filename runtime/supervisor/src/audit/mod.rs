//! Audits a log against a spec: the verdict, when it became certain, which part of the spec broke,
//! and what is still owed. Memory does not grow with the log, but for a list of breaches.

mod clause;
mod report;

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::plan::{Clause, Plan, Task};
use ltlc_logs::Time;

use crate::monitor::Monitor;
use crate::verdict::Verdict;
use clause::{Account, Moment};
pub use report::{Breach, Owed, Report};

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

/// The audit of one log against one spec.
#[derive(Clone, Debug)]
pub struct Audit {
    options: Options,
    monitor: Monitor,
    accounts: Vec<Account>,
    /// The assumptions that are not yet broken. A log that ends does not break one by ending.
    assumptions: Vec<(String, Monitor)>,
    last: Option<Moment>,
    report: Report,
}

impl Audit {
    /// An audit of one of the tasks of `plan`, before the first step.
    pub fn new(plan: &Plan, task: &Task, options: Options) -> Result<Audit, OverBudget> {
        let solo = plan.solo(task);
        let (task, mut monitor) = (&solo.task, Monitor::for_audit(&solo, options.finite)?);
        let accounts = task
            .clauses
            .iter()
            .map(|clause| Account::new(clause, &mut monitor.follower, options.all));
        let assumptions = plan.assumptions.iter().map(|Clause { text, formula, .. }| {
            let promise = Task { name: text.clone(), formula: *formula, clauses: Vec::new() };
            Ok((text.clone(), Monitor::for_audit(&plan.solo(&promise), false)?))
        });
        Ok(Audit {
            options,
            accounts: accounts.collect::<Result<_, _>>()?,
            monitor,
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
            let assumption = &mut self.assumptions[index].1;
            if assumption.observe(&letter.only(&assumption.labels))? == Verdict::Violated {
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
        let letter = &letter.only(&self.monitor.labels);
        if self.verdict() == Verdict::Open || self.options.all {
            for account in &mut self.accounts {
                account.observe(&mut self.monitor.follower, letter, now)?;
            }
        }
        if self.verdict() == Verdict::Open {
            let verdict = self.monitor.observe(letter)?;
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
        if !self.monitor.spec.is_alive && blamed.is_empty() {
            blamed.extend(&self.accounts);
            for index in (0..blamed.len()).rev() {
                let spared = blamed.remove(index);
                let others = blamed.iter().map(|account| &*account.standing);
                if self.monitor.follower.are_compatible(others)? {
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
            report.pending = self
                .accounts
                .iter()
                .flat_map(|account| account.pending(&self.monitor.follower))
                .collect();
            report.pending.sort_by_key(|item| item.since);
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
        let Monitor { follower, spec, .. } = &mut self.monitor;
        !spec.can_end
            || follower.can_end_as_before(spec) == Some(false)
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
            self.decide(Verdict::given(self.monitor.spec.may_end(), false), end);
            let cause = if self.is_endless() { ENDLESS } else { ENDED };
            for account in self.accounts.iter().filter(|account| !account.standing.may_end()) {
                self.report.cause = Some(cause);
                self.report.broken.push(account.text.clone());
                pending.extend(account.pending(&self.monitor.follower));
            }
            pending.sort_by_key(|item| item.since);
        }
        self.accounts.iter_mut().for_each(|account| account.close(end));
        Ok(Report { pending, ..self.report() })
    }
}
