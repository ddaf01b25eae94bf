//! An ant in a maze, as an [`Environment`].

use std::sync::Arc;

use anyhow::{Result, ensure};
use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::formula::LabelId;
use ltlc_compiler::world::{Point, Region, Shape};
use ltlc_sim::physics::Physics;
use ltlc_sim::{Environment, EpisodeRng, Start};
use rand::seq::IndexedRandom;

use super::body::{Body, Floor, Integrator, MOTORS};
use super::file::Maze;

/// The labels that hold at `point`.
pub fn labels_at(regions: &[Region], point: Point) -> Letter {
    (0..regions.len()).filter(|&i| regions[i].shape.contains(point)).map(LabelId::new).collect()
}

/// The middles of a maze's places: of its discs, and of the areas that have no disc in them.
pub fn places(maze: &Maze) -> Vec<Point> {
    let discs = || maze.regions.iter().filter(|region| matches!(region.shape, Shape::Disc { .. }));
    let is_place = |region: &&Region| {
        matches!(region.shape, Shape::Disc { .. })
            || !discs().any(|disc| region.shape.contains(disc.shape.core().0))
    };
    let middles = maze.regions.iter().filter(is_place).map(|region| region.shape.core().0);
    let places: Vec<_> = middles.filter(|&middle| maze.has_room_at(middle)).collect();
    if places.is_empty() { vec![maze.start] } else { places }
}

/// An ant in a maze, in MuJoCo. Clones share their compiled models.
#[derive(Clone)]
pub struct MazeEnvironment {
    body: Body,
    regions: Arc<[Region]>,
    starts: Vec<Point>,
}

impl MazeEnvironment {
    /// The world of `maze`, whose episodes begin at `start`.
    pub fn new(
        maze: &Maze,
        start: Start,
        physics: &'static dyn Physics,
    ) -> Result<MazeEnvironment> {
        let starts = match start {
            Start::Usual => vec![maze.start],
            Start::Random => places(maze),
            Start::At(index) => {
                let Region { label, shape } = &maze.regions[index];
                let middle = shape.core().0;
                ensure!(
                    maze.has_room_at(middle),
                    "a wall leaves the ant no room to start at `{label}`"
                );
                vec![middle]
            }
        };
        let body = Body::new(Floor::new(physics, &maze.walls, Integrator::Rk4));
        Ok(MazeEnvironment { body, regions: maze.regions.clone().into(), starts })
    }
}

impl Environment for MazeEnvironment {
    fn reset(&mut self, rng: &mut EpisodeRng) -> Result<()> {
        let start = *self.starts.choose(rng).expect("there is a start");
        self.body.reset(start, rng);
        Ok(())
    }

    fn action_size(&self) -> usize {
        MOTORS
    }

    fn step(&mut self, action: &[f64]) {
        self.body.act(action);
    }

    fn observation(&self) -> &[f64] {
        &self.body.state
    }

    fn letter(&self) -> Letter {
        labels_at(&self.regions, self.position())
    }

    fn position(&self) -> Point {
        self.body.position()
    }

    fn regions(&self) -> Vec<Region> {
        self.regions.to_vec()
    }
}
