//! The model-based policy for a grid of letters: it reads the grid from its observation, knows how
//! actions move it, and takes a shortest path through the goal in hand and those that come next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ltlc_compiler::alphabet::{Cube, Letter};
use ltlc_compiler::formula::LabelId;
use ltlc_compiler::plan::{Costs, Goal};
use ltlc_sim::Policy;
use ltlc_supervisor::Subgoal;

use super::file::Letters;
use super::grid::{Grid, MOVES};

/// The steps from a cell that has no way to a goal. A few of these still add up.
const NO_WAY: u32 = 1 << 20;

/// Steers by shortest paths over the grid as it is seen, with the robot in the middle.
pub struct ShortestPaths {
    view: Grid,
    /// The labels that hold on each letter, and last on a blank cell.
    letters: Vec<Letter>,
    neighbours: Vec<[usize; MOVES]>,
}

impl ShortestPaths {
    pub fn new(world: &Letters) -> ShortestPaths {
        let view = Grid::blank(world.side);
        let each = (0..world.labels.len()).map(|label| Letter::from_iter([LabelId::new(label)]));
        let neighbours = (0..view.cells.len()).map(|cell| view.neighbours(cell)).collect();
        ShortestPaths { view, letters: each.chain([Letter::new()]).collect(), neighbours }
    }

    fn robot(&self) -> usize {
        self.view.cells.len() / 2
    }

    fn letter(&self, cell: usize) -> &Letter {
        &self.letters[self.view.cells[cell].unwrap_or(self.letters.len() - 1)]
    }

    /// For each cell, the steps that a way to `goal` takes if its first is onto that cell. A way
    /// ends at the first cell that meets the goal, and `onward` says what is left from there.
    fn steps_through(&self, goal: &Goal, onward: impl Fn(usize) -> u32) -> Vec<u32> {
        let cells = 0..self.view.cells.len();
        let (mut steps, mut queue) = (vec![NO_WAY; cells.len()], BinaryHeap::new());
        let mut is_passable = vec![false; cells.len()];
        for cell in cells.filter(|&cell| !goal.forbids(self.letter(cell))) {
            if goal.reach.contains(self.letter(cell)) {
                // A dead end is still better than not to meet the goal at all.
                steps[cell] = 1 + onward(cell).min(NO_WAY / 2);
                queue.push(Reverse((steps[cell], cell)));
            } else {
                is_passable[cell] = true;
            }
        }
        // Every move can be undone, so the cells before a cell are its neighbours.
        while let Some(Reverse((left, cell))) = queue.pop() {
            for before in self.neighbours[cell] {
                if std::mem::take(&mut is_passable[before]) {
                    steps[before] = left + 1;
                    queue.push(Reverse((left + 1, before)));
                }
            }
        }
        steps
    }

    /// The steps from `cell`, of which there is always one, by a table of [`Self::steps_through`].
    fn steps_from(&self, cell: usize, through: &[u32]) -> u32 {
        self.neighbours[cell].map(|next| through[next]).into_iter().fold(NO_WAY, u32::min)
    }

    /// The table for meeting `goals` one after another.
    fn steps_through_all<'a>(&self, goals: impl DoubleEndedIterator<Item = &'a Goal>) -> Vec<u32> {
        goals.rev().fold(vec![0; self.view.cells.len()], |later, goal| {
            self.steps_through(goal, |cell| self.steps_from(cell, &later))
        })
    }
}

impl Costs for ShortestPaths {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        let first = after.map(|reach| Goal { reach: reach.clone(), avoid: Vec::new() });
        let steps = |goals: Vec<&Goal>| {
            let steps = self.steps_from(self.robot(), &self.steps_through_all(goals.into_iter()));
            (steps < NO_WAY / 2).then_some(f64::from(steps))
        };
        // What `goal` adds, if the first is met wherever suits both.
        Some(steps(first.iter().chain([goal]).collect())? - steps(first.iter().collect())?)
    }

    fn pace(&self) -> Option<f64> {
        Some(1.0)
    }
}

impl Policy for ShortestPaths {
    fn observe(&mut self, observation: &[f64]) {
        let channels = observation.chunks(self.letters.len());
        for (cell, values) in self.view.cells.iter_mut().zip(channels) {
            *cell = values[..values.len() - 1].iter().position(|&value| value > 0.5);
        }
    }

    fn act(&mut self, subgoal: &Subgoal) -> Vec<f64> {
        let (goal, ahead) = (&subgoal.goal, subgoal.worth_a_detour());
        let steps = self.steps_through_all([goal].into_iter().chain(ahead).map(|goal| &**goal));
        let next = self.neighbours[self.robot()];
        // With no way to the goal it must still move, and at least keeps out of what it is to
        // avoid.
        let rank = |&action: &usize| (steps[next[action]], goal.forbids(self.letter(next[action])));
        vec![(0..MOVES).min_by_key(rank).unwrap_or_default() as f64]
    }
}
