//! The open documents, and a [`Snapshot`] of each that stays the same while the next edit is made.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use ltlc_compiler::diagnostic::Diagnostic;
use ltlc_compiler::resolve::{Options, Program, normalize, resolve};
use ltlc_compiler::source::Source;
use rustc_hash::FxHashMap;
use tokio::sync::watch;
use tower_lsp_server::ls_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};
use walkdir::{DirEntry, WalkDir};

use super::{Disk, convert};

/// A document as the editor has it.
#[derive(Clone)]
pub struct Buffer {
    pub uri: Uri,
    pub version: i32,
    pub source: Arc<Source>,
}

/// Every open document by its path, and the disk for all other files.
#[derive(Clone)]
pub struct Files {
    buffers: FxHashMap<PathBuf, Buffer>,
    disk: Disk,
}

impl Files {
    pub fn buffer(&self, path: &Path) -> Option<&Buffer> {
        self.buffers.get(&normalize(path))
    }

    /// The editor's own name for a file, if it is open.
    pub fn uri(&self, path: &Path) -> Option<Uri> {
        self.buffer(path)
            .map(|buffer| buffer.uri.clone())
            .or_else(|| Uri::from_file_path(normalize(path)))
    }

    fn read(&self, path: &Path) -> std::io::Result<String> {
        self.buffer(path)
            .map_or_else(|| (self.disk)(path), |buffer| Ok(buffer.source.text().to_owned()))
    }

    /// The programs of the sources that are open or lie under some folders, if they import anything.
    pub fn importers(&self, folders: &[PathBuf]) -> Vec<Program> {
        const MOST_ENTRIES: usize = 200_000;
        let is_searched = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0
                || !name.starts_with('.') && !["node_modules", "target"].contains(&&*name)
        };
        let entries = folders
            .iter()
            .flat_map(|folder| WalkDir::new(folder).into_iter().filter_entry(is_searched));
        let on_disk = entries.flatten().take(MOST_ENTRIES).map(|entry| normalize(entry.path()));
        let mut paths: Vec<_> = on_disk
            .chain(self.buffers.keys().cloned())
            .filter(|path| has_extension(path, "ltl"))
            .collect();
        paths.sort();
        paths.dedup();
        let program = |path: PathBuf| {
            let text = self.read(&path).ok().filter(|text| text.contains("import"))?;
            Some(resolve(Source::new(path, text), Options::default(), &|path| self.read(path)))
        };
        paths.into_iter().filter_map(program).collect()
    }
}

/// When a file on disk was last written and how long it is, if it exists.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok()
}

/// One version of a source, with all other files as they were then.
pub struct Snapshot {
    pub buffer: Buffer,
    pub files: Files,
    /// Set once there is a newer snapshot.
    pub is_stale: Arc<AtomicBool>,
    /// The program, and the files that it asked for, found or not.
    resolved: OnceLock<(Program, Vec<(PathBuf, Stamp)>)>,
    /// What was last published.
    diagnostics: watch::Sender<Option<Arc<[Diagnostic]>>>,
}

impl Snapshot {
    /// The first call resolves the source, and so must not be made on the protocol's thread.
    pub fn program(&self) -> &Program {
        let resolve = || {
            let needed = Mutex::new(Vec::new());
            let program = resolve(self.buffer.source.clone(), Options::default(), &|path| {
                needed
                    .lock()
                    .expect("nothing panics with the lock")
                    .push((normalize(path), stamp(path)));
                self.files.read(path)
            });
            (program, needed.into_inner().unwrap_or_default())
        };
        &self.resolved.get_or_init(resolve).0
    }

    pub fn set_diagnostics(&self, diagnostics: Arc<[Diagnostic]>) {
        self.diagnostics.send_replace(Some(diagnostics));
    }

    /// The diagnostics, as soon as there are any. A snapshot that goes stale first has none.
    pub async fn diagnostics(&self) -> Arc<[Diagnostic]> {
        let mut published = self.diagnostics.subscribe();
        published
            .wait_for(Option::is_some)
            .await
            .ok()
            .and_then(|known| known.clone())
            .unwrap_or_default()
    }

    fn retire(&self) {
        self.is_stale.store(true, Ordering::Relaxed);
        self.set_diagnostics(Arc::default());
    }

    fn may_need(&self, path: &Path) -> bool {
        self.resolved.get().is_none_or(|(_, needed)| needed.iter().any(|(other, _)| other == path))
    }

    fn is_behind_the_disk(&self) -> bool {
        let has_changed = |(path, then): &(PathBuf, Stamp)| {
            self.files.buffer(path).is_none() && stamp(path) != *then
        };
        self.resolved.get().is_some_and(|(_, needed)| needed.iter().any(has_changed))
    }
}

/// What the editor has open.
pub struct Documents {
    files: Files,
    /// The latest snapshot of each source. A world file is open only to be read by them.
    sources: FxHashMap<PathBuf, watch::Sender<Arc<Snapshot>>>,
}

impl Documents {
    pub fn new(disk: Disk) -> Self {
        Self { files: Files { buffers: FxHashMap::default(), disk }, sources: FxHashMap::default() }
    }

    /// Opens a document. If it is a source that was not open, returns the stream of its snapshots.
    pub fn open(&mut self, document: TextDocumentItem) -> Option<watch::Receiver<Arc<Snapshot>>> {
        let path = path_of(&document.uri);
        let source = Source::new(&path, document.text).into();
        self.files
            .buffers
            .insert(path.clone(), Buffer { uri: document.uri, version: document.version, source });
        self.refresh_users(&path);
        if has_extension(&path, "toml") || self.sources.contains_key(&path) {
            return None;
        }
        let (sender, snapshots) = watch::channel(self.take_snapshot(&path));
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
                range.map_or(0..old.len(), |range| convert::bytes(&buffer.source, range));
            buffer.source =
                Source::new(&path, [&old[..replaced.start], &text, &old[replaced.end..]].concat())
                    .into();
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
        for (path, latest) in
            self.sources.iter().filter(|(path, latest)| is_outdated(path, &latest.borrow()))
        {
            latest.send_replace(self.take_snapshot(path)).retire();
        }
    }

    fn take_snapshot(&self, path: &Path) -> Arc<Snapshot> {
        Arc::new(Snapshot {
            buffer: self.files.buffers[path].clone(),
            files: self.files.clone(),
            is_stale: Arc::default(),
            resolved: OnceLock::new(),
            diagnostics: watch::Sender::new(None),
        })
    }
}

/// The path of a file, or for any other document a name that no file has.
pub fn path_of(uri: &Uri) -> PathBuf {
    match uri.to_file_path() {
        Some(path) if uri.scheme().as_str() == "file" => normalize(&path),
        _ => uri.as_str().replace('/', "%2F").into(),
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|its| its == extension)
}
