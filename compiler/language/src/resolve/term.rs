//! A formula with its definitions and patterns written out, but otherwise as its author wrote it.
//!
//! [`Formulas`] simplifies and shares, and so forgets where things were written. A term does not,
//! which is what lets a finding point at its cause. An argument is one part however often the
//! definition uses it.

use std::ops::Index;

use ltlc_logic::budget::recurse;
use ltlc_logic::formula::{FormulaId, Formulas, LabelId};
use ltlc_logic::ids::typed_id;
use smallvec::SmallVec;

use crate::source::Span;
use crate::syntax::{Infix, Precedence, Prefix};

typed_id! {
    /// A part of a [`Term`].
    pub struct PartId;
}

/// Parts, operands before the parts that use them. The last is the whole.
#[derive(Clone, Debug, Default)]
pub struct Term {
    pub(super) parts: Vec<Part>,
    /// The chains of `&` that `priority` made, in order.
    pub(super) ranked: Vec<PartId>,
}

/// A subformula and its place.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its operator.
    pub op: Op,
    /// Its operands, from left to right.
    pub operands: SmallVec<[PartId; 4]>,
    /// Its text; for a part of a pattern, the call's.
    pub span: Span,
    /// The same with any brackets around it.
    pub outer: Span,
    /// Who wrote it.
    pub origin: Origin,
}

/// The top of a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `true` or `false`.
    Constant(bool),
    /// A label.
    Label(LabelId),
    /// The name of an atom, which stands for its operand.
    Name,
    /// The use of a definition, a spec or a pattern, which stands for its operand.
    Call,
    /// A prefix, and its first and last step if it is bounded.
    Prefix(Prefix, Option<(u32, u32)>),
    /// An infix.
    Infix(Infix),
}

impl Op {
    /// Whether this operator speaks of later steps.
    pub(crate) fn is_temporal(self) -> bool {
        match self {
            Self::Prefix(operator, _) => operator != Prefix::Not,
            Self::Infix(operator) => operator.precedence() == Precedence::Until,
            Self::Constant(_) | Self::Label(_) | Self::Name | Self::Call => false,
        }
    }
}

/// Where a part was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// In the declaration that the term is of, perhaps as an argument.
    Here,
    /// In another declaration.
    Definition,
    /// In a definition with parameters, whose text therefore tells only part of the meaning.
    Template,
    /// Nowhere: it is the inside of a pattern or of a comparison.
    BuiltIn,
}

impl Term {
    /// The whole formula.
    pub fn root(&self) -> PartId {
        PartId::new(self.parts.len() - 1)
    }

    /// Every part, operands first. An argument that is never used is among them.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = (PartId, &Part)> + ExactSizeIterator {
        self.parts.iter().enumerate().map(|(index, part)| (PartId::new(index), part))
    }

    /// What a part comes to once calls are looked through.
    pub fn meaning(&self, mut id: PartId) -> PartId {
        while self[id].op == Op::Call {
            id = self[id].operands[0];
        }
        id
    }

    /// The operands of a part if it is `&`, theirs if they are, and so on; otherwise the part
    /// itself. Each comes with the nearest part around it that was written in this declaration.
    pub(crate) fn conjuncts(&self, id: PartId) -> Vec<(PartId, PartId)> {
        let (mut found, mut pending) = (Vec::new(), vec![(id, id)]);
        while let Some((id, site)) = pending.pop() {
            let site = if self[id].origin == Origin::Here { id } else { site };
            match self[id].op {
                Op::Call | Op::Infix(Infix::And) => {
                    pending.extend(self[id].operands.iter().rev().map(|&operand| (operand, site)));
                }
                _ => found.push((id, site)),
            }
        }
        found
    }

    /// The conjuncts of each conjunct `G (...)` of the whole, each with the nearest part around
    /// that `G` that was written in this declaration.
    pub(crate) fn invariants(&self) -> impl Iterator<Item = (PartId, PartId)> {
        self.conjuncts(self.root()).into_iter().flat_map(|(conjunct, site)| {
            let rules = self.under(Prefix::Always, conjunct).map(|body| self.conjuncts(body));
            rules.into_iter().flatten().map(move |(rule, _)| (rule, site))
        })
    }

    /// The operand of a part, if the part comes to this prefix without bounds.
    pub(crate) fn under(&self, operator: Prefix, id: PartId) -> Option<PartId> {
        let part = &self[self.meaning(id)];
        (part.op == Op::Prefix(operator, None)).then(|| part.operands[0])
    }

    /// For each part, whether it has no temporal operator.
    pub(crate) fn booleans(&self) -> Vec<bool> {
        let mut booleans = Vec::with_capacity(self.parts.len());
        for part in &self.parts {
            booleans.push(
                !part.op.is_temporal() && part.operands.iter().all(|id| booleans[id.index()]),
            );
        }
        booleans
    }

    /// The labels, each as often as it is a part.
    pub(crate) fn labels(&self) -> impl Iterator<Item = LabelId> {
        self.parts.iter().filter_map(|part| match part.op {
            Op::Label(label) => Some(label),
            _ => None,
        })
    }

    /// The same term over the labels of another store.
    pub(crate) fn relabelled(&self, mut convert: impl FnMut(&LabelId) -> LabelId) -> Self {
        let mut term = self.clone();
        for part in &mut term.parts {
            if let Op::Label(label) = &mut part.op {
                *label = convert(label);
            }
        }
        term
    }

    /// The formula of a part.
    pub(crate) fn formula(&self, id: PartId, formulas: &mut Formulas) -> FormulaId {
        self.formula_with(id, &[], formulas)
    }

    /// The formulas of several parts.
    pub(crate) fn formulas(
        &self,
        ids: impl IntoIterator<Item = PartId>,
        formulas: &mut Formulas,
    ) -> Vec<FormulaId> {
        let mut lowering = Lowering { term: self, known: vec![None; self.parts.len()], formulas };
        ids.into_iter().map(|id| lowering.lower(id)).collect()
    }

    /// The formula of a part, with other formulas in place of some of its parts.
    pub(crate) fn formula_with(
        &self,
        id: PartId,
        replaced: &[(PartId, FormulaId)],
        formulas: &mut Formulas,
    ) -> FormulaId {
        let mut known = vec![None; id.index() + 1];
        for &(part, formula) in replaced.iter().filter(|(part, _)| *part <= id) {
            known[part.index()] = Some(formula);
        }
        Lowering { term: self, known, formulas }.lower(id)
    }
}

