//! One run of `ltlc train`: stages in order, with a progress bar, and a checkpoint from which an
//! interrupted run goes on.

use std::hash::{BuildHasher, Hash};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rand::SeedableRng;
use rand::rngs::SmallRng;

use super::learners::{Learners, Regression, Settings, TrainingEnvironment};
use super::meter::Meter;
use crate::file::{PolicyFile, Progress, Run};
use crate::network::Network;

const CHECKPOINT_EVERY: Duration = Duration::from_secs(15);
/// The points on a stage's learning curve.
const CURVE_POINTS: f64 = 50.0;

/// A part of the curriculum.
pub struct Stage {
    /// What is learned, as the progress bar and the manifest say it.
    pub name: &'static str,
    /// The steps of experience that it takes when there is no time limit.
    pub steps: u64,
    /// Its share of the time limit, when there is one.
    pub share: f64,
}

/// The networks that a stage trains by PPO.
pub struct ActorCritic<'a> {
    /// The actor's name in the policy file, and the widths of its layers.
    pub actor: (&'a str, &'a [usize]),
    /// The same for the critic.
    pub critic: (&'a str, &'a [usize]),
}

/// A run of training in progress.
pub struct Curriculum {
    /// All that has been learned. The last run in its manifest is this one.
    pub file: PolicyFile,
    learners: Option<&'static dyn Learners>,
    checkpoint: PathBuf,
    saved: Instant,
}

impl Curriculum {
    /// Goes on with the last run in the manifest of `file`.
    pub fn new(
        file: PolicyFile,
        checkpoint: PathBuf,
        learners: Option<&'static dyn Learners>,
    ) -> Curriculum {
        Curriculum { file, learners, checkpoint, saved: Instant::now() }
    }

    fn run(&mut self) -> &mut Run {
        self.file.manifest.training.last_mut().expect("a curriculum has a run")
    }

    /// A stream of random numbers for `purpose`.
    pub fn rng(&mut self, purpose: impl Hash) -> SmallRng {
        SmallRng::seed_from_u64(rustc_hash::FxBuildHasher.hash_one((self.run().seed, purpose)))
    }

    /// How far the stage `name` has come.
    pub fn progress(&mut self, name: &str) -> &mut Progress {
        self.run().lessons.entry(name.to_owned()).or_default()
    }

    /// Saves a checkpoint.
    pub fn save(&mut self) -> Result<()> {
        self.run().seconds +=
            std::mem::replace(&mut self.saved, Instant::now()).elapsed().as_secs_f64();
        ltlc_io::write_file(&self.checkpoint, self.file.to_bytes()?)
    }

    fn learners(&self) -> Result<&'static dyn Learners> {
        self.learners.context("training networks needs libtorch")
    }

    /// The network `name` as it stands, or a new one with these widths.
    fn network(&mut self, (name, widths): (&str, &[usize])) -> Result<Network> {
        if self.file.manifest.sizes.contains_key(name) {
            Network::load(&self.file, name, widths[0], widths[widths.len() - 1])
        } else {
            Ok(Network::random(widths, &mut self.rng(name)))
        }
    }

    /// The network of this name and these widths, ready to be fitted by least squares.
    pub fn regression(&mut self, network: (&str, &[usize])) -> Result<Box<dyn Regression>> {
        self.learners()?.regression(&self.network(network)?)
    }

    /// Takes `stage` to its end. `round` is told how far the stage has come, learns a little,
    /// and returns the steps that it took and their score; `store` puts its results in the file.
    pub fn run_stage<T>(
        &mut self,
        stage: &Stage,
        learner: &mut T,
        mut round: impl FnMut(&mut T, f64) -> (usize, f32),
        store: impl Fn(&T, &mut PolicyFile),
    ) -> Result<()> {
        let meter = Meter::new(stage.name, self.progress(stage.name).done);
        let mut scores = Vec::new();
        while self.progress(stage.name).done < 1.0 {
            let started = Instant::now();
            let (steps, score) = round(learner, self.progress(stage.name).done);
            let advance = match self.run().minutes {
                Some(minutes) => started.elapsed().as_secs_f64() / (60.0 * minutes * stage.share),
                None => steps as f64 / stage.steps as f64,
            };
            scores.push(score);
            let progress = self.progress(stage.name);
            progress.done = (progress.done + advance).min(1.0);
            progress.steps += steps as u64;
            if progress.done * CURVE_POINTS >= progress.curve.len() as f64 + 1.0 {
                let score = scores.iter().sum::<f32>() / scores.len() as f32;
                anyhow::ensure!(score.is_finite(), "training diverged; try another `--seed`");
                progress.curve.push((progress.steps, score));
                meter.show(progress.done, format!("{} steps, score {score:.4}", progress.steps));
                scores.clear();
            }
            if progress.done == 1.0 || self.saved.elapsed() > CHECKPOINT_EVERY {
                store(learner, &mut self.file);
                self.save()?;
            }
        }
        Ok(())
    }

    /// Takes `stage` to its end by PPO, in the environments that `make` makes from a source of
    /// randomness.
    pub fn run_ppo<E: TrainingEnvironment>(
        &mut self,
        stage: &Stage,
        networks: &ActorCritic,
        settings: Settings,
        make: impl FnOnce(&mut SmallRng) -> Result<Vec<E>>,
    ) -> Result<()> {
        let steps = self.progress(stage.name).steps;
        let mut rng = self.rng((stage.name, steps));
        let mut environments = make(&mut rng)?;
        let mut environments: Vec<_> =
            environments.iter_mut().map(|each| each as &mut dyn TrainingEnvironment).collect();
        let (actor, critic) = (self.network(networks.actor)?, self.network(networks.critic)?);
        self.run_stage(
            stage,
            &mut self.learners()?.ppo(&actor, &critic, settings, rng)?,
            |ppo, done| (environments.len() * settings.horizon, ppo.round(&mut environments, done)),
            |ppo, file| {
                let [actor, critic] = ppo.networks();
                actor.store(file, networks.actor.0);
                critic.store(file, networks.critic.0);
            },
        )
    }
}
