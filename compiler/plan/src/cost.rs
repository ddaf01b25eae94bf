//! What moves and routes cost.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};

/// The cost of some moves. Any amount of travel is better than a higher rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cost {
    rank: Rank,
    travel: Millionths,
}

/// Millionths of the unit of [`Costs`](crate::Costs). As integers, equal routes tie exactly.
type Millionths = i64;

/// What stands in the way of some moves, as a weighted count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(i64);

impl Rank {
    const CLEAR: Self = Self(0);
    /// The robot would have to get somewhere without crossing open floor.
    pub const OFF_THE_FLOOR: Self = Self(1);
    /// The goal is out of reach for now.
    pub const OUT_OF_REACH: Self = Self(2);

    pub fn if_so(self, applies: bool) -> Self {
        if applies { self } else { Self::CLEAR }
    }
}

impl Cost {
    pub const ZERO: Self = Self { rank: Rank::CLEAR, travel: 0 };
    /// The least cost above none.
    pub const TIE_BREAK: Self = Self { travel: 1, ..Self::ZERO };
    /// Stands in for the cost of a move that cannot be made; many of them still add up.
    pub const IMPASSABLE: Self = Self { rank: Rank(256), travel: 0 };
    /// More than any sum. Nothing may be added to it.
    pub const MAX: Self = Self { rank: Rank(i64::MAX), travel: 0 };

    /// A cost as [`Costs`](crate::Costs) gives it.
    pub fn of_travel(units: f64) -> Self {
        /// With this bound, a sum over as many moves as a search may make does not overflow.
        const DEAREST: f64 = 1e7;
        Self { travel: (units.clamp(0.0, DEAREST) * 1e6) as Millionths, ..Self::ZERO }
    }

    /// Staying for some steps, which only breaks ties.
    pub fn of_stay(steps: usize) -> Self {
        Self { travel: steps as Millionths, ..Self::ZERO }
    }

    /// Whether nothing stands in the way.
    pub fn is_clear(self) -> bool {
        self.rank == Rank::CLEAR
    }

    /// Whether it is less than the other by more than a thirty-second of that.
    fn is_well_below(self, other: Self) -> bool {
        (32 * self.rank.0, self.travel) < (31 * other.rank.0, other.travel - other.travel / 32)
    }
}

/// What a route costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Price {
    pub(crate) lap: Cost,
    /// Up to and including the first move of the cycle.
    pub(crate) way_on: Cost,
}

impl Price {
    /// Whether a route at this price is to be preferred.
    pub fn beats(self, other: Price) -> bool {
        self.has_cheaper_laps(other) || !other.has_cheaper_laps(self) && self.way_on < other.way_on
    }

    /// Learned costs are not exact, so laps within a few percent of each other count as equal.
    pub fn has_cheaper_laps(self, other: Price) -> bool {
        self.lap.is_well_below(other.lap)
    }
}

impl From<Rank> for Cost {
    fn from(rank: Rank) -> Self {
        Self { rank, travel: 0 }
    }
}

impl Add for Rank {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { rank: self.rank + other.rank, travel: self.travel + other.travel }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { rank: Rank(self.rank.0 - other.rank.0), travel: self.travel - other.travel }
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::ZERO, Add::add)
    }
}
