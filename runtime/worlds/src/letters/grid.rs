//! A square of cells whose edges wrap round, and how letters are laid out on it.

use rand::Rng;
use rand::seq::SliceRandom;

use super::file::Letters;

/// The actions: up a row, down a row, left a column, right a column.
pub const MOVES: usize = 4;

/// The letters on a grid. Cell (row, column) has the index `row * side + column`.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The cells along each side.
    pub side: usize,
    /// For each cell, the index of its letter, if it has one.
    pub cells: Vec<Option<usize>>,
}

impl Grid {
    /// A grid with no letter on it.
    pub(super) fn blank(side: usize) -> Grid {
        Grid { side, cells: vec![None; side * side] }
    }

    /// A layout with cell 0 blank, from which any letter can be reached without crossing another.
    /// All such layouts are equally likely.
    pub(super) fn draw(world: &Letters, rng: &mut impl Rng) -> Grid {
        let mut grid = Grid::blank(world.side);
        let letters = (0..world.labels.len()).flat_map(|label| vec![Some(label); world.copies]);
        grid.cells[1..].iter_mut().zip(letters).for_each(|(cell, letter)| *cell = letter);
        loop {
            grid.cells[1..].shuffle(rng);
            if grid.is_open() {
                return grid;
            }
        }
    }

    /// Whether every cell is a move from the blank cells that are joined to cell 0.
    fn is_open(&self) -> bool {
        let (mut seen, mut blanks) = (vec![false; self.cells.len()], vec![0]);
        seen[0] = true;
        while let Some(blank) = blanks.pop() {
            for next in self.neighbours(blank) {
                if !std::mem::replace(&mut seen[next], true) && self.cells[next].is_none() {
                    blanks.push(next);
                }
            }
        }
        !seen.contains(&false)
    }

    /// The cell that lies so many rows down and columns to the right of `cell`.
    pub(super) fn shifted(&self, cell: usize, [down, right]: [usize; 2]) -> usize {
        (cell / self.side + down) % self.side * self.side + (cell + right) % self.side
    }

    /// Where each action leads from `cell`.
    pub(super) fn neighbours(&self, cell: usize) -> [usize; MOVES] {
        let back = self.side - 1;
        [[back, 0], [1, 0], [0, back], [0, 1]].map(|by| self.shifted(cell, by))
    }
}
