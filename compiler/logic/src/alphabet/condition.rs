//! Guards as exact Boolean expressions, for programs that know nothing of the label rules.
//!
//! `(a1 | b1) & (a2 | b2) & ...` has exponentially many cubes, so a diagram is first cut into
//! factors over separate labels. Only what will not factor is written as a sum of cubes (Minato,
//! "Fast generation of prime-irredundant covers from binary decision diagrams", 1993).

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::diagram::{Branch, Diagram};
use super::{Alphabet, Cube, Guard, Literal};
use crate::budget::{OverBudget, recurse};
use crate::ids::ones;

/// A Boolean function of the labels. Guards share their parts, so a writer does well to remember
/// the text of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Condition(Source);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Source {
    Exactly(Diagram),
    /// Anything that agrees with the guard on the letters that obey the rules.
    Covering(Guard),
}

/// The top of a condition's expression.
pub enum Shape {
    /// A sum of cubes: false if there is none, and true if one is empty.
    Cubes(Vec<Cube>),
    /// Both of two conditions.
    And([Condition; 2]),
    /// Any of several.
    Or(Vec<Condition>),
}

/// A sum of cubes with this many literals is short, however small its diagram.
const SHORT_SUM: usize = 64;

/// Cubes, and how many more literals they may have.
struct Cubes {
    list: Vec<Cube>,
    room: usize,
}

fn exactly(f: Diagram) -> Condition {
    Condition(Source::Exactly(f))
}

impl Alphabet {
    /// A condition that is true of the guard's letters and false of all others, including those
    /// that break the rules.
    pub fn exact_condition(&mut self, guard: Guard) -> Condition {
        if self.table.is_none() {
            return exactly(guard.diagram());
        }
        if !self.is_restricted() {
            return Condition(Source::Covering(guard));
        }
        let letters: Vec<_> = ones(guard.0).filter_map(|bit| self.pick(Guard(1 << bit))).collect();
        exactly(letters.iter().fold(Diagram::FALSE, |union, letter| {
            let letter = self.diagram_of_letter(letter);
            self.diagrams.or(union, letter)
        }))
    }

    /// A condition that may also be true of letters that break the rules, if that is shorter.
    pub fn short_condition(&mut self, guard: Guard) -> Condition {
        if self.is_restricted() {
            Condition(Source::Covering(guard))
        } else {
            self.exact_condition(guard)
        }
    }

    /// How to write a condition. Of two parts, the one with the earlier labels comes first.
    pub fn shape(&mut self, Condition(source): Condition) -> Result<Shape, OverBudget> {
        let f = match source {
            Source::Covering(guard) => return self.cover(guard).map(Shape::Cubes),
            Source::Exactly(f) => f,
        };
        self.meter().spend(8)?;
        if !f.is_constant() {
            if let Some(factors) = self.factors(f) {
                return Ok(Shape::And(factors.map(exactly)));
            }
            if let Some(factors) = self.factors(!f) {
                return Ok(Shape::Or(factors.map(|factor| exactly(!factor)).to_vec()));
            }
        }
        self.unfactored(f)
    }

    /// Writes `f` as a conjunction, cut at the highest node that every path to `true` passes.
    fn factors(&mut self, f: Diagram) -> Option<[Diagram; 2]> {
        let Branch { level, low, high } = self.diagrams.top(f);
        let [rest, first] = match (low, high) {
            (Diagram::FALSE, rest) => [rest, self.diagrams.variable(level)],
            (rest, Diagram::FALSE) => [rest, !self.diagrams.variable(level)],
            _ => {
                let (above, frontier) = self.descend(f, |frontier| frontier.len() == 1);
                [frontier[0], self.leading_to(frontier[0], &above)]
            }
        };
        (rest != Diagram::TRUE).then_some([rest, first])
    }

