//! Follows one run of a task: labels in, verdict and subgoal out. Nothing else in ltlc judges a
//! run or picks a subgoal.
//!
//! ```
//! use ltlc_compiler::alphabet::Letter;
//! use ltlc_compiler::plan::{Plan, UniformCosts};
//! use ltlc_compiler::resolve::{Options, Program};
//! use ltlc_supervisor::{Mode, Supervisor, Verdict};
//!
//! let plan = Plan::from(&Program::from_text("!puddle U dock", Options::default()));
//! let dock = plan.formulas.find_label("dock").unwrap();
//! let mut supervisor = Supervisor::new(&plan, &plan.tasks[0])?;
//!
//! supervisor.observe(&Letter::new(), &mut UniformCosts)?;
//! let words = supervisor.subgoal().goal.words("reach", &plan.formulas);
//! assert_eq!(words, "reach dock avoiding puddle & !dock");
//! supervisor.observe(&Letter::from_iter([dock]), &mut UniformCosts)?;
//! assert_eq!((supervisor.verdict(), supervisor.subgoal().mode), (Verdict::Satisfied, Mode::Done));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod frontier;
mod judge;
pub mod log;
mod memo;
mod mission;
pub mod monitor;
mod progress;
mod score;
mod steering;
mod summary;
mod tariff;
mod termination;

use std::sync::{Arc, OnceLock};

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::plan::{Costs, NoPlan, Plan, Solo, Task};

pub use judge::{Judge, Verdict};
pub use mission::{Mission, Reply};
pub use score::{Cause, Ending, Limits, Outcome};
pub use steering::{Mode, Subgoal};
pub use summary::{Episode, Summary};
pub use tariff::Tariff;
pub use termination::Termination;

use score::Score;
use steering::Steering;

/// The steps between two looks at whether the route is still within reach.
const RECONSIDER_EVERY: u64 = 50;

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

/// The judge and the guide of one run. A clone made before the first step serves another run, and
/// starts with all that the original has worked out.
#[derive(Clone, Debug)]
pub struct Supervisor {
    judge: Judge,
    steering: Steering,
    /// The letters read so far.
    observed: u64,
    score: Score,
    /// The plan of this task alone, and its audit before the first step, once one has been needed.
    audit: Arc<(Plan, OnceLock<Result<monitor::Monitor, OverBudget>>)>,
}

impl Supervisor {
    /// A supervisor for one of the tasks of `plan`, before the first step.
    pub fn new(plan: &Plan, task: &Task) -> Result<Supervisor, Refusal> {
        match Supervisor::planned(&plan.solo(task), plan.only(task)) {
            Ok(Ok(supervisor)) => Ok(supervisor),
            Ok(Err(reason)) => Err(Refusal::NoPlan(task.name.clone(), reason)),
            Err(reason) => Err(Refusal::TooLarge(task.name.clone(), reason)),
        }
    }

    fn planned(solo: &Solo, plan: Plan) -> Result<Result<Supervisor, NoPlan>, OverBudget> {
        let (mut graph, formula) = (solo.graph(), solo.task.formula);
        if let Err(reason) = graph.outline(formula)? {
            return Ok(Err(reason));
        }
        let judge = Judge::new(solo)?;
        if judge.verdict() == Verdict::Violated {
            return Ok(Err(NoPlan::Unsatisfiable));
        }
        let steering = Steering::new(graph, solo)?;
        let score = Score::new(plan.formulas.clone(), plan.tasks[0].formula);
        let audit = Arc::new((plan, OnceLock::new()));
        Ok(Ok(Supervisor { judge, steering, observed: 0, score, audit }))
    }

    /// Reads the labels of the next step, which must obey the rules and have their implied labels
    /// filled in. `costs` is asked only when there is a route to choose.
    pub fn observe(
        &mut self,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<Verdict, OverBudget> {
        let verdict = self.judge.observe(letter)?;
        match verdict {
            Verdict::Open => self.steering.observe(&letter.only(&self.judge.labels), costs)?,
            Verdict::Satisfied => {
                self.steering.subgoal = Subgoal { mode: Mode::Done, ..Subgoal::default() }
            }
            Verdict::Violated => self.steering.subgoal = Subgoal::default(),
        }
        self.score.observe(letter, verdict, self.judge.holds())?;
        self.observed += 1;
        Ok(verdict)
    }

    /// The same, for costs that change unannounced, as a policy's do: now and then it checks that
    /// the route is still within reach.
    pub fn observe_with_care(
        &mut self,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<Verdict, OverBudget> {
        let verdict = self.observe(letter, costs)?;
        if self.observed.is_multiple_of(RECONSIDER_EVERY) {
            self.reconsider(costs)?;
        }
        Ok(verdict)
    }

    /// Chooses another route if `costs` puts a goal of this one out of reach, or if there was none.
    pub fn reconsider(&mut self, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        if self.verdict() == Verdict::Open { self.steering.reconsider(costs) } else { Ok(()) }
    }

    /// Chooses the route afresh, as when it becomes known what goals cost.
    pub fn replan(&mut self, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        if self.verdict() == Verdict::Open { self.steering.replan(costs) } else { Ok(()) }
    }

    /// The verdict on the steps so far.
    pub fn verdict(&self) -> Verdict {
        self.judge.verdict()
    }

    /// What the robot is to do now.
    pub fn subgoal(&self) -> &Subgoal {
        &self.steering.subgoal
    }

    /// The judge of the run.
    pub fn judge(&self) -> &Judge {
        &self.judge
    }

    /// The subgoals that are left before the next lap is done, if there is a route.
    pub fn subgoals_left(&self) -> Option<usize> {
        self.steering.subgoals_left()
    }

    /// The laps that the run has made, whatever route it was told to take.
    pub fn laps(&self) -> u64 {
        self.score.laps()
    }

    /// The steps in a row, up to this one, that would satisfy the spec if repeated for ever.
    pub fn hold(&self) -> u64 {
        self.score.hold
    }

    /// The actions taken so far: one less than the letters read.
    pub fn steps(&self) -> u64 {
        self.observed.saturating_sub(1)
    }
}
