//! One step as Python gives it: the names that hold, or a mapping from names to values.

use indexmap::IndexSet;
use ltlc_compiler::alphabet::Letter;
use ltlc_supervisor::log::{Vocabulary, truth};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList, PyMapping, PySet, PyString};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::invalid;

/// The letter of `labels`.
pub fn letter(vocabulary: &mut Vocabulary, labels: &Bound<PyAny>) -> PyResult<Letter> {
    let values = vec![None; vocabulary.fields().len()];
    let mut step = Step { vocabulary, holding: Letter::new(), values };
    // Asking whether something is a mapping is slow, and most steps are plainly none.
    let is_plain = labels.is_instance_of::<PyList>() || labels.is_instance_of::<PySet>();
    if let Ok(dict) = labels.cast::<PyDict>() {
        dict.iter().try_for_each(|(name, value)| step.read_entry(&name, &value))?;
    } else if !is_plain && labels.cast::<PyMapping>().is_ok() {
        for name in labels.try_iter()? {
            let name = name?;
            step.read_entry(&name, &labels.get_item(&name)?)?;
        }
    } else {
        step.read_names(labels)?;
    }
    step.vocabulary.letter(step.holding, &step.values).map_err(invalid)
}

struct Step<'a> {
    vocabulary: &'a mut Vocabulary,
    holding: Letter,
    values: Vec<Option<f64>>,
}

impl Step<'_> {
    fn read_names(&mut self, names: &Bound<PyAny>) -> PyResult<()> {
        if names.is_instance_of::<PyString>() {
            let message = format!("give the labels as a collection, such as [{names:?}]");
            return Err(PyTypeError::new_err(message));
        }
        names.try_iter()?.try_for_each(|name| self.hold(name?.cast::<PyString>()?.to_str()?))
    }

    fn hold(&mut self, name: &str) -> PyResult<()> {
        if let Some(label) = self.vocabulary.label(name).map_err(invalid)? {
            self.holding.insert(label);
        }
        Ok(())
    }

    /// Reads an entry of a mapping, which may be a parsed line of a log or a row of a table.
    fn read_entry(&mut self, name: &Bound<PyAny>, value: &Bound<PyAny>) -> PyResult<()> {
        let name = name.cast::<PyString>()?.to_str()?;
        let word =
            value.cast::<PyString>().ok().map(|word| word.to_str()).transpose()?.map(str::trim);
        let wrong = |what| invalid(format!("`{name}` is {value:?}, and must be {what}"));
        if let Some(field) = self.vocabulary.field(name).map_err(invalid)? {
            let number = word.map_or_else(|| value.extract().ok(), |word| word.parse().ok());
            let number = number.filter(|number: &f64| !number.is_nan());
            self.values[field] = Some(number.ok_or_else(|| wrong("a number"))?);
            return Ok(());
        }
        match word.map(truth) {
            _ if name == "labels" && !value.is_instance_of::<PyBool>() => self.read_names(value),
            _ if !self.vocabulary.is_label(name) && !value.is_instance_of::<PyBool>() => Ok(()),
            Some(None) => Err(wrong("true or false")),
            Some(Some(false)) => Ok(()),
            None if !value.is_truthy()? => Ok(()),
            _ => self.hold(name),
        }
    }
}

/// The letters of a run so far. An object is pickled as its history, and comes back by living
/// through it again.
#[derive(Default, Serialize, Deserialize)]
pub struct History {
    /// Each different letter, once.
    letters: IndexSet<Letter, FxBuildHasher>,
    /// The position of a letter, and how often it came in a row.
    stretches: Vec<(u32, u32)>,
}

impl History {
    pub fn push(&mut self, letter: &Letter) {
        let known = self.letters.get_index_of(letter);
        let position = known.unwrap_or_else(|| self.letters.insert_full(letter.clone()).0) as u32;
        match self.stretches.last_mut() {
            Some((last, count)) if *last == position && *count < u32::MAX => *count += 1,
            _ => self.stretches.push((position, 1)),
        }
    }

    pub fn letters(&self) -> impl Iterator<Item = &Letter> {
        self.stretches.iter().flat_map(|&(position, count)| {
            std::iter::repeat_n(&self.letters[position as usize], count as usize)
        })
    }
}
