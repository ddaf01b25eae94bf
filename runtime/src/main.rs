//! `ltlc-runtime`: the half of `ltlc` that links libtorch and MuJoCo. `ltlc` starts it.

mod exec;

use std::io::{self, BufReader};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use ltlc_compiler::plan::Plan;
use ltlc_compiler::world::World;
use ltlc_handover::{Request, VERSION, exit_status, print};

fn main() -> ExitCode {
    exit_status(serve())
}

fn serve() -> Result<()> {
    match std::env::args_os().nth(1) {
        Some(version) if version == VERSION => {}
        _ => bail!(
            "this is the runtime of ltlc {VERSION}; run `ltlc exec` or `ltlc train` of that version"
        ),
    }
    tch::set_num_threads(1);
    match serde_json::from_reader(BufReader::new(io::stdin())).context("cannot read the request")? {
        Request::Exec { plan, options } => exec::run(&Plan::from_json(&plan)?, &options),
        Request::Train { world: (name, source), options } => {
            let file = ltlc_runtime::train::train(&World::parse(&name, &source)?, &options)?;
            let minutes = file.manifest.training.last().map_or(0.0, |run| run.seconds / 60.0);
            print(format_args!(
                "wrote {} after {minutes:.1} minutes of training\n",
                options.output.display()
            ))
        }
    }
}
