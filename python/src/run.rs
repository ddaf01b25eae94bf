//! Supervising a run, and scoring it as an episode.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use ltlc_compiler::alphabet::{Cube, Letter};
use ltlc_compiler::formula::Formulas;
use ltlc_compiler::plan::{Costs, Goal, UniformCosts};
use ltlc_supervisor::log::Vocabulary;
use ltlc_supervisor::{Ending, Limits, Subgoal, Summary, Supervisor, Tariff, Termination};
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::plan::Plan;
use crate::step::{History, letter};
use crate::{invalid, to_json};

/// All that a run was told, from which it can be lived through again.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    letters: History,
    /// Where the costs came from, from each step at which they were asked for and that was new.
    sources: Vec<(u64, Source)>,
    /// Every answer of the user's function, in order.
    answers: Vec<Option<f64>>,
    /// The steps after which the route was chosen afresh, and those at which the world ended it.
    replans: Vec<u64>,
    endings: Vec<(u64, Ending)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Source {
    Function,
    Table(Tariff),
}

/// Costs from the user's function, or else from the table, noted as they are given.
struct Asking<'a, 'py> {
    function: Option<&'a Bound<'py, PyAny>>,
    tariff: &'a mut Tariff,
    formulas: &'a Formulas,
    answers: &'a mut Vec<Option<f64>>,
    was_asked: bool,
    failure: Option<PyErr>,
}

fn goal_json(goal: &Goal, formulas: &Formulas) -> Value {
    json!([goal.reach.to_json(formulas), Cube::list_to_json(&goal.avoid, formulas)])
}

impl Costs for Asking<'_, '_> {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        self.was_asked = true;
        let Some(function) = self.function else { return self.tariff.cost(after, goal) };
        let mut cost = UniformCosts.cost(after, goal);
        if self.failure.is_none() {
            let after = after.map(|cube| cube.to_json(self.formulas));
            let question = json!([after, goal_json(goal, self.formulas)]).to_string();
            match function.call1((question,)).and_then(|answer| answer.extract()) {
                Ok(answer) => cost = answer,
                Err(error) => self.failure = Some(error),
            }
        }
        self.answers.push(cost.filter(|cost| cost.is_finite()));
        cost
    }
}

/// The costs that were given before.
struct Replaying {
    source: Source,
    answers: VecDeque<Option<f64>>,
}

impl Costs for Replaying {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        match &mut self.source {
            Source::Function => self.answers.pop_front().flatten(),
            Source::Table(tariff) => tariff.cost(after, goal),
        }
    }
}

impl Record {
    fn note_source(&mut self, step: u64, source: Source) {
        if self.sources.last().is_none_or(|(_, last)| *last != source) {
            self.sources.push((step, source));
        }
    }
}

/// One run of one spec.
#[pyclass]
pub struct Run {
    pub(crate) plan: Py<Plan>,
    vocabulary: Vocabulary,
    fresh: Arc<(Supervisor, Termination)>,
    pub(crate) supervisor: Supervisor,
    termination: Termination,
    tariff: Tariff,
    record: Record,
    episode: Option<ltlc_supervisor::Episode>,
    /// What the last step left: when any of it changes, Python's copies are out of date.
    shown: Option<(Subgoal, Option<usize>, u64)>,
}

impl Run {
    fn advance(
        supervisor: &mut Supervisor,
        letter: &Letter,
        replan: bool,
        costs: &mut dyn Costs,
    ) -> PyResult<()> {
        supervisor.observe_with_care(letter, costs).map_err(invalid)?;
        if replan && supervisor.steps() > 0 {
            supervisor.replan(costs).map_err(invalid)
        } else {
            Ok(())
        }
    }
}

#[pymethods]
impl Run {
    #[new]
    fn new(
        plan: Py<Plan>,
        laps: u64,
        hold: u64,
        max_steps: Option<u64>,
        keep_going: bool,
    ) -> PyResult<Run> {
        if laps == 0 || hold == 0 || keep_going && max_steps.is_none() {
            return Err(invalid(
                "laps and hold must be at least 1, and keep_going needs max_steps",
            ));
        }
        let source = plan.get();
        let supervisor = Supervisor::new(&source.0, source.task()?).map_err(invalid)?;
        let termination = Termination::new(Limits { laps, hold, max_steps, keep_going });
        Ok(Run {
            vocabulary: Vocabulary::new(&source.0),
            plan,
            fresh: Arc::new((supervisor.clone(), termination.clone())),
            supervisor,
            termination,
            tariff: Tariff::default(),
            record: Record::default(),
            episode: None,
            shown: None,
        })
    }

    fn reset(&mut self) {
        (self.supervisor, self.termination) = (*self.fresh).clone();
        (self.record, self.episode, self.shown) = (Record::default(), None, None);
    }

