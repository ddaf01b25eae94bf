//! The letters of a run so far, from which it can be gone through again.

use indexmap::IndexSet;
use ltlc_compiler::alphabet::Letter;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// The letters of a run, in 8 bytes for each change.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct History {
    /// Each different letter, once.
    letters: IndexSet<Letter, FxBuildHasher>,
    /// The position of a letter, and how often it came in a row.
    stretches: Vec<(u32, u32)>,
}

impl History {
    /// Adds a step.
    pub fn push(&mut self, letter: &Letter) {
        let known = self.letters.get_index_of(letter);
        let position = known.unwrap_or_else(|| self.letters.insert_full(letter.clone()).0) as u32;
        match self.stretches.last_mut() {
            Some((last, count)) if *last == position && *count < u32::MAX => *count += 1,
            _ => self.stretches.push((position, 1)),
        }
    }

    /// The letter of each step.
    pub fn letters(&self) -> impl Iterator<Item = &Letter> {
        self.stretches.iter().flat_map(|&(position, count)| {
            std::iter::repeat_n(&self.letters[position as usize], count as usize)
        })
    }
}
