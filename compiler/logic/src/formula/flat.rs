//! Formulas as plain data, for files that must stand without their source.
//!
//! The form is a flat list, so neither writing nor reading it recurses, and a shared part is
//! written once.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{FormulaId, Formulas, LabelId, Node};

/// Some formulas of a store, with the names of all its labels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FlatFormulas {
    labels: Vec<String>,
    /// An operand is the position of an earlier node in this list.
    nodes: Vec<Node>,
    roots: Vec<FormulaId>,
}

/// Why some [`FlatFormulas`] cannot have been written by [`Formulas::flatten`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DamagedFormula {
    /// Two labels have this name.
    #[error("the label `{0}` is listed twice")]
    DuplicateLabel(String),
    /// A node uses a label past the end of the list.
    #[error("a formula uses label {0}, which is not listed")]
    MissingLabel(usize),
    /// A node or root uses a node that does not come before it.
    #[error("a formula uses node {0}, which is not defined before it")]
    MissingNode(usize),
}

impl Formulas {
    /// A new store with just one formula, and just its labels, in their order here.
    pub fn extract(&self, id: FormulaId) -> (Self, FormulaId) {
        let mut store = Self::new();
        let own = |label| (label, store.label(self.name(label)));
        let labels: FxHashMap<_, _> = self.labels_in(id).into_iter().map(own).collect();
        let copies = store.copy(self, &[id], |label| labels[&label]);
        (store, copies[0])
    }

    /// A new store with just these formulas, in which every label keeps its number.
    pub fn excerpt(&self, roots: &[FormulaId]) -> (Self, Vec<FormulaId>) {
        let mut store = Self { names: self.names.clone(), ..Self::new() };
        let copies = store.copy(self, roots, |label| label);
        (store, copies)
    }

    fn copy(
        &mut self,
        source: &Self,
        roots: &[FormulaId],
        own: impl Fn(LabelId) -> LabelId,
    ) -> Vec<FormulaId> {
        let parts = source.subformulas(roots.iter().copied());
        let mut copies = FxHashMap::with_capacity_and_hasher(parts.len(), Default::default());
        for part in parts {
            let node = match *source.node(part) {
                Node::Label(label) => Node::Label(own(label)),
                Node::NotLabel(label) => Node::NotLabel(own(label)),
                ref node => node.map(|operand| copies[&operand]),
            };
            copies.insert(part, self.build(node));
        }
        roots.iter().map(|root| copies[root]).collect()
    }

    /// These formulas as plain data.
    pub fn flatten(&self, roots: &[FormulaId]) -> FlatFormulas {
        let parts = self.subformulas(roots.iter().copied());
        let position: FxHashMap<_, _> =
            parts.iter().copied().zip((0..).map(FormulaId::new)).collect();
        FlatFormulas {
            labels: self.labels().map(|label| self.name(label).to_owned()).collect(),
            nodes: parts.iter().map(|&part| self.node(part).map(|id| position[&id])).collect(),
            roots: roots.iter().map(|root| position[root]).collect(),
        }
    }
}

impl FlatFormulas {
    /// A new store, and in it the formulas that were flattened, in their order. Labels keep
    /// their ids.
    pub fn restore(&self) -> Result<(Formulas, Vec<FormulaId>), DamagedFormula> {
        let mut formulas = Formulas::new();
        for (position, name) in self.labels.iter().enumerate() {
            if formulas.label(name).index() != position {
                return Err(DamagedFormula::DuplicateLabel(name.clone()));
            }
        }
        let mut built = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            if let Some(label) = node.label()
                && label.index() >= self.labels.len()
            {
                return Err(DamagedFormula::MissingLabel(label.index()));
            }
            if let Some(missing) = node.operands().find(|id| id.index() >= built.len()) {
                return Err(DamagedFormula::MissingNode(missing.index()));
            }
            built.push(formulas.build(node.map(|id| built[id.index()])));
        }
        let find = |id: &FormulaId| {
            built.get(id.index()).copied().ok_or(DamagedFormula::MissingNode(id.index()))
        };
        Ok((formulas, self.roots.iter().map(find).collect::<Result<_, _>>()?))
    }
}
