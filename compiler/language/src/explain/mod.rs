//! What a spec means, for a person: in English, with all its brackets, and by example.

mod brackets;
mod english;
mod shortest;
mod speller;

use std::borrow::Cow;
use std::fmt;

pub use brackets::bracketed;
pub(crate) use english::demand;
pub use english::{Moment, Reading, reading};
use ltlc_logic::alphabet::{Lasso, Letter};
use ltlc_logic::budget::{Budget, OverBudget};
use ltlc_logic::formula::FormulaId;
use ltlc_plan::{Distances, NoPlan, Outline, SubgoalGraph, UniformCosts};
pub(crate) use speller::Speller;

use crate::resolve::{Op, Part, Program, Spec};
use crate::solver::Solver;
use crate::syntax::token::spell;

/// A run, as a `test` declaration writes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// The steps before the cycle, each as the spellings of the labels that hold.
    pub prefix: Vec<Vec<String>>,
    /// The steps that then repeat for ever.
    pub cycle: Vec<Vec<String>>,
    /// Whether it is certain that no run with fewer steps would do.
    pub is_shortest: bool,
}

/// A run of some kind; or the certainty that there is none; or the reason why that is not known.
pub type Example = Result<Option<Run>, OverBudget>;

/// A run that satisfies a spec and one that breaks it. Both keep to the assumptions.
pub fn examples(program: &Program, spec: &Spec, budget: &Budget) -> [Example; 2] {
    let (mut solver, [term]) = Solver::new(program, [&spec.term], budget);
    let whole = solver.lower(&term, term.root(), &[]);
    [whole, !whole].map(|formula| example(program, spec, &mut solver, &[formula]))
}

/// The subgoals by which a robot would satisfy a spec, choosing in a maze by straight lines; or why
/// there are none.
pub fn plan(
    program: &Program,
    spec: &Spec,
    budget: &Budget,
) -> Result<Result<(SubgoalGraph, Outline), NoPlan>, OverBudget> {
    let (mut solver, [term]) = Solver::new(program, [&spec.term], budget);
    let whole = solver.lower(&term, term.root(), &[]);
    solver.plan(program.world.as_ref(), whole)
}

/// What a robot does under a spec that has inputs, priorities or long bounds, in phrases. Any other
/// spec has a [`plan`] instead.
pub fn strategy(
    program: &Program,
    spec: &Spec,
    budget: &Budget,
) -> Option<Result<Vec<String>, OverBudget>> {
    let (mut solver, [term]) = Solver::new(program, [&spec.term], budget);
    let (mission, start) = (solver.reactive_mission(&term)?, solver.start(program.world.as_ref()));
    let budget = &solver.game_budget();
    let robot = program.world.as_ref().and_then(|world| world.robot.as_ref());
    Some(match robot.and_then(|robot| robot.distances.as_deref()) {
        Some(distances) => mission.strategy_in_words(&start, &mut Distances(distances), budget),
        None => mission.strategy_in_words(&start, &mut UniformCosts, budget),
    })
}

/// A spec's strategy or plan in phrases.
pub fn plan_in_words(program: &Program, spec: &Spec, budget: &Budget) -> Vec<String> {
    let words = strategy(program, spec, budget).unwrap_or_else(|| {
        Ok(vec![match plan(program, spec, budget)? {
            Ok((mut subgoals, outline)) => subgoals.words(&outline.route),
            Err(reason) => format!("none, as {reason}"),
        }])
    });
    words.unwrap_or_else(|reason| vec![format!("not known, as {reason}")])
}

/// A run that satisfies only the first of two specs, and one that satisfies only the second. They
/// are equivalent if there is neither.
pub fn differences(program: &Program, specs: [&Spec; 2], budget: &Budget) -> [Example; 2] {
    let (mut solver, terms) = Solver::new(program, specs.map(|spec| &spec.term), budget);
    let [a, b] = terms.map(|term| solver.lower(&term, term.root(), &[]));
    [[a, !b], [b, !a]].map(|formulas| example(program, specs[0], &mut solver, &formulas))
}

fn example(program: &Program, spec: &Spec, solver: &mut Solver, formulas: &[FormulaId]) -> Example {
    let all = [formulas, &solver.assumptions].concat();
    let formula = solver.formulas().and(all);
    let Some((Lasso { prefix, cycle }, is_shortest)) = shortest::find(solver, formula)? else {
        return Ok(None);
    };
    let speller = Speller::new(program, &spec.term);
    let step = |letter: &Letter| speller.step(letter.labels().map(|label| solver.name(label)));
    Ok(Some(Run {
        prefix: prefix.iter().map(step).collect(),
        cycle: cycle.iter().map(step).collect(),
        is_shortest,
    }))
}

fn spell_label(program: &Program, name: &str) -> String {
    match program.formulas.find_label(name) {
        Some(label) if program.main().tree.is_list && program.world.is_none() => {
            program.formulas.spelling(label).into()
        }
        _ => spell(name).into(),
    }
}

impl fmt::Display for Run {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let step = |labels: &Vec<String>| format!("{{{}}}", labels.join(", "));
        let cycle: Vec<_> = self.cycle.iter().map(step).collect();
        let mut steps: Vec<_> = self.prefix.iter().map(step).collect();
        steps.push(format!("cycle [{}]", cycle.join(", ")));
        write!(out, "[{}]", steps.join(", "))
    }
}

/// How a part is spelled, if it is a label, an atom or a parameter.
fn name<'a>(program: &'a Program, part: &Part) -> Option<Cow<'a, str>> {
    match part.op {
        Op::Label(label) => Some(spell_label(program, program.formulas.name(label)).into()),
        Op::Name => Some(program.sources.text(part.span).into()),
        _ => None,
    }
}
