//! Q and W, fitted to the picker's V along its own trajectories.
//!
//! Q(s, g, a) is regressed to the discounted V after skill a. W(s, g, g′) is regressed to
//! V(·, g′) at the step where a trajectory through s reaches g.

use anyhow::Result;
use ltlc_sim::Network;
use ltlc_sim::training::{Curriculum, Regression, Stage, Status};
use rand::RngExt;

use super::picker::{self, DISCOUNT, FEATURES, ReachTask, SKILLS, ranked};
use crate::zones::file::Zones;

pub const Q: &str = "picker_q";
pub const W: &str = "picker_w";

const TASKS: usize = 512;
/// The share of skills that are picked at random, so that Q meets all four.
const WANDER: f64 = 0.4;

/// A task, the colour that is to follow it, and the inputs of W along it so far.
struct Trajectory {
    task: ReachTask,
    then: usize,
    inputs: Vec<f32>,
}

struct Fit {
    picker: Network,
    v: Network,
    q: Box<dyn Regression>,
    w: Box<dyn Regression>,
    trajectories: Vec<Trajectory>,
}

impl Fit {
    /// Takes each trajectory one skill on, and learns from that. Returns the loss of Q, negated.
    fn round(&mut self, rate: f64) -> f32 {
        let seen = |all: &[Trajectory]| -> Vec<f32> {
            all.iter().flat_map(|t| t.task.features(t.task.colour)).collect()
        };
        let before = seen(&self.trajectories);
        let logits = self.picker.run(&before);
        let (mut skills, mut statuses) = (Vec::new(), Vec::new());
        for (index, Trajectory { task, then, inputs }) in self.trajectories.iter_mut().enumerate() {
            if task.rng.random_bool(0.1) {
                inputs.extend(
                    [&before[index * FEATURES..][..FEATURES], &task.features(*then)].concat(),
                );
            }
            let skill = match task.rng.random_bool(WANDER) {
                true => task.rng.random_range(0..SKILLS),
                false => ranked(&logits[index * SKILLS..])[0],
            };
            skills.push(skill as i64);
            statuses.push(task.advance(skill));
        }

        let values = self.v.run(&seen(&self.trajectories));
        let target =
            |(value, &status)| if status == Status::Terminated { 1.0 } else { DISCOUNT * value };
        let targets: Vec<f32> = values.iter().zip(&statuses).map(target).collect();
        let loss = self.q.fit(&before, Some(&skills), &targets, rate);

        let (mut all_inputs, mut targets) = (Vec::new(), Vec::new());
        for (Trajectory { task, then, inputs }, status) in
            self.trajectories.iter_mut().zip(statuses)
        {
            if status == Status::Terminated && !inputs.is_empty() {
                all_inputs.append(inputs);
                targets.resize(
                    all_inputs.len() / (2 * FEATURES),
                    self.v.run(&task.features(*then))[0],
                );
            }
            if status != Status::Running {
                task.restart();
                inputs.clear();
                *then = task.any_colour();
            }
        }
        if !targets.is_empty() {
            self.w.fit(&all_inputs, None, &targets, rate);
        }
        -loss
    }
}

pub fn train(curriculum: &mut Curriculum, worlds: &[Zones]) -> Result<()> {
    let stage = Stage { name: "fitting Q and W", steps: 3_000_000, share: 0.06 };
    let mut rng = curriculum.rng(stage.name);
    let tasks = ReachTask::set(&curriculum.file, worlds, TASKS, &mut rng)?.into_iter();
    let mut fit = Fit {
        picker: Network::load(&curriculum.file, picker::NAME, FEATURES, SKILLS)?,
        v: Network::load(&curriculum.file, picker::V, FEATURES, 1)?,
        q: curriculum.regression((Q, &[FEATURES, 128, 128, SKILLS]))?,
        w: curriculum.regression((W, &[2 * FEATURES, 64, 64, 1]))?,
        trajectories: tasks.map(|task| Trajectory { task, then: 0, inputs: Vec::new() }).collect(),
    };
    curriculum.run_stage(
        &stage,
        &mut fit,
        |fit, done| (TASKS, fit.round(2e-3 * (1.0 - done))),
        |fit, file| {
            fit.q.network().store(file, Q);
            fit.w.network().store(file, W);
        },
    )
}
