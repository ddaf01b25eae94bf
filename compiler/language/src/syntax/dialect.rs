//! How other tools read a formula: which words they reserve, and how they group operators.
//!
//! The same text can mean different things. `a || b && c` is `a | (b & c)` to Spot, and
//! `(a | b) & c` to Spin.

use std::fmt;
use std::str::FromStr;

use ltlc_logic::operator::{Infix, Precedence, Prefix};

use super::token::{Kind, Token, word};
use crate::diagnostic::{list, quote};
use crate::source::Span;

/// Whose rules a formula is read by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Our own: every spelling, grouped as in Spot.
    #[default]
    Ltlc,
    /// Spot's.
    Spot,
    /// That of `spin -f`.
    Spin,
    /// Spin's, but brackets around a condition on one step change nothing.
    Ltl2ba,
    /// That of Rabinizer and Owl.
    Rabinizer,
    /// That of NuSMV and nuXmv.
    Nusmv,
    /// Each operator before its operands, as in LBT and ltl2dstar.
    Prefix,
}

/// How an infix operator competes with its neighbours for an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fixity {
    /// The higher level wins.
    pub level: u8,
    /// Whether, of two at this level, the one on the right wins.
    pub groups_right: bool,
}

impl Dialect {
    /// Every dialect.
    pub const ALL: [Self; 7] = [
        Self::Ltlc,
        Self::Spot,
        Self::Spin,
        Self::Ltl2ba,
        Self::Rabinizer,
        Self::Nusmv,
        Self::Prefix,
    ];

    /// What `--syntax` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ltlc => "ltlc",
            Self::Spot => "spot",
            Self::Spin => "spin",
            Self::Ltl2ba => "ltl2ba",
            Self::Rabinizer => "rabinizer",
            Self::Nusmv => "nusmv",
            Self::Prefix => "prefix",
        }
    }

    /// The fixity of an operator that is spelled as `written`.
    pub(super) fn fixity(self, operator: Infix, written: &str) -> Fixity {
        let ours = operator.precedence();
        let (level, groups_right) = match (self, ours) {
            (Self::Ltlc | Self::Spot | Self::Prefix, _) => {
                (ours as u8, matches!(ours, Precedence::Arrow | Precedence::Until))
            }
            (Self::Spin | Self::Ltl2ba, _) => (u8::from(ours == Precedence::Until), false),
            (Self::Rabinizer, Precedence::Or) => (0, false),
            (Self::Rabinizer, Precedence::And) => (1, false),
            (Self::Rabinizer, _) => (2, true),
            (Self::Nusmv, _) if operator == Infix::Implies => (0, true),
            (Self::Nusmv, Precedence::Arrow) if !written.eq_ignore_ascii_case("xnor") => (1, false),
            (Self::Nusmv, Precedence::Arrow | Precedence::Or | Precedence::Xor) => (2, false),
            (Self::Nusmv, Precedence::And) => (3, false),
            (Self::Nusmv, Precedence::Until) => (4, false),
        };
        Fixity { level, groups_right }
    }

    /// The tokens of a formula as another tool reads its words. A name comes out as if it were in
    /// quotes, since by then no operator is left glued to it.
    pub(super) fn reread(self, tokens: &[Token], text: &str) -> Vec<Token> {
        let mut read = Vec::<Token>::with_capacity(tokens.len());
        for &Token { kind, mut span } in tokens {
            let written = &text[span.range()];
            if kind != Kind::Name && !written.starts_with(|first: char| first.is_ascii_alphabetic())
            {
                read.push(Token { kind: self.symbol(written).unwrap_or(kind), span });
                continue;
            }
            if self == Self::Nusmv && read.is_empty() && written == "LTLSPEC" {
                continue;
            }
            // What is left of the word is looked at again, as in `a UXb`.
            while span.start < span.end {
                let follows_operand = read.last().is_some_and(|last| last.kind.ends_operand());
                let rest = &text[span.range()];
                let (kind, length) = match self.glued_operator(rest, follows_operand) {
                    Some(operator) => (operator, 1),
                    None if rest == "X[!]" => (kind, rest.len()),
                    None => (self.word(rest, follows_operand), rest.len()),
                };
                let end = span.start + length as u32;
                read.push(Token { kind, span: Span { end, ..span } });
                span.start = end;
            }
        }
        read
    }

    fn symbol(self, written: &str) -> Option<Kind> {
        match (self, written) {
            (Self::Spot, "+") => Some(Kind::Infix(Infix::Or)),
            (Self::Spot, "*") => Some(Kind::Infix(Infix::And)),
            _ => None,
        }
    }

    /// The operator that the first letter of a longer word is, as in `Xempty`.
    fn glued_operator(self, written: &str, follows_operand: bool) -> Option<Kind> {
        let capitals = match (self, follows_operand) {
            (Self::Spot | Self::Rabinizer, false) => "FGX",
            (Self::Spot | Self::Rabinizer, true) => "UWRMV",
            (Self::Spin | Self::Ltl2ba, false) => "X",
            (Self::Spin | Self::Ltl2ba, true) => "UV",
            _ => return None,
        };
        let (first, rest) = written.split_at_checked(1)?;
        let is_glued = capitals.contains(first)
            && !matches!(word(written), Kind::Constant(_))
            && match rest {
                "0" | "1" if self == Self::Rabinizer => true,
                _ => rest.starts_with(|next: char| next.is_alphabetic() || next == '_'),
            };
        is_glued.then(|| self.word(first, follows_operand))
    }

    fn word(self, written: &str, follows_operand: bool) -> Kind {
        let prefix_words: &[&str] = match self {
            Self::Spin => &["always", "eventually", "next", "not"],
            Self::Rabinizer => &["NOT"],
            Self::Nusmv => &["next"],
            _ => &[],
        };
        match (self, written, word(written)) {
            (Self::Rabinizer, "tt" | "1", _) | (Self::Prefix, "t", _) => Kind::Constant(true),
            (Self::Rabinizer, "ff" | "0", _) | (Self::Prefix, "f", _) => Kind::Constant(false),
            (Self::Rabinizer, "IMP", _) | (Self::Prefix, "i", _) => Kind::Infix(Infix::Implies),
            (Self::Rabinizer, "BIIMP", _) | (Self::Prefix, "e", _) => Kind::Infix(Infix::Iff),
            (_, _, Kind::Prefixes) => written
                .parse()
                .ok()
                .and_then(Prefix::from_letter)
                .map_or(Kind::Quoted, Kind::Prefix),
            (_, _, constant @ Kind::Constant(_)) => constant,
            (Self::Prefix, _, operator @ (Kind::Infix(_) | Kind::Prefix(_))) => operator,
            // No name can follow an operand, so there a word of ours is not mistaken for one.
            (_, _, infix @ Kind::Infix(_)) if follows_operand => infix,
            (_, _, prefix @ Kind::Prefix(_)) if prefix_words.contains(&written) => prefix,
            _ => Kind::Quoted,
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Dialect {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|dialect| dialect.name() == name).ok_or_else(|| {
            let known = list(Self::ALL.map(|dialect| quote(dialect.name())), "or");
            format!("there is no syntax called {}; choose {known}", quote(name))
        })
    }
}
