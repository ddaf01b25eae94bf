//! A robot on a grid of letters, as an [`Environment`].

use anyhow::Result;
use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::formula::LabelId;
use ltlc_compiler::world::{Point, Rect, Region, Shape};
use ltlc_sim::{Environment, EpisodeRng, Start};
use rand::seq::IteratorRandom;

use super::file::Letters;
use super::grid::{Grid, MOVES};

/// A robot on a grid of letters. It sees the whole grid, shifted so that it is in the middle: for
/// each cell a 0 or 1 for each letter, and one more that marks the middle.
pub struct LetterEnvironment {
    world: Letters,
    start: Start,
    grid: Grid,
    robot: usize,
    observation: Vec<f64>,
}

impl LetterEnvironment {
    /// The world that `world` describes, whose episodes begin at `start`.
    pub fn new(world: &Letters, start: Start) -> LetterEnvironment {
        let grid = Grid::blank(world.side);
        let observation = vec![0.0; grid.cells.len() * (world.labels.len() + 1)];
        LetterEnvironment { world: world.clone(), start, grid, robot: 0, observation }
    }

    /// Begins an episode in a given layout of this world, with the robot on the cell `robot`.
    pub fn place(&mut self, grid: Grid, robot: usize) {
        (self.grid, self.robot) = (grid, robot);
        self.sense();
    }

    fn sense(&mut self) {
        let (side, channels) = (self.grid.side, self.world.labels.len() + 1);
        let corner = self.grid.shifted(self.robot, [side - side / 2; 2]);
        self.observation.fill(0.0);
        for (seen, values) in self.observation.chunks_mut(channels).enumerate() {
            let cell = self.grid.shifted(corner, [seen / side, seen % side]);
            if let Some(letter) = self.grid.cells[cell] {
                values[letter] = 1.0;
            }
            values[channels - 1] = f64::from(cell == self.robot);
        }
    }

    /// The middle of `cell`. Row 0 is at the top of a picture.
    fn middle(&self, cell: usize) -> Point {
        let side = self.grid.side;
        [cell % side, side - 1 - cell / side].map(|coordinate| coordinate as f64)
    }
}

impl Environment for LetterEnvironment {
    fn reset(&mut self, rng: &mut EpisodeRng) -> Result<()> {
        let grid = Grid::draw(&self.world, rng);
        let robot = match self.start {
            Start::At(letter) => (0..grid.cells.len())
                .filter(|&cell| grid.cells[cell] == Some(letter))
                .choose(rng)
                .expect("every letter is on a cell"),
            Start::Usual | Start::Random => 0,
        };
        self.place(grid, robot);
        Ok(())
    }

    fn action_size(&self) -> usize {
        0
    }

    fn choices(&self) -> usize {
        MOVES
    }

    fn step(&mut self, action: &[f64]) {
        self.robot = self.grid.neighbours(self.robot)[action[0] as usize];
        self.sense();
    }

    fn observation(&self) -> &[f64] {
        &self.observation
    }

    fn letter(&self) -> Letter {
        self.grid.cells[self.robot].map(LabelId::new).into_iter().collect()
    }

    fn position(&self) -> Point {
        self.middle(self.robot)
    }

    fn regions(&self) -> Vec<Region> {
        let region = |(cell, letter): (usize, &Option<usize>)| {
            let shape = Shape::Tiles(vec![Rect::around(self.middle(cell), 0.5)]);
            Some(Region { label: self.world.labels[(*letter)?].clone(), shape })
        };
        self.grid.cells.iter().enumerate().filter_map(region).collect()
    }
}
