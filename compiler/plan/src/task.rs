//! Specs apart from their source: what the supervisor and the runtime are given.

use std::sync::Arc;

use ltlc_automata::tableau::{FiniteTableau, Tableau};
use ltlc_logic::alphabet::{Letter, Rules};
use ltlc_logic::budget::Budget;
use ltlc_logic::comparison::Comparison;
use ltlc_logic::formula::{FormulaId, Formulas, LabelId};

use crate::world::World;
use crate::{Aliases, SubgoalGraph};

/// The most characters of a formula that are written out for people.
pub(crate) const MAX_TEXT: usize = 2000;

/// Specs, with the labels that they speak of.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Every formula and label. A world's labels come first, in its order.
    pub formulas: Formulas,
    /// The rules among the labels.
    pub rules: Rules,
    /// The world, if there is one.
    pub world: Option<World>,
    /// The labels that the robot cannot make true or false, sorted.
    pub inputs: Vec<LabelId>,
    /// The labels that test a numeric field.
    pub comparisons: Vec<Comparison>,
    /// The names that the specs have for conditions on one step.
    pub aliases: Arc<Aliases>,
    /// What the inputs are trusted to do.
    pub assumptions: Vec<Clause>,
    /// The specs, in order.
    pub tasks: Vec<Task>,
}

/// One spec of a plan.
#[derive(Clone, Debug)]
pub struct Task {
    /// Its name.
    pub name: String,
    /// What it means.
    pub formula: FormulaId,
    /// The parts that it joins with `&`, so that a report can say which one broke.
    pub clauses: Vec<Clause>,
}

/// A formula, with the words in which its author wrote it.
#[derive(Clone, Debug)]
pub struct Clause {
    /// Those words, on one line.
    pub text: String,
    /// What it means.
    pub formula: FormulaId,
    /// What it wants interrupts what a clause of lower priority wants.
    pub priority: u32,
    /// The call of a pattern or a definition that it came out of along with other clauses, if any.
    pub call: Option<Arc<str>>,
}

impl Clause {
    /// A clause with these words, put on one line and cut short if they are very many.
    pub fn new(text: &str, formula: FormulaId) -> Clause {
        let words = text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        Clause { text: words.chars().take(MAX_TEXT).collect(), formula, priority: 0, call: None }
    }

    /// The rule that it belongs to, as the author wrote it. Several clauses may have the same.
    pub fn rule(&self) -> &str {
        self.call.as_deref().unwrap_or(&self.text)
    }

    /// A clause that has no words of its own.
    pub fn written_out(formula: FormulaId, formulas: &Formulas) -> Clause {
        Clause::new(&format!("{:.MAX_TEXT$}", formulas.display(formula)), formula)
    }
}

/// One task of a plan, in a store of its own, so that what it costs to follow does not grow with
/// the other tasks. Labels keep their numbers.
#[derive(Clone, Debug)]
pub struct Solo<'a> {
    /// The task, with the ids of this store.
    pub task: Task,
    /// The labels that make a difference to it. Its automata read letters of these alone.
    pub labels: Letter,
    /// The inputs among them that it names, or that the rules tie to the robot's own labels.
    pub watched: Vec<LabelId>,
    formulas: Formulas,
    plan: &'a Plan,
}

impl Plan {
    /// One of the plan's tasks by itself.
    pub fn solo(&self, task: &Task) -> Solo<'_> {
        let (mut formulas, task) = self.excerpt(task, &mut []);

        // Through the rules, an input that the task does not name can still shut the robot out.
        let is_input = |label: &&LabelId| self.inputs.binary_search(label).is_ok();
        let groups = self.rules.exclusive.iter().chain(&self.rules.one_of);
        let mixed = groups.filter(|group| !group.iter().all(|label| is_input(&label)));
        let across = self.rules.implies.iter().filter(|(a, b)| is_input(&a) != is_input(&b));
        let named = formulas.labels_in(task.formula);
        let tied = mixed.flatten().chain(across.flat_map(|(a, b)| [a, b]));
        let watched: Letter = named.iter().chain(tied).filter(is_input).copied().collect();
        for input in watched.labels() {
            formulas.atom(input);
        }
        Solo {
            task,
            watched: watched.labels().collect(),
            labels: formulas.labels_by_use().into_iter().collect(),
            formulas,
            plan: self,
        }
    }

    /// The robot's labels before it has moved: those of its world's start, or else none.
    pub fn start(&self) -> Letter {
        let robot = self.world.as_ref().and_then(|world| world.robot.as_ref());
        let names = robot.iter().flat_map(|robot| &robot.at_start);
        names.filter_map(|name| self.formulas.find_label(name)).collect()
    }

    /// A plan with just one of these tasks.
    pub fn only(&self, task: &Task) -> Plan {
        let mut assumptions = self.assumptions.clone();
        let (formulas, task) = self.excerpt(task, &mut assumptions);
        Plan {
            formulas,
            rules: self.rules.clone(),
            world: self.world.clone(),
            inputs: self.inputs.clone(),
            comparisons: self.comparisons.clone(),
            aliases: self.aliases.clone(),
            assumptions,
            tasks: vec![task],
        }
    }

    /// A store with just `task` and `others`, and both with its ids.
    fn excerpt(&self, task: &Task, others: &mut [Clause]) -> (Formulas, Task) {
        let mut task = task.clone();
        let clauses = task.clauses.iter_mut().chain(others).map(|clause| &mut clause.formula);
        let ids: Vec<_> = clauses.chain([&mut task.formula]).collect();
        let (formulas, copies) = self.formulas.excerpt(&Vec::from_iter(ids.iter().map(|id| **id)));
        ids.into_iter().zip(copies).for_each(|(id, copy)| *id = copy);
        (formulas, task)
    }
}

impl Solo<'_> {
    /// An automaton for the task and its clauses.
    pub fn tableau(&self) -> Tableau {
        Tableau::new(self.formulas.clone(), &self.plan.rules, Budget::default())
    }

    /// The same, for finite traces.
    pub fn finite_tableau(&self) -> FiniteTableau {
        FiniteTableau::new(self.formulas.clone(), &self.plan.rules, Budget::default())
    }

    /// The graph of subgoals of a task that has no inputs.
    pub fn graph(&self) -> SubgoalGraph {
        SubgoalGraph::new(self.tableau())
            .standing_still(self.plan.world.as_ref().is_none_or(World::can_stand_still))
    }
}
