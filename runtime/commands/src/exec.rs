//! `ltlc exec`, once the source is compiled: runs each spec's episodes, and writes what was asked.

use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use ltlc_compiler::diagnostic::{abridge, quote};
use ltlc_compiler::plan::Plan;
use ltlc_compiler::world::Region;
use ltlc_io::{Rejected, check_writable, print, print_if_read, rejection, tell, write_file};
use ltlc_sim::episode::{self, Episode, Moment, Recorder, Trial, Worker};
use ltlc_sim::output::path::PathRecorder;
use ltlc_sim::output::plot::{self, Subject};
use ltlc_sim::output::trace::Tracer;
use ltlc_sim::output::{report, table};
use ltlc_sim::{Libraries, Scene, Start};
use ltlc_supervisor::{Cause, Limits, Summary, Supervisor};

use crate::options::{Avoid, ExecOptions};
use crate::policy;

const PUBLISHED_SIGMA: f64 = 0.85;

/// The recorders that the options ask for, and the progress bar.
struct Recorders<'a>(Vec<Box<dyn Recorder + 'a>>, &'a ProgressBar);

impl Recorder for Recorders<'_> {
    fn begin(&mut self, number: u64, regions: &[Region]) -> Result<()> {
        self.0.iter_mut().try_for_each(|recorder| recorder.begin(number, regions))
    }

    fn record(&mut self, moment: &Moment) -> Result<()> {
        self.0.iter_mut().try_for_each(|recorder| recorder.record(moment))
    }

    fn end(&mut self, episode: &Episode) -> Result<()> {
        self.1.inc(1);
        self.0.iter_mut().try_for_each(|recorder| recorder.end(episode))
    }
}

pub fn run(
    plan: &Plan,
    scene: &dyn Scene,
    options: &ExecOptions,
    libraries: Libraries,
) -> Result<()> {
    let &ExecOptions { seed, laps, hold, max_steps, keep_going, first_episode, .. } = options;
    let world = plan.world.as_ref().context("the plan has no world")?;
    let supervisors = supervisors(plan)?;
    let start =
        options.start.as_ref().map_or(Ok(Start::Usual), |text| Start::parse(text, world))?;
    let file = options
        .policy
        .as_ref()
        .map_or_else(|| scene.builtin_policy(), |path| policy::open(path, world, scene))?;
    let jobs = options
        .jobs
        .map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
    ensure!(
        options.sigma.is_none() || options.avoid == Avoid::Rule,
        "`--sigma` goes with `--avoid rule`"
    );
    let sigma = (options.avoid == Avoid::Rule).then_some(options.sigma.unwrap_or(PUBLISHED_SIGMA));
    let count = jobs.min(options.episodes as usize);
    let environments = scene.environments(count, start, libraries)?;
    let policies = scene.policies(count, &world.name, &file, sigma)?;
    let pairs = environments.into_iter().zip(policies);
    let mut workers: Vec<_> = pairs.map(|(world, policy)| Worker { world, policy }).collect();
    prepare_outputs(options)?;

    let has_more = options.files().next().is_some()
        || options.trace.is_some()
        || options.min_success.is_some();
    let show = if has_more { print_if_read } else { print };
    let (mut results, mut subjects, mut passed) = (Vec::new(), Vec::new(), true);
    let width =
        plan.tasks.iter().map(|task| abridge(&task.name).chars().count()).max().unwrap_or(0);
    for (task, supervisor) in plan.tasks.iter().zip(supervisors) {
        let (spec, started) = (task.name.as_str(), Instant::now());
        let limits = Limits { laps, hold, max_steps, keep_going };
        let trial = Trial { plan, supervisor, limits, seed };
        let style = ProgressStyle::with_template("{prefix}  {bar:30.cyan/blue} {pos}/{len}")?;
        let bar = ProgressBar::new(options.episodes)
            .with_style(style)
            .with_prefix(format!("{:width$}", abridge(spec)));
        let paths = Mutex::default();
        let recorders = || {
            let mut all: Vec<Box<dyn Recorder>> = Vec::new();
            if let Some(folder) = &options.trace {
                all.push(Box::new(Tracer { folder, spec, world, seed, text: Vec::new() }));
            }
            let most = options
                .report
                .as_ref()
                .map(|_| report::REPLAYS)
                .or(options.plot.as_ref().map(|_| plot::OVERLAID));
            if let Some(most) = most {
                all.push(Box::new(PathRecorder::new(&paths, most)));
            }
            Recorders(all, &bar)
        };
        let numbers = first_episode..first_episode + options.episodes;
        let episodes = episode::run_all(&trial, numbers, &mut workers, recorders);
        bar.finish_and_clear();
        let episodes = episodes.with_context(|| format!("cannot run {}", quote(spec)))?;

        let summary = Summary::new(spec, &episodes, started.elapsed());
        if options.json {
            show(format!("{}\n", serde_json::to_string(&summary)?))?;
        } else {
            show(format!("{:width$}  {summary}\n", abridge(spec)))?;
            explain_failures(&episodes);
        }
        if let Some(least) = options.min_success.filter(|&least| summary.success() < least) {
            tell(format_args!(
                "{} is under --min-success: {:.3} < {least}",
                quote(spec),
                summary.success()
            ));
            passed = false;
        }
        subjects.push(Subject {
            task,
            summary,
            paths: paths.into_inner().expect("no thread panics with the lock"),
        });
        results.push((spec, episodes));
    }

    if let Some(path) = &options.csv {
        write_file(path, table::csv(seed, &results)?)?;
    }
    if let Some(path) = &options.plot {
        write_file(path, plot::draw(plan, &scene.backdrop(), &subjects))?;
        tell(format_args!("drew the paths in {}", path.display()));
    }
    if let Some(path) = &options.report {
        write_file(path, report::write(plan, &scene.backdrop(), seed, &subjects)?)?;
        tell(format_args!("wrote the report {}", path.display()));
    }
    if passed { Ok(()) } else { Err(Rejected.into()) }
}

/// Fails now, and not after all the episodes, if there is nowhere to write.
fn prepare_outputs(options: &ExecOptions) -> Result<()> {
    if let Some(folder) = &options.trace {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }
    options.files().try_for_each(check_writable)
}

/// A supervisor for each task, if every one has a plan.
fn supervisors(plan: &Plan) -> Result<Vec<Supervisor>> {
    let each = plan.tasks.iter().map(|task| Supervisor::new(plan, task).map_err(rejection));
    // All are tried before one fails, so that each refusal is told.
    Vec::from_iter(each).into_iter().collect()
}

fn explain_failures(episodes: &[Episode]) {
    let first = episodes.iter().find_map(|episode| Some((episode, episode.cause.as_ref()?)));
    let Some((Episode { number, steps, violated_at, .. }, cause)) = first else { return };
    let steps = violated_at.unwrap_or(*steps);
    let why = match cause {
        Cause::Broke(_) if steps == 0 => "began where the spec forbids".to_owned(),
        Cause::Broke(_) => abridge(&cause.to_string()).to_string(),
        Cause::StepLimit => "reached the step limit".to_owned(),
        Cause::NoProgress => "made no more progress".to_owned(),
        Cause::Edge => "drove off the edge".to_owned(),
        Cause::NoRoute => "had no route that the policy can take".to_owned(),
        Cause::Terminated => "was ended by its environment".to_owned(),
    };
    tell(format_args!(
        "  episode {number} {why} (step {steps}); to see it, add `--first-episode {number} \
         --episodes 1 --report failure.html`"
    ));
}
