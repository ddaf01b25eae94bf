//! The ant's high-level policy: it sets the low level a target a little way along the cheapest
//! path.

use std::sync::Arc;

use anyhow::{Result, bail};
use ltlc_compiler::alphabet::Cube;
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::plan::{Costs, Goal};
use ltlc_sim::Policy;
use ltlc_sim::file::{PolicyFile, fingerprint};
use ltlc_supervisor::Subgoal;
use rustc_hash::FxHashMap;

use super::body::State;
use super::environment::labels_at;
use super::file::Maze;
use super::low_level::{FAR, LowLevelPolicy, position};
use super::map::{Map, middle};
use super::paths::{CostToGo, LabelledMap};

/// How far along the way the low level's target is put. Near walls and hazards a metre counts for
/// more, so the target draws in and corners are not cut.
const LOOKAHEAD: f32 = 2.0;
/// The most cells, over all fields, that one policy keeps.
const MAX_CACHED_CELLS: usize = 8 << 20;

/// The name under which the map of `maze` is filed. It changes when the walls do.
pub fn map_name(maze: &Maze) -> String {
    let corners = maze.walls.iter().flat_map(|wall| [wall.low, wall.high]).flatten();
    fingerprint(corners.flat_map(f64::to_le_bytes))
}

/// The map that `file` has learned of `maze`, labelled with its regions.
pub fn labelled_map(file: &PolicyFile, name: &str, maze: &Maze) -> Result<Arc<LabelledMap>> {
    let map_name = map_name(maze);
    if !file.manifest.worlds.iter().any(|known| known.fingerprint == map_name) {
        bail!(
            "this policy has not learned the walls of {}; teach it with `ltlc train --env PATH \
             --from builtin -o new.pt`, where PATH leads to that file, then add `--policy new.pt`",
            quote(name)
        );
    }
    let labels = |point: glam::DVec2| labels_at(&maze.regions, point.to_array());
    Ok(Arc::new(LabelledMap::new(Map::load(file, &map_name)?, labels)))
}

/// Steers the ant through one maze.
pub struct HighLevelPolicy {
    low_level: LowLevelPolicy,
    labelled: Arc<LabelledMap>,
    /// The way to each goal that has come up, by itself or with the goal after it.
    fields: FxHashMap<(Goal, Option<Goal>), Arc<CostToGo>>,
    state: State,
    current: Option<(Subgoal, Arc<CostToGo>)>,
}

impl HighLevelPolicy {
    /// The low-level policy in `file`, with `labelled` to find its way by.
    pub fn new(file: &PolicyFile, labelled: Arc<LabelledMap>) -> Result<HighLevelPolicy> {
        let low_level = LowLevelPolicy::load(file)?;
        Ok(HighLevelPolicy {
            low_level,
            labelled,
            fields: FxHashMap::default(),
            state: [0.0; _],
            current: None,
        })
    }

    fn field(&mut self, goal: &Goal, then: Option<&Goal>) -> Arc<CostToGo> {
        let key = (goal.clone(), then.cloned());
        if let Some(field) = self.fields.get(&key) {
            return field.clone();
        }
        if self.fields.len() * self.labelled.map.visited.len() > MAX_CACHED_CELLS {
            self.fields.clear();
        }
        let onward = then.map(|then| self.field(then, None));
        let field = Arc::new(self.labelled.field(goal, onward.as_deref()));
        self.fields.entry(key).or_insert(field).clone()
    }

    fn cell(&self) -> usize {
        self.labelled.map.index(position(&self.state))
    }
}

impl Costs for HighLevelPolicy {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        let mut from = self.cell();
        if let Some(reach) = after.cloned() {
            (from, _) = self.field(&Goal { reach, avoid: Vec::new() }, None).arrival(from)?;
        }
        let (_, metres) = self.field(goal, None).arrival(from)?;
        Some(f64::from(metres * self.labelled.map.pace))
    }

    /// A cost is the steps in the open at full speed. Starting and turning take up to a
    /// seventh more.
    fn pace(&self) -> Option<f64> {
        Some(1.15)
    }
}

impl Policy for HighLevelPolicy {
    fn observe(&mut self, observation: &[f64]) {
        self.state.copy_from_slice(observation);
    }

    fn act(&mut self, subgoal: &Subgoal) -> Vec<f64> {
        let (subgoal, field) = match self.current.take() {
            Some(current) if current.0 == *subgoal => current,
            _ => (
                subgoal.clone(),
                self.field(&subgoal.goal, subgoal.worth_a_detour().first().map(|g| &**g)),
            ),
        };
        let (ahead, is_end) = field.follow(self.cell(), LOOKAHEAD);
        let (here, mut target) = (position(&self.state), middle(self.labelled.map.cell(ahead)));
        // It slows down only for a place where it is to stay.
        if !(is_end && (subgoal.stay || ahead == self.cell())) {
            target = here + (target - here).normalize_or_zero() * FAR;
        }
        self.current = Some((subgoal, field));
        self.low_level.act(&self.state, target).to_vec()
    }
}
