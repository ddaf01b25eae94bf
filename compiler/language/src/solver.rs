//! Asks whether formulas can hold together, in a store that holds one spec and nothing else.

use std::cell::Cell;
use std::rc::Rc;

use indexmap::IndexSet;
use ltlc_automata::tableau::{StateId, Tableau};
use ltlc_game::{Mission, Rule};
use ltlc_logic::alphabet::{Alphabet, Cube, Lasso, Letter, Rules};
use ltlc_logic::budget::{Budget, OverBudget};
use ltlc_logic::formula::{FormulaId, Formulas, LabelId};
use ltlc_plan::world::World;
use ltlc_plan::{NoPlan, Outline, SubgoalGraph};

use crate::resolve::{PartId, Program, Term};

/// All the questions about one spec may cost as much as this many single ones.
const QUESTIONS_AT_FULL_COST: u64 = 4;
/// A game is one question about all the rules at once, and may cost as much as this many.
const GAME_EFFORT: u64 = 10;

pub(crate) struct Solver {
    tableau: Tableau,
    pub budget: Budget,
    /// The program's label rules.
    pub rules: Rules,
    /// The labels of the terms and of the assumptions. Any others are only in the rules.
    pub labels: Vec<LabelId>,
    /// The inputs among them and in the rules, sorted.
    pub inputs: Vec<LabelId>,
    /// The program's assumptions, in order.
    pub assumptions: Vec<FormulaId>,
    /// Whether some question went unanswered, here or in a solver made from this one.
    pub has_run_out: Rc<Cell<bool>>,
    can_stand_still: bool,
    work_left: u64,
}

impl Solver {
    /// A solver for questions about some terms of a program, and those terms over its own labels.
    pub fn new<const N: usize>(
        program: &Program,
        terms: [&Term; N],
        budget: &Budget,
    ) -> (Self, [Term; N]) {
        let mut formulas = Formulas::new();
        // A planner finds where a region lies by the number of its label.
        for label in program
            .world
            .iter()
            .filter(|world| world.robot.is_some())
            .flat_map(|world| &world.labels)
        {
            formulas.label(label);
        }
        let mut own = |label: &LabelId| formulas.label(program.formulas.name(*label));
        let assumed = program.assumptions.iter().map(|assumption| &assumption.term);
        let used: IndexSet<_> =
            terms.into_iter().chain(assumed.clone()).flat_map(Term::labels).collect();
        let labels = used.iter().map(&mut own).collect();
        let terms = terms.map(|term| term.relabelled(&mut own));
        let assumed: Vec<_> = assumed.map(|term| term.relabelled(&mut own)).collect();
        let rules = program.rules.map(own);
        let known = |&input: &LabelId| formulas.find_label(program.formulas.name(input));
        let mut inputs: Vec<_> = program.inputs.iter().filter_map(known).collect();
        inputs.sort_unstable();
        let assumptions =
            assumed.iter().map(|term| term.formula(term.root(), &mut formulas)).collect();
        let can_stand_still = program.world.as_ref().is_none_or(World::can_stand_still);
        (
            Self {
                inputs,
                assumptions,
                can_stand_still,
                ..Self::over(formulas, labels, rules, budget.clone())
            },
            terms,
        )
    }

    /// A solver for the same formulas, in which any labels can hold together.
    pub fn without_rules(&self) -> Self {
        let (formulas, labels) = (self.tableau.formulas().clone(), self.labels.clone());
        Self {
            has_run_out: self.has_run_out.clone(),
            ..Self::over(formulas, labels, Rules::default(), self.budget.clone())
        }
    }

    fn over(formulas: Formulas, labels: Vec<LabelId>, rules: Rules, budget: Budget) -> Self {
        Self {
            tableau: Tableau::over(formulas, Alphabet::new(&labels, &rules, budget.clone())),
            work_left: budget.max_work.saturating_mul(QUESTIONS_AT_FULL_COST),
            budget,
            rules,
            labels,
            inputs: Vec::new(),
            assumptions: Vec::new(),
            has_run_out: Rc::default(),
            can_stand_still: true,
        }
    }

    pub fn formulas(&mut self) -> &mut Formulas {
        self.tableau.formulas_mut()
    }

