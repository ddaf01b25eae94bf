//! Seeded random sources, in every spelling and with untidy spacing.

use rand::prelude::*;

const PREFIXES: [&str; 16] = [
    "!",
    "~",
    "not",
    "X",
    "○",
    "F",
    "F",
    "<>",
    "eventually",
    "G",
    "G",
    "[]",
    "\\Box",
    "GF",
    "F[1,2]",
    "G[0..1]",
];
const INFIXES: [&str; 18] = [
    "&", "&", "&&", "and", "∧", "|", "|", "\\/", "->", "->", "implies", "<->", "xor", "U", "until",
    "W", "R", "M",
];
const NAMES: [&str; 8] = ["a", "a", "b", "b", "c", "Fa", "“c”", "\"the dock\""];

pub struct Writer {
    rng: StdRng,
    /// Whether a formula may hold line breaks and comments.
    is_untidy: bool,
    comments: usize,
}

impl Writer {
    pub fn new(seed: u64) -> Self {
        Self { rng: StdRng::seed_from_u64(seed), is_untidy: false, comments: 0 }
    }

    /// A file of declarations with no error, whose formulas have up to `size` operators and names.
    pub fn file(&mut self, size: usize) -> String {
        self.is_untidy = true;
        let mut declarations = vec![
            "atom a , b , c".to_owned(),
            "input \"the dock\"".to_owned(),
            "atom spare = x <= 2.5".to_owned(),
            "def twice ( p , n ) = p & X [ n ] p".to_owned(),
            "test s0 accepts [ { a , x : 1 } , cycle [ { } , { b } ] ]".to_owned(),
        ];
        declarations.extend(self.rng.random::<bool>().then(|| "exclusive a , b".to_owned()));
        for declaration in &mut declarations {
            let words: Vec<_> = declaration
                .replace("the dock", "the_dock")
                .split(' ')
                .map(|word| word.to_owned() + &self.gap(true))
                .collect();
            *declaration = words.concat().replace("the_dock", "the dock");
        }
        for number in 0..2 {
            let size = self.rng.random_range(1..=size);
            declarations.push(format!("spec s{number} ={}{}", self.gap(false), self.formula(size)));
        }
        declarations.shuffle(&mut self.rng);
        declarations
            .iter()
            .map(|declaration| format!("{declaration};{}", self.gap(false)))
            .collect()
    }

    pub fn formula(&mut self, size: usize) -> String {
        if size <= 1 {
            return self.pick(&NAMES).to_owned();
        }
        match self.rng.random_range(0..10) {
            0..3 => {
                let (prefix, operand) = (self.pick(&PREFIXES), self.operand(size - 1));
                format!("{prefix}{}{operand}", self.gap(!operand.starts_with('(')))
            }
            3 if self.is_untidy => {
                format!("twice({}{},{}1)", self.gap(false), self.formula(size - 1), self.gap(false))
            }
            _ => {
                let split = self.rng.random_range(1..size);
                let (left, infix, right) =
                    (self.operand(split), self.pick(&INFIXES), self.operand(size - split));
                let gaps = [self.gap(!left.ends_with(')')), self.gap(!right.starts_with('('))];
                format!("{left}{}{infix}{}{right}", gaps[0], gaps[1])
            }
        }
    }

    /// The text with one character taken out or one token put in.
    pub fn damaged(&mut self, text: &str) -> String {
        let at = text.floor_char_boundary(self.rng.random_range(0..text.len()));
        let (before, after) = text.split_at(at);
        match self.rng.random() {
            true => before.chars().chain(after.chars().skip(1)).collect(),
            false => [
                before,
                self.pick(&[" u ", " <> ", " g ", "(", ")", " never ", "F", "x", "[3,1]", ","]),
                after,
            ]
            .concat(),
        }
    }

    fn operand(&mut self, size: usize) -> String {
        let formula = self.formula(size);
        if size > 1 && self.rng.random_ratio(3, 4) {
            format!("({formula}{})", self.gap(false))
        } else {
            formula
        }
    }

    fn gap(&mut self, is_needed: bool) -> String {
        match self.rng.random_range(0..40) {
            0 | 1 if self.is_untidy => {
                self.comments += 1;
                format!(
                    "{} note {}; (\n",
                    self.pick(&[" #", " //", "\n#", "\n\n\n  #"]),
                    self.comments
                )
            }
            2 | 3 if self.is_untidy => self.pick(&["\n", "\r\n\t", "\n\n"]).into(),
            4..20 if !is_needed => String::new(),
            _ => " ".into(),
        }
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options.choose(&mut self.rng).unwrap()
    }
}
