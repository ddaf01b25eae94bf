//! What the ant's low-level policy trains on: chase a target that jumps about, stop when you reach
//! it, and never fall.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use ltlc_compiler::world::Point;
use ltlc_sim::training::{Status, TrainingEnvironment, Transition};
use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use super::body::{ACTION_TIME, Body, POSITIONS};
use super::low_level::{FAR, View, position, uprightness};

/// The speed to walk at, in metres a second. The ant can go faster, but falls more.
const PACE: f64 = 2.4;
/// Brings the reward to come near 1.
const REWARD_SCALE: f64 = 0.03;
const FALL_PENALTY: f64 = 30.0;
/// Tilted this far, the ant counts as fallen.
const FALLEN: f64 = 0.4;

/// An ant, and the target that it is after.
pub struct Chase {
    body: Body,
    starts: Vec<Point>,
    rng: SmallRng,
    target: DVec2,
    bearing: f64,
    view: View,
    /// The steps until the target jumps.
    patience: u32,
    /// The steps in a row without headway.
    stalled: u32,
}

impl Chase {
    /// A chase for `body`, which begins each time at one of `starts`.
    pub fn new(body: Body, starts: Vec<Point>, rng: SmallRng) -> Chase {
        let (target, view) = (DVec2::ZERO, View::default());
        let mut chase =
            Chase { body, starts, rng, target, bearing: 0.0, view, patience: 0, stalled: 0 };
        chase.restart();
        chase
    }

    fn restart(&mut self) {
        let start = *self.starts.choose(&mut self.rng).expect("there is a start");
        self.body.reset(start, &mut self.rng);
        self.bearing = self.rng.random_range(0.0..TAU);
        self.jump();
    }

    /// Moves the target as a route would: mostly a bend, at times a sharp turn or a halt.
    fn jump(&mut self) {
        let rng = &mut self.rng;
        let (turn, distance, patience) = match rng.random_range(0..10) {
            0..5 => (0.7, 10.0, 3..15),
            5..9 => (PI, 10.0, 8..30),
            _ => (PI, rng.random_range(0.0..3.0), 20..50),
        };
        self.bearing += rng.random_range(-turn..turn);
        self.target = position(&self.body.state) + DVec2::from_angle(self.bearing) * distance;
        self.patience = rng.random_range(patience);
        self.stalled = 0;
    }
}

impl TrainingEnvironment for Chase {
    fn observe(&mut self, features: &mut Vec<f32>) {
        self.view = View::observe(&self.body.state, self.target, features);
    }

    fn step(&mut self, outputs: &[f32]) -> Transition {
        // An occasional shove teaches it to catch itself from stumbles that walking seldom causes.
        if self.rng.random_bool(0.01) {
            for velocity in &mut self.body.state[POSITIONS..POSITIONS + 6] {
                *velocity += self.rng.random_range(-1.5..1.5);
            }
        }
        let before = position(&self.body.state);
        let action = self.view.action(outputs);
        self.body.act(&action);

        let wanted = (self.target - before).clamp_length_max(FAR) / FAR;
        let velocity = (position(&self.body.state) - before) / (ACTION_TIME * PACE);
        let upright = uprightness(&self.body.state);
        let effort: f64 = action.iter().map(|command| command * command).sum();
        let mut reward = 1.0 - velocity.distance(wanted) - 2.0 * (1.0 - upright) - 0.005 * effort;

        self.patience -= 1;
        let blocked = wanted.length() > 0.9 && velocity.dot(wanted) < 0.2;
        self.stalled = if blocked { self.stalled + 1 } else { 0 };
        let mut status = Status::Running;
        if upright < FALLEN {
            reward -= FALL_PENALTY;
            status = Status::Terminated;
        } else if self.rng.random_bool(0.003) {
            status = Status::Truncated;
        }
        if status != Status::Running {
            self.restart();
        } else if self.patience == 0 || self.stalled > 12 {
            self.jump();
        }
        Transition { reward: (reward * REWARD_SCALE) as f32, status }
    }
}
