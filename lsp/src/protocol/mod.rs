//! The Language Server Protocol over standard input and output.

mod budgets;
mod capabilities;
mod checking;
mod convert;
mod documents;
mod files;
mod position;
mod server;
mod snapshot;

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ltlc_compiler::resolve::Dialect;
use server::Backend;
use tower::ServiceExt;
use tower_lsp_server::jsonrpc::Request;
use tower_lsp_server::{LspService, Server};

/// How to read a file that is not open in the editor.
pub type Disk = fn(&Path) -> io::Result<String>;

/// How a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With `shutdown` and `exit`, or with the end of the input.
    Orderly,
    /// With `exit` alone, for which the protocol prescribes status 1.
    Abrupt,
}

/// Serves one editor until it says `exit` or closes the input. Formulas are read in `syntax`.
pub fn serve(disk: Disk, syntax: Dialect) -> io::Result<Ending> {
    // Edits must never queue behind slow requests.
    const REQUESTS_AT_ONCE: usize = 256;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let (service, socket) = LspService::build(|client| Backend::new(client, disk, syntax))
        .custom_method("ltlc/preview", Backend::preview)
        .finish();

    // These are noted as they are read, since `exit` cancels a `shutdown` that has not yet run.
    let is_abrupt = Arc::new(AtomicBool::new(false));
    let (flag, mut is_shut_down) = (is_abrupt.clone(), false);
    let service = service.map_request(move |request: Request| {
        is_shut_down |= request.method() == "shutdown";
        flag.store(request.method() == "exit" && !is_shut_down, Ordering::Relaxed);
        request
    });
    let server = Server::new(tokio::io::stdin(), tokio::io::stdout(), socket);
    runtime.block_on(server.concurrency_level(REQUESTS_AT_ONCE).serve(service));
    // Neither an analysis nor a read of the input is worth waiting for now.
    runtime.shutdown_background();
    Ok(if is_abrupt.load(Ordering::Relaxed) { Ending::Abrupt } else { Ending::Orderly })
}
