//! Graphs under headings, side by side.
//!
//! They are drawn in `currentColor`, with no style sheet and no script, so a page that shows them
//! can give them its own theme.

use ::svg::node::element::Title;
use ltlc_logic::wording::abridge;

use crate::graph::{CHARACTER, Graph, Node, Outline, Text};
use crate::layout::{Course, LOOP};
use crate::shape::Point;
use crate::svg::{self, Element, Group, Node as _, Path, Rectangle, tenths};

const MARGIN: f64 = 16.0;
/// The room above a panel's contents, for its heading and the arrow into its start.
const HEAD: f64 = 50.0;
const PANEL_GAP: f64 = 44.0;
/// The length of an arrow's head, and half its width.
const ARROW: f64 = 8.0;
const BARB: f64 = 3.2;
/// The length of the arrow into the start.
const START_ARROW: f64 = 20.0;
/// The space between the two outlines of an accepting node.
const RING: f64 = 3.5;
/// The radius of a box's corners.
const CORNER: f64 = 7.0;
/// How far the baseline of a line of text is below its middle.
const BASELINE: f64 = 4.0;

const FONT: &str = "DejaVu Sans Mono, Menlo, Consolas, monospace";

/// A heading and what is under it.
pub struct Panel {
    size: Point,
    contents: Group,
}

impl Panel {
    /// A panel with a sentence in place of a graph.
    pub fn remark(heading: &str, text: &str) -> Self {
        Self::remarks(heading, &[text])
    }

    /// A panel with several, one under another.
    pub fn remarks(heading: &str, texts: &[impl AsRef<str>]) -> Self {
        let (mut pen, mut width, mut top) = (Pen::under(heading), 0.0_f64, 0.0);
        for text in texts.iter().map(|text| Text::new(text.as_ref())) {
            let size = text.size();
            pen.text(&text, [0.0, top + size[1] / 2.0 - CHARACTER[1]], "start");
            (width, top) = (width.max(size[0]), top + size[1] + CHARACTER[1]);
        }
        Self::new(heading, [width, top - CHARACTER[1]], pen)
    }

    /// A panel with a graph, laid out from top to bottom.
    pub fn graph(heading: &str, graph: Graph) -> Self {
        let (layout, mut pen) = (graph.layout(), Pen::under(heading));
        let [x, y] = layout.nodes[0];
        let top = y - graph.nodes[0].radii()[1];
        let path = format!("M{x:.1} {:.1}V{:.1}", top - START_ARROW, top - ARROW);
        pen.arrow(&path, [x, top], [0.0, -1.0]);
        for (edge, course) in graph.edges.iter().zip(&layout.edges) {
            let [source, target] =
                [edge.source, edge.target].map(|node| (&graph.nodes[node], layout.nodes[node]));
            pen.edge(source, course, target);
            pen.text(&edge.label, course.label, "start");
        }
        graph.nodes.iter().zip(layout.nodes).for_each(|(node, centre)| pen.node(node, centre));
        Self::new(heading, layout.size, pen)
    }

    fn new(heading: &str, [width, height]: Point, pen: Pen) -> Self {
        let size = [width.max(heading.len() as f64 * CHARACTER[0]), height];
        Self { size, contents: pen.0 }
    }
}

/// Panels side by side.
pub fn document(title: &str, panels: Vec<Panel>) -> String {
    let width = panels.iter().map(|panel| panel.size[0] + PANEL_GAP).sum::<f64>() - PANEL_GAP
        + 2.0 * MARGIN;
    let height = panels.iter().map(|panel| panel.size[1]).fold(0.0, f64::max) + HEAD + 2.0 * MARGIN;
    let mut page = svg::page([width, height].map(f64::round))
        .set("color", "#1f2328")
        .set("fill", "currentColor")
        .set("font-family", FONT)
        .set("font-size", 12)
        .add(Title::new(svg::printable(&abridge(title))));
    let mut left = MARGIN;
    for Panel { size, contents } in panels {
        page.append(
            contents.set("transform", format!("translate({})", pair([left, MARGIN + HEAD]))),
        );
        left += size[0] + PANEL_GAP;
    }
    format!("{page}\n")
}

/// Draws the contents of a panel.
struct Pen(Group);

impl Pen {
    fn under(heading: &str) -> Self {
        let heading = svg::text(heading, [0.0, 10.0 - HEAD]).set("font-weight", "bold");
        Self(Group::new().add(Element::from(heading)))
    }

