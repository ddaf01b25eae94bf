//! Rules that an input can break before the robot can react.
//!
//! In `G (!open -> !doorway)` the door may shut while the robot is in the doorway, and the run is
//! lost at that very step. A rule is reported if some such step is allowed by the assumptions, and
//! the robot cannot simply keep out of harm's way: because of where it starts, because the spec
//! sends it there, or because one input can. This looks one step ahead, and solves no game.

use ltlc_logic::alphabet::{Cube, Lasso, Literal};
use ltlc_logic::budget::OverBudget;
use ltlc_logic::formula::FormulaId;

use crate::resolve::{PartId, Term};
use crate::solver::Solver;

/// A rule that an input can break.
#[derive(Debug)]
pub(super) struct Forcing {
    /// An operand of `G`.
    pub rule: PartId,
    /// The part of the spec's own text that holds it.
    pub site: PartId,
    /// The labels of each step, up to the one that breaks the rule.
    pub steps: Vec<Vec<String>>,
    /// What breaks it there: the inputs, then the robot's labels, each with whether it holds.
    pub cause: [Vec<(String, bool)>; 2],
    /// Whether nothing else breaks it.
    pub is_only_cause: bool,
}

/// A rule, and the conditions on one step under which it fails whatever follows.
struct Hazard {
    rule: PartId,
    site: PartId,
    cubes: Vec<Cube>,
}

/// `start` is the condition that holds of the robot before it has moved.
pub(super) fn find(
    solver: &mut Solver,
    term: &Term,
    start: FormulaId,
) -> Result<Vec<Forcing>, OverBudget> {
    let hazards = hazards(solver, term)?;
    if hazards.is_empty() {
        return Ok(Vec::new());
    }
    let whole = solver.lower(term, term.root(), &[]);
    let start = if solver.is_possible(&[whole, start])? { start } else { FormulaId::TRUE };
    let waived: Vec<_> = hazards.iter().map(|hazard| (hazard.rule, FormulaId::TRUE)).collect();
    let rest = solver.lower(term, term.root(), &waived);
    let unbroken = !any_of(solver, hazards.iter().flat_map(|hazard| hazard.cubes.clone()));

    let mut found = Vec::new();
    for Hazard { rule, site, cubes } in hazards {
        let places: Vec<_> = cubes.iter().map(|cube| split(solver, cube)[1].clone()).collect();
        let exposed = any_of(solver, places.clone());
        if can_keep_clear(solver, &[whole, start], exposed)? {
            continue;
        }
        let broken = any_of(solver, cubes.clone());
        let formulas = solver.formulas();
        let mut surprise = vec![unbroken, formulas.next(broken)];
        for literal in places.iter().flat_map(Cube::literals) {
            let now = formulas.atom(literal.label);
            let then = formulas.next(now);
            surprise.push(formulas.iff(now, then));
        }
        let surprise = formulas.and(surprise);
        let ambush = formulas.until(unbroken, surprise);
        let run = solver.run(&[&[rest, start, ambush], &solver.assumptions[..]].concat())?;
        found.extend(run.and_then(|run| describe(solver, &run, &cubes, [rule, site])));
    }
    Ok(found)
}

/// The rules that some value of an input makes false at once.
fn hazards(solver: &mut Solver, term: &Term) -> Result<Vec<Hazard>, OverBudget> {
    let mut hazards = Vec::new();
    for (rule, site) in term.invariants() {
        let formula = solver.lower(term, rule, &[]);
        let mut cubes = solver.fatal_steps(formula)?;
        cubes.retain(|cube| !split(solver, cube)[0].literals().is_empty());
        hazards.extend((!cubes.is_empty()).then_some(Hazard { rule, site, cubes }));
    }
    Ok(hazards)
}

/// Whether a robot can satisfy a task and never be exposed, whichever one input comes or goes.
fn can_keep_clear(
    solver: &mut Solver,
    task: &[FormulaId],
    exposed: FormulaId,
) -> Result<bool, OverBudget> {
    let inputs = solver.inputs.clone();
    let formulas = solver.formulas();
    let clear = formulas.always(!exposed);
    let literals: Vec<_> = inputs
        .into_iter()
        .map(|input| formulas.atom(input))
        .flat_map(|atom| [atom, !atom])
        .collect();
    for event in std::iter::once(FormulaId::TRUE).chain(literals) {
        let comes = solver.formulas().eventually(event);
        if !solver.is_possible(&[task, &[comes, clear]].concat())?
            && solver.is_possible(&[task, &[comes]].concat())?
        {
            return Ok(false);
        }
    }
    Ok(true)
}

fn describe(
    solver: &mut Solver,
    run: &Lasso,
    cubes: &[Cube],
    [rule, site]: [PartId; 2],
) -> Option<Forcing> {
    let letters = || run.prefix.iter().chain(&run.cycle);
    let (last, cube) = letters().enumerate().find_map(|(step, letter)| {
        Some((step, cubes.iter().find(|cube| cube.contains(letter))?))
    })?;
    let parts = split(solver, cube);
    let name = |label| solver.name(label).to_owned();
    Some(Forcing {
        rule,
        site,
        steps: letters().take(last + 1).map(|letter| letter.labels().map(name).collect()).collect(),
        cause: parts.map(|part| {
            part.literals().iter().map(|literal| (name(literal.label), literal.holds)).collect()
        }),
        is_only_cause: cubes.len() == 1,
    })
}

/// What a cube says of the inputs, and what of the robot.
fn split(solver: &Solver, cube: &Cube) -> [Cube; 2] {
    let is_input = |literal: &Literal| solver.inputs.binary_search(&literal.label).is_ok();
    [true, false].map(|wanted| {
        cube.literals().iter().copied().filter(|literal| is_input(literal) == wanted).collect()
    })
}

fn any_of(solver: &mut Solver, cubes: impl IntoIterator<Item = Cube>) -> FormulaId {
    let formulas = solver.formulas();
    let each: Vec<_> = cubes.into_iter().map(|cube| cube.formula(formulas)).collect();
    formulas.or(each)
}
