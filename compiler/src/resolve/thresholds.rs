//! Comparisons on numeric fields as labels, with the rules that the order of numbers implies.
//!
//! A comparison cuts the number line in two, and each cut of a field gets one label, for the side
//! below it or the side above. Every label for a side below lies to the left of every label for a
//! side above, so two chains of implications and one exclusion say all that there is to say.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::expand::Frame;
use crate::alphabet::{Literal, Rules};
use crate::diagnostic::{Code, Diagnostic, abridge};
use crate::formula::{Formulas, LabelId};
use crate::source::Sources;
use crate::syntax::{Expr, ExprKind, Relation};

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

/// The field, the relation and the number of `x < 3` or `3 > x`. There is no error to report if one
/// side has a syntax error already.
pub(super) fn read_comparison<'a>(
    sources: &Sources,
    frame: Frame<'a>,
    relation: Relation,
    expr: &Expr,
) -> Result<(&'a str, Relation, f64), Option<Box<Diagnostic>>> {
    let [left, right] = [0, 1].map(|side| &frame.module.tree[expr.operands[side]]);
    let error = |message, help: &str| {
        Some(Diagnostic::new(Code::Syntax, expr.span, message).help(help).into())
    };
    let parts = match (&left.kind, &right.kind) {
        (ExprKind::Error, _) | (_, ExprKind::Error) => return Err(None),
        _ if !left.operands.is_empty() || !right.operands.is_empty() => None,
        (ExprKind::Name(field), ExprKind::Number) => Some((field, relation, right)),
        (ExprKind::Number, ExprKind::Name(field)) => Some((field, relation.mirrored(), left)),
        _ => None,
    };
    let value = |number: &Expr| {
        sources.text(number.span).parse().ok().filter(|value: &f64| value.is_finite())
    };
    match parts.and_then(|(field, relation, number)| Some((&*field.text, relation, value(number)?)))
    {
        None => Err(error(
            "a comparison is between a field and a number",
            "as in `atom mid = x > 3 & x < 5;`; for \"the same as\" between formulas write `<->`",
        )),
        Some((_, relation, _)) if frame.atom.is_none() => {
            let (name, written) =
                (if is_below(relation) { "low" } else { "high" }, abridge(sources.text(expr.span)));
            Err(error(
                "a comparison needs a name",
                &format!("declare `atom {name} = {written};`, and write `{name}` here"),
            ))
        }
        Some(parts) => Ok(parts),
    }
}