    /// Reads a step. `prices` is the JSON of its costs and its costs between labels, and `cost`
    /// answers the JSON of a question about one. Returns whether the subgoal or what is left of the
    /// spec has changed, the outcome if there is one, and the laps.
    fn step(
        &mut self,
        labels: &Bound<PyAny>,
        ending: Option<&str>,
        prices: Option<&str>,
        cost: Option<&Bound<PyAny>>,
    ) -> PyResult<(bool, Option<&'static str>, u64)> {
        let letter = letter(&mut self.vocabulary, labels)?;
        let ending = ending.map(|word| serde_json::from_value(word.into())).transpose();
        let (ending, mut replan) = (ending.map_err(invalid)?, false);
        if let Some(prices) = prices {
            let (costs, between) = serde_json::from_str(prices)
                .map_err(|_| invalid("a cost is a finite number, or None"))?;
            if let Some(tariff) =
                self.tariff.revised(costs, between, &mut self.vocabulary).map_err(invalid)?
            {
                (replan, self.tariff) = (tariff.is_news_to(&self.tariff), tariff);
            }
        }
        let Run { supervisor, termination, episode, record, tariff, .. } = self;
        let formulas = &self.plan.get().0.formulas;
        let mut costs = Asking {
            function: cost,
            tariff,
            formulas,
            answers: &mut record.answers,
            was_asked: false,
            failure: None,
        };
        record.letters.push(&letter);
        Run::advance(supervisor, &letter, replan, &mut costs)?;
        if episode.is_none() {
            *episode = termination.assess(supervisor, ending, &mut costs).map_err(invalid)?;
        }
        let Asking { was_asked, failure, .. } = costs;
        if was_asked {
            record.note_source(
                supervisor.steps(),
                cost.map_or_else(|| Source::Table(tariff.clone()), |_| Source::Function),
            );
        }
        record.replans.extend(replan.then_some(supervisor.steps()));
        record.endings.extend(ending.map(|ending| (supervisor.steps(), ending)));

        let now = (supervisor.subgoal(), supervisor.subgoals_left(), supervisor.judge().changes());
        let is_news = self
            .shown
            .as_ref()
            .is_none_or(|(subgoal, left, changes)| (subgoal, *left, *changes) != now);
        if let Some(error) = failure {
            self.shown = None;
            return Err(error);
        } else if is_news {
            self.shown = Some((now.0.clone(), now.1, now.2));
        }
        Ok((is_news, self.outcome(), self.supervisor.laps()))
    }

    fn subgoal(&self) -> String {
        let (subgoal, formulas) = (self.supervisor.subgoal(), &self.plan.get().0.formulas);
        to_json(json!({
            "mode": subgoal.mode,
            "goal": goal_json(&subgoal.goal, formulas),
            "stay": subgoal.stay,
            "ahead": subgoal.ahead.iter().map(|goal| goal_json(goal, formulas)).collect::<Value>(),
            "until": Cube::list_to_json(&subgoal.until, formulas),
        }))
    }

    fn verdict(&self) -> &'static str {
        self.supervisor.verdict().name()
    }

    fn outcome(&self) -> Option<&'static str> {
        Some(self.episode.as_ref()?.outcome.name())
    }

    fn cause(&self) -> Option<String> {
        Some(self.episode.as_ref()?.cause.as_ref()?.to_string())
    }

    fn laps(&self) -> u64 {
        self.supervisor.laps()
    }

    fn doubt(&self) -> Option<String> {
        self.vocabulary.misspelling()
    }

    fn episode(&self) -> Option<Episode> {
        self.episode.clone().map(Episode)
    }

    fn history(&self) -> String {
        to_json((&self.record, &self.tariff))
    }

    fn replay(&mut self, history: &str) -> PyResult<()> {
        (self.record, self.tariff) = serde_json::from_str(history).map_err(invalid)?;
        let answers = self.record.answers.iter().copied().collect();
        let mut costs = Replaying { source: Source::Function, answers };
        let mut sources = self.record.sources.iter().peekable();
        let mut endings = self.record.endings.iter().peekable();
        for (step, letter) in (0..).zip(self.record.letters.letters()) {
            if let Some((_, source)) = sources.next_if(|(from, _)| *from == step) {
                costs.source = source.clone();
            }
            Run::advance(
                &mut self.supervisor,
                letter,
                self.record.replans.binary_search(&step).is_ok(),
                &mut costs,
            )?;
            let ending = endings.next_if(|(at, _)| *at == step).map(|&(_, ending)| ending);
            if self.episode.is_none() {
                let episode = self.termination.assess(&self.supervisor, ending, &mut costs);
                self.episode = episode.map_err(invalid)?;
            }
        }
        Ok(())
    }
}

/// How an episode went.
#[pyclass(frozen)]
pub struct Episode(ltlc_supervisor::Episode);

/// The figures of `ltlc exec --json`.
#[pyfunction]
pub fn summarise(spec: &str, episodes: Vec<PyRef<Episode>>, seconds: f64) -> PyResult<String> {
    let episodes: Vec<_> = episodes.iter().map(|episode| episode.0.clone()).collect();
    let took = Duration::try_from_secs_f64(seconds).map_err(invalid)?;
    Ok(to_json(Summary::new(spec, &episodes, took)))
}
