//! Seeded random formulas, label rules and runs.

use ltlc_compiler::alphabet::{Alphabet, Lasso, Letter, Rules};
use ltlc_compiler::budget::Budget;
use ltlc_compiler::formula::{FormulaId, Formulas, LabelId};
use rand::prelude::*;

/// A store with a few labels and perhaps rules for them.
pub struct Case {
    pub rng: StdRng,
    pub formulas: Formulas,
    pub labels: Vec<LabelId>,
    pub rules: Rules,
}

impl Case {
    /// Every third case has rules, and every fourth too many letters for a truth table.
    pub fn new(seed: u64) -> Self {
        let mut rng = StdRng::seed_from_u64(seed);
        let mut formulas = Formulas::new();
        let count = if seed.is_multiple_of(4) { 9 } else { 2 + seed % 4 };
        let labels: Vec<_> = (0..count).map(|n| formulas.label(&format!("p{n}"))).collect();
        let mut rules = Rules::default();
        if seed.is_multiple_of(3) {
            let mut group = |size| labels.sample(&mut rng, size).copied().collect::<Vec<_>>();
            let (first, second, pair) = (group(3), group(3), group(2));
            rules.exclusive.push(first);
            rules.one_of.extend(seed.is_multiple_of(9).then_some(second));
            rules.implies.extend(seed.is_multiple_of(2).then_some((pair[0], pair[1])));
        }
        Self { rng, formulas, labels, rules }
    }

    pub fn alphabet(&self) -> Alphabet {
        Alphabet::new(&self.labels, &self.rules, Budget::default())
    }

    /// A formula with about this many operators and labels.
    pub fn formula(&mut self, size: usize) -> FormulaId {
        self.grow(size, 19)
    }

    pub fn boolean(&mut self, size: usize) -> FormulaId {
        self.grow(size, 5)
    }

    fn grow(&mut self, size: usize, operators: u32) -> FormulaId {
        if size <= 1 {
            let atom = self.formulas.atom(*self.labels.choose(&mut self.rng).unwrap());
            return if self.rng.random() { atom } else { !atom };
        }
        let operator = self.rng.random_range(0..operators);
        let split = if operator < 9 { self.rng.random_range(0..size) } else { size - 1 };
        let (a, b) = (self.grow(split, operators), self.grow(size - 1 - split, operators));
        let (first, width) = (self.rng.random_range(0..2), self.rng.random_range(0..3));
        let formulas = &mut self.formulas;
        match operator {
            0 | 1 => formulas.and([a, b]),
            2 | 3 => formulas.or([a, b]),
            4 => formulas.iff(a, b),
            5 => formulas.until(a, b),
            6 => formulas.release(a, b),
            7 => formulas.weak_until(a, b),
            8 => formulas.strong_release(a, b),
            9 | 10 => formulas.next(a),
            11..=13 => formulas.eventually(a),
            14 | 15 => formulas.always(a),
            16 => formulas.eventually_between(first, first + width, a),
            _ => !a,
        }
    }

    /// Every letter over the labels, whether or not it obeys the rules.
    pub fn letters(&self) -> impl Iterator<Item = Letter> + use<> {
        let labels = self.labels.clone();
        (0..1 << labels.len()).map(move |bits| {
            labels.iter().copied().filter(|l| bits >> l.index() & 1 == 1).collect()
        })
    }

    pub fn trace(&mut self, length: usize) -> Vec<Letter> {
        let letter = || self.labels.iter().copied().filter(|_| self.rng.random()).collect();
        std::iter::repeat_with(letter)
            .filter(|letter| self.rules.check(letter).is_ok())
            .take(length)
            .collect()
    }

    pub fn lasso(&mut self) -> Lasso {
        let lengths = (self.rng.random_range(0..4), self.rng.random_range(1..4));
        Lasso { prefix: self.trace(lengths.0), cycle: self.trace(lengths.1) }
    }
}
