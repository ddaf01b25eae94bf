//! Classes of formulas that can be told from their syntax. Membership speaks of infinite runs, and
//! a formula outside a class may still mean the same as one inside it.

use super::{FormulaId, Formulas, Node};

/// What is known of one formula. The dual classes are read off its negation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Classes {
    boolean: bool,
    eventual: bool,
    safety: bool,
    obligation: bool,
}

impl Formulas {
    /// Whether the formula has no temporal operator.
    pub fn is_boolean(&self, id: FormulaId) -> bool {
        self.classes[id.index()].boolean
    }

    /// Whether `F a` means the same as `a` (Etessami and Holzmann, 2000).
    pub fn is_eventual(&self, a: FormulaId) -> bool {
        self.classes[a.index()].eventual
    }

    /// Whether `G a` means the same as `a`.
    pub(crate) fn is_universal(&self, a: FormulaId) -> bool {
        self.is_eventual(!a)
    }

    /// Whether no finite part of a run matters to the formula, as with `G F a` and `F G a`.
    pub fn is_suspendable(&self, id: FormulaId) -> bool {
        self.is_eventual(id) && self.is_universal(id)
    }

    /// Whether every run that breaks the formula does so in finite time.
    pub fn is_safety(&self, id: FormulaId) -> bool {
        self.classes[id.index()].safety
    }

    /// Whether every run that satisfies the formula does so in finite time.
    pub fn is_guarantee(&self, id: FormulaId) -> bool {
        self.is_safety(!id)
    }

    /// Whether the formula means a Boolean combination of safety formulas.
    pub fn is_obligation(&self, id: FormulaId) -> bool {
        self.classes[id.index()].obligation
    }

    pub(super) fn classify(&self, node: &Node) -> Classes {
        let all = |class: fn(&Self, FormulaId) -> bool| node.operands().all(|a| class(self, a));
        let eventual = match *node {
            Node::Label(_) | Node::NotLabel(_) => false,
            Node::Eventually(_) => true,
            Node::Until(_, b) => self.is_eventual(b),
            Node::Iff(..) | Node::Xor(..) => all(Self::is_suspendable),
            _ => all(Self::is_eventual),
        };
        let safety = match node {
            Node::Eventually(_) | Node::Until(..) | Node::StrongRelease(..) => false,
            Node::Iff(..) | Node::Xor(..) => all(Self::is_safety) && all(Self::is_guarantee),
            _ => all(Self::is_safety),
        };
        let obligation = all(Self::is_obligation)
            && match *node {
                Node::Eventually(a) | Node::Until(_, a) | Node::StrongRelease(a, _) => {
                    self.is_guarantee(a)
                }
                Node::Always(a) | Node::Release(_, a) | Node::WeakUntil(a, _) => self.is_safety(a),
                _ => true,
            };
        let boolean = !node.is_temporal() && all(Self::is_boolean);
        Classes { boolean, eventual, safety, obligation }
    }
}
