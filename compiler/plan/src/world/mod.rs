//! What the compiler knows of a world: its labels, the rules among them, and a few facts about its
//! robot. Geometry is read by the caller, who passes a [`Catalogue`].

mod file;
mod floor;

use std::sync::Arc;

pub use file::{Name, WorldError, WorldFile, mistake, spelling};
pub use floor::Floor;

/// A world, as its file describes it.
#[derive(Clone, Debug, Default, PartialEq)]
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
    /// The robot of a world that ltlc can simulate; a world for the user's own robot has none.
    pub robot: Option<Robot>,
}

/// What it takes to check and to plan a spec for a simulated robot.
#[derive(Clone, Debug, PartialEq)]
pub struct Robot {
    /// What it is called, as in `ant`.
    pub name: &'static str,
    /// The labels that hold where it starts.
    pub at_start: Vec<String>,
    /// Whether it can stay where it is. If not, no plan may rest on holding a label.
    pub can_stand_still: bool,
    /// Where labels have fixed places, the distance to each from each, and in a last row from the
    /// start.
    pub distances: Option<Arc<[Vec<f64>]>>,
    /// What is known of how soon it can be anywhere.
    pub floor: Option<Floor>,
}

impl Robot {
    /// A robot that starts on no label, can stand still, and does not know how far anything is.
    pub fn named(name: &'static str) -> Robot {
        Robot { name, at_start: Vec::new(), can_stand_still: true, distances: None, floor: None }
    }
}

impl World {
    /// Reads the TOML text of a file that lists labels and their rules, and has no geometry.
    pub fn parse(name: &str, source: &str) -> Result<World, WorldError> {
        Catalogue::default().parse(name, source)
    }

    /// Whether its robot can stay where it is, as a user's own is taken to.
    pub fn can_stand_still(&self) -> bool {
        self.robot.as_ref().is_none_or(|robot| robot.can_stand_still)
    }
}

/// The worlds that a source can name. The default has none built in, and reads no geometry.
#[derive(Clone, Copy, Debug)]
pub struct Catalogue {
    /// The name and text of every built-in world.
    pub builtin: fn() -> Vec<(&'static str, &'static str)>,
    /// Fills in the world of a file.
    pub read: fn(&mut WorldFile) -> Result<(), WorldError>,
}

impl Default for Catalogue {
    fn default() -> Self {
        let read = |file: &mut WorldFile| file.allow_tables(&[]).and_then(|()| file.declare());
        Catalogue { builtin: Vec::new, read }
    }
}

impl Catalogue {
    /// The names of the built-in worlds.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        (self.builtin)().into_iter().map(|(name, _)| name)
    }

    /// The built-in world of this name.
    pub fn builtin(&self, name: &str) -> Option<World> {
        let (_, source) = (self.builtin)().into_iter().find(|(builtin, _)| *builtin == name)?;
        Some(self.parse(name, source).expect("built-in worlds are tested to parse"))
    }

    /// Reads the TOML text of a world file, every part of which must have a meaning.
    pub fn parse(&self, name: &str, source: &str) -> Result<World, WorldError> {
        let mut file = WorldFile::open(name, source)?;
        let outcome = (self.read)(&mut file);
        file.first_slip.map_or(outcome, Err).map(|()| file.world)
    }

    /// Reads the world that a stored plan carries. The plan was compiled without the parts that
    /// have no meaning, so they are passed over.
    pub fn reopen(&self, name: &str, source: &str) -> Result<World, WorldError> {
        let mut file = WorldFile::open(name, source)?;
        (self.read)(&mut file).map(|()| file.world)
    }
}
