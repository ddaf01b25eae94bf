//! From a formula to a whole automaton, as small as can be found quickly.

mod blame;
mod buchi;

use crate::alphabet::{Alphabet, Rules};
use crate::automaton::Automaton;
use crate::budget::{Budget, OverBudget};
use crate::formula::{FormulaId, Formulas};
use crate::rewrite::simplify;
use crate::tableau::Explorer;

pub use blame::too_large;

/// Which automaton to make.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How large it may grow.
    pub budget: Budget,
}

/// An automaton, with all that is needed to read it.
#[derive(Clone, Debug)]
pub struct Translation {
    /// The automaton.
    pub automaton: Automaton,
    /// The alphabet of its guards. It has the formula's labels, numbered from 0.
    pub alphabet: Alphabet,
    /// The store that names those labels.
    pub formulas: Formulas,
}

/// Translates a formula, over the letters that obey the rules.
pub fn translate(
    formulas: &Formulas,
    formula: FormulaId,
    rules: &Rules,
    options: &Options,
) -> Result<Translation, OverBudget> {
    let (mut explorer, formula) = prepare(formulas, formula, rules, options.budget.clone());
    let automaton = buchi::translate(&mut explorer, formula)?;
    let (formulas, alphabet) = explorer.finish();
    alphabet.check()?;
    Ok(Translation { automaton, alphabet, formulas })
}

/// Moves a formula to a store and an alphabet of its own, and simplifies it there.
fn prepare(
    source: &Formulas,
    formula: FormulaId,
    rules: &Rules,
    budget: Budget,
) -> (Explorer, FormulaId) {
    let (mut formulas, formula) = source.extract(formula);
    let labels = formulas.labels_by_use();
    let rules = rules.map(|&label| formulas.label(source.name(label)));
    let mut alphabet = Alphabet::new(&labels, &rules, budget);
    let formula = simplify(&mut formulas, &mut alphabet, formula);
    (Explorer::new(formulas, alphabet), formula)
}
