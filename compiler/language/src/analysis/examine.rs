//! The questions that are put to one spec's automaton, most important first.

use ltlc_logic::alphabet::{Cube, Literal};
use ltlc_logic::budget::{Budget, OverBudget};
use ltlc_logic::formula::FormulaId;
use ltlc_plan::NoPlan;

use super::clash::{self, Clash};
use super::forcing::{self, Forcing};
use super::idle::{self, IdlePart};
use crate::resolve::{Op, PartId, Program, Spec, Term};
use crate::solver::Solver;
use crate::syntax::Infix;

/// What is known about the meaning of one spec.
#[derive(Debug, Default)]
pub struct Findings {
    pub(super) found: Vec<Finding>,
    /// A question that was too large, and why.
    pub(super) unanswered: Option<(Question, OverBudget)>,
    /// Whether a larger budget would find just the same.
    pub is_complete: bool,
}

#[derive(Debug)]
pub(super) enum Finding {
    Unsatisfiable(Clash),
    AlwaysTrue(Ground),
    /// The trigger, and the part of the spec's own text that holds its rule.
    DeadTrigger(PartId, PartId),
    Idle(IdlePart),
    NoPlan(NoPlan),
    Forced(Forcing),
    NothingToDo,
    Deadline,
}

/// What makes a spec true of every run.
#[derive(Clone, Copy, Debug)]
pub(super) enum Ground {
    Logic,
    Rules,
    Assumptions,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Question {
    Satisfiable,
    AlwaysTrue,
    Plan,
    Inputs,
    Parts,
}

/// Looks into the meaning of a spec, as far as the budget goes. If that is cancelled, the findings
/// are true but may be few.
pub fn examine(program: &Program, spec: &Spec, budget: &Budget) -> Findings {
    let (mut solver, [term]) = Solver::new(program, [&spec.term], budget);
    let whole = solver.lower(&term, term.root(), &[]);
    let mut examination = Examination {
        program,
        solver,
        term,
        whole,
        question: Question::Satisfiable,
        found: Vec::new(),
    };
    let unanswered = examination.run().err().map(|reason| (examination.question, reason));
    let is_complete = unanswered.is_none() && !examination.solver.has_run_out.get();
    Findings { found: examination.found, unanswered, is_complete }
}

struct Examination<'a> {
    program: &'a Program,
    solver: Solver,
    term: Term,
    whole: FormulaId,
    question: Question,
    found: Vec<Finding>,
}

impl Examination<'_> {
    fn run(&mut self) -> Result<(), OverBudget> {
        if !self.solver.is_possible(&[self.whole])? {
            self.found.push(Finding::Unsatisfiable(clash::find(&mut self.solver, &self.term)));
            return Ok(());
        }
        self.question = Question::AlwaysTrue;
        if !self.solver.is_possible(&[!self.whole])? {
            let ground = self.ground().unwrap_or(Ground::Logic);
            self.found.push(Finding::AlwaysTrue(ground));
            return Ok(());
        }
        if self.solver.formulas().without_deadlines(self.whole).is_some() {
            self.found.push(Finding::Deadline);
        }
        let start = self.at_start();
        let rest = self.solver.formulas().always(start);
        if self.solver.is_possible(&[rest])? && !self.solver.is_possible(&[rest, !self.whole])? {
            self.found.push(Finding::NothingToDo);
        }
        let plan = self
            .solver
            .plan(None, self.whole)
            .map(|plan| self.found.extend(plan.err().map(Finding::NoPlan)));
        if !self.solver.inputs.is_empty() {
            self.question = Question::Inputs;
            self.found.extend(
                forcing::find(&mut self.solver, &self.term, start)?
                    .into_iter()
                    .map(Finding::Forced),
            );
        }
        self.question = Question::Parts;
        let dead_rules = self.dead_triggers()?;
        idle::find(&mut self.solver, &self.term, &dead_rules, |part| {
            self.found.push(Finding::Idle(part))
        })?;
        self.question = Question::Plan;
        plan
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

    /// What holds of a robot that has not moved: it is at its world's start, or else nowhere.
    fn at_start(&mut self) -> FormulaId {
        let robot = self.program.world.as_ref().and_then(|world| world.robot.as_ref());
        let holds_at_start =
            |name: &str| robot.is_some_and(|robot| robot.at_start.iter().any(|own| own == name));
        let (mut labels, inputs) = (self.solver.labels.clone(), &self.solver.inputs);
        labels.retain(|label| inputs.binary_search(label).is_err());
        let formulas = self.solver.formulas();
        let start: Cube = labels
            .into_iter()
            .map(|label| Literal { label, holds: holds_at_start(formulas.name(label)) })
            .collect();
        start.formula(formulas)
    }

    /// Finds each `G (trigger -> ...)` that is never set off, and returns where those were written.
    fn dead_triggers(&mut self) -> Result<Vec<PartId>, OverBudget> {
        let term = &self.term;
        let mut sites = Vec::new();
        for (rule, site) in
            term.invariants().filter(|&(rule, _)| term[rule].op == Op::Infix(Infix::Implies))
        {
            let trigger = term[rule].operands[0];
            let fires = self.solver.lower(term, trigger, &[]);
            let ever_fires = self.solver.formulas().eventually(fires);
            if !self.solver.is_possible(&[self.whole, ever_fires])? {
                self.found.push(Finding::DeadTrigger(trigger, site));
                sites.push(site);
            }
        }
        Ok(sites)
    }
}
