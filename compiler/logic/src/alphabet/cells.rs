//! Cutting overlapping guards into disjoint ones: the step that every determinization shares.

use super::{Alphabet, Guard};
use crate::budget::OverBudget;
use crate::ids::IdSet;

impl Alphabet {
    /// Parts the letters of some numbered guards by which numbers they are under. Each cell is a
    /// set of letters that is not empty, with those numbers. A number may have several guards.
    pub fn cells(
        &mut self,
        mut guards: Vec<(usize, Guard)>,
    ) -> Result<Vec<(Guard, IdSet)>, OverBudget> {
        guards.sort_by_key(|&(number, _)| number);
        let mut cells: Vec<(Guard, IdSet)> = Vec::with_capacity(guards.len());
        let mut covered = Guard::NONE;
        for alike in guards.chunk_by(|a, b| a.0 == b.0) {
            let (number, guard) =
                (IdSet::single(alike[0].0), self.or_all(alike.iter().map(|&(_, guard)| guard)));
            let mut overlap = self.and(guard, covered);
            for index in 0..cells.len() {
                if overlap.is_empty() {
                    break;
                }
                let (cell, ref numbers) = cells[index];
                let inside = self.and(cell, overlap);
                self.meter().spend(if inside.is_empty() { 1 } else { 8 + numbers.cost() })?;
                if inside == cell {
                    cells[index].1 = numbers.union(&number);
                } else if !inside.is_empty() {
                    cells.push((inside, numbers.union(&number)));
                    cells[index].0 = self.minus(cell, inside);
                }
                overlap = self.minus(overlap, inside);
            }
            let fresh = self.minus(guard, covered);
            if !fresh.is_empty() {
                cells.push((fresh, number));
                covered = self.or(covered, fresh);
            }
        }
        Ok(cells)
    }
}
