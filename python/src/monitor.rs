//! Auditing a run.

use ltlc_logs::Vocabulary;
use ltlc_supervisor::History;
use ltlc_supervisor::audit::{Audit, Options};
use pyo3::prelude::*;
use pythonize::pythonize;

use crate::plan::Plan;
use crate::step::letter;
use crate::{invalid, pickled, unpickled};

/// The audit of one run.
#[pyclass]
pub struct Monitor {
    audit: Audit,
    vocabulary: Vocabulary,
    history: History,
}

#[pymethods]
impl Monitor {
    #[new]
    fn new(plan: &Plan, finite: bool, all: bool) -> PyResult<Monitor> {
        let audit = Audit::new(&plan.0, plan.task()?, Options { finite, all }).map_err(invalid)?;
        Ok(Monitor { audit, vocabulary: Vocabulary::new(&plan.0), history: History::default() })
    }

    fn step(&mut self, labels: &Bound<PyAny>) -> PyResult<&'static str> {
        let letter = letter(&mut self.vocabulary, labels)?;
        self.history.push(&letter);
        Ok(self.audit.observe(&letter, None).map_err(invalid)?.name())
    }

    fn report<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let mut report = self.audit.clone().finish().map_err(invalid)?;
        report.warnings.extend(self.vocabulary.warnings.all().iter().cloned());
        report.warnings.extend(self.vocabulary.doubt());
        Ok(pythonize(py, &report)?)
    }

    fn history(&self) -> PyResult<Vec<u8>> {
        pickled((&self.history, self.vocabulary.doubts()))
    }

    fn replay(&mut self, history: &[u8]) -> PyResult<()> {
        let doubts;
        (self.history, doubts) = unpickled(history)?;
        self.vocabulary.restore(doubts);
        self.history
            .letters()
            .try_for_each(|letter| self.audit.observe(letter, None).map(drop))
            .map_err(invalid)
    }
}
