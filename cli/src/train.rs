//! `ltlc train`.

use anyhow::Result;
use ltlc_commands::{Command, Libraries, Request, TrainOptions};

use crate::{input, output};

/// Train a goal-conditioned policy, which sees no formula
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ltlc train --env ant16 -o ant.pt
  ltlc train --env my.toml --from builtin -o mine.pt")]
pub struct Arguments {
    /// The world to train in: a built-in one, or a world file
    #[arg(long, value_name = "WORLD")]
    env: String,
    #[command(flatten)]
    options: TrainOptions,
}

pub fn run(Arguments { env, options }: Arguments) -> Result<()> {
    // To train a policy further in place is no slip, so `-o` alone may name `--from`.
    let outputs = [options.output.as_path()].into_iter().chain(options.plot.as_deref());
    output::check_harmless(outputs, [env.as_ref()])?;
    output::check_harmless(options.plot.as_deref(), options.from.as_deref())?;
    Request::new(&input::world(&env)?, Command::Train(options)).carry_out(Libraries::default())
}
