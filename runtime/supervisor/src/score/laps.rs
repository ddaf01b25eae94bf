//! Counts laps, from the labels and the formula alone.
//!
//! A lap is a stretch in which the labels change and a recurring goal is fulfilled, and which
//! satisfies the spec if it is repeated for ever. Laps follow each other without a gap, and each
//! fulfils the goals of the first in the same order. The first may start at any change of the labels,
//! so several series of laps are followed at once, one for each order, and the longest counts.

use std::cmp::Reverse;

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;

use super::rules::{Progression, Rules};
use super::stretches::{Mask, Stretches};

/// The most series that are in their first lap at once, and the most that are past it.
const MAX_BEGINNING: usize = 24;
const MAX_LAPPING: usize = Mask::BITS as usize - MAX_BEGINNING;
/// A series is the first to be given up once this many first laps in a row fit in its present one.
const STALE: u64 = 3;

/// Laps that follow each other, and the stretch since the last of them.
#[derive(Clone, Debug)]
struct Series {
    stretch: Mask,
    /// The first step of the stretch.
    start: u64,
    laps: u64,
    longest: u64,
    /// The goals in the order in which the first lap first fulfils them, each with its rank. Those
    /// of one step share a rank.
    order: Vec<(usize, usize)>,
    /// How much of the order the stretch has fulfilled, and the step at which its present rank came up.
    matched: usize,
    rank_since: u64,
    /// The value of [`Laps::generation`] at `start`.
    generation: u64,
}

impl Series {
    /// Takes note of the goals that step `now` fulfils. `last` has the step after the one at which
    /// each was fulfilled before.
    fn fulfil(&mut self, goals: &[usize], last: &[u64], now: u64) {
        if self.laps == 0 {
            let rank = self.order.len();
            let new = goals.iter().filter(|&&goal| last[goal] <= self.start);
            self.order.extend(new.map(|&goal| (goal, rank)));
            self.matched = self.order.len();
            return;
        }
        while let Some(&(goal, rank)) = self.order.get(self.matched)
            && (last[goal] > self.rank_since || goals.contains(&goal))
        {
            self.matched += 1;
            if self.order.get(self.matched).is_some_and(|next| next.1 != rank) {
                self.rank_since = now;
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Laps {
    stretches: Stretches,
    /// Oldest first.
    series: Vec<Series>,
    /// For each goal, the step after the one that last fulfilled it.
    last_fulfilled: Vec<u64>,
    /// The last step at which the labels changed.
    changed_at: u64,
    /// The stretches that start with the next step.
    due: Mask,
    /// A clock that ticks with first laps, one after another.
    generation: u64,
    pub count: u64,
    /// Whether some goal has been fulfilled more than once.
    pub has_recurred: bool,
}

impl Laps {
    pub fn new(progression: &mut Progression) -> Laps {
        Laps {
            stretches: Stretches::new(progression),
            series: Vec::new(),
            last_fulfilled: vec![0; progression.shape.goals.len()],
            changed_at: 0,
            due: 0,
            generation: 0,
            count: 0,
            has_recurred: false,
        }
    }

    /// Reads step `now`, with its letter if that is new, after `rules` has.
    pub fn observe(
        &mut self,
        progression: &mut Progression,
        rules: &Rules,
        new: Option<&Letter>,
        fulfilled: &[usize],
        now: u64,
    ) -> Result<(), OverBudget> {
        if new.is_none() && self.due == 0 && !self.stretches.is_moving && !rules.has_moved {
            return Ok(());
        }
        let mut begun = std::mem::take(&mut self.due);
        if new.is_some() {
            begun |= self.begin(now);
            self.changed_at = now;
        }
        self.stretches.observe(progression, new, self.followed() & !begun, begun)?;
        if !fulfilled.is_empty() {
            self.series.iter_mut().for_each(|it| it.fulfil(fulfilled, &self.last_fulfilled, now));
        }
        for &goal in fulfilled {
            self.has_recurred |= std::mem::replace(&mut self.last_fulfilled[goal], now + 1) > 0;
        }

        let slipped = self.stretches.slipped(&progression.shape, rules);
        self.series.retain(|series| series.stretch & slipped == 0);
        let is_ready = |series: &&Series| {
            series.start < self.changed_at && series.matched == series.order.len().max(1)
        };
        let ready = self.series.iter().filter(is_ready).fold(0, |all, it| all | it.stretch);
        if ready != 0 {
            self.finish(ready & self.stretches.satisfying(&progression.shape, rules), now);
        }
        self.count = self.series.iter().map(|series| series.laps).max().unwrap_or(0);
        Ok(())
    }

    /// Whether, at step `now`, the last lap ended no longer ago than twice the longest.
    pub fn are_going_on(&self, now: u64) -> bool {
        let mut lapping = self.series.iter().filter(|it| it.laps >= self.count.clamp(1, 2));
        lapping.any(|series| now + 1 - series.start <= 2 * series.longest)
    }

    fn followed(&self) -> Mask {
        self.series.iter().fold(0, |all, series| all | series.stretch)
    }

    /// Starts a series at step `now` if there is room, and returns its stretch.
    fn begin(&mut self, now: u64) -> Mask {
        let beginning = |all: &[Series]| all.iter().filter(|series| series.laps == 0).count();
        if beginning(&self.series) >= MAX_BEGINNING {
            let is_repeat = |&index: &usize| {
                let new = &self.series[index];
                let is_twin = |old: &Series| {
                    (old.laps, &old.order) == (0, &new.order)
                        && self.stretches.are_alike(old.stretch | new.stretch)
                };
                new.laps == 0 && self.series[..index].iter().any(is_twin)
            };
            let Some(repeat) = (0..self.series.len()).rev().find(is_repeat) else { return 0 };
            self.series.remove(repeat);
        }
        let stretch = 1 << self.followed().trailing_ones();
        self.series.push(Series {
            stretch,
            start: now,
            laps: 0,
            longest: 0,
            order: Vec::new(),
            matched: 0,
            rank_since: now,
            generation: self.generation,
        });
        stretch
    }

    /// Ends a lap at step `now` for each of these stretches.
    fn finish(&mut self, stretches: Mask, now: u64) {
        let mut index = 0;
        while let Some(series) = self.series.get(index) {
            if series.stretch & stretches != 0 {
                if series.laps == 0 {
                    self.generation += u64::from(series.generation == self.generation);
                    // It could never catch up with one that has the same order.
                    if self.series.iter().any(|it| it.laps > 0 && it.order == series.order) {
                        self.series.remove(index);
                        continue;
                    }
                }
                let series = &mut self.series[index];
                series.laps += 1;
                series.longest = series.longest.max(now + 1 - series.start);
                (series.start, series.rank_since, series.matched) = (now + 1, now + 1, 0);
                series.generation = self.generation;
                self.due |= series.stretch;
            }
            index += 1;
        }
        while self.series.iter().filter(|series| series.laps > 0).count() > MAX_LAPPING {
            let lapping = || self.series.iter().enumerate().filter(|(_, series)| series.laps > 0);
            let leader = lapping().min_by_key(|(_, it)| (Reverse(it.laps), it.start));
            let others = lapping().filter(|(index, _)| Some(*index) != leader.map(|it| it.0));
            let is_stale = |series: &Series| series.generation + STALE <= self.generation;
            let worst = others.max_by_key(|(_, it)| (is_stale(it), Reverse(it.laps), it.start));
            let Some((worst, _)) = worst else { break };
            self.due &= !self.series.remove(worst).stretch;
        }
    }
}
