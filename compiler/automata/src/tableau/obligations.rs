//! The formulas that states are made of, numbered so that a state is a small set of indices.
//!
//! Inside a term, a set of obligations is *closed*: with `G a` it also holds `a`, which unfolding
//! `G a` would bring up in the same step anyway. Then inclusion of sets sees that `G F a` asks no
//! less than `G F a & F a`. A state keeps only the members that no other member brings up.

use indexmap::IndexMap;
use ltlc_logic::budget::recurse;
use ltlc_logic::formula::{FormulaId, Formulas, Node};
use ltlc_logic::ids::IdSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

#[derive(Clone, Debug, Default)]
pub(super) struct Obligations {
    /// Each obligation, with those that it brings up in the same step.
    brought_up: IndexMap<FormulaId, IdSet, FxBuildHasher>,
}

impl Obligations {
    pub fn formula(&self, index: usize) -> FormulaId {
        *self.brought_up.get_index(index).expect("an obligation's index is in range").0
    }

    /// The formulas of a set, sorted.
    pub fn formulas(&self, set: &IdSet) -> Vec<FormulaId> {
        let mut formulas: Vec<_> = set.iter().map(|index| self.formula(index)).collect();
        formulas.sort_unstable();
        formulas
    }

    /// The index of a formula that is not a conjunction.
    pub fn index(&mut self, formulas: &mut Formulas, id: FormulaId) -> usize {
        if let Some(index) = self.brought_up.get_index_of(&id) {
            return index;
        }
        let brought_up = match *formulas.node(id) {
            Node::Always(a)
            | Node::Release(_, a)
            | Node::StrongRelease(_, a)
            | Node::Throughout(_, a) => recurse(|| self.closed(formulas, a)),
            _ => IdSet::EMPTY,
        };
        // A suspendable formula may be left waiting there, so it is unfolded in its own right.
        let brought_up = brought_up
            .iter()
            .filter(|&index| !formulas.is_suspendable(self.formula(index)))
            .collect();
        self.brought_up.insert_full(id, brought_up).0
    }

    /// The closed set that stands for a formula.
    pub fn closed(&mut self, formulas: &mut Formulas, id: FormulaId) -> IdSet {
        let own: IdSet =
            conjuncts(formulas, id).into_iter().map(|part| self.index(formulas, part)).collect();
        own.union(&self.brought_up_by(&own))
    }

    /// The members of a set that say something of their own.
    pub fn essential(&self, formulas: &Formulas, set: &IdSet) -> IdSet {
        // Of deadlines for one goal only the nearest counts, or `G (a -> F[0,300] b)` would have a
        // state for every set of them.
        let window = |index| match *formulas.node(self.formula(index)) {
            Node::Within(steps, a) => Some(((a, true), -i64::from(steps))),
            Node::Throughout(steps, a) => Some(((a, false), i64::from(steps))),
            _ => None,
        };
        let mut strictest = FxHashMap::default();
        for (kind, strictness) in set.iter().filter_map(window) {
            strictest
                .entry(kind)
                .and_modify(|most| *most = strictness.max(*most))
                .or_insert(strictness);
        }
        let own = set.minus(&self.brought_up_by(set));
        own.iter()
            .filter(|&index| window(index).is_none_or(|(kind, own)| strictest[&kind] == own))
            .collect()
    }

    pub fn brought_up_by(&self, set: &IdSet) -> IdSet {
        IdSet::union_of(set.iter().map(|index| &self.brought_up[index]))
    }
}

/// The conjuncts of a formula, with `G (a & b)` taken as `G a & G b` unless it is Boolean inside.
pub(super) fn conjuncts(formulas: &mut Formulas, id: FormulaId) -> Vec<FormulaId> {
    let (mut found, mut stack) = (Vec::new(), vec![id]);
    while let Some(part) = stack.pop() {
        match *formulas.node(part) {
            Node::True => {}
            Node::And(ref operands) => stack.extend(operands.iter().rev()),
            Node::Always(body)
                if !formulas.is_boolean(body) && matches!(formulas.node(body), Node::And(_)) =>
            {
                let (boolean, mut parts): (Vec<_>, Vec<_>) =
                    formulas.node(body).operands().partition(|&a| formulas.is_boolean(a));
                parts.push(formulas.and(boolean));
                stack.extend(parts.into_iter().map(|a| formulas.always(a)));
            }
            _ => found.push(part),
        }
    }
    found
}
