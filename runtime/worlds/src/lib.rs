//! The kinds of world that ltlc can simulate, a folder each.

pub mod maze;
mod number;
pub mod zones;

use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::resolve::Options;
use ltlc_compiler::world::{Catalogue, World, WorldError, WorldFile};

pub use maze::Maze;
pub use zones::{Border, Colour, Overlap, Reading, Zones};

/// The built-in worlds, and the reader of every kind of world file.
pub const CATALOGUE: Catalogue = Catalogue {
    builtin: || {
        vec![
            ("ant16", include_str!("maze/ant16.toml")),
            ("ant16_open", include_str!("maze/ant16_open.toml")),
            ("zones", include_str!("zones/zones.toml")),
            ("zones_wide", include_str!("zones/zones_wide.toml")),
            ("zones_overlap", include_str!("zones/zones_overlap.toml")),
        ]
    },
    read: |file| read(file).map(drop),
};

/// The compiler's default options, for a source that may name any of these worlds.
pub fn options() -> Options {
    Options { worlds: CATALOGUE, ..Options::default() }
}

/// The geometry of a world that ltlc can simulate.
#[derive(Clone, Debug, PartialEq)]
pub enum Scene {
    /// An ant among walls.
    Maze(Maze),
    /// A point robot among coloured zones.
    Zones(Zones),
}

impl Scene {
    /// The maze, if it is one.
    pub fn as_maze(&self) -> Option<&Maze> {
        if let Scene::Maze(maze) = self { Some(maze) } else { None }
    }

    /// The zones, if it has them.
    pub fn as_zones(&self) -> Option<&Zones> {
        if let Scene::Zones(zones) = self { Some(zones) } else { None }
    }

    /// The robot that lives in this kind of scene.
    pub fn robot(&self) -> &'static str {
        match self {
            Scene::Maze(_) => "ant",
            Scene::Zones(_) => "point",
        }
    }
}

/// The world of this name has no geometry.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{} has labels but nothing to simulate; give it a `[maze]` or `[zones]` table, as in \
     `ltlc env ant16 --source`",
    quote(.0)
)]
pub struct NotSimulated(String);

/// The geometry of `world`.
pub fn scene(world: &World) -> Result<Scene, NotSimulated> {
    let scene = || read(&mut WorldFile::open(&world.name, &world.source).ok()?).ok()?;
    scene().ok_or_else(|| NotSimulated(world.name.clone()))
}

fn read(file: &mut WorldFile) -> Result<Option<Scene>, WorldError> {
    file.allow_tables(&["maze", "regions", "zones"])?;
    let scene = match (file.table("maze").or(file.table("regions")), file.table("zones")) {
        (None, None) => return file.declare().map(|()| None),
        (Some(_), None) => Scene::Maze(maze::read(file)?),
        (None, Some(_)) => Scene::Zones(zones::read(file)?),
        (Some(_), Some(span)) => {
            let message = "a world has either `[maze]` or `[zones]`; remove one".to_owned();
            return Err(WorldError { span, message });
        }
    };
    file.declare_nothing()?;
    Ok(Some(scene))
}
