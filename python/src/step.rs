//! One step as Python gives it: the names that hold, or a mapping from names to values.

use ltlc_compiler::alphabet::Letter;
use ltlc_logs::{Step, Value, Vocabulary};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList, PyMapping, PySet, PyString};

use crate::invalid;

/// The letter of `labels`.
pub fn letter(vocabulary: &mut Vocabulary, labels: &Bound<PyAny>) -> PyResult<Letter> {
    let mut step = Step::new(vocabulary);
    // Asking whether something is a mapping is slow, and most steps are plainly none.
    let is_plain = labels.is_instance_of::<PyList>() || labels.is_instance_of::<PySet>();
    if let Ok(dict) = labels.cast::<PyDict>() {
        dict.iter().try_for_each(|(name, value)| read_entry(&mut step, &name, &value))?;
    } else if !is_plain && labels.cast::<PyMapping>().is_ok() {
        for name in labels.try_iter()? {
            let name = name?;
            read_entry(&mut step, &name, &labels.get_item(&name)?)?;
        }
    } else {
        read_names(&mut step, labels)?;
    }
    step.letter().map_err(invalid)
}

fn read_names(step: &mut Step, names: &Bound<PyAny>) -> PyResult<()> {
    if names.is_instance_of::<PyString>() {
        let message = format!("give the labels as a collection, such as [{names:?}]");
        return Err(PyTypeError::new_err(message));
    }
    let mut names = names.try_iter()?;
    names.try_for_each(|name| step.list(name?.cast::<PyString>()?.to_str()?).map_err(invalid))
}

/// Reads an entry of a mapping, which may be a parsed line of a log or a row of a table.
fn read_entry(step: &mut Step, name: &Bound<PyAny>, value: &Bound<PyAny>) -> PyResult<()> {
    let name = name.cast::<PyString>()?.to_str()?;
    let truth = value.cast::<PyBool>().ok().map(|truth| truth.is_true());
    if name == "labels" && truth.is_none() {
        return read_names(step, value);
    }
    let given = match truth {
        _ if step.concerns(name).map_err(invalid)? => match value.cast::<PyString>() {
            Ok(word) => step.give(name, Value::Text(word.to_str()?.trim())),
            Err(_) => match value.extract() {
                Ok(number) => step.give(name, Value::Number(number)),
                Err(_) => step.give(name, Value::Other(&format!("{value:?}"))),
            },
        },
        Some(true) => step.list(name),
        _ => Ok(()),
    };
    given.map_err(invalid)
}
