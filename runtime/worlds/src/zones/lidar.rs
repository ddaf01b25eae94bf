//! The lidar, and the layout of the whole observation.

use std::f64::consts::TAU;

use glam::DVec2;

use super::body::Motion;
use super::file::{Reading, Zones};
use super::terrain::Zone;

/// The number of bins, counter-clockwise from the robot's heading.
pub const BINS: usize = 16;
/// The angle of one.
pub const BIN: f64 = TAU / BINS as f64;

/// What the lidar reads for one colour.
pub type Scan = [f64; BINS];

/// What the lidar of `robot` reads for the zones of one colour. Each shows in its own bin, and is
/// shared between the two beside it according to where in that bin it lies.
pub fn scan<'a>(robot: &Motion, zones: impl Iterator<Item = &'a Zone>, lidar_range: f64) -> Scan {
    let (mut scan, to_body) = (Scan::default(), DVec2::from_angle(-robot.heading));
    for offset in zones.map(|zone| to_body.rotate(zone.centre - robot.position)) {
        let strength = (-offset.length() / lidar_range).exp();
        let place = offset.to_angle().rem_euclid(TAU) / BIN;
        for (step, share) in [(0, 1.0), (1, place.fract()), (BINS - 1, 1.0 - place.fract())] {
            let bin = &mut scan[(place as usize + step) % BINS];
            *bin = bin.max(share * strength);
        }
    }
    scan
}

/// The scan for one colour in an `observation` of `world`.
pub fn read_scan(world: &Zones, observation: &[f64], colour: usize) -> Scan {
    part(world, observation, Reading::Lidar(colour)).try_into().expect("a lidar's part is a scan")
}

/// The robot's heading and velocity, from its compass and its velocimeter.
pub fn proprioception(world: &Zones, observation: &[f64]) -> Motion {
    let read = |reading| DVec2::from_slice(part(world, observation, reading));
    let field = read(Reading::Magnetometer);
    let heading = f64::atan2(-field.x, -field.y);
    let velocity = DVec2::from_angle(heading).rotate(read(Reading::Velocimeter));
    Motion { heading, velocity, ..Motion::default() }
}

/// The part of an `observation` of `world` that is `reading`.
fn part<'a>(world: &Zones, observation: &'a [f64], reading: Reading) -> &'a [f64] {
    let width = |reading: &Reading| match reading {
        Reading::Lidar(_) => BINS,
        Reading::Walls => 4,
        _ => 3,
    };
    let before = world.observation.iter().take_while(|&&other| other != reading);
    &observation[before.map(width).sum()..][..width(&reading)]
}
