//! The ant's course: learn to walk, then explore each maze.

use anyhow::Result;
use ltlc_worlds::Maze;
use rand::SeedableRng;
use rand::rngs::SmallRng;

use super::body::{Body, Floor, Integrator, MOTORS};
use super::chase::Chase;
use super::explore::explore;
use super::maze::places;
use super::pilot::map_name;
use super::walker::{self, FEATURES};
use crate::learn::course::{Course, Lesson, Meter, Pupil};
use crate::learn::ppo::{Actions, Settings};

const ANTS: usize = 128;

const PUPIL: Pupil = Pupil {
    actor: (walker::NAME, &[FEATURES, 128, 128, MOTORS]),
    critic: ("walker_critic", &[FEATURES, 128, 128, 1]),
};

const FIRST_STEPS: Settings = Settings {
    actions: Actions::Controls([0.55, 0.3]),
    discount: 0.97,
    lookahead: 0.9,
    horizon: 64,
    epochs: 4,
    minibatch: 1024,
    rate: [1e-3, 3e-4],
};

const POLISH: Settings =
    Settings { actions: Actions::Controls([0.3, 0.22]), rate: [3e-4, 2e-5], ..FIRST_STEPS };

/// Learns the first of `mazes`. A new walker is trained first, and then learns the others too.
pub fn train(course: &mut Course, mazes: &[(&str, &Maze)]) -> Result<()> {
    if !course.is_sequel() {
        learn_to_walk(course, mazes[0].1)?;
    }
    for (index, &(name, maze)) in
        mazes.iter().enumerate().take(if course.is_sequel() { 1 } else { mazes.len() })
    {
        let lesson = format!("map {}", index + 1);
        if course.progress(&lesson).done < 1.0 {
            let mut rng = course.rng(&lesson);
            let map = explore(
                &course.file,
                maze,
                &mut rng,
                &Meter::new(&format!("exploring {name}"), 0.0),
            )?;
            map.store(&mut course.file, &map_name(maze));
            course.file.add_world(name, map_name(maze));
            course.progress(&lesson).done = 1.0;
            course.save()?;
        }
    }
    Ok(())
}

/// Trains the walker: with a cheap integrator on an empty floor, then with the real one, a quarter
/// of the ants bumping into the walls of `maze`.
fn learn_to_walk(course: &mut Course, maze: &Maze) -> Result<()> {
    let in_the_open = |floor: &_, rng: &mut SmallRng| {
        Chase::new(Body::new(Clone::clone(floor)), vec![[0.0; 2]], SmallRng::from_rng(rng))
    };
    let lesson = Lesson { name: "walking", steps: 8_000_000, share: 0.55 };
    course.practise(&lesson, &PUPIL, FIRST_STEPS, |rng| {
        let floor = Floor::new(&[], Integrator::ImplicitFast);
        Ok((0..ANTS).map(|_| in_the_open(&floor, rng)).collect())
    })?;

    let lesson = Lesson { name: "walking among walls", steps: 2_000_000, share: 0.4 };
    course.practise(&lesson, &PUPIL, POLISH, |rng| {
        let open = Floor::new(&[], Integrator::Rk4);
        let walled = Floor::new(&maze.walls, Integrator::Rk4);
        let starts = places(maze);
        let ant = |index: usize| match index % 4 {
            0 => Chase::new(Body::new(walled.clone()), starts.clone(), SmallRng::from_rng(rng)),
            _ => in_the_open(&open, rng),
        };
        Ok((0..ANTS).map(ant).collect())
    })
}
