//! Plans for a robot that cannot stand still, such as one that moves a cell at every step.
//!
//! Any other robot meets `G F a` by going to `a` and staying. This one is planned to leave each
//! label again and again, as if the spec were `G F a & G F !a`, and so it comes back.

use ltlc_logic::formula::{FormulaId, Formulas, LabelId, Node};
use rustc_hash::FxHashSet;

use crate::SubgoalGraph;

impl SubgoalGraph {
    /// The same graph, for a robot that can or cannot stand still.
    pub fn standing_still(mut self, can_stand_still: bool) -> SubgoalGraph {
        self.can_stand_still = can_stand_still;
        self
    }

    /// `spec`, and that none of the labels which it could want for ever holds for ever.
    pub(crate) fn without_staying(&mut self, spec: FormulaId) -> FormulaId {
        let formulas = self.tableau.formulas_mut();
        let mut parts = vec![spec];
        for label in wanted_for_ever(formulas, spec) {
            let away = !formulas.atom(label);
            let leaves = formulas.eventually(away);
            parts.push(formulas.always(leaves));
        }
        formulas.and(parts)
    }
}

/// The labels that stand without negation under `G`, `R` or `W`. In `F a & G (b -> F c)` that is
/// `c` alone, so finite tasks are planned as for any robot.
fn wanted_for_ever(formulas: &Formulas, spec: FormulaId) -> Vec<LabelId> {
    let (mut labels, mut seen) = (Vec::new(), FxHashSet::default());
    let mut stack = vec![(spec, false)];
    while let Some((part, is_endless)) = stack.pop() {
        let node = formulas.node(part);
        match *node {
            _ if !seen.insert((part, is_endless)) => continue,
            Node::Label(label) if is_endless => labels.push(label),
            Node::Iff(a, b) | Node::Xor(a, b) => stack.extend([(!a, is_endless), (!b, is_endless)]),
            _ => {}
        }
        let is_endless =
            is_endless || matches!(node, Node::Always(_) | Node::Release(..) | Node::WeakUntil(..));
        stack.extend(node.operands().map(|operand| (operand, is_endless)));
    }
    labels
}
