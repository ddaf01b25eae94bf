//! Files are written whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

/// Writes a file whole or not at all. An old file keeps its permissions, and a link its target.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, contents.as_ref()).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let target = match fs::metadata(path) {
        Ok(existing) if existing.is_file() => fs::canonicalize(path)?,
        // Such as /dev/stdout, which must be written to and never replaced.
        Ok(_) => return fs::write(path, contents),
        Err(_) => path.to_owned(),
    };
    let mut draft = AtomicWriteFile::open(target)?;
    draft.write_all(contents)?;
    draft.commit()
}

/// Fails now, and not after a long job, if no file can be made at `path`.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || {
        ensure!(!path.is_dir(), "it is a folder");
        let folder = path.parent().filter(|folder| *folder != Path::new(""));
        ensure!(folder.is_none_or(Path::is_dir), "its folder does not exist");
        if !path.exists() {
            AtomicWriteFile::open(path)?.discard()?;
        }
        Ok(())
    };
    check().with_context(|| format!("cannot write {}", path.display()))
}
