//! Operands whose extent only precedence decides, and the cases on which tools disagree.

use std::cell::LazyCell;

use crate::diagnostic::{Code, Diagnostic};
use crate::resolve::Program;
use crate::source::{FileId, Span};
use crate::syntax::token::{Kind, tokens};
use crate::syntax::{Dialect, Expr, ExprKind, Infix, Item, Precedence, Prefix, Tree};

/// An operand without brackets that a reader might take to end elsewhere.
#[derive(Clone, Copy, Debug)]
pub struct Grouping {
    /// The operand.
    pub span: Span,
    /// The expression that it is an operand of.
    pub whole: Span,
    dispute: Option<Dispute>,
}

/// Why another tool would group an operand in another way.
#[derive(Clone, Copy, Debug)]
enum Dispute {
    /// Tools differ on two operators, which are given as they follow each other.
    Operators([&'static str; 2]),
    /// The formula is in Spin's spelling, and Spin reads these operators from left to right.
    Spin([&'static str; 2]),
    /// Rabinizer's manual ends a prefix at its operand, but its grammar does not.
    Prefix(Prefix),
}

/// The groupings of the main file that are not obvious, in no particular order.
pub fn unbracketed_groups(program: &Program) -> Vec<Grouping> {
    let (tree, text) = (&program.main().tree, program.sources[FileId::MAIN].text());
    let mut groups = Vec::new();
    for item in tree.items.iter().filter(|item| !item.is_broken) {
        let is_spin = LazyCell::new(|| is_in_spins_spelling(item, text));
        for (_, whole) in tree.exprs_of(item) {
            let at = |position| grouping(tree, text, whole, position, || *is_spin);
            groups.extend((0..whole.operands.len()).filter_map(at));
        }
    }
    groups
}

fn grouping(
    tree: &Tree,
    text: &str,
    whole: &Expr,
    position: usize,
    is_spin: impl Fn() -> bool,
) -> Option<Grouping> {
    use Infix::{Iff, Implies};
    use Precedence::{And, Arrow, Or, Until, Xor};
    let ExprKind::Infix(outer, place) = whole.kind else { return None };
    let operand = &tree[whole.operands[position]];
    let dispute = match operand.kind {
        ExprKind::Infix(..) if tree.dialect != Dialect::Ltlc => None,
        ExprKind::Infix(inner, _) => {
            let is_right = position > 0;
            let mut pair = [inner.symbol(), outer.symbol()];
            pair.rotate_left(is_right.into());
            match (outer.precedence(), inner.precedence()) {
                (Arrow, Or) if is_right && text[place.range()].eq_ignore_ascii_case("xnor") => {
                    Some(Dispute::Operators(["xnor", "|"]))
                }
                (Xor, Xor) => return None,
                // `a -> b || c` means the same however it is grouped, but not `a -> b && c || d`.
                _ if matches!((outer, inner), (Implies, Infix::Or) | (Iff, Iff)) => {
                    match tree[operand.operands[0]].kind {
                        ExprKind::Infix(first, _)
                            if is_right && first.precedence() != Until && is_spin() =>
                        {
                            Some(Dispute::Spin([outer.symbol(), first.symbol()]))
                        }
                        _ if outer == Implies => return None,
                        _ => None,
                    }
                }
                (Or, Xor) | (Arrow, Arrow) | (Until, Until) => Some(Dispute::Operators(pair)),
                (Arrow | Or, Or | And) if is_right && is_spin() => Some(Dispute::Spin(pair)),
                (Arrow, Or | And) => return None,
                _ => None,
            }
        }
        // `F a & G b` reads well, but in `F a U b` and `G a -> b` the prefix may seem to go on.
        ExprKind::Prefix(operator) if position == 0 && !outer.is_chain() => {
            let goes_on = matches!(tree[whole.operands[1]].kind, ExprKind::Infix(..));
            match operator {
                _ if goes_on && tree.dialect == Dialect::Rabinizer => {
                    Some(Dispute::Prefix(operator))
                }
                Prefix::Not => return None,
                _ => None,
            }
        }
        _ => return None,
    };
    Some(Grouping { span: operand.span, whole: whole.span, dispute })
}

/// Whether a declaration has `[]` or `<>`, or else no operator that Spin lacks.
fn is_in_spins_spelling(item: &Item, text: &str) -> bool {
    const SPINS: [&str; 10] = ["!", "X", "U", "V", "&&", "||", "/\\", "\\/", "->", "<->"];
    let operators = || {
        tokens(FileId::MAIN, text, item.span.range())
            .filter(|token| matches!(token.kind, Kind::Prefix(_) | Kind::Infix(_)))
            .map(|token| &text[token.span.range()])
    };
    operators().any(|written| matches!(written, "[]" | "<>"))
        || operators().all(|written| SPINS.contains(&written))
}

/// One warning for each chain of operators on which tools disagree.
pub(super) fn disputed(program: &Program) -> Vec<Diagnostic> {
    let mut disputed = unbracketed_groups(program);
    disputed.retain(|group| group.dispute.is_some());
    disputed.sort_by_key(|group| group.span);
    let is_chain = |outer: &Grouping, inner: &Grouping| outer.span == inner.whole;
    disputed.chunk_by(is_chain).filter_map(warning).collect()
}

fn warning(chain: &[Grouping]) -> Option<Diagnostic> {
    let Grouping { span, whole, dispute } = chain[0];
    let warn = |message| Diagnostic::new(Code::UnclearGrouping, whole, message);
    let disagree = |[first, second]: [&str; 2]| {
        warn(format!("tools disagree on how `a {first} b {second} c` groups"))
            .label(span, "ltlc, like Spot, takes this as one operand")
    };
    let warning = match dispute? {
        Dispute::Operators(pair) => disagree(pair).help("add brackets to say which you mean"),
        Dispute::Spin(pair @ [first, second]) => disagree(pair)
            .note(format!("ltl2ba reads it as `(a {first} b) {second} c`"))
            .help("add brackets, or say whose formula it is: `--syntax ltl2ba`, `spin` or `spot`"),
        Dispute::Prefix(operator) => {
            let symbol = operator.symbol();
            warn(format!("Rabinizer's grammar lets this `{symbol}` reach past the next operator"))
                .label(span, "ltlc, like Rabinizer's manual, takes this as one operand")
                .help("add brackets to say which you mean")
        }
    };
    let mut brackets: Vec<_> = chain
        .iter()
        .flat_map(|group| [(group.span.before(), "("), (group.span.after(), ")")])
        .collect();
    brackets.sort();
    Some(warning.fix("Add the brackets that ltlc reads", brackets))
}
