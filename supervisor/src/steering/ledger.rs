//! What the committed run owes, and in which order, so that no goal starves however often the route
//! is chosen again.
//!
//! The debt that was paid longest ago comes first. Each one that is paid goes to the back, and
//! there are finitely many, so every debt that can be paid has its turn.

use std::collections::BTreeSet;

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::FormulaId;
use ltlc_compiler::plan::{Move, SubgoalGraph};
use ltlc_compiler::tableau::{StateId, Transitions};
use rustc_hash::FxHashMap;

use crate::frontier::after;
use crate::memo::{Memo, Shared};

const FIRST_PATIENCE: u32 = 8;

/// Where the committed run is after a step.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Position {
    /// Unlike the frontier's, these remember an errand that is half done.
    states: Vec<StateId>,
    /// The eventualities that the step has met.
    paid: Vec<FormulaId>,
}

#[derive(Clone, Debug)]
pub(super) struct Ledger {
    memo: Memo<Position>,
    position: Shared<Position>,
    /// The number of the step at which each eventuality was last met, from 1.
    paid_at: FxHashMap<FormulaId, u64>,
    inputs_changed_at: u64,
    step: u64,
    /// The debts whose turn it is, until one of them is paid.
    pursued: Vec<FormulaId>,
    /// Whether they have it only because an older debt is blocked.
    is_detour: bool,
    /// How often the pursued debts have been found blocked, and how often they may be.
    setbacks: u32,
    patience: u32,
}

impl Ledger {
    pub fn new(start: StateId) -> Ledger {
        let mut memo = Memo::default();
        Ledger {
            position: memo.share(Position { states: vec![start], paid: Vec::new() }),
            memo,
            paid_at: FxHashMap::default(),
            inputs_changed_at: 0,
            step: 0,
            pursued: Vec::new(),
            is_detour: false,
            setbacks: 0,
            patience: FIRST_PATIENCE,
        }
    }

    /// The states that the committed run can be in; none if it has died.
    pub fn states(&self) -> &[StateId] {
        &self.position.states
    }

    /// Commits the run to `state`, which pays whatever that does not owe.
    pub fn commit(&mut self, graph: &SubgoalGraph, state: StateId) {
        if self.states() != [state] {
            let position = self.memo.share(Position { states: vec![state], paid: Vec::new() });
            let before = std::mem::replace(&mut self.position, position);
            let owed = graph.eventualities(state);
            let open = before.states.iter().flat_map(|&old| graph.eventualities(old));
            self.pay(open.filter(|debt| !owed.contains(debt)));
        }
    }

    /// Reads a letter.
    pub fn advance(
        &mut self,
        graph: &mut SubgoalGraph,
        letter: &Letter,
        inputs_changed: bool,
    ) -> Result<(), OverBudget> {
        self.step += 1;
        if inputs_changed {
            self.inputs_changed_at = self.step;
        }
        let step = |Position { states, .. }: &Position| {
            let Reckoning { paid, .. } = reckon(graph, states, letter)?;
            Ok(Position { states: after(graph, states, letter)?, paid })
        };
        if self.memo.advance(&mut self.position, letter, step)? || inputs_changed {
            self.pay(self.position.clone().paid.iter().copied());
        }
        Ok(())
    }

    /// Notes that the letter just read has made a move of the route, and led to `state`.
    pub fn make(&mut self, graph: &SubgoalGraph, made: &Move, state: StateId) {
        self.pay(paid_by(graph, made));
        self.commit(graph, state);
    }

    fn pay(&mut self, debts: impl Iterator<Item = FormulaId>) {
        for debt in debts {
            self.paid_at.insert(debt, self.step);
            if self.pursued.contains(&debt) {
                self.pursued.clear();
                if !self.is_detour {
                    (self.setbacks, self.patience) = (0, FIRST_PATIENCE);
                }
            }
        }
    }

    pub fn pursued(&self) -> &[FormulaId] {
        &self.pursued
    }

    /// Gives the turn to `debts`, which are first in line.
    pub fn pursue(&mut self, debts: Vec<FormulaId>) {
        self.is_detour &= debts == self.pursued;
        self.pursued = debts;
    }

    /// Gives the turn to what the move `next` pays.
    pub fn pursue_next(&mut self, graph: &SubgoalGraph, next: &Move) {
        self.pursue(paid_by(graph, next).collect());
    }

    /// Notes that the robot makes for `debts` because older ones are blocked. Those keep their turn, as a
    /// door may be shut for just a moment. If it is shut again and again, they yield it, and next time
    /// hold on to it twice as long: so neither starves.
    pub fn divert(&mut self, debts: Vec<FormulaId>) {
        self.setbacks += 1;
        if self.setbacks > self.patience {
            (self.pursued, self.is_detour) = (debts, true);
            (self.setbacks, self.patience) = (0, self.patience.saturating_mul(2));
        }
    }

    /// `debts` in the order of their turns. Those that have waited equally long share a turn.
    pub fn turns(&self, mut debts: Vec<FormulaId>) -> Vec<Vec<FormulaId>> {
        let rank = |debt: &FormulaId| (!self.pursued.contains(debt), self.paid_at.get(debt));
        debts.sort_by_key(rank);
        debts.chunk_by(|a, b| rank(a) == rank(b)).map(<[_]>::to_vec).collect()
    }

    /// Whether `debt` has been paid with the inputs as they are now.
    pub fn is_lately_paid(&self, debt: &FormulaId) -> bool {
        self.paid_at.get(debt).is_some_and(|&step| step >= self.inputs_changed_at)
    }
}

/// The eventualities of a move's source that the move meets.
fn paid_by(graph: &SubgoalGraph, step: &Move) -> impl Iterator<Item = FormulaId> {
    graph.eventualities(step.source).into_iter().filter(|debt| step.fulfils(debt))
}

/// What reading a letter does for the eventualities of some states.
pub(super) struct Reckoning {
    /// Those that it meets, whichever way the run goes.
    paid: Vec<FormulaId>,
    /// Those that it may leave for later.
    pub due: Vec<FormulaId>,
}

pub(super) fn reckon(
    graph: &mut SubgoalGraph,
    states: &[StateId],
    letter: &Letter,
) -> Result<Reckoning, OverBudget> {
    let (mut steps, mut open) = (Vec::new(), BTreeSet::new());
    for &state in states {
        steps.extend(graph.step(state, letter)?);
        open.extend(graph.eventualities(state));
    }
    let is_due = |debt: &FormulaId| steps.iter().any(|step| step.pending.contains(debt));
    let (due, paid) = open.into_iter().partition(is_due);
    Ok(Reckoning { paid, due })
}
