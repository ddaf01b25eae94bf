//! The questions that are put to one spec's automaton and to its game, most important first.

use ltlc_game::Mission;
use ltlc_logic::alphabet::{Cube, Letter, Literal};
use ltlc_logic::budget::{Budget, OverBudget};
use ltlc_logic::formula::FormulaId;
use ltlc_plan::NoPlan;

use super::clash::{self, Clash};
use super::context::Context;
use super::deadline::{self, Overrun};
use super::idle::{self, IdlePart};
use super::weakness::{self, Alternation, Defeat};
use crate::resolve::{Op, PartId, Program, Rule, Spec, Term};
use crate::solver::Solver;
use crate::syntax::Infix;

/// What is known about the meaning of one spec.
#[derive(Debug, Default)]
pub struct Findings {
    pub(super) found: Vec<Finding>,
    /// The questions that were too large, and why.
    pub(super) unanswered: Vec<(Question, OverBudget)>,
    /// Whether a larger budget would find just the same.
    pub is_complete: bool,
    /// Whether the spec has a game that was not solved, as [`examine_without_games`] leaves it.
    pub awaits_game: bool,
}

#[derive(Debug)]
pub(super) enum Finding {
    Unsatisfiable(Clash),
    AlwaysTrue(Ground),
    /// The trigger, and the part of the spec's own text that holds its rule.
    DeadTrigger(PartId, PartId),
    Idle(IdlePart),
    /// With the rules that, written as `alternate`, would give it one.
    NoPlan(NoPlan, Vec<Alternation>),
    Defeat(Defeat),
    Late(Rule, Overrun),
    NothingToDo,
}

/// What makes a spec true of every run.
#[derive(Clone, Copy, Debug)]
pub(super) enum Ground {
    Logic,
    Rules,
    Assumptions,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Question {
    Satisfiable,
    AlwaysTrue,
    Plan,
    Game,
    Parts,
}

/// Looks into the meaning of a spec, as far as the budget goes. If that is cancelled, the findings
/// are true but may be few.
pub fn examine(program: &Program, spec: &Spec, budget: &Budget) -> Findings {
    Examination::new(program, spec, budget).findings(true)
}

/// The same, but for what the spec's inputs can do to a robot, which may take long to find out.
pub fn examine_without_games(program: &Program, spec: &Spec, budget: &Budget) -> Findings {
    Examination::new(program, spec, budget).findings(false)
}

struct Examination<'a> {
    program: &'a Program,
    solver: Solver,
    context: Context,
    term: Term,
    whole: FormulaId,
    /// Its mission, if it takes a game to steer a robot by it.
    mission: Option<Mission>,
    /// The labels of a robot that has not moved.
    start: Letter,
    question: Question,
    found: Vec<Finding>,
}

impl<'a> Examination<'a> {
    fn new(program: &'a Program, spec: &Spec, budget: &Budget) -> Self {
        let (mut solver, [term]) = Solver::new(program, [&spec.term], budget);
        let whole = solver.lower(&term, term.root(), &[]);
        let mission = solver.reactive_mission(&term);
        Examination {
            program,
            context: Context::new(&mut solver, mission.as_ref()),
            start: solver.start(program.world.as_ref()),
            solver,
            term,
            whole,
            mission,
            question: Question::Satisfiable,
            found: Vec::new(),
        }
    }

    fn findings(mut self, solves_game: bool) -> Findings {
        let mut unanswered = Vec::new();
        let outcome = match self.solver.is_possible(&[self.whole]) {
            Ok(false) => {
                self.found.push(Finding::Unsatisfiable(clash::find(&mut self.solver, &self.term)));
                Ok(())
            }
            Ok(true) => self.run(),
            // Its game may yet answer this, and the other questions are about a few rules each.
            Err(reason) if self.mission.is_some() => {
                unanswered.push((Question::Satisfiable, reason));
                self.run()
            }
            Err(reason) => Err(reason),
        };
        unanswered.extend(outcome.err().map(|reason| (self.question, reason)));
        let is_settled =
            matches!(self.found[..], [Finding::Unsatisfiable(_) | Finding::AlwaysTrue(_)]);
        let mission = self.mission.take().filter(|_| !is_settled);
        if let Some(mission) = &mission {
            self.deadlines(mission);
        }
        if let Some(mission) = mission.as_ref().filter(|_| solves_game) {
            match weakness::find(&mut self.solver, &self.term, mission, &self.start) {
                Ok(defeats)
                    if defeats.is_empty()
                        && !unanswered.is_empty()
                        && self.is_satisfied_by_winning() =>
                {
                    unanswered.retain(|(question, _)| *question != Question::Satisfiable);
                }
                Ok(defeats) => self.found.extend(defeats.into_iter().map(Finding::Defeat)),
                Err(reason) => unanswered.push((Question::Game, reason)),
            }
        }
        Findings {
            is_complete: unanswered.is_empty() && !self.solver.has_run_out.get(),
            awaits_game: mission.is_some() && !solves_game,
            found: self.found,
            unanswered,
        }
    }