    /// Writes a function that does not factor: as a sum of cubes if that is short, and otherwise as
    /// a sum over the nodes half-way down its diagram. "At most one of `n`" then takes `n log n`
    /// literals instead of `n²`.
    fn unfactored(&mut self, f: Diagram) -> Result<Shape, OverBudget> {
        let nodes = if f.is_constant() { Vec::new() } else { self.descend(f, |_| false).0 };
        let mut cubes = Cubes { list: Vec::new(), room: SHORT_SUM + 4 * nodes.len() };
        if self.sum_of_cubes(f, f, &mut Vec::new(), &mut cubes).is_some() {
            return Ok(Shape::Cubes(cubes.list));
        }
        self.meter().spend(0)?;
        let mut levels: Vec<_> = nodes.iter().map(|&node| self.diagrams.top(node).level).collect();
        levels.dedup();
        let middle = levels[levels.len() / 2];
        let (above, frontier) =
            self.descend(f, |frontier| frontier.first().is_some_and(|&(level, _)| level >= middle));
        let case = |node| {
            let leading_there = self.leading_to(node, &above);
            exactly(self.diagrams.and(leading_there, node))
        };
        Ok(Shape::Or(frontier.into_iter().map(case).collect()))
    }

    /// Goes down a diagram level by level until it may stop, or only `true` is left. Returns the
    /// nodes that it passed, and those other than `false` that it came to.
    fn descend(
        &mut self,
        f: Diagram,
        may_stop: impl Fn(&BTreeSet<(u32, Diagram)>) -> bool,
    ) -> (Vec<Diagram>, Vec<Diagram>) {
        let diagrams = &mut self.diagrams;
        let (mut frontier, mut above, mut next) = (BTreeSet::new(), Vec::new(), f);
        loop {
            above.push(next);
            let Branch { low, high, .. } = diagrams.top(next);
            let halves = [low, high].into_iter().filter(|&half| half != Diagram::FALSE);
            frontier.extend(halves.map(|half| (diagrams.top(half).level, half)));
            match frontier.first() {
                Some(&(_, node)) if node != Diagram::TRUE && !may_stop(&frontier) => next = node,
                _ => break,
            }
            frontier.pop_first();
        }
        diagrams.meter.count(16 * above.len());
        (above, frontier.into_iter().map(|(_, node)| node).collect())
    }

    /// The condition under which the nodes `above`, from the first, lead to `target`.
    fn leading_to(&mut self, target: Diagram, above: &[Diagram]) -> Diagram {
        let diagrams = &mut self.diagrams;
        diagrams.meter.count(16 * above.len());
        let mut copies = FxHashMap::from_iter([(target, Diagram::TRUE)]);
        for &node in above.iter().rev() {
            let Branch { level, low, high } = diagrams.top(node);
            let [low, high] =
                [low, high].map(|half| copies.get(&half).copied().unwrap_or(Diagram::FALSE));
            copies.insert(node, diagrams.branch(level, low, high));
        }
        copies[&above[0]]
    }

    /// Adds cubes, each extending `prefix`, whose union lies between two functions, and returns
    /// that union, unless they run out of room.
    fn sum_of_cubes(
        &mut self,
        lower: Diagram,
        upper: Diagram,
        prefix: &mut Vec<Literal>,
        cubes: &mut Cubes,
    ) -> Option<Diagram> {
        if lower == Diagram::FALSE {
            return Some(lower);
        }
        self.meter().spend(16).ok()?;
        if upper == Diagram::TRUE {
            cubes.room = cubes.room.checked_sub(prefix.len())?;
            cubes.list.push(prefix.clone().into());
            return Some(upper);
        }
        let diagrams = &self.diagrams;
        let level = diagrams.top(lower).level.min(diagrams.top(upper).level);
        let ((lower0, lower1), (upper0, upper1)) =
            (diagrams.cofactors(lower, level), diagrams.cofactors(upper, level));
        let mut half = |holds, lower, upper, other: Diagram| {
            let needs_literal = self.diagrams.and(lower, !other);
            prefix.push(Literal { label: self.levels[level as usize], holds });
            let covered = recurse(|| self.sum_of_cubes(needs_literal, upper, prefix, cubes))?;
            prefix.pop();
            Some((covered, self.diagrams.and(lower, !covered)))
        };
        let ((low, left0), (high, left1)) =
            (half(false, lower0, upper0, upper1)?, half(true, lower1, upper1, upper0)?);
        let diagrams = &mut self.diagrams;
        let (left, either) = (diagrams.or(left0, left1), diagrams.and(upper0, upper1));
        let shared = recurse(|| self.sum_of_cubes(left, either, prefix, cubes))?;
        let diagrams = &mut self.diagrams;
        let (low, high) = (diagrams.or(low, shared), diagrams.or(high, shared));
        Some(diagrams.branch(level, low, high))
    }
}
