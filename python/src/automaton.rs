//! Whole automata.

use ltlc_compiler::alphabet::Cube;
use ltlc_compiler::budget::Budget;
use ltlc_compiler::emit::Format;
use ltlc_compiler::translate::{Acceptance, Kind, Options, Translation, translate};
use ltlc_supervisor::log::Vocabulary;
use pyo3::prelude::*;
use serde_json::json;

use crate::plan::Plan;
use crate::step::letter;
use crate::{invalid, to_json};

/// The automaton of one spec.
#[pyclass]
pub struct Automaton {
    translation: Translation,
    options: Options,
    plan: Py<Plan>,
    vocabulary: Vocabulary,
}

fn choice<T: Copy>(what: &str, given: &str, known: &[(&str, T)]) -> PyResult<T> {
    let names = || known.iter().map(|(name, _)| *name).collect::<Vec<_>>();
    let found = known.iter().find(|(name, _)| *name == given).map(|&(_, value)| value);
    found.ok_or_else(|| invalid(format!("{what} must be one of {:?}, not {given:?}", names())))
}

#[pymethods]
impl Automaton {
    #[new]
    fn new(
        py: Python,
        plan: Py<Plan>,
        kind: &str,
        acceptance: &str,
        complete: bool,
        epsilon: bool,
        max_states: usize,
    ) -> PyResult<Automaton> {
        let kinds = [
            ("nba", Kind::Nondeterministic),
            ("ldba", Kind::LimitDeterministic),
            ("dfa", Kind::Finite),
        ];
        let options = Options {
            kind: choice("type", kind, &kinds)?,
            acceptance: choice(
                "acceptance",
                acceptance,
                &[("state", Acceptance::State), ("edge", Acceptance::Edge)],
            )?,
            complete,
            epsilon,
            budget: Budget::states(max_states),
        };
        options.check(Format::Hoa).map_err(invalid)?;
        let (source, formula) = (&plan.get().0, plan.get().task()?.formula);
        let translation = py
            .detach(|| translate(&source.formulas, formula, &source.rules, &options))
            .map_err(invalid)?;
        Ok(Automaton { translation, options, vocabulary: Vocabulary::new(source), plan })
    }

    fn state_count(&self) -> usize {
        self.translation.automaton.state_count()
    }

    fn accepting(&self) -> Vec<usize> {
        let Translation { automaton, acceptance, .. } = &self.translation;
        automaton
            .states()
            .filter(|&state| *acceptance == Acceptance::State && automaton.is_accepting(state))
            .collect()
    }

    /// Each edge as its source, target, cubes, and whether it is accepting and is a jump.
    fn edges(&mut self) -> PyResult<String> {
        let Translation { automaton, alphabet, formulas, .. } = &mut self.translation;
        let mut edges = Vec::new();
        for (source, edge) in automaton.all_edges() {
            let cubes = if edge.is_jump() {
                Vec::new()
            } else {
                alphabet.cover(edge.guard).map_err(invalid)?
            };
            let cubes = Cube::list_to_json(&cubes, formulas);
            edges.push(json!([source, edge.target, cubes, edge.is_accepting(), edge.is_jump()]));
        }
        Ok(to_json(edges))
    }

    /// The positions, among the edges out of `state`, of those that read `labels`.
    fn step(&mut self, state: usize, labels: &Bound<PyAny>) -> PyResult<Vec<usize>> {
        if state >= self.state_count() {
            return Err(invalid(format!("there is no state {state}")));
        }
        let (letter, names) = (letter(&mut self.vocabulary, labels)?, &self.plan.get().0.formulas);
        Ok(self.translation.edges_reading(state, &letter, names).map(|(index, _)| index).collect())
    }

    fn emit(&mut self, format: &str) -> PyResult<String> {
        let formats = [
            ("hoa", Format::Hoa),
            ("never", Format::Never),
            ("dot", Format::Dot),
            ("svg", Format::Svg),
        ];
        let format = choice("the format", format, &formats)?;
        self.options.check(format).map_err(invalid)?;
        self.translation.emit(format, &self.plan.get().task()?.name).map_err(invalid)
    }
}
