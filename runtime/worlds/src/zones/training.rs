//! The point robot's curriculum: its low-level policy, and then the published method's skills and
//! values.

use anyhow::Result;
use ltlc_sim::file::fingerprint;
use ltlc_sim::training::{Actions, ActorCritic, Curriculum, Settings, Stage};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::commands::RandomCommands;
use super::file::{Colour, Overlap, Zones};
use super::layout::lay_out;
use super::low_level::{DRIVING, FEATURES, NAMES};
use super::rule;

const ROBOTS: usize = 512;

const NETWORKS: ActorCritic = ActorCritic {
    actor: (NAMES[0], &[FEATURES, 128, 128, 2]),
    critic: (NAMES[1], &[FEATURES, 128, 128, 1]),
};

const ADAPTING: Settings =
    Settings { actions: Actions::Controls([0.3, 0.25]), rate: [2e-4, 2e-5], ..DRIVING };

/// `world` with other counts and sizes, so that one policy serves in worlds that it has not seen.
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
pub fn train(curriculum: &mut Curriculum, named: &[(&str, Zones)]) -> Result<()> {
    let worlds: Vec<Zones> = named.iter().map(|(_, world)| world.clone()).collect();
    lay_out(&worlds[0], &mut curriculum.rng("trial layout"))?;
    let (stage, settings) = match curriculum.file.is_fine_tuning() {
        false => (Stage { name: "driving", steps: 40_000_000, share: 0.8 }, DRIVING),
        true => (Stage { name: "adapting", steps: 4_000_000, share: 1.0 }, ADAPTING),
    };
    curriculum.run_ppo(&stage, &NETWORKS, settings, |rng| {
        let robot = |_| {
            let mut own = worlds.clone();
            own.extend([worlds[0].clone(), variation(&worlds[0], rng), variation(&worlds[0], rng)]);
            RandomCommands::new(own, SmallRng::from_rng(rng))
        };
        Ok((0..ROBOTS).map(robot).collect())
    })?;
    if !curriculum.file.is_fine_tuning() {
        rule::train(curriculum, &worlds)?;
    }
    for (name, world) in named {
        let sizes = [world.radius, world.keep_out, world.half_width];
        curriculum.file.add_world(name, fingerprint(sizes.into_iter().flat_map(f64::to_le_bytes)));
    }
    Ok(())
}
