//! One version of a source, which stays the same while the next edit is made.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use ltlc_compiler::diagnostic::Diagnostic;
use ltlc_compiler::resolve::{Program, normalize, resolve};
use ltlc_compiler::source::Span;
use tokio::sync::watch;
use tower_lsp_server::ls_types::Range;

use super::files::{Buffer, Files};
use super::position;

/// One version of a source, with all other files as they were then.
pub struct Snapshot {
    pub buffer: Buffer,
    pub files: Files,
    /// Set once there is a newer snapshot.
    pub is_stale: Arc<AtomicBool>,
    resolved: OnceLock<Resolved>,
    /// What was last published.
    diagnostics: watch::Sender<Option<Arc<[Diagnostic]>>>,
}

struct Resolved {
    program: Program,
    needed: Vec<Needed>,
}

/// A file that a program asked for, found or not.
struct Needed {
    path: PathBuf,
    stamp: Stamp,
}

/// When a file on disk was last written and how long it is, if it exists.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok()
}

impl Snapshot {
    /// The snapshot of the source that is open at a path.
    pub fn new(files: &Files, path: &Path) -> Arc<Self> {
        Arc::new(Self {
            buffer: files.buffers[path].clone(),
            files: files.clone(),
            is_stale: Arc::default(),
            resolved: OnceLock::new(),
            diagnostics: watch::Sender::new(None),
        })
    }

    /// The first call resolves the source, and so must not be made on the protocol's thread.
    pub fn program(&self) -> &Program {
        &self.resolved.get_or_init(|| self.resolve()).program
    }

    /// A span of this source as the editor counts it.
    pub fn range(&self, span: Span) -> Range {
        position::range(&self.buffer.source, span)
    }

    pub fn set_diagnostics(&self, diagnostics: Arc<[Diagnostic]>) {
        self.diagnostics.send_replace(Some(diagnostics));
    }

    /// The diagnostics, as soon as there are any. A snapshot that goes stale first has none.
    pub async fn diagnostics(&self) -> Arc<[Diagnostic]> {
        let mut published = self.diagnostics.subscribe();
        let first = published.wait_for(Option::is_some).await;
        first.ok().and_then(|known| known.clone()).unwrap_or_default()
    }

    /// Stops the work on it, and lets go whoever waits for its diagnostics.
    pub fn retire(&self) {
        self.is_stale.store(true, Ordering::Relaxed);
        self.set_diagnostics(Arc::default());
    }

    /// Whether it uses a file, or is not yet known not to.
    pub fn may_need(&self, path: &Path) -> bool {
        let is_it = |needed: &Needed| needed.path == path;
        self.resolved.get().is_none_or(|resolved| resolved.needed.iter().any(is_it))
    }

    /// Whether a file that it read from disk has changed since.
    pub fn is_behind_the_disk(&self) -> bool {
        let has_changed = |needed: &Needed| {
            self.files.buffer(&needed.path).is_none() && stamp(&needed.path) != needed.stamp
        };
        self.resolved.get().is_some_and(|resolved| resolved.needed.iter().any(has_changed))
    }

    fn resolve(&self) -> Resolved {
        let needed = Mutex::new(Vec::new());
        let program = resolve(self.buffer.source.clone(), self.files.options(), &|path| {
            let file = Needed { path: normalize(path), stamp: stamp(path) };
            needed.lock().expect("nothing panics with the lock").push(file);
            self.files.read(path)
        });
        Resolved { program, needed: needed.into_inner().unwrap_or_default() }
    }
}
