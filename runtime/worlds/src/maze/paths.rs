//! The costs of the ant's goals, by Dijkstra's algorithm over its learned map, with set penalties
//! near walls and hazards.
//!
//! The cost of g′ after g is that of g′ from the place where the path arrives in g.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2};
use indexmap::IndexSet;
use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::plan::Goal;

use super::map::{CELL, MARGIN, Map, middle};

/// Nearer than this to the unknown or the forbidden, a metre counts for more.
const WARY: f32 = 2.0;
const WALL_PENALTY: f32 = 5.0;
const HAZARD_PENALTY: f32 = 3.0;
/// The ant aims this far into a goal, and walks up to `DEPTH_WORTH` metres for each metre of it.
const DEPTH: f32 = 1.5;
const DEPTH_WORTH: f32 = 20.0;

fn offsets(reach: i32) -> impl Iterator<Item = IVec2> {
    (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| IVec2::new(x, y)))
}

fn metres(offset: IVec2) -> f32 {
    offset.as_vec2().length() * CELL as f32
}

/// A learned map, with the labels of its cells.
pub struct LabelledMap {
    /// Where the ant has been.
    pub map: Map,
    letters: Vec<Letter>,
    /// For each cell, an index into `letters`.
    letter_at: Vec<usize>,
    /// For each cell, what a metre there counts for on account of the walls.
    weights: Vec<f32>,
}

impl LabelledMap {
    /// Labels each cell of `map` by its middle.
    pub fn new(map: Map, labels_at: impl Fn(DVec2) -> Letter) -> LabelledMap {
        let mut letters = IndexSet::new();
        let cells = 0..map.visited.len();
        let letter_at =
            cells.map(|i| letters.insert_full(labels_at(middle(map.cell(i)))).0).collect();
        let clearance = distances(&map, |cell| !map.visited[cell]);
        let weights =
            clearance.iter().map(|gap| 1.0 + WALL_PENALTY * (WARY - gap).powi(2)).collect();
        LabelledMap { map, letters: letters.into_iter().collect(), letter_at, weights }
    }

    /// The way to `goal` from every cell. With `onward`, the field of the goal after it, the way
    /// leads to the part of `goal` that is best for both.
    pub fn field(&self, goal: &Goal, onward: Option<&CostToGo>) -> CostToGo {
        let map = &self.map;
        let reached: Vec<bool> = self.letters.iter().map(|l| goal.reach.contains(l)).collect();
        let shunned: Vec<bool> = self.letters.iter().map(|l| goal.forbids(l)).collect();
        let is_goal = |cell: usize| reached[self.letter_at[cell]] && !shunned[self.letter_at[cell]];
        let is_hazard = |cell: usize| shunned[self.letter_at[cell]];
        let is_open = |cell: usize| map.visited[cell] && !is_hazard(cell);

        let mut weights = self.weights.clone();
        if shunned.contains(&true) {
            for (weight, gap) in weights.iter_mut().zip(distances(map, is_hazard)) {
                *weight += HAZARD_PENALTY * (WARY - gap).powi(2);
            }
        }
        let cells = map.visited.len();
        let mut field = CostToGo { metres: vec![f32::INFINITY; cells], next: (0..cells).collect() };
        let ends: Vec<usize> = (0..cells).filter(|&cell| is_open(cell) && is_goal(cell)).collect();
        let onward = onward.filter(|then| ends.iter().any(|&end| then.metres[end].is_finite()));
        let depths = distances(map, |cell| !is_goal(cell) || !map.visited[cell]);
        let mut queue = BinaryHeap::new();
        for end in ends {
            let shallow = DEPTH_WORTH * (DEPTH - depths[end]).max(0.0);
            field.metres[end] = shallow + onward.map_or(0.0, |then| then.metres[end].min(1e3));
            queue.push(Reverse((field.metres[end].to_bits(), end)));
        }

        // Kings' and knights' moves, each with the two cells that it brushes past.
        let moves: Vec<(IVec2, [IVec2; 2], f32)> = offsets(2)
            .filter(|step| matches!(step.length_squared(), 1 | 2 | 5))
            .map(|step| match step.length_squared() {
                5 => (step, [step / 2, step - step / 2], metres(step)),
                _ => (step, [step * IVec2::X, step * IVec2::Y], metres(step)),
            })
            .collect();
        while let Some(Reverse((bits, cell))) = queue.pop() {
            if bits != field.metres[cell].to_bits() {
                continue;
            }
            for &(step, past, length) in &moves {
                let from = map.beside(cell, step);
                let total = field.metres[cell] + length * (weights[cell] + weights[from]) / 2.0;
                let clear = || past.iter().all(|&by| by == step || is_open(map.beside(cell, by)));
                if total < field.metres[from] && clear() {
                    (field.metres[from], field.next[from]) = (total, cell);
                    // The ant may find itself on the rim of a closed cell, and needs a way out of
                    // it; but no way leads through one.
                    if is_open(from) {
                        queue.push(Reverse((total.to_bits(), from)));
                    }
                }
            }
        }
        field
    }
}

/// For each visited cell, the distance to the nearest cell that is `marked`, up to [`WARY`]; for
/// the others, 0.
fn distances(map: &Map, marked: impl Fn(usize) -> bool) -> Vec<f32> {
    let mut near: Vec<_> = offsets(MARGIN).filter(|&offset| metres(offset) < WARY).collect();
    near.sort_by_key(|offset| offset.length_squared());
    let marked: Vec<bool> = (0..map.visited.len()).map(marked).collect();
    let distance = |cell: usize| match map.visited[cell] {
        true => {
            near.iter().find(|&&by| marked[map.beside(cell, by)]).map_or(WARY, |&by| metres(by))
        }
        false => 0.0,
    };
    (0..marked.len()).map(distance).collect()
}

/// The way to one goal from every cell.
pub struct CostToGo {
    /// What the rest of the way counts for.
    metres: Vec<f32>,
    /// The next cell on the way; the cell itself at the end of it, or where there is none.
    next: Vec<usize>,
}

impl CostToGo {
    /// Follows the way from `cell` for what counts as `metres`, or to its end. Returns where that
    /// is, and whether it is the end.
    pub fn follow(&self, cell: usize, metres: f32) -> (usize, bool) {
        let mut at = cell;
        while self.next[at] != at && self.metres[cell] - self.metres[at] < metres {
            at = self.next[at];
        }
        (at, self.next[at] == at)
    }

    /// Where the way from `cell` ends, and what it counts for in metres, if there is a way.
    pub fn arrival(&self, cell: usize) -> Option<(usize, f32)> {
        let (end, _) = self.follow(cell, f32::INFINITY);
        self.metres[cell].is_finite().then(|| (end, self.metres[cell] - self.metres[end]))
    }
}
