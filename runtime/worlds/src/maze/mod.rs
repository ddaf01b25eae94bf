//! An ant among walls.
//!
//! Its policy has two levels. The low level is a network that follows a nearby target, and serves
//! in any maze. For each maze there is a map, learned by walking it, and the high level puts that
//! target a little way along the cheapest path over the map.

pub mod body;
mod chase;
mod environment;
mod explore;
mod file;
mod high_level;
mod low_level;
mod map;
mod paths;
mod relations;
mod training;

use anyhow::{Result, ensure};
use ltlc_compiler::world::{Point, Shape, WorldError, WorldFile};
use ltlc_sim::file::PolicyFile;
use ltlc_sim::training::Curriculum;
use ltlc_sim::{Backdrop, Environment, Libraries, Policy, Scene, Start, Training, with_builtin};

use environment::MazeEnvironment;
pub use file::Maze;
use high_level::{HighLevelPolicy, labelled_map};

impl Scene for Maze {
    fn tables() -> &'static [&'static str] {
        &["maze", "regions"]
    }

    fn builtin() -> &'static [(&'static str, &'static str)] {
        &[("ant16", include_str!("ant16.toml")), ("ant16_open", include_str!("ant16_open.toml"))]
    }

    fn read(file: &mut WorldFile) -> Result<Maze, WorldError> {
        file::read(file)
    }

    fn describe(&self, label: usize) -> String {
        match &self.regions[label].shape {
            Shape::Disc { centre: [x, y], radius } => format!("within {radius} of ({x}, {y})"),
            Shape::Tiles(tiles) => {
                let each = tiles.iter().map(|t| {
                    format!("x {} to {}, y {} to {}", t.low[0], t.high[0], t.low[1], t.high[1])
                });
                each.collect::<Vec<_>>().join(", or ")
            }
        }
    }

    fn start(&self) -> Option<Point> {
        Some(self.start)
    }

    fn backdrop(&self) -> Backdrop {
        let figure = &[[-8.0, -8.0], [8.0, 8.0], [0.0, 0.0], [8.0, -8.0], [-8.0, 8.0]];
        Backdrop { walls: self.walls.clone(), is_fixed: true, figure, ..Backdrop::new(self.bounds) }
    }

    fn has_physics(&self) -> bool {
        true
    }

    fn environments(
        &self,
        count: usize,
        start: Start,
        libraries: Libraries,
    ) -> Result<Vec<Box<dyn Environment>>> {
        let first = MazeEnvironment::new(self, start, libraries.physics()?)?;
        Ok(std::iter::repeat_n(first, count).map(|each| Box::new(each) as _).collect())
    }

    fn builtin_policy(&self) -> Result<PolicyFile> {
        PolicyFile::from_bytes(include_bytes!("../../../../policies/ant.pt"))
    }

    fn policies(
        &self,
        count: usize,
        name: &str,
        file: &PolicyFile,
        sigma: Option<f64>,
    ) -> Result<Vec<Box<dyn Policy>>> {
        ensure!(sigma.is_none(), "`--avoid rule` is for zone worlds; leave it out in a maze");
        let map = labelled_map(file, name, self)?;
        (0..count).map(|_| Ok(Box::new(HighLevelPolicy::new(file, map.clone())?) as _)).collect()
    }

    fn training(&self, is_fine_tuning: bool) -> Training {
        if is_fine_tuning { Training::Exploration } else { Training::Gradients }
    }

    fn train(&self, name: &str, curriculum: &mut Curriculum, libraries: Libraries) -> Result<()> {
        training::train(curriculum, &with_builtin(name, self)?, libraries.physics()?)
    }
}
