//! Follows each rule of a spec by itself, to tell which goals a step fulfils and whether a bound is
//! running. The rules are never multiplied out, so a step costs no more than their number.

use std::sync::Arc;

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::{FormulaId, Node};
use rustc_hash::FxHashMap;

use super::residual::{Obligation, Residual};
use super::shape::{Shape, bound};
use crate::memo::{Memo, Shared};

/// Takes residuals a step on, and remembers the results.
#[derive(Clone, Debug)]
pub(super) struct Progression {
    pub shape: Arc<Shape>,
    memo: Memo<Residual>,
}

/// A formula that is followed, with the part of the present letter that it reads.
#[derive(Clone, Debug)]
pub(super) struct Reader {
    labels: Letter,
    letter: Option<Letter>,
    start: Shared<Residual>,
    /// What the present letter leaves of the formula, if it starts here.
    pub first: Shared<Residual>,
}

impl Progression {
    pub fn new(shape: Arc<Shape>) -> Progression {
        Progression { shape, memo: Memo::default() }
    }

    pub fn reader(&mut self, obligation: Obligation) -> Reader {
        let labels = self.shape.formulas.labels_in(obligation.formula).into_iter().collect();
        let start = self.memo.share(Residual::of(obligation));
        Reader { labels, letter: None, first: start.clone(), start }
    }

    /// Shows `reader` a letter, and says whether its part of that has changed.
    pub fn show(&mut self, reader: &mut Reader, letter: &Letter) -> Result<bool, OverBudget> {
        let own = Some(letter.only(&reader.labels));
        if own == reader.letter {
            return Ok(false);
        }
        reader.letter = own;
        let mut first = reader.start.clone();
        self.advance(reader, &mut first)?;
        reader.first = first;
        Ok(true)
    }

    /// Takes `residual` on by the letter that `reader` was shown, and says whether it has changed.
    pub fn advance(
        &mut self,
        reader: &Reader,
        residual: &mut Shared<Residual>,
    ) -> Result<bool, OverBudget> {
        let Some(letter) = &reader.letter else { return Ok(false) };
        self.memo.advance(residual, letter, |left| left.after(&self.shape.formulas, letter))
    }
}

#[derive(Clone, Debug)]
struct Rule {
    reader: Reader,
    /// What the run so far has left of it.
    left: Shared<Residual>,
    has_moved: bool,
}

/// Where the run stands with each rule and each recurring goal.
#[derive(Clone, Debug)]
pub(super) struct Rules {
    shape: Arc<Shape>,
    rules: Vec<Rule>,
    /// For each goal, a reader of what fulfils it.
    goals: Vec<Reader>,
    /// Whether the last step changed what is left of some rule.
    pub has_moved: bool,
}

impl Rules {
    pub fn new(progression: &mut Progression) -> Rules {
        let shape = progression.shape.clone();
        let mut reader = |id| progression.reader(Obligation::whole(&shape.formulas, id));
        let goals = shape.goals.iter().map(|goal| reader(goal.goal)).collect();
        let rule = |reader: Reader| Rule { left: reader.start.clone(), reader, has_moved: true };
        let rules = shape.rules.iter().map(|&id| rule(reader(id))).collect();
        Rules { shape, rules, goals, has_moved: true }
    }

    /// The goals that a new letter fulfils, sorted: those that were pending, and at which it
    /// arrives. To stay in `a` fulfils `G F a` once. To be asked before [`Rules::observe`].
    pub fn fulfilled_by(
        &mut self,
        progression: &mut Progression,
        letter: &Letter,
    ) -> Result<Vec<usize>, OverBudget> {
        let mut fulfilled = Vec::new();
        for (index, (reader, goal)) in self.goals.iter_mut().zip(&self.shape.goals).enumerate() {
            let was_there = reader.letter.is_some() && !reader.first.is_false();
            let arrives =
                progression.show(reader, letter)? && !was_there && !reader.first.is_false();
            let mut pending = self.rules.iter().flat_map(|rule| rule.left.obligations());
            if arrives
                && (goal.is_unconditional || pending.any(|part| part.formula == goal.eventuality))
            {
                fulfilled.push(index);
            }
        }
        Ok(fulfilled)
    }

    /// Reads a step, with its letter if that is new.
    pub fn observe(
        &mut self,
        progression: &mut Progression,
        new: Option<&Letter>,
    ) -> Result<(), OverBudget> {
        if new.is_none() && !self.has_moved {
            return Ok(());
        }
        self.has_moved = false;
        for Rule { reader, left, has_moved } in &mut self.rules {
            let is_new = new.map_or(Ok(false), |letter| progression.show(reader, letter))?;
            *has_moved = (is_new || *has_moved) && progression.advance(reader, left)?;
            self.has_moved |= *has_moved;
        }
        Ok(())
    }

    /// Whether a bound is counting down. Under `F G a & G (a -> G[0,5] !b)` one starts anew at each
    /// step of a hold; that counts only until the hold is as long as the bound.
    pub fn is_bound_running(&self, hold: u64) -> bool {
        self.rules.iter().any(|rule| {
            let bound = |part: Obligation| bound(&self.shape.formulas, part.formula);
            rule.left.obligations().filter_map(bound).any(|steps| rule.has_moved || hold <= steps)
        })
    }

    /// The truth of the spec in 64 ways of going on, given that of each obligation.
    pub fn truth(&self, of: impl Fn(Obligation) -> u64) -> u64 {
        let Shape { formulas, junctions, rules, spec, .. } = &*self.shape;
        let of_rule = |index: usize| self.rules[index].left.truth(&of);
        let mut joined = FxHashMap::default();
        let truth = |id: FormulaId, joined: &FxHashMap<FormulaId, u64>| {
            rules.binary_search(&id).map_or_else(|_| joined[&id], of_rule)
        };
        for &id in junctions {
            let operands = formulas.node(id).operands().map(|operand| truth(operand, &joined));
            let value = match formulas.node(id) {
                Node::And(_) => operands.fold(u64::MAX, |all, one| all & one),
                _ => operands.fold(0, |any, one| any | one),
            };
            if id == *spec {
                return value;
            }
            joined.insert(id, value);
        }
        truth(*spec, &joined)
    }
}
