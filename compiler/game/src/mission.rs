//! What a game is about.

use ltlc_logic::alphabet::Rules;
use ltlc_logic::formula::{FormulaId, Formulas, LabelId, Node};
use ltlc_plan::{Clause, Plan, Task};

use crate::normal_form::SHORT;

/// A spec as rules, with what is known of the labels and the inputs.
#[derive(Clone, Debug)]
pub struct Mission {
    /// The store of its formulas.
    pub formulas: Formulas,
    /// Which labels can hold together.
    pub label_rules: Rules,
    /// The labels that the robot cannot make true or false, sorted.
    pub inputs: Vec<LabelId>,
    /// What the robot must do. Everything else names a rule by its position here.
    pub rules: Vec<Rule>,
    /// What the inputs are trusted to do.
    pub assumptions: Vec<FormulaId>,
}

/// One of the parts that a spec joins with `&`.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    /// What it means.
    pub formula: FormulaId,
    /// What it wants interrupts what a rule of lower priority wants.
    pub priority: u32,
}

impl Mission {
    /// One of the tasks of `plan`. Its rules are the task's clauses, and labels keep their numbers.
    pub fn new(plan: &Plan, task: &Task) -> Mission {
        let Plan { formulas, rules: label_rules, inputs, assumptions, tasks, .. } = plan.only(task);
        let rule = |&Clause { formula, priority, .. }: &Clause| Rule { formula, priority };
        Mission {
            rules: tasks[0].clauses.iter().map(rule).collect(),
            assumptions: assumptions.iter().map(|clause| clause.formula).collect(),
            formulas,
            label_rules,
            inputs,
        }
    }

    /// Whether it takes a game to steer a robot: there are inputs, priorities or long bounds. If
    /// not, one route will do for the whole run.
    pub fn is_reactive(&self) -> bool {
        let is_input = |label: &LabelId| self.inputs.binary_search(label).is_ok();
        let parts = self.formulas.subformulas(self.rules.iter().map(|rule| rule.formula));
        let mut labels: Vec<_> =
            parts.iter().filter_map(|&part| self.formulas.node(part).label()).collect();
        labels.sort_unstable();
        let is_named = |label: &LabelId| labels.binary_search(label).is_ok();
        let Rules { exclusive, one_of, implies } = &self.label_rules;
        let is_timed = |&part: &FormulaId| match *self.formulas.node(part) {
            Node::Within(..) => true,
            Node::Throughout(steps, _) => steps > SHORT,
            _ => false,
        };
        labels.iter().any(is_input)
            || exclusive
                .iter()
                .chain(one_of)
                .any(|group| group.iter().any(is_input) && group.iter().any(is_named))
            || implies.iter().any(|(a, b)| is_named(a) && is_input(b))
            || parts.iter().any(is_timed)
            || self.rules.iter().any(|rule| rule.priority > 0)
    }

    /// The mission with only these rules and assumptions.
    pub fn part(&self, rules: &[usize], assumptions: &[usize]) -> Mission {
        Mission {
            rules: rules.iter().map(|&rule| self.rules[rule]).collect(),
            assumptions: assumptions
                .iter()
                .map(|&assumption| self.assumptions[assumption])
                .collect(),
            ..self.clone()
        }
    }
}
