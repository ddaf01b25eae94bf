//! Keeps where the robot went, for pictures and reports.

use std::sync::Mutex;

use anyhow::Result;
use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::world::{Point, Region};
use ltlc_supervisor::{Outcome, Subgoal};

use crate::episode::{Episode, Moment, Recorder};

/// Where the robot went in one episode, and why.
pub struct Path {
    pub(super) episode: Episode,
    pub(super) regions: Vec<Region>,
    pub(super) points: Vec<Point>,
    /// Each step at which the labels or the subgoal changed, with both.
    pub(super) changes: Vec<(u64, Letter, Subgoal)>,
}

/// Keeps the paths of a spec that are worth showing: the first failures, then the first successes.
pub struct PathRecorder<'a> {
    kept: &'a Mutex<Vec<Path>>,
    most: usize,
    regions: Vec<Region>,
    points: Vec<Point>,
    changes: Vec<(u64, Letter, Subgoal)>,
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

    fn record(&mut self, &Moment { step, position, letter, subgoal, .. }: &Moment) -> Result<()> {
        self.points.push(position);
        if self.changes.last().is_none_or(|last| (&last.1, &last.2) != (letter, subgoal)) {
            self.changes.push((step, letter.clone(), subgoal.clone()));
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
