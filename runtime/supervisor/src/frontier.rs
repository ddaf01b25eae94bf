//! The live states that an automaton can be in after a run: the subset construction, made as far
//! as the run goes.

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::plan::SubgoalGraph;
use ltlc_compiler::tableau::{StateId, Transitions};

use crate::memo::{Memo, Shared};

#[derive(Clone, Debug)]
pub(crate) struct Frontier {
    memo: Memo<Vec<StateId>>,
    current: Shared<Vec<StateId>>,
}

impl Frontier {
    pub fn new(tableau: &mut impl Transitions, start: StateId) -> Result<Frontier, OverBudget> {
        let mut memo = Memo::default();
        let current = memo.share(Vec::from_iter(tableau.is_live(start)?.then_some(start)));
        Ok(Frontier { memo, current })
    }

    /// The states from which some run is accepted. None of them asks more than another.
    pub fn states(&self) -> &[StateId] {
        &self.current
    }

    /// Reads a letter, and says whether the states have changed. None are left if it is a violation.
    pub fn advance(
        &mut self,
        graph: &mut SubgoalGraph,
        letter: &Letter,
    ) -> Result<bool, OverBudget> {
        self.memo.advance(&mut self.current, letter, |states| after(graph, states, letter))
    }

    /// The same, but what the letter breaks is written off.
    pub fn advance_leniently(
        &mut self,
        graph: &mut SubgoalGraph,
        letter: &Letter,
    ) -> Result<bool, OverBudget> {
        self.memo.advance(&mut self.current, letter, |states| match after(graph, states, letter)? {
            live if live.is_empty() => graph.written_off(states, letter),
            live => Ok(live),
        })
    }

    /// Goes on from other states.
    pub fn restart(&mut self, states: Vec<StateId>) {
        self.current = self.memo.share(states);
    }
}

/// The live states that `letter` leads to from `states`, less those that ask more than another.
pub(crate) fn after(
    tableau: &mut impl Transitions,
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
