//! From a source to a robot that carries it out, through the real programs and in MuJoCo. `ltlc`
//! and `ltlc-train` must have been built beside `ltlc-runtime`, as `make test` sees to.

mod bad_input;
mod bounds;
#[path = "../folder.rs"]
mod folder;
mod interruption;
mod maze;
mod outputs;
mod physics;
mod resaved;
mod stored;
mod training;
mod zones;

use folder::{Folder, Outcome};
use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_ltlc-runtime");
const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

impl Folder {
    /// What a command prints, given that it succeeds.
    fn ok(&self, line: &str) -> String {
        let Outcome { status, out, err } = self.run(line);
        assert_eq!(status, 0, "{line}\n{err}");
        out
    }

    /// Checks that a command fails with `status`, and says each of `words`.
    fn refuses(&self, line: &str, status: i32, words: &[&str]) {
        let outcome = self.run(line);
        assert_eq!(outcome.status, status, "{line}\n{}", outcome.err);
        assert!(words.iter().all(|word| outcome.err.contains(word)), "{line}\n{}", outcome.err);
    }

    /// The figures that `ltlc exec ARGUMENTS --json` prints for each spec.
    fn figures(&self, arguments: &str) -> Vec<Value> {
        json_lines(&self.ok(&format!("ltlc exec {arguments} --json")))
    }

    /// Checks that every episode of every spec succeeds, and returns their figures.
    fn all_succeed(&self, arguments: &str) -> Vec<Value> {
        let figures = self.figures(arguments);
        assert!(!figures.is_empty());
        figures.iter().for_each(|spec| assert_eq!(spec["successes"], spec["episodes"], "{spec}"));
        figures
    }

    /// Runs Python that has PyTorch.
    fn python(&self, code: &str) -> String {
        self.write("script.py", code);
        self.ok(&format!("'{ROOT}/.venv/bin/python' script.py"))
    }
}
