//! The shortest run that satisfies a formula, counting its prefix and its cycle together.
//!
//! The tableau finds a short run. Each shorter shape is then tried by bounded model checking
//! (Biere, Cimatti, Clarke and Zhu, "Symbolic model checking without BDDs", 1999): on a run of a
//! given shape, a formula is a Boolean condition on the labels of its steps.

use ltlc_logic::alphabet::{Alphabet, Lasso, Letter, Rules};
use ltlc_logic::budget::{Budget, OverBudget};
use ltlc_logic::formula::{FormulaId, Formulas, LabelId, Node};
use rustc_hash::FxHashMap;

use crate::solver::Solver;

/// How many formulas may be unrolled at how many steps, over all the shapes that are tried.
const EFFORT: usize = 200_000;

/// A run that satisfies a formula, if any does, and whether it is certain that none is shorter.
pub(super) fn find(
    solver: &mut Solver,
    formula: FormulaId,
) -> Result<Option<(Lasso, bool)>, OverBudget> {
    let Some(short) = solver.run(&[formula])? else { return Ok(None) };
    let (labels, rules, budget) =
        (solver.labels.clone(), solver.rules.clone(), solver.budget.clone());
    let formulas = &*solver.formulas();
    let (parts, mut effort, mut work) = (formulas.subformulas([formula]), 0, 0);
    for length in 1..short.prefix.len() + short.cycle.len() {
        for cycle_start in (0..length).rev() {
            effort += (parts.len() + formulas.labels().len()) * length * length;
            if effort > EFFORT || work > budget.max_work {
                return Ok(Some((short, false)));
            }
            let mut shape =
                Shape { length, cycle_start, steps: Formulas::new(), truth: FxHashMap::default() };
            for &part in &parts {
                shape.unroll(part, formulas.node(part));
            }
            let (run, spent) = shape.solve(formula, &labels, &rules, &budget);
            work += spent;
            match run {
                Ok(Some(run)) => return Ok(Some((run, true))),
                Ok(None) => {}
                Err(_) => return Ok(Some((short, false))),
            }
        }
    }
    Ok(Some((short, true)))
}

/// The runs of `length` steps, after which the steps from `cycle_start` on repeat.
struct Shape {
    length: usize,
    cycle_start: usize,
    /// Boolean formulas over a copy of each label for each step.
    steps: Formulas,
    /// For each subformula, the condition under which it holds at each step.
    truth: FxHashMap<FormulaId, Vec<FormulaId>>,
}

impl Shape {
    fn unroll(&mut self, id: FormulaId, node: &Node) {
        let conditions = (0..self.length).map(|step| self.condition(node, step)).collect();
        self.truth.insert(id, conditions);
    }

    fn condition(&mut self, node: &Node, step: usize) -> FormulaId {
        let (yes, no, all) = (FormulaId::TRUE, FormulaId::FALSE, self.length);
        match *node {
            Node::Label(label) | Node::NotLabel(label) => {
                let copy = self.steps.atom(self.copy(label, step));
                if matches!(node, Node::Label(_)) { copy } else { !copy }
            }
            Node::Next(steps, a) | Node::WeakNext(steps, a) => self.at(a, step + steps as usize),
            Node::Eventually(a) => self.until([yes, a], step, all, no),
            Node::Always(a) => self.until([a, no], step, all, yes),
            Node::Within(steps, a) => self.until([yes, a], step, all.min(steps as usize + 1), no),
            Node::Throughout(steps, a) => {
                self.until([a, no], step, all.min(steps as usize + 1), yes)
            }
            Node::Until(a, b) => self.until([a, b], step, all, no),
            Node::WeakUntil(a, b) => self.until([a, b], step, all, yes),
            Node::Release(a, b) => !self.until([!a, !b], step, all, no),
            Node::StrongRelease(a, b) => !self.until([!a, !b], step, all, yes),
            _ => self.steps.build(node.map(|operand| self.at(operand, step))),
        }
    }

    /// `a U b` at a step, looking `horizon` steps ahead, and coming to `beyond` if `a` lasts that
    /// long. As many steps as the run has are enough to meet every one that is still to come.
    fn until(
        &mut self,
        [a, b]: [FormulaId; 2],
        step: usize,
        horizon: usize,
        beyond: FormulaId,
    ) -> FormulaId {
        (step..step + horizon).rfold(beyond, |later, step| {
            let goes_on = self.steps.and([self.at(a, step), later]);
            self.steps.or([self.at(b, step), goes_on])
        })
    }

    /// The condition for a subformula, its negation or a constant, at any step however late.
    fn at(&self, id: FormulaId, step: usize) -> FormulaId {
        let cycle = self.length - self.cycle_start;
        let step =
            step.checked_sub(self.cycle_start).map_or(step, |late| self.cycle_start + late % cycle);
        match (self.truth.get(&id), self.truth.get(&!id)) {
            (Some(conditions), _) => conditions[step],
            (_, Some(conditions)) => !conditions[step],
            _ => id,
        }
    }

    fn copy(&self, label: LabelId, step: usize) -> LabelId {
        LabelId::new(label.index() * self.length + step)
    }

    /// A run of this shape that satisfies a formula, and the work that it took to say.
    fn solve(
        &self,
        formula: FormulaId,
        labels: &[LabelId],
        rules: &Rules,
        budget: &Budget,
    ) -> (Result<Option<Lasso>, OverBudget>, u64) {
        let (mut copies, mut every_step) = (Vec::new(), Rules::default());
        for step in 0..self.length {
            copies.extend(labels.iter().map(|&label| self.copy(label, step)));
            let Rules { exclusive, one_of, implies } = rules.map(|&label| self.copy(label, step));
            every_step.exclusive.extend(exclusive);
            every_step.one_of.extend(one_of);
            every_step.implies.extend(implies);
        }
        let mut alphabet = Alphabet::new(&copies, &every_step, budget.clone());
        let runs = alphabet.of_formula(&self.steps, self.at(formula, 0));
        let run = alphabet.check().map(|()| alphabet.pick(runs)).map(|choice| {
            let choice = choice?;
            let letter = |step| {
                labels
                    .iter()
                    .copied()
                    .filter(|&label| choice.contains(self.copy(label, step)))
                    .collect::<Letter>()
            };
            Some(Lasso {
                prefix: (0..self.cycle_start).map(letter).collect(),
                cycle: (self.cycle_start..self.length).map(letter).collect(),
            })
        });
        (run, alphabet.meter().spent())
    }
}
