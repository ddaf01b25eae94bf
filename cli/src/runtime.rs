//! Hands a request over to `ltlc-runtime`, the program that links libtorch and MuJoCo.

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail};
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::world::World;
use ltlc_handover::{Request, VERSION};

const RUNTIME: &str = "ltlc-runtime";

/// Fails unless the runtime can simulate `world`.
pub fn check_simulated(world: &World) -> Result<()> {
    if world.scene.is_none() {
        bail!(
            "{} has labels but nothing to simulate; give it a `[maze]` or `[zones]` table, as in \
             `ltlc env ant16 --source`",
            quote(&world.name)
        );
    }
    Ok(())
}

/// Becomes the runtime: the one beside this program, or else the one on PATH.
pub fn hand_over(request: &Request) -> Result<()> {
    let name = format!("{RUNTIME}{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().map(|this| this.with_file_name(&name));
    let program = beside.ok().filter(|path| path.is_file()).unwrap_or(PathBuf::from(name));

    let store = || {
        let mut file = tempfile::NamedTempFile::new()?;
        file.write_all(&serde_json::to_vec(request)?).map(|()| file.into_temp_path())
    };
    // The runtime deletes the file; if it never starts, we do.
    let file = store().context("cannot pass the request to the runtime")?;
    match replace_this_process(Command::new(&program).arg(VERSION).arg(&file)) {
        error if error.kind() == io::ErrorKind::NotFound => bail!(
            "this command needs `{RUNTIME}`, which is neither beside `ltlc` nor on PATH; `make \
             build` in a checkout of ltlc builds both"
        ),
        error => Err(error).with_context(|| format!("cannot start {}", program.display())),
    }
}

/// Signals then reach the runtime itself, and its exit status is ours.
#[cfg(unix)]
fn replace_this_process(command: &mut Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

#[cfg(not(unix))]
fn replace_this_process(command: &mut Command) -> io::Error {
    command
        .status()
        .map_or_else(|error| error, |status| std::process::exit(status.code().unwrap_or(2)))
}
