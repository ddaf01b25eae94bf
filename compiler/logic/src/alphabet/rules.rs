//! Which labels can hold together. The rules are part of a formula's meaning: a run is made only
//! of letters that obey them.

use serde::{Deserialize, Serialize};

use super::Letter;
use crate::formula::{Formulas, LabelId};

/// An invariant over labels. Files hold `Rules<String>`; see [`Rules::map`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, bound(deserialize = "L: Deserialize<'de>"))]
pub struct Rules<L = LabelId> {
    /// At most one label of each group holds.
    pub exclusive: Vec<Vec<L>>,
    /// Exactly one label of each group holds.
    pub one_of: Vec<Vec<L>>,
    /// Whenever the first label holds, so does the second.
    pub implies: Vec<(L, L)>,
}

/// How a letter breaks the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BrokenRule {
    /// Two labels hold that exclude each other.
    Both(LabelId, LabelId),
    /// No label of this `one_of` group holds.
    NoneOf(Vec<LabelId>),
    /// The first label holds without the second, which it implies.
    Without(LabelId, LabelId),
}

impl<L> Default for Rules<L> {
    fn default() -> Self {
        Self { exclusive: Vec::new(), one_of: Vec::new(), implies: Vec::new() }
    }
}

impl<L> Rules<L> {
    /// The same rules over labels of another type: `rules.map(|name| formulas.label(name))`.
    pub fn map<M>(&self, mut convert: impl FnMut(&L) -> M) -> Rules<M> {
        let mut groups = |groups: &[Vec<L>]| {
            groups.iter().map(|group| group.iter().map(&mut convert).collect()).collect()
        };
        Rules {
            exclusive: groups(&self.exclusive),
            one_of: groups(&self.one_of),
            implies: self.implies.iter().map(|(a, b)| (convert(a), convert(b))).collect(),
        }
    }

    /// Whether every letter is allowed.
    pub fn is_empty(&self) -> bool {
        self.exclusive.is_empty() && self.one_of.is_empty() && self.implies.is_empty()
    }
}

impl Rules {
    /// Adds to a letter every label that its labels imply.
    pub fn fill_in(&self, letter: &mut Letter) {
        let mut apply = |&(a, b): &(LabelId, LabelId)| letter.contains(a) && letter.insert(b);
        // Sweeping both ways finishes a chain of thresholds in one round, however it is listed.
        while self
            .implies
            .iter()
            .chain(self.implies.iter().rev())
            .filter(|rule| apply(rule))
            .count()
            > 0
        {}
    }

    /// Where one label of a group must hold and none is listed, adds one that is not `used`.
    /// Fails if the letter still breaks a rule.
    pub fn complete(&self, letter: &mut Letter, used: &[LabelId]) -> Result<(), BrokenRule> {
        while let Err(broken) = self.check(letter) {
            let BrokenRule::NoneOf(group) = &broken else { return Err(broken) };
            let with = |&label: &LabelId| {
                let mut larger = letter.clone();
                larger.insert(label);
                self.fill_in(&mut larger);
                let is_unseen =
                    used.iter().all(|&seen| larger.contains(seen) == letter.contains(seen));
                (is_unseen && matches!(self.check(&larger), Ok(()) | Err(BrokenRule::NoneOf(_))))
                    .then_some(larger)
            };
            *letter = group.iter().find_map(with).ok_or(broken.clone())?;
        }
        Ok(())
    }

    /// Says which rule a letter breaks, if any.
    pub fn check(&self, letter: &Letter) -> Result<(), BrokenRule> {
        for group in self.exclusive.iter().chain(&self.one_of) {
            let mut holding = group.iter().filter(|&&label| letter.contains(label));
            if let Some(first) = holding.next()
                && let Some(second) = holding.find(|&other| other != first)
            {
                return Err(BrokenRule::Both(*first, *second));
            }
        }
        let holds = |label: &LabelId| letter.contains(*label);
        if let Some(&(a, b)) = self.implies.iter().find(|(a, b)| holds(a) && !holds(b)) {
            return Err(BrokenRule::Without(a, b));
        }
        match self.one_of.iter().find(|group| !group.iter().any(holds)) {
            Some(group) => Err(BrokenRule::NoneOf(group.clone())),
            None => Ok(()),
        }
    }
}

impl BrokenRule {
    /// The rule in words, as a clause for a message.
    pub fn describe(&self, formulas: &Formulas) -> String {
        let name = |label: &LabelId| format!("`{}`", formulas.name(*label));
        match self {
            Self::Both(a, b) => format!("{} and {} cannot hold together", name(a), name(b)),
            Self::Without(a, b) => format!("{} cannot hold without {}", name(a), name(b)),
            Self::NoneOf(group) => {
                format!(
                    "one of {} must hold",
                    group.iter().map(name).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }
}
