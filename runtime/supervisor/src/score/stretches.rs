//! Tells which of up to 64 stretches that end at the present step would satisfy the spec if they
//! were repeated for ever, without keeping their letters.
//!
//! Each temporal subformula is followed from the start of each stretch. In the repetition, the step
//! after the stretch is its start again, so the subformula's truth there is that of its residual.
//! The residual speaks of smaller subformulas, whose truth is known, and of the subformula itself:
//! an `F` that a whole stretch puts off is put off for ever, and a `G` that it keeps is kept. A
//! stretch is one bit of a word, and stretches with equal residuals share the work.

use std::ops::Range;

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::{FormulaId, Node};

use super::residual::{Obligation, Residual};
use super::rules::{Progression, Reader, Rules};
use super::shape::Shape;
use crate::memo::Shared;

/// A bound that runs on from the end of a stretch into its repetition is read exactly if it has at
/// most this many steps left. With more it is read as a stricter one, so the lap may end later.
const EXACT_STEPS: u32 = 8;

/// A set of stretches.
pub(super) type Mask = u64;

/// One obligation, followed from the start of every stretch.
#[derive(Clone, Debug)]
struct Row {
    obligation: Obligation,
    reader: Reader,
    /// Each different residual, with the stretches that leave it.
    groups: Vec<(Shared<Residual>, Mask)>,
    /// Whether the same letter again may change one of them.
    is_moving: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Stretches {
    /// Sorted by obligation, so that each depends only on earlier ones.
    rows: Vec<Row>,
    /// The rows of each formula.
    rows_of: Vec<Range<usize>>,
    /// Whether the spec has a `G` that a run may break and begin again.
    can_slip: bool,
    /// Whether some row is moving.
    pub is_moving: bool,
}

impl Stretches {
    pub fn new(progression: &mut Progression) -> Stretches {
        let shape = progression.shape.clone();
        let (formulas, mut rows) = (&shape.formulas, Vec::new());
        let mut rows_of = vec![0..0; 2 * formulas.size()];
        for &formula in shape.parts.iter().filter(|&&id| formulas.node(id).is_temporal()) {
            let (whole, first) = (Obligation::whole(formulas, formula).steps, rows.len());
            let is_read_whole =
                whole > EXACT_STEPS && matches!(formulas.node(formula), Node::Throughout(..));
            for steps in (0..=whole.min(EXACT_STEPS)).chain(is_read_whole.then_some(whole)) {
                let obligation = Obligation { formula, steps };
                let reader = progression.reader(obligation);
                rows.push(Row { obligation, reader, groups: Vec::new(), is_moving: false });
            }
            rows_of[formula.index()] = first..rows.len();
        }
        let is_inner_always = |id: &FormulaId| {
            matches!(formulas.node(*id), Node::Always(_)) && shape.rules.binary_search(id).is_err()
        };
        let can_slip = shape.parts.iter().any(is_inner_always);
        Stretches { rows, rows_of, can_slip, is_moving: false }
    }

    /// Reads a step, with its letter if that is new. The stretches `kept` go on, those `begun`
    /// start with it, and all others are forgotten.
    pub fn observe(
        &mut self,
        progression: &mut Progression,
        new: Option<&Letter>,
        kept: Mask,
        begun: Mask,
    ) -> Result<(), OverBudget> {
        self.is_moving = false;
        for Row { reader, groups, is_moving, .. } in &mut self.rows {
            groups.retain_mut(|(_, mask)| {
                *mask &= kept;
                *mask != 0
            });
            let is_new = new.map_or(Ok(false), |letter| progression.show(reader, letter))?;
            if std::mem::take(is_moving) || is_new {
                for (residual, _) in groups.iter_mut() {
                    *is_moving |= progression.advance(reader, residual)?;
                }
            }
            if *is_moving {
                for index in (1..groups.len()).rev() {
                    let same = |(other, _): &(Shared<Residual>, Mask)| other.is(&groups[index].0);
                    if let Some(twin) = groups[..index].iter().position(same) {
                        groups[twin].1 |= groups.swap_remove(index).1;
                    }
                }
            }
            if begun != 0 {
                match groups.iter_mut().find(|(residual, _)| residual.is(&reader.first)) {
                    Some((_, mask)) => *mask |= begun,
                    None => {
                        groups.push((reader.first.clone(), begun));
                        *is_moving = true;
                    }
                }
            }
            self.is_moving |= *is_moving;
        }
        Ok(())
    }

    /// Whether no subformula tells these stretches apart.
    pub fn are_alike(&self, stretches: Mask) -> bool {
        let mut groups = self.rows.iter().flat_map(|row| &row.groups);
        groups.all(|(_, mask)| [0, stretches].contains(&(mask & stretches)))
    }

    /// The stretches that satisfy the spec, if repeated for ever after the run so far.
    pub fn satisfying(&self, shape: &Shape, rules: &Rules) -> Mask {
        let mut truths: Vec<Mask> = Vec::with_capacity(self.rows.len());
        for Row { obligation: own, groups, .. } in &self.rows {
            let of = |part: Obligation| match shape.formulas.node(part.formula) {
                _ if part.formula != own.formula => self.truth(shape, &truths, part),
                Node::Next(..) | Node::WeakNext(..) => self.truth(shape, &truths, part),
                Node::Eventually(_) | Node::Within(..) => 0,
                Node::Until(..) | Node::StrongRelease(..) => 0,
                _ => Mask::MAX,
            };
            let truth = groups.iter().fold(0, |any, (left, mask)| any | mask & left.truth(of));
            truths.push(truth);
        }
        rules.truth(|part| self.truth(shape, &truths, part))
    }

    fn truth(&self, shape: &Shape, truths: &[Mask], part: Obligation) -> Mask {
        let rows = &self.rows_of[part.formula.index()];
        if part.steps <= EXACT_STEPS {
            return truths[rows.start + part.steps as usize];
        }
        match shape.formulas.node(part.formula) {
            Node::Within(..) => truths[rows.start + EXACT_STEPS as usize],
            Node::Throughout(..) => truths[rows.end - 1],
            _ => 0,
        }
    }

    /// The stretches that no further steps can make satisfying, because they break a `G` that the
    /// spec needs: under `F G !c`, those with a `c`.
    pub fn slipped(&self, shape: &Shape, rules: &Rules) -> Mask {
        if !self.can_slip {
            return 0;
        }
        // For each part, the stretches at some step of whose repetition it may yet hold.
        let mut possible = vec![Mask::MAX; self.rows_of.len()];
        for &id in shape.parts.iter().filter(|&&id| !shape.formulas.is_boolean(id)) {
            let node = shape.formulas.node(id);
            let operands = node.operands().map(|operand| possible[operand.index()]);
            possible[id.index()] = match *node {
                Node::Always(body) => {
                    let groups = self.rows[self.rows_of[id.index()].start].groups.iter();
                    let broken = groups.filter(|(left, _)| left.is_false());
                    broken.fold(possible[body.index()], |kept, (_, mask)| kept & !mask)
                }
                Node::Iff(..) | Node::Xor(..) => Mask::MAX,
                Node::Or(_) | Node::WeakUntil(..) => operands.fold(0, |any, one| any | one),
                Node::Until(_, needed) | Node::Release(_, needed) => possible[needed.index()],
                _ => operands.fold(Mask::MAX, |all, one| all & one),
            };
        }
        !rules.truth(|part| possible[part.formula.index()])
    }
}
