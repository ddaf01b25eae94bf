//! Reduced ordered binary decision diagrams with complement edges (Brace, Rudell and Bryant, 1990).
//!
//! A translation makes a manager, uses it for microseconds and drops it whole. So this one starts
//! empty, hands out plain indices, never collects garbage, and stops when the budget says so.

use std::ops::Not;

use rustc_hash::FxHashMap;

use crate::budget::{Meter, OverBudget, recurse};

/// With their tables, this many nodes take under a gigabyte.
const MAX_NODES: usize = 14 << 20;
const MAX_CACHE: usize = 1 << 20;
const WORK_PER_STEP: usize = 5;
const WORK_PER_NODE: usize = 16;

/// A Boolean function: twice the number of its node, plus one if it is negated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Diagram(pub u32);

impl Diagram {
    /// The constant `false`.
    pub const FALSE: Self = Self(0);
    /// The constant `true`.
    pub const TRUE: Self = Self(1);

    /// Whether it is one of those two.
    pub fn is_constant(self) -> bool {
        self.0 < 2
    }

    fn negated_like(self, other: Self) -> Self {
        Self(self.0 ^ (other.0 & 1))
    }
}

impl Not for Diagram {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A test of the variable at `level`. Level 0 is tested first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Branch {
    /// The variable.
    pub level: u32,
    /// The function where it is false.
    pub low: Diagram,
    /// The function where it is true.
    pub high: Diagram,
}

/// A manager: the store of some diagrams, which share their nodes.
#[derive(Clone, Debug)]
pub struct Diagrams {
    /// Node `k` is entry `k - 1`, and node 0 is `false`. A stored `low` is never negated.
    branches: Vec<Branch>,
    unique: FxHashMap<Branch, Diagram>,
    /// Recent conjunctions as `[a, b, a & b]`, each at a slot that its operands decide.
    cache: Vec<[Diagram; 3]>,
    /// Counts the work of every operation.
    pub meter: Meter,
}

impl Diagrams {
    /// A manager with no node yet.
    pub fn new(meter: Meter) -> Self {
        Self { branches: Vec::new(), unique: FxHashMap::default(), cache: Vec::new(), meter }
    }

    /// The first test of a function. That of a constant is below every variable.
    pub fn top(&self, f: Diagram) -> Branch {
        if f.is_constant() {
            return Branch { level: u32::MAX, low: f, high: f };
        }
        let Branch { level, low, high } = self.branches[f.0 as usize / 2 - 1];
        Branch { level, low: low.negated_like(f), high: high.negated_like(f) }
    }

    /// A function with the variable at `level` false and true. It must test none before that.
    pub fn cofactors(&self, f: Diagram, level: u32) -> (Diagram, Diagram) {
        let top = self.top(f);
        if top.level == level { (top.low, top.high) } else { (f, f) }
    }

    /// If the variable at `level` then `high`, else `low`. Both must test only later variables.
    pub fn branch(&mut self, level: u32, low: Diagram, high: Diagram) -> Diagram {
        if low == high {
            return low;
        }
        let stored = Branch { level, low: low.negated_like(low), high: high.negated_like(low) };
        let add = || {
            self.branches.push(stored);
            self.meter.count(WORK_PER_NODE);
            if self.branches.len() > MAX_NODES {
                self.meter.break_down(OverBudget::Work);
            }
            Diagram(2 * self.branches.len() as u32)
        };
        self.unique.entry(stored).or_insert_with(add).negated_like(low)
    }

    /// The function that is true where the variable at `level` is.
    pub fn variable(&mut self, level: u32) -> Diagram {
        self.branch(level, Diagram::FALSE, Diagram::TRUE)
    }

    /// Well past the budget, the result is arbitrary and the meter breaks down.
    pub fn and(&mut self, a: Diagram, b: Diagram) -> Diagram {
        self.grow_cache();
        self.conjoin::<true>(a, b, 1)
    }

    /// The disjunction, under the same terms as [`and`](Self::and).
    pub fn or(&mut self, a: Diagram, b: Diagram) -> Diagram {
        !self.and(!a, !b)
    }

    /// Whether the conjunction can be true, found without building it.
    pub fn meets(&mut self, a: Diagram, b: Diagram) -> bool {
        self.grow_cache();
        self.conjoin::<false>(a, b, 1) != Diagram::FALSE
    }

    fn grow_cache(&mut self) {
        if self.cache.len() <= (2 * self.branches.len()).min(MAX_CACHE - 1) {
            self.cache = vec![Default::default(); (4 * self.cache.len()).clamp(1024, MAX_CACHE)];
        }
    }

    /// Unless `BUILD`, stops at the first path to `true`, and only `FALSE` means what it says.
    fn conjoin<const BUILD: bool>(&mut self, a: Diagram, b: Diagram, depth: u32) -> Diagram {
        let (a, b) = (a.min(b), a.max(b));
        if a == Diagram::FALSE || a == !b {
            return Diagram::FALSE;
        }
        if a == Diagram::TRUE || a == b {
            return b;
        }
        let key = (u64::from(a.0) << 32 | u64::from(b.0)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = (key >> (64 - self.cache.len().trailing_zeros())) as usize;
        if self.cache[slot][..2] == [a, b] {
            return self.cache[slot][2];
        }
        // Large tables miss the processor's caches.
        self.meter.count(WORK_PER_STEP * (1 + 3 * self.cache.len() / MAX_CACHE));
        if let Err(reason) = self.meter.check_with_margin() {
            self.meter.break_down(reason);
            return Diagram::FALSE;
        }
        let level = self.top(a).level.min(self.top(b).level);
        let ((a0, a1), (b0, b1)) = (self.cofactors(a, level), self.cofactors(b, level));
        let mut halves = || match self.conjoin::<BUILD>(a0, b0, depth + 1) {
            low if !BUILD && low != Diagram::FALSE => (low, low),
            low => (low, self.conjoin::<BUILD>(a1, b1, depth + 1)),
        };
        let (low, high) = if depth.is_multiple_of(32) { recurse(halves) } else { halves() };
        if !BUILD && high != Diagram::FALSE {
            return Diagram::TRUE;
        }
        let result = self.branch(level, low, high);
        self.cache[slot] = [a, b, result];
        result
    }
}
