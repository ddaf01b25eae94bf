//! Remembers where a letter leads from each situation met, so that a run which goes round and round
//! costs one look-up a step.

use std::hash::Hash;
use std::ops::Deref;
use std::sync::Arc;

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use rustc_hash::FxHashMap;

/// Past this many steps, all are forgotten, so that a long run takes bounded memory.
const MAX_REMEMBERED: usize = 1 << 15;

/// A situation, with a number by which its memo knows it.
#[derive(Debug)]
pub(crate) struct Shared<S>(u64, Arc<S>);

impl<S> Clone for Shared<S> {
    fn clone(&self) -> Self {
        Shared(self.0, self.1.clone())
    }
}

impl<S> Shared<S> {
    /// Equal numbers mean equal situations, under the terms of [`is`](Self::is).
    pub fn number(&self) -> u64 {
        self.0
    }

    /// A quick test of equality. It can miss a situation that the memo has forgotten since.
    pub fn is(&self, other: &Shared<S>) -> bool {
        self.0 == other.0
    }
}

impl<S> Deref for Shared<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.1
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Memo<S> {
    numbers: FxHashMap<Arc<S>, u64>,
    steps: FxHashMap<Letter, FxHashMap<u64, Shared<S>>>,
    remembered: usize,
    issued: u64,
    /// The last number that was issued before the memo last forgot all.
    forgotten: u64,
}

impl<S> Default for Memo<S> {
    fn default() -> Self {
        Memo {
            numbers: FxHashMap::default(),
            steps: FxHashMap::default(),
            remembered: 0,
            issued: 0,
            forgotten: 0,
        }
    }
}

impl<S: Eq + Hash> Memo<S> {
    pub fn share(&mut self, situation: S) -> Shared<S> {
        self.issued += 1;
        let entry = self.numbers.entry(Arc::new(situation));
        let situation = entry.key().clone();
        Shared(*entry.or_insert(self.issued), situation)
    }

    /// Moves `current` on by `letter`, asking `step` only for what is not remembered. Says whether
    /// the situation has changed.
    pub fn advance(
        &mut self,
        current: &mut Shared<S>,
        letter: &Letter,
        step: impl FnOnce(&S) -> Result<S, OverBudget>,
    ) -> Result<bool, OverBudget> {
        let next = match self.steps.get(letter).and_then(|from| from.get(&current.0)) {
            Some(next) if next.0 == current.0 => return Ok(false),
            Some(next) => next.clone(),
            None => {
                if self.remembered > MAX_REMEMBERED {
                    *self = Memo { issued: self.issued, forgotten: self.issued, ..Memo::default() };
                }
                self.remembered += 1;
                let next = self.share(step(current)?);
                self.steps
                    .entry(letter.clone())
                    .or_default()
                    .entry(current.0)
                    .or_insert(next)
                    .clone()
            }
        };
        // Situations with different numbers can be equal only if the memo has forgotten one.
        let old = std::mem::replace(current, next);
        Ok(old.0 > self.forgotten && old.0 != current.0 || *old != **current)
    }
}
