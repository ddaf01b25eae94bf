//! Compiling, and compiled plans.

use std::path::{Path, PathBuf};

use ltlc_compiler::analysis;
use ltlc_compiler::budget::Budget;
use ltlc_compiler::diagnostic::{Diagnostic, Renderer};
use ltlc_compiler::game::Mission;
use ltlc_compiler::limits;
use ltlc_compiler::plan::{self, Costs, Distances, Task, UniformCosts};
use ltlc_compiler::resolve::{Dialect, Options, WorldProblem, find_world, resolve};
use ltlc_compiler::source::{FileId, Source, Sources, Span};
use ltlc_worlds::CATALOGUE;
use pyo3::prelude::*;
use pythonize::pythonize;
use serde_json::Value;

use crate::invalid;

/// Specs, with the labels that they speak of.
#[pyclass(frozen)]
pub struct Plan(pub plan::Plan);

/// The fields of the diagnostics, each with the `text` that the command would print.
fn described(sources: &Sources, diagnostics: &[Diagnostic]) -> Vec<Value> {
    let mut renderer = Renderer::new(sources, false);
    let describe = |diagnostic: &Diagnostic| {
        let mut json = diagnostic.to_json(sources);
        json["text"] = renderer.render(diagnostic).into();
        json
    };
    diagnostics.iter().map(describe).collect()
}

/// The plan of a source, unless it has errors, and its diagnostics.
#[pyfunction]
pub fn compile<'py>(
    py: Python<'py>,
    text: String,
    path: PathBuf,
    env: Option<&str>,
    exclusive: Vec<Vec<String>>,
    check: bool,
    syntax: &str,
) -> PyResult<(Option<Plan>, Bound<'py, PyAny>)> {
    let syntax = syntax.parse::<Dialect>().map_err(invalid)?;
    let loader = |path: &Path| ltlc_io::read_regular(path, limits::SOURCE_BYTES);
    let world =
        match env.map(|name| find_world(name, Path::new(""), CATALOGUE, &loader)).transpose() {
            Ok(world) => world,
            Err(WorldProblem::Missing { message, help }) => {
                return Err(invalid(format!("{message}; {help}")));
            }
            Err(problem) => {
                let mut sources = Sources::new(Source::new("env", ""));
                let error = problem.report(Span::new(FileId::MAIN, 0..0), &mut sources);
                return Ok((None, pythonize(py, &described(&sources, &[error]))?));
            }
        };
    let (plan, diagnostics) = py.detach(|| {
        let mut program = resolve(
            Source::new(path, text),
            Options { world, syntax, ..ltlc_worlds::options() },
            &loader,
        );
        for group in exclusive {
            let group = group.iter().map(|name| program.formulas.label(name)).collect();
            program.rules.exclusive.push(group);
        }
        let diagnostics = match check {
            true => analysis::check(&program, &Budget::states(analysis::DEFAULT_STATES)),
            false => analysis::check_reading(&program),
        };
        let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
        (
            is_sound.then(|| Plan(plan::Plan::from(&program))),
            described(&program.sources, &diagnostics),
        )
    });
    Ok((plan, pythonize(py, &diagnostics)?))
}

impl Plan {
    /// Its only spec.
    pub fn task(&self) -> PyResult<&Task> {
        match &self.0.tasks[..] {
            [task] => Ok(task),
            [] => Err(invalid("the source has no spec")),
            [first, ..] => Err(invalid(format!(
                "the plan has several specs; choose one, as in plan[{:?}]",
                first.name
            ))),
        }
    }
}

#[pymethods]
impl Plan {
    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Plan> {
        plan::Plan::from_json(text, CATALOGUE)
            .map(Plan)
            .map_err(|error| invalid(format!("cannot use this plan: {error}")))
    }

    #[staticmethod]
    fn is_meant(text: &str) -> bool {
        plan::Plan::is_meant(text)
    }

    fn to_json(&self) -> String {
        self.0.to_json(Vec::new())
    }

    fn names(&self) -> Vec<&str> {
        self.0.tasks.iter().map(|task| task.name.as_str()).collect()
    }

    /// The plan of just the spec at this position.
    fn select(&self, position: usize) -> Plan {
        Plan(self.0.only(&self.0.tasks[position]))
    }

    fn world(&self) -> Option<&str> {
        self.0.world.as_ref().map(|world| world.name.as_str())
    }

    /// The labels that the specs use.
    fn labels(&self) -> Vec<&str> {
        let formulas = &self.0.formulas;
        let used = self.0.tasks.iter().flat_map(|task| formulas.labels_in(task.formula));
        let used: std::collections::BTreeSet<_> = used.map(|label| formulas.name(label)).collect();
        used.into_iter().collect()
    }

    fn formula(&self) -> PyResult<String> {
        Ok(format!("{:.60000}", self.0.formulas.display(self.task()?.formula)))
    }

    fn route(&self) -> PyResult<String> {
        let mission = Mission::new(&self.0, self.task()?);
        if mission.is_reactive() {
            let robot = self.0.world.as_ref().and_then(|world| world.robot.as_ref());
            let costs: &mut dyn Costs = match robot.and_then(|robot| robot.distances.as_deref()) {
                Some(distances) => &mut Distances(distances),
                None => &mut UniformCosts,
            };
            let phrases = mission.strategy_in_words(&self.0.start(), costs, &Budget::default());
            return Ok(phrases.map_err(invalid)?.join("; "));
        }
        let solo = self.0.solo(self.task()?);
        let mut subgoals = solo.graph();
        let outline =
            subgoals.outline_in(self.0.world.as_ref(), solo.task.formula).map_err(invalid)?;
        Ok(subgoals.words(
            &outline.map_err(|reason| invalid(format!("there is no plan: {reason}")))?.route,
        ))
    }
}
