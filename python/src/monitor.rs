//! Judging a run.

use ltlc_supervisor::log::Vocabulary;
use ltlc_supervisor::monitor::{self, Options};
use pyo3::prelude::*;

use crate::plan::Plan;
use crate::step::{History, letter};
use crate::{invalid, to_json};

/// The audit of one run.
#[pyclass]
pub struct Monitor {
    monitor: monitor::Monitor,
    vocabulary: Vocabulary,
    history: History,
}

#[pymethods]
impl Monitor {
    #[new]
    fn new(plan: &Plan, finite: bool, all: bool) -> PyResult<Monitor> {
        let monitor = monitor::Monitor::new(&plan.0, plan.task()?, Options { finite, all })
            .map_err(invalid)?;
        Ok(Monitor { monitor, vocabulary: Vocabulary::new(&plan.0), history: History::default() })
    }

    fn step(&mut self, labels: &Bound<PyAny>) -> PyResult<&'static str> {
        let letter = letter(&mut self.vocabulary, labels)?;
        self.history.push(&letter);
        Ok(self.monitor.observe(&letter, None).map_err(invalid)?.name())
    }

    fn report(&self) -> PyResult<String> {
        let mut report = self.monitor.clone().finish().map_err(invalid)?;
        report.warnings.extend(self.vocabulary.warnings.all().iter().cloned());
        report.warnings.extend(self.vocabulary.doubt());
        Ok(to_json(report))
    }

    fn history(&self) -> String {
        to_json((&self.history, self.vocabulary.doubts()))
    }

    fn replay(&mut self, history: &str) -> PyResult<()> {
        let doubts;
        (self.history, doubts) = serde_json::from_str(history).map_err(invalid)?;
        self.vocabulary.restore(doubts);
        self.history
            .letters()
            .try_for_each(|letter| self.monitor.observe(letter, None).map(drop))
            .map_err(invalid)
    }
}
