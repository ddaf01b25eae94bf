//! Conjunctions of labels and negated labels: the form in which conditions leave the compiler.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Letter;
use crate::formula::{FormulaId, Formulas, LabelId};

/// A label, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Literal {
    /// The label that is tested.
    pub label: LabelId,
    /// Whether it must hold, or must not.
    pub holds: bool,
}

/// A conjunction of literals, sorted by label. The empty cube is `true`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<Literal>")]
pub struct Cube(Vec<Literal>);

impl Cube {
    /// The literals, sorted.
    pub fn literals(&self) -> &[Literal] {
        &self.0
    }

    /// Whether every literal is true of the letter.
    pub fn contains(&self, letter: &Letter) -> bool {
        self.0.iter().all(|literal| letter.contains(literal.label) == literal.holds)
    }

    /// The same condition as a formula.
    pub fn formula(&self, formulas: &mut Formulas) -> FormulaId {
        let as_formula = |literal: &Literal| {
            let atom = formulas.atom(literal.label);
            if literal.holds { atom } else { !atom }
        };
        let literals: Vec<_> = self.0.iter().map(as_formula).collect();
        formulas.and(literals)
    }

    /// A list of cubes, each as [`Cube::to_json`] spells it.
    pub fn list_to_json(cubes: &[Cube], formulas: &Formulas) -> Value {
        cubes.iter().map(|cube| cube.to_json(formulas)).collect()
    }

    /// The cube as every format spells it: `{"a": true, "b": false}`.
    pub fn to_json(&self, formulas: &Formulas) -> Value {
        self.literals()
            .iter()
            .map(|literal| (formulas.name(literal.label), literal.holds))
            .collect()
    }
}

impl From<Vec<Literal>> for Cube {
    fn from(mut literals: Vec<Literal>) -> Self {
        literals.sort_unstable();
        literals.dedup();
        Self(literals)
    }
}

impl FromIterator<Literal> for Cube {
    fn from_iter<I: IntoIterator<Item = Literal>>(literals: I) -> Self {
        Vec::from_iter(literals).into()
    }
}

/// A disjunction of cubes, as a formula is written.
pub fn any_of(formulas: &Formulas, cubes: &[Cube]) -> String {
    let all_of = |cube: &Cube| {
        let literals = cube.literals().iter().map(|literal| {
            format!("{}{}", if literal.holds { "" } else { "!" }, formulas.spelling(literal.label))
        });
        literals.reduce(|all, literal| format!("{all} & {literal}")).unwrap_or("true".to_owned())
    };
    cubes.iter().map(all_of).collect::<Vec<_>>().join(" | ")
}
