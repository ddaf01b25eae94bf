//! Builds a [`Term`] part by part, and stops at the limits on its size and depth.

use super::{Op, Origin, Part, PartId, Term};
use crate::limits;
use crate::source::Span;
use crate::syntax::{Infix, Prefix};

/// The limit that a term went past.
#[derive(Clone, Copy, Debug)]
pub(super) enum Limit {
    Nesting,
    Nodes,
}

pub(super) type Built = Result<PartId, Limit>;

pub(super) struct Builder {
    term: Term,
    /// For each part, its depth and how many nodes it has when shared parts are counted each time.
    measures: Vec<(u32, u32)>,
    /// Where the parts that are added now come from.
    place: (Span, Origin),
}

impl Builder {
    pub fn new(span: Span) -> Self {
        const USUAL_SIZE: usize = 32;
        let term = Term { parts: Vec::with_capacity(USUAL_SIZE) };
        Self { term, measures: Vec::with_capacity(USUAL_SIZE), place: (span, Origin::Here) }
    }

    /// Says where the next parts come from.
    pub fn at(&mut self, span: Span, origin: Origin) -> &mut Self {
        self.place = (span, origin);
        self
    }

    pub fn add(&mut self, op: Op, operands: &[PartId]) -> Built {
        let is_chain = |op| matches!(op, Op::Infix(operator) if operator.is_chain());
        let (mut depth, mut size) = (0, 1_u32);
        for &operand in operands {
            let (its_depth, its_size) = self.measures[operand.index()];
            // A chain is a level only when it holds another, so `F (a & F (...))` counts its `F`s.
            let is_level = !is_chain(op) || is_chain(self.term[operand].op);
            depth = depth.max(its_depth + u32::from(is_level));
            size = size.saturating_add(its_size);
        }
        if depth as usize > limits::NESTING {
            return Err(Limit::Nesting);
        }
        if self.len().max(size as usize) > limits::NODES {
            return Err(Limit::Nodes);
        }
        let (span, origin) = self.place;
        self.term.parts.push(Part { op, operands: operands.into(), span, outer: span, origin });
        self.measures.push((depth, size));
        Ok(self.term.root())
    }

    /// An infix. A chain may have any number of operands.
    pub fn infix(&mut self, operator: Infix, operands: &[PartId]) -> Built {
        match operands {
            [] => self.add(Op::Constant(operator == Infix::And), &[]),
            [only] => Ok(*only),
            _ => self.add(Op::Infix(operator), operands),
        }
    }

    /// Prefixes without bounds, outermost first.
    pub fn prefixes(&mut self, operators: &[Prefix], operand: PartId) -> Built {
        operators
            .iter()
            .rev()
            .try_fold(operand, |inner, &operator| self.add(Op::Prefix(operator, None), &[inner]))
    }

    /// Records the brackets around a part, unless it is an argument that was written elsewhere.
    pub fn bracket(&mut self, id: PartId, brackets: Span) {
        let part = &mut self.term.parts[id.index()];
        if brackets.contains(part.span) {
            part.outer = brackets;
        }
    }

    pub fn len(&self) -> usize {
        self.measures.len()
    }

    pub fn finish(self) -> Term {
        self.term
    }
}