    /// Whether a robot that wins has satisfied the spec: the game knows no deadline, and is also won
    /// if the assumptions fail.
    fn is_satisfied_by_winning(&mut self) -> bool {
        let Solver { assumptions, inputs, .. } = &self.solver;
        let (assumptions, inputs) = (assumptions.clone(), inputs.clone());
        let formulas = self.solver.formulas();
        let assumed = formulas.and(assumptions);
        formulas.labels_in(assumed).iter().all(|label| inputs.binary_search(label).is_ok())
            && formulas.without_deadlines(self.whole).is_none()
            && self.solver.is_possible(&[]) == Ok(true)
    }

    /// The questions after the first, that of whether any run satisfies the spec.
    fn run(&mut self) -> Result<(), OverBudget> {
        self.question = Question::AlwaysTrue;
        let mut broken = self.context.assumed_for(&mut self.solver, self.whole);
        broken.push(!self.whole);
        if !self.solver.is_satisfiable(&broken)? {
            let ground = self.ground().unwrap_or(Ground::Logic);
            self.found.push(Finding::AlwaysTrue(ground));
            return Ok(());
        }
        let rest = self.at_rest();
        broken.push(rest);
        if !self.solver.is_satisfiable(&broken)? && self.solver.is_possible(&[rest])? {
            self.found.push(Finding::NothingToDo);
        }
        let plan = if self.mission.is_none() { self.plan() } else { Ok(()) };
        self.question = Question::Parts;
        let dead_rules = self.dead_triggers()?;
        idle::find(&mut self.solver, &mut self.context, &self.term, &dead_rules, |part| {
            self.found.push(Finding::Idle(part))
        })?;
        self.question = Question::Plan;
        plan
    }

    fn plan(&mut self) -> Result<(), OverBudget> {
        if let Err(reason) = self.solver.plan(None, self.whole)? {
            let (mut alternations, mended) = weakness::alternations(&mut self.solver, &self.term);
            if !alternations.is_empty() && !matches!(self.solver.plan(None, mended), Ok(Ok(_))) {
                alternations.clear();
            }
            self.found.push(Finding::NoPlan(reason, alternations));
        }
        Ok(())
    }

    fn deadlines(&mut self, mission: &Mission) {
        let Some(world) = &self.program.world else { return };
        let Some(floor) = world.robot.as_ref().and_then(|it| it.floor.as_ref()) else { return };
        for (rule, meaning) in self.term.rules().into_iter().zip(&mission.rules) {
            let overrun =
                deadline::overrun(&mission.formulas, meaning.formula, floor, world.labels.len());
            self.found.extend(overrun.map(|overrun| Finding::Late(rule, overrun)));
        }
    }

    fn ground(&mut self) -> Result<Ground, OverBudget> {
        Ok(if self.solver.is_satisfiable(&[!self.whole])? {
            Ground::Assumptions
        } else if !self.solver.rules.is_empty()
            && self.solver.without_rules().is_satisfiable(&[!self.whole])?
        {
            Ground::Rules
        } else {
            Ground::Logic
        })
    }

    /// What holds of a robot that never moves.
    fn at_rest(&mut self) -> FormulaId {
        let Solver { labels, inputs, .. } = &self.solver;
        let own = labels.iter().filter(|label| inputs.binary_search(label).is_err());
        let start: Cube =
            own.map(|&label| Literal { label, holds: self.start.contains(label) }).collect();
        let start = start.formula(self.solver.formulas());
        self.solver.formulas().always(start)
    }

    /// Finds each `G (trigger -> ...)` that is never set off, and returns where those were written.
    fn dead_triggers(&mut self) -> Result<Vec<PartId>, OverBudget> {
        let term = &self.term;
        let (rules, mut sites) = (self.solver.formulas().conjuncts(self.whole), Vec::new());
        for (rule, site) in
            term.invariants().filter(|&(rule, _)| term[rule].op == Op::Infix(Infix::Implies))
        {
            let trigger = term[rule].operands[0];
            let fires = self.solver.lower(term, trigger, &[]);
            let ever_fires = self.solver.formulas().eventually(fires);
            if !self.context.allows(&mut self.solver, &rules, ever_fires)? {
                self.found.push(Finding::DeadTrigger(trigger, site));
                sites.push(site);
            }
        }
        Ok(sites)
    }
}
