//! What is doubtful about a log, though it can be read.

use serde::{Deserialize, Serialize};

/// A log of any length gets no more warnings than this.
const MOST: usize = 50;

/// The warnings so far, one for each subject.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Warnings {
    /// The line at hand, which a new warning names.
    pub line: Option<u64>,
    subjects: Vec<String>,
    messages: Vec<String>,
}

impl Warnings {
    /// Adds a warning, unless there is one about `subject` already.
    pub fn add(&mut self, subject: &str, message: impl FnOnce() -> String) {
        if self.subjects.len() < MOST && !self.subjects.iter().any(|known| known == subject) {
            let place = self.line.map(|line| format!("line {line}: ")).unwrap_or_default();
            self.subjects.push(subject.to_owned());
            self.messages.push(place + &message());
        }
    }

    /// The warnings in order. The list only grows.
    pub fn all(&self) -> &[String] {
        &self.messages
    }
}
