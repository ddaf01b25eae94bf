//! Text to tokens. Every spelling of an operator becomes the same token here.

mod glued;
mod keyword;
mod latex;
mod name;

use std::ops::Range;

pub(crate) use glued::{glued_operators, leading_operators};
pub use keyword::Keyword;
use logos::{Lexer, Logos};
use ltlc_logic::comparison::Relation;
use ltlc_logic::operator::{Infix, Prefix, Reserved};
pub use ltlc_logic::spelling::{in_quotes, is_word, spell};
pub use name::{name_text, with_indices};
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::source::{FileId, Span};

/// A kind of token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
// Besides white space: a byte-order mark, zero-width spaces, and LaTeX's spacing and sizing.
#[logos(skip r"[[\s\u{feff}\u{200b}$]--[\r\n]]+")]
#[logos(skip r"\\[,;:! ]")]
pub enum Kind {
    /// A name without quotes.
    #[regex(r"[a-zA-Z_]|[^\x00-\x7f]", rest_of_word, priority = 0)]
    #[regex(r"\\[a-zA-Z]+", latex::command)]
    Name,
    /// A name in straight or curly quotes.
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*""#)]
    #[regex(r#"[“„”][^“”"\r\n]*[“”"]"#)]
    Quoted,
    /// A quote that is not closed, with the rest of its line.
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*"#)]
    #[regex(r#"[“„”][^“”"\r\n]*"#)]
    OpenQuote,
    /// An integer or a decimal.
    #[regex(r"-?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")]
    Number,
    /// `true` or `false`.
    #[token("⊤", |_| true)]
    #[token("⊥", |_| false)]
    Constant(bool),
    /// A prefix operator.
    #[regex("[!~¬]", |_| Prefix::Not)]
    #[regex(r"[○◯◦]|X\[!\]", |_| Prefix::Next)]
    #[regex("<>|[◇◊⋄♢]", |_| Prefix::Eventually)]
    #[regex(r"\[\]|[□◻☐⬜]", |_| Prefix::Always)]
    Prefix(Prefix),
    /// An infix operator.
    #[regex("--?>|=>|[→⇒⟶⟹]", |_| Infix::Implies)]
    #[regex("<--?>|<=>|[↔⇔⟷⟺]", |_| Infix::Iff)]
    #[regex(r"[\^⊕⊻]", |_| Infix::Xor)]
    #[regex(r"\|\|?|\\/|∨", |_| Infix::Or)]
    #[regex(r"&&?|/\\|∧", |_| Infix::And)]
    #[token("𝒰", |_| Infix::Until)]
    Infix(Infix),
    /// A comparison.
    #[token("<", |_| Relation::Less)]
    #[regex("<=|≤", |_| Relation::AtMost)]
    #[token(">", |_| Relation::Greater)]
    #[regex(">=|≥", |_| Relation::AtLeast)]
    #[token("==", |_| Relation::Equal)]
    #[regex("!=|≠", |_| Relation::Unequal)]
    Relation(Relation),
    /// `=`
    #[token("=")]
    Equals,
    /// `(`
    #[token("(")]
    Open,
    /// `)`
    #[token(")")]
    Close,
    /// `[`
    #[token("[")]
    OpenSquare,
    /// `]`
    #[token("]")]
    CloseSquare,
    /// `{`
    #[token("{")]
    OpenCurly,
    /// `}`
    #[token("}")]
    CloseCurly,
    /// `,`
    #[token(",")]
    Comma,
    /// `..` or `:`, between bounds.
    #[regex(r"\.\.|:")]
    Range,
    /// `;`
    #[token(";")]
    Semicolon,
    /// From `#` or `//` to the end of the line.
    #[regex(r"(#|//)[^\r\n]*", allow_greedy = true)]
    Comment,
    /// The end of a line.
    #[regex(r"\r\n?|\n")]
    Newline,
    /// A name where it starts a declaration. Anywhere else the same word is a name.
    Keyword(Keyword),
    /// Capitals such as `GF`, which [`tokens`] splits into operators.
    Prefixes,
    /// LaTeX that only changes the look, such as `\left`, which [`tokens`] leaves out.
    Layout,
    /// Text that is no token. A name in single quotes, or a colour code, is one mistake.
    #[regex(r"['‘][a-zA-Z0-9_ ]+['’]")]
    #[regex(r"\x1b\[[0-9;]*m")]
    Invalid,
    /// What stands in for an operand after its error has been reported.
    Missing,
    /// What tells the grammar that a formula in prefix notation follows.
    Polish,
}

/// A token and its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: Kind,
    /// Where it is.
    pub span: Span,
}

impl Kind {
    /// Whether it is a name, with quotes or without.
    pub fn is_name(self) -> bool {
        matches!(self, Self::Name | Self::Quoted)
    }

    /// Whether a formula can end with it.
    pub(super) fn ends_operand(self) -> bool {
        self.is_name() || matches!(self, Self::Number | Self::Constant(_) | Self::Close)
    }

    /// Whether a formula can start with it.
    pub(super) fn starts_operand(self) -> bool {
        self.is_name()
            || matches!(self, Self::Number | Self::Constant(_) | Self::Prefix(_) | Self::Open)
    }
}

/// The tokens of some bytes of a file, comments and ends of lines included.
pub fn tokens(file: FileId, text: &str, bytes: Range<usize>) -> impl Iterator<Item = Token> {
    let mut lexer = Kind::lexer(&text[..bytes.end]);
    lexer.bump(bytes.start);
    let mut capitals = 0..0;
    std::iter::from_fn(move || {
        loop {
            if let Some(at) = capitals.next() {
                let kind = Kind::Prefix(Prefix::from_letter(text.as_bytes()[at].into())?);
                return Some(Token { kind, span: Span::new(file, at..at + 1) });
            }
            match lexer.next()?.unwrap_or(Kind::Invalid) {
                Kind::Layout => {}
                Kind::Prefixes => capitals = lexer.span(),
                kind => return Some(Token { kind, span: Span::new(file, lexer.span()) }),
            }
        }
    })
}

/// Reads a word by a table. As a pattern, Unicode's letters would make the lexer many times larger.
fn rest_of_word(lexer: &mut Lexer<Kind>) -> Kind {
    if !lexer.slice().starts_with(|first| first == '_' || is_xid_start(first)) {
        return Kind::Invalid;
    }
    let rest = lexer.remainder();
    lexer.bump(rest.len() - rest.trim_start_matches(is_xid_continue).len());
    word(lexer.slice())
}

pub(super) fn word(text: &str) -> Kind {
    match Reserved::find(text) {
        Some(Reserved::Constant(value)) => Kind::Constant(value),
        Some(Reserved::Prefix(operator)) => Kind::Prefix(operator),
        Some(Reserved::Prefixes) => Kind::Prefixes,
        Some(Reserved::Infix(operator)) => Kind::Infix(operator),
        None => Kind::Name,
    }
}
