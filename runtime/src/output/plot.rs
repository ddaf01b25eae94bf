//! A picture of the robot's paths, in SVG. A maze gets a panel for each spec, with its episodes
//! laid over each other; zones move between episodes, so there each episode gets its own.

use std::sync::Mutex;

use anyhow::Result;
use ltlc_compiler::world::{Border, Point, Rect, Region, Scene, Shape};
use ltlc_supervisor::Outcome;
use svg::node::element::{Circle, Group, Polyline, Rectangle, Text};
use svg::{Document, Node};

use crate::episode::{Episode, Moment, Recorder};

/// The side of a panel's drawing, the margin around it, and the room for its heading.
const SIDE: f64 = 440.0;
const MARGIN: f64 = 14.0;
const HEADING: f64 = 42.0;
const COLUMNS: usize = 3;
/// The most paths in a maze's panel.
const OVERLAID: usize = 30;

const INK: &str = "#1f2933";
const WALL: &str = "#52606d";
/// For labels that are not the names of colours.
const PALETTE: [&str; 6] = ["#f0b429", "#3ebd93", "#9f7aea", "#47a3f3", "#f9703e", "#e668a7"];
const NAMED: [&str; 14] = [
    "black", "white", "red", "yellow", "blue", "green", "magenta", "cyan", "orange", "purple",
    "pink", "brown", "grey", "gray",
];

/// Where the robot went in one episode.
pub struct Path {
    episode: Episode,
    regions: Vec<Region>,
    points: Vec<Point>,
}

/// Keeps the paths of a spec that are worth drawing: the first failures, then the first successes.
pub struct Sketcher<'a> {
    kept: &'a Mutex<Vec<Path>>,
    regions: Vec<Region>,
    points: Vec<Point>,
}

impl<'a> Sketcher<'a> {
    /// A recorder that adds to `kept`.
    pub fn new(kept: &'a Mutex<Vec<Path>>) -> Self {
        Sketcher { kept, regions: Vec::new(), points: Vec::new() }
    }
}

impl Recorder for Sketcher<'_> {
    fn begin(&mut self, _: u64, regions: &[Region]) -> Result<()> {
        self.regions = regions.to_vec();
        Ok(())
    }

    fn record(&mut self, moment: &Moment) -> Result<()> {
        self.points.push(moment.position);
        Ok(())
    }

    fn end(&mut self, &episode: &Episode) -> Result<()> {
        let (regions, points) =
            (std::mem::take(&mut self.regions), std::mem::take(&mut self.points));
        let mut kept = self.kept.lock().expect("no thread panics with the lock");
        kept.push(Path { episode, regions, points });
        kept.sort_by_key(|path| (path.episode.outcome == Outcome::Success, path.episode.number));
        kept.truncate(OVERLAID);
        Ok(())
    }
}

/// What is drawn for one spec.
pub struct Subject {
    /// Its name.
    pub name: String,
    /// How it went, in words.
    pub caption: String,
    /// The labels that it speaks of, which are picked out.
    pub labels: Vec<String>,
    /// Its paths.
    pub paths: Vec<Path>,
}

/// The picture of `subjects` in `scene`.
pub fn draw(scene: &Scene, subjects: &[Subject]) -> String {
    let mut panels = Vec::new();
    for subject in subjects {
        match scene {
            Scene::Maze(_) => panels.push(panel(scene, subject, &subject.caption, &subject.paths)),
            Scene::Zones(_) => panels.extend(subject.paths.chunks(1).take(COLUMNS).map(|path| {
                let Episode { number, outcome, steps, .. } = path[0].episode;
                let caption =
                    format!("episode {number}: {outcome:?} at step {steps}").to_lowercase();
                panel(scene, subject, &caption, path)
            })),
        }
    }
    let (width, height) = (SIDE + 2.0 * MARGIN, SIDE + HEADING + 2.0 * MARGIN);
    let size =
        [panels.len().min(COLUMNS) as f64 * width, panels.len().div_ceil(COLUMNS) as f64 * height];
    let mut document = Document::new()
        .set("width", size[0])
        .set("height", size[1])
        .set("viewBox", (0, 0, size[0], size[1]))
        .set("font-family", "sans-serif")
        .add(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "white"));
    for (index, panel) in panels.into_iter().enumerate() {
        let (x, y) = ((index % COLUMNS) as f64 * width, (index / COLUMNS) as f64 * height);
        document.append(
            panel.set("transform", format!("translate({} {})", x + MARGIN, y + MARGIN + HEADING)),
        );
    }
    format!("{document}\n")
}

