//! Works out from the observations where the zones are and how the robot moves among them.
//!
//! A zone that has its three lidar bins to itself can be placed exactly, and is remembered. One
//! that shares them with another of its colour is guessed at until the two come apart.

use glam::DVec2;

use super::body::{ACTION_TIME, Motion};
use super::file::Zones;
use super::lidar::{BIN, BINS, Scan, proprioception, read_scan, scan};
use super::terrain::Zone;

/// Two sightings this near each other are of one zone.
const SAME_ZONE: f64 = 0.15;

/// What the robot knows, in a frame whose origin is where it started.
pub struct StateEstimate {
    world: Zones,
    /// The robot.
    pub robot: Motion,
    /// The zones that have been placed exactly, and then those that are guessed.
    pub zones: Vec<Zone>,
    /// How many are exact.
    pub placed: usize,
}

impl StateEstimate {
    /// The estimate for an episode of `world` that has yet to begin.
    pub fn new(world: &Zones) -> StateEstimate {
        StateEstimate {
            world: world.clone(),
            robot: Motion::default(),
            zones: Vec::new(),
            placed: 0,
        }
    }

    /// Forgets the episode.
    pub fn reset(&mut self) {
        *self = StateEstimate::new(&self.world);
    }

    /// Whether every zone has been placed exactly.
    pub fn is_complete(&self) -> bool {
        self.placed == self.world.colours.iter().map(|colour| colour.count).sum::<usize>()
    }

    /// A place from which to see past the nearest zone that may be hiding one of its colour.
    pub fn vantage(&self) -> Option<DVec2> {
        let placed =
            |colour| self.zones[..self.placed].iter().filter(|zone| zone.colour == colour).count();
        let hiding =
            self.zones.iter().filter(|z| placed(z.colour) < self.world.colours[z.colour].count);
        let offsets = hiding.map(|zone| zone.centre - self.robot.position);
        let offset = offsets.min_by(|a, b| a.length().total_cmp(&b.length()))?;
        Some(
            self.robot.position
                + offset
                + offset.perp().normalize_or(DVec2::X) * (self.world.radius + 0.4),
        )
    }

    /// Takes in the observation after one more action.
    pub fn update(&mut self, observation: &[f64]) {
        let sensed = proprioception(&self.world, observation);
        let moved = self.robot.velocity.midpoint(sensed.velocity) * ACTION_TIME;
        self.robot = Motion { position: self.robot.position + moved, ..sensed };

        self.zones.truncate(self.placed);
        let scans: Vec<Scan> = (0..self.world.colours.len())
            .map(|colour| read_scan(&self.world, observation, colour))
            .collect();
        for (colour, scan) in scans.iter().enumerate() {
            self.place(colour, scan);
        }
        self.placed = self.zones.len();
        for (colour, scan) in scans.iter().enumerate() {
            self.guess(colour, scan);
        }
    }

    /// The zone that reads `strength` in `bin`, `fraction` of the way through it.
    fn sighting(&self, colour: usize, bin: usize, fraction: f64, strength: f64) -> Zone {
        let bearing = DVec2::from_angle(self.robot.heading + (bin as f64 + fraction) * BIN);
        let centre = self.robot.position - bearing * strength.ln() * self.world.lidar_range;
        Zone { colour, centre, radius: self.world.radius }
    }

    fn of_colour(&self, colour: usize) -> impl Iterator<Item = &Zone> {
        self.zones.iter().filter(move |zone| zone.colour == colour)
    }

    fn lacks(&self, colour: usize) -> bool {
        self.of_colour(colour).count() < self.world.colours[colour].count
    }

    fn place(&mut self, colour: usize, scan: &Scan) {
        for (bin, &strength) in scan.iter().enumerate() {
            let (before, after) = (scan[(bin + BINS - 1) % BINS], scan[(bin + 1) % BINS]);
            // Its neighbours add up to a zone's own bin, unless another zone shows in them.
            if strength > 0.0 && (before + after - strength).abs() < 1e-7 * strength {
                let seen = self.sighting(colour, bin, after / strength, strength);
                let drift = self
                    .of_colour(colour)
                    .map(|zone| zone.centre - seen.centre)
                    .find(|d| d.length() < SAME_ZONE);
                match drift {
                    Some(drift) => self.robot.position += drift,
                    None if self.lacks(colour) => self.zones.push(seen),
                    None => {}
                }
            }
        }
    }

    /// Explains the strongest bin that the zones so far do not, for as long as one is missing.
    fn guess(&mut self, colour: usize, read: &Scan) {
        while self.lacks(colour) {
            let explained = scan(&self.robot, self.of_colour(colour), self.world.lidar_range);
            let unexplained = (0..BINS).filter(|&bin| read[bin] > explained[bin] * 1.02);
            let Some(bin) = unexplained.max_by(|&a, &b| read[a].total_cmp(&read[b])) else {
                return;
            };
            let beside = |step: usize| read[(bin + step) % BINS] / read[bin];
            let (least, most) = ((1.0 - beside(BINS - 1)).max(0.0), beside(1).min(1.0));
            // Trust the side away from the other zone.
            let fraction = match beside(2).total_cmp(&beside(BINS - 2)) {
                std::cmp::Ordering::Greater => least,
                std::cmp::Ordering::Less => most,
                std::cmp::Ordering::Equal => least.midpoint(most),
            };
            self.zones.push(self.sighting(colour, bin, fraction.clamp(0.001, 0.999), read[bin]));
        }
    }
}