    fn node(&mut self, node: &Node, [x, y]: Point) {
        let (class, colour, insets) = match node.shape {
            Outline::DoubleCircle | Outline::DoubleBox => {
                ("accepting", "#1a7f37", &[0.0, RING][..])
            }
            Outline::Circle | Outline::Box => ("node", "#0969da", &[0.0][..]),
        };
        for inset in insets {
            let [across, down] = node.radii().map(|radius| radius - inset);
            let corner = if node.is_round() { across } else { CORNER - inset };
            let outline = Rectangle::new()
                .set("class", class)
                .set("color", colour)
                .set("x", tenths(x - across))
                .set("y", tenths(y - down))
                .set("width", tenths(2.0 * across))
                .set("height", tenths(2.0 * down))
                .set("rx", tenths(corner))
                .set("fill", "currentColor")
                .set("fill-opacity", 0.07)
                .set("stroke", "currentColor")
                .set("stroke-width", 1.3);
            self.0.append(outline);
        }
        self.text(&node.text, [x, y], "middle");
    }

    fn edge(&mut self, source: (&Node, Point), course: &Course, target: (&Node, Point)) {
        let (Some([first, _]), Some([_, last])) =
            (course.stretches.first(), course.stretches.last())
        else {
            return self.self_loop(source);
        };
        let (start, _) = border(source, *first);
        let (tip, outwards) = border(target, *last);
        let mut path = format!("M{}", pair(start));
        let mut here = start;
        for (index, &[from, to]) in course.stretches.iter().enumerate() {
            let middle = (here[1] + from[1]) / 2.0;
            let leaving = if index == 0 {
                along(start, border(source, from).1, 6.0)
            } else {
                [here[0], middle]
            };
            path += &curve([leaving, [from[0], middle], from]);
            path += &format!("V{:.1}", to[1]);
            here = to;
        }
        let (end, arriving) = (along(tip, outwards, ARROW), along(tip, outwards, ARROW + 5.0));
        path += &curve([[here[0], (here[1] + end[1]) / 2.0], arriving, end]);
        self.arrow(&path, tip, outwards);
    }

    fn self_loop(&mut self, (node, [x, y]): (&Node, Point)) {
        let side = x + node.radii()[0] - if node.is_round() { 1.5 } else { 0.0 };
        let (start, tip, outwards) = ([side, y - 7.0], [side, y + 7.0], [0.9, 0.44]);
        // A curve falls short of its control points.
        let far = side + 1.25 * LOOP;
        let round = curve([[far, y - 22.0], [far, y + 22.0], along(tip, outwards, ARROW)]);
        self.arrow(&format!("M{}{round}", pair(start)), tip, outwards);
    }

    /// A line, and a head whose base lies `outwards` from its tip.
    fn arrow(&mut self, path: &str, tip: Point, outwards: Point) {
        let (base, sideways) = (along(tip, outwards, ARROW), [-outwards[1], outwards[0]]);
        let [left, right] = [BARB, -BARB].map(|side| pair(along(base, sideways, side)));
        let line = Path::new().set("d", path).set("fill", "none").set("stroke", "currentColor");
        let head = Path::new().set("d", format!("M{}L{left}L{right}Z", pair(tip)));
        self.0.append(Group::new().set("opacity", 0.6).add(line).add(head));
    }

    /// Lines of text, centred on `y`.
    fn text(&mut self, text: &Text, [x, y]: Point, anchor: &str) {
        let first_baseline = y - (text.size()[1] - CHARACTER[1]) / 2.0 + BASELINE;
        for (row, line) in (0..).zip(&text.lines) {
            let y = first_baseline + f64::from(row) * CHARACTER[1];
            // As a plain element, it is written with no line break around its text.
            self.0.append(Element::from(svg::text(line, [x, y]).set("text-anchor", anchor)));
        }
    }
}

/// Where a line to a point above or below a node leaves it, and its direction there.
fn border((node, centre): (&Node, Point), towards: Point) -> (Point, Point) {
    let [across, down] = node.radii();
    let [dx, dy] = [towards[0] - centre[0], towards[1] - centre[1]];
    if !node.is_round() {
        let x = centre[0] + dx.clamp(10.0 - across, across - 10.0);
        return ([x, centre[1] + down * dy.signum()], [0.0, dy.signum()]);
    }
    // Lines keep to the top and the bottom, and leave the side to the loop.
    let angle = 1.05 * (dx / (1.5 * dy.abs())).atan() / std::f64::consts::FRAC_PI_2;
    let direction = [angle.sin(), angle.cos() * dy.signum()];
    (along(centre, direction, across), direction)
}

fn along(from: Point, direction: Point, distance: f64) -> Point {
    [0, 1].map(|axis| from[axis] + distance * direction[axis])
}

/// A cubic Bézier curve: its two control points and its end.
fn curve(points: [Point; 3]) -> String {
    format!("C{}", points.map(pair).join(" "))
}

fn pair([x, y]: Point) -> String {
    format!("{x:.1} {y:.1}")
}
