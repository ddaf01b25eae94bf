//! Comparisons on numeric fields as labels, with the rules that the order of numbers implies.
//!
//! A comparison cuts the number line in two, and each cut of a field gets one label, for the side
//! below it or the side above. Every label for a side below lies to the left of every label for a
//! side above, so two chains of implications and one exclusion say all that there is to say.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::alphabet::{Literal, Rules};
use crate::formula::{Formulas, LabelId};
use crate::syntax::Relation;

/// A label that holds when a numeric field passes a test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The label. It has the name of its atom where it can, and otherwise one such as `x<=3`.
    pub label: LabelId,
    /// The name of the field.
    pub field: String,
    /// How the field is compared with `value`: `<`, `<=`, `>` or `>=`.
    pub relation: Relation,
    /// The threshold.
    pub value: f64,
}

impl Comparison {
    /// Whether the label holds when the field has this value.
    pub fn holds(&self, field: f64) -> bool {
        self.relation.holds(field, self.value)
    }

    fn cut(&self) -> Cut {
        Cut::new(self.relation, self.value)
    }
}

/// A place on the number line: a value, and whether the cut is just above it or just below.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Cut(f64, bool);

impl Cut {
    fn new(relation: Relation, value: f64) -> Self {
        Self(value, matches!(relation, Relation::AtMost | Relation::Greater))
    }
}

fn is_below(relation: Relation) -> bool {
    matches!(relation, Relation::Less | Relation::AtMost)
}

/// The comparisons on each field, from left to right.
#[derive(Default)]
pub(super) struct Thresholds(IndexMap<String, Vec<Comparison>>);

impl Thresholds {
    pub fn new(comparisons: &[Comparison]) -> Self {
        let mut thresholds = Self::default();
        for comparison in comparisons {
            thresholds.0.entry(comparison.field.clone()).or_default().push(comparison.clone());
        }
        thresholds
    }

    /// The literal that says `field relation value`, for one of `<`, `<=`, `>` and `>=`. A new
    /// label that says just that is called `name`, if one is given.
    pub fn literal(
        &mut self,
        field: &str,
        relation: Relation,
        value: f64,
        name: Option<&str>,
        formulas: &mut Formulas,
    ) -> Literal {
        let known = self.0.entry(field.to_owned()).or_default();
        let cut = Cut::new(relation, value);
        let position = known.partition_point(|other| other.cut() < cut);
        if known.get(position).is_none_or(|other| other.cut() != cut) {
            let is_out_of_order = if is_below(relation) {
                known[..position].last().is_some_and(|left| !is_below(left.relation))
            } else {
                known.get(position).is_some_and(|right| is_below(right.relation))
            };
            let relation = if is_out_of_order { relation.negated() } else { relation };
            let spelled = format!("{field}{}{value}", relation.symbol());
            let label = formulas.label(name.filter(|_| !is_out_of_order).unwrap_or(&spelled));
            known.insert(position, Comparison { label, field: field.to_owned(), relation, value });
        }
        Literal { label: known[position].label, holds: known[position].relation == relation }
    }

    /// The comparisons on one field.
    pub fn on(&self, field: &str) -> &[Comparison] {
        self.0.get(field).map_or(&[], Vec::as_slice)
    }

    /// The names of the fields.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn add_rules(&self, rules: &mut Rules) {
        for [left, right] in self.0.values().flat_map(|known| known.array_windows()) {
            match (is_below(left.relation), is_below(right.relation)) {
                (true, true) => rules.implies.push((left.label, right.label)),
                (true, false) => rules.exclusive.push(vec![left.label, right.label]),
                (false, _) => rules.implies.push((right.label, left.label)),
            }
        }
    }

    pub fn into_comparisons(self) -> Vec<Comparison> {
        self.0.into_values().flatten().collect()
    }
}
