//! Finds every breach of a rule `G a`, by following `a` from each step by itself. A case that has
//! failed is written off, and the others go on.

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use rustc_hash::FxHashSet;

use super::standing::{Follower, Standing};
use crate::memo::Shared;

/// The cases that are open, each with the first step from which its standing has come about.
#[derive(Clone, Debug)]
pub(crate) struct Cases<Step> {
    body: Shared<Standing>,
    pub open: Vec<(Shared<Standing>, Step)>,
    seen: FxHashSet<u64>,
}

impl<Step: Copy> Cases<Step> {
    /// `body` is the standing of `a` before any step.
    pub fn new(body: Shared<Standing>) -> Self {
        Cases { body, open: Vec::new(), seen: FxHashSet::default() }
    }

    /// Opens a case at this step, unless `most` are open, and takes all a step on. Gives the step
    /// of the oldest that has failed.
    pub fn observe(
        &mut self,
        follower: &mut Follower,
        letter: &Letter,
        now: Step,
        most: usize,
    ) -> Result<Option<Step>, OverBudget> {
        if self.open.len() < most {
            self.open.push((self.body.clone(), now));
        }
        for (standing, _) in &mut self.open {
            follower.advance(standing, letter)?;
        }
        let failed =
            self.open.iter().find(|(standing, _)| !standing.is_alive).map(|&(_, since)| since);
        self.seen.clear();
        self.open.retain(|(standing, _)| standing.is_alive && self.seen.insert(standing.number()));
        Ok(failed)
    }
}
