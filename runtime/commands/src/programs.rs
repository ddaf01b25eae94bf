//! How one program becomes the next. Its arguments are the version, and an open file that holds
//! the request.

use anyhow::{Context, Result, bail};

/// A program serves only its own version.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// One of the programs that link native libraries.
pub struct Program {
    name: &'static str,
    /// How to get it.
    help: &'static str,
}

pub const RUNTIME: Program = Program {
    name: "ltlc-runtime",
    help: "get it with the whole of ltlc: `pip install git+URL`, where URL is ltlc's repository, \
           or `make build` in a checkout",
};

/// The pip package has a launcher of this name, which gives the command for that install.
pub const TRAINER: Program = Program {
    name: "ltlc-train",
    help: "training networks takes PyTorch; to add it, run `make train` in ltlc's checkout",
};

/// The bytes that the program before passed to this one.
pub fn received() -> Result<Vec<u8>> {
    match &Vec::from_iter(std::env::args_os().skip(1))[..] {
        [version, file] if version == VERSION => {
            std::fs::read(file).context("cannot read the request")
        }
        _ => bail!(
            "this is the runtime of ltlc {VERSION}; run `ltlc exec` or `ltlc train` of that \
             version"
        ),
    }
}

impl Program {
    /// Becomes this program: the one beside ours, or else the one on PATH. Signals then reach it,
    /// and its exit status is ours.
    #[cfg(unix)]
    pub fn take_over(&self, request: &[u8]) -> Result<()> {
        use std::io::{ErrorKind, Seek, Write};
        use std::os::fd::AsRawFd;
        use std::os::unix::process::CommandExt;

        use rustix::io::{FdFlags, fcntl_setfd};

        let Program { name, help } = self;
        let beside = std::env::current_exe().map(|this| this.with_file_name(name));
        let program = beside.ok().filter(|path| path.is_file()).unwrap_or(name.into());

        // The file has no name, so nothing is left behind however either program ends.
        let store = || {
            let mut file = tempfile::tempfile()?;
            file.write_all(request)?;
            file.rewind()?;
            fcntl_setfd(&file, FdFlags::empty())?;
            anyhow::Ok(file)
        };
        let file = store().context("cannot write a temporary file for the runtime")?;
        let mut command = std::process::Command::new(&program);
        command.arg(VERSION).arg(format!("/dev/fd/{}", file.as_raw_fd()));
        match command.exec() {
            error if error.kind() == ErrorKind::NotFound => bail!(
                "this command needs `{name}`, which is neither beside `ltlc` nor on PATH; {help}"
            ),
            error => Err(error).with_context(|| format!("cannot start {}", program.display())),
        }
    }

    #[cfg(not(unix))]
    pub fn take_over(&self, _: &[u8]) -> Result<()> {
        let Program { name, help } = self;
        bail!("this command needs `{name}`, which is for Linux; in WSL, {help}")
    }
}
