//! Sets of letters: the conditions on an automaton's edges.
//!
//! An alphabet holds only the letters that obey the rules, so sixteen exclusive rooms make 17
//! letters and not 65,536. Up to 64 letters, a guard is one bit for each, and every operation is
//! one instruction. Beyond that it is a decision diagram.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::diagram::{Diagram, Diagrams};
use super::encoding::{Levels, encode, tabulate};
use super::{Cube, Letter, Literal, Rules};
use crate::budget::{Attempt, Budget, Meter, OverBudget, recurse};
use crate::formula::{FormulaId, Formulas, LabelId, Node};

/// A set of letters of one [`Alphabet`]. Equal sets are equal guards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Guard(pub(super) u64);

impl Guard {
    /// The empty set, in every alphabet.
    pub const NONE: Self = Self(0);

    /// Whether the set has no letter.
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub(super) fn diagram(self) -> Diagram {
        Diagram(self.0 as u32)
    }
}

impl From<Diagram> for Guard {
    fn from(diagram: Diagram) -> Self {
        Self(diagram.0.into())
    }
}

/// The letters over some labels that obey some rules, and the algebra of sets of them.
///
/// An operation that goes well past the budget returns an arbitrary guard. From then on
/// [`check`](Self::check) fails, as does everything that builds automata over this alphabet.
#[derive(Clone, Debug)]
pub struct Alphabet {
    pub(super) levels: Levels,
    /// The guard of each level's label, if guards are bit sets.
    pub(super) table: Option<Vec<u64>>,
    pub(super) diagrams: Diagrams,
    is_restricted: bool,
    all: Guard,
    of_formula: FxHashMap<FormulaId, Guard>,
}

impl Alphabet {
    /// The alphabet over these labels; any other label never holds. Diagrams stay small if labels
    /// that are used together are listed close together.
    pub fn new(labels: &[LabelId], rules: &Rules, budget: Budget) -> Self {
        let mut diagrams = Diagrams::new(Meter::new(budget));
        let (levels, allowed) = encode(labels, rules, &mut diagrams);
        let (all, table) = match tabulate(allowed, levels.len(), &diagrams) {
            Some((all, table)) => (Guard(all), Some(table)),
            None => (allowed.into(), None),
        };
        let is_restricted = allowed != Diagram::TRUE;
        Self { levels, table, diagrams, is_restricted, all, of_formula: FxHashMap::default() }
    }

    /// Fails if some earlier operation was cut short.
    pub fn check(&self) -> Result<(), OverBudget> {
        self.diagrams.meter.check(0)
    }

    /// All work on automata is work on guards, so the alphabet keeps the count.
    pub fn meter(&mut self) -> &mut Meter {
        &mut self.diagrams.meter
    }

    /// The labels, sorted.
    pub fn labels(&self) -> Vec<LabelId> {
        let mut labels: Vec<_> = self.levels.iter().copied().collect();
        labels.sort_unstable();
        labels
    }

    /// Whether the rules exclude any letter.
    pub fn is_restricted(&self) -> bool {
        self.is_restricted
    }

    /// Every letter.
    pub fn all(&self) -> Guard {
        self.all
    }

    /// The letters in both sets.
    #[inline]
    pub fn and(&mut self, a: Guard, b: Guard) -> Guard {
        match self.table {
            Some(_) => Guard(a.0 & b.0),
            None => self.diagrams.and(a.diagram(), b.diagram()).into(),
        }
    }

    /// The letters in either set.
    #[inline]
    pub fn or(&mut self, a: Guard, b: Guard) -> Guard {
        match self.table {
            Some(_) => Guard(a.0 | b.0),
            None => self.diagrams.or(a.diagram(), b.diagram()).into(),
        }
    }

    /// The letters in `a` but not in `b`.
    #[inline]
    pub fn minus(&mut self, a: Guard, b: Guard) -> Guard {
        match self.table {
            Some(_) => Guard(a.0 & !b.0),
            None => self.diagrams.and(a.diagram(), !b.diagram()).into(),
        }
    }

    /// The letters outside the set.
    #[inline]
    pub fn not(&mut self, a: Guard) -> Guard {
        self.minus(self.all, a)
    }

    /// Whether every letter of `a` is in `b`.
    #[inline]
    pub fn implies(&mut self, a: Guard, b: Guard) -> bool {
        match self.table {
            Some(_) => a.0 & !b.0 == 0,
            None => !self.diagrams.meets(a.diagram(), !b.diagram()),
        }
    }

    /// Whether the sets share a letter.
    #[inline]
    pub fn intersects(&mut self, a: Guard, b: Guard) -> bool {
        match self.table {
            Some(_) => a.0 & b.0 != 0,
            None => self.diagrams.meets(a.diagram(), b.diagram()),
        }
    }

    /// The letters in every one of the sets.
    pub fn and_all(&mut self, guards: impl IntoIterator<Item = Guard>) -> Guard {
        self.fold(guards, self.all, Self::and)
    }

