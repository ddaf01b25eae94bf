//! `ltlc lsp`

use anyhow::Result;
use ltlc_lsp::{Ending, serve};

use crate::{Rejected, input};

/// Run the language server, on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example, for Neovim:
  vim.lsp.config('ltlc', { cmd = { 'ltlc', 'lsp' }, filetypes = { 'ltl' } })")]
pub struct Arguments {
    /// Some editors pass this; there is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    syntax: input::Syntax,
}

pub fn run(arguments: Arguments) -> Result<()> {
    match serve(input::read_named, arguments.syntax.dialect)? {
        Ending::Orderly => Ok(()),
        Ending::Abrupt => Err(Rejected.into()),
    }
}
