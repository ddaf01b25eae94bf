//! One run of `ltlc train`: lessons in order, with a progress bar, and a checkpoint from which an
//! interrupted run goes on.

use std::hash::{BuildHasher, Hash};
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rand::SeedableRng;
use rand::rngs::SmallRng;

use super::network::{Learner, Network};
use super::ppo::{Exercise, Ppo, Settings};
use crate::file::{PolicyFile, Progress, Run};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(15);
/// The points on a lesson's learning curve.
const CURVE_POINTS: f64 = 50.0;

/// A part of the course.
pub struct Lesson {
    /// What is learned, as the progress bar and the manifest say it.
    pub name: &'static str,
    /// The steps of experience that it takes when there is no time limit.
    pub steps: u64,
    /// Its share of the time limit, when there is one.
    pub share: f64,
}

/// The networks that a lesson trains by PPO.
pub struct Pupil<'a> {
    /// The actor's name in the policy file, and the widths of its layers.
    pub actor: (&'a str, &'a [usize]),
    /// The same for the critic.
    pub critic: (&'a str, &'a [usize]),
}

/// A run of training in progress.
pub struct Course {
    /// All that has been learned. The last run in its manifest is this one.
    pub file: PolicyFile,
    checkpoint: PathBuf,
    saved: Instant,
}

impl Course {
    /// Goes on with the last run in the manifest of `file`.
    pub fn new(file: PolicyFile, checkpoint: PathBuf) -> Course {
        Course { file, checkpoint, saved: Instant::now() }
    }

    fn run(&mut self) -> &mut Run {
        self.file.manifest.training.last_mut().expect("a course has a run")
    }

    /// Whether the run builds on a policy that was trained before.
    pub fn is_sequel(&self) -> bool {
        self.file.manifest.training.len() > 1
    }

    /// A stream of random numbers for `purpose`.
    pub fn rng(&mut self, purpose: impl Hash) -> SmallRng {
        SmallRng::seed_from_u64(rustc_hash::FxBuildHasher.hash_one((self.run().seed, purpose)))
    }

    /// How far the lesson `name` has come.
    pub fn progress(&mut self, name: &str) -> &mut Progress {
        self.run().lessons.entry(name.to_owned()).or_default()
    }

    /// Saves a checkpoint.
    pub fn save(&mut self) -> Result<()> {
        self.run().seconds +=
            std::mem::replace(&mut self.saved, Instant::now()).elapsed().as_secs_f64();
        ltlc_handover::write_file(&self.checkpoint, self.file.to_bytes()?)
    }

    /// The network `name` as it stands, or a new one with these widths, ready to be trained.
    pub fn learner(&mut self, (name, widths): (&str, &[usize])) -> Result<Learner> {
        Learner::new(&if self.file.manifest.sizes.contains_key(name) {
            Network::load(&self.file, name, widths[0], widths[widths.len() - 1])?
        } else {
            Network::random(widths, &mut self.rng(name))
        })
    }

    /// Takes `lesson` to its end. `round` is told how far the lesson has come, learns a little,
    /// and returns the steps that it took and their score; `store` puts its results in the file.
    pub fn teach<T>(
        &mut self,
        lesson: &Lesson,
        pupil: &mut T,
        mut round: impl FnMut(&mut T, f64) -> (usize, f32),
        store: impl Fn(&T, &mut PolicyFile),
    ) -> Result<()> {
        let meter = Meter::new(lesson.name, self.progress(lesson.name).done);
        let mut scores = Vec::new();
        while self.progress(lesson.name).done < 1.0 {
            let started = Instant::now();
            let (steps, score) = round(pupil, self.progress(lesson.name).done);
            let advance = match self.run().minutes {
                Some(minutes) => started.elapsed().as_secs_f64() / (60.0 * minutes * lesson.share),
                None => steps as f64 / lesson.steps as f64,
            };
            scores.push(score);
            let progress = self.progress(lesson.name);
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
                store(pupil, &mut self.file);
                self.save()?;
            }
        }
        Ok(())
    }

    /// Teaches `lesson` by PPO, on the exercises that `set` makes from a source of randomness.
    pub fn practise<E: Exercise>(
        &mut self,
        lesson: &Lesson,
        pupil: &Pupil,
        settings: Settings,
        set: impl FnOnce(&mut SmallRng) -> Result<Vec<E>>,
    ) -> Result<()> {
        let steps = self.progress(lesson.name).steps;
        let mut rng = self.rng((lesson.name, steps));
        let mut exercises = set(&mut rng)?;
        let (actor, critic) = (self.learner(pupil.actor)?, self.learner(pupil.critic)?);
        self.teach(
            lesson,
            &mut Ppo { actor, critic, settings, rng },
            |ppo, done| (exercises.len() * settings.horizon, ppo.round(&mut exercises, done)),
            |ppo, file| {
                ppo.actor.network.store(file, pupil.actor.0);
                ppo.critic.network.store(file, pupil.critic.0);
            },
        )
    }
}

/// A progress bar on a terminal, and plain lines in a log.
pub struct Meter(ProgressBar);

impl Meter {
    /// A bar for the work called `name`, of which the share `done` is behind us.
    pub fn new(name: &str, done: f64) -> Meter {
        let template = "{prefix:22} {bar:30.cyan/blue} {percent:>3}% {eta:>4} left  {msg}";
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        let bar = ProgressBar::new(1000).with_style(style).with_prefix(name.to_owned());
        Meter(
            bar.with_position((done * 1000.0) as u64)
                .with_finish(indicatif::ProgressFinish::AndLeave),
        )
    }

    /// Moves the bar to the share `done`.
    pub fn show(&self, done: f64, message: String) {
        if !std::io::stderr().is_terminal() {
            ltlc_handover::tell(format_args!(
                "{}: {:.0}%, {message}",
                self.0.prefix(),
                done * 100.0
            ));
        }
        self.0.set_position((done * 1000.0) as u64);
        self.0.set_message(message);
    }

    /// Leaves the bar at the share `done`, which may be short of the whole.
    pub fn end(&self, done: f64, message: String) {
        self.show(done, message);
        self.0.abandon();
    }
}