impl Index<PartId> for Term {
    type Output = Part;

    fn index(&self, id: PartId) -> &Part {
        &self.parts[id.index()]
    }
}

struct Lowering<'a> {
    term: &'a Term,
    known: Vec<Option<FormulaId>>,
    formulas: &'a mut Formulas,
}

impl Lowering<'_> {
    fn lower(&mut self, id: PartId) -> FormulaId {
        let formula = self.known[id.index()].unwrap_or_else(|| recurse(|| self.build(id)));
        self.known[id.index()] = Some(formula);
        formula
    }

    fn build(&mut self, id: PartId) -> FormulaId {
        let Part { op, operands, .. } = &self.term[id];
        match *op {
            Op::Constant(true) => FormulaId::TRUE,
            Op::Constant(false) => FormulaId::FALSE,
            Op::Label(label) => self.formulas.atom(label),
            Op::Name | Op::Call => {
                operands.first().map_or(FormulaId::TRUE, |&inner| self.lower(inner))
            }
            Op::Prefix(operator, bounds) => {
                let a = self.lower(operands[0]);
                match (operator, bounds) {
                    (Prefix::Not, _) => !a,
                    (Prefix::Next, _) => {
                        self.formulas.next_n(bounds.map_or(1, |(steps, _)| steps), a)
                    }
                    (Prefix::Eventually, None) => self.formulas.eventually(a),
                    (Prefix::Eventually, Some((first, last))) => {
                        self.formulas.eventually_between(first, last, a)
                    }
                    (Prefix::Always, None) => self.formulas.always(a),
                    (Prefix::Always, Some((first, last))) => {
                        self.formulas.always_between(first, last, a)
                    }
                }
            }
            Op::Infix(operator) => {
                let join = match operator {
                    Infix::And => return self.chain(id, Formulas::and),
                    Infix::Or => return self.chain(id, Formulas::or),
                    Infix::Implies => Formulas::implies,
                    Infix::Iff => Formulas::iff,
                    Infix::Xor => Formulas::xor,
                    Infix::Until => Formulas::until,
                    Infix::WeakUntil => Formulas::weak_until,
                    Infix::Release => Formulas::release,
                    Infix::StrongRelease => Formulas::strong_release,
                };
                let (a, b) = (self.lower(operands[0]), self.lower(operands[1]));
                join(self.formulas, a, b)
            }
        }
    }

    /// Joins a chain and the chains inside it at once: level by level would take quadratic space.
    fn chain(&mut self, id: PartId, join: fn(&mut Formulas, Chain) -> FormulaId) -> FormulaId {
        let mut pending: SmallVec<[PartId; 8]> =
            self.term[id].operands.iter().rev().copied().collect();
        let mut operands = Chain::new();
        while let Some(next) = pending.pop() {
            let part = &self.term[next];
            if self.known[next.index()].is_none()
                && (part.op == self.term[id].op || part.op == Op::Call)
            {
                pending.extend(part.operands.iter().rev().copied());
            } else {
                operands.push(self.lower(next));
            }
        }
        join(self.formulas, operands)
    }
}

type Chain = SmallVec<[FormulaId; 8]>;
