//! The yardstick for the speed of `ltlc exec`: the same ant under random actions, on an empty
//! floor, with no policy and no supervisor. Prints its actions a second.

use std::time::Instant;

use ltlc_runtime::EpisodeRng;
use ltlc_runtime::worlds::maze::body::{Integrator, mjcf};
use mujoco_rs::prelude::MjModel;
use rand::{RngExt, SeedableRng};

const EPISODES: u32 = 20;
const STEPS: u32 = 500;

fn main() -> anyhow::Result<()> {
    let model = MjModel::from_xml_string(&mjcf(&[], Integrator::Rk4))?;
    let (mut ant, mut rng) = (model.make_data(), EpisodeRng::seed_from_u64(0));
    let started = Instant::now();
    for _ in 0..EPISODES {
        ant.reset();
        for _ in 0..STEPS {
            ant.ctrl_mut().fill_with(|| rng.random_range(-1.0..1.0));
            (0..5).for_each(|_| ant.step());
        }
    }
    println!("{}", f64::from(EPISODES * STEPS) / started.elapsed().as_secs_f64());
    Ok(())
}
