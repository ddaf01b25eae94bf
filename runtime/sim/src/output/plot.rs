//! A picture of the robot's paths, in SVG. A world whose regions stay put gets a panel for each
//! spec, with its episodes laid over each other; where they move, each episode gets its own.

use ltlc_compiler::plan::{Plan, Task};
use ltlc_compiler::world::Point;
use ltlc_draw::svg::{Circle, Element, Group, Node, Polyline};
use ltlc_supervisor::{Cause, Outcome, Summary};

use super::canvas::{self, COLUMNS, INK, Scale};
use super::path::Path;
use crate::episode::Episode;
use crate::scene::Backdrop;

/// The most paths in one panel.
pub const OVERLAID: usize = 30;
/// The robot retraces its path at this many steps a second, or on a grid at the second.
const REPLAY_RATES: [f64; 2] = [60.0, 3.0];

/// What is shown of one spec.
pub struct Subject<'a> {
    /// The spec.
    pub task: &'a Task,
    /// How it went.
    pub summary: Summary,
    /// Its paths, failures first.
    pub paths: Vec<Path>,
}

impl Subject<'_> {
    /// The labels that the spec speaks of.
    pub(super) fn labels(&self, plan: &Plan) -> Vec<String> {
        let labels = plan.formulas.labels_in(self.task.formula).into_iter();
        labels.map(|label| plan.formulas.name(label).to_owned()).collect()
    }
}

/// The picture of `subjects`, which are of `plan`, on `backdrop`.
pub fn draw(plan: &Plan, backdrop: &Backdrop, subjects: &[Subject]) -> String {
    let mut panels = Vec::new();
    for subject in subjects {
        let (labels, paths) =
            (subject.labels(plan), &subject.paths[..subject.paths.len().min(OVERLAID)]);
        let panel = |caption: &str, paths| {
            with_paths(canvas::panel(&subject.task.name, caption), backdrop, &labels, paths)
        };
        match backdrop.is_fixed {
            true => panels.push(panel(&subject.summary.to_string(), paths)),
            false => panels.extend(paths.chunks(1).take(COLUMNS).map(|path| {
                let Episode { number, outcome, steps, violated_at, cause, .. } = &path[0].episode;
                let steps = violated_at.unwrap_or(*steps);
                let how = cause.as_ref().map_or(outcome.name().to_owned(), Cause::to_string);
                panel(&format!("episode {number}, step {steps}: {how}"), path)
            })),
        }
    }
    canvas::page(panels, [canvas::SIDE, canvas::floor(backdrop, &[], &[]).2.size()[1]])
}

fn with_paths(panel: Group, backdrop: &Backdrop, labels: &[String], paths: &[Path]) -> Group {
    let (floor, names, scale) = canvas::floor(backdrop, &paths[0].regions, labels);
    let mut group = panel.add(floor);
    for Path { episode, points, .. } in paths.iter().rev() {
        let (colour, opacity) = match episode.outcome {
            Outcome::Success => ("#0967d2", (1.0 / (paths.len() as f64).sqrt()).max(0.3)),
            Outcome::Violation => ("#e12d39", 0.9),
            Outcome::Timeout => ("#de911d", 0.9),
        };
        for stroke in strokes(backdrop, points) {
            let mut pixels: Vec<Point> = stroke.iter().map(|&point| scale.point(point)).collect();
            pixels.dedup_by(|a, b| (a[0] - b[0]).hypot(a[1] - b[1]) < 2.0);
            let line = Polyline::new().set("points", pixels.concat()).set("fill", "none");
            let line = line.set("stroke", colour).set("stroke-width", 1.6);
            group.append(line.set("stroke-linejoin", "round").set("opacity", opacity));
        }
        group.append(scale.circle(points[0], 4.0).set("fill", "white").set("stroke", INK));
        group.append(scale.circle(points[points.len() - 1], 3.0).set("fill", colour));
    }
    group.add(names).add(robot(backdrop, &scale, &paths[0].points))
}

/// The unbroken parts of a path. On a grid, one that wraps round is drawn to the edge, and goes on
/// from the opposite edge.
fn strokes(backdrop: &Backdrop, points: &[Point]) -> Vec<Vec<Point>> {
    let (mut strokes, mut stroke) = (Vec::new(), vec![points[0]]);
    for pair in points.windows(2) {
        let step = [0, 1].map(|axis| pair[1][axis] - pair[0][axis]);
        let length = step[0].hypot(step[1]);
        if backdrop.is_grid && length > 1.0 {
            let past = |at: Point, by: f64| [0, 1].map(|axis| at[axis] + by * step[axis] / length);
            stroke.push(past(pair[0], -0.5));
            strokes.push(std::mem::replace(&mut stroke, vec![past(pair[1], 0.5)]));
        }
        stroke.push(pair[1]);
    }
    strokes.push(stroke);
    strokes
}

/// The robot, which a viewer that animates moves along `points` over and over.
fn robot(backdrop: &Backdrop, scale: &Scale, points: &[Point]) -> Group {
    let place = |&point: &Point| scale.point(point).map(|pixels| pixels.to_string()).join(" ");
    let mut motion = Element::new("animateTransform");
    let (stride, rate) = if backdrop.is_grid { (1, REPLAY_RATES[1]) } else { (3, REPLAY_RATES[0]) };
    if backdrop.is_grid {
        motion.assign("calcMode", "discrete");
    }
    motion.assign("attributeName", "transform");
    motion.assign("type", "translate");
    motion.assign("values", points.iter().step_by(stride).map(place).collect::<Vec<_>>().join(";"));
    motion.assign("dur", format!("{:.1}s", (points.len() as f64 / rate).max(1.0)));
    motion.assign("repeatCount", "indefinite");
    let mut robot = Group::new()
        .set("transform", format!("translate({})", place(&points[0])))
        .set("stroke", INK);
    if !backdrop.figure.is_empty() {
        let legs = Polyline::new().set("points", backdrop.figure.concat()).set("fill", "none");
        robot.append(legs.set("stroke-width", 2).set("stroke-linecap", "round"));
    }
    robot.add(Circle::new().set("r", 4).set("fill", "#f9703e")).add(motion)
}
