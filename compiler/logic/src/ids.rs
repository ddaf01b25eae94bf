//! Typed indices into flat vectors, and sets of indices.

use std::sync::Arc;

/// Declares a `u32` index that cannot be mistaken for an index of another kind.
#[macro_export]
macro_rules! typed_id {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident;) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(u32);

        impl $name {
            /// The id of the item at this position.
            $visibility const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The position of the item, for use in tables kept beside it.
            $visibility const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

pub use typed_id;

/// A set of indices. Those under 64 are bits of one word, so the usual set costs no allocation;
/// the others are a shared sorted list, so a large index costs no more than a small one.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IdSet {
    /// Never an empty list, so equal sets are equal values.
    high: Option<Arc<Vec<u32>>>,
    low: u64,
}

impl IdSet {
    /// The set with no index.
    pub const EMPTY: Self = Self { high: None, low: 0 };

    /// The set of one index.
    pub fn single(index: usize) -> Self {
        Self::from_iter([index])
    }

    /// Whether it has no index.
    pub fn is_empty(&self) -> bool {
        self.low == 0 && self.high.is_none()
    }

    /// How many indices it has.
    pub fn len(&self) -> usize {
        self.low.count_ones() as usize + self.high().len()
    }

    /// Roughly the work of one operation on this set.
    pub fn cost(&self) -> usize {
        self.high.as_ref().map_or(1, |list| 8 + list.len())
    }

    /// Whether it has this index.
    pub fn contains(&self, index: usize) -> bool {
        match index {
            0..64 => self.low >> index & 1 != 0,
            _ => self.high().binary_search(&(index as u32)).is_ok(),
        }
    }

    /// The indices, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        ones(self.low).chain(self.high().iter().map(|&index| index as usize))
    }

    /// Whether the other has all of its indices.
    #[inline]
    pub fn is_subset(&self, other: &Self) -> bool {
        self.low & !other.low == 0 && (self.high.is_none() || is_sublist(self.high(), other.high()))
    }

    /// Whether the two share an index.
    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        self.low & other.low != 0 || self.high().iter().any(|&index| other.contains(index as usize))
    }

    /// The indices in either.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        let high = match (&self.high, &other.high) {
            (None, only) | (only, None) => only.clone(),
            (Some(a), Some(b)) => sorted([&a[..], &b[..]].concat()),
        };
        Self { high, low: self.low | other.low }
    }

    /// The indices in both.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Self {
        Self { high: self.high_where(other, true), low: self.low & other.low }
    }

    /// Its indices that the other lacks.
    #[inline]
    pub fn minus(&self, other: &Self) -> Self {
        Self { high: self.high_where(other, false), low: self.low & !other.low }
    }

    /// The union of any number of sets, in one pass.
    pub fn union_of<'a>(sets: impl IntoIterator<Item = &'a Self>) -> Self {
        let (mut low, mut high) = (0, Vec::new());
        for set in sets {
            low |= set.low;
            high.extend_from_slice(set.high());
        }
        Self { high: sorted(high), low }
    }

    #[inline]
    fn high(&self) -> &[u32] {
        self.high.as_deref().map_or(&[], Vec::as_slice)
    }

    #[inline]
    fn high_where(&self, other: &Self, in_other: bool) -> Option<Arc<Vec<u32>>> {
        let list = self.high.as_ref()?.iter().copied();
        let mut others = other.high().iter().peekable();
        let is_kept = |index: &u32| {
            while others.next_if(|&other| other < index).is_some() {}
            (others.peek() == Some(&index)) == in_other
        };
        sorted(list.filter(is_kept).collect())
    }
}

impl FromIterator<usize> for IdSet {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        let (mut low, mut high) = (0, Vec::new());
        for index in indices {
            match index {
                0..64 => low |= 1 << index,
                _ => high.push(index as u32),
            }
        }
        Self { high: sorted(high), low }
    }
}

#[inline]
fn sorted(mut list: Vec<u32>) -> Option<Arc<Vec<u32>>> {
    if list.is_empty() {
        return None;
    }
    // The stable sort merges runs that are already sorted in linear time.
    list.sort();
    list.dedup();
    Some(Arc::new(list))
}

fn is_sublist(short: &[u32], long: &[u32]) -> bool {
    let mut long = long.iter();
    short.len() <= long.len() && short.iter().all(|a| long.find(|&b| b >= a) == Some(a))
}

/// The positions of the bits that are set, in ascending order.
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let position = (word != 0).then_some(word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(position)
    })
}
