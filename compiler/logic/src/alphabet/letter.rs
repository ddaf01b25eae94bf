//! The labels of one step, and runs made of such steps.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::formula::LabelId;
use crate::ids::ones;

/// The set of labels that hold at one step. Up to label 127 it needs no allocation.
#[derive(Clone, Default, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Letter {
    /// The last word is never zero, so equal sets are equal vectors.
    words: SmallVec<[u64; 2]>,
}

impl Letter {
    /// The letter in which no label holds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the label holds.
    pub fn contains(&self, label: LabelId) -> bool {
        let (word, bit) = position(label);
        self.words.get(word).is_some_and(|word| word & bit != 0)
    }

    /// Makes the label hold, and says whether that is a change.
    pub fn insert(&mut self, label: LabelId) -> bool {
        let is_new = !self.contains(label);
        let (word, bit) = position(label);
        self.words.resize(self.words.len().max(word + 1), 0);
        self.words[word] |= bit;
        is_new
    }

    /// Makes the label not hold.
    pub fn remove(&mut self, label: LabelId) {
        let (word, bit) = position(label);
        if let Some(word) = self.words.get_mut(word) {
            *word &= !bit;
        }
        self.trim();
    }

    /// The letter that differs from this one in just that label.
    pub fn flipped(&self, label: LabelId) -> Letter {
        let mut flipped = self.clone();
        if !flipped.insert(label) {
            flipped.remove(label);
        }
        flipped
    }

    /// The letter with only those of its labels that are also `among` these.
    #[inline]
    pub fn only(&self, among: &Letter) -> Letter {
        let mut letter = Self::new();
        for (own, kept) in self.words.iter().zip(&among.words) {
            letter.words.push(own & kept);
        }
        letter.trim();
        letter
    }

    fn trim(&mut self) {
        while self.words.last() == Some(&0) {
            self.words.pop();
        }
    }

    /// The labels that hold, in order.
    pub fn labels(&self) -> impl Iterator<Item = LabelId> + '_ {
        let in_word =
            |(index, &word): (usize, _)| ones(word).map(move |bit| LabelId::new(index * 64 + bit));
        self.words.iter().enumerate().flat_map(in_word)
    }

    /// Whether no label holds.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }
}

// Word by word: most letters have one, and a monitor compares and hashes several at each step.
impl PartialEq for Letter {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.words.len() == other.words.len()
            && self.words.iter().zip(&other.words).all(|(a, b)| a == b)
    }
}

impl Hash for Letter {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.words.len());
        self.words.iter().for_each(|&word| state.write_u64(word));
    }
}

fn position(label: LabelId) -> (usize, u64) {
    (label.index() / 64, 1 << (label.index() % 64))
}

impl FromIterator<LabelId> for Letter {
    fn from_iter<I: IntoIterator<Item = LabelId>>(labels: I) -> Self {
        let mut letter = Self::new();
        for label in labels {
            letter.insert(label);
        }
        letter
    }
}

impl std::fmt::Debug for Letter {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_set().entries(self.labels().map(LabelId::index)).finish()
    }
}

/// An infinite run: `prefix` once, then `cycle` for ever.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lasso {
    /// The steps before the cycle, if any.
    pub prefix: Vec<Letter>,
    /// At least one step.
    pub cycle: Vec<Letter>,
}
