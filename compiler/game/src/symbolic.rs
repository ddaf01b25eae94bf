//! The operations on decision diagrams that games need beyond those of an alphabet.

use ltlc_logic::alphabet::diagram::{Branch, Diagram, Diagrams};
use ltlc_logic::budget::recurse;
use rustc_hash::{FxHashMap, FxHashSet};

/// What an operation has made of the diagrams that it has met.
pub(crate) type Memo = FxHashMap<Diagram, Diagram>;

/// The work of one look-up in a [`Memo`], in the units of a budget.
const WORK_PER_NODE: usize = 5;

/// A value for the variable at each level.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Valuation(Box<[u64]>);

/// Neighbouring levels that together hold a number, with its highest bit first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bits {
    pub first: u32,
    pub count: u32,
}

impl Bits {
    /// Enough levels from `first` on to tell `values` numbers apart.
    pub fn holding(first: u32, values: usize) -> Bits {
        Bits { first, count: values.next_power_of_two().trailing_zeros() }
    }

    pub fn end(self) -> u32 {
        self.first + self.count
    }

    /// Each level, with whether it is set in `number`.
    pub fn of(self, number: usize) -> impl DoubleEndedIterator<Item = (u32, bool)> {
        (self.first..self.end())
            .map(move |level| (level, number >> (self.end() - 1 - level) & 1 == 1))
    }
}

impl Valuation {
    pub fn new(levels: usize) -> Valuation {
        Valuation(vec![0; levels.div_ceil(64)].into())
    }

    pub fn get(&self, level: u32) -> bool {
        self.0[level as usize / 64] >> (level % 64) & 1 == 1
    }

    pub fn set(&mut self, level: u32, value: bool) {
        let word = &mut self.0[level as usize / 64];
        *word = *word & !(1 << (level % 64)) | u64::from(value) << (level % 64);
    }

    pub fn number(&self, bits: Bits) -> usize {
        (bits.first..bits.end()).fold(0, |high, level| 2 * high + usize::from(self.get(level)))
    }

    pub fn set_number(&mut self, bits: Bits, number: usize) {
        bits.of(number).for_each(|(level, value)| self.set(level, value));
    }

    /// Takes the values that `other` has at the levels that are set in `mask`.
    pub fn copy(&mut self, other: &Valuation, mask: &Valuation) {
        for ((own, other), mask) in self.0.iter_mut().zip(&other.0).zip(&mask.0) {
            *own = *own & !mask | other & mask;
        }
    }

    /// Clears the levels that are set in `mask`.
    pub fn clear(&mut self, mask: &Valuation) {
        self.0.iter_mut().zip(&mask.0).for_each(|(own, mask)| *own &= !mask);
    }
}

pub(crate) trait Symbolic {
    fn ite(&mut self, test: Diagram, then: Diagram, otherwise: Diagram) -> Diagram;
    fn all(&mut self, parts: impl IntoIterator<Item = Diagram>) -> Diagram;
    fn any(&mut self, parts: impl IntoIterator<Item = Diagram>) -> Diagram;
    /// Whether `b` holds wherever `a` does.
    fn implies(&mut self, a: Diagram, b: Diagram) -> bool;
    /// Where `bits` hold `number`.
    fn equals(&mut self, bits: Bits, number: usize) -> Diagram;
    /// The one of `cases` that `bits` choose; past their end, the first.
    fn select(&mut self, bits: Bits, cases: &[Diagram]) -> Diagram;
    fn holds(&self, f: Diagram, values: &Valuation) -> bool;
    /// Sets the levels on the first path through `f` to `true`, which must have one.
    fn pick(&self, f: Diagram, values: &mut Valuation);
    /// The levels that `f` tests, sorted.
    fn support(&self, f: Diagram) -> Vec<u32>;
    /// `f` with each test replaced, from the bottom up, by what `join` makes of it.
    fn rebuild(
        &mut self,
        f: Diagram,
        memo: &mut Memo,
        join: &impl Fn(&mut Diagrams, Branch) -> Diagram,
    ) -> Diagram;
    /// `f` with other functions in place of some of its variables.
    fn compose(
        &mut self,
        f: Diagram,
        memo: &mut Memo,
        by: impl Fn(u32) -> Option<Diagram>,
    ) -> Diagram;
    /// Where `f` holds for some values of the levels that are `bound`.
    fn exists(&mut self, f: Diagram, memo: &mut Memo, bound: impl Fn(u32) -> bool) -> Diagram;
    /// A function of `source`, as one of this manager's over the levels that are `free`. The others
    /// are given their `values`.
    fn import(
        &mut self,
        source: &Diagrams,
        f: Diagram,
        values: &Valuation,
        free: &Valuation,
    ) -> Diagram;
}

impl Symbolic for Diagrams {
    fn ite(&mut self, test: Diagram, then: Diagram, otherwise: Diagram) -> Diagram {
        if then == otherwise {
            return then;
        }
        let (then, otherwise) = (self.and(test, then), self.and(!test, otherwise));
        self.or(then, otherwise)
    }