    /// The letters in any of the sets.
    pub fn or_all(&mut self, guards: impl IntoIterator<Item = Guard>) -> Guard {
        self.fold(guards, Guard::NONE, Self::or)
    }

    fn fold(
        &mut self,
        guards: impl IntoIterator<Item = Guard>,
        start: Guard,
        combine: impl Fn(&mut Self, Guard, Guard) -> Guard,
    ) -> Guard {
        if self.table.is_some() {
            return guards.into_iter().fold(start, |sum, guard| combine(self, sum, guard));
        }
        let mut guards = Vec::from_iter(guards);
        guards.sort_by_cached_key(|&guard| self.height(guard));
        guards.into_iter().fold(start, |sum, guard| combine(self, sum, guard))
    }

    /// A key by which to sort many guards that are to be combined one after another. From the
    /// bottom up, each adds to the top of a diagram without rebuilding it.
    pub fn height(&self, guard: Guard) -> impl Ord + use<> {
        Reverse(self.table.is_none().then(|| self.diagrams.top(guard.diagram()).level))
    }

    /// The letters in which a literal is true.
    pub fn of_literal(&mut self, Literal { label, holds }: Literal) -> Guard {
        let holding = match (self.levels.get_index_of(&label), &self.table) {
            (None, _) => Guard::NONE,
            (Some(level), Some(table)) => Guard(table[level]),
            (Some(level), None) => self.diagrams.variable(level as u32).into(),
        };
        if holds { self.and(self.all, holding) } else { self.not(holding) }
    }

    /// The letters in which a cube is true.
    pub fn of_cube(&mut self, cube: &Cube) -> Guard {
        let literals: Vec<_> = cube.literals().iter().map(|&l| self.of_literal(l)).collect();
        self.and_all(literals)
    }

    pub(super) fn diagram_of_letter(&mut self, letter: &Letter) -> Diagram {
        self.levels.iter().enumerate().rfold(Diagram::TRUE, |rest, (level, &label)| {
            let (low, high) = if letter.contains(label) {
                (Diagram::FALSE, rest)
            } else {
                (rest, Diagram::FALSE)
            };
            self.diagrams.branch(level as u32, low, high)
        })
    }

    fn row(&self, table: &[u64], letter: &Letter) -> Guard {
        let agreeing =
            |(&label, &column): (_, &u64)| if letter.contains(label) { column } else { !column };
        Guard(self.levels.iter().zip(table).map(agreeing).fold(self.all.0, |a, b| a & b))
    }

    /// The letters in which a Boolean formula is true. A temporal part is true in none. One
    /// alphabet serves one store.
    pub fn of_formula(&mut self, formulas: &Formulas, id: FormulaId) -> Guard {
        if let Some(&guard) = self.of_formula.get(&id) {
            return guard;
        }
        let node = formulas.node(id);
        let operands: Vec<_> =
            recurse(|| node.operands().map(|operand| self.of_formula(formulas, operand)).collect());
        let guard = match *node {
            Node::True | Node::And(_) => self.and_all(operands),
            Node::False | Node::Or(_) => self.or_all(operands),
            Node::Label(label) => self.of_literal(Literal { label, holds: true }),
            Node::NotLabel(label) => self.of_literal(Literal { label, holds: false }),
            Node::Iff(..) | Node::Xor(..) => {
                let (a, b) = (operands[0], operands[1]);
                let (either, both) = (self.or(a, b), self.and(a, b));
                let differ = self.minus(either, both);
                if matches!(node, Node::Xor(..)) { differ } else { self.not(differ) }
            }
            _ => Guard::NONE,
        };
        self.of_formula.insert(id, guard);
        guard
    }

    /// Whether the letter is in the set. One that breaks the rules is in none.
    pub fn contains(&self, guard: Guard, letter: &Letter) -> bool {
        if let Some(table) = &self.table {
            return self.row(table, letter).0 & guard.0 != 0;
        }
        let mut rest = guard.diagram();
        while !rest.is_constant() {
            let top = self.diagrams.top(rest);
            rest =
                if letter.contains(self.levels[top.level as usize]) { top.high } else { top.low };
        }
        rest == Diagram::TRUE
    }

    /// A letter of the set that includes no other letter of it, unless the set is empty.
    pub fn pick(&self, guard: Guard) -> Option<Letter> {
        if guard.is_empty() {
            return None;
        }
        if let Some(table) = &self.table {
            let first = 1 << guard.0.trailing_zeros();
            let holding = self.levels.iter().zip(table).filter(|&(_, column)| column & first != 0);
            return Some(holding.map(|(&label, _)| label).collect());
        }
        let (mut letter, mut rest) = (Letter::new(), guard.diagram());
        while !rest.is_constant() {
            let top = self.diagrams.top(rest);
            rest = top.low;
            if rest == Diagram::FALSE {
                letter.insert(self.levels[top.level as usize]);
                rest = top.high;
            }
        }
        Some(letter)
    }
}

impl Attempt for Alphabet {
    fn counted_by(&mut self) -> &mut Meter {
        self.meter()
    }
}
