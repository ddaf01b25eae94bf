//! Writes placed graphs as SVG.

use std::fmt::{self, Write};

use super::graph::{CHARACTER, Graph, Node, Point, Shape, Text};
use super::layout::{Course, LOOP};
use crate::diagnostic::abridge;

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

const FONT: &str = r#"font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="12""#;
const NODE_PAINT: &str =
    r#"fill-opacity="0.07" fill="currentColor" stroke="currentColor" stroke-width="1.3""#;

/// A heading and what is under it.
pub(super) struct Panel {
    heading: String,
    size: Point,
    contents: String,
}

impl Panel {
    pub fn remark(heading: &str, text: &str) -> Self {
        let (text, mut pen) = (Text::new(text), Pen::default());
        pen.text(&text, [0.0, text.size()[1] / 2.0 - CHARACTER[1]], "start");
        Self::new(heading, text.size(), pen)
    }

    pub fn graph(heading: &str, graph: Graph) -> Self {
        let (layout, mut pen) = (graph.layout(), Pen::default());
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
        Self { heading: heading.to_owned(), size, contents: pen.0 }
    }
}

/// Panels side by side.
pub(super) fn document(title: &str, panels: &[Panel]) -> String {
    let width = panels.iter().map(|panel| panel.size[0] + PANEL_GAP).sum::<f64>() - PANEL_GAP
        + 2.0 * MARGIN;
    let height = panels.iter().map(|panel| panel.size[1]).fold(0.0, f64::max) + HEAD + 2.0 * MARGIN;
    let mut pen = Pen::default();
    let size = format!(r#"width="{width:.0}" height="{height:.0}""#);
    write!(pen, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} "#);
    write!(pen, r#"viewBox="0 0 {width:.0} {height:.0}" role="img" "#);
    writeln!(pen, r##"color="#1f2328" fill="currentColor" {FONT}>"##);
    writeln!(pen, "<title>{}</title>", escape(&abridge(title)));
    writeln!(pen, r#"<rect class="paper" width="100%" height="100%" fill="white"/>"#);
    let mut left = MARGIN;
    for Panel { heading, size, contents } in panels {
        writeln!(pen, r#"<g transform="translate({left:.1} {:.1})">"#, MARGIN + HEAD);
        let (y, heading) = (10.0 - HEAD, escape(heading));
        writeln!(pen, r#"<text y="{y:.1}" font-weight="bold">{heading}</text>"#);
        writeln!(pen, "{contents}</g>");
        left += size[0] + PANEL_GAP;
    }
    pen.0 + "</svg>\n"
}

#[derive(Default)]
struct Pen(String);

impl Pen {
    /// What `write!` calls. Writing to a string cannot fail.
    fn write_fmt(&mut self, text: fmt::Arguments) {
        _ = self.0.write_fmt(text);
    }

    fn node(&mut self, node: &Node, [x, y]: Point) {
        let (class, insets) = match node.shape {
            Shape::DoubleCircle | Shape::DoubleBox => {
                (r##"class="accepting" color="#1a7f37""##, &[0.0, RING][..])
            }
            Shape::Circle | Shape::Box => (r##"class="node" color="#0969da""##, &[0.0][..]),
        };
        for inset in insets {
            let [across, down] = node.radii().map(|radius| radius - inset);
            let corner = if node.is_round() { across } else { CORNER - inset };
            write!(self, r#"<rect {class} x="{:.1}" y="{:.1}" "#, x - across, y - down);
            write!(self, r#"width="{:.1}" height="{:.1}" "#, 2.0 * across, 2.0 * down);
            writeln!(self, r#"rx="{corner:.1}" {NODE_PAINT}/>"#);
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
        write!(self, r#"<g opacity="0.6"><path d="{path}" fill="none" stroke="currentColor"/>"#);
        writeln!(self, r#"<path d="M{}L{left}L{right}Z"/></g>"#, pair(tip));
    }

    /// Lines of text, centred on `y`.
    fn text(&mut self, text: &Text, [x, y]: Point, anchor: &str) {
        let first_baseline = y - (text.size()[1] - CHARACTER[1]) / 2.0 + BASELINE;
        for (row, line) in (0..).zip(&text.lines) {
            let y = first_baseline + f64::from(row) * CHARACTER[1];
            let line = escape(line);
            writeln!(self, r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{line}</text>"#);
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

/// Text as XML holds it. Its control characters have been taken out already.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
