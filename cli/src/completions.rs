//! `ltlc completions`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::{Shell, generate};

use crate::output;

/// Print a script that completes ltlc's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(ltlc completions bash)
  ltlc completions fish > ~/.config/fish/completions/ltlc.fish")]
pub struct Arguments {
    /// The shell
    shell: Shell,
}

pub fn run(Arguments { shell }: Arguments) -> Result<()> {
    let mut script = Vec::new();
    generate(shell, &mut crate::Arguments::command(), "ltlc", &mut script);
    output::print(String::from_utf8(script)?)
}
