//! Learns a maze's map by walking it (after Go-Explore, Ecoffet et al. 2021). The ant returns to
//! a cell that it has been in and sets out for a neighbour that it has not; a neighbour that
//! defeats several tries is taken for a wall.

use std::collections::VecDeque;

use anyhow::Result;
use glam::{DVec2, IVec2};
use ltlc_compiler::diagnostic::{list, quote};
use ltlc_compiler::world::Region;
use ltlc_sim::file::PolicyFile;
use ltlc_sim::physics::Physics;
use ltlc_sim::training::Meter;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Body, Floor, Integrator, State};
use super::file::Maze;
use super::low_level::{FAR, LowLevelPolicy, position, uprightness};
use super::map::{CELL, Map, cell_of, middle};

/// The outings toward one cell before it counts as a wall.
const TRIES: u8 = 4;
/// An outing ends after this many steps in a row in no new cell.
const PATIENCE: u32 = 10;
/// The outings that are under way at once.
const EXPLORERS: usize = 8;
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

struct Explorer {
    body: Body,
    policy: LowLevelPolicy,
    rng: SmallRng,
}

impl Explorer {
    fn step_toward(&mut self, target: DVec2) {
        let action = self.policy.act(&self.body.state, target);
        self.body.act(&action);
    }

    /// Walks from `state` through `cell` and straight on, and returns the states in new cells.
    fn outing(&mut self, state: State, cell: IVec2, known: &FxHashMap<IVec2, State>) -> Vec<State> {
        self.body.state = state;
        let aim =
            middle(cell) + DVec2::from([0; 2].map(|_| self.rng.random_range(-0.4..0.4))) * CELL;
        let onward = (aim - position(&state)).normalize_or(DVec2::X) * FAR;
        let (mut found, mut idle) = (Vec::<State>::new(), 0);
        while idle < PATIENCE && found.len() < 20 && uprightness(&self.body.state) > 0.7 {
            let here = position(&self.body.state);
            let past = !found.is_empty() || (aim - here).dot(onward) < 0.0;
            self.step_toward(
                here + if past { onward } else { (aim - here).normalize_or_zero() * FAR },
            );
            let now = cell_of(position(&self.body.state));
            idle += 1;
            if !known.contains_key(&now) && found.iter().all(|seen| cell_of(position(seen)) != now)
            {
                found.push(self.body.state);
                idle = PATIENCE / 2;
            }
        }
        found
    }

    /// The steps that a metre takes in the open.
    fn pace(&mut self) -> f32 {
        const STEPS: u16 = 200;
        self.body.reset([0.0; 2], &mut self.rng);
        (0..STEPS).for_each(|_| self.step_toward(DVec2::new(1e3, 0.0)));
        f32::from(STEPS) / (position(&self.body.state).x as f32).max(1.0)
    }
}

/// The map that the low-level policy in `file` finds in `maze`.
pub fn explore(
    file: &PolicyFile,
    maze: &Maze,
    physics: &'static dyn Physics,
    rng: &mut SmallRng,
    meter: &Meter,
) -> Result<Map> {
    let mut explorer = |floor| -> Result<Explorer> {
        Ok(Explorer {
            body: Body::new(floor),
            policy: LowLevelPolicy::load(file)?,
            rng: SmallRng::from_rng(rng),
        })
    };
    let pace = explorer(Floor::new(physics, &[], Integrator::Rk4))?.pace();
    let floor = Floor::new(physics, &maze.walls, Integrator::Rk4);
    let mut explorers =
        (0..EXPLORERS).map(|_| explorer(floor.clone())).collect::<Result<Vec<_>>>()?;
    explorers[0].body.reset(maze.start, rng);

    let mut known = FxHashMap::<IVec2, State>::default();
    let mut frontier = VecDeque::new();
    let mut tries = FxHashMap::<IVec2, u8>::default();
    let mut found = vec![explorers[0].body.state];
    let (area, mut shown) = (maze.bounds.size().iter().product::<f64>() / (CELL * CELL), 0.0);
    loop {
        for state in found {
            let cell = cell_of(position(&state));
            known.entry(cell).or_insert(state);
            frontier.extend(SIDES.map(|side| cell + side));
        }
        let mut outings = Vec::new();
        while outings.len() < EXPLORERS
            && let Some(cell) = frontier.pop_front()
        {
            let tried = tries.entry(cell).or_default();
            if !known.contains_key(&cell) && *tried < TRIES {
                *tried += 1;
                let mut sides = SIDES.iter().cycle().skip(usize::from(*tried));
                let from = sides.find_map(|&side| known.get(&(cell + side)));
                outings.push((*from.expect("the frontier borders on known cells"), cell));
            }
        }
        if outings.is_empty() {
            // No wall is as small as a cell with floor on three sides; the ant just missed it.
            let is_floor = |cell: &IVec2| {
                SIDES.iter().filter(|&side| known.contains_key(&(cell + side))).count() >= 3
            };
            let cells = tries.into_keys().filter(is_floor).chain(known.keys().copied());
            let cells = cells.collect();
            report(maze, &cells, meter);
            return Ok(Map::of(&cells, pace));
        }
        frontier.extend(outings.iter().map(|&(_, cell)| cell));
        let walks = explorers.par_iter_mut().zip(outings);
        found = walks
            .flat_map_iter(|(explorer, (state, cell))| explorer.outing(state, cell, &known))
            .collect();
        if known.len() as f64 / area > shown + 0.1 {
            shown = known.len() as f64 / area;
            meter.show(shown, format!("{} cells", known.len()));
        }
    }
}

/// Says how many regions have one of `cells` in them, and names the others.
fn report(maze: &Maze, cells: &FxHashSet<IVec2>, meter: &Meter) {
    let is_missed =
        |region: &&Region| !cells.iter().any(|&cell| region.shape.contains(middle(cell).into()));
    let missed: Vec<_> = maze.regions.iter().filter(is_missed).map(|r| quote(&r.label)).collect();
    let (reached, all) = (maze.regions.len() - missed.len(), maze.regions.len());
    // Rounded down, so that only a whole maze is 100%.
    let share = (100 * reached / all) as f64 / 100.0;
    meter.end(share, format!("{} cells, {reached} of {all} regions", cells.len()));
    if !missed.is_empty() {
        ltlc_io::tell(format_args!(
            "warning: the ant never reached {}, so no task can send it there; it needs doors of 3 \
             m or more, and a region wider than {CELL} m and clear of the walls",
            list(missed, "or")
        ));
    }
}
