//! Hands a request over to `ltlc-runtime`, the program that links libtorch and MuJoCo.

use anyhow::{Result, bail};
use ltlc_compiler::world::World;
use ltlc_handover::{Request, WorldText};

/// `world` as the runtime takes it, if it can be simulated.
pub fn simulated(world: World) -> Result<WorldText> {
    ltlc_worlds::scene(&world)?;
    Ok(WorldText { name: world.name, source: world.source })
}

/// Becomes the runtime: the one beside this program, or else the one on PATH. Signals then reach
/// the runtime itself, and its exit status is ours.
#[cfg(unix)]
pub fn hand_over(request: &Request) -> Result<()> {
    use std::io::{ErrorKind, Seek, Write};
    use std::os::fd::AsRawFd;
    use std::os::unix::process::CommandExt;

    use anyhow::Context;
    use rustix::io::{FdFlags, fcntl_setfd};

    const RUNTIME: &str = "ltlc-runtime";
    let beside = std::env::current_exe().map(|this| this.with_file_name(RUNTIME));
    let program = beside.ok().filter(|path| path.is_file()).unwrap_or(RUNTIME.into());

    // The file has no name, so nothing is left behind however either program ends.
    let store = || {
        let mut file = tempfile::tempfile()?;
        file.write_all(&serde_json::to_vec(request)?)?;
        file.rewind()?;
        fcntl_setfd(&file, FdFlags::empty())?;
        anyhow::Ok(file)
    };
    let file = store().context("cannot write a temporary file for the runtime")?;
    let mut command = std::process::Command::new(&program);
    command.arg(ltlc_handover::VERSION).arg(format!("/dev/fd/{}", file.as_raw_fd()));
    match command.exec() {
        error if error.kind() == ErrorKind::NotFound => bail!(
            "this command needs `{RUNTIME}`, which is neither beside `ltlc` nor on PATH; get it \
             with the whole of ltlc: `pip install git+URL`, where URL is ltlc's repository, or \
             `make build` in a checkout"
        ),
        error => Err(error).with_context(|| format!("cannot start {}", program.display())),
    }
}

#[cfg(not(unix))]
pub fn hand_over(_: &Request) -> Result<()> {
    bail!("this command needs the runtime, which is for Linux; install ltlc in WSL")
}
