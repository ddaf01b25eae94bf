//! Groups a run of operands and infix operators, by Dijkstra's shunting-yard algorithm.

use smallvec::{SmallVec, smallvec};

use super::Builder;
use crate::source::Span;
use crate::syntax::dialect::Fixity;
use crate::syntax::tree::Operands;
use crate::syntax::{Dialect, ExprId, ExprKind, Infix, Precedence};

/// The first operand, and each later one with the operator before it.
pub struct Run {
    pub first: ExprId,
    pub rest: Vec<(Infix, Span, ExprId)>,
}

/// An operator that lacks its last operand.
struct Open {
    operator: Infix,
    place: Span,
    fixity: Fixity,
    operands: Operands,
}

impl Builder<'_> {
    pub fn formula_of(&mut self, run: Run) -> ExprId {
        self.group(run, self.tree.dialect)
    }

    pub fn bracketed(&mut self, run: Run, start: u32, end: u32) -> ExprId {
        // Spin hands a bracket with no temporal operator and no arrow to the C compiler. So `&&`
        // binds first in `[](a || b && c)`, though not in `[]a || b && c`.
        let is_c = self.tree.dialect == Dialect::Spin
            && self.last_beyond_c.is_none_or(|place| place < start);
        let inner = self.group(run, if is_c { Dialect::Spot } else { self.tree.dialect });
        self.add(ExprKind::Group, &[inner], start, end)
    }

    pub fn extend(&mut self, mut run: Run, operator: Infix, place: Span, last: ExprId) -> Run {
        if matches!(operator.precedence(), Precedence::Arrow | Precedence::Until) {
            self.last_beyond_c = self.last_beyond_c.max(Some(place.start));
        }
        run.rest.push((operator, place, last));
        run
    }

    fn group(&mut self, Run { first, rest }: Run, dialect: Dialect) -> ExprId {
        let (mut open, mut operand) = (SmallVec::<[Open; 4]>::new(), first);
        for (operator, place, next) in rest {
            let fixity = dialect.fixity(operator, &self.text[place.range()]);
            let continues = |left: &Open| left.operator == operator && operator.is_chain();
            while let Some(left) = open.last()
                && !continues(left)
                && left.fixity.level >= fixity.level + u8::from(fixity.groups_right)
                && let Some(left) = open.pop()
            {
                operand = self.close(left, operand);
            }
            match open.last_mut() {
                Some(left) if continues(left) => left.operands.push(operand),
                _ => open.push(Open { operator, place, fixity, operands: smallvec![operand] }),
            }
            operand = next;
        }
        open.into_iter().rev().fold(operand, |last, left| self.close(left, last))
    }

    fn close(&mut self, Open { operator, place, mut operands, .. }: Open, last: ExprId) -> ExprId {
        operands.push(last);
        self.around(ExprKind::Infix(operator, place), &operands)
    }
}
