//! Formulas as they are pasted from the source of a paper.

use logos::Lexer;

use super::{Kind, word};
use crate::syntax::{Infix, Prefix, Relation};

/// The token for a backslash and the letters after it.
pub(super) fn command(lexer: &mut Lexer<Kind>) -> Kind {
    match &lexer.slice()[1..] {
        "top" => Kind::Constant(true),
        "bot" => Kind::Constant(false),
        "neg" | "lnot" | "sim" => Kind::Prefix(Prefix::Not),
        "bigcirc" | "circ" | "ocircle" | "Circle" => Kind::Prefix(Prefix::Next),
        "Diamond" | "diamond" | "lozenge" | "diamondsuit" => Kind::Prefix(Prefix::Eventually),
        "Box" | "square" => Kind::Prefix(Prefix::Always),
        "land" | "wedge" => Kind::Infix(Infix::And),
        "lor" | "vee" => Kind::Infix(Infix::Or),
        "oplus" | "veebar" => Kind::Infix(Infix::Xor),
        "to" | "rightarrow" | "Rightarrow" | "longrightarrow" | "Longrightarrow" => {
            Kind::Infix(Infix::Implies)
        }
        "leftrightarrow" | "Leftrightarrow" | "equiv" => Kind::Infix(Infix::Iff),
        "le" | "leq" => Kind::Relation(Relation::AtMost),
        "ge" | "geq" => Kind::Relation(Relation::AtLeast),
        "ne" | "neq" => Kind::Relation(Relation::Unequal),
        "left" | "right" | "big" | "bigl" | "bigr" | "Big" | "Bigl" | "Bigr" | "quad" | "qquad" => {
            Kind::Layout
        }
        font if font.starts_with("math") || font.starts_with("text") || font == "operatorname" => {
            styled_word(lexer)
        }
        // Papers define `\G`, `\U`, `\always` and `\until` for themselves.
        command => match single_word(command) {
            Kind::Name => Kind::Invalid,
            operator => operator,
        },
    }
}

/// Reads on through the braces of `\mathcal{U}`, `\text{dock}` or `\mathbin{\mathsf{U}}`.
fn styled_word(lexer: &mut Lexer<Kind>) -> Kind {
    const LONGEST: usize = 100;
    let rest = lexer.remainder();
    let rest = &rest[..rest.floor_char_boundary(LONGEST)];
    let Some(close) = rest.find('}').filter(|_| rest.starts_with('{')) else {
        return Kind::Invalid;
    };
    let end = close + rest[..close].matches('{').count();
    let text = styled_text(&rest[..close]);
    let is_closed = rest.get(close..end).is_some_and(|braces| braces.bytes().all(|b| b == b'}'));
    let is_word = text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || c == '_');
    if !is_closed || !is_word || rest[..close].contains(['\r', '\n']) {
        return Kind::Invalid;
    }
    lexer.bump(end);
    single_word(&text)
}

/// A word inside LaTeX, where it cannot be split into several tokens.
fn single_word(text: &str) -> Kind {
    match (word(text), text.parse().ok().and_then(Prefix::from_letter)) {
        (_, Some(prefix)) => Kind::Prefix(prefix),
        (Kind::Prefixes, None) => Kind::Invalid,
        (kind, None) => kind,
    }
}

/// What the innermost braces hold: `at_dock`, for `\text{at\_dock}`.
pub(super) fn styled_text(braces: &str) -> String {
    braces.rsplit('{').next().unwrap_or(braces).trim_end_matches('}').trim().replace("\\_", "_")
}
