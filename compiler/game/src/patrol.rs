//! The goals of a patrol, so that a policy can be told of those that are not owed yet.

use std::sync::Arc;

use ltlc_plan::{Goal, Subgoal};
use rustc_hash::FxHashMap;

use crate::decision::AHEAD;

/// The goal by which each objective that is always owed again was last pursued.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patrol(FxHashMap<usize, Arc<Goal>>);

impl Patrol {
    /// Notes that `subgoal` meets `objective`, and adds to what is ahead of it the rounds to come,
    /// in which the objectives keep the order of `rounds`.
    pub fn look_ahead(&mut self, objective: usize, rounds: &[usize], subgoal: &mut Subgoal) {
        self.0.insert(objective, subgoal.goal.clone());
        let missing = AHEAD - subgoal.ahead.len();
        let planned = || [&subgoal.goal].into_iter().chain(&subgoal.ahead);
        let known = rounds.iter().filter_map(|objective| self.0.get(objective));
        let others = known.filter(|goal| planned().all(|own| own.reach != goal.reach));
        let round: Vec<_> = others.take(missing).chain(planned()).cloned().collect();
        if round.len() > 1 {
            subgoal.ahead.extend(round.into_iter().cycle().take(missing));
        }
    }
}
