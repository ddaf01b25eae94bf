//! The log of `ltlc serve --log`: the requests that were answered, from which a mission resumes.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ltlc_compiler::diagnostic::count;
use ltlc_logs::read_line;
use ltlc_supervisor::Server;

use super::terms::Terms;
use crate::output;

pub struct Log {
    path: PathBuf,
    file: File,
    /// The bytes of whole requests in it.
    length: u64,
}

impl Log {
    /// Opens the log for appending, after replaying it into `mission` if that is asked for.
    pub fn open(path: PathBuf, resume: bool, terms: &Terms, mission: &mut Server) -> Result<Log> {
        let mut open = || {
            let file = File::options().read(true).append(true).create(true).open(&path)?;
            let mut log = Log { path: path.clone(), file, length: 0 };
            if log.file.metadata()?.is_file() {
                log.file.try_lock().or(Err(anyhow!("another `ltlc serve` is writing to it")))?;
                ensure!(
                    resume || log.file.metadata()?.len() == 0,
                    "it holds a mission already; add `--resume` to carry that on, or name another \
                     file"
                );
                let is_recorded = log.file.metadata()?.len() > 0 && terms.check(&path)?;
                log.replay(mission)?;
                if !is_recorded {
                    terms.record(&path)?;
                }
            }
            Ok(log)
        };
        open().with_context(|| format!("cannot use {} as the log", path.display()))
    }

    /// Adds whole lines, or nothing.
    pub fn append(&mut self, lines: &[u8]) -> Result<()> {
        self.file
            .write_all(lines)
            .inspect_err(|_| _ = self.file.set_len(self.length))
            .with_context(|| format!("cannot write {}", self.path.display()))?;
        self.length += lines.len() as u64;
        Ok(())
    }

    fn replay(&mut self, mission: &mut Server) -> Result<()> {
        let (mut input, mut line) = (BufReader::new(&self.file), Vec::new());
        let (mut lines, mut is_ended) = (0, true);
        while read_line(&mut input, &mut line)? {
            // After a power cut, the part of a file that never reached the disk reads as zeros.
            let kept = line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
            let (line, number) = (&line[..kept], lines as u64 + 1);
            match if line.trim_ascii().is_empty() { Ok(()) } else { mission.replay(line, number) } {
                _ if line.is_empty() && input.fill_buf()?.is_empty() => break,
                _ if line.is_empty() => bail!("line {number} is NUL bytes, with more after them"),
                Ok(()) => lines += 1,
                Err(_) if is_cut_short(line) => break,
                Err(error) => bail!("line {number}: {error}"),
            }
            self.length += line.len() as u64;
            is_ended = line.ends_with(b"\n");
        }
        self.file.set_len(self.length)?;
        if !is_ended {
            self.append(b"\n")?;
        }
        if lines > 0 {
            let (requests, path) = (count(lines, "request"), self.path.display());
            output::tell(format_args!("carrying on after {requests} of {path}"));
        }
        Ok(())
    }
}

/// Whether a crash has cut this request short, which then was never answered.
fn is_cut_short(line: &[u8]) -> bool {
    line.starts_with(b"{")
        && !line.ends_with(b"\n")
        && serde_json::from_slice::<serde_json::Value>(line).is_err()
}
