//! Where the zones and the robot are put at the start of an episode.

use std::f64::consts::TAU;

use anyhow::{Result, anyhow};
use glam::DVec2;
use rand::{Rng, RngExt};

use super::body::Motion;
use super::file::Zones;
use super::terrain::Zone;

/// The draws of one place before the whole layout is started again.
const TRIES: usize = 100;

/// The robot at rest, and the zones.
pub fn lay_out(world: &Zones, rng: &mut impl Rng) -> Result<(Motion, Vec<Zone>)> {
    std::iter::repeat_with(|| attempt(world, rng)).take(10_000).flatten().next().ok_or_else(|| {
        anyhow!("the zones do not fit in this world; use fewer, or a greater `half_width`")
    })
}

fn attempt(world: &Zones, rng: &mut impl Rng) -> Option<(Motion, Vec<Zone>)> {
    let mut taken: Vec<(DVec2, f64)> = Vec::new();
    let mut place = |keep_out: f64| {
        let limit = world.half_width - keep_out;
        let draw = |_| DVec2::from([0; 2].map(|_| rng.random_range(-limit..=limit)));
        let is_free = |p: &DVec2| taken.iter().all(|&(q, other)| p.distance(q) >= keep_out + other);
        let point = (0..TRIES).map(draw).find(is_free)?;
        taken.push((point, keep_out));
        Some(point)
    };
    let position = place(world.robot_keep_out)?;
    let mut zones = Vec::new();
    for (colour, kind) in world.colours.iter().enumerate() {
        for _ in 0..kind.count {
            zones.push(Zone { colour, centre: place(world.keep_out)?, radius: world.radius });
        }
    }

    if let Some(overlap) = world.overlap {
        let first = |colour| zones.iter().position(|zone| zone.colour == colour);
        let (moved, anchor) = (first(overlap.moved)?, zones[first(overlap.fixed)?].centre);
        let draw = |_| anchor + DVec2::from_angle(rng.random_range(0.0..TAU)) * overlap.distance;
        let third = zones.iter().filter(|z| ![overlap.moved, overlap.fixed].contains(&z.colour));
        // The robot reaches 0.16 from its centre, at the corners of its cube.
        let is_clear = |centre: &DVec2| {
            centre.distance(position) > world.radius + 0.16
                && third.clone().all(|zone| zone.centre.distance(*centre) > 2.0 * world.radius)
        };
        zones[moved].centre = (0..TRIES).map(draw).find(is_clear)?;
    }
    Some((Motion { position, heading: rng.random_range(0.0..TAU), ..Motion::default() }, zones))
}
