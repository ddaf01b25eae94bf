//! What every picture is made of: pages of panels, and the floor of a world.

use ltlc_compiler::world::{Point, Rect, Region, Shape};
use ltlc_draw::svg::{self, Circle, Group, Node, Polyline, Rectangle, Text, printable, tenths};

use crate::scene::Backdrop;

/// The longer side of a panel's drawing, the margin around it, and the room for its heading.
pub const SIDE: f64 = 440.0;
const MARGIN: f64 = 14.0;
const HEADING: f64 = 42.0;
/// The panels in a row.
pub const COLUMNS: usize = 3;

pub const INK: &str = "#1f2933";
const WALL: &str = "#52606d";
/// For labels that are not the names of colours.
const PALETTE: [&str; 6] = ["#f0b429", "#3ebd93", "#9f7aea", "#47a3f3", "#f9703e", "#e668a7"];
const NAMED: [&str; 14] = [
    "black", "white", "red", "yellow", "blue", "green", "magenta", "cyan", "orange", "purple",
    "pink", "brown", "grey", "gray",
];

/// The world's metres as a panel's pixels.
pub struct Scale(Rect);

impl Scale {
    /// The width and height of the drawing.
    pub fn size(&self) -> [f64; 2] {
        self.0.size().map(|side| self.length(side))
    }

    fn length(&self, metres: f64) -> f64 {
        let [width, height] = self.0.size();
        tenths(metres * SIDE / width.max(height))
    }

    /// A place of the world, in pixels.
    pub fn point(&self, [x, y]: Point) -> Point {
        [self.length(x - self.0.low[0]), self.length(self.0.high[1] - y)]
    }

    fn rectangle(&self, rect: &Rect) -> Rectangle {
        let ([x, y], [width, height]) = (self.point([rect.low[0], rect.high[1]]), rect.size());
        let size =
            Rectangle::new().set("width", self.length(width)).set("height", self.length(height));
        size.set("x", x).set("y", y)
    }

    /// The lines between the unit cells of `floor`.
    fn grid(&self, floor: &Rect) -> Group {
        let mut lines = Group::new().set("fill", "none").set("stroke", "#cbd2d9");
        for axis in 0..2 {
            for cells in 1..floor.size()[axis] as u32 {
                let mut line = *floor;
                line.low[axis] += f64::from(cells);
                line.high[axis] = line.low[axis];
                let ends = [line.low, line.high].map(|end| self.point(end));
                lines.append(Polyline::new().set("points", ends.concat()));
            }
        }
        lines
    }

    /// A circle around a place of the world.
    pub fn circle(&self, centre: Point, pixels: f64) -> Circle {
        let [x, y] = self.point(centre);
        Circle::new().set("cx", x).set("cy", y).set("r", pixels)
    }
}

/// A line of text, cut to about `width` characters.
pub fn text(content: &str, width: usize, at: Point, size: u8) -> Text {
    let ellipsis = (content.chars().count() > width).then_some('…');
    let content: String = content.chars().take(width).chain(ellipsis).collect();
    svg::text(&content, at).set("font-size", size).set("fill", INK)
}

/// A white page with `panels` in rows, each of this `size` with a heading above it.
pub fn page(panels: Vec<Group>, size: [f64; 2]) -> String {
    let (width, height) = (size[0] + 2.0 * MARGIN, size[1] + HEADING + 2.0 * MARGIN);
    let size =
        [panels.len().min(COLUMNS) as f64 * width, panels.len().div_ceil(COLUMNS) as f64 * height];
    let mut document = svg::page(size).set("font-family", "sans-serif");
    for (index, panel) in panels.into_iter().enumerate() {
        let (x, y) = ((index % COLUMNS) as f64 * width, (index / COLUMNS) as f64 * height);
        document.append(
            panel.set("transform", format!("translate({} {})", x + MARGIN, y + MARGIN + HEADING)),
        );
    }
    format!("{document}\n")
}

/// A panel with only its heading yet.
pub fn panel(title: &str, caption: &str) -> Group {
    Group::new().add(text(title, 40, [0.0, -26.0], 16).set("font-weight", "bold")).add(text(
        caption,
        72,
        [0.0, -9.0],
        12,
    ))
}

/// The floor of `backdrop` with `regions` on it, of which those with `labels` are picked out; their
/// names, to go on top of all else; and the scale of both.
pub fn floor(backdrop: &Backdrop, regions: &[Region], labels: &[String]) -> (Group, Group, Scale) {
    let mut group = Group::new();
    let Backdrop { view, floor, walls, is_grid, .. } = backdrop;
    let scale = Scale(*view);
    group.append(scale.rectangle(floor).set("fill", "#f0f2f5").set("stroke", WALL));
    if *is_grid {
        group.append(scale.grid(floor));
    }

    let mut names = Group::new().set("text-anchor", "middle");
    for Region { label, shape } in regions {
        let index = labels.iter().position(|used| used == label);
        let named = NAMED.iter().find(|&name| name == label);
        let fill =
            named.or(index.map(|index| &PALETTE[index % PALETTE.len()])).unwrap_or(&"#9aa5b1");
        let mut ground = Group::new()
            .set("data-label", printable(label))
            .set("fill", *fill)
            .set("opacity", if index.is_some() { 0.75 } else { 0.2 });
        let (centre, radius) = shape.core();
        let mut place = scale.point(centre);
        match shape {
            Shape::Disc { .. } => {
                ground.append(scale.circle(centre, scale.length(radius)).set("stroke", WALL));
                place[1] -= scale.length(radius) + 4.0;
            }
            Shape::Tiles(_) if index.is_none() => continue,
            Shape::Tiles(tiles) => {
                tiles
                    .iter()
                    .for_each(|tile| ground.append(scale.rectangle(tile).set("opacity", 0.4)));
                place[1] += scale.length(radius) * 0.7;
            }
        }
        group.append(ground);
        if index.is_some() {
            let name = text(label, 20, place, 11).set("stroke", "white").set("stroke-width", 3);
            names.append(name.set("paint-order", "stroke"));
        }
    }
    for wall in walls {
        group.append(scale.rectangle(wall).set("fill", WALL).set("shape-rendering", "crispEdges"));
    }

    (group, names, scale)
}
