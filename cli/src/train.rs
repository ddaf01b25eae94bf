//! `ltlc train`.

use anyhow::Result;
use ltlc_handover::{Request, TrainOptions};

use crate::{input, runtime};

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
    let world = runtime::simulated(input::world(&env)?)?;
    runtime::hand_over(&Request::Train { world, options })
}
