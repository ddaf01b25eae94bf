//! The operators of the language: their spelling in `ltlc fmt` and how tightly they bind.

use serde::{Deserialize, Serialize};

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

/// How a numeric field is compared with a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Relation {
    /// `<`
    #[serde(rename = "<")]
    Less,
    /// `<=`
    #[serde(rename = "<=")]
    AtMost,
    /// `>`
    #[serde(rename = ">")]
    Greater,
    /// `>=`
    #[serde(rename = ">=")]
    AtLeast,
    /// `==`
    #[serde(rename = "==")]
    Equal,
    /// `!=`
    #[serde(rename = "!=")]
    Unequal,
}

impl Prefix {
    /// The operator that this capital stands for.
    pub(crate) fn from_letter(letter: char) -> Option<Self> {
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
    pub(crate) fn is_chain(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }
}

impl Relation {
    /// The usual spelling.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Equal => "==",
            Self::Unequal => "!=",
        }
    }

    /// Whether `left` stands in this relation to `right`.
    pub fn holds(self, left: f64, right: f64) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
        }
    }

    /// The relation that holds just when this one does not.
    pub(crate) fn negated(self) -> Self {
        match self {
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
        }
    }

    /// The relation that says the same with its sides swapped.
    pub(crate) fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            Self::Equal | Self::Unequal => self,
        }
    }
}
