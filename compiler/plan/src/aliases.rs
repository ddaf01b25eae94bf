//! Names such as the `hazard` of `atom hazard = red | yellow`. Formulas have them written out, but a
//! log may still use them, and must then agree with what they stand for.

use std::collections::BTreeMap;

use ltlc_logic::formula::{FlatFormulas, FormulaId, Formulas};
use serde::{Deserialize, Serialize};

/// The names that some specs have for conditions on one step.
#[derive(Clone, Debug)]
pub struct Aliases {
    /// A store of their own, with the labels of the plan.
    pub formulas: Formulas,
    /// Each name, and what it stands for.
    pub names: Vec<(String, FormulaId)>,
}

/// Aliases as a plan file has them: a root for each name.
#[derive(Serialize, Deserialize)]
pub(crate) struct FlatAliases {
    names: Vec<String>,
    formulas: FlatFormulas,
}

impl Aliases {
    /// These names, for formulas of the plan's store.
    pub fn new(names: BTreeMap<&str, FormulaId>, plan: &Formulas) -> Aliases {
        let (formulas, roots) = plan.excerpt(&Vec::from_iter(names.values().copied()));
        Aliases { formulas, names: names.into_keys().map(str::to_owned).zip(roots).collect() }
    }

    pub(crate) fn flatten(&self) -> Option<FlatAliases> {
        let (names, roots): (Vec<_>, Vec<_>) = self.names.iter().cloned().unzip();
        (!names.is_empty()).then(|| FlatAliases { names, formulas: self.formulas.flatten(&roots) })
    }

    /// The aliases of a plan with the labels of `plan`, unless they do not fit it.
    pub(crate) fn restore(flat: Option<FlatAliases>, plan: &Formulas) -> Option<Aliases> {
        let Some(flat) = flat else {
            return Some(Aliases::new(BTreeMap::new(), plan));
        };
        let (formulas, roots) = flat.formulas.restore().ok()?;
        let names = formulas.labels().map(|label| formulas.name(label));
        let fits = names.eq(plan.labels().map(|label| plan.name(label)))
            && roots.len() == flat.names.len()
            && roots.iter().all(|&root| formulas.is_boolean(root));
        fits.then(|| Aliases { formulas, names: flat.names.into_iter().zip(roots).collect() })
    }
}
