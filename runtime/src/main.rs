//! `ltlc-runtime`: the half of `ltlc` that links libtorch and MuJoCo. `ltlc` starts it.

mod exec;
mod serve;

use std::fs;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use ltlc_compiler::plan::Plan;
use ltlc_handover::{Request, VERSION, WorldText, print};
use ltlc_worlds::CATALOGUE;

fn main() -> ExitCode {
    ltlc_handover::run(carry_out)
}

fn carry_out() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let file = match &arguments[..] {
        [version, file] if version == VERSION => file,
        _ => bail!(
            "this is the runtime of ltlc {VERSION}; run `ltlc exec` or `ltlc train` of that \
             version"
        ),
    };
    let read = || anyhow::Ok(serde_json::from_slice(&fs::read(file)?)?);
    let request = read().context("cannot read the request")?;
    tch::set_num_threads(1);
    let parse = |WorldText { name, source }| CATALOGUE.reopen(&name, &source);
    match request {
        Request::Serve(world) => serve::run(&parse(world)?),
        Request::Exec { plan, options } => exec::run(&Plan::from_json(&plan, CATALOGUE)?, &options),
        Request::Train { world, options } => {
            let file = ltlc_runtime::train::train(&parse(world)?, &options)?;
            let minutes = file.manifest.training.last().map_or(0.0, |run| run.seconds / 60.0);
            print(format_args!(
                "wrote {} after {minutes:.1} minutes of training\n",
                options.output.display()
            ))
        }
    }
}
