//! Guards as short disjunctions of cubes, for people and for planners.
//!
//! Letters that break the rules never occur, so a cube may include them freely: among exclusive
//! rooms, `room(0,1)` needs no word about the others.

use super::{Alphabet, Cube, Guard, Letter, Literal};
use crate::budget::OverBudget;

/// Which literals a cube is grown from first.
#[derive(Clone, Copy, PartialEq)]
enum Prefer {
    Positive,
    Negative,
}

impl Alphabet {
    /// Cubes whose union is the guard, as far as letters that obey the rules go. No cube and no
    /// literal can be left out. Negative literals are chosen only where they are shorter.
    pub fn cover(&mut self, guard: Guard) -> Result<Vec<Cube>, OverBudget> {
        let length = |cubes: &[Cube]| cubes.iter().map(|cube| cube.literals().len()).sum::<usize>();
        let mut best = self.cover_preferring(Prefer::Positive, guard)?;
        if self.is_restricted() && length(&best) > 1 {
            let other = self.cover_preferring(Prefer::Negative, guard)?;
            if length(&other) < length(&best) {
                best = other;
            }
        }
        best.sort_unstable();
        Ok(best)
    }

    fn cover_preferring(&mut self, prefer: Prefer, guard: Guard) -> Result<Vec<Cube>, OverBudget> {
        let outside = self.not(guard);
        let (mut cubes, mut uncovered) = (Vec::new(), guard);
        while let Some(letter) = self.pick(uncovered) {
            let (cube, covered) = self.grow(&letter, outside, prefer)?;
            uncovered = self.minus(uncovered, covered);
            cubes.push((cube, covered));
        }
        let cubes = self.irredundant(cubes, Guard::NONE, Self::or, |_, union| union == guard);
        Ok(cubes.into_iter().map(|(cube, _)| cube).collect())
    }

    /// One short cube within the guard that holds `letter`, which must be one of the guard's.
    pub fn cube_around(&mut self, guard: Guard, letter: &Letter) -> Result<Cube, OverBudget> {
        let outside = self.not(guard);
        let (positive, of_positive) = self.grow(letter, outside, Prefer::Positive)?;
        let (negative, of_negative) = self.grow(letter, outside, Prefer::Negative)?;
        let is_wider = of_positive != of_negative && self.implies(of_positive, of_negative);
        let is_better =
            negative.literals().len() < positive.literals().len() + usize::from(is_wider);
        Ok(if is_better { negative } else { positive })
    }

    /// A cube that holds `letter` and nothing of `outside`, with no literal to spare; and its set.
    fn grow(
        &mut self,
        letter: &Letter,
        outside: Guard,
        prefer: Prefer,
    ) -> Result<(Cube, Guard), OverBudget> {
        let literals = self.separate(letter, outside, prefer);
        self.meter().spend(64 * literals.len())?;
        let literals = self.irredundant(literals, self.all(), Self::and, |alphabet, cube| {
            !alphabet.intersects(cube, outside)
        });
        let covered = self.and_all(literals.iter().map(|&(_, guard)| guard));
        Ok((literals.into_iter().map(|(literal, _)| literal).collect(), covered))
    }

    /// Literals of `letter` that together rule out all of `outside`, the least preferred last.
    fn separate(
        &mut self,
        letter: &Letter,
        outside: Guard,
        prefer: Prefer,
    ) -> Vec<(Literal, Guard)> {
        let mut positive: Vec<_> = letter.labels().collect();
        let (mut chosen, mut left) = (Vec::new(), outside);
        while let Some(intruder) = self.pick(left) {
            let extra = intruder.labels().find(|&label| !letter.contains(label));
            let literal = match extra {
                Some(label) if prefer == Prefer::Negative || positive.is_empty() => {
                    Literal { label, holds: false }
                }
                _ => match positive.pop() {
                    Some(label) => Literal { label, holds: true },
                    None => break,
                },
            };
            let guard = self.of_literal(literal);
            left = self.and(left, guard);
            chosen.push((literal, guard));
        }
        chosen.sort_by_key(|(literal, _)| literal.holds != (prefer == Prefer::Positive));
        chosen
    }

    /// Drops items, from the last to the first, while the rest combine to something that suffices.
    fn irredundant<T>(
        &mut self,
        items: Vec<(T, Guard)>,
        unit: Guard,
        combine: fn(&mut Self, Guard, Guard) -> Guard,
        suffices: impl Fn(&mut Self, Guard) -> bool,
    ) -> Vec<(T, Guard)> {
        let so_far = |sum: &mut Guard, (_, guard): &(T, Guard)| {
            Some(std::mem::replace(sum, combine(self, *sum, *guard)))
        };
        let earlier: Vec<_> = items.iter().scan(unit, so_far).collect();
        let (mut kept, mut later) = (Vec::new(), unit);
        for (item, earlier) in items.into_iter().zip(earlier).rev() {
            let others = combine(self, earlier, later);
            if !suffices(self, others) {
                later = combine(self, later, item.1);
                kept.push(item);
            }
        }
        kept
    }
}
