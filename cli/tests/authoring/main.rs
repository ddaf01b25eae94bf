//! `ltlc check`, `explain` and `fmt`, and the manual, through the binary.

mod commands;
mod manual;

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

/// A folder to run `ltlc` in.
struct Folder(TempDir);

/// How a command went.
#[derive(Debug, PartialEq)]
struct Outcome {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs a line of shell, with the `ltlc` under test on the PATH.
    fn run(&self, line: &str) -> Outcome {
        let binaries = Path::new(env!("CARGO_BIN_EXE_ltlc")).parent().unwrap();
        let output = assert_cmd::Command::new("sh")
            .args(["-c", &format!("PATH=\"$0:$PATH\"; {line}")])
            .arg(binaries)
            .current_dir(&self.0)
            .output()
            .unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code().unwrap(), out, err }
    }
}

/// The files of one kind in a folder of the repository.
fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|its| its == extension)).collect()
}
