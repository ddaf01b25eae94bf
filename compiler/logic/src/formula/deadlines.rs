//! Lifting deadlines, for a planner that knows where to go but not how long it takes.

use rustc_hash::FxHashMap;

use super::{FormulaId, Formulas, Node};

impl Formulas {
    /// The formula with the upper bound taken off every `F[lo,hi]` that it demands, or `None` if
    /// it demands none. `!G[0,9] a` is such a deadline, and `!F[0,9] a` is not. The result is
    /// implied by the original.
    pub fn without_deadlines(&mut self, id: FormulaId) -> Option<FormulaId> {
        // An operand of `<->` is demanded in both signs, so both are relaxed.
        let mut parts: Vec<_> = self.subformulas([id]).into_iter().flat_map(|a| [a, !a]).collect();
        parts.sort_unstable();
        let mut changed: FxHashMap<FormulaId, FormulaId> = FxHashMap::default();
        for part in parts {
            let relax = |operand| changed.get(&operand).copied().unwrap_or(operand);
            let node = self.node(part).clone();
            let relaxed = match node {
                Node::Within(_, a) => self.eventually(relax(a)),
                _ if node.operands().all(|a| relax(a) == a && relax(!a) == !a) => part,
                Node::Iff(a, b) | Node::Xor(a, b) => {
                    let b = if matches!(node, Node::Iff(..)) { b } else { !b };
                    let both = self.and([relax(a), relax(b)]);
                    let neither = self.and([relax(!a), relax(!b)]);
                    self.or([both, neither])
                }
                _ => self.build(node.map(relax)),
            };
            if relaxed != part {
                changed.insert(part, relaxed);
            }
        }
        changed.get(&id).copied()
    }
}
