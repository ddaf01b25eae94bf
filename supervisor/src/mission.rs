//! The supervisor behind `ltlc serve`: a line of JSON in, a line of JSON out.

use ltlc_compiler::alphabet::Cube;
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::formula::{Formulas, LabelId};
use ltlc_compiler::plan::{Costs, Goal, Plan, Task, UniformCosts};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value;

use crate::log::{Line, Prices, Sampler, Vocabulary};
use crate::{Mode, Refusal, Supervisor, Verdict};

/// The answer to a request.
#[derive(Debug, Serialize)]
pub struct Reply {
    verdict: Verdict,
    laps: u64,
    mode: Mode,
    reach: Value,
    avoid: Value,
    until: Value,
    /// The number of the last step, from 0.
    step: Option<u64>,
}

/// The costs that the robot's program has given.
#[derive(Clone, Debug, Default)]
struct Tariff {
    here: FxHashMap<LabelId, Option<f64>>,
    between: FxHashMap<(LabelId, LabelId), Option<f64>>,
    /// The cost of a leg that it has said nothing of: the greatest that it has named.
    unknown: f64,
}

impl Tariff {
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
        dearest.or_else(|| {
            Some(
                UniformCosts.cost(after, goal)?
                    * if self.unknown > 0.0 { self.unknown } else { 1.0 },
            )
        })
    }
}

/// One robot's mission, request by request. The same requests always get the same replies, so
/// replaying a log carries a mission on.
#[derive(Clone, Debug)]
pub struct Mission {
    formulas: Formulas,
    vocabulary: Vocabulary,
    period: Option<f64>,
    fresh: Supervisor,
    supervisor: Supervisor,
    sampler: Sampler,
    tariff: Tariff,
}

impl Mission {
    /// The mission of carrying out `task`, with a step for each request or for each `period`.
    pub fn new(plan: &Plan, task: &Task, period: Option<f64>) -> Result<Mission, Refusal> {
        let fresh = Supervisor::new(plan, task)?;
        Ok(Mission {
            formulas: plan.formulas.clone(),
            vocabulary: Vocabulary::new(plan, period.is_some()),
            period,
            supervisor: fresh.clone(),
            fresh,
            sampler: Sampler::new(period),
            tariff: Tariff::default(),
        })
    }

    /// The names that requests have used.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// Acts on one request. One that is wrong changes nothing, and its error says why.
    pub fn request(&mut self, line: &[u8]) -> Result<(), String> {
        let Line { record, reset, costs, between } = self.vocabulary.parse(line)?;
        let mut tariff = None;
        if costs.is_some() || between.is_some() {
            let tariff = tariff.insert(self.tariff.clone());
            if let Some(costs) = costs {
                tariff.here = self.prices(costs)?.into_iter().collect();
            }
            if let Some(between) = between {
                tariff.between.clear();
                for (from, costs) in between {
                    let Some(from) = self.vocabulary.label(&from)? else { continue };
                    tariff.between.extend(
                        self.prices(costs)?.into_iter().map(|(to, cost)| ((from, to), cost)),
                    );
                }
            }
            tariff.unknown = tariff
                .here
                .values()
                .chain(tariff.between.values())
                .flatten()
                .fold(0.0, |a, b| b.max(a));
        }
        if reset {
            (self.supervisor, self.sampler) = (self.fresh.clone(), Sampler::new(self.period));
        }

        let is_news = tariff.as_ref().is_some_and(|new| new.outline() != self.tariff.outline());
        let (supervisor, costs) =
            (&mut self.supervisor, tariff.as_mut().unwrap_or(&mut self.tariff));
        let had_route = supervisor.observed > 0;
        if let Some(record) = record {
            self.sampler.take(&record, |letter, _| {
                supervisor.observe(letter, costs).map(drop).map_err(|e| e.to_string())
            })?;
        }
        // Costs that merely drift do not unsettle the route.
        if is_news && had_route {
            supervisor.replan(costs).map_err(|error| error.to_string())?;
        }
        if let Some(tariff) = tariff {
            self.tariff = tariff;
        }
        Ok(())
    }

    fn prices(&mut self, prices: Prices) -> Result<Vec<(LabelId, Option<f64>)>, String> {
        let mut known = Vec::new();
        for (name, cost) in prices {
            if cost.is_some_and(|cost| cost < 0.0) {
                return Err(format!(
                    "the cost of {} is negative; use null for out of reach",
                    quote(&name)
                ));
            }
            known.extend(self.vocabulary.label(&name)?.map(|label| (label, cost)));
        }
        Ok(known)
    }

    /// Where the mission stands, and what the robot is to do.
    pub fn reply(&self) -> Reply {
        let (supervisor, subgoal) = (&self.supervisor, self.supervisor.subgoal());
        let cubes =
            |cubes: &[Cube]| cubes.iter().map(|cube| cube.to_json(&self.formulas)).collect();
        Reply {
            verdict: supervisor.verdict(),
            laps: supervisor.laps(),
            mode: if supervisor.observed == 0 { Mode::Wait } else { subgoal.mode },
            reach: subgoal.goal.reach.to_json(&self.formulas),
            avoid: cubes(&subgoal.goal.avoid),
            until: cubes(&subgoal.until),
            step: supervisor.observed.checked_sub(1),
        }
    }
}
