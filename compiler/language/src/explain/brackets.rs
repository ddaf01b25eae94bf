//! A term with all its brackets, so that nothing is left to precedence.

use ltlc_logic::budget::recurse;

use super::name;
use crate::resolve::{Op, PartId, Program, Term};
use crate::syntax::Prefix;

/// A part with its definitions written out and brackets around every operand that has an operator.
/// It is cut off after about `most` bytes.
pub fn bracketed(program: &Program, term: &Term, part: PartId, most: usize) -> String {
    let mut text = String::new();
    if write_bracketed(program, term, part, most, &mut text).is_none() {
        text.push('…');
    }
    text
}

/// Gives `None` if it stops short.
fn write_bracketed(
    program: &Program,
    term: &Term,
    id: PartId,
    most: usize,
    text: &mut String,
) -> Option<()> {
    let part = &term[term.meaning(id)];
    let separator = match part.op {
        _ if text.len() > most => return None,
        Op::Infix(operator) => format!(" {} ", operator.symbol()),
        Op::Prefix(operator, bounds) => {
            *text += operator.symbol();
            *text += &match (operator, bounds) {
                (Prefix::Not, _) => String::new(),
                (_, None) => " ".into(),
                (Prefix::Next, Some((steps, _))) => format!("[{steps}] "),
                (_, Some((first, last))) => format!("[{first},{last}] "),
            };
            String::new()
        }
        op => {
            *text += &name(program, part)
                .unwrap_or_else(|| (op == Op::Constant(true)).to_string().into());
            return Some(());
        }
    };
    for (position, &operand) in part.operands.iter().enumerate() {
        let has_operator = matches!(term[term.meaning(operand)].op, Op::Prefix(..) | Op::Infix(_));
        *text += if position > 0 { &separator } else { "" };
        *text += if has_operator { "(" } else { "" };
        recurse(|| write_bracketed(program, term, operand, most, text))?;
        *text += if has_operator { ")" } else { "" };
    }
    Some(())
}
