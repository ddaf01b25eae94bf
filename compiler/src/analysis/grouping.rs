//! Operands whose extent only precedence decides, and the cases on which tools disagree.

use crate::diagnostic::{Code, Diagnostic};
use crate::resolve::Program;
use crate::source::Span;
use crate::syntax::{Expr, ExprKind, Infix, Precedence, Prefix, Tree};

/// An operand without brackets that a reader might take to end elsewhere.
#[derive(Clone, Copy, Debug)]
pub struct Grouping {
    /// The operand.
    pub span: Span,
    /// The expression that it is an operand of.
    pub whole: Span,
    /// The operators of the two, if other tools group them in another way.
    pub dispute: Option<(Infix, Infix)>,
}

/// The groupings of a file that are not obvious, in no particular order.
pub fn unbracketed_groups(tree: &Tree) -> impl Iterator<Item = Grouping> {
    let items = tree.items.iter().filter(|item| !item.is_broken);
    items.flat_map(|item| tree.exprs_of(item)).flat_map(move |(_, expr)| {
        (0..expr.operands.len())
            .filter_map(move |position| grouping(expr, position, &tree[expr.operands[position]]))
    })
}

fn grouping(whole: &Expr, position: usize, operand: &Expr) -> Option<Grouping> {
    let ExprKind::Infix(outer, _) = whole.kind else { return None };
    let dispute = match operand.kind {
        ExprKind::Infix(inner, _) => match (outer.precedence(), inner.precedence()) {
            (Precedence::Xor, Precedence::Xor)
            | (Precedence::Arrow, Precedence::Or | Precedence::And) => return None,
            _ if (outer, inner) == (Infix::Iff, Infix::Iff) => None,
            (Precedence::Xor, Precedence::Or) => Some((outer, inner)),
            (outer_level, inner_level) => (outer_level == inner_level).then_some((outer, inner)),
        },
        // `F a & G b` reads well, but in `F a U b` and `G a -> b` the prefix may seem to go on.
        ExprKind::Prefix(operator)
            if operator != Prefix::Not && position == 0 && !outer.is_chain() =>
        {
            None
        }
        _ => return None,
    };
    Some(Grouping { span: operand.span, whole: whole.span, dispute })
}

/// One warning for each chain of operators on which tools disagree.
pub(super) fn disputed(program: &Program) -> Vec<Diagnostic> {
    let mut disputed: Vec<_> =
        unbracketed_groups(&program.main().tree).filter(|group| group.dispute.is_some()).collect();
    disputed.sort_by_key(|group| group.span);
    let is_chain = |outer: &Grouping, inner: &Grouping| outer.span == inner.whole;
    let warn = |chain: &[Grouping]| {
        let (outer, inner) = chain[0].dispute?;
        let message =
            format!("tools disagree on how `a {} b {} c` groups", outer.symbol(), inner.symbol());
        let mut brackets: Vec<_> = chain
            .iter()
            .flat_map(|group| [(group.span.before(), "("), (group.span.after(), ")")])
            .collect();
        brackets.sort();
        let warning = Diagnostic::new(Code::UnclearGrouping, chain[0].whole, message)
            .label(chain[0].span, "ltlc, like Spot, takes this as one operand")
            .help("add brackets to say which you mean");
        Some(warning.fix("Add the brackets that ltlc reads", brackets))
    };
    disputed.chunk_by(is_chain).filter_map(warn).collect()
}
