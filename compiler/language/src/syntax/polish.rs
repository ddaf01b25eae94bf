//! Formulas in prefix notation, such as `& F a G ! b`.

use super::repair;
use super::token::{Kind, Token};
use crate::diagnostic::{Code, Diagnostic, count, quote};
use crate::source::Span;

/// Checks that the tokens are one formula. `place` is where to point if there is none.
pub(super) fn check(tokens: &[Token], place: Span, text: &str) -> Result<(), Box<Diagnostic>> {
    let error = |span, message: String| {
        let help = "each operator comes before its operands, with spaces and no brackets: \
                    `& F a G ! b`. The letters `t`, `f`, `i` and `e` are names only in quotes";
        Err(Diagnostic::new(Code::Syntax, span, message).help(help).into())
    };
    let mut missing = 1;
    for &token in tokens {
        let written = || quote(&text[token.span.range()]);
        missing = match token.kind {
            Kind::Invalid | Kind::OpenQuote => return Err(repair::stray(token, text).into()),
            _ if missing == 0 => {
                return error(token.span, format!("the formula is complete before {}", written()));
            }
            Kind::Infix(_) => missing + 1,
            Kind::Prefix(_) => missing,
            Kind::Name | Kind::Quoted | Kind::Number | Kind::Constant(_) => missing - 1,
            _ => return error(token.span, format!("prefix notation has no {}", written())),
        };
    }
    match missing {
        0 => Ok(()),
        _ => error(place, format!("this formula lacks {}", count(missing, "operand"))),
    }
}

/// The error for a formula in prefix notation that was read in another.
pub(super) fn unannounced(formula: Span) -> Diagnostic {
    Diagnostic::new(Code::Syntax, formula, "this formula seems to be in prefix notation")
        .here("each operator here comes before its operands")
        .help("read it with `--syntax prefix`, or put the operators between their operands")
}
