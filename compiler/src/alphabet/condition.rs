//! Guards as exact Boolean expressions, for programs that know nothing of the label rules.
//!
//! `(a1 | b1) & (a2 | b2) & ...` has exponentially many cubes, so a diagram is first cut into
//! factors over separate labels. Only what will not factor is written as a sum of cubes (Minato,
//! "Fast generation of prime-irredundant covers from binary decision diagrams", 1993).

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::diagram::{Branch, Diagram};
use super::{Alphabet, Cube, Guard, Literal};
use crate::budget::{OverBudget, recurse};
use crate::ids::ones;

/// A Boolean expression. An empty `And` is true, and an empty `Or` is false.
#[derive(Clone, Debug)]
pub enum Condition {
    /// A label or its negation.
    Literal(Literal),
    /// All of these.
    And(Arc<[Condition]>),
    /// Any of these.
    Or(Arc<[Condition]>),
}

impl Condition {
    /// The disjunction of some cubes.
    pub fn of_cubes(cubes: &[Cube]) -> Self {
        let product =
            |cube: &Cube| Self::And(cube.literals().iter().copied().map(Self::Literal).collect());
        match cubes {
            [only] => product(only),
            _ => Self::Or(cubes.iter().map(product).collect()),
        }
    }
}

/// Writes the guards of one alphabet as conditions, sharing the work on common factors.
pub struct Conditions<'a> {
    alphabet: &'a mut Alphabet,
    cuts: FxHashMap<Diagram, (Diagram, Diagram)>,
    factors: FxHashMap<Diagram, Condition>,
}

impl<'a> Conditions<'a> {
    /// No work is done yet.
    pub fn new(alphabet: &'a mut Alphabet) -> Self {
        Self { alphabet, cuts: FxHashMap::default(), factors: FxHashMap::default() }
    }

    /// A condition that is true of the guard's letters and false of all others, including those
    /// that break the rules.
    pub fn exact(&mut self, guard: Guard) -> Result<Condition, OverBudget> {
        match self.alphabet.table {
            None => self.condition(guard.diagram()),
            Some(_) if !self.alphabet.is_restricted => self.short(guard),
            Some(_) => {
                let letters: Vec<_> =
                    ones(guard.0).filter_map(|bit| self.alphabet.pick(Guard(1 << bit))).collect();
                let union = letters.iter().fold(Diagram::FALSE, |union, letter| {
                    let letter = self.alphabet.diagram_of_letter(letter);
                    self.alphabet.diagrams.or(union, letter)
                });
                self.condition(union)
            }
        }
    }

    /// A condition that may also be true of letters that break the rules, if that is shorter.
    pub fn short(&mut self, guard: Guard) -> Result<Condition, OverBudget> {
        if self.alphabet.table.is_none() && !self.alphabet.is_restricted {
            return self.exact(guard);
        }
        Ok(Condition::of_cubes(&self.alphabet.cover(guard)?))
    }

    /// Fails unless the budget has room for this much more work.
    pub(crate) fn allow(&self, work: usize) -> Result<(), OverBudget> {
        self.alphabet.diagrams.meter.allow_work(work as u64)
    }

    fn condition(&mut self, f: Diagram) -> Result<Condition, OverBudget> {
        if f == Diagram::FALSE {
            return Ok(Condition::of_cubes(&[]));
        }
        let factors = self.split(f, Self::factor, true)?;
        Ok(Condition::And(factors))
    }

    /// Writes each factor of a conjunction with `write`. For a disjunction, pass its negation and
    /// `false` for `sign`. The earliest label comes first.
    fn split(
        &mut self,
        mut f: Diagram,
        write: fn(&mut Self, Diagram) -> Result<Condition, OverBudget>,
        sign: bool,
    ) -> Result<Arc<[Condition]>, OverBudget> {
        let mut parts = smallvec::SmallVec::<[_; 16]>::new();
        while !f.is_constant() {
            let Branch { level, low, high } = self.alphabet.diagrams.top(f);
            if low == Diagram::FALSE || high == Diagram::FALSE {
                let holds = low == Diagram::FALSE;
                parts.push(Condition::Literal(self.literal(level, holds == sign)));
                f = if holds { high } else { low };
            } else {
                let (first, rest) = self.cut(f);
                parts.push(recurse(|| write(self, if sign { first } else { !first }))?);
                f = rest;
            }
        }
        self.alphabet.meter().spend(parts.len())?;
        Ok(parts.into_iter().rev().collect())
    }

