//! `ltlc exec --report`: one page that replays the episodes. All that it says is worked out here;
//! its script only shows it.

use anyhow::Result;
use indexmap::IndexSet;
use ltlc_compiler::alphabet::{Cube, Letter};
use ltlc_compiler::budget::Budget;
use ltlc_compiler::emit::Format;
use ltlc_compiler::plan::Plan;
use ltlc_compiler::translate::{Options, Translation, translate};
use ltlc_draw::svg::Document;
use ltlc_supervisor::audit::{self, Audit};
use ltlc_supervisor::{Cause, Mode, Summary};
use serde_json::{Value, json};

use super::canvas;
use super::path::{Change, Path};
use super::plot::Subject;
use crate::scene::Backdrop;

/// The most episodes of a spec that are listed.
pub const REPLAYS: usize = 1000;
/// No picture of an automaton is much use past this.
const MAX_STATES: usize = 2000;

/// The page for `subjects`, which are of `plan`, on `backdrop`.
pub fn write(plan: &Plan, backdrop: &Backdrop, seed: u64, subjects: &[Subject]) -> Result<String> {
    let specs =
        subjects.iter().map(|subject| spec(plan, backdrop, subject)).collect::<Result<Value>>()?;
    let world = plan.world.as_ref().map(|world| &world.name);
    let cell = backdrop.is_grid.then(|| canvas::SIDE / backdrop.view.size()[0]);
    // With no `<` in it, no name can end the element that holds the data.
    let data = json!({ "world": world, "seed": seed.to_string(), "specs": specs, "cell": cell })
        .to_string()
        .replace('<', "\\u003c");
    Ok(include_str!("report.html")
        .replace("{script}", include_str!("report.js"))
        .replace("{data}", &data))
}

/// Wilson's 95% interval for the chance of success.
fn interval(summary: &Summary) -> [f64; 2] {
    let (share, count, z) = (summary.success(), summary.episodes as f64, 1.96_f64);
    let spread = z * (share * (1.0 - share) / count + (z / (2.0 * count)).powi(2)).sqrt();
    [-spread, spread].map(|side| (share + z * z / (2.0 * count) + side) / (1.0 + z * z / count))
}

fn spec(plan: &Plan, backdrop: &Backdrop, subject: &Subject) -> Result<Value> {
    let Subject { task, summary, paths } = subject;
    let options = Options { budget: Budget::states(MAX_STATES), ..Options::default() };
    let mut automaton = translate(&plan.formulas, task.formula, &plan.rules, &options).ok();
    let picture =
        automaton.as_mut().and_then(|automaton| automaton.emit(Format::Svg, &task.name).ok());
    let (labels, audit) =
        (subject.labels(plan), Audit::new(plan, task, audit::Options::default())?);

    let (mut floors, mut episodes) = (IndexSet::new(), Vec::new());
    for path in paths {
        let (floor, names, scale) = canvas::floor(backdrop, &path.regions, &labels);
        let [width, height] = scale.size();
        let floor = Document::new().set("viewBox", (0, 0, width, height)).add(floor).add(names);
        episodes.push(json!({
            "number": path.episode.number,
            "outcome": path.episode.outcome,
            "cause": path.episode.cause,
            "violated": path.episode.violated_at,
            "why": why(path, audit.clone())?,
            "floor": floors.insert_full(floor.to_string()).0,
            "points": path.points.iter().flat_map(|&point| scale.point(point)).collect::<Value>(),
            "stages": stages(plan, path),
            "states": automaton.as_ref().map(|automaton| states(plan, automaton, path)),
        }));
    }
    Ok(json!({
        "name": task.name,
        "formula": task.clauses.iter().map(|clause| clause.text.as_str()).collect::<Vec<_>>(),
        "summary": summary.to_string(),
        "count": summary.episodes,
        "success": summary.success(),
        "interval": interval(summary),
        "automaton": picture,
        "floors": Vec::from_iter(floors),
        "episodes": episodes,
    }))
}

