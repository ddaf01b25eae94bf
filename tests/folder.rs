//! A scratch folder in which tests run `ltlc` as a user would. `crate::PROGRAM` lies beside it.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

/// A folder to run `ltlc` in.
pub struct Folder(TempDir);

/// How a command went.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs a line of shell, with the `ltlc` under test on the PATH.
    pub fn run(&self, line: &str) -> Outcome {
        let binaries = Path::new(crate::PROGRAM).parent().unwrap();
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
