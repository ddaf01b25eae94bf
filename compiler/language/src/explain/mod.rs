//! What a spec means, for a person: in English, with all its brackets, and by example.

mod brackets;
mod english;
mod shortest;

use std::borrow::Cow;
use std::fmt;

pub use brackets::bracketed;
pub(crate) use english::demand;
pub use english::{Moment, Reading, reading};
use ltlc_logic::alphabet::{Lasso, Letter};
use ltlc_logic::budget::{Budget, OverBudget};
use ltlc_logic::formula::FormulaId;
use ltlc_plan::{NoPlan, Outline, SubgoalGraph};
use rustc_hash::FxHashMap;

use crate::resolve::{Op, Part, Program, Spec, Term};
use crate::solver::Solver;
use crate::syntax::token::{name_text, spell};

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

/// The same as one sentence.
pub fn plan_in_words(program: &Program, spec: &Spec, budget: &Budget) -> String {
    match plan(program, spec, budget) {
        Ok(Ok((mut subgoals, outline))) => subgoals.words(&outline.route),
        Ok(Err(reason)) => format!("none, as {reason}"),
        Err(reason) => format!("not known, as {reason}"),
    }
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
    let (names, aliases) = (&*solver.formulas(), aliases(program, &spec.term));
    let spelling = |name| {
        aliases.get(name).map_or_else(|| spell_label(program, name), |&alias| alias.to_owned())
    };
    let step = |letter: &Letter| letter.labels().map(|label| spelling(names.name(label))).collect();
    Ok(Some(Run {
        prefix: prefix.iter().map(step).collect(),
        cycle: cycle.iter().map(step).collect(),
        is_shortest,
    }))
}

/// For each label that a term calls by the name of an atom, that name as it is written.
fn aliases<'a>(program: &'a Program, term: &Term) -> FxHashMap<&'a str, &'a str> {
    let alias = |(_, part): (_, &Part)| {
        let (Op::Name, Op::Label(label)) = (part.op, term[*part.operands.first()?].op) else {
            return None;
        };
        let written = program.sources.text(part.span);
        program.scope.value(&name_text(written)).map(|_| (program.formulas.name(label), written))
    };
    term.parts().filter_map(alias).collect()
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
