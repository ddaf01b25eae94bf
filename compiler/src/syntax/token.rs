//! Text to tokens. Every spelling of an operator becomes the same token here.

use std::borrow::Cow;
use std::ops::Range;

use logos::{Lexer, Logos};
use unicode_ident::{is_xid_continue, is_xid_start};

use super::operator::{Infix, Prefix, Relation};
use crate::source::{FileId, Span};

/// A kind of token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
// Besides white space: a byte-order mark, zero-width spaces, and LaTeX's spacing and sizing.
#[logos(skip r"[[\s\u{feff}\u{200b}$]--[\r\n]]+")]
#[logos(skip r"\\[,;:! ]")]
pub enum Kind {
    /// A name without quotes.
    #[regex(r"[a-zA-Z_]|[^\x00-\x7f]", rest_of_word, priority = 0)]
    #[regex(r"\\[a-zA-Z]+", latex)]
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
}

/// A word that starts a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    /// `env`
    Env,
    /// `import`
    Import,
    /// `atom`
    Atom,
    /// `input`
    Input,
    /// `exclusive`
    Exclusive,
    /// `assume`
    Assume,
    /// `def`
    Def,
    /// `spec`
    Spec,
    /// `test`
    Test,
}

impl Keyword {
    /// Every keyword with its spelling and an example of its declaration.
    pub const ALL: [(Keyword, &str, &str); 9] = [
        (Self::Env, "env", "env \"zones\";"),
        (Self::Import, "import", "import \"common.ltl\";"),
        (Self::Atom, "atom", "atom hazard = red | yellow;"),
        (Self::Input, "input", "input low = battery < 20;"),
        (Self::Exclusive, "exclusive", "exclusive shelf, desk, dock;"),
        (Self::Assume, "assume", "assume G F !low;"),
        (Self::Def, "def", "def before(a, b) = !b U a;"),
        (Self::Spec, "spec", "spec recharge = G F dock;"),
        (Self::Test, "test", "test recharge accepts [{}, cycle [{dock}, {}]];"),
    ];

    /// The keyword of this spelling.
    pub fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, spelling, _)| *spelling == word).map(|(keyword, ..)| *keyword)
    }

    /// A declaration of this kind.
    pub fn example(self) -> &'static str {
        Self::ALL[self as usize].2
    }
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

    /// Whether a formula can start with it.
    pub fn starts_operand(self) -> bool {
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

/// The name that a name token spells, without its quotes or its LaTeX.
pub fn name_text(token: &str) -> Cow<'_, str> {
    let mut inside = token.chars();
    match inside.next() {
        Some('\\') => innermost(token).replace("\\_", "_").into(),
        Some(quote @ ('"' | '“' | '„' | '”')) => {
            inside.next_back();
            if quote == '"' { unescape(inside.as_str()) } else { inside.as_str().into() }
        }
        _ => token.into(),
    }
}

/// Whether a name can be written without quotes.
pub fn is_word(name: &str) -> bool {
    let mut lexer = Kind::lexer(name);
    lexer.next() == Some(Ok(Kind::Name)) && lexer.slice() == name && !name.starts_with('\\')
}

/// A declared name as a formula spells it.
pub fn spell(name: &str) -> Cow<'_, str> {
    if is_word(without_indices(name)) { name.into() } else { in_quotes(name).into() }
}

/// `room`, for `room(0,2)`; any other name as it is.
pub fn without_indices(name: &str) -> &str {
    let is_integer = |text: &str| text.parse::<i64>().is_ok_and(|n| n.to_string() == text);
    match name.strip_suffix(')').and_then(|call| call.split_once('(')) {
        Some((family, indices)) if indices.split(',').all(is_integer) => family,
        _ => name,
    }
}

/// A name in straight quotes.
pub fn in_quotes(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Only `\"` and `\\` are escapes, so that a Windows path can be written as it is.
fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    text.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\").into()
}

/// The words that are operators or constants, in any mix of cases.
pub const WORDS: [(&str, Kind); 16] = [
    ("true", Kind::Constant(true)),
    ("false", Kind::Constant(false)),
    ("not", Kind::Prefix(Prefix::Not)),
    ("next", Kind::Prefix(Prefix::Next)),
    ("eventually", Kind::Prefix(Prefix::Eventually)),
    ("finally", Kind::Prefix(Prefix::Eventually)),
    ("always", Kind::Prefix(Prefix::Always)),
    ("globally", Kind::Prefix(Prefix::Always)),
    ("and", Kind::Infix(Infix::And)),
    ("or", Kind::Infix(Infix::Or)),
    ("xor", Kind::Infix(Infix::Xor)),
    ("xnor", Kind::Infix(Infix::Iff)),
    ("implies", Kind::Infix(Infix::Implies)),
    ("iff", Kind::Infix(Infix::Iff)),
    ("until", Kind::Infix(Infix::Until)),
    ("releases", Kind::Infix(Infix::Release)),
];

/// Reads a word by a table. As a pattern, Unicode's letters would make the lexer many times larger.
fn rest_of_word(lexer: &mut Lexer<Kind>) -> Kind {
    if !lexer.slice().starts_with(|first| first == '_' || is_xid_start(first)) {
        return Kind::Invalid;
    }
    let rest = lexer.remainder();
    lexer.bump(rest.len() - rest.trim_start_matches(is_xid_continue).len());
    word(lexer.slice())
}

fn word(text: &str) -> Kind {
    match text {
        "U" => Kind::Infix(Infix::Until),
        "W" => Kind::Infix(Infix::WeakUntil),
        "R" | "V" => Kind::Infix(Infix::Release),
        "M" => Kind::Infix(Infix::StrongRelease),
        _ if text.chars().all(|c| Prefix::from_letter(c).is_some()) => Kind::Prefixes,
        _ => {
            let reserved = WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
            reserved.map_or(Kind::Name, |&(_, kind)| kind)
        }
    }
}

fn latex(lexer: &mut Lexer<Kind>) -> Kind {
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
    let text = innermost(&rest[..close]).replace("\\_", "_");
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

fn innermost(braces: &str) -> &str {
    braces.rsplit('{').next().unwrap_or(braces).trim_end_matches('}').trim()
}