    /// The mission of a term, over this solver's formulas, if it takes a game to steer a robot by it.
    pub fn reactive_mission(&mut self, term: &Term) -> Option<Mission> {
        let rules = term.rules();
        let meanings = term.formulas(rules.iter().map(|rule| rule.part), self.formulas());
        let rules = rules.iter().zip(meanings);
        let mission = Mission {
            formulas: self.formulas().clone(),
            label_rules: self.rules.clone(),
            inputs: self.inputs.clone(),
            rules: rules.map(|(rule, formula)| Rule { formula, priority: rule.priority }).collect(),
            assumptions: self.assumptions.clone(),
        };
        mission.is_reactive().then_some(mission)
    }

    /// The budget for solving a game.
    pub fn game_budget(&self) -> Budget {
        Budget { max_work: self.budget.max_work.saturating_mul(GAME_EFFORT), ..self.budget.clone() }
    }

    /// The labels of a robot that has not moved: those of its world's start, or else none.
    pub fn start(&self, world: Option<&World>) -> Letter {
        let robot = world.and_then(|world| world.robot.as_ref());
        let names = robot.into_iter().flat_map(|robot| &robot.at_start);
        names.filter_map(|name| self.tableau.formulas().find_label(name)).collect()
    }

    pub fn name(&self, label: LabelId) -> &str {
        self.tableau.formulas().name(label)
    }

    /// The formula of a part, with other formulas in place of some of its parts.
    pub fn lower(
        &mut self,
        term: &Term,
        part: PartId,
        replaced: &[(PartId, FormulaId)],
    ) -> FormulaId {
        self.work_left = self.work_left.saturating_sub(part.index() as u64);
        term.formula_with(part, replaced, self.formulas())
    }

    /// Whether some run satisfies the assumptions and all of these.
    pub fn is_possible(&mut self, formulas: &[FormulaId]) -> Result<bool, OverBudget> {
        self.is_satisfiable(&[formulas, &self.assumptions].concat())
    }

    /// Whether some run satisfies all of these.
    pub fn is_satisfiable(&mut self, formulas: &[FormulaId]) -> Result<bool, OverBudget> {
        self.ask(formulas, Tableau::is_live).inspect_err(|_| self.has_run_out.set(true))
    }

    /// A short run that satisfies all of these, if there is one.
    pub fn run(&mut self, formulas: &[FormulaId]) -> Result<Option<Lasso>, OverBudget> {
        self.ask(formulas, Tableau::lasso)
    }

    /// The conditions on its first step under which a formula fails, whatever follows.
    pub fn fatal_steps(&mut self, formula: FormulaId) -> Result<Vec<Cube>, OverBudget> {
        self.ask(&[formula], |tableau, state| {
            let viable = tableau.viable(state);
            let alphabet = tableau.alphabet_mut();
            let fatal = alphabet.not(viable);
            alphabet.cover(fatal)
        })
    }

    /// A plan for a formula, with the subgoals that it is made of; or why there is none.
    pub fn plan(
        &self,
        world: Option<&World>,
        formula: FormulaId,
    ) -> Result<Result<(SubgoalGraph, Outline), NoPlan>, OverBudget> {
        let mut subgoals =
            SubgoalGraph::new(self.tableau.clone()).standing_still(self.can_stand_still);
        Ok(subgoals.outline_in(world, formula)?.map(|outline| (subgoals, outline)))
    }

    fn ask<T>(
        &mut self,
        formulas: &[FormulaId],
        question: fn(&mut Tableau, StateId) -> Result<T, OverBudget>,
    ) -> Result<T, OverBudget> {
        // Building and simplifying a conjunction is work that the tableau does not count.
        const PER_CONJUNCT: u64 = 100;
        self.spend(PER_CONJUNCT * formulas.len() as u64)?;
        let all = self.formulas().and(formulas.iter().copied());
        let state = self.tableau.state(all)?;
        self.spend(0)?;
        let answer = question(&mut self.tableau, state)?;
        self.tableau.alphabet().check()?;
        Ok(answer)
    }

    /// Counts some work, and what the tableau has done in its last call.
    fn spend(&mut self, work: u64) -> Result<(), OverBudget> {
        let meter = self.tableau.meter();
        self.work_left = self.work_left.saturating_sub(work + meter.spent());
        meter.restart();
        if self.work_left == 0 { Err(OverBudget::Work) } else { meter.spend(0) }
    }
}
