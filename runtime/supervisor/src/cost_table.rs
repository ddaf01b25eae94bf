//! Costs as a table by label.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use ltlc_compiler::alphabet::Cube;
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::formula::LabelId;
use ltlc_compiler::plan::{Costs, Goal, UniformCosts};
use ltlc_logs::{Prices, Vocabulary};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

/// The costs that the robot's program has given.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CostTable {
    here: FxHashMap<LabelId, Option<f64>>,
    /// Shared, as it is large and mostly given once.
    between: Arc<Between>,
    /// The steps that one unit of cost takes.
    pace: Option<f64>,
    /// The cost of a leg that it has said nothing of: the greatest that it has named.
    unknown: f64,
    #[serde(skip)]
    is_used: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Between {
    #[serde(with = "indexmap::map::serde_seq")]
    legs: IndexMap<(LabelId, LabelId), Option<f64>, FxBuildHasher>,
    dearest: f64,
}

impl CostTable {
    /// Fails unless `pace` can be the steps that a unit of cost takes.
    pub fn check_pace(pace: f64) -> Result<(), String> {
        let why = "`pace` must be a number above 0: the steps that one unit of cost takes";
        if pace > 0.0 && pace.is_finite() { Ok(()) } else { Err(why.to_owned()) }
    }

    /// The table with `costs` from here, costs `between` labels and a `pace` in place of its own,
    /// where they are given; `None` if none is.
    pub fn revised(
        &self,
        costs: Option<Prices>,
        between: Option<BTreeMap<String, Prices>>,
        pace: Option<f64>,
        vocabulary: &mut Vocabulary,
    ) -> Result<Option<CostTable>, String> {
        if costs.is_none() && between.is_none() && pace.is_none() {
            return Ok(None);
        }
        let mut table = CostTable { is_used: false, pace: pace.or(self.pace), ..self.clone() };
        if let Some(costs) = costs {
            table.here = by_label(costs, vocabulary)?.into_iter().collect();
        }
        if let Some(between) = between {
            let mut legs = IndexMap::default();
            for (from, costs) in between {
                let Some(from) = vocabulary.label(&from)? else { continue };
                legs.extend(
                    by_label(costs, vocabulary)?.into_iter().map(|(to, cost)| ((from, to), cost)),
                );
            }
            let dearest = legs.values().flatten().fold(0.0, |a, b: &f64| b.max(a));
            table.between = Arc::new(Between { legs, dearest });
        }
        table.unknown = table.here.values().flatten().fold(table.between.dearest, |a, b| b.max(a));
        Ok(Some(table))
    }

    /// Whether this differs from `old` by more than drift, so that the route is to be chosen again.
    pub(crate) fn is_news_to(&self, old: &CostTable) -> bool {
        let (new_legs, old_legs) = (&self.between.legs, &old.between.legs);
        let is_alike = |new: &Option<f64>, old: Option<&Option<f64>>| {
            old.is_some_and(|old| old.is_some() == new.is_some())
        };
        let has_same_legs = || {
            new_legs.len() == old_legs.len()
                && new_legs.iter().all(|(leg, cost)| is_alike(cost, old_legs.get(leg)))
        };
        self.pace.is_some() != old.pace.is_some()
            || self.here.len() != old.here.len()
            || !self.here.iter().all(|(label, cost)| is_alike(cost, old.here.get(label)))
            || !Arc::ptr_eq(&self.between, &old.between) && !has_same_legs()
    }

    /// Whether any cost has been read from it.
    pub fn is_used(&self) -> bool {
        self.is_used
    }

    /// The cost of a leg that has none.
    fn usual(&self) -> f64 {
        if self.unknown.is_normal() { self.unknown } else { 1.0 }
    }

    /// What its costs are multiplied by. A search tells costs apart over some twelve powers of ten,
    /// whatever the robot's unit.
    fn scale(&self) -> f64 {
        100.0 / 10_f64.powf(self.usual().log10().floor())
    }
}

impl Costs for CostTable {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        Some(InOwnUnit(self).cost(after, goal)? * self.scale())
    }

    fn pace(&self) -> Option<f64> {
        Some(self.pace? / self.scale())
    }
}

/// A table's costs as the robot gave them, which can be compared with those of an earlier table.
pub(crate) struct InOwnUnit<'a>(pub &'a mut CostTable);

impl Costs for InOwnUnit<'_> {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        self.0.is_used = true;
        let (here, between) = (&self.0.here, &self.0.between.legs);
        let wanted = |cube: &'_ Cube| {
            cube.literals().iter().filter(|l| l.holds).map(|l| l.label).collect::<Vec<_>>()
        };
        let origins = after.map(wanted).unwrap_or_default();
        let mut dearest = None::<f64>;
        for to in wanted(&goal.reach).into_iter().filter(|to| !origins.contains(to)) {
            let from_here = here.get(&to).map_or(Some(None), |&cost| cost.map(Some))?;
            let leg = |&from| between.get(&(from, to)).or(between.get(&(to, from)));
            let cost = match origins.iter().find_map(leg) {
                Some(&cost) => Some(cost?),
                None => from_here.filter(|_| origins.is_empty()),
            };
            dearest = cost.map_or(dearest, |cost| Some(cost.max(dearest.unwrap_or(0.0))));
        }
        // What has no cost of its own, such as picking something up, takes no travel where it is.
        let is_there =
            || wanted(&goal.reach).iter().any(|to| origins.contains(to) && here.contains_key(to));
        dearest
            .or_else(|| is_there().then_some(0.0))
            .or_else(|| Some(UniformCosts.cost(after, goal)? * self.0.usual()))
    }
}

fn by_label(
    prices: Prices,
    vocabulary: &mut Vocabulary,
) -> Result<Vec<(LabelId, Option<f64>)>, String> {
    let mut known = Vec::new();
    for (name, cost) in prices {
        if cost.is_some_and(|cost| cost < 0.0) {
            return Err(format!(
                "the cost of {} is negative; use null for out of reach",
                quote(&name)
            ));
        }
        known.extend(vocabulary.label(&name)?.map(|label| (label, cost)));
    }
    Ok(known)
}
