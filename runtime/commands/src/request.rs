//! A command with all that it needs, in a form that one program can pass to the next.

use anyhow::{Context, Result};
use ltlc_compiler::plan::Plan;
use ltlc_compiler::world::World;
use ltlc_sim::{Libraries, Training};
use ltlc_worlds::CATALOGUE;
use serde::{Deserialize, Serialize};

use crate::options::{ExecOptions, TrainOptions};
use crate::programs::{self, Program};
use crate::{exec, serve, train};

/// What to do in a simulated world.
#[derive(Debug, Serialize, Deserialize)]
pub enum Command {
    /// `ltlc exec`.
    Exec {
        /// The text of a plan file for that world, with just the specs to run.
        plan: String,
        /// How to run them.
        options: Box<ExecOptions>,
    },
    /// `ltlc env --serve`.
    Serve,
    /// `ltlc train`.
    Train(TrainOptions),
}

/// A command, and the name and text of its world.
#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    name: String,
    source: String,
    command: Command,
}

impl Request {
    /// The request to carry out `command` in `world`.
    pub fn new(world: &World, command: Command) -> Request {
        Request { name: world.name.clone(), source: world.source.clone(), command }
    }

    /// The request that this program was started with.
    pub fn receive() -> Result<Request> {
        serde_json::from_slice(&programs::received()?).context("cannot read the request")
    }

    /// Carries it out with `libraries`, or becomes the program that has what is missing.
    pub fn carry_out(&self, libraries: Libraries) -> Result<()> {
        let pass_to = |program: Program| program.take_over(&serde_json::to_vec(self)?);
        let world = &CATALOGUE.reopen(&self.name, &self.source)?;
        let scene = &*ltlc_worlds::scene(world)?;
        if scene.has_physics() && libraries.physics.is_none() {
            return pass_to(programs::RUNTIME);
        }
        match &self.command {
            Command::Exec { plan, options } => {
                exec::run(&Plan::from_json(plan, CATALOGUE)?, scene, options, libraries)
            }
            Command::Serve => serve::run(world, scene, libraries),
            Command::Train(options) => {
                let file = train::prepare(world, scene, options)?;
                let needs_torch = scene.training(file.is_fine_tuning()) == Training::Gradients;
                if needs_torch && libraries.learners.is_none() {
                    return pass_to(programs::TRAINER);
                }
                train::run(world, scene, file, options, libraries)
            }
        }
    }
}
