//! World files: the labels of a world, the rules among them and, for a world that ltlc can
//! simulate, its geometry. The compiler reads the labels; the runtime reads the rest.

mod maze;
mod shape;
mod zones;

use std::ops::Range;

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

pub use maze::{Maze, Region};
pub use shape::{Point, Rect, Shape};
pub use zones::{Border, Colour, Overlap, Reading, Zones};

/// The name and text of every built-in world.
pub const BUILTIN: [(&str, &str); 5] = [
    ("ant16", include_str!("../../../worlds/ant16.toml")),
    ("ant16_open", include_str!("../../../worlds/ant16_open.toml")),
    ("zones", include_str!("../../../worlds/zones.toml")),
    ("zones_wide", include_str!("../../../worlds/zones_wide.toml")),
    ("zones_overlap", include_str!("../../../worlds/zones_overlap.toml")),
];

/// A world, as its file describes it.
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    /// The name of a built-in world, or the path by which the user named the file.
    pub name: String,
    /// The text of the file, which a plan carries so as to stand without it.
    pub source: String,
    /// One line on what the world is.
    pub description: String,
    /// Every label, spelled as in `room(0,2)`.
    pub labels: Vec<String>,
    /// Groups of labels of which at most one holds.
    pub exclusive: Vec<Vec<String>>,
    /// Groups of labels of which exactly one holds.
    pub one_of: Vec<Vec<String>>,
    /// Pairs of labels in which the first implies the second.
    pub implies: Vec<(String, String)>,
    /// What to simulate; a world for the user's own robot has nothing.
    pub scene: Option<Scene>,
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
    crate::diagnostic::quote(.0)
)]
pub struct NotSimulated(String);

/// A mistake in a world file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct WorldError {
    /// The bytes of the file to blame.
    pub span: Range<usize>,
    /// What is wrong there, and what to do.
    pub message: String,
}

fn mistake<T, S>(place: &Spanned<S>, message: impl Into<String>) -> Result<T, WorldError> {
    Err(WorldError { span: place.span(), message: message.into() })
}

/// The value of a length that has to lie in `range`.
fn length(what: &str, value: &Spanned<f64>, range: [f64; 2]) -> Result<f64, WorldError> {
    let [least, most] = range;
    match *value.get_ref() {
        length if (least..=most).contains(&length) => Ok(length),
        _ => mistake(value, format!("{what} must be between {least} and {most}")),
    }
}

type Name = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WorldFile {
    #[serde(default)]
    description: String,
    #[serde(default)]
    labels: Vec<Name>,
    #[serde(default)]
    exclusive: Vec<Vec<Name>>,
    #[serde(default)]
    one_of: Vec<Spanned<Vec<Name>>>,
    #[serde(default)]
    implies: Vec<(Name, Name)>,
    maze: Option<Spanned<maze::MazeTable>>,
    regions: Option<Spanned<IndexMap<Name, Spanned<maze::RegionTable>>>>,
    zones: Option<Spanned<zones::ZonesTable>>,
}

impl World {
    /// The built-in world of this name.
    pub fn builtin(name: &str) -> Option<World> {
        let (_, source) = BUILTIN.iter().find(|(builtin, _)| *builtin == name)?;
        Some(World::parse(name, source).expect("built-in worlds are tested to parse"))
    }

    /// Reads the TOML text of a world file.
    pub fn parse(name: &str, source: &str) -> Result<World, WorldError> {
        let file: WorldFile = toml::from_str(source).map_err(|error| WorldError {
            span: error.span().unwrap_or(0..0),
            message: error.message().to_owned(),
        })?;
        let mut world = World {
            name: name.to_owned(),
            source: source.to_owned(),
            description: file.description.clone(),
            labels: Vec::new(),
            exclusive: Vec::new(),
            one_of: Vec::new(),
            implies: Vec::new(),
            scene: None,
        };
        match (&file.maze, &file.regions, &file.zones) {
            (None, None, None) => return world.declared(&file),
            (Some(maze), Some(regions), None) => maze::read(&mut world, maze, regions)?,
            (None, None, Some(zones)) => zones::read(&mut world, zones)?,
            (Some(_), _, Some(zones)) => {
                return mistake(zones, "a world has either `[maze]` or `[zones]`; remove one");
            }
            (Some(maze), None, None) => {
                return mistake(maze, "a maze needs a `[regions]` table to name its places");
            }
            (None, Some(regions), _) => {
                return mistake(regions, "`[regions]` names places in a `[maze]`; add the maze");
            }
        }
        let groups = file.exclusive.iter().chain(file.one_of.iter().map(Spanned::get_ref));
        let implying = file.implies.iter().map(|(label, _)| label);
        match file.labels.iter().chain(groups.flatten()).chain(implying).next() {
            Some(name) => mistake(
                name,
                "a simulated world takes its labels and their rules from its geometry; remove \
                 `labels`, `exclusive`, `one_of` and `implies`",
            ),
            None => Ok(world),
        }
    }

    /// The geometry, for a caller that needs it.
    pub fn simulated(&self) -> Result<&Scene, NotSimulated> {
        self.scene.as_ref().ok_or_else(|| NotSimulated(self.name.clone()))
    }

    /// Takes the labels and rules that a file without geometry spells out.
    fn declared(mut self, file: &WorldFile) -> Result<World, WorldError> {
        if file.labels.is_empty() {
            let message = "this world has no labels; list them, as in `labels = [\"dock\"]`";
            return Err(WorldError { span: 0..0, message: message.to_owned() });
        }
        self.labels = distinct_labels(&file.labels)?;
        let all: rustc_hash::FxHashSet<&String> = self.labels.iter().collect();
        let known = |name: &Name| match spelling(name.get_ref()) {
            label if all.contains(&label) => Ok(label),
            label => mistake(name, format!("`{label}` is not in `labels`; add it there")),
        };
        let group = |names: &Vec<Name>| {
            distinct_labels(names)?;
            names.iter().map(known).collect::<Result<Vec<_>, _>>()
        };
        self.exclusive = file.exclusive.iter().map(group).collect::<Result<_, _>>()?;
        for names in &file.one_of {
            if names.get_ref().is_empty() {
                return mistake(names, "a `one_of` group needs at least one label");
            }
            self.one_of.push(group(names.get_ref())?);
        }
        for (label, implied) in &file.implies {
            self.implies.push((known(label)?, known(implied)?));
        }
        Ok(self)
    }
}

/// The one spelling of a label: `room(0, 2)` is `room(0,2)`, while `door 3` keeps its space.
pub fn spelling(label: &str) -> String {
    let is_index = |c: char| c.is_ascii_digit() || c.is_whitespace() || ",-".contains(c);
    match label.trim().strip_suffix(')').and_then(|call| call.split_once('(')) {
        Some((_, indices)) if indices.chars().all(is_index) => label.split_whitespace().collect(),
        _ => label.to_owned(),
    }
}

fn distinct_labels<'a>(
    names: impl IntoIterator<Item = &'a Name>,
) -> Result<Vec<String>, WorldError> {
    let mut labels = indexmap::IndexSet::new();
    for name in names {
        let label = spelling(name.get_ref());
        if label.trim().is_empty() {
            return mistake(name, "a label needs a name");
        }
        if let Some(label) = labels.replace(label) {
            return mistake(name, format!("`{label}` is listed twice; remove one"));
        }
    }
    Ok(labels.into_iter().collect())
}
