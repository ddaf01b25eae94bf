//! The native half of the `ltlc` Python package. It only converts: results cross as JSON, which the
//! Python half turns into its own classes.

mod automaton;
mod encoding;
mod monitor;
mod plan;
mod run;
mod step;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Any failure as Python's `ValueError`.
fn invalid(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

fn to_json(value: impl serde::Serialize) -> String {
    serde_json::to_string(&value).expect("its keys are strings")
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::automaton::Automaton;
    #[pymodule_export]
    use crate::encoding::Encoding;
    #[pymodule_export]
    use crate::monitor::Monitor;
    #[pymodule_export]
    use crate::plan::{Plan, compile};
    #[pymodule_export]
    use crate::run::{Episode, Run, summarise};
}
