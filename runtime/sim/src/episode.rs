//! Runs episodes: the world gives labels, the supervisor a subgoal, and the policy an action.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, anyhow};
use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::plan::Plan;
use ltlc_compiler::world::{Point, Region};
pub use ltlc_supervisor::Episode;
use ltlc_supervisor::{Limits, Session, Subgoal, Supervisor};
use rand::{Rng, SeedableRng};

use crate::environment::{Environment, EpisodeRng};
use crate::policy::Policy;

/// An environment and a policy: what one thread needs to run episodes.
pub struct Worker {
    /// The environment.
    pub world: Box<dyn Environment>,
    /// A policy for its robot.
    pub policy: Box<dyn Policy>,
}

/// A task, and the terms on which it is tried.
pub struct Trial<'a> {
    /// The plan that the task is from.
    pub plan: &'a Plan,
    /// The task's supervisor, before the first step.
    pub supervisor: Supervisor,
    /// When an episode ends.
    pub limits: Limits,
    /// With an episode's number, this decides all that is random in it.
    pub seed: u64,
}

/// One state of an episode.
pub struct Moment<'a> {
    /// The actions taken before it.
    pub step: u64,
    /// Where the robot is.
    pub position: Point,
    /// The labels that hold.
    pub letter: &'a Letter,
    /// What the robot is to do.
    pub subgoal: &'a Subgoal,
    /// The supervisor that says so, and can give its reasons.
    pub supervisor: &'a Supervisor,
    /// What the robot senses.
    pub observation: &'a [f64],
    /// The action taken from here; none at the end.
    pub action: Option<&'a [f64]>,
}

/// Takes note of one episode as it runs.
pub trait Recorder {
    /// Called first, with the episode's number and where its labels hold.
    fn begin(&mut self, _number: u64, _regions: &[Region]) -> Result<()> {
        Ok(())
    }
    /// Called for every state, from the first to the last.
    fn record(&mut self, _moment: &Moment) -> Result<()> {
        Ok(())
    }
    /// Called last.
    fn end(&mut self, _episode: &Episode) -> Result<()> {
        Ok(())
    }
}

/// Records nothing.
impl Recorder for () {}

/// All that is random in episode `number` of `seed`.
pub fn randomness(seed: u64, number: u64) -> EpisodeRng {
    EpisodeRng::seed_from_u64(EpisodeRng::seed_from_u64(seed).next_u64().wrapping_add(number))
}

/// Runs episode `number` of `trial`.
pub fn run(
    trial: &Trial,
    number: u64,
    worker: &mut Worker,
    recorder: &mut dyn Recorder,
) -> Result<Episode> {
    let Worker { world, policy } = worker;
    world.reset(&mut randomness(trial.seed, number))?;
    policy.reset();
    recorder.begin(number, &world.regions())?;
    // A fresh copy, so that not even the order of ties depends on the episodes run before.
    let mut session = Session::new(trial.supervisor.clone(), Some(trial.limits));
    let mut checked = None;
    loop {
        let (letter, observation) = (world.letter(), world.observation());
        if checked.as_ref() != Some(&letter) {
            trial.plan.rules.check(&letter).map_err(|rule| {
                anyhow!(
                    "the world breaks a rule of the source: {}",
                    rule.describe(&trial.plan.formulas)
                )
            })?;
            checked = Some(letter.clone());
        }
        policy.observe(observation);
        session.step(&letter, world.ending(), Some(policy.as_mut()))?;
        let supervisor = session.supervisor();
        let step = supervisor.steps();
        let mut moment = Moment {
            step,
            position: world.position(),
            letter: &letter,
            subgoal: supervisor.subgoal(),
            supervisor,
            observation,
            action: None,
        };
        if let Some(episode) = session.episode() {
            let episode = Episode { number, ..episode.clone() };
            recorder.record(&moment)?;
            recorder.end(&episode)?;
            return Ok(episode);
        }
        let action = policy.act(supervisor.subgoal());
        moment.action = Some(&action);
        recorder.record(&moment)?;
        world.step(&action);
    }
}

/// Runs the episodes with these `numbers` on a thread for each of `workers`, each thread with its
/// own `recorder`, and returns them in order.
pub fn run_all<R: Recorder>(
    trial: &Trial,
    numbers: Range<u64>,
    workers: &mut [Worker],
    recorder: impl Fn() -> R + Sync,
) -> Result<Vec<Episode>> {
    let next = AtomicU64::new(numbers.start);
    let work = |worker: &mut Worker| {
        let mut recorder = recorder();
        std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|&number| number < numbers.end)
            .map(|number| {
                run(trial, number, worker, &mut recorder)
                    .with_context(|| format!("in episode {number}"))
            })
            .collect::<Result<Vec<_>>>()
            .inspect_err(|_| next.store(numbers.end, Ordering::Relaxed))
    };
    let shares = std::thread::scope(|scope| {
        let threads: Vec<_> =
            workers.iter_mut().map(|worker| scope.spawn(|| work(worker))).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined
            .map(|share| share.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect::<Result<Vec<_>>>()
    })?;
    let mut episodes = shares.concat();
    episodes.sort_unstable_by_key(|episode| episode.number);
    Ok(episodes)
}
