//! Lifting suspendable formulas out of loops.
//!
//! `G F a` is true at every step of a run or at none. Under a `G` the tableau would ask it afresh
//! at each step, and keep states for every way in which the answers overlap. Asking once, outside,
//! leaves `s & G (... true ...) | G (... false ...)`, which is usually far simpler.

use rustc_hash::FxHashMap;

use super::Rewriter;
use crate::formula::{FormulaId, Node};

/// Each formula that is lifted can double the result.
const MAX_LIFTED: usize = 6;

impl Rewriter<'_> {
    pub(super) fn hoist(&mut self, id: FormulaId) -> FormulaId {
        let is_loop = matches!(
            self.formulas.node(id),
            Node::Always(_) | Node::Release(..) | Node::WeakUntil(..)
        );
        if !is_loop || self.formulas.is_obligation(id) || self.fuel == 0 {
            return id;
        }
        let parts = self.formulas.subformulas([id]);
        self.fuel = self.fuel.saturating_sub(parts.len());
        let is_liftable = |&part: &FormulaId| {
            part != id && self.formulas.is_suspendable(part) && !self.formulas.is_boolean(part)
        };
        let liftable: Vec<_> = parts.iter().copied().filter(is_liftable).collect();
        let count = liftable.iter().filter(|&&part| self.formulas.node(part).is_temporal()).count();
        let Some(&lifted) = liftable.last().filter(|_| count <= MAX_LIFTED) else { return id };

        let [if_true, if_false] = [FormulaId::TRUE, FormulaId::FALSE]
            .map(|value| self.substitute(id, &parts, lifted, value));
        // Where it occurs in one sign only, the case that it is false needs no proof.
        let otherwise = if parts.contains(&!lifted) { !lifted } else { FormulaId::TRUE };
        let cases = [self.and([lifted, if_true]), self.and([otherwise, if_false])];
        self.or(cases)
    }

    fn substitute(
        &mut self,
        id: FormulaId,
        parts: &[FormulaId],
        old: FormulaId,
        new: FormulaId,
    ) -> FormulaId {
        let mut copies = FxHashMap::from_iter([(old, new), (!old, !new)]);
        for &part in parts.iter().filter(|part| part.unsigned() != old.unsigned()) {
            let node = self.formulas.node(part).map(|operand| copies[&operand]);
            copies.insert(part, self.formulas.build(node));
        }
        self.rewrite(copies[&id])
    }
}
