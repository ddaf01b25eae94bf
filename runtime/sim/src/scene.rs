//! The one trait for a kind of world.

use std::any::Any;

use anyhow::{Context, Result};
use ltlc_compiler::world::{Point, Rect, WorldError, WorldFile};

use crate::environment::{Environment, Start};
use crate::file::PolicyFile;
use crate::physics::Physics;
use crate::policy::Policy;
use crate::training::{Curriculum, Learners};

/// A world as its file sets it out. Each kind of world implements this, and nothing else in ltlc
/// knows one kind from another.
pub trait Scene: Any + Send + Sync {
    /// The top-level tables by which a file is known to be of this kind, the main one first.
    fn tables() -> &'static [&'static str]
    where
        Self: Sized;

    /// The name and text of each built-in world of this kind.
    fn builtin() -> &'static [(&'static str, &'static str)]
    where
        Self: Sized;

    /// Reads those tables, and fills in the labels, rules and robot of the file's world.
    fn read(file: &mut WorldFile) -> Result<Self, WorldError>
    where
        Self: Sized;

    /// Where the label of this index holds, in words.
    fn describe(&self, label: usize) -> String;

    /// Where every episode starts, if that is one place.
    fn start(&self) -> Option<Point> {
        None
    }

    /// What a picture of an episode is drawn on.
    fn backdrop(&self) -> Backdrop;

    /// Whether it needs [`Physics`]. If not, it runs in every install.
    fn has_physics(&self) -> bool;

    /// `count` simulations of it, whose episodes begin at `start`.
    fn environments(
        &self,
        count: usize,
        start: Start,
        libraries: Libraries,
    ) -> Result<Vec<Box<dyn Environment>>>;

    /// What the built-in policy has learned.
    fn builtin_policy(&self) -> Result<PolicyFile>;

    /// `count` copies of the policy in `file`, for this world of the given `name`: the published
    /// method's if its threshold `sigma` is given, and otherwise ours.
    fn policies(
        &self,
        count: usize,
        name: &str,
        file: &PolicyFile,
        sigma: Option<f64>,
    ) -> Result<Vec<Box<dyn Policy>>>;

    /// What training takes here, from nothing or from a policy that was trained before.
    fn training(&self, _is_fine_tuning: bool) -> Training {
        Training::Nothing
    }

    /// Takes `curriculum` through its stages in this world of the given `name`.
    fn train(&self, _name: &str, _curriculum: &mut Curriculum, _: Libraries) -> Result<()> {
        Ok(())
    }
}

/// What a run of training takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Training {
    /// The policy has nothing to learn.
    Nothing,
    /// It only has to move about the world.
    Exploration,
    /// It trains networks, and so needs [`Learners`].
    Gradients,
}

/// The native libraries that the running program links.
#[derive(Clone, Copy, Default)]
pub struct Libraries {
    /// MuJoCo.
    pub physics: Option<&'static dyn Physics>,
    /// libtorch.
    pub learners: Option<&'static dyn Learners>,
}

impl Libraries {
    /// The physics engine, for a world that has said that it needs one.
    pub fn physics(self) -> Result<&'static dyn Physics> {
        self.physics.context("this world needs MuJoCo")
    }
}

/// What pictures show of a world besides its regions.
#[derive(Clone, Debug)]
pub struct Backdrop {
    /// All that is to be seen.
    pub view: Rect,
    /// The floor.
    pub floor: Rect,
    /// The footprints of the walls.
    pub walls: Vec<Rect>,
    /// Whether the regions lie in the same places in every episode, so that one panel shows them
    /// all.
    pub is_fixed: bool,
    /// Whether the floor is a grid of unit cells, over which the robot moves a cell at a step.
    pub is_grid: bool,
    /// A line through these points, in pixels from the robot's middle, is drawn as part of it.
    pub figure: &'static [Point],
}

impl Backdrop {
    /// A bare floor, whose regions move between episodes.
    pub fn new(floor: Rect) -> Backdrop {
        let walls = Vec::new();
        Backdrop { view: floor, floor, walls, is_fixed: false, is_grid: false, figure: &[] }
    }
}

/// `scene` with its `name`, and then the other built-in worlds of its kind: one policy file serves
/// them all.
pub fn with_builtin<'a, S: Scene + Clone + PartialEq>(
    name: &'a str,
    scene: &S,
) -> Result<Vec<(&'a str, S)>> {
    let mut scenes = vec![(name, scene.clone())];
    for &(name, source) in S::builtin() {
        let other = S::read(&mut WorldFile::open(name, source)?)?;
        scenes.extend((other != *scene).then_some((name, other)));
    }
    Ok(scenes)
}
