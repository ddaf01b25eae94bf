//! Q and W, fitted to the picker's V along its own trajectories.
//!
//! Q(s, g, a) is regressed to the discounted V after skill a. W(s, g, g′) is regressed to
//! V(·, g′) at the step where a trajectory through s reaches g.

use anyhow::Result;
use ltlc_worlds::Zones;
use rand::RngExt;
use tch::Reduction;

use super::picker::{self, DISCOUNT, FEATURES, Quest, SKILLS};
use super::ranked;
use crate::learn::course::{Course, Lesson};
use crate::learn::network::{Learner, Network, rows};
use crate::learn::ppo::Sequel;

pub const Q: &str = "picker_q";
pub const W: &str = "picker_w";

const QUESTS: usize = 512;
/// The share of skills that are picked at random, so that Q meets all four.
const WANDER: f64 = 0.4;

/// A quest, the colour that is to follow it, and the inputs of W along it so far.
struct Trajectory {
    quest: Quest,
    then: usize,
    inputs: Vec<f32>,
}

struct Fit {
    picker: Network,
    v: Network,
    q: Learner,
    w: Learner,
    trajectories: Vec<Trajectory>,
}

impl Fit {
    /// Takes each trajectory one skill on, and learns from that. Returns the loss of Q, negated.
    fn round(&mut self, rate: f64) -> f32 {
        let seen = |all: &[Trajectory]| -> Vec<f32> {
            all.iter().flat_map(|t| t.quest.features(t.quest.colour)).collect()
        };
        let before = seen(&self.trajectories);
        let logits = self.picker.run(&before);
        let (mut skills, mut sequels) = (Vec::new(), Vec::new());
        for (index, Trajectory { quest, then, inputs }) in self.trajectories.iter_mut().enumerate()
        {
            if quest.rng.random_bool(0.1) {
                inputs.extend(
                    [&before[index * FEATURES..][..FEATURES], &quest.features(*then)].concat(),
                );
            }
            let skill = match quest.rng.random_bool(WANDER) {
                true => quest.rng.random_range(0..SKILLS),
                false => ranked(&logits[index * SKILLS..])[0],
            };
            skills.push(skill as i64);
            sequels.push(quest.advance(skill));
        }

        let values = self.v.run(&seen(&self.trajectories));
        let target =
            |(value, &sequel)| if sequel == Sequel::Ended { 1.0 } else { DISCOUNT * value };
        let targets: Vec<f32> = values.iter().zip(&sequels).map(target).collect();
        let skills = tch::Tensor::from_slice(&skills).unsqueeze(1);
        let taken = self.q.network.forward(&rows(&before, FEATURES)).gather(1, &skills, false);
        let loss = taken.mse_loss(&rows(&targets, 1), Reduction::Mean);
        self.q.descend(&loss, rate);

        let (mut all_inputs, mut targets) = (Vec::new(), Vec::new());
        for (Trajectory { quest, then, inputs }, sequel) in
            self.trajectories.iter_mut().zip(sequels)
        {
            if sequel == Sequel::Ended && !inputs.is_empty() {
                all_inputs.append(inputs);
                targets.resize(
                    all_inputs.len() / (2 * FEATURES),
                    self.v.run(&quest.features(*then))[0],
                );
            }
            if sequel != Sequel::Continues {
                quest.restart();
                inputs.clear();
                *then = quest.any_colour();
            }
        }
        if !targets.is_empty() {
            let estimates = self.w.network.forward(&rows(&all_inputs, 2 * FEATURES));
            self.w.descend(&estimates.mse_loss(&rows(&targets, 1), Reduction::Mean), rate);
        }
        -loss.double_value(&[]) as f32
    }
}

pub fn train(course: &mut Course, worlds: &[Zones]) -> Result<()> {
    let lesson = Lesson { name: "fitting Q and W", steps: 3_000_000, share: 0.06 };
    let mut rng = course.rng(lesson.name);
    let quests = Quest::set(&course.file, worlds, QUESTS, &mut rng)?.into_iter();
    let mut fit = Fit {
        picker: Network::load(&course.file, picker::NAME, FEATURES, SKILLS)?,
        v: Network::load(&course.file, picker::V, FEATURES, 1)?,
        q: course.learner((Q, &[FEATURES, 128, 128, SKILLS]))?,
        w: course.learner((W, &[2 * FEATURES, 64, 64, 1]))?,
        trajectories: quests
            .map(|quest| Trajectory { quest, then: 0, inputs: Vec::new() })
            .collect(),
    };
    course.teach(
        &lesson,
        &mut fit,
        |fit, done| (QUESTS, fit.round(2e-3 * (1.0 - done))),
        |fit, file| {
            fit.q.network.store(file, Q);
            fit.w.network.store(file, W);
        },
    )
}
