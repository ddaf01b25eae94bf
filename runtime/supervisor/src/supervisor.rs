//! Shows each step of a run to its monitor, its strategy and its score.

use std::sync::{Arc, OnceLock};

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::{Budget, OverBudget};
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::formula::LabelId;
use ltlc_compiler::game::{Game, Mission, Scheduler};
use ltlc_compiler::plan::{Costs, NoPlan, Plan, Solo, Task};

use crate::audit::{Audit, Options};
use crate::history::History;
use crate::monitor::Monitor;
use crate::monitor::by_rule::RuleMonitor;
use crate::score::Score;
use crate::strategy::Strategy;
use crate::strategy::route::RouteStrategy;
use crate::subgoal::NamedSubgoal;
use crate::verdict::Verdict;
use ltlc_compiler::plan::{Mode, Subgoal};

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

/// The most rules, and the most states, with which a reactive spec is monitored as a whole.
const WHOLE_RULES: usize = 8;
const WHOLE_STATES: usize = 20_000;

/// The route strategy for a task, or why it has none.
fn route_strategy(solo: &Solo) -> Result<Result<Box<dyn Strategy>, NoPlan>, OverBudget> {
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
    /// The labels that make a difference.
    labels: Letter,
    rules: RuleMonitor,
    /// The monitor of the whole spec, which sees at once when rules come to clash. Where a game is
    /// played it is kept only while it is small, since the game sees that too, except for a clash
    /// that comes of counting steps.
    whole: Option<Monitor>,
    is_game: bool,
    verdict: Verdict,
    /// The clauses that the last step broke.
    broken: Vec<usize>,
    strategy: Box<dyn Strategy>,
    score: Score,
    /// The subgoal before the first step and once nothing is left to do, which is not the strategy's.
    fixed: Option<Subgoal>,
    /// The plan of this task alone, and its audit before the first step, once one has been needed.
    audit: Arc<(Plan, OnceLock<Result<Audit, OverBudget>>)>,
}

impl Supervisor {
    /// A supervisor for one of the tasks of `plan`, before the first step.
    pub fn new(plan: &Plan, task: &Task) -> Result<Supervisor, Refusal> {
        let no_plan = |reason| Refusal::NoPlan(task.name.clone(), reason);
        let too_large = |reason| Refusal::TooLarge(task.name.clone(), reason);
        let (solo, mission, plan) = (plan.solo(task), Mission::new(plan, task), plan.only(task));
        // Without inputs a route will do, so a game is not worth much work.
        let budget =
            if solo.watched.is_empty() { Budget::states(25_000) } else { Budget::default() };
        let start = plan.start();
        let scheduler =
            mission.is_reactive().then(|| Scheduler::new(Game::new(&mission, budget)?, &start));
        let (mut strategy, is_game): (Box<dyn Strategy>, _) = match scheduler {
            Some(Ok(scheduler)) => (Box::new(scheduler), true),
            Some(Err(reason)) if !solo.watched.is_empty() => return Err(too_large(reason)),
            _ => (route_strategy(&solo).map_err(too_large)?.map_err(no_plan)?, false),
        };
        let rules = RuleMonitor::new(&plan).map_err(too_large)?;
        let whole =
            (!is_game || rules.width() <= WHOLE_RULES).then(|| Monitor::for_supervisor(&solo));
        let whole = whole
            .transpose()
            .or_else(|reason| if is_game { Ok(None) } else { Err(too_large(reason)) })?;
        let verdict = whole.as_ref().map_or(rules.verdict, Monitor::verdict);
        if verdict == Verdict::Violated || whole.is_none() && strategy.is_doomed() {
            return Err(no_plan(NoPlan::Unsatisfiable));
        }
        Ok(Supervisor {
            labels: solo.labels.clone(),
            rules,
            whole,
            is_game,
            verdict,
            broken: Vec::new(),
            strategy,
            score: Score::new(plan.formulas.clone(), plan.tasks[0].formula),
            fixed: Some(Subgoal { mode: Mode::Wait, ..Subgoal::default() }),
            audit: Arc::new((plan, OnceLock::new())),
        })
    }

    /// Reads the labels of the next step, which must obey the rules and have their implied labels
    /// filled in. `costs` is asked only when there is a route to choose, or a deadline to watch.
    pub fn observe(
        &mut self,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<Verdict, OverBudget> {
        let (whole_letter, letter) = (letter, &letter.only(&self.labels));
        self.rules.observe(letter)?;
        let was_open = self.verdict == Verdict::Open;
        if let Some(whole) = self.whole.as_mut().filter(|_| was_open) {
            let verdict = whole.observe(letter);
            if self.is_game && (verdict.is_err() || whole.follower.state_count() > WHOLE_STATES) {
                self.whole = None;
            } else {
                self.verdict = verdict?;
            }
        }
        if was_open && self.whole.is_none() {
            self.verdict = self.rules.verdict;
        }

        self.fixed = (self.verdict == Verdict::Satisfied)
            .then(|| Subgoal { mode: Mode::Done, ..Subgoal::default() });
        if self.fixed.is_none() {
            // A game also follows the assumptions, which may have labels of their own.
            self.strategy.observe(if self.is_game { whole_letter } else { letter }, costs)?;
        }
        if self.verdict == Verdict::Open && self.whole.is_none() && self.strategy.is_doomed() {
            self.verdict = Verdict::Violated;
        }
        self.broken.clone_from(&self.rules.broken);
        // Rules that can each be kept, but no longer all together, clash by what this step set off.
        if was_open && self.verdict == Verdict::Violated && self.broken.is_empty() {
            self.broken.clone_from(&self.rules.moved);
        }
        self.score.observe(
            letter,
            self.verdict,
            self.verdict != Verdict::Violated && self.rules.holds,
        )?;
        Ok(self.verdict)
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
        self.verdict
    }

    /// What the robot is to do now.
    pub fn subgoal(&self) -> &Subgoal {
        self.fixed.as_ref().unwrap_or_else(|| self.strategy.subgoal())
    }

    /// The same, as programs are given it, with the rules that the last step broke.
    pub fn named_subgoal(&self) -> NamedSubgoal<'_> {
        let plan = &self.audit.0;
        NamedSubgoal::new(self.subgoal(), &self.broken, &plan.tasks[0].clauses, &plan.formulas)
    }

    /// The rules that the last step broke, by their positions among the task's clauses.
    pub fn broken(&self) -> &[usize] {
        &self.broken
    }

    /// The labels that the spec still speaks of, sorted.
    pub fn open_labels(&self) -> Vec<LabelId> {
        self.whole.as_ref().map_or_else(|| self.rules.open_labels(), Monitor::open_labels)
    }

    /// A number that changes whenever what is left of the spec changes.
    pub fn changes(&self) -> u64 {
        self.whole.as_ref().map_or(self.rules.changes, Monitor::changes)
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
