//! The supervisor behind `ltlc serve`: a line of JSON in, a line of JSON out.

use ltlc_compiler::alphabet::Cube;
use ltlc_compiler::formula::Formulas;
use ltlc_compiler::plan::{Plan, Task};
use serde::Serialize;
use serde_json::Value;

use crate::log::{Line, Sampler, Vocabulary};
use crate::{Mode, Refusal, Supervisor, Tariff, Verdict};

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
        let mut tariff = self.tariff.revised(costs, between, &mut self.vocabulary)?;
        if reset {
            (self.supervisor, self.sampler) = (self.fresh.clone(), Sampler::new(self.period));
        }

        let is_news = tariff.as_ref().is_some_and(|new| new.is_news_to(&self.tariff));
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

    /// Where the mission stands, and what the robot is to do.
    pub fn reply(&self) -> Reply {
        let (supervisor, subgoal) = (&self.supervisor, self.supervisor.subgoal());
        Reply {
            verdict: supervisor.verdict(),
            laps: supervisor.laps(),
            mode: if supervisor.observed == 0 { Mode::Wait } else { subgoal.mode },
            reach: subgoal.goal.reach.to_json(&self.formulas),
            avoid: Cube::list_to_json(&subgoal.goal.avoid, &self.formulas),
            until: Cube::list_to_json(&subgoal.until, &self.formulas),
            step: supervisor.observed.checked_sub(1),
        }
    }
}
