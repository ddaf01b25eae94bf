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
    /// One for each part.
    measures: Vec<Measure>,
    /// How many operands the parts have in all. A pattern can make few parts with very many.
    operand_count: usize,
    /// Where the parts that are added now come from.
    span: Span,
    origin: Origin,
}

#[derive(Clone, Copy)]
struct Measure {
    depth: u32,
    /// How many nodes the part has when shared parts are counted each time.
    size: u32,
}

impl Builder {
    pub fn new(span: Span) -> Self {
        const USUAL_SIZE: usize = 32;
        let term = Term { parts: Vec::with_capacity(USUAL_SIZE), ranked: Vec::new() };
        let measures = Vec::with_capacity(USUAL_SIZE);
        Self { term, measures, operand_count: 0, span, origin: Origin::Here }
    }

    /// Says where the next parts come from.
    pub fn at(&mut self, span: Span, origin: Origin) -> &mut Self {
        (self.span, self.origin) = (span, origin);
        self
    }

    pub fn add(&mut self, op: Op, operands: &[PartId]) -> Built {
        let is_chain = |op| matches!(op, Op::Infix(operator) if operator.is_chain());
        let (mut depth, mut size) = (0, 1_u32);
        for &operand in operands {
            let measure = self.measures[operand.index()];
            // A chain is a level only when it holds another, so `F (a & F (...))` counts its `F`s.
            let is_level = !is_chain(op) || is_chain(self.term[operand].op);
            depth = depth.max(measure.depth + u32::from(is_level));
            size = size.saturating_add(measure.size);
        }
        if depth as usize > limits::NESTING {
            return Err(Limit::Nesting);
        }
        if self.nodes().max(size as usize) > limits::NODES {
            return Err(Limit::Nodes);
        }
        let Self { span, origin, .. } = *self;
        self.term.parts.push(Part { op, operands: operands.into(), span, outer: span, origin });
        self.measures.push(Measure { depth, size });
        self.operand_count += operands.len();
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

    /// A chain of `&` whose earlier operands have priority.
    pub fn ranked(&mut self, operands: &[PartId]) -> Built {
        let chain = self.infix(Infix::And, operands)?;
        self.term.ranked.extend((operands.len() > 1).then_some(chain));
        Ok(chain)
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

    /// How many nodes have been made: the parts, or the uses of them if those are more.
    pub fn nodes(&self) -> usize {
        self.measures.len().max(self.operand_count)
    }

    pub fn finish(self) -> Term {
        self.term
    }
}