    fn all(&mut self, parts: impl IntoIterator<Item = Diagram>) -> Diagram {
        // In pairs: one by one, each part would rebuild all that stands above it.
        let mut parts: Vec<_> = parts.into_iter().filter(|&part| part != Diagram::TRUE).collect();
        while parts.len() > 1 {
            parts = parts.chunks(2).map(|pair| self.and(pair[0], pair[pair.len() - 1])).collect();
        }
        parts.pop().unwrap_or(Diagram::TRUE)
    }

    fn any(&mut self, parts: impl IntoIterator<Item = Diagram>) -> Diagram {
        !self.all(parts.into_iter().map(|part| !part))
    }

    fn implies(&mut self, a: Diagram, b: Diagram) -> bool {
        !self.meets(a, !b)
    }

    fn equals(&mut self, bits: Bits, number: usize) -> Diagram {
        bits.of(number).rev().fold(Diagram::TRUE, |rest, (level, value)| match value {
            true => self.branch(level, Diagram::FALSE, rest),
            false => self.branch(level, rest, Diagram::FALSE),
        })
    }

    fn select(&mut self, bits: Bits, cases: &[Diagram]) -> Diagram {
        let case = |number| *cases.get(number).unwrap_or(&cases[0]);
        let mut cases: Vec<_> = (0..1 << bits.count).map(case).collect();
        for level in (bits.first..bits.end()).rev() {
            let bit = self.variable(level);
            cases = cases.chunks(2).map(|pair| self.ite(bit, pair[1], pair[0])).collect();
        }
        cases[0]
    }

    fn holds(&self, mut f: Diagram, values: &Valuation) -> bool {
        while !f.is_constant() {
            let top = self.top(f);
            f = if values.get(top.level) { top.high } else { top.low };
        }
        f == Diagram::TRUE
    }

    fn pick(&self, mut f: Diagram, values: &mut Valuation) {
        while !f.is_constant() {
            let top = self.top(f);
            values.set(top.level, top.low == Diagram::FALSE);
            f = if top.low == Diagram::FALSE { top.high } else { top.low };
        }
    }

    fn support(&self, f: Diagram) -> Vec<u32> {
        let (mut pending, mut seen, mut levels) = (vec![f], FxHashSet::default(), Vec::new());
        while let Some(f) = pending.pop() {
            if !f.is_constant() && seen.insert(f.min(!f)) {
                let top = self.top(f);
                levels.push(top.level);
                pending.extend([top.low, top.high]);
            }
        }
        levels.sort_unstable();
        levels.dedup();
        levels
    }

    fn rebuild(
        &mut self,
        f: Diagram,
        memo: &mut Memo,
        join: &impl Fn(&mut Diagrams, Branch) -> Diagram,
    ) -> Diagram {
        if f.is_constant() {
            return f;
        }
        if let Some(&known) = memo.get(&f) {
            return known;
        }
        self.meter.count(WORK_PER_NODE);
        let Branch { level, low, high } = self.top(f);
        let [low, high] = recurse(|| [low, high].map(|half| self.rebuild(half, memo, join)));
        let result = join(self, Branch { level, low, high });
        memo.insert(f, result);
        result
    }

    fn compose(
        &mut self,
        f: Diagram,
        memo: &mut Memo,
        by: impl Fn(u32) -> Option<Diagram>,
    ) -> Diagram {
        self.rebuild(f, memo, &|diagrams, Branch { level, low, high }| match by(level) {
            None if level < diagrams.top(low).level.min(diagrams.top(high).level) => {
                diagrams.branch(level, low, high)
            }
            test => {
                let test = test.unwrap_or_else(|| diagrams.variable(level));
                diagrams.ite(test, high, low)
            }
        })
    }

    fn exists(&mut self, f: Diagram, memo: &mut Memo, bound: impl Fn(u32) -> bool) -> Diagram {
        self.rebuild(f, memo, &|diagrams, Branch { level, low, high }| match bound(level) {
            true => diagrams.or(low, high),
            false => diagrams.branch(level, low, high),
        })
    }

    fn import(
        &mut self,
        source: &Diagrams,
        f: Diagram,
        values: &Valuation,
        free: &Valuation,
    ) -> Diagram {
        Import { source, target: self, values, free, memo: Memo::default() }.of(f)
    }
}

struct Import<'a> {
    source: &'a Diagrams,
    target: &'a mut Diagrams,
    values: &'a Valuation,
    free: &'a Valuation,
    memo: Memo,
}

impl Import<'_> {
    fn of(&mut self, mut f: Diagram) -> Diagram {
        while !f.is_constant() {
            let Branch { level, low, high } = self.source.top(f);
            if !self.free.get(level) {
                f = if self.values.get(level) { high } else { low };
                continue;
            }
            if let Some(&known) = self.memo.get(&f) {
                return known;
            }
            let [low, high] = recurse(|| [low, high].map(|half| self.of(half)));
            let result = self.target.branch(level, low, high);
            self.memo.insert(f, result);
            return result;
        }
        f
    }
}
