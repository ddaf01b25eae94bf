//! The native half of the `ltlc` Python package. It only converts: results cross as plain lists and
//! dicts, which the Python half turns into its own classes.

mod automaton;
mod encoding;
mod monitor;
mod plan;
mod session;
mod step;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Any failure as Python's `ValueError`.
fn invalid(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// The state of an object for a pickle. Python never looks inside it.
fn pickled(state: impl serde::Serialize) -> PyResult<Vec<u8>> {
    serde_json::to_vec(&state).map_err(invalid)
}

fn unpickled<T: serde::de::DeserializeOwned>(state: &[u8]) -> PyResult<T> {
    serde_json::from_slice(state).map_err(invalid)
}

#[pymodule]
mod _native {
    use ltlc_supervisor::Limits;

    #[pymodule_export]
    const LAPS: u64 = Limits::DEFAULT.laps;
    #[pymodule_export]
    const HOLD: u64 = Limits::DEFAULT.hold;

    #[pymodule_export]
    use crate::automaton::Automaton;
    #[pymodule_export]
    use crate::encoding::Encoding;
    #[pymodule_export]
    use crate::monitor::Monitor;
    #[pymodule_export]
    use crate::plan::{Plan, compile};
    #[pymodule_export]
    use crate::session::{Episode, Session, summarise};
}
