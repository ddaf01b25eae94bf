//! The options of `exec` and `train`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, value_parser};
use ltlc_supervisor::Limits;
use serde::{Deserialize, Serialize};

/// How `ltlc exec` runs its episodes, and what it writes.
#[derive(Args, Debug, Serialize, Deserialize)]
pub struct ExecOptions {
    /// The trained policy [default: the built-in one for the world's robot]
    #[arg(long, value_name = "FILE.pt")]
    pub policy: Option<PathBuf>,

    /// How the point robot keeps out of zones
    #[arg(long, value_name = "HOW", default_value = "learned")]
    pub avoid: Avoid,
    /// With `--avoid rule`, turn away from a hazard whose value is at least this [default: 0.85]
    #[arg(long, value_name = "S", value_parser = share)]
    pub sigma: Option<f64>,

    /// How many episodes to run for each spec
    #[arg(long, value_name = "N", default_value_t = 20, help_heading = "Episodes")]
    #[arg(value_parser = value_parser!(u64).range(1..=10_000_000))]
    pub episodes: u64,
    /// The number of the first episode, to repeat one or to split a run
    #[arg(long, value_name = "K", default_value_t = 0, help_heading = "Episodes")]
    #[arg(value_parser = value_parser!(u64).range(..1 << 53))]
    pub first_episode: u64,
    /// An episode depends on this and on its number alone
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Episodes")]
    pub seed: u64,
    /// Start in the middle of this region, or of a random one
    #[arg(long, value_name = "LABEL|random", help_heading = "Episodes")]
    pub start: Option<String>,
    /// How many episodes to run at once [default: one a core]
    #[arg(long, value_name = "N", help_heading = "Episodes")]
    #[arg(value_parser = value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,

    /// End an episode at this step [default: after 1,000 steps without progress]
    #[arg(long, value_name = "N", help_heading = "Success")]
    pub max_steps: Option<u64>,
    /// The laps of an endless task that make a success
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.laps, help_heading = "Success")]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    pub laps: u64,
    /// The steps for which staying put must satisfy the spec, to make a success
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.hold, help_heading = "Success")]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    pub hold: u64,
    /// Go on to --max-steps even after a success or a violation
    #[arg(long, requires = "max_steps", help_heading = "Success")]
    pub keep_going: bool,
    /// Exit with status 1 if a spec succeeds in less than this share of episodes
    #[arg(long, value_name = "P", value_parser = share, help_heading = "Success")]
    pub min_success: Option<f64>,

    /// Print a line of JSON for each spec
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Write a row for each episode
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub csv: Option<PathBuf>,
    /// Write every step of each episode to DIR/SPEC-EPISODE.jsonl
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub trace: Option<PathBuf>,
    /// Draw the robot's paths
    #[arg(long, value_name = "FILE.svg", value_parser = picture, help_heading = "Output")]
    pub plot: Option<PathBuf>,
    /// Write a page that replays the episodes, failures first
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    pub report: Option<PathBuf>,
}

impl ExecOptions {
    /// The single files that are to be written.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.csv, &self.plot, &self.report].into_iter().filter_map(Option::as_deref)
    }
}

/// A way to avoid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum Avoid {
    /// By a policy that is told what to avoid
    Learned,
    /// By the threshold rule of GCRL-LTL, over four direction skills
    Rule,
}

/// How `ltlc train` trains.
#[derive(Args, Debug, Serialize, Deserialize)]
pub struct TrainOptions {
    /// Where to write the policy; the checkpoint is kept beside it
    #[arg(short, long, value_name = "FILE.pt")]
    pub output: PathBuf,
    /// Keep what this policy has learned, and add the new world to it
    #[arg(long, value_name = "FILE.pt|builtin")]
    pub from: Option<PathBuf>,
    /// The seed of all that is random in training
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Train for about this long [default: for a fixed amount of experience]
    #[arg(long, value_name = "N", value_parser = minutes)]
    pub minutes: Option<f64>,
    /// Go on from the checkpoint of an interrupted run, with that run's options
    #[arg(long)]
    pub resume: bool,
    /// Draw the learning curve of each stage
    #[arg(long, value_name = "FILE.svg", value_parser = picture)]
    pub plot: Option<PathBuf>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("give a share between 0 and 1, such as 0.95")
}

fn minutes(text: &str) -> Result<f64, &'static str> {
    let minutes = text.parse().ok().filter(|&minutes: &f64| minutes > 0.0 && minutes.is_finite());
    minutes.ok_or("give a number of minutes above 0")
}

fn picture(text: &str) -> Result<PathBuf, &'static str> {
    let is_other = [".png", ".jpg", ".jpeg", ".gif", ".pdf"].iter().any(|end| text.ends_with(end));
    if is_other { Err("the picture is SVG; end its name in `.svg`") } else { Ok(text.into()) }
}
