//! Whole automata.

use std::collections::BTreeMap;

use ltlc_compiler::alphabet::Cube;
use ltlc_compiler::budget::Budget;
use ltlc_compiler::emit::Format;
use ltlc_compiler::translate::{Acceptance, Kind, Options, Translation, translate};
use ltlc_logs::Vocabulary;
use pyo3::prelude::*;

use crate::invalid;
use crate::plan::Plan;
use crate::step::letter;

/// An edge's source, target and cubes, and whether it is accepting and is a jump.
type Edge<'a> = (usize, usize, Vec<BTreeMap<&'a str, bool>>, bool, bool);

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

    fn edges(&mut self) -> PyResult<Vec<Edge<'_>>> {
        let Translation { automaton, alphabet, formulas, .. } = &mut self.translation;
        let formulas = &*formulas;
        let named = |cube: &Cube| {
            cube.literals().iter().map(|it| (formulas.name(it.label), it.holds)).collect()
        };
        let mut edges = Vec::new();
        for (source, edge) in automaton.all_edges() {
            let cubes = match edge.is_jump() {
                true => Vec::new(),
                false => alphabet.cover(edge.guard).map_err(invalid)?.iter().map(named).collect(),
            };
            edges.push((source, edge.target, cubes, edge.is_accepting(), edge.is_jump()));
        }
        Ok(edges)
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