/// The letter of each step.
fn letters(path: &Path) -> impl Iterator<Item = &Letter> {
    let latest = |step| path.changes.partition_point(|change| change.step <= step) - 1;
    (0..=path.episode.steps).map(move |step| &path.changes[latest(step)].letter)
}

/// For a failure, what went wrong.
fn why(path: &Path, mut audit: Audit) -> Result<Option<String>> {
    let step = path.episode.steps;
    let how = match &path.episode.cause {
        None => return Ok(None),
        Some(cause @ Cause::Broke(_)) => {
            let step = path.episode.violated_at.unwrap_or(step);
            return Ok(Some(format!("Step {step} {cause}")));
        }
        Some(Cause::NoRoute) => "there was no route that the policy can take",
        Some(Cause::StepLimit) => "it reached the step limit",
        Some(Cause::NoProgress) => "it had long made no progress",
        Some(Cause::Edge) => "it drove off the edge",
        Some(Cause::Terminated) => "the environment terminated",
    };
    letters(path).try_for_each(|letter| audit.observe(letter, None).map(drop))?;
    let pending = audit.report().pending;
    let owed: Vec<_> =
        pending.iter().map(|it| format!("{} (since step {})", it.owed, it.since)).collect();
    Ok(Some(match &owed[..] {
        [] => format!("At step {step} {how}, with nothing owed"),
        _ => format!("At step {step} {how}, still owing {}", owed.join(" and ")),
    }))
}

/// The labels and the subgoal from each step at which they change.
fn stages(plan: &Plan, path: &Path) -> Value {
    let name = |label| plan.formulas.name(label);
    let wanted = |cubes: &[Cube]| -> Value {
        let literals = cubes.iter().flat_map(Cube::literals).filter(|literal| literal.holds);
        literals.map(|literal| name(literal.label)).collect()
    };
    let stage = |(index, change): (usize, &Change)| {
        // A violation that ends the episode is shown with the subgoal that the robot had.
        let Change { step, letter, .. } = change;
        let ends_it = path.episode.violated_at == Some(*step) && *step == path.episode.steps;
        let Change { subgoal, named, .. } = &path.changes[index.saturating_sub(ends_it.into())];
        let mut named = named.clone();
        named["broken"] = change.named["broken"].clone();
        let words = match subgoal.mode {
            Mode::Reach => subgoal.goal.words("reach", &plan.formulas),
            Mode::Hold | Mode::Wait => subgoal.goal.words("hold", &plan.formulas),
            Mode::Done => "nothing more to do".to_owned(),
            Mode::Stuck => "no route from here".to_owned(),
        };
        json!({
            "step": step,
            "labels": letter.labels().map(name).collect::<Value>(),
            "words": words,
            "subgoal": named,
            "reach": wanted(std::slice::from_ref(&subgoal.goal.reach)),
            "avoid": wanted(&subgoal.goal.avoid),
        })
    };
    path.changes.iter().enumerate().map(stage).collect()
}

/// The states that the automaton can be in, from each step at which they change. A violation leaves
/// it in the last that it had.
fn states(plan: &Plan, translation: &Translation, path: &Path) -> Value {
    let mut changes: Vec<(usize, Vec<usize>)> = Vec::new();
    for (step, letter) in letters(path).enumerate() {
        let before = changes.last().map_or(&[0][..], |(_, states)| states);
        let edges = |&state: &usize| translation.edges_reading(state, letter, &plan.formulas);
        let mut now: Vec<_> = before.iter().flat_map(edges).map(|(_, edge)| edge.target).collect();
        now.sort_unstable();
        now.dedup();
        if step == 0 || now != before && !now.is_empty() {
            changes.push((step, now));
        }
    }
    changes.into_iter().map(|(step, states)| json!({ "step": step, "states": states })).collect()
}
