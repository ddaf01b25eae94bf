//! Comparisons on numeric fields as labels, with the rules that the order of numbers implies.
//!
//! A comparison cuts the number line in two, and each cut of a field gets one label, for the side
//! below it or the side above. Every label for a side below lies to the left of every label for a
//! side above, so two chains of implications and one exclusion say all that there is to say.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use ltlc_logic::alphabet::{Literal, Rules};
use ltlc_logic::comparison::Comparison;
use ltlc_logic::formula::Formulas;

use crate::diagnostic::{Code, Diagnostic, abridge};
use crate::source::Sources;
use crate::syntax::{Expr, ExprKind, Relation, Tree};

/// A place on the number line, just above a value or just below it.
#[derive(Clone, Copy, PartialEq)]
struct Cut {
    /// Finite, and never negative zero, so that `==` agrees with the total order.
    value: f64,
    is_above: bool,
}

impl Cut {
    fn new(relation: Relation, value: f64) -> Self {
        let value = if value == 0.0 { 0.0 } else { value };
        Self { value, is_above: matches!(relation, Relation::AtMost | Relation::Greater) }
    }
}

impl Eq for Cut {}

impl Ord for Cut {
    fn cmp(&self, other: &Self) -> Ordering {
        self.value.total_cmp(&other.value).then(self.is_above.cmp(&other.is_above))
    }
}

impl PartialOrd for Cut {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

fn is_below(relation: Relation) -> bool {
    matches!(relation, Relation::Less | Relation::AtMost)
}

/// The comparisons on each field, from left to right.
#[derive(Default)]
pub(super) struct Thresholds(IndexMap<String, BTreeMap<Cut, Comparison>>);

impl Thresholds {
    pub fn new(comparisons: &[Comparison]) -> Self {
        let mut thresholds = Self::default();
        for comparison in comparisons {
            let known = thresholds.0.entry(comparison.field.clone()).or_default();
            known.insert(Cut::new(comparison.relation, comparison.value), comparison.clone());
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
        let is_out_of_order = if is_below(relation) {
            known.range(..cut).next_back().is_some_and(|(_, left)| !is_below(left.relation))
        } else {
            known.range(cut..).next().is_some_and(|(_, right)| is_below(right.relation))
        };
        let comparison = known.entry(cut).or_insert_with(|| {
            let relation = if is_out_of_order { relation.negated() } else { relation };
            let spelled = format!("{field}{}{value}", relation.symbol());
            let label = formulas.label(name.filter(|_| !is_out_of_order).unwrap_or(&spelled));
            Comparison { label, field: field.to_owned(), relation, value }
        });
        Literal { label: comparison.label, holds: comparison.relation == relation }
    }

    /// The comparisons on one field, if there are any.
    pub fn on(&self, field: &str) -> Option<impl Iterator<Item = &Comparison> + use<'_>> {
        self.0.get(field).map(BTreeMap::values)
    }

    /// The names of the fields.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn add_rules(&self, rules: &mut Rules) {
        let neighbours =
            self.0.values().flat_map(|known| known.values().zip(known.values().skip(1)));
        for (left, right) in neighbours {
            match (is_below(left.relation), is_below(right.relation)) {
                (true, true) => rules.implies.push((left.label, right.label)),
                (true, false) => rules.exclusive.push(vec![left.label, right.label]),
                (false, _) => rules.implies.push((right.label, left.label)),
            }
        }
    }

    pub fn into_comparisons(self) -> Vec<Comparison> {
        self.0.into_values().flat_map(BTreeMap::into_values).collect()
    }
}

/// The field, the relation and the number of `x < 3` or `3 > x`. There is no error to report if one
/// side has a syntax error already.
pub(super) fn read_comparison<'a>(
    sources: &Sources,
    tree: &'a Tree,
    is_named: bool,
    relation: Relation,
    expr: &Expr,
) -> Result<(&'a str, Relation, f64), Option<Box<Diagnostic>>> {
    let [left, right] = [0, 1].map(|side| &tree[expr.operands[side]]);
    let error = |message, help: &str| {
        Some(Diagnostic::new(Code::Syntax, expr.span, message).help(help).into())
    };
    let malformed = || {
        error(
            "a comparison is between a field and a number",
            "as in `atom mid = x > 3 & x < 5;`; for \"the same as\" between formulas write `<->`",
        )
    };
    let (field, relation, number) = match (&left.kind, &right.kind) {
        (ExprKind::Error, _) | (_, ExprKind::Error) => return Err(None),
        _ if !left.operands.is_empty() || !right.operands.is_empty() => return Err(malformed()),
        (ExprKind::Name(field), ExprKind::Number) => (field, relation, right),
        (ExprKind::Number, ExprKind::Name(field)) => (field, relation.mirrored(), left),
        _ => return Err(malformed()),
    };
    let value = sources.text(number.span).parse::<f64>().ok();
    let value = value.filter(|value| value.is_finite()).ok_or_else(malformed)?;
    if !is_named {
        let name = if is_below(relation) { "low" } else { "high" };
        let written = abridge(sources.text(expr.span));
        let help = format!("declare `atom {name} = {written};`, and write `{name}` here");
        return Err(error("a comparison needs a name", &help));
    }
    Ok((&field.text, relation, value))
}
