//! The operators of LTL, in pairs of duals.

use std::ops::Not;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::ids::typed_id;

typed_id! {
    /// A fact that holds or not at each step, such as `room(0,2)`.
    #[derive(Serialize, Deserialize)]
    pub struct LabelId;
}

typed_id! {
    /// A formula in a [`Formulas`](super::Formulas) store. `!id` is its negation.
    #[derive(Serialize, Deserialize)]
    pub struct FormulaId;
}

impl FormulaId {
    /// The constant `true`, in every store.
    pub const TRUE: Self = Self(0);
    /// The constant `false`, in every store.
    pub const FALSE: Self = Self(1);

    /// Of a formula and its negation, the one that was stored first.
    pub(crate) fn unsigned(self) -> Self {
        Self(self.0 & !1)
    }
}

impl Not for FormulaId {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The top of a formula. Cloning one is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Node {
    /// `true`
    True,
    /// `false`
    False,
    /// `a`
    Label(LabelId),
    /// `!a`
    NotLabel(LabelId),
    /// Two or more operands, sorted, none of them a constant or a conjunction.
    And(Arc<[FormulaId]>),
    /// Two or more operands, sorted, none of them a constant or a disjunction.
    Or(Arc<[FormulaId]>),
    /// `a <-> b`
    Iff(FormulaId, FormulaId),
    /// `a xor b`
    Xor(FormulaId, FormulaId),
    /// `X[n] a` with `n > 0`. On a finite trace, that step must exist.
    Next(u32, FormulaId),
    /// `!X[n] !a`: the same as `Next`, but true on a finite trace that ends sooner.
    WeakNext(u32, FormulaId),
    /// `F a`
    Eventually(FormulaId),
    /// `G a`
    Always(FormulaId),
    /// `F[0,n] a` with `n > 0`. `F[lo,hi] a` is `X[lo] F[0,hi-lo] a`.
    Within(u32, FormulaId),
    /// `G[0,n] a` with `n > 0`.
    Throughout(u32, FormulaId),
    /// `a U b`
    Until(FormulaId, FormulaId),
    /// `a R b`
    Release(FormulaId, FormulaId),
    /// `a W b`
    WeakUntil(FormulaId, FormulaId),
    /// `a M b`
    StrongRelease(FormulaId, FormulaId),
}

impl Node {
    /// The operands, from left to right.
    pub fn operands(&self) -> impl Iterator<Item = FormulaId> + Clone + '_ {
        use Node::*;
        let (first, second, list): (_, _, &[FormulaId]) = match self {
            True | False | Label(_) | NotLabel(_) => (None, None, &[]),
            And(list) | Or(list) => (None, None, list),
            Next(_, a) | WeakNext(_, a) | Within(_, a) | Throughout(_, a) => (Some(*a), None, &[]),
            Eventually(a) | Always(a) => (Some(*a), None, &[]),
            Iff(a, b) | Xor(a, b) | Until(a, b) | Release(a, b) => (Some(*a), Some(*b), &[]),
            WeakUntil(a, b) | StrongRelease(a, b) => (Some(*a), Some(*b), &[]),
        };
        first.into_iter().chain(second).chain(list.iter().copied())
    }

    /// The same operator over other operands, to be given to
    /// [`Formulas::build`](super::Formulas::build).
    pub fn map(&self, mut replace: impl FnMut(FormulaId) -> FormulaId) -> Self {
        use Node::*;
        match *self {
            True | False | Label(_) | NotLabel(_) => self.clone(),
            And(ref list) => And(list.iter().copied().map(replace).collect()),
            Or(ref list) => Or(list.iter().copied().map(replace).collect()),
            Iff(a, b) => Iff(replace(a), replace(b)),
            Xor(a, b) => Xor(replace(a), replace(b)),
            Next(n, a) => Next(n, replace(a)),
            WeakNext(n, a) => WeakNext(n, replace(a)),
            Eventually(a) => Eventually(replace(a)),
            Always(a) => Always(replace(a)),
            Within(n, a) => Within(n, replace(a)),
            Throughout(n, a) => Throughout(n, replace(a)),
            Until(a, b) => Until(replace(a), replace(b)),
            Release(a, b) => Release(replace(a), replace(b)),
            WeakUntil(a, b) => WeakUntil(replace(a), replace(b)),
            StrongRelease(a, b) => StrongRelease(replace(a), replace(b)),
        }
    }

    /// The label that is tested here, in either sign.
    pub fn label(&self) -> Option<LabelId> {
        match *self {
            Self::Label(label) | Self::NotLabel(label) => Some(label),
            _ => None,
        }
    }

    /// Whether this operator speaks of later steps.
    pub fn is_temporal(&self) -> bool {
        use Node::*;
        !matches!(self, True | False | Label(_) | NotLabel(_) | And(_) | Or(_) | Iff(..) | Xor(..))
    }

    /// The top of this formula's negation.
    pub(crate) fn dual(&self) -> Self {
        use Node::*;
        match self.map(Not::not) {
            True => False,
            False => True,
            Label(label) => NotLabel(label),
            NotLabel(label) => Label(label),
            And(list) => Or(list),
            Or(list) => And(list),
            Iff(a, b) => Xor(!a, !b),
            Xor(a, b) => Iff(!a, !b),
            Next(n, a) => WeakNext(n, a),
            WeakNext(n, a) => Next(n, a),
            Eventually(a) => Always(a),
            Always(a) => Eventually(a),
            Within(n, a) => Throughout(n, a),
            Throughout(n, a) => Within(n, a),
            Until(a, b) => Release(a, b),
            Release(a, b) => Until(a, b),
            WeakUntil(a, b) => StrongRelease(a, b),
            StrongRelease(a, b) => WeakUntil(a, b),
        }
    }
}
