//! The picker: PPO over the four skills, rewarded for reaching one colour. Its critic is V.

use anyhow::Result;
use glam::DVec2;
use ltlc_sim::file::PolicyFile;
use ltlc_sim::training::{
    Actions, ActorCritic, Curriculum, Settings, Stage, Status, TrainingEnvironment, Transition,
};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::skills::Skills;
use crate::zones::body::{Motion, REPEAT};
use crate::zones::file::Zones;
use crate::zones::layout::lay_out;
use crate::zones::lidar::{BIN, BINS, Scan, scan};
use crate::zones::low_level::DRIVING;
use crate::zones::terrain::Zone;

pub const SKILLS: usize = 4;
pub const FEATURES: usize = BINS + 5;
pub const NAME: &str = "picker";
pub const V: &str = "picker_v";
/// The paper's 0.998 a step, for a skill that is kept up for [`REPEAT`] steps.
pub const DISCOUNT: f32 = 0.992;

/// What the picker sees of one colour: its lidar, turned to face along +x as the skills do, and how
/// the robot moves.
pub fn features(world: &Zones, robot: &Motion, scan: &Scan) -> Vec<f32> {
    let turn = (-robot.heading / BIN).rem_euclid(BINS as f64);
    let at = |bin: usize| scan[(bin + turn as usize) % BINS].powf(world.lidar_range / 2.0);
    let lidar =
        (0..BINS).map(|bin| 3.0 * (at(bin) * (1.0 - turn.fract()) + at(bin + 1) * turn.fract()));
    // It drives backward as well as forward, so only the line of its heading matters.
    let motion = [robot.velocity, DVec2::from_angle(2.0 * robot.heading)].map(<[f64; 2]>::from);
    lidar
        .chain(motion.concat())
        .chain([world.radius * 5.0 - 1.7])
        .map(|value| value as f32)
        .collect()
}

/// The skills from the best to the worst.
pub fn ranked(q: &[f32]) -> [usize; SKILLS] {
    let mut skills = [0, 1, 2, 3];
    skills.sort_by(|&a, &b| q[b].total_cmp(&q[a]));
    skills
}

/// Reach a colour, then another.
pub struct ReachTask {
    worlds: Vec<Zones>,
    skills: Skills,
    pub rng: SmallRng,
    world: Zones,
    robot: Motion,
    zones: Vec<Zone>,
    pub colour: usize,
    steps: usize,
}

impl ReachTask {
    /// `count` of them, with the skills in `file`.
    pub fn set(
        file: &PolicyFile,
        worlds: &[Zones],
        count: usize,
        rng: &mut SmallRng,
    ) -> Result<Vec<ReachTask>> {
        let task = |_| {
            let mut task = ReachTask {
                worlds: worlds.to_vec(),
                skills: Skills::load(file)?,
                rng: SmallRng::from_rng(rng),
                world: worlds[0].clone(),
                robot: Motion::default(),
                zones: Vec::new(),
                colour: 0,
                steps: 0,
            };
            task.restart();
            Ok(task)
        };
        (0..count).map(task).collect()
    }

    /// Draws the next goal: half the time from where the robot is, as in a chain of goals.
    pub fn restart(&mut self) {
        while self.zones.is_empty() || self.steps > 150 || self.rng.random_bool(0.5) {
            let world = self.worlds.choose(&mut self.rng).expect("there is a world");
            if let Ok(layout) = lay_out(world, &mut self.rng) {
                (self.world, (self.robot, self.zones)) = (world.clone(), layout);
                break;
            }
        }
        (self.colour, self.steps) = (self.any_colour(), 0);
    }

    pub fn any_colour(&mut self) -> usize {
        self.rng.random_range(0..self.world.colours.len())
    }

    pub fn features(&self, colour: usize) -> Vec<f32> {
        let zones = self.zones.iter().filter(|zone| zone.colour == colour);
        features(&self.world, &self.robot, &scan(&self.robot, zones, self.world.lidar_range))
    }

    /// Keeps up `skill` for a few steps.
    pub fn advance(&mut self, skill: usize) -> Status {
        let action = self.skills.act(&self.robot, skill);
        self.steps += 1;
        for _ in 0..REPEAT {
            self.robot.act(action);
            if self.zones.iter().any(|z| z.colour == self.colour && z.contains(self.robot.position))
            {
                return Status::Terminated;
            }
        }
        if self.steps > 150 { Status::Truncated } else { Status::Running }
    }
}

impl TrainingEnvironment for ReachTask {
    fn observe(&mut self, features: &mut Vec<f32>) {
        features.extend(self.features(self.colour));
    }

    fn step(&mut self, choice: &[f32]) -> Transition {
        let status = self.advance(choice[0] as usize);
        if status != Status::Running {
            self.restart();
        }
        Transition { reward: f32::from(status == Status::Terminated), status }
    }
}

pub fn train(curriculum: &mut Curriculum, worlds: &[Zones]) -> Result<()> {
    let stage = Stage { name: "picking skills", steps: 3_000_000, share: 0.12 };
    let networks = ActorCritic {
        actor: (NAME, &[FEATURES, 64, 64, SKILLS]),
        critic: (V, &[FEATURES, 64, 64, 1]),
    };
    let settings = Settings {
        actions: Actions::Choice([0.01, 0.001]),
        discount: DISCOUNT,
        epochs: 4,
        ..DRIVING
    };
    let file = curriculum.file.clone();
    curriculum.run_ppo(&stage, &networks, settings, |rng| ReachTask::set(&file, worlds, 256, rng))
}
