//! Which rules and assumptions count when a question is asked about one part of a spec.
//!
//! Leaving some out can only make more runs possible, so a finding that none is possible still
//! holds of the whole spec.

use ltlc_game::Mission;
use ltlc_logic::alphabet::Letter;
use ltlc_logic::budget::OverBudget;
use ltlc_logic::formula::{FormulaId, LabelId};
use rustc_hash::FxHashMap;

use crate::solver::Solver;

/// In a reactive mission, at most this many other rules and assumptions count: the nearest by the
/// labels that they share. The automaton of them all would take long to search for every part.
const MOST_NEIGHBOURS: usize = 12;

pub(super) struct Context {
    is_reactive: bool,
    /// The conjuncts of the assumptions, each with whether it only rules steps out.
    assumptions: Vec<(FormulaId, bool)>,
    priorities: FxHashMap<FormulaId, u32>,
    /// The labels of each formula that has been seen, with those that they imply.
    labels: FxHashMap<FormulaId, Vec<LabelId>>,
}

impl Context {
    /// The context of a spec, given its mission if that is reactive.
    pub fn new(solver: &mut Solver, mission: Option<&Mission>) -> Self {
        let (rules, is_reactive) = (mission.map_or(&[][..], |it| &it.rules), mission.is_some());
        let assumed = solver.assumptions.clone();
        let formulas = solver.formulas();
        let assumed: Vec<_> = assumed.iter().flat_map(|&it| formulas.conjuncts(it)).collect();
        let mut priorities = FxHashMap::default();
        for rule in rules.iter().filter(|rule| rule.priority > 0) {
            priorities
                .extend(formulas.conjuncts(rule.formula).into_iter().map(|it| (it, rule.priority)));
        }
        let classify =
            |it| (it, formulas.is_safety(it) && formulas.without_deadlines(it).is_none());
        let assumptions = assumed.into_iter().map(classify).collect();
        Self { is_reactive, assumptions, priorities, labels: FxHashMap::default() }
    }

    pub fn has_priorities(&self) -> bool {
        !self.priorities.is_empty()
    }

    /// Whether some run satisfies `question`, the `rules` and the assumptions.
    pub fn allows(
        &mut self,
        solver: &mut Solver,
        rules: &[FormulaId],
        question: FormulaId,
    ) -> Result<bool, OverBudget> {
        let all = rules.iter().copied().chain(self.assumptions.iter().map(|&(it, _)| it)).collect();
        self.ask(solver, all, question)
    }

    /// Whether `rule` asks for something that the `others` do not. That the inputs will in the end
    /// let the robot off is no reason to do without it, nor is a rule of lower priority.
    pub fn is_needed(
        &mut self,
        solver: &mut Solver,
        others: &[FormulaId],
        rule: FormulaId,
        replacement: FormulaId,
    ) -> Result<bool, OverBudget> {
        let priority = |it: &FormulaId| self.priorities.get(it).copied().unwrap_or(0);
        let either = [rule, replacement].map(|it| solver.formulas().conjuncts(it)).concat();
        let rank = either.iter().map(priority).max().unwrap_or(0);
        let peers = others.iter().copied().filter(|other| priority(other) >= rank);
        let question = solver.formulas().and([replacement, !rule]);
        let all = peers.chain(self.assumed_for(solver, question)).collect();
        self.ask(solver, all, question)
    }

    /// The assumptions that can show a rule to ask for nothing: all, if it is about inputs alone.
    pub fn assumed_for(&self, solver: &mut Solver, rule: FormulaId) -> Vec<FormulaId> {
        let labels = solver.formulas().labels_in(rule);
        let steers = labels.iter().any(|label| solver.inputs.binary_search(label).is_err());
        let usable = self.assumptions.iter().filter(|&&(_, is_safety)| is_safety || !steers);
        usable.map(|&(assumption, _)| assumption).collect()
    }

    fn ask(
        &mut self,
        solver: &mut Solver,
        mut others: Vec<FormulaId>,
        question: FormulaId,
    ) -> Result<bool, OverBudget> {
        if self.is_reactive && others.len() > MOST_NEIGHBOURS {
            others = self.nearest(solver, others, question);
        }
        others.push(question);
        solver.is_satisfiable(&others)
    }

    fn nearest(
        &mut self,
        solver: &mut Solver,
        mut others: Vec<FormulaId>,
        question: FormulaId,
    ) -> Vec<FormulaId> {
        for &formula in others.iter().chain([&question]) {
            self.labels.entry(formula).or_insert_with(|| {
                let mut labels: Letter = solver.formulas().labels_in(formula).into_iter().collect();
                solver.rules.fill_in(&mut labels);
                labels.labels().collect()
            });
        }
        let mut near: Letter = self.labels[&question].iter().copied().collect();
        let mut found = Vec::new();
        while found.len() < MOST_NEIGHBOURS {
            let is_near = |it: &mut FormulaId| self.labels[it].iter().any(|&it| near.contains(it));
            let ring: Vec<_> = others.extract_if(.., is_near).collect();
            if ring.is_empty() {
                break;
            }
            ring.iter().flat_map(|it| &self.labels[it]).for_each(|&label| _ = near.insert(label));
            found.extend(ring);
        }
        found.truncate(MOST_NEIGHBOURS);
        found
    }
}
