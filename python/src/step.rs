//! One step as Python gives it: the names that hold, or a mapping from names to values.

use indexmap::IndexSet;
use ltlc_compiler::alphabet::Letter;
use ltlc_supervisor::log::Vocabulary;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::invalid;

/// The letter of `labels`.
pub fn letter(vocabulary: &mut Vocabulary, labels: &Bound<PyAny>) -> PyResult<Letter> {
    let (mut holding, mut values) = (Letter::new(), vec![None; vocabulary.fields().len()]);
    let mut note = |vocabulary: &mut Vocabulary, name: &Bound<PyAny>| -> PyResult<()> {
        let label = vocabulary.label(name.cast::<PyString>()?.to_str()?).map_err(invalid)?;
        label.into_iter().for_each(|label| _ = holding.insert(label));
        Ok(())
    };
    if let Ok(mapping) = labels.cast::<PyDict>() {
        for (name, value) in mapping {
            match vocabulary.field(name.cast::<PyString>()?.to_str()?).map_err(invalid)? {
                Some(field) => {
                    values[field] = Some(value.extract::<f64>()?).filter(|x| !x.is_nan())
                }
                None if value.is_truthy()? => note(vocabulary, &name)?,
                None => {}
            }
        }
    } else if labels.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err(format!(
            "give the labels as a collection, such as [{labels:?}]"
        )));
    } else {
        labels.try_iter()?.try_for_each(|name| note(vocabulary, &name?))?;
    }
    vocabulary.letter(holding, &values).map_err(invalid)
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
