//! What a formula means on one given run, straight from the definitions.
//!
//! No automaton is involved, which makes this the oracle for everything that builds one.

use rustc_hash::FxHashMap;

use crate::alphabet::{Lasso, Letter};
use crate::formula::{FormulaId, Formulas, Node};

impl Formulas {
    /// Whether an infinite run satisfies the formula.
    pub fn holds_on(&self, id: FormulaId, lasso: &Lasso) -> bool {
        let letters = lasso.prefix.iter().chain(&lasso.cycle).collect();
        Run { letters, cycle_length: lasso.cycle.len() }.satisfies(self, id)
    }

    /// Whether a run that ends satisfies the formula, where `X` needs a next step (De Giacomo and
    /// Vardi, "Linear temporal logic and linear dynamic logic on finite traces", 2013). A trace
    /// with no step satisfies nothing.
    pub fn holds_on_finite(&self, id: FormulaId, trace: &[Letter]) -> bool {
        Run { letters: trace.iter().collect(), cycle_length: 0 }.satisfies(self, id)
    }
}

/// Letters, of which the last `cycle_length` repeat for ever.
struct Run<'a> {
    letters: Vec<&'a Letter>,
    cycle_length: usize,
}

impl Run<'_> {
    fn satisfies(&self, formulas: &Formulas, root: FormulaId) -> bool {
        let mut truth = FxHashMap::default();
        for id in formulas.subformulas([root]) {
            let at_each_step = self.evaluate(formulas.node(id), &truth);
            truth.insert(id, at_each_step);
        }
        truth[&root].first() == Some(&true)
    }

    fn evaluate(&self, node: &Node, truth: &FxHashMap<FormulaId, Vec<bool>>) -> Vec<bool> {
        let at = |id: FormulaId, step: usize| truth[&id][step];
        match *node {
            Node::True => self.each(|_| true),
            Node::False => self.each(|_| false),
            Node::Label(label) => self.each(|t| self.letters[t].contains(label)),
            Node::NotLabel(label) => self.each(|t| !self.letters[t].contains(label)),
            Node::And(_) => self.each(|t| node.operands().all(|a| at(a, t))),
            Node::Or(_) => self.each(|t| node.operands().any(|a| at(a, t))),
            Node::Iff(a, b) => self.each(|t| at(a, t) == at(b, t)),
            Node::Xor(a, b) => self.each(|t| at(a, t) != at(b, t)),
            Node::Next(n, a) => self.each(|t| self.after(t, n).is_some_and(|t| at(a, t))),
            Node::WeakNext(n, a) => self.each(|t| self.after(t, n).is_none_or(|t| at(a, t))),
            Node::Eventually(a) => self.backwards(false, |t, later| at(a, t) || later),
            Node::Always(a) => self.backwards(true, |t, later| at(a, t) && later),
            Node::Until(a, b) => self.backwards(false, |t, later| at(b, t) || at(a, t) && later),
            Node::WeakUntil(a, b) => self.backwards(true, |t, later| at(b, t) || at(a, t) && later),
            Node::Release(a, b) => self.backwards(true, |t, later| at(b, t) && (at(a, t) || later)),
            Node::StrongRelease(a, b) => {
                self.backwards(false, |t, later| at(b, t) && (at(a, t) || later))
            }
            Node::Within(n, a) => self.wait_for(|t| at(a, t)).map(|w| w <= n.into()).collect(),
            Node::Throughout(n, a) => self.wait_for(|t| !at(a, t)).map(|w| w > n.into()).collect(),
        }
    }

    fn each(&self, holds: impl Fn(usize) -> bool) -> Vec<bool> {
        (0..self.letters.len()).map(holds).collect()
    }

    /// The step that comes `steps` after `step`, unless the run ends first.
    fn after(&self, step: usize, steps: u32) -> Option<usize> {
        let cycle_start = self.letters.len() - self.cycle_length;
        match step + steps as usize {
            later if later < cycle_start => Some(later),
            later => Some(cycle_start + (later - cycle_start).checked_rem(self.cycle_length)?),
        }
    }

    /// For each step, the number of steps until `event`.
    fn wait_for(&self, event: impl Fn(usize) -> bool) -> impl Iterator<Item = u64> {
        let wait = |t, later: u64| if event(t) { 0 } else { later.saturating_add(1) };
        self.backwards(u64::MAX, wait).into_iter()
    }

    /// The fixpoint, from `beyond`, of a value that depends on its value one step later. A first
    /// pass round the cycle settles the value at its start, and a second pass all the others.
    fn backwards<T: Copy>(&self, beyond: T, from_later: impl Fn(usize, T) -> T) -> Vec<T> {
        let length = self.letters.len();
        let mut values = vec![beyond; length];
        let mut later = beyond;
        for step in (0..length).chain(length - self.cycle_length..length).rev() {
            later = from_later(step, later);
            values[step] = later;
        }
        values
    }
}
