//! Supervising a run, and scoring it as an episode.

use std::collections::BTreeMap;
use std::time::Duration;

use ltlc_compiler::alphabet::Cube;
use ltlc_compiler::formula::Formulas;
use ltlc_compiler::plan::{Costs, Goal, UniformCosts};
use ltlc_logs::{Prices, Vocabulary};
use ltlc_supervisor::{
    CostTable, Ending, History, Limits, NamedGoal, Subgoal, Summary, Supervisor,
};
use pyo3::prelude::*;
use pythonize::{depythonize, pythonize};
use serde::{Deserialize, Serialize};

use crate::plan::Plan;
use crate::step::letter;
use crate::{invalid, pickled, unpickled};

/// All that a run was told besides its letters, from which it can be gone through again.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    /// Each table that was news or was read, with the step at which it first was.
    tables: Vec<(u64, CostTable)>,
    /// The steps at which the user's function began or ceased to be given.
    switches: Vec<u64>,
    /// Every answer of that function, in order.
    answers: Vec<Option<f64>>,
    endings: Vec<(u64, Ending)>,
}

/// Costs from the user's function, noted as they are given.
struct Asking<'a, 'py> {
    function: &'a Bound<'py, PyAny>,
    formulas: &'a Formulas,
    answers: &'a mut Vec<Option<f64>>,
    failure: Option<PyErr>,
}

impl Asking<'_, '_> {
    fn ask(&self, after: Option<&Cube>, goal: &Goal) -> PyResult<Option<f64>> {
        let py = self.function.py();
        let after = pythonize(py, &after.map(|cube| cube.to_json(self.formulas)))?;
        let goal = pythonize(py, &NamedGoal::new(goal, self.formulas))?;
        self.function.call1((after, goal))?.extract()
    }
}

impl Costs for Asking<'_, '_> {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        let mut cost = UniformCosts.cost(after, goal);
        if self.failure.is_none() {
            match self.ask(after, goal) {
                Ok(answer) => cost = answer,
                Err(error) => self.failure = Some(error),
            }
        }
        self.answers.push(cost.filter(|cost| cost.is_finite()));
        cost
    }
}

/// The answers that the function gave before.
struct Replaying<'a>(std::slice::Iter<'a, Option<f64>>);

impl Costs for Replaying<'_> {
    fn cost(&mut self, _: Option<&Cube>, _: &Goal) -> Option<f64> {
        *self.0.next()?
    }
}

/// One run of one spec.
#[pyclass]
pub struct Session {
    pub(crate) plan: Py<Plan>,
    vocabulary: Vocabulary,
    fresh: ltlc_supervisor::Session,
    pub(crate) session: ltlc_supervisor::Session,
    record: Record,
    /// Whether the record has the session's table.
    has_table: bool,
    /// What the last step left: when any of it changes, Python's copies are out of date.
    shown: Option<(Subgoal, Option<usize>, u64, Vec<usize>)>,
}

impl Session {
    /// Takes a step's `costs`, `between` and `pace`, and says whether they are news.
    fn revise(&mut self, prices: &Bound<PyAny>) -> PyResult<bool> {
        type Given = (Option<Prices>, Option<BTreeMap<String, Prices>>, Option<f64>);
        let is_finite = |(costs, between, _): &Given| {
            let all = costs.iter().chain(between.iter().flat_map(BTreeMap::values));
            all.flat_map(Prices::values).flatten().all(|cost| cost.is_finite())
        };
        let given = prices.extract().ok().filter(is_finite);
        let (costs, between, pace) =
            given.ok_or_else(|| invalid("a cost is a finite number, or None"))?;
        pace.map(CostTable::check_pace).transpose().map_err(invalid)?;
        let table = self.session.table().revised(costs, between, pace, &mut self.vocabulary);
        let Some(table) = table.map_err(invalid)? else { return Ok(false) };
        self.has_table = false;
        Ok(self.session.set_table(table))
    }

    /// Whether the subgoal or what is left of the spec has changed since this was last asked.
    fn has_changed(&mut self) -> bool {
        let supervisor = self.session.supervisor();
        let (subgoal, left) = (supervisor.subgoal(), supervisor.subgoals_left());
        let changes = (supervisor.changes(), supervisor.broken());
        if self
            .shown
            .as_ref()
            .is_some_and(|old| (&old.0, old.1, (old.2, &old.3[..])) == (subgoal, left, changes))
        {
            return false;
        }
        self.shown = Some((subgoal.clone(), left, changes.0, changes.1.to_vec()));
        true
    }
}

