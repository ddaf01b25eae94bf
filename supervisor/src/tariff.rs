//! Costs as a table by label.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use ltlc_compiler::alphabet::Cube;
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::formula::LabelId;
use ltlc_compiler::plan::{Costs, Goal, UniformCosts};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use crate::log::{Prices, Vocabulary};

/// The costs that the robot's program has given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tariff {
    here: FxHashMap<LabelId, Option<f64>>,
    #[serde(with = "indexmap::map::serde_seq")]
    between: IndexMap<(LabelId, LabelId), Option<f64>, FxBuildHasher>,
    /// The cost of a leg that it has said nothing of: the greatest that it has named.
    unknown: f64,
}

impl Tariff {
    /// The tariff with `costs` from here and costs `between` labels in place of its own, where they
    /// are given; `None` if neither is.
    pub fn revised(
        &self,
        costs: Option<Prices>,
        between: Option<BTreeMap<String, Prices>>,
        vocabulary: &mut Vocabulary,
    ) -> Result<Option<Tariff>, String> {
        if costs.is_none() && between.is_none() {
            return Ok(None);
        }
        let mut tariff = self.clone();
        if let Some(costs) = costs {
            tariff.here = by_label(costs, vocabulary)?.into_iter().collect();
        }
        if let Some(between) = between {
            tariff.between.clear();
            for (from, costs) in between {
                let Some(from) = vocabulary.label(&from)? else { continue };
                tariff.between.extend(
                    by_label(costs, vocabulary)?.into_iter().map(|(to, cost)| ((from, to), cost)),
                );
            }
        }
        tariff.unknown = tariff
            .here
            .values()
            .chain(tariff.between.values())
            .flatten()
            .fold(0.0, |a, b| b.max(a));
        Ok(Some(tariff))
    }

    /// Whether this differs from `old` by more than drift, so that the route is to be chosen again.
    pub fn is_news_to(&self, old: &Tariff) -> bool {
        self.outline() != old.outline()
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

impl Costs for Tariff {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        let wanted = |cube: &'_ Cube| {
            cube.literals().iter().filter(|l| l.holds).map(|l| l.label).collect::<Vec<_>>()
        };
        let origins = after.map(wanted).unwrap_or_default();
        let mut dearest = None::<f64>;
        for to in wanted(&goal.reach).into_iter().filter(|to| !origins.contains(to)) {
            let from_here = self.here.get(&to).map_or(Some(None), |&cost| cost.map(Some))?;
            let leg = |&from| self.between.get(&(from, to)).or(self.between.get(&(to, from)));
            let cost = match origins.iter().find_map(leg) {
                Some(&cost) => Some(cost?),
                None => from_here.filter(|_| origins.is_empty()),
            };
            dearest = cost.map_or(dearest, |cost| Some(cost.max(dearest.unwrap_or(0.0))));
        }
        // A search tells costs apart over some twelve powers of ten, whatever the robot's unit.
        let unknown = if self.unknown.is_normal() { self.unknown } else { 1.0 };
        let cost = dearest.or_else(|| Some(UniformCosts.cost(after, goal)? * unknown))?;
        Some(cost / 10_f64.powf(unknown.log10().floor()) * 100.0)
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
