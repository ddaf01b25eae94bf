//! Files are written whole or not at all, and read no further than a limit.

use std::fs;
use std::io::{self, Read, Write};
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

/// Reads a file that another one names. It must be a regular file, as a pipe might never end.
pub fn read_regular(path: &Path, limit: usize) -> io::Result<String> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    read_text(fs::File::open(path)?, limit)
}

/// Reads text, but no more of it than shows that it is past `limit` bytes.
pub fn read_text(from: impl Read, limit: usize) -> io::Result<String> {
    let mut bytes = Vec::new();
    from.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Ok(String::from_utf8_lossy(&bytes).into_owned());
    }
    String::from_utf8(bytes).map_err(|_| io::Error::other("it is not UTF-8 text; save it as UTF-8"))
}
