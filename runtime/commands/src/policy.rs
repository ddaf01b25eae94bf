//! Finds the policy that a user names.

use std::path::Path;

use anyhow::{Context, Result, bail};
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::world::World;
use ltlc_sim::file::PolicyFile;
use ltlc_sim::{Scene, Training};

/// The name of the robot of `world`.
pub fn robot(world: &World) -> Result<&'static str> {
    Ok(world.robot.as_ref().context("the world has no robot")?.name)
}

/// The policy in the file at `path`, or for `builtin` the built-in one. It must drive the robot of
/// `world`.
pub fn open(path: &Path, world: &World, scene: &dyn Scene) -> Result<PolicyFile> {
    let file = match path.exists() {
        true => PolicyFile::open(path)?,
        false if path == "builtin" => scene.builtin_policy()?,
        false => {
            bail!("there is no file {}; for the built-in policy, write `builtin`", path.display())
        }
    };
    let (needed, found) = (robot(world)?, &file.manifest.robot);
    if needed == found {
        return Ok(file);
    }
    let help = match scene.training(false) {
        Training::Nothing => "leave out `--policy` for the built-in one".to_owned(),
        _ => format!(
            "use a policy for that one, such as `ltlc train --env {} -o {needed}.pt` makes",
            world.name
        ),
    };
    let (found, name) = (quote(found), quote(&world.name));
    bail!("this policy drives the {found} robot, and {name} has the `{needed}` robot; {help}")
}
