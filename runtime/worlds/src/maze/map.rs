//! A learned map: the cells of floor that the ant has stood on, and how fast it walks. This is all
//! that a policy knows of a maze's walls.

use anyhow::Result;
use glam::{DVec2, IVec2};
use ltlc_sim::file::{Array, Data, PolicyFile, damaged};
use rustc_hash::FxHashSet;

/// The side of a cell, in metres. No wall is thin enough to hide between two cells.
pub const CELL: f64 = 0.5;
/// The unvisited cells around the map, which spare its readers from checking bounds.
pub const MARGIN: i32 = 4;

/// The cell that holds `point`.
pub fn cell_of(point: DVec2) -> IVec2 {
    (point / CELL).round().as_ivec2()
}

/// The middle of `cell`.
pub fn middle(cell: IVec2) -> DVec2 {
    cell.as_dvec2() * CELL
}

/// A grid of cells, row after row.
pub struct Map {
    corner: IVec2,
    size: IVec2,
    /// For each cell, whether the torso has been in it.
    pub visited: Vec<bool>,
    /// The steps that a metre takes.
    pub pace: f32,
}

impl Map {
    /// The map of these cells, of which there is at least one.
    pub fn of(cells: &FxHashSet<IVec2>, pace: f32) -> Map {
        let corner = cells.iter().copied().fold(IVec2::MAX, IVec2::min) - MARGIN;
        let size = cells.iter().copied().fold(IVec2::MIN, IVec2::max) + MARGIN + 1 - corner;
        let mut map = Map { corner, size, visited: Vec::new(), pace };
        map.visited = (0..size.x * size.y).map(|i| cells.contains(&map.cell(i as usize))).collect();
        map
    }

    /// The map that `file` holds for the maze with this fingerprint.
    pub fn load(file: &PolicyFile, fingerprint: &str) -> Result<Map> {
        let misshapen = || damaged("a learned map is misshapen");
        let (_, &[x, y, pace]) = file.floats(&format!("maps.{fingerprint}.frame"))? else {
            return Err(misshapen());
        };
        let grid = file.arrays.get(&format!("maps.{fingerprint}.visited")).ok_or_else(misshapen)?;
        let (shape, bytes) = (&grid.shape, grid.bytes().ok_or_else(misshapen)?);
        let &[1..1000, width @ 1..1000] = &shape[..] else { return Err(misshapen()) };
        let corner = IVec2::new(x as i16 as i32, y as i16 as i32);
        let cell =
            |index: usize| corner + IVec2::new((index % width) as i32, (index / width) as i32);
        let cells: FxHashSet<_> = (0..bytes.len()).filter(|&i| bytes[i] != 0).map(cell).collect();
        if cells.is_empty() || !(0.1..1000.0).contains(&pace) {
            return Err(misshapen());
        }
        Ok(Map::of(&cells, pace))
    }

    /// Puts the map into `file`, for the maze with this fingerprint.
    pub fn store(&self, file: &mut PolicyFile, fingerprint: &str) {
        let frame = vec![self.corner.x as f32, self.corner.y as f32, self.pace];
        file.set_floats(format!("maps.{fingerprint}.frame"), vec![3], frame);
        let data = Data::Bytes(self.visited.iter().map(|&visited| u8::from(visited)).collect());
        let shape = vec![self.size.y as usize, self.size.x as usize];
        file.arrays.insert(format!("maps.{fingerprint}.visited"), Array { shape, data });
    }

    /// The cell at `index`.
    pub fn cell(&self, index: usize) -> IVec2 {
        self.corner + IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    /// The index of the cell that holds `point`, or of the nearest one on the map.
    pub fn index(&self, point: DVec2) -> usize {
        let within = (cell_of(point).saturating_sub(self.corner)).clamp(IVec2::ZERO, self.size - 1);
        (within.y * self.size.x + within.x) as usize
    }

    /// The index `offset` away from that of a visited cell; at most [`MARGIN`] along each axis.
    pub fn beside(&self, index: usize, offset: IVec2) -> usize {
        index.wrapping_add_signed((offset.y * self.size.x + offset.x) as isize)
    }
}
