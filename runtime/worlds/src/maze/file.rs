//! A maze's file: walls drawn as text, and named regions.

use indexmap::IndexMap;
use ltlc_compiler::world::{Floor, Name, Point, Rect, Region, Robot, Shape};
use ltlc_compiler::world::{WorldError, WorldFile, mistake, spelling};
use serde::Deserialize;
use toml::Spanned;

use super::body::ACTION_TIME;
use super::relations::{distance, entail_rules, is_one_patch, meet};
use crate::number::length;

const WALL: char = '#';
const FLOOR: [char; 3] = ['.', ' ', '\u{a0}'];
/// The longest side of a maze, in metres and in characters.
const MAX_SIDE: usize = 200;
const MAX_REGIONS: usize = 256;
/// The ant needs this much floor around the place where it is put down.
const STANDING_ROOM: f64 = 1.0;
/// In metres a second: more than the ant keeps up over any stretch.
const TOP_SPEED: f64 = 4.0;

/// Walls, and the regions among them.
#[derive(Clone, Debug, PartialEq)]
pub struct Maze {
    /// The outline of the whole drawing.
    pub bounds: Rect,
    /// The footprints of the walls.
    pub walls: Vec<Rect>,
    /// Where each label holds, in the order of the world's labels.
    pub regions: Vec<Region>,
    /// Where an episode starts.
    pub start: Point,
}

impl Maze {
    /// Whether the ant can be put down at `point`.
    pub fn has_room_at(&self, point: Point) -> bool {
        self.bounds.contains(point)
            && self.walls.iter().all(|wall| wall.distance(point) >= STANDING_ROOM)
    }

    fn robot(&self) -> Robot {
        let middles: Vec<_> = self.regions.iter().map(|region| region.shape.core().0).collect();
        let from = |&here: &Point| middles.iter().map(|&there| distance(here, there)).collect();
        let underfoot = self.regions.iter().filter(|region| region.shape.contains(self.start));
        Robot {
            at_start: underfoot.map(|region| region.label.clone()).collect(),
            distances: Some(middles.iter().chain([&self.start]).map(from).collect()),
            floor: Some(Floor::Fixed {
                regions: self.regions.iter().map(|region| region.shape.clone()).collect(),
                start: self.start,
                stride: TOP_SPEED * ACTION_TIME,
            }),
            ..Robot::named("ant")
        }
    }
}

type Pair = Spanned<Vec<Spanned<f64>>>;

