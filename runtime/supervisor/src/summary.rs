//! The figures of a spec's episodes.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use ltlc_compiler::diagnostic::abridge;
use serde::Serialize;

use crate::score::{Cause, Outcome};

/// How an episode went.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Episode {
    /// Its number.
    pub number: u64,
    /// How it ended.
    pub outcome: Outcome,
    /// The actions taken.
    pub steps: u64,
    /// The step that violated the spec, if one did. It is the last, unless the episode kept going.
    pub violated_at: Option<u64>,
    /// The laps that stood at its end.
    pub laps: u64,
    /// Its longest unbroken hold.
    pub hold: u64,
    /// Why it failed, if it did.
    pub cause: Option<Cause>,
}

/// How a spec's episodes went.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The spec's name.
    pub spec: String,
    /// How many were run.
    pub episodes: usize,
    /// How many succeeded.
    pub successes: usize,
    /// How many broke the spec.
    pub violations: usize,
    /// How many ended otherwise.
    pub timeouts: usize,
    /// How many failed for each cause.
    pub causes: BTreeMap<String, usize>,
    /// The mean length of the successes, if there are any.
    pub mean_steps: Option<f64>,
    /// The mean number of laps, over all episodes.
    pub mean_laps: f64,
    /// The mean of each episode's longest unbroken hold.
    pub mean_hold: f64,
    /// The actions taken in all.
    pub total_steps: u64,
    /// The same, over the time that they took.
    pub steps_per_second: f64,
}

impl Summary {
    /// The figures of `episodes`, of which there is at least one.
    pub fn new(spec: &str, episodes: &[Episode], took: Duration) -> Summary {
        let ending = |outcome| episodes.iter().filter(move |episode| episode.outcome == outcome);
        let total = |figure: fn(&Episode) -> u64| episodes.iter().map(figure).sum::<u64>();
        let successes = ending(Outcome::Success).count();
        let success_steps: u64 = ending(Outcome::Success).map(|episode| episode.steps).sum();
        let mut causes = BTreeMap::new();
        for cause in episodes.iter().filter_map(|episode| episode.cause.as_ref()) {
            *causes.entry(cause.to_string()).or_default() += 1;
        }
        Summary {
            spec: spec.to_owned(),
            episodes: episodes.len(),
            successes,
            violations: ending(Outcome::Violation).count(),
            timeouts: ending(Outcome::Timeout).count(),
            causes,
            mean_steps: (successes > 0).then(|| success_steps as f64 / successes as f64),
            mean_laps: total(|episode| episode.laps) as f64 / episodes.len() as f64,
            mean_hold: total(|episode| episode.hold) as f64 / episodes.len() as f64,
            total_steps: total(|episode| episode.steps),
            steps_per_second: total(|episode| episode.steps) as f64 / took.as_secs_f64(),
        }
    }

    /// The share of episodes that succeeded.
    pub fn success(&self) -> f64 {
        self.successes as f64 / self.episodes as f64
    }
}

/// The figures that say something, without the spec's name.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} of {} succeeded", self.successes, self.episodes)?;
        if let Some(steps) = self.mean_steps {
            write!(f, ", in {steps:.0} steps on average")?;
        }
        // To go to `a` and stay is one lap of `G F a`, and says less than the hold does.
        if self.mean_hold >= 2.0 && self.mean_laps <= 1.0 {
            write!(f, "; held for {:.0} steps", self.mean_hold)?;
        } else if self.mean_laps > 0.0 {
            write!(f, "; {:.1} laps", self.mean_laps)?;
        }
        if self.successes < self.episodes {
            let each = self.causes.iter().map(|(cause, n)| format!("{n} {}", abridge(cause)));
            write!(f, "; failures: {}", each.collect::<Vec<_>>().join(", "))?;
        }
        Ok(())
    }
}
