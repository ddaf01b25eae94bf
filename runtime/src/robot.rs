//! Pairs a simulated world with a trained policy for its robot.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::resolve::closest;
use ltlc_compiler::world::{World, spelling};
use ltlc_worlds::Scene;

use crate::episode::Rig;
use crate::file::PolicyFile;
use crate::{Policy, ant, point};

/// Where an episode begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Start {
    /// Where the world's file says.
    #[default]
    Usual,
    /// In the middle of any of its places.
    Random,
    /// In the middle of a region with the label of this index.
    At(usize),
}

impl Start {
    /// Reads the value of `--start`.
    pub fn parse(text: &str, world: &World) -> Result<Start> {
        let label = spelling(text);
        match world.labels.iter().position(|known| *known == label) {
            Some(index) => Ok(Start::At(index)),
            None if text == "random" => Ok(Start::Random),
            None => {
                let known = world.labels.iter().map(String::as_str).chain(["random"]);
                let hint =
                    closest(&label, known).map(|close| format!("did you mean {}?", quote(close)));
                let hint =
                    hint.unwrap_or_else(|| format!("`ltlc env {}` lists its labels", world.name));
                bail!("cannot start at {}, which is no label of this world; {hint}", quote(text))
            }
        }
    }
}

/// The policy that is built in for the robot of `scene`.
pub fn default_policy(scene: &Scene) -> Result<PolicyFile> {
    PolicyFile::from_bytes(match scene {
        Scene::Maze(_) => include_bytes!("../../policies/ant.pt"),
        Scene::Zones(_) => include_bytes!("../../policies/zones.pt"),
    })
}

/// The policy that a user names: a file, or `builtin` for the one that drives the robot of `scene`.
pub fn open_policy(path: &Path, scene: &Scene) -> Result<PolicyFile> {
    match path.exists() {
        true => PolicyFile::open(path),
        false if path == "builtin" => default_policy(scene),
        false => {
            bail!("there is no file {}; for the built-in policy, write `builtin`", path.display())
        }
    }
}

/// Fails unless `file` drives the robot of `world`.
pub fn check_robot(file: &PolicyFile, world: &World) -> Result<()> {
    let (needed, found) = (ltlc_worlds::scene(world)?.robot(), &file.manifest.robot);
    ensure!(
        needed == found,
        "this policy drives the {} robot, and {} has the `{needed}` robot; use a policy for that \
         one, such as `ltlc train --env {} -o {needed}.pt` makes",
        quote(found),
        quote(&world.name),
        world.name,
    );
    Ok(())
}

/// A simulation of `world`, for any policy.
pub fn simulation(world: &World, start: Start) -> Result<Box<dyn crate::World>> {
    Ok(match &ltlc_worlds::scene(world)? {
        Scene::Maze(maze) => Box::new(ant::MazeWorld::new(maze, start)?),
        Scene::Zones(zones) => Box::new(point::ZoneWorld::new(zones, start)),
    })
}

/// `count` copies of `world`, each with the policy in `file`: the published method's if its
/// threshold `sigma` is given, and otherwise ours.
pub fn rigs(
    world: &World,
    start: Start,
    file: &PolicyFile,
    sigma: Option<f64>,
    count: usize,
) -> Result<Vec<Rig>> {
    check_robot(file, world)?;
    match &ltlc_worlds::scene(world)? {
        Scene::Maze(maze) => {
            ensure!(sigma.is_none(), "`--avoid rule` is for zone worlds; leave it out in a maze");
            // Clones of one world share its compiled models.
            let simulation = ant::MazeWorld::new(maze, start)?;
            let atlas = ant::atlas(file, &world.name, maze)?;
            let rig = |_| {
                let policy = Box::new(ant::Pilot::new(file, atlas.clone())?);
                Ok(Rig { world: Box::new(simulation.clone()), policy })
            };
            (0..count).map(rig).collect()
        }
        Scene::Zones(zones) => {
            let rig = |_| {
                let policy: Box<dyn Policy> = match sigma {
                    Some(sigma) => Box::new(point::RulePilot::new(file, zones, sigma)?),
                    None => Box::new(point::Pilot::new(file, zones)?),
                };
                Ok(Rig { world: Box::new(point::ZoneWorld::new(zones, start)), policy })
            };
            (0..count).map(rig).collect()
        }
    }
}
