//! The ant's curriculum: learn to walk, then explore each maze.

use anyhow::Result;
use ltlc_sim::physics::Physics;
use ltlc_sim::training::{Actions, ActorCritic, Curriculum, Meter, Settings, Stage};
use rand::SeedableRng;
use rand::rngs::SmallRng;

use super::body::{Body, Floor, Integrator, MOTORS};
use super::chase::Chase;
use super::environment::places;
use super::explore::explore;
use super::file::Maze;
use super::high_level::map_name;
use super::low_level::{self, FEATURES};

const ANTS: usize = 128;

const NETWORKS: ActorCritic = ActorCritic {
    actor: (low_level::NAME, &[FEATURES, 128, 128, MOTORS]),
    critic: ("walker_critic", &[FEATURES, 128, 128, 1]),
};

const FIRST_STEPS: Settings = Settings {
    actions: Actions::Controls([0.55, 0.3]),
    discount: 0.97,
    gae_lambda: 0.9,
    horizon: 64,
    epochs: 4,
    minibatch: 1024,
    rate: [1e-3, 3e-4],
};

const POLISH: Settings =
    Settings { actions: Actions::Controls([0.3, 0.22]), rate: [3e-4, 2e-5], ..FIRST_STEPS };

/// Learns the first of `mazes`. A new ant first learns to walk, and then learns the others too.
pub fn train(
    curriculum: &mut Curriculum,
    mazes: &[(&str, Maze)],
    physics: &'static dyn Physics,
) -> Result<()> {
    let mazes = if curriculum.file.is_fine_tuning() {
        &mazes[..1]
    } else {
        learn_to_walk(curriculum, &mazes[0].1, physics)?;
        mazes
    };
    for (index, (name, maze)) in mazes.iter().enumerate() {
        let stage = format!("map {}", index + 1);
        if curriculum.progress(&stage).done < 1.0 {
            let mut rng = curriculum.rng(&stage);
            let meter = Meter::new(&format!("exploring {name}"), 0.0);
            let map = explore(&curriculum.file, maze, physics, &mut rng, &meter)?;
            map.store(&mut curriculum.file, &map_name(maze));
            curriculum.file.add_world(name, map_name(maze));
            curriculum.progress(&stage).done = 1.0;
            curriculum.save()?;
        }
    }
    Ok(())
}

/// Trains the low-level policy: with a cheap integrator on an empty floor, then with the real one,
/// a quarter of the ants bumping into the walls of `maze`.
fn learn_to_walk(
    curriculum: &mut Curriculum,
    maze: &Maze,
    physics: &'static dyn Physics,
) -> Result<()> {
    let in_the_open = |floor: &_, rng: &mut SmallRng| {
        Chase::new(Body::new(Clone::clone(floor)), vec![[0.0; 2]], SmallRng::from_rng(rng))
    };
    let stage = Stage { name: "walking", steps: 8_000_000, share: 0.55 };
    curriculum.run_ppo(&stage, &NETWORKS, FIRST_STEPS, |rng| {
        let floor = Floor::new(physics, &[], Integrator::ImplicitFast);
        Ok((0..ANTS).map(|_| in_the_open(&floor, rng)).collect())
    })?;

    let stage = Stage { name: "walking among walls", steps: 2_000_000, share: 0.4 };
    curriculum.run_ppo(&stage, &NETWORKS, POLISH, |rng| {
        let open = Floor::new(physics, &[], Integrator::Rk4);
        let walled = Floor::new(physics, &maze.walls, Integrator::Rk4);
        let starts = places(maze);
        let ant = |index: usize| match index % 4 {
            0 => Chase::new(Body::new(walled.clone()), starts.clone(), SmallRng::from_rng(rng)),
            _ => in_the_open(&open, rng),
        };
        Ok((0..ANTS).map(ant).collect())
    })
}
