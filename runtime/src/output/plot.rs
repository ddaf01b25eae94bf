//! A picture of the robot's paths, in SVG. A maze gets a panel for each spec, with its episodes
//! laid over each other; zones move between episodes, so there each episode gets its own.

use ltlc_compiler::plan::{Plan, Task};
use ltlc_compiler::world::Point;
use ltlc_supervisor::{Cause, Outcome, Summary};
use ltlc_worlds::Scene;
use svg::Node;
use svg::node::element::{Circle, Element, Group, Polyline};

use super::canvas::{self, COLUMNS, INK, Scale};
use super::path::Path;
use crate::episode::Episode;

/// The most paths in a maze's panel.
pub const OVERLAID: usize = 30;
/// The robot retraces its path at this many steps a second.
const REPLAY_RATE: f64 = 60.0;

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

/// The picture of `subjects`, which are of `plan`, in `scene`.
pub fn draw(plan: &Plan, scene: &Scene, subjects: &[Subject]) -> String {
    let mut panels = Vec::new();
    for subject in subjects {
        let (labels, paths) =
            (subject.labels(plan), &subject.paths[..subject.paths.len().min(OVERLAID)]);
        let panel = |caption: &str, paths| {
            with_paths(canvas::panel(&subject.task.name, caption), scene, &labels, paths)
        };
        match scene {
            Scene::Maze(_) => panels.push(panel(&subject.summary.to_string(), paths)),
            Scene::Zones(_) => panels.extend(paths.chunks(1).take(COLUMNS).map(|path| {
                let Episode { number, outcome, steps, cause, .. } = &path[0].episode;
                let how = cause.as_ref().map_or(outcome.name().to_owned(), Cause::to_string);
                panel(&format!("episode {number}, step {steps}: {how}"), path)
            })),
        }
    }
    canvas::page(panels, [canvas::SIDE, canvas::floor(scene, &[], &[]).2.size()[1]])
}

fn with_paths(panel: Group, scene: &Scene, labels: &[String], paths: &[Path]) -> Group {
    let (floor, names, scale) = canvas::floor(scene, &paths[0].regions, labels);
    let mut group = panel.add(floor);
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
    group.add(names).add(robot(scene, &scale, &paths[0].points))
}

/// The robot, which a viewer that animates moves along `points` over and over.
fn robot(scene: &Scene, scale: &Scale, points: &[Point]) -> Group {
    let place = |&point: &Point| scale.point(point).map(|pixels| pixels.to_string()).join(" ");
    let mut motion = Element::new("animateTransform");
    motion.assign("attributeName", "transform");
    motion.assign("type", "translate");
    motion.assign("values", points.iter().step_by(3).map(place).collect::<Vec<_>>().join(";"));
    motion.assign("dur", format!("{:.1}s", (points.len() as f64 / REPLAY_RATE).max(1.0)));
    motion.assign("repeatCount", "indefinite");
    let mut robot = Group::new()
        .set("transform", format!("translate({})", place(&points[0])))
        .set("stroke", INK);
    if let Scene::Maze(_) = scene {
        let legs = Polyline::new().set("points", "-8,-8 8,8 0,0 8,-8 -8,8").set("fill", "none");
        robot.append(legs.set("stroke-width", 2).set("stroke-linecap", "round"));
    }
    robot.add(Circle::new().set("r", 4).set("fill", "#f9703e")).add(motion)
}
