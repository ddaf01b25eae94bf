//! Keeps where the robot went, for pictures and reports.

use std::sync::Mutex;

use anyhow::Result;
use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::world::{Point, Region};
use ltlc_supervisor::{Outcome, Subgoal};
use serde_json::Value;

use crate::episode::{Episode, Moment, Recorder};

/// Where the robot went in one episode, and why.
pub struct Path {
    pub(super) episode: Episode,
    pub(super) regions: Vec<Region>,
    pub(super) points: Vec<Point>,
    pub(super) changes: Vec<Change>,
}

/// A step at which the labels, the subgoal or the rules just broken are not as they were.
pub(super) struct Change {
    pub step: u64,
    pub letter: Letter,
    pub subgoal: Subgoal,
    broken: Vec<usize>,
    /// The subgoal as programs are given it.
    pub named: Value,
}

/// Keeps the paths of a spec that are worth showing: the first failures, then the first successes.
pub struct PathRecorder<'a> {
    kept: &'a Mutex<Vec<Path>>,
    most: usize,
    regions: Vec<Region>,
    points: Vec<Point>,
    changes: Vec<Change>,
}

impl<'a> PathRecorder<'a> {
    /// A recorder that adds to `kept`, and leaves at `most` so many there.
    pub fn new(kept: &'a Mutex<Vec<Path>>, most: usize) -> Self {
        PathRecorder { kept, most, regions: Vec::new(), points: Vec::new(), changes: Vec::new() }
    }
}

impl Recorder for PathRecorder<'_> {
    fn begin(&mut self, _: u64, regions: &[Region]) -> Result<()> {
        self.regions = regions.to_vec();
        Ok(())
    }

    fn record(&mut self, moment: &Moment) -> Result<()> {
        let Moment { step, position, letter, subgoal, supervisor, .. } = *moment;
        self.points.push(position);
        let now = (letter, subgoal, supervisor.broken());
        if self.changes.last().is_none_or(|it| (&it.letter, &it.subgoal, &it.broken[..]) != now) {
            self.changes.push(Change {
                step,
                letter: letter.clone(),
                subgoal: subgoal.clone(),
                broken: supervisor.broken().to_vec(),
                named: serde_json::to_value(supervisor.named_subgoal())?,
            });
        }
        Ok(())
    }

    fn end(&mut self, episode: &Episode) -> Result<()> {
        let PathRecorder { regions, points, changes, .. } =
            std::mem::replace(self, PathRecorder::new(self.kept, self.most));
        let mut kept = self.kept.lock().expect("no thread panics with the lock");
        kept.push(Path { episode: episode.clone(), regions, points, changes });
        kept.sort_by_key(|path| (path.episode.outcome == Outcome::Success, path.episode.number));
        kept.truncate(self.most);
        Ok(())
    }
}