#[derive(Deserialize)]
struct Tables {
    maze: Option<Spanned<MazeTable>>,
    regions: Option<Spanned<IndexMap<Name, Spanned<RegionTable>>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MazeTable {
    cell: Spanned<f64>,
    origin: Option<Pair>,
    start: Name,
    walls: Spanned<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as `{ mark = \"K\" }`")]
struct RegionTable {
    mark: Option<Spanned<char>>,
    at: Option<Pair>,
    radius: Option<Spanned<f64>>,
    x: Option<Pair>,
    y: Option<Pair>,
}

fn coordinates(file: &mut WorldFile, pair: &Pair) -> Result<[f64; 2], WorldError> {
    let pair = file.pair(pair, "write two numbers, with a point for decimals, as in `[7.5, 3]`")?;
    let read = |value| length("a coordinate", value, [-1e4, 1e4]);
    Ok([read(pair[0])?, read(pair[1])?])
}

/// The picture in `walls`, top row first, with each character's place in the file.
struct Drawing {
    rows: Vec<Vec<(usize, char)>>,
    cell: f64,
    origin: Point,
}

impl Drawing {
    fn read(file: &mut WorldFile, table: &MazeTable) -> Result<Drawing, WorldError> {
        let cell = length("`cell`", &table.cell, [0.5, 20.0])?;
        let origin = table.origin.as_ref().map_or(Ok([0.0; 2]), |at| coordinates(file, at))?;
        let (source, span) = (&file.world.source, table.walls.span());
        let mut offset = span.start;
        let mut rows = Vec::new();
        for line in table.walls.get_ref().lines().map(str::trim).filter(|line| !line.is_empty()) {
            // A row written with escapes is not in the file as it reads; blame the whole string.
            let found = source[offset..span.end].find(line).map(|at| offset + at);
            offset = found.map_or(offset, |at| at + line.len());
            let place = |(i, c)| (found.map_or(span.start, |at| at + i), c);
            rows.push(line.char_indices().map(place).collect::<Vec<_>>());
        }
        let width = rows.first().map_or(0, Vec::len);
        let side = width.max(rows.len());
        if side == 0 {
            return mistake(&table.walls, "draw the maze here: `#` for a wall, `.` for floor");
        }
        if side > MAX_SIDE || side as f64 * cell > MAX_SIDE as f64 {
            let limit = format!("a maze is at most {MAX_SIDE} characters and metres a side");
            return mistake(&table.cell, limit);
        }
        for (r, row) in rows.iter().enumerate() {
            if row.len() != width {
                let message = format!("this row has {} cells, the first has {width}", row.len());
                return Err(at(row[row.len() - 1], message));
            }
            let on_border = |c| r == 0 || r == rows.len() - 1 || c == 0 || c == width - 1;
            if let Some(c) = (0..width).find(|&c| on_border(c) && row[c].1 != WALL) {
                return Err(at(row[c], "the outer wall has a gap here; close it with `#`".into()));
            }
        }
        Ok(Drawing { rows, cell, origin })
    }

    /// The floor under the rows `top..bottom` and the columns `left..right`.
    fn rect(&self, [top, bottom]: [usize; 2], [left, right]: [usize; 2]) -> Rect {
        let corner = |column: usize, row: usize| {
            let cells = [column, self.rows.len() - row];
            [0, 1].map(|axis| self.origin[axis] + cells[axis] as f64 * self.cell)
        };
        Rect { low: corner(left, bottom), high: corner(right, top) }
    }

    /// The cells that `wanted` picks, merged into few rectangles.
    fn tiles(&self, wanted: impl Fn(char) -> bool) -> Vec<Rect> {
        let mut open: Vec<Vec<bool>> =
            self.rows.iter().map(|row| row.iter().map(|&(_, c)| wanted(c)).collect()).collect();
        let mut tiles = Vec::new();
        for top in 0..open.len() {
            while let Some(left) = open[top].iter().position(|&cell| cell) {
                let right = left + open[top][left..].iter().take_while(|&&cell| cell).count();
                let height = open[top..].iter().take_while(|r| !r[left..right].contains(&false));
                let bottom = top + height.count();
                open[top..bottom].iter_mut().for_each(|row| row[left..right].fill(false));
                tiles.push(self.rect([top, bottom], [left, right]));
            }
        }
        tiles
    }

    fn shape(
        &self,
        file: &mut WorldFile,
        table: &Spanned<RegionTable>,
    ) -> Result<Shape, WorldError> {
        let RegionTable { mark, at, radius, x, y } = table.get_ref();
        let radius = radius.as_ref().map(|r| length("`radius`", r, [0.25, 1e3])).transpose()?;
        match (mark, at, radius, x, y) {
            (Some(mark), None, radius, None, None) => {
                let letter = *mark.get_ref();
                if letter == WALL || FLOOR.contains(&letter) {
                    return mistake(mark, "this draws walls or bare floor; mark with a letter");
                }
                let tiles = self.tiles(|c| c == letter);
                if tiles.is_empty() {
                    return mistake(mark, format!("`{letter}` is nowhere in the drawing"));
                }
                if radius.is_some() && !is_one_patch(&tiles) {
                    let help = "mark one of them, or leave out `radius` to take them all";
                    let message = format!(
                        "`{letter}` marks several patches, and a disc has one middle; {help}"
                    );
                    file.slip(table, message);
                }
                let marked = Shape::Tiles(tiles);
                let centre = marked.core().0;
                Ok(radius.map_or(marked, |radius| Shape::Disc { centre, radius }))
            }
            (None, Some(at), Some(radius), None, None) => {
                Ok(Shape::Disc { centre: coordinates(file, at)?, radius })
            }
            (None, None, None, Some(x), Some(y)) => {
                match (coordinates(file, x)?, coordinates(file, y)?) {
                    ([x0, x1], [y0, y1]) if x0 < x1 && y0 < y1 => {
                        Ok(Shape::Tiles(vec![Rect { low: [x0, y0], high: [x1, y1] }]))
                    }
                    _ => mistake(table, "write each range with its lower end first"),
                }
            }
            _ => mistake(
                table,
                "a region is `{ mark = \"K\" }`, `{ mark = \"K\", radius = 1 }`, `{ at = [x, y], \
                 radius = 1 }` or `{ x = [from, to], y = [from, to] }`",
            ),
        }
    }
}

fn at((offset, character): (usize, char), message: String) -> WorldError {
    WorldError { span: offset..offset + character.len_utf8(), message }
}

pub fn read(file: &mut WorldFile) -> Result<Maze, WorldError> {
    let Tables { maze, regions } = &file.tables()?;
    let (table, regions) = match (maze, regions) {
        (Some(maze), Some(regions)) => (maze.get_ref(), regions),
        (Some(maze), None) => {
            return mistake(maze, "a maze needs a `[regions]` table to name its places");
        }
        (None, _) => {
            let span = file.table("regions").unwrap_or_default();
            let message = "`[regions]` names places in a `[maze]`; add the maze".to_owned();
            return Err(WorldError { span, message });
        }
    };
    let tables = regions.get_ref();
    if tables.len() > MAX_REGIONS {
        return mistake(regions, format!("a maze has at most {MAX_REGIONS} regions"));
    }
    let drawing = Drawing::read(file, table)?;
    let floor = drawing.tiles(|c| c != WALL);
    let whole_floor = Shape::Tiles(floor.clone());
    let labels = file.labels(tables.keys())?;

    let mut regions = Vec::new();
    for (label, table) in labels.iter().zip(tables.values()) {
        let shape = drawing.shape(file, table)?;
        if !meet(&shape, &whole_floor) {
            return mistake(table, format!("`{label}` is inside a wall or outside the maze"));
        }
        regions.push(Region { label: label.clone(), shape });
    }
    let marks: Vec<char> =
        tables.values().filter_map(|t| Some(*t.get_ref().mark.as_ref()?.get_ref())).collect();
    let known = |c: &char| *c == WALL || FLOOR.contains(c) || marks.contains(c);
    if let Some(&(offset, c)) = drawing.rows.iter().flatten().find(|(_, c)| !known(c)) {
        let message = format!("no region is marked `{c}`; add `name = {{ mark = {c:?} }}`");
        return Err(at((offset, c), message));
    }

    let start = spelling(table.start.get_ref());
    let Some(region) = regions.iter().find(|region| region.label == start) else {
        return mistake(&table.start, format!("`{start}` is not one of the `[regions]`"));
    };
    let maze = Maze {
        bounds: drawing.rect([0, drawing.rows.len()], [0, drawing.rows[0].len()]),
        walls: drawing.tiles(|c| c == WALL),
        start: region.shape.core().0,
        regions,
    };
    if !maze.has_room_at(maze.start) {
        let message = format!("the middle of `{start}` is too near a wall for the ant to stand");
        return mistake(&table.start, message);
    }
    (file.world.labels, file.world.robot) = (labels, Some(maze.robot()));
    entail_rules(&mut file.world, &maze.regions, &floor);
    Ok(maze)
}
