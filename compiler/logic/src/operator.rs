//! The operators of the language: their spelling in `ltlc fmt`, how tightly they bind, and the
//! words that are reserved for them.

/// An operator that comes before its one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prefix {
    /// `!`
    Not,
    /// `X`
    Next,
    /// `F`
    Eventually,
    /// `G`
    Always,
}

/// An operator that comes between its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Infix {
    /// `->`
    Implies,
    /// `<->`
    Iff,
    /// `xor`
    Xor,
    /// `|`
    Or,
    /// `&`
    And,
    /// `U`
    Until,
    /// `W`
    WeakUntil,
    /// `R`
    Release,
    /// `M`
    StrongRelease,
}

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// `->` and `<->`, which group to the right.
    Arrow,
    /// `|`
    Or,
    /// `xor`, which groups to the left.
    Xor,
    /// `&`
    And,
    /// `U`, `W`, `R` and `M`, which group to the right.
    Until,
}

impl Prefix {
    /// The operator that this capital stands for.
    pub fn from_letter(letter: char) -> Option<Self> {
        match letter {
            'X' => Some(Self::Next),
            'F' => Some(Self::Eventually),
            'G' => Some(Self::Always),
            _ => None,
        }
    }

    /// The usual spelling.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Not => "!",
            Self::Next => "X",
            Self::Eventually => "F",
            Self::Always => "G",
        }
    }
}

impl Infix {
    /// The usual spelling.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Implies => "->",
            Self::Iff => "<->",
            Self::Xor => "xor",
            Self::Or => "|",
            Self::And => "&",
            Self::Until => "U",
            Self::WeakUntil => "W",
            Self::Release => "R",
            Self::StrongRelease => "M",
        }
    }

    /// How tightly it binds. Every prefix binds more tightly still.
    pub fn precedence(self) -> Precedence {
        match self {
            Self::Implies | Self::Iff => Precedence::Arrow,
            Self::Xor => Precedence::Xor,
            Self::Or => Precedence::Or,
            Self::And => Precedence::And,
            Self::Until | Self::WeakUntil | Self::Release | Self::StrongRelease => {
                Precedence::Until
            }
        }
    }

    /// Whether it joins any number of operands in one flat chain.
    pub fn is_chain(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }
}

/// What a word means that is a name only in quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reserved {
    /// `true` or `false`.
    Constant(bool),
    /// A word such as `always`.
    Prefix(Prefix),
    /// Capitals such as `GF`, each of which is an operator.
    Prefixes,
    /// A word such as `until`, or a capital such as `U`.
    Infix(Infix),
}

/// The words that are operators or constants, in any mix of cases.
const WORDS: [(&str, Reserved); 16] = [
    ("true", Reserved::Constant(true)),
    ("false", Reserved::Constant(false)),
    ("not", Reserved::Prefix(Prefix::Not)),
    ("next", Reserved::Prefix(Prefix::Next)),
    ("eventually", Reserved::Prefix(Prefix::Eventually)),
    ("finally", Reserved::Prefix(Prefix::Eventually)),
    ("always", Reserved::Prefix(Prefix::Always)),
    ("globally", Reserved::Prefix(Prefix::Always)),
    ("and", Reserved::Infix(Infix::And)),
    ("or", Reserved::Infix(Infix::Or)),
    ("xor", Reserved::Infix(Infix::Xor)),
    ("xnor", Reserved::Infix(Infix::Iff)),
    ("implies", Reserved::Infix(Infix::Implies)),
    ("iff", Reserved::Infix(Infix::Iff)),
    ("until", Reserved::Infix(Infix::Until)),
    ("releases", Reserved::Infix(Infix::Release)),
];

impl Reserved {
    /// The meaning of a word, if it is reserved.
    pub fn find(word: &str) -> Option<Self> {
        Some(match word {
            "U" => Self::Infix(Infix::Until),
            "W" => Self::Infix(Infix::WeakUntil),
            "R" | "V" => Self::Infix(Infix::Release),
            "M" => Self::Infix(Infix::StrongRelease),
            _ if word.chars().all(|c| Prefix::from_letter(c).is_some()) => Self::Prefixes,
            _ => WORDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(word))?.1,
        })
    }
}
