//! Limits on what one question may cost.
//!
//! A short formula can have an automaton of any size, so running out is an ordinary error. Work is
//! counted, not timed: the same input gives the same answer on every machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// How large an automaton may grow, and how long its construction may go on.
#[derive(Clone, Debug)]
pub struct Budget {
    /// The most states of any one automaton.
    pub max_states: usize,
    /// The most work for one call, in units of a few nanoseconds or a few bytes.
    pub max_work: u64,
    /// Set from another thread to stop the work.
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Budget {
    /// The default for `max_states`.
    pub const DEFAULT_STATES: usize = 1_000_000;

    /// A budget of this many states, with work in proportion.
    pub fn states(max_states: usize) -> Self {
        let max_work = (max_states as u64).saturating_mul(400).max(1_000_000);
        Self { max_states, max_work, cancel: None }
    }

    /// The same budget, which also ends as soon as `flag` is set.
    pub fn cancelled_by(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::states(Self::DEFAULT_STATES)
    }
}

/// Why a question went unanswered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OverBudget {
    /// The automaton has more than this many states.
    #[error("the automaton has more than {0} states")]
    States(usize),
    /// The states are within the limit so far, but their edges or guards are not.
    #[error("the automaton has too many edges, or conditions on them that are too intricate")]
    Work,
    /// The cancel flag was set.
    #[error("cancelled")]
    Cancelled,
}

/// Counts work against a [`Budget`].
#[derive(Clone, Debug)]
pub struct Meter {
    budget: Budget,
    spent: u64,
    /// The work of the questions before this one.
    earlier: u64,
    /// Set when work was dropped half-way and its callers went on with a wrong result.
    broken: Option<OverBudget>,
}

impl Meter {
    /// A meter on which nothing has been spent.
    pub fn new(budget: Budget) -> Self {
        Self { budget, spent: 0, earlier: 0, broken: None }
    }

    /// Starts the count for a new question.
    pub fn restart(&mut self) {
        self.earlier += std::mem::take(&mut self.spent);
    }

    /// The work since the last restart.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// The work of all questions so far.
    pub fn total(&self) -> u64 {
        self.earlier + self.spent
    }

    /// Counts work that a later [`spend`](Self::spend) will answer for.
    pub fn count(&mut self, work: usize) {
        self.spent += work as u64;
    }

    /// Counts work, and fails if the budget has run out.
    pub fn spend(&mut self, work: usize) -> Result<(), OverBudget> {
        self.count(work);
        self.allow_work(0)
    }

    /// Fails unless there is room for this much more work.
    pub fn allow_work(&self, work: u64) -> Result<(), OverBudget> {
        self.check(self.spent + work)
    }

    /// Fails if an operation that cannot report an error must be stopped all the same. The margin
    /// lets the ordinary checks around it fail first, which does no lasting harm.
    pub(crate) fn check_with_margin(&self) -> Result<(), OverBudget> {
        self.check(self.spent - self.spent / 5)
    }

    /// Fails if this much work is too much, or if all work is to stop.
    pub fn check(&self, work: u64) -> Result<(), OverBudget> {
        match (self.broken, &self.budget.cancel) {
            (Some(reason), _) => Err(reason),
            (_, Some(flag)) if flag.load(Ordering::Relaxed) => Err(OverBudget::Cancelled),
            _ if work > self.budget.max_work => Err(OverBudget::Work),
            _ => Ok(()),
        }
    }

    /// Fails if an automaton may not have this many states.
    pub fn allow_states(&self, states: usize) -> Result<(), OverBudget> {
        let limit = self.budget.max_states;
        if states > limit { Err(OverBudget::States(limit)) } else { Ok(()) }
    }

    /// Makes every later check fail.
    pub(crate) fn break_down(&mut self, reason: OverBudget) {
        self.broken = Some(reason);
    }
}

/// For whatever holds a meter.
pub trait Attempt {
    /// The meter that counts its work.
    fn counted_by(&mut self) -> &mut Meter;

    /// Tries something optional on an allowance of its own, and returns nothing if that runs out.
    fn attempt<T>(
        &mut self,
        allowance: u64,
        task: impl FnOnce(&mut Self) -> Result<T, OverBudget>,
    ) -> Result<Option<T>, OverBudget> {
        let meter = self.counted_by();
        let spent =
            std::mem::replace(&mut meter.spent, meter.budget.max_work.saturating_sub(allowance));
        let result = task(self);
        self.counted_by().spent = spent;
        self.counted_by().check(0).map(|()| result.ok())
    }
}

/// Runs one level of a recursion whose depth the input decides, on a new stack if this one is
/// nearly used up.
pub fn recurse<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, level)
}
