//! The text of every file: the editor's if it is open, and otherwise the disk's.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ltlc_compiler::resolve::{Dialect, Options, Program, normalize, resolve};
use ltlc_compiler::source::Source;
use rustc_hash::FxHashMap;
use tower_lsp_server::ls_types::Uri;
use walkdir::{DirEntry, WalkDir};

use super::Disk;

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
    pub buffers: FxHashMap<PathBuf, Buffer>,
    pub syntax: Dialect,
    disk: Disk,
}

impl Files {
    pub fn new(disk: Disk, syntax: Dialect) -> Self {
        Self { buffers: FxHashMap::default(), syntax, disk }
    }

    /// How every source is resolved.
    pub fn options(&self) -> Options {
        Options { syntax: self.syntax, ..ltlc_worlds::options() }
    }

    pub fn buffer(&self, path: &Path) -> Option<&Buffer> {
        self.buffers.get(&normalize(path))
    }

    /// The editor's own name for a file, if it is open.
    pub fn uri(&self, path: &Path) -> Option<Uri> {
        self.buffer(path)
            .map(|buffer| buffer.uri.clone())
            .or_else(|| Uri::from_file_path(normalize(path)))
    }

    pub fn read(&self, path: &Path) -> io::Result<String> {
        self.buffer(path)
            .map_or_else(|| (self.disk)(path), |buffer| Ok(buffer.source.text().to_owned()))
    }

    /// The programs of the sources that import anything, and are open or lie under some folders.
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
            Some(resolve(Source::new(path, text), self.options(), &|path| self.read(path)))
        };
        paths.into_iter().filter_map(program).collect()
    }
}

/// The path of a file, or for any other document a name that no file has.
pub fn path_of(uri: &Uri) -> PathBuf {
    match uri.to_file_path() {
        Some(path) if uri.scheme().as_str() == "file" => normalize(&path),
        _ => uri.as_str().replace('/', "%2F").into(),
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|its| its == extension)
}
