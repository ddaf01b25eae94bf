//! The open documents, and when each needs a new [`Snapshot`].

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ltlc_compiler::resolve::Dialect;
use ltlc_compiler::source::Source;
use rustc_hash::FxHashMap;
use tokio::sync::watch;
use tower_lsp_server::ls_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};

use super::files::{Buffer, Files, has_extension, path_of};
use super::snapshot::Snapshot;
use super::{Disk, position};

/// What the editor has open.
pub struct Documents {
    files: Files,
    /// The latest snapshot of each source. A world file is open only to be read by them.
    sources: FxHashMap<PathBuf, watch::Sender<Arc<Snapshot>>>,
}

impl Documents {
    pub fn new(disk: Disk, syntax: Dialect) -> Self {
        Self { files: Files::new(disk, syntax), sources: FxHashMap::default() }
    }

    /// Opens a document. If it is a source that was not open, returns the stream of its snapshots.
    pub fn open(&mut self, document: TextDocumentItem) -> Option<watch::Receiver<Arc<Snapshot>>> {
        let path = path_of(&document.uri);
        let source = Source::new(&path, document.text).into();
        let buffer = Buffer { uri: document.uri, version: document.version, source };
        self.files.buffers.insert(path.clone(), buffer);
        self.refresh_users(&path);
        if has_extension(&path, "toml") || self.sources.contains_key(&path) {
            return None;
        }
        let (sender, snapshots) = watch::channel(Snapshot::new(&self.files, &path));
        self.sources.insert(path, sender);
        Some(snapshots)
    }

    pub fn change(
        &mut self,
        uri: &Uri,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) {
        let path = path_of(uri);
        let Some(buffer) = self.files.buffers.get_mut(&path) else { return };
        for TextDocumentContentChangeEvent { range, text, .. } in changes {
            let old = buffer.source.text();
            let replaced =
                range.map_or(0..old.len(), |range| position::bytes(&buffer.source, range));
            let new = [&old[..replaced.start], &text, &old[replaced.end..]].concat();
            buffer.source = Source::new(&path, new).into();
        }
        buffer.version = version;
        self.refresh_users(&path);
    }

    pub fn close(&mut self, uri: &Uri) {
        let path = path_of(uri);
        self.files.buffers.remove(&path);
        if let Some(latest) = self.sources.remove(&path) {
            latest.borrow().retire();
        }
        self.refresh_users(&path);
    }

    pub fn snapshot(&self, uri: &Uri) -> Option<Arc<Snapshot>> {
        Some(self.sources.get(&path_of(uri))?.borrow().clone())
    }

    /// Takes new snapshots of the sources that use a file which has changed on disk.
    pub fn catch_up_with_disk(&self) {
        self.refresh(|_, snapshot| snapshot.is_behind_the_disk());
    }

    fn refresh_users(&self, changed: &Path) {
        self.refresh(|path, snapshot| path == changed || snapshot.may_need(changed));
    }

    fn refresh(&self, is_outdated: impl Fn(&Path, &Snapshot) -> bool) {
        for (path, latest) in &self.sources {
            if is_outdated(path, &latest.borrow()) {
                latest.send_replace(Snapshot::new(&self.files, path)).retire();
            }
        }
    }
}
