//! The learning curves of a policy, a panel for each stage.

use ltlc_draw::svg::{Group, Polyline, Rectangle};

use super::canvas::{self, SIDE, text};
use crate::file::Manifest;

const HEIGHT: f64 = 240.0;
/// The room for the numbers beside and below the axes.
const LEFT: f64 = 56.0;
const BELOW: f64 = 18.0;

/// The picture of every stage in `manifest` that has a curve.
pub fn draw(manifest: &Manifest) -> String {
    let stages = manifest.training.iter().flat_map(|run| &run.lessons);
    let curved = stages.filter(|(_, progress)| !progress.curve.is_empty());
    canvas::page(
        curved.map(|(name, progress)| panel(name, &progress.curve)).collect(),
        [SIDE, HEIGHT],
    )
}

fn panel(name: &str, curve: &[(u64, f32)]) -> Group {
    let scores = || curve.iter().map(|&(_, score)| f64::from(score));
    let (low, high) = (scores().fold(f64::MAX, f64::min), scores().fold(f64::MIN, f64::max));
    let (steps, width, height) = (curve[curve.len() - 1].0, SIDE - LEFT, HEIGHT - BELOW);
    let place = |&(step, score): &(u64, f32)| {
        let share = (high - f64::from(score)) / (high - low).max(f64::MIN_POSITIVE);
        [LEFT + width * step as f64 / steps as f64, 4.0 + (height - 8.0) * share].map(f64::round)
    };
    let frame = Rectangle::new().set("x", LEFT).set("width", width).set("height", height);
    let line = Polyline::new().set("points", curve.iter().flat_map(place).collect::<Vec<_>>());
    let number = |words: String, at| text(&words, 24, at, 11).set("text-anchor", "end");
    canvas::panel(name, "score against experience; higher is better")
        .add(frame.set("fill", "#f0f2f5"))
        .add(line.set("fill", "none").set("stroke", "#0967d2").set("stroke-width", 2))
        .add(number(format!("{high:.4}"), [LEFT - 4.0, 10.0]))
        .add(number(format!("{low:.4}"), [LEFT - 4.0, height]))
        .add(number(format!("{:.1} million steps", steps as f64 / 1e6), [SIDE, HEIGHT - 3.0]))
}
