//! Makes steps of a run's lines, one every period, so that `F[0,120]` is a duration.
//!
//! A step always has the labels of some line, so no combination is made up. A line that would pass
//! unseen between two steps takes the next step early. The steps then wait for the clock, so step
//! `n` is again at `n` periods as soon as the labels are calm.
//!
//! To a spec that does not count steps this is exact, and every change gets its step. One that does
//! count would see its deadlines shrink beside a flickering label. So there a line gets an early step
//! only for a label's value that no step at or after its time would have otherwise. That keeps the
//! steps within two for each label of the clock.

use std::collections::VecDeque;

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::formula::Node;
use ltlc_compiler::plan::{Plan, Task};

use crate::event::Record;
use crate::time::Time;
use crate::warnings::Warnings;

/// Times within this share of a period of a step count as on it.
const SLACK: f64 = 1e-3;

/// Takes a step.
pub trait Taker: FnMut(&Letter, Option<Time>) -> Result<(), String> {}

impl<F: FnMut(&Letter, Option<Time>) -> Result<(), String>> Taker for F {}

/// Turns the records of one run into the steps of one spec.
#[derive(Clone, Debug)]
pub struct Sampler {
    /// In nanoseconds.
    period: f64,
    /// The labels that make a difference.
    labels: Letter,
    counts_steps: bool,
    /// The latest record, and the nanoseconds from the first to it.
    latest: Option<(Record, i128)>,
    /// Whether its letter is yet to be a step's.
    is_unseen: bool,
    /// The labels whose present value would be lost if it changed now.
    unseen: Letter,
    /// The letters of the last steps, if those were taken ahead of the clock.
    early: VecDeque<Letter>,
    steps: u64,
    /// Where the labels first changed too fast for the steps to be exact.
    blurred: Option<Time>,
}

impl Sampler {
    /// A sampler before the first record, with a step every `period` seconds.
    pub fn new(plan: &Plan, task: &Task, period: f64) -> Sampler {
        let roots = task.clauses.iter().chain(&plan.assumptions).map(|clause| clause.formula);
        let parts = plan.formulas.subformulas(roots);
        let mut nodes = parts.iter().map(|&part| plan.formulas.node(part));
        Sampler {
            period: period * 1e9,
            labels: nodes.clone().filter_map(Node::label).collect(),
            counts_steps: nodes.any(|node| {
                use Node::*;
                matches!(node, Next(..) | WeakNext(..) | Within(..) | Throughout(..))
            }),
            latest: None,
            is_unseen: true,
            unseen: Letter::new(),
            early: VecDeque::new(),
            steps: 0,
            blurred: None,
        }
    }

    /// Whether the spec has `X` or a bound.
    pub fn counts_steps(&self) -> bool {
        self.counts_steps
    }

    /// Passes on the steps that are certain once `record` has come, `elapsed` nanoseconds into the
    /// run. If the spec counts steps, one at that very time is not: a later record may share it.
    pub fn take(
        &mut self,
        record: &Record,
        elapsed: i128,
        mut step: impl Taker,
    ) -> Result<(), String> {
        let position = elapsed as f64 / self.period;
        while self.latest.is_some() && (self.steps as f64) < position - SLACK {
            self.step_on_time(&mut step)?;
        }
        let changed = self.changed(&record.letter);
        if !changed.is_empty() {
            let is_lost = !self.counts_steps || !self.unseen.only(&changed).is_empty();
            if let Some((latest, _)) = self.latest.as_ref().filter(|_| self.is_unseen) {
                if self.counts_steps && (!is_lost || self.steps as f64 > position + 1.0) {
                    self.blurred = self.blurred.or(latest.time);
                }
                if is_lost {
                    self.step_early(&mut step)?;
                }
            }
            while !self.early.is_empty()
                && ((self.steps - self.early.len() as u64) as f64) < position - SLACK
            {
                self.early.pop_front();
            }
            for label in changed.labels() {
                let holds = record.letter.contains(label);
                match self.early.iter().any(|letter| letter.contains(label) == holds) {
                    true => self.unseen.remove(label),
                    false => _ = self.unseen.insert(label),
                }
            }
            self.is_unseen = true;
        }
        self.latest = Some((record.clone(), elapsed));
        if !self.counts_steps {
            self.flush(&mut step)?;
            if self.is_unseen && !self.is_next_step_after(elapsed) {
                self.step_early(&mut step)?;
            }
        }
        Ok(())
    }

    /// Passes on the step at the time of the latest record, if one is due then.
    pub fn flush(&mut self, mut step: impl Taker) -> Result<(), String> {
        match self.latest {
            Some((_, elapsed)) if self.steps as f64 <= elapsed as f64 / self.period + SLACK => {
                self.step_on_time(&mut step)
            }
            _ => Ok(()),
        }
    }

    /// Whether a record at `elapsed` comes too late to have a say in the step that was passed on
    /// last.
    pub fn is_past_last_step(&self, elapsed: i128) -> bool {
        (elapsed as f64 / self.period + 1.0 - self.steps as f64).abs() > SLACK
    }

    /// The labels that make a difference in which `letter` differs from the latest record.
    pub fn changed(&self, letter: &Letter) -> Letter {
        let none = Letter::new();
        let latest = self.latest.as_ref().map_or(&none, |(latest, _)| &latest.letter);
        let differs = |&label: &_| latest.contains(label) != letter.contains(label);
        let either = latest.labels().chain(letter.labels());
        either.filter(differs).filter(|&label| self.labels.contains(label)).collect()
    }

    /// The run is over: passes on one last step, if no step has had its last labels.
    pub fn finish(&mut self, mut step: impl Taker) -> Result<(), String> {
        self.flush(&mut step)?;
        match self.latest {
            Some((_, elapsed)) if self.is_unseen && self.is_next_step_after(elapsed) => {
                self.step_on_time(&mut step)
            }
            Some(_) if self.is_unseen => self.step_early(&mut step),
            _ => Ok(()),
        }
    }

    fn is_next_step_after(&self, elapsed: i128) -> bool {
        (self.steps as f64) < elapsed as f64 / self.period + 1.0 - SLACK
    }

    /// Adds a warning if the steps of `spec` have not kept up with the labels.
    pub fn warn(&self, spec: &str, warnings: &mut Warnings) {
        let Some(time) = self.blurred else { return };
        warnings.add("fast changes", || {
            format!(
                "at time {time}, the labels of {} change more than once between two steps. No label \
                 is lost, but their order and timing are not exact; use a shorter `--period`",
                quote(spec)
            )
        });
    }

    fn step_on_time(&mut self, step: &mut impl Taker) -> Result<(), String> {
        let Some((latest, elapsed)) = &self.latest else { return Ok(()) };
        let since = self.steps as f64 * self.period - *elapsed as f64;
        let is_its_own = since.abs() <= SLACK * self.period;
        let time = latest.time.map(|t| if is_its_own { t } else { t.later(since.round() as i128) });
        self.early.clear();
        self.step(time, step)
    }

    fn step_early(&mut self, step: &mut impl Taker) -> Result<(), String> {
        let Some((latest, _)) = &self.latest else { return Ok(()) };
        if self.counts_steps {
            self.early.push_back(latest.letter.clone());
        }
        self.step(latest.time, step)
    }

    fn step(&mut self, time: Option<Time>, step: &mut impl Taker) -> Result<(), String> {
        (self.is_unseen, self.unseen) = (false, Letter::new());
        self.steps += 1;
        self.latest.as_ref().map_or(Ok(()), |(latest, _)| step(&latest.letter, time))
    }
}
