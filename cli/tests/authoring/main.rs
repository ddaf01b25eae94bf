//! `ltlc check`, `explain`, `fmt` and `translate`, and the manual, through the binary.

mod commands;
#[path = "../../../tests/folder.rs"]
mod folder;
mod manual;
mod translate;

use std::fs;
use std::path::{Path, PathBuf};

use folder::{Folder, Outcome};

const PROGRAM: &str = env!("CARGO_BIN_EXE_ltlc");

/// The files of one kind in a folder of the repository.
fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|its| its == extension)).collect()
}