    /// Writes a function that is no conjunction of factors.
    fn factor(&mut self, f: Diagram) -> Result<Condition, OverBudget> {
        if let Some(known) = self.factors.get(&f) {
            return Ok(known.clone());
        }
        let condition = if self.cut(!f).1 == Diagram::TRUE {
            let mut cubes = Vec::new();
            self.sum_of_cubes(f, f, &mut Vec::new(), &mut cubes)?;
            Condition::of_cubes(&cubes)
        } else {
            Condition::Or(self.split(!f, Self::condition, false)?)
        };
        self.factors.insert(f, condition.clone());
        Ok(condition)
    }

    /// Writes `f` as `first & rest`, at the highest node that every path to `true` passes.
    fn cut(&mut self, f: Diagram) -> (Diagram, Diagram) {
        if let Some(&known) = self.cuts.get(&f) {
            return known;
        }
        let diagrams = &mut self.alphabet.diagrams;
        let (mut frontier, mut above) = (BTreeSet::from([(0, f)]), Vec::new());
        while (above.is_empty() || frontier.len() > 1)
            && let Some((_, node)) = frontier.pop_first()
        {
            above.push(node);
            let Branch { low, high, .. } = diagrams.top(node);
            let halves = [low, high].into_iter().filter(|&half| half != Diagram::FALSE);
            frontier.extend(halves.map(|half| (diagrams.top(half).level, half)));
        }
        diagrams.meter.count(16 * above.len());
        let rest = frontier.first().map_or(Diagram::TRUE, |&(_, node)| node);
        let mut copies =
            FxHashMap::from_iter([(Diagram::FALSE, Diagram::FALSE), (rest, Diagram::TRUE)]);
        for &node in above.iter().rev() {
            let Branch { level, low, high } = diagrams.top(node);
            copies.insert(node, diagrams.branch(level, copies[&low], copies[&high]));
        }
        self.cuts.insert(f, (copies[&f], rest));
        (copies[&f], rest)
    }

    /// Adds cubes, each extending `prefix`, whose union lies between two functions, and returns
    /// that union.
    fn sum_of_cubes(
        &mut self,
        lower: Diagram,
        upper: Diagram,
        prefix: &mut Vec<Literal>,
        cubes: &mut Vec<Cube>,
    ) -> Result<Diagram, OverBudget> {
        if lower == Diagram::FALSE {
            return Ok(lower);
        }
        self.alphabet.meter().spend(16)?;
        if upper == Diagram::TRUE {
            self.alphabet.meter().spend(8 * prefix.len())?;
            cubes.push(prefix.clone().into());
            return Ok(upper);
        }
        let diagrams = &self.alphabet.diagrams;
        let level = diagrams.top(lower).level.min(diagrams.top(upper).level);
        let ((lower0, lower1), (upper0, upper1)) =
            (diagrams.cofactors(lower, level), diagrams.cofactors(upper, level));
        let mut half = |holds, lower, upper, other: Diagram| {
            let needs_literal = self.alphabet.diagrams.and(lower, !other);
            prefix.push(self.literal(level, holds));
            let covered = recurse(|| self.sum_of_cubes(needs_literal, upper, prefix, cubes))?;
            prefix.pop();
            Ok((covered, self.alphabet.diagrams.and(lower, !covered)))
        };
        let ((low, left0), (high, left1)) =
            (half(false, lower0, upper0, upper1)?, half(true, lower1, upper1, upper0)?);
        let diagrams = &mut self.alphabet.diagrams;
        let (left, either) = (diagrams.or(left0, left1), diagrams.and(upper0, upper1));
        let shared = recurse(|| self.sum_of_cubes(left, either, prefix, cubes))?;
        let diagrams = &mut self.alphabet.diagrams;
        let (low, high) = (diagrams.or(low, shared), diagrams.or(high, shared));
        Ok(diagrams.branch(level, low, high))
    }

    fn literal(&self, level: u32, holds: bool) -> Literal {
        Literal { label: self.alphabet.levels[level as usize], holds }
    }
}
