//! The live states that an automaton can be in after a run: the subset construction, made as far
//! as the run goes.

use std::sync::Arc;

use indexmap::IndexSet;
use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::tableau::{StateId, Tableau};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Past this many remembered steps, all are forgotten, so that a long run takes bounded memory.
const MAX_REMEMBERED: usize = 1 << 15;

#[derive(Clone, Debug)]
pub(crate) struct Frontier {
    sets: IndexSet<Arc<[StateId]>, FxBuildHasher>,
    successors: FxHashMap<(usize, Letter), usize>,
    current: usize,
}

impl Frontier {
    pub fn new(tableau: &mut Tableau, start: StateId) -> Result<Frontier, OverBudget> {
        Ok(Frontier::of(Vec::from_iter(tableau.is_live(start)?.then_some(start)).into()))
    }

    fn of(states: Arc<[StateId]>) -> Frontier {
        Frontier {
            sets: IndexSet::from_iter([states]),
            successors: FxHashMap::default(),
            current: 0,
        }
    }

    /// The states from which some run is accepted. None of them asks more than another.
    pub fn states(&self) -> &Arc<[StateId]> {
        &self.sets[self.current]
    }

    /// Reads a letter, and says whether the states have changed.
    pub fn advance(&mut self, tableau: &mut Tableau, letter: &Letter) -> Result<bool, OverBudget> {
        if self.successors.len() > MAX_REMEMBERED {
            *self = Frontier::of(self.states().clone());
        }
        let key = (self.current, letter.clone());
        let next = match self.successors.get(&key) {
            Some(&next) => next,
            None => {
                let next = self.sets.insert_full(after(tableau, self.states(), letter)?.into()).0;
                *self.successors.entry(key).or_insert(next)
            }
        };
        Ok(std::mem::replace(&mut self.current, next) != next)
    }
}

/// The live states that `letter` leads to from `states`, less those that ask more than another.
pub(crate) fn after(
    tableau: &mut Tableau,
    states: &[StateId],
    letter: &Letter,
) -> Result<Vec<StateId>, OverBudget> {
    let mut least: Vec<StateId> = Vec::new();
    for &state in states {
        for step in tableau.step(state, letter)? {
            let new = step.target;
            if !least.iter().any(|&old| tableau.asks_no_more(old, new)) && tableau.is_live(new)? {
                least.retain(|&old| !tableau.asks_no_more(new, old));
                least.push(new);
            }
        }
    }
    least.sort_unstable();
    Ok(least)
}
