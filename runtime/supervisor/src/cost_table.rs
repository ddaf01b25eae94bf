//! Costs as a table by label.

use std::collections::BTreeMap;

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
    #[serde(with = "indexmap::map::serde_seq")]
    between: IndexMap<(LabelId, LabelId), Option<f64>, FxBuildHasher>,
    /// The cost of a leg that it has said nothing of: the greatest that it has named.
    unknown: f64,
    #[serde(skip)]
    is_used: bool,
}

impl CostTable {
    /// The table with `costs` from here and costs `between` labels in place of its own, where they
    /// are given; `None` if neither is.
    pub fn revised(
        &self,
        costs: Option<Prices>,
        between: Option<BTreeMap<String, Prices>>,
        vocabulary: &mut Vocabulary,
    ) -> Result<Option<CostTable>, String> {
        if costs.is_none() && between.is_none() {
            return Ok(None);
        }
        let mut table = CostTable { is_used: false, ..self.clone() };
        if let Some(costs) = costs {
            table.here = by_label(costs, vocabulary)?.into_iter().collect();
        }
        if let Some(between) = between {
            table.between.clear();
            for (from, costs) in between {
                let Some(from) = vocabulary.label(&from)? else { continue };
                table.between.extend(
                    by_label(costs, vocabulary)?.into_iter().map(|(to, cost)| ((from, to), cost)),
                );
            }
        }
        table.unknown =
            table.here.values().chain(table.between.values()).flatten().fold(0.0, |a, b| b.max(a));
        Ok(Some(table))
    }

    /// Whether this differs from `old` by more than drift, so that the route is to be chosen again.
    pub(crate) fn is_news_to(&self, old: &CostTable) -> bool {
        self.outline() != old.outline()
    }

    /// Whether any cost has been read from it.
    pub fn is_used(&self) -> bool {
        self.is_used
    }

    /// The cost of a leg that has none.
    fn usual(&self) -> f64 {
        if self.unknown.is_normal() { self.unknown } else { 1.0 }
    }

    /// The labels and legs that have a cost, and whether each is within reach.
    fn outline(&self) -> Vec<(Option<LabelId>, LabelId, bool)> {
        let here = self.here.iter().map(|(&to, cost)| (None, to, cost.is_some()));
        let between =
            self.between.iter().map(|(&(from, to), cost)| (Some(from), to, cost.is_some()));
        let mut outline: Vec<_> = here.chain(between).collect();
        outline.sort_unstable();
        outline
    }
}

impl Costs for CostTable {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        // A search tells costs apart over some twelve powers of ten, whatever the robot's unit.
        let cost = InOwnUnit(self).cost(after, goal)?;
        Some(cost / 10_f64.powf(self.usual().log10().floor()) * 100.0)
    }
}

/// A table's costs as the robot gave them, which can be compared with those of an earlier table.
pub(crate) struct InOwnUnit<'a>(pub &'a mut CostTable);

impl Costs for InOwnUnit<'_> {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        self.0.is_used = true;
        let CostTable { here, between, .. } = &self.0;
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
        dearest.or_else(|| Some(UniformCosts.cost(after, goal)? * self.0.usual()))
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