#[pymethods]
impl Session {
    #[new]
    fn new(
        plan: Py<Plan>,
        laps: u64,
        hold: u64,
        max_steps: Option<u64>,
        keep_going: bool,
    ) -> PyResult<Session> {
        if laps == 0 || hold == 0 || keep_going && max_steps.is_none() {
            return Err(invalid(
                "laps and hold must be at least 1, and keep_going needs max_steps",
            ));
        }
        let (source, limits) = (plan.get(), Limits { laps, hold, max_steps, keep_going });
        let supervisor = Supervisor::new(&source.0, source.task()?).map_err(invalid)?;
        let session = ltlc_supervisor::Session::new(supervisor, Some(limits));
        Ok(Session {
            vocabulary: Vocabulary::new(&source.0),
            plan,
            fresh: session.clone(),
            session,
            record: Record::default(),
            has_table: true,
            shown: None,
        })
    }

    /// Starts another run, with the same table.
    fn reset(&mut self) {
        let table = self.session.table().clone();
        self.record = Record { tables: vec![(0, table.clone())], ..Record::default() };
        (self.session, self.has_table, self.shown) = (self.fresh.clone(), true, None);
        self.session.set_table(table);
    }

    /// Reads a step. `prices` has its costs, its costs between labels and its pace, and `cost` is a
    /// function of a cube that has been reached, or None, and a goal. Returns whether the subgoal or
    /// what is left of the spec has changed, the outcome if there is one, and the laps.
    fn step(
        &mut self,
        labels: &Bound<PyAny>,
        ending: Option<&Bound<PyAny>>,
        prices: Option<&Bound<PyAny>>,
        cost: Option<&Bound<PyAny>>,
    ) -> PyResult<(bool, Option<&'static str>, u64)> {
        let letter = letter(&mut self.vocabulary, labels)?;
        let ending = ending.map(depythonize).transpose()?;
        let is_news = prices.map_or(Ok(false), |prices| self.revise(prices))?;

        let Record { tables, switches, answers, endings } = &mut self.record;
        let formulas = &self.plan.get().0.formulas;
        let mut asking = cost.map(|function| Asking { function, formulas, answers, failure: None });
        let policy = asking.as_mut().map(|asking| asking as &mut dyn Costs);
        self.session.step(&letter, ending, policy).map_err(invalid)?;

        let (step, table) = (self.session.supervisor().steps(), self.session.table());
        if !self.has_table && (is_news || table.is_used()) {
            tables.push((step, table.clone()));
            self.has_table = true;
        }
        switches.extend((cost.is_some() != (switches.len() % 2 == 1)).then_some(step));
        endings.extend(ending.map(|ending| (step, ending)));
        if let Some(error) = asking.and_then(|asking| asking.failure) {
            self.shown = None;
            return Err(error);
        }
        Ok((self.has_changed(), self.outcome(), self.laps()))
    }

    fn subgoal<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.session.supervisor().named_subgoal())?)
    }

    fn verdict(&self) -> &'static str {
        self.session.supervisor().verdict().name()
    }

    fn outcome(&self) -> Option<&'static str> {
        Some(self.session.episode()?.outcome.name())
    }

    fn cause(&self) -> Option<String> {
        Some(self.session.episode()?.cause.as_ref()?.to_string())
    }

    fn laps(&self) -> u64 {
        self.session.supervisor().laps()
    }

    fn doubt(&self) -> Option<String> {
        self.vocabulary.misspelling()
    }

    fn episode(&self) -> Option<Episode> {
        self.session.episode().cloned().map(Episode)
    }

    fn history(&self) -> PyResult<Vec<u8>> {
        pickled((self.session.history(), &self.record, self.session.table()))
    }

    fn replay(&mut self, state: &[u8]) -> PyResult<()> {
        let (history, record, table): (History, Record, CostTable) = unpickled(state)?;
        let mut function = Replaying(record.answers.iter());
        let mut tables = record.tables.iter().peekable();
        let mut endings = record.endings.iter().peekable();
        for (step, letter) in (0..).zip(history.letters()) {
            while let Some((_, table)) = tables.next_if(|(from, _)| *from == step) {
                self.session.set_table(table.clone());
            }
            let ending = endings.next_if(|(at, _)| *at == step).map(|&(_, ending)| ending);
            let has_function = record.switches.partition_point(|&at| at <= step) % 2 == 1;
            let policy = has_function.then_some(&mut function as &mut dyn Costs);
            self.session.step(letter, ending, policy).map_err(invalid)?;
        }
        self.session.set_table(table);
        (self.record, self.has_table) = (record, false);
        Ok(())
    }
}

/// How an episode went.
#[pyclass(frozen)]
pub struct Episode(ltlc_supervisor::Episode);

/// The figures of `ltlc exec --json`.
#[pyfunction]
pub fn summarise<'py>(
    py: Python<'py>,
    spec: &str,
    episodes: Vec<PyRef<Episode>>,
    seconds: f64,
) -> PyResult<Bound<'py, PyAny>> {
    let episodes: Vec<_> = episodes.iter().map(|episode| episode.0.clone()).collect();
    let took = Duration::try_from_secs_f64(seconds).map_err(invalid)?;
    Ok(pythonize(py, &Summary::new(spec, &episodes, took))?)
}
