//! LTL formulas, hash-consed and in negation normal form.
//!
//! A formula is a [`FormulaId`] into a [`Formulas`] store, so equal formulas are equal ids and a
//! formula that repeats a part stores it once. Every node is stored beside its dual, which makes
//! negation a flip of one bit and leaves no `Not` above a label for later stages to push down.
//!
//! The store keeps a formula's meaning on finite traces as well as on infinite ones.

mod build;
mod classes;
mod deadlines;
mod flat;
mod node;
mod print;

use std::sync::Arc;

use classes::Classes;
pub use flat::{DamagedFormula, FlatFormulas};
use indexmap::IndexSet;
pub use node::{FormulaId, LabelId, Node};
use rustc_hash::{FxBuildHasher, FxHashSet};

/// A store of formulas and of the names of their labels. It only grows, so an id stays valid in
/// the store that made it and in every later clone.
#[derive(Clone, Debug)]
pub struct Formulas {
    /// Operands come before the nodes that use them, and node `2k + 1` is the dual of node `2k`.
    nodes: IndexSet<Node, FxBuildHasher>,
    classes: Vec<Classes>,
    /// Shared with clones and excerpts, until one of them adds a label.
    names: Arc<IndexSet<Box<str>, FxBuildHasher>>,
}

impl Default for Formulas {
    fn default() -> Self {
        Self::new()
    }
}

impl Formulas {
    /// A store that holds only the two constants.
    pub fn new() -> Self {
        let mut formulas =
            Self { nodes: IndexSet::default(), classes: Vec::new(), names: Arc::default() };
        formulas.intern(Node::True);
        formulas
    }

    /// The label of this name, which is added if it is new. Labels are numbered from 0.
    pub fn label(&mut self, name: &str) -> LabelId {
        self.find_label(name).unwrap_or_else(|| {
            LabelId::new(Arc::make_mut(&mut self.names).insert_full(name.into()).0)
        })
    }

    /// The label of this name, if there is one.
    pub fn find_label(&self, name: &str) -> Option<LabelId> {
        self.names.get_index_of(name).map(LabelId::new)
    }

    /// The name of a label, without quotes.
    pub fn name(&self, label: LabelId) -> &str {
        &self.names[label.index()]
    }

    /// Every label of the store, in order.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = LabelId> + use<> {
        (0..self.names.len()).map(LabelId::new)
    }

    /// The operator and operands at the top of a formula.
    pub fn node(&self, id: FormulaId) -> &Node {
        &self.nodes[id.index()]
    }

    /// How many formulas the store holds, not counting their negations.
    pub fn size(&self) -> usize {
        self.nodes.len() / 2
    }

    /// The operands of a conjunction, sorted; none for `true`; otherwise the formula itself.
    pub fn conjuncts(&self, id: FormulaId) -> Vec<FormulaId> {
        match self.node(id) {
            Node::True => Vec::new(),
            Node::And(operands) => operands.to_vec(),
            _ => vec![id],
        }
    }

    /// The given formulas and all their parts, each once, operands before the nodes that use them.
    pub fn subformulas(&self, roots: impl IntoIterator<Item = FormulaId>) -> Vec<FormulaId> {
        let mut seen = FxHashSet::default();
        let mut found: Vec<_> = roots.into_iter().filter(|&root| seen.insert(root)).collect();
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            found.extend(self.node(id).operands().filter(|&operand| seen.insert(operand)));
            next += 1;
        }
        found.sort_unstable();
        found
    }

    /// The labels that a formula mentions, sorted.
    pub fn labels_in(&self, id: FormulaId) -> Vec<LabelId> {
        let mut labels: Vec<_> =
            self.subformulas([id]).into_iter().filter_map(|part| self.node(part).label()).collect();
        labels.sort_unstable();
        labels.dedup();
        labels
    }

    /// The labels of the store's formulas, in the order in which formulas first combine them with
    /// anything. Labels that are used together end up close together, however they were declared.
    pub fn labels_by_use(&self) -> Vec<LabelId> {
        let nodes = || self.nodes.iter().step_by(2);
        let operands = nodes().flat_map(Node::operands).map(|id| self.node(id));
        let uses = operands.chain(nodes()).filter_map(Node::label);
        IndexSet::<_, FxBuildHasher>::from_iter(uses).into_iter().collect()
    }

    fn intern(&mut self, node: Node) -> FormulaId {
        let (index, is_new) = self.nodes.insert_full(node);
        if is_new {
            let dual = self.nodes[index].dual();
            self.classes.extend([self.classify(&self.nodes[index]), self.classify(&dual)]);
            self.nodes.insert(dual);
        }
        FormulaId::new(index)
    }
}