/// The world's metres as a panel's pixels.
struct Scale(Rect);

impl Scale {
    fn length(&self, metres: f64) -> f64 {
        let [width, height] = self.0.size();
        (metres * SIDE / width.max(height) * 10.0).round() / 10.0
    }

    fn point(&self, [x, y]: Point) -> Point {
        [self.length(x - self.0.low[0]), self.length(self.0.high[1] - y)]
    }

    fn rectangle(&self, rect: &Rect) -> Rectangle {
        let ([x, y], [width, height]) = (self.point([rect.low[0], rect.high[1]]), rect.size());
        let size =
            Rectangle::new().set("width", self.length(width)).set("height", self.length(height));
        size.set("x", x).set("y", y)
    }

    fn circle(&self, centre: Point, pixels: f64) -> Circle {
        let [x, y] = self.point(centre);
        Circle::new().set("cx", x).set("cy", y).set("r", pixels)
    }
}

/// Text that XML can hold, cut to about `width` characters.
fn text(content: &str, width: usize, [x, y]: Point, size: u8) -> Text {
    let printable = content
        .chars()
        .map(|c| if c.is_control() || c >= '\u{fffe}' && c <= '\u{ffff}' { '\u{fffd}' } else { c });
    let ellipsis = (content.chars().count() > width).then_some('…');
    let content: String = printable.take(width).chain(ellipsis).collect();
    Text::new(content).set("x", x).set("y", y).set("font-size", size).set("fill", INK)
}

fn panel(scene: &Scene, subject: &Subject, caption: &str, paths: &[Path]) -> Group {
    let mut group = Group::new()
        .add(text(&subject.name, 40, [0.0, -26.0], 16).set("font-weight", "bold"))
        .add(text(caption, 72, [0.0, -9.0], 12));
    let (scale, floor, walls) = match scene {
        Scene::Maze(maze) => (Scale(maze.bounds), maze.bounds, &maze.walls[..]),
        Scene::Zones(zones) => {
            let (Border::Walls(at) | Border::Edge(at)) = zones.border;
            let farthest = zones.half_width - zones.keep_out
                + zones.radius
                + zones.overlap.map_or(0.0, |o| o.distance);
            (Scale(Rect::around([0.0; 2], at.max(farthest))), Rect::around([0.0; 2], at), &[][..])
        }
    };
    group.append(scale.rectangle(&floor).set("fill", "#f0f2f5").set("stroke", WALL));

    let mut names = Group::new().set("text-anchor", "middle");
    for Region { label, shape } in paths.first().map_or(&[][..], |path| &path.regions) {
        let index = subject.labels.iter().position(|used| used == label);
        let named = NAMED.iter().find(|&name| name == label);
        let fill =
            named.or(index.map(|index| &PALETTE[index % PALETTE.len()])).unwrap_or(&"#9aa5b1");
        let mut ground = Group::new()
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

    for Path { episode, points, .. } in paths.iter().rev() {
        let (colour, opacity) = match episode.outcome {
            Outcome::Success => ("#0967d2", (1.0 / (paths.len() as f64).sqrt()).max(0.3)),
            Outcome::Violation => ("#e12d39", 0.9),
            Outcome::Timeout => ("#de911d", 0.9),
        };
        let mut pixels: Vec<Point> = points.iter().map(|&point| scale.point(point)).collect();
        pixels.dedup_by(|a, b| (a[0] - b[0]).hypot(a[1] - b[1]) < 2.0);
        let line = Polyline::new()
            .set("points", pixels.concat())
            .set("fill", "none")
            .set("stroke", colour);
        group.append(
            line.set("stroke-width", 1.6).set("stroke-linejoin", "round").set("opacity", opacity),
        );
        group.append(scale.circle(points[0], 4.0).set("fill", "white").set("stroke", INK));
        group.append(scale.circle(points[points.len() - 1], 3.0).set("fill", colour));
    }
    group.add(names)
}
