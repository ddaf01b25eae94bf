//! The words that start declarations. The lexer reads them as names, which elsewhere they are.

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
    /// Every keyword.
    pub const ALL: [Self; 9] = [
        Self::Env,
        Self::Import,
        Self::Atom,
        Self::Input,
        Self::Exclusive,
        Self::Assume,
        Self::Def,
        Self::Spec,
        Self::Test,
    ];

    /// The keyword of this spelling.
    pub fn from_word(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|keyword| keyword.word() == word)
    }

    /// Its spelling.
    pub fn word(self) -> &'static str {
        match self {
            Self::Env => "env",
            Self::Import => "import",
            Self::Atom => "atom",
            Self::Input => "input",
            Self::Exclusive => "exclusive",
            Self::Assume => "assume",
            Self::Def => "def",
            Self::Spec => "spec",
            Self::Test => "test",
        }
    }

    /// A declaration of this kind.
    pub fn example(self) -> &'static str {
        match self {
            Self::Env => "env \"zones\";",
            Self::Import => "import \"common.ltl\";",
            Self::Atom => "atom hazard = red | yellow;",
            Self::Input => "input low = battery < 20;",
            Self::Exclusive => "exclusive shelf, desk, dock;",
            Self::Assume => "assume G F !low;",
            Self::Def => "def before(a, b) = !b U a;",
            Self::Spec => "spec recharge = G F dock;",
            Self::Test => "test recharge accepts [{}, cycle [{dock}, {}]];",
        }
    }
}
