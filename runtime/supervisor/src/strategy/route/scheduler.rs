//! What is pending in the committed run, and in which order, so that no goal starves however often
//! the route is chosen again.
//!
//! The eventuality that was fulfilled longest ago comes first. Each one that is fulfilled goes to
//! the back, and there are finitely many, so every eventuality that can be fulfilled has its turn.

use std::collections::BTreeSet;

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::FormulaId;
use ltlc_compiler::plan::{Move, SubgoalGraph};
use ltlc_compiler::tableau::{StateId, Transitions};
use rustc_hash::FxHashMap;

use crate::frontier::after;
use crate::memo::{Memo, Shared};

/// Where the committed run is after a step.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Position {
    /// Unlike the frontier's, these remember that `F (a & F b)` is half done.
    states: Vec<StateId>,
    /// The eventualities that the step has met.
    fulfilled: Vec<FormulaId>,
}

#[derive(Clone, Debug)]
pub(super) struct Scheduler {
    memo: Memo<Position>,
    position: Shared<Position>,
    /// The number of the step at which each eventuality was last met, from 1.
    fulfilled_at: FxHashMap<FormulaId, u64>,
    step: u64,
    /// The eventualities whose turn it is, until one of them is fulfilled.
    pursued: Vec<FormulaId>,
}

impl Scheduler {
    pub fn new(start: StateId) -> Scheduler {
        let mut memo = Memo::default();
        Scheduler {
            position: memo.share(Position { states: vec![start], fulfilled: Vec::new() }),
            memo,
            fulfilled_at: FxHashMap::default(),
            step: 0,
            pursued: Vec::new(),
        }
    }

    /// The states that the committed run can be in; none if it has died.
    pub fn states(&self) -> &[StateId] {
        &self.position.states
    }

    /// Commits the run to `state`, which fulfils whatever that does not have pending.
    pub fn commit(&mut self, graph: &SubgoalGraph, state: StateId) {
        if self.states() != [state] {
            let position = self.memo.share(Position { states: vec![state], fulfilled: Vec::new() });
            let before = std::mem::replace(&mut self.position, position);
            let pending = graph.eventualities(state);
            let open = before.states.iter().flat_map(|&old| graph.eventualities(old));
            self.fulfil(open.filter(|eventuality| !pending.contains(eventuality)));
        }
    }

    /// Reads a letter.
    pub fn advance(&mut self, graph: &mut SubgoalGraph, letter: &Letter) -> Result<(), OverBudget> {
        self.step += 1;
        let step = |Position { states, .. }: &Position| {
            let Effect { fulfilled, .. } = effect_of(graph, states, letter)?;
            Ok(Position { states: after(graph, states, letter)?, fulfilled })
        };
        if self.memo.advance(&mut self.position, letter, step)? {
            self.fulfil(self.position.clone().fulfilled.iter().copied());
        }
        Ok(())
    }

    /// Notes that the letter just read has made a move of the route, and led to `state`.
    pub fn make(&mut self, graph: &SubgoalGraph, made: &Move, state: StateId) {
        self.fulfil(fulfilled_by(graph, made));
        self.commit(graph, state);
    }

    fn fulfil(&mut self, eventualities: impl Iterator<Item = FormulaId>) {
        for eventuality in eventualities {
            self.fulfilled_at.insert(eventuality, self.step);
            if self.pursued.contains(&eventuality) {
                self.pursued.clear();
            }
        }
    }

    pub fn pursued(&self) -> &[FormulaId] {
        &self.pursued
    }

    /// Gives the turn to `eventualities`, which are first in line.
    pub fn pursue(&mut self, eventualities: Vec<FormulaId>) {
        self.pursued = eventualities;
    }

    /// Gives the turn to what the move `next` fulfils.
    pub fn pursue_next(&mut self, graph: &SubgoalGraph, next: &Move) {
        self.pursue(fulfilled_by(graph, next).collect());
    }

    /// `eventualities` in the order of their turns. Those that have waited equally long share a turn.
    pub fn turns(&self, mut eventualities: Vec<FormulaId>) -> Vec<Vec<FormulaId>> {
        let rank = |eventuality: &FormulaId| self.fulfilled_at.get(eventuality);
        eventualities.sort_by_key(rank);
        eventualities.chunk_by(|a, b| rank(a) == rank(b)).map(<[_]>::to_vec).collect()
    }
}

/// The eventualities of a move's source that the move meets.
fn fulfilled_by(graph: &SubgoalGraph, step: &Move) -> impl Iterator<Item = FormulaId> {
    graph.eventualities(step.source).into_iter().filter(|eventuality| step.fulfils(eventuality))
}

/// What reading a letter does for the eventualities of some states.
pub(super) struct Effect {
    /// Those that it meets, whichever way the run goes.
    fulfilled: Vec<FormulaId>,
    /// Those that it may leave for later.
    pub pending: Vec<FormulaId>,
}

pub(super) fn effect_of(
    graph: &mut SubgoalGraph,
    states: &[StateId],
    letter: &Letter,
) -> Result<Effect, OverBudget> {
    let (mut steps, mut open) = (Vec::new(), BTreeSet::new());
    for &state in states {
        steps.extend(graph.step(state, letter)?);
        open.extend(graph.eventualities(state));
    }
    // A letter that ends the run meets none of them.
    let is_pending = |eventuality: &FormulaId| {
        steps.is_empty() || steps.iter().any(|step| step.pending.contains(eventuality))
    };
    let (pending, fulfilled) = open.into_iter().partition(is_pending);
    Ok(Effect { fulfilled, pending })
}
