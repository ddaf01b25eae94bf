//! The four skills: move along +x, +y, −x or −y. They are one network, turned to face each way.

use std::f64::consts::{FRAC_PI_2, TAU};

use anyhow::Result;
use glam::DVec2;
use ltlc_sim::Network;
use ltlc_sim::file::PolicyFile;
use ltlc_sim::training::{
    Actions, ActorCritic, Curriculum, Settings, Stage, Status, TrainingEnvironment, Transition,
};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use crate::zones::body::{Motion, REPEAT, TOP_SPEED};
use crate::zones::low_level::{DRIVING, View};

const NAME: &str = "skill";
const FEATURES: usize = 4;

fn axis(skill: usize) -> DVec2 {
    DVec2::from_angle(skill as f64 * FRAC_PI_2)
}

fn observe(robot: &Motion, skill: usize, features: &mut Vec<f32>) -> View {
    let view = View::along(axis(skill), robot);
    let seen = [view.seen(robot.velocity), view.facing];
    features.extend(seen.iter().flat_map(|vector| vector.as_vec2().to_array()));
    view
}

/// The trained skills.
pub struct Skills(Network);

impl Skills {
    pub fn load(file: &PolicyFile) -> Result<Skills> {
        Network::load(file, NAME, FEATURES, 2).map(Skills)
    }

    pub fn act(&self, robot: &Motion, skill: usize) -> [f64; 2] {
        let mut features = Vec::new();
        observe(robot, skill, &mut features).action(&self.0.run(&features))
    }
}

/// Move along an axis, which changes now and then.
struct SkillTask {
    robot: Motion,
    skill: usize,
    view: View,
    rng: SmallRng,
}

impl TrainingEnvironment for SkillTask {
    fn observe(&mut self, features: &mut Vec<f32>) {
        self.view = observe(&self.robot, self.skill, features);
    }

    fn step(&mut self, outputs: &[f32]) -> Transition {
        (0..REPEAT).for_each(|_| self.robot.act(self.view.action(outputs)));
        let reward = -0.05 * (self.robot.velocity / TOP_SPEED).distance(axis(self.skill)) as f32;
        if self.rng.random_bool(0.06) {
            self.skill = self.rng.random_range(0..4);
            return Transition { reward, status: Status::Truncated };
        }
        Transition { reward, status: Status::Running }
    }
}

pub fn train(curriculum: &mut Curriculum) -> Result<()> {
    let stage = Stage { name: "direction skills", steps: 1_000_000, share: 0.02 };
    let networks = ActorCritic {
        actor: (NAME, &[FEATURES, 32, 32, 2]),
        critic: ("skill_critic", &[FEATURES, 32, 32, 1]),
    };
    let settings = Settings { actions: Actions::Controls([0.6, 0.3]), discount: 0.92, ..DRIVING };
    curriculum.run_ppo(&stage, &networks, settings, |rng| {
        let task = |skill: usize| {
            let robot = Motion { heading: rng.random_range(0.0..TAU), ..Motion::default() };
            SkillTask {
                robot,
                skill: skill % 4,
                view: View::default(),
                rng: SmallRng::from_rng(rng),
            }
        };
        Ok((0..256).map(task).collect())
    })
}
