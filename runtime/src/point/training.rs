//! The point robot's course: the driver, and then the published method's skills and values.

use anyhow::Result;
use ltlc_worlds::{Colour, Overlap, Zones};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::driver::{self, FEATURES};
use super::errands::Errands;
use super::layout::lay_out;
use super::rule;
use crate::file::fingerprint;
use crate::learn::course::{Course, Lesson, Pupil};
use crate::learn::ppo::{Actions, Settings};

const ROBOTS: usize = 512;

const DRIVER: Pupil = Pupil {
    actor: (driver::NAMES[0], &[FEATURES, 128, 128, 2]),
    critic: (driver::NAMES[1], &[FEATURES, 128, 128, 1]),
};

pub const DRIVING: Settings = Settings {
    actions: Actions::Controls([0.6, 0.25]),
    discount: 0.995,
    lookahead: 0.85,
    horizon: 32,
    epochs: 2,
    minibatch: 1024,
    rate: [1e-3, 2e-5],
};

const ADAPTING: Settings =
    Settings { actions: Actions::Controls([0.3, 0.25]), rate: [2e-4, 2e-5], ..DRIVING };

/// `world` with other counts and sizes, so that one driver serves in worlds that it has not seen.
fn variation(world: &Zones, rng: &mut SmallRng) -> Zones {
    let radius = rng.random_range(0.12..0.8);
    let keep_out = radius + rng.random_range(0.1..0.3);
    let colour = |_| Colour { label: String::new(), count: rng.random_range(1..=4) };
    let colours: Vec<_> = (0..4).map(colour).collect();
    let zones: usize = colours.iter().map(|colour| colour.count).sum();
    Zones {
        half_width: keep_out * (zones as f64 + 1.0).sqrt() * rng.random_range(1.5..2.2) + 0.4,
        overlap: rng.random_bool(0.4).then(|| Overlap {
            moved: 0,
            fixed: 1,
            distance: radius * rng.random_range(0.6..1.4),
        }),
        colours,
        radius,
        keep_out,
        ..world.clone()
    }
}

/// Trains for the first of `named`, and for the rest of them alongside.
pub fn train(course: &mut Course, named: &[(&str, &Zones)]) -> Result<()> {
    let worlds: Vec<Zones> = named.iter().map(|&(_, world)| world.clone()).collect();
    lay_out(&worlds[0], &mut course.rng("trial layout"))?;
    let (lesson, settings) = match course.is_sequel() {
        false => (Lesson { name: "driving", steps: 40_000_000, share: 0.8 }, DRIVING),
        true => (Lesson { name: "adapting", steps: 4_000_000, share: 1.0 }, ADAPTING),
    };
    course.practise(&lesson, &DRIVER, settings, |rng| {
        let robot = |_| {
            let mut own = worlds.clone();
            own.extend([worlds[0].clone(), variation(&worlds[0], rng), variation(&worlds[0], rng)]);
            Errands::new(own, SmallRng::from_rng(rng))
        };
        Ok((0..ROBOTS).map(robot).collect())
    })?;
    if !course.is_sequel() {
        rule::train(course, &worlds)?;
    }
    for (name, world) in named {
        let sizes = [world.radius, world.keep_out, world.half_width];
        course.file.add_world(name, fingerprint(sizes.into_iter().flat_map(f64::to_le_bytes)));
    }
    Ok(())
}
