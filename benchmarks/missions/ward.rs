//! The hospital of hospital.ltl: a floor, a robot that moves a unit a second, and its inputs.

use std::collections::VecDeque;

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// Each place, and where it lies on the one way through the building. A `doorway` and a `lift`
/// part the wings, and the `nursery` lies on the way to the last.
pub const PLACES: [(&str, i32); 14] = [
    ("kitchen", 0),
    ("stores", 22),
    ("dock", 40),
    ("pharmacy", 55),
    ("doorway", 70),
    ("muster", 84),
    ("lab", 97),
    ("ward_a", 120),
    ("theatre", 136),
    ("lift", 150),
    ("ward_c", 163),
    ("icu", 178),
    ("nursery", 190),
    ("ward_b", 204),
];
/// Each item, with where it is fetched and where it goes. The first is the urgent one.
pub const JOBS: [(&str, &str, &str); 5] = [
    ("blood", "lab", "icu"),
    ("meds", "pharmacy", "ward_a"),
    ("sample", "ward_b", "lab"),
    ("linen", "stores", "ward_c"),
    ("meal", "kitchen", "theatre"),
];
const GATES: [&str; 3] = ["doorway", "lift", "nursery"];
pub const SHIFT: u32 = 8 * 3600;
const DEADLINE: u32 = 300;

pub fn at(name: &str) -> i32 {
    PLACES.iter().find(|place| place.0 == name).expect("a place").1
}

/// What the robot is told to do for a second.
#[derive(Default)]
pub struct Command {
    pub target: Option<i32>,
    /// The item to have in hand, as soon as that is possible where it is.
    pub item: Option<usize>,
}

/// What a shift came to.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub deliveries: u32,
    /// The seconds from each order to its delivery, or to the end of the shift.
    pub waited: u64,
    pub orders: u32,
    pub urgent: u32,
    pub late: u32,
    pub flat: u32,
    /// The alarms at whose first step the robot was not told to go to the muster point.
    pub slow_starts: u32,
    /// The steps that broke a rule other than the deadline.
    pub breaches: u32,
}

pub struct Ward {
    pub now: u32,
    pub here: i32,
    pub battery: f64,
    /// The job in hand, and when it was ordered.
    pub carried: Option<(usize, u32)>,
    pub queues: [VecDeque<u32>; 5],
    /// The steps at which each gate last shut and will open, and the same for the alarm.
    shut: [(u32, u32); 4],
    pub tally: Tally,
    orders_a_second: f64,
    is_unkind: bool,
    rng: SmallRng,
}

impl Ward {
    pub fn new(seed: u64, orders: u32, is_unkind: bool) -> Ward {
        Ward {
            now: 0,
            here: at("dock"),
            battery: 100.0,
            carried: None,
            queues: Default::default(),
            shut: [(0, 0); 4],
            tally: Tally::default(),
            orders_a_second: f64::from(orders) / f64::from(SHIFT),
            is_unkind,
            rng: SmallRng::seed_from_u64(seed),
        }
    }

    pub fn is_shut(&self, gate: usize) -> bool {
        self.now < self.shut[gate].1
    }

    pub fn has_fire(&self) -> bool {
        self.is_shut(3)
    }

    pub fn alarm_begins(&self) -> bool {
        self.has_fire() && self.shut[3].0 == self.now
    }

    pub fn place(&self) -> Option<&'static str> {
        PLACES.iter().find(|place| place.1 == self.here).map(|place| place.0)
    }

    fn is_barred(&self, position: i32) -> bool {
        (0..3).any(|gate| self.is_shut(gate) && at(GATES[gate]) == position)
    }

    /// One second. The robot waits at a shut gate, and steps out of one that shuts on it.
    pub fn step(&mut self, Command { target, item }: Command) {
        let mut next = self.here + (target.unwrap_or(self.here) - self.here).signum();
        match self.carried {
            Some((job, ordered)) if item != Some(job) && self.place() == Some(JOBS[job].2) => {
                (self.carried, next) = (None, self.here);
                self.tally.deliveries += 1;
                self.close(job, ordered);
            }
            None if let Some(job) = item.filter(|&job| self.place() == Some(JOBS[job].1)) => {
                // With no order there is nothing to pick up.
                (self.carried, next) =
                    (self.queues[job].pop_front().map(|ordered| (job, ordered)), self.here);
            }
            _ => {}
        }
        if self.is_barred(next) {
            next = self.here + i32::from(next == self.here);
        }
        let drain = if next == self.here { 0.002 } else { 0.012 };
        self.battery = if next == at("dock") {
            (self.battery + 0.12).min(100.0)
        } else {
            self.battery - drain
        };
        self.tally.flat += u32::from(self.battery <= 0.0);
        (self.here, self.now) = (next, self.now + 1);
        self.happen();
    }

    /// The inputs. Unkind ones shut a gate just as the robot comes to it, and raise the alarm as it
    /// is about to deliver. The same seed draws the same numbers, whatever the robot does.
    fn happen(&mut self) {
        let (is_ordered, job) =
            (self.rng.random_bool(self.orders_a_second), self.rng.random_range(0..5));
        if is_ordered {
            self.queues[job].push_back(self.now);
        }
        for gate in 0..4 {
            let (chance, longest) =
                [(1.0 / 900.0, 120), (1.0 / 600.0, 90), (1.0 / 3600.0, 300), (1.0 / 10_000.0, 300)]
                    [gate];
            let (luck, seconds) = (self.rng.random::<f64>(), self.rng.random_range(10..=longest));
            let spot = GATES.get(gate).copied().or(self.carried.map(|(job, _)| JOBS[job].2));
            let is_near = spot.is_some_and(|spot| (at(spot) - self.here).abs() <= 3);
            let chance = if self.is_unkind && is_near { 50.0 * chance } else { chance };
            if luck < chance && self.now > self.shut[gate].1 + 5 {
                self.shut[gate] = (self.now, self.now + seconds);
            }
        }
    }

    fn close(&mut self, job: usize, ordered: u32) {
        self.tally.orders += 1;
        self.tally.waited += u64::from(self.now - ordered);
        self.tally.urgent += u32::from(job == 0);
        self.tally.late += u32::from(job == 0 && self.now - ordered > DEADLINE);
    }

    /// The tally, with the orders that are still open.
    pub fn finish(mut self) -> Tally {
        let queues = std::mem::take(&mut self.queues).into_iter().enumerate();
        let open =
            queues.flat_map(|(job, queue)| queue.into_iter().map(move |ordered| (job, ordered)));
        open.chain(self.carried).for_each(|(job, ordered)| self.close(job, ordered));
        self.tally
    }
}
