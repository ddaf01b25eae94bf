//! Shows each step of a run to its monitor, its strategy and its score.

use std::sync::{Arc, OnceLock};

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::plan::{Costs, NoPlan, Plan, Solo, Task};

use crate::audit::{Audit, Options};
use crate::history::History;
use crate::monitor::Monitor;
use crate::score::Score;
use crate::strategy::Strategy;
use crate::strategy::route::RouteStrategy;
use crate::subgoal::{Mode, Subgoal};
use crate::verdict::Verdict;

/// Why a task cannot be supervised.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// No robot can be steered to satisfy the task of this name.
    #[error("{} has no plan: {}; `ltlc check` on its source says what to change", quote(.0), .1)]
    NoPlan(String, NoPlan),
    /// Its automaton is too large even to follow.
    #[error("{} is too large to plan: {}; split it, or declare its places `exclusive`", quote(.0), .1)]
    TooLarge(String, OverBudget),
}

/// The strategy for a task, or why it has none.
fn strategy_for(solo: &Solo) -> Result<Result<Box<dyn Strategy>, NoPlan>, OverBudget> {
    let mut graph = solo.graph();
    Ok(match graph.outline(solo.task.formula)? {
        Ok(_) => Ok(Box::new(RouteStrategy::new(graph, solo)?)),
        Err(reason) => Err(reason),
    })
}

/// The verdict, the subgoal and the score of one run. A clone made before the first step serves
/// another run, and starts with all that the original has worked out.
#[derive(Clone, Debug)]
pub struct Supervisor {
    monitor: Monitor,
    strategy: Box<dyn Strategy>,
    score: Score,
    /// The subgoal before the first step and once the verdict is certain, which is not the strategy's.
    fixed: Option<Subgoal>,
    /// The plan of this task alone, and its audit before the first step, once one has been needed.
    audit: Arc<(Plan, OnceLock<Result<Audit, OverBudget>>)>,
}

impl Supervisor {
    /// A supervisor for one of the tasks of `plan`, before the first step.
    pub fn new(plan: &Plan, task: &Task) -> Result<Supervisor, Refusal> {
        let no_plan = |reason| Refusal::NoPlan(task.name.clone(), reason);
        let too_large = |reason| Refusal::TooLarge(task.name.clone(), reason);
        let solo = plan.solo(task);
        let strategy = strategy_for(&solo).map_err(too_large)?.map_err(no_plan)?;
        let monitor = Monitor::for_supervisor(&solo).map_err(too_large)?;
        if monitor.verdict() == Verdict::Violated {
            return Err(no_plan(NoPlan::Unsatisfiable));
        }
        let plan = plan.only(task);
        Ok(Supervisor {
            monitor,
            strategy,
            score: Score::new(plan.formulas.clone(), plan.tasks[0].formula),
            fixed: Some(Subgoal { mode: Mode::Wait, ..Subgoal::default() }),
            audit: Arc::new((plan, OnceLock::new())),
        })
    }

    /// Reads the labels of the next step, which must obey the rules and have their implied labels
    /// filled in. `costs` is asked only when there is a route to choose.
    pub fn observe(
        &mut self,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<Verdict, OverBudget> {
        let letter = &letter.only(&self.monitor.labels);
        let verdict = self.monitor.observe(letter)?;
        self.fixed = match verdict {
            Verdict::Open => None,
            Verdict::Satisfied => Some(Subgoal { mode: Mode::Done, ..Subgoal::default() }),
            Verdict::Violated => Some(Subgoal::default()),
        };
        if self.fixed.is_none() {
            self.strategy.observe(letter, costs)?;
        }
        self.score.observe(letter, verdict, self.monitor.holds())?;
        Ok(verdict)
    }

    /// Chooses another route if `costs` puts a goal of this one out of reach, or if there was none.
    pub fn reconsider(&mut self, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        if self.fixed.is_none() { self.strategy.reconsider(costs) } else { Ok(()) }
    }

    /// Chooses the route afresh, as when it becomes known what goals cost.
    pub fn replan(&mut self, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        if self.fixed.is_none() { self.strategy.replan(costs) } else { Ok(()) }
    }

    /// The verdict on the steps so far.
    pub fn verdict(&self) -> Verdict {
        self.monitor.verdict()
    }

    /// What the robot is to do now.
    pub fn subgoal(&self) -> &Subgoal {
        self.fixed.as_ref().unwrap_or_else(|| self.strategy.subgoal())
    }

    /// The monitor of the run.
    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    pub(crate) fn score(&self) -> &Score {
        &self.score
    }

    /// The subgoals that are left before the next lap is done, if there is a route.
    pub fn subgoals_left(&self) -> Option<usize> {
        self.strategy.subgoals_left()
    }

    /// The laps that the run has made, whatever route it was told to take.
    pub fn laps(&self) -> u64 {
        self.score.laps()
    }

    /// The steps in a row, up to this one, that would satisfy the spec if repeated for ever.
    pub fn hold(&self) -> u64 {
        self.score.hold
    }

    /// Whether a step has been read.
    pub fn has_begun(&self) -> bool {
        self.score.has_begun()
    }

    /// The actions taken so far: one less than the letters read.
    pub fn steps(&self) -> u64 {
        self.score.step
    }

    /// The rules that `ltlc monitor` would blame for a violation by the steps of `history`.
    pub(crate) fn blame(&self, history: &History) -> Result<Vec<String>, OverBudget> {
        let (plan, fresh) = &*self.audit;
        let task = &plan.tasks[0];
        if let [only] = &task.clauses[..] {
            return Ok(vec![only.text.clone()]);
        }
        let mut audit = fresh.get_or_init(|| Audit::new(plan, task, Options::default())).clone()?;
        history.letters().try_for_each(|letter| audit.observe(letter, None).map(drop))?;
        Ok(audit.report().broken)
    }
}
