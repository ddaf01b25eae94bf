//! The plan file: all that it takes to judge and steer a run, without the source.
//!
//! Only the formulas and the label rules are read back; automata are built from them on demand.
//! The automaton and the graph of subgoals are written for other programs, where they are small.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::search::Search;
use super::{Outline, Subgoals, UniformCosts};
use crate::alphabet::{Cube, Rules};
use crate::budget::Budget;
use crate::formula::{FlatFormulas, FormulaId, Formulas, LabelId};
use crate::resolve::{Comparison, Program, Spec};
use crate::tableau::Tableau;
use crate::world::World;

const FORMAT: &str = "ltlc-plan";
const VERSION: u64 = 1;
/// The most characters of a formula that are written out for people.
const MAX_TEXT: usize = 2000;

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
}

impl Clause {
    fn new(text: &str, formula: FormulaId) -> Clause {
        let words = text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        Clause { text: words.chars().take(MAX_TEXT).collect(), formula }
    }
}

/// The clauses of `spec`. One that comes out of a definition or a pattern along with others has no
/// words of its own, and is written out.
fn clauses(program: &Program, spec: &Spec, formulas: &mut Formulas) -> Vec<Clause> {
    let parts = spec.term.conjuncts(spec.term.root());
    let meanings = spec.term.formulas(parts.iter().map(|&(part, _)| part), formulas);
    let clause = |(index, formula)| {
        let site = |index: usize| parts.get(index).map(|&(_, site): &(_, _)| site);
        match site(index)
            .filter(|&own| ![site(index.wrapping_sub(1)), site(index + 1)].contains(&Some(own)))
        {
            Some(own) => Clause::new(program.sources.text(spec.term[own].span), formula),
            None => Clause::new(&format!("{:.MAX_TEXT$}", formulas.display(formula)), formula),
        }
    };
    meanings.into_iter().enumerate().map(clause).collect()
}

/// What a plan file says about a task besides its formula.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// The route in words, if the task has one.
    pub route: Option<String>,
    /// The Büchi automaton in HOA, unless it is huge.
    pub automaton: Option<String>,
    /// The graph of subgoals, unless there is none or it is huge.
    pub subgoals: Option<Value>,
}

/// Why a plan file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    /// It is some other kind of file.
    #[error("it is not an ltlc plan; make one with `ltlc compile`")]
    Foreign,
    /// A later ltlc wrote it.
    #[error(
        "it has format version {0}, and this ltlc reads up to {VERSION}; upgrade ltlc, or compile \
         the source again with this one"
    )]
    Newer(u64),
    /// It has been cut off or edited.
    #[error("it is cut off or damaged ({0}); compile the source again")]
    Damaged(String),
}

#[derive(Serialize, Deserialize)]
struct PlanFile {
    format: String,
    version: u64,
    world: Option<WorldFile>,
    specs: Vec<SpecEntry>,
    rules: Rules<String>,
    inputs: Vec<String>,
    comparisons: Vec<Comparison>,
    assumptions: Vec<String>,
    /// Its roots are each spec followed by its clauses, and then the assumptions.
    formulas: FlatFormulas,
}

#[derive(Serialize, Deserialize)]
struct WorldFile {
    name: String,
    source: String,
}

#[derive(Serialize, Deserialize)]
struct SpecEntry {
    name: String,
    #[serde(skip_deserializing)]
    formula: String,
    clauses: Vec<String>,
    #[serde(flatten, skip_deserializing)]
    summary: Summary,
}

impl From<&Program> for Plan {
    fn from(program: &Program) -> Plan {
        let mut formulas = program.formulas.clone();
        let task = |spec: &Spec| Task {
            name: spec.name.clone(),
            formula: spec.formula,
            clauses: clauses(program, spec, &mut formulas),
        };
        let assumed = program.assumptions.iter();
        Plan {
            tasks: program.specs.iter().map(task).collect(),
            formulas,
            rules: program.rules.clone(),
            world: program.world.clone(),
            inputs: program.inputs.clone(),
            comparisons: program.comparisons.clone(),
            assumptions: assumed
                .map(|a| Clause::new(program.sources.text(a.span), a.formula))
                .collect(),
        }
    }
}

impl Plan {
    /// An automaton for any of the plan's formulas.
    pub fn tableau(&self, budget: Budget) -> Tableau {
        Tableau::new(self.formulas.clone(), &self.rules, budget)
    }

    /// A graph of subgoals for any of the plan's formulas.
    pub fn subgoals(&self, budget: Budget) -> Subgoals {
        let assumptions: Vec<_> = self.assumptions.iter().map(|clause| clause.formula).collect();
        Subgoals::new(self.tableau(budget), &self.inputs, &assumptions)
    }

    /// The text of the plan file, with a summary for each of the first tasks.
    pub fn to_json(&self, summaries: Vec<Summary>) -> String {
        let name = |&label: &LabelId| self.formulas.name(label).to_owned();
        let summaries = summaries.into_iter().chain(std::iter::repeat_with(Summary::default));
        let texts = |clauses: &[Clause]| clauses.iter().map(|clause| clause.text.clone()).collect();
        let entry = |(task, summary): (&Task, Summary)| SpecEntry {
            name: task.name.clone(),
            formula: format!("{:.MAX_TEXT$}", self.formulas.display(task.formula)),
            clauses: texts(&task.clauses),
            summary,
        };
        let mut roots = Vec::new();
        for task in &self.tasks {
            roots.push(task.formula);
            roots.extend(task.clauses.iter().map(|clause| clause.formula));
        }
        roots.extend(self.assumptions.iter().map(|clause| clause.formula));
        let file = PlanFile {
            format: FORMAT.to_owned(),
            version: VERSION,
            world: self
                .world
                .as_ref()
                .map(|w| WorldFile { name: w.name.clone(), source: w.source.clone() }),
            specs: self.tasks.iter().zip(summaries).map(entry).collect(),
            rules: self.rules.map(name),
            inputs: self.inputs.iter().map(name).collect(),
            comparisons: self.comparisons.clone(),
            assumptions: texts(&self.assumptions),
            formulas: self.formulas.flatten(&roots),
        };
        serde_json::to_string_pretty(&file).expect("a plan has only strings for keys") + "\n"
    }

    /// Reads the text of a plan file.
    pub fn from_json(text: &str) -> Result<Plan, PlanError> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<Value>,
            version: Option<u64>,
        }
        fn damaged(cause: impl ToString) -> PlanError {
            PlanError::Damaged(cause.to_string())
        }
        let text = text.trim_start_matches('\u{feff}');
        match serde_json::from_str(text).map_err(damaged)? {
            Header { format, .. } if format != Some(FORMAT.into()) => {
                return Err(PlanError::Foreign);
            }
            Header { version: Some(newer), .. } if newer > VERSION => {
                return Err(PlanError::Newer(newer));
            }
            Header { .. } => {}
        }
        let file: PlanFile = serde_json::from_str(text).map_err(damaged)?;
        let (mut formulas, roots) = file.formulas.restore().map_err(damaged)?;
        let world =
            file.world.map(|w| World::parse(&w.name, &w.source)).transpose().map_err(damaged)?;

        let known = formulas.labels().len();
        let rules = file.rules.map(|name| formulas.label(name));
        let mut inputs: Vec<_> = file.inputs.iter().map(|name| formulas.label(name)).collect();
        inputs.sort_unstable();
        let mut of_world = world.iter().flat_map(|world| &world.labels).enumerate();
        if of_world.any(|(index, name)| formulas.label(name).index() != index)
            || formulas.labels().len() != known
            || file.comparisons.iter().any(|comparison| comparison.label.index() >= known)
            || roots.len()
                != file.specs.iter().map(|spec| 1 + spec.clauses.len()).sum::<usize>()
                    + file.assumptions.len()
        {
            return Err(damaged("its parts do not fit together"));
        }
        let mut roots = roots.into_iter();
        let mut clause =
            |text| Clause { text, formula: roots.next().expect("the roots were counted") };
        let task = |entry: SpecEntry| {
            let Clause { text: name, formula } = clause(entry.name);
            Task { name, formula, clauses: entry.clauses.into_iter().map(&mut clause).collect() }
        };
        let tasks = file.specs.into_iter().map(task).collect();
        let assumptions = file.assumptions.into_iter().map(clause).collect();
        Ok(Plan {
            formulas,
            rules,
            world,
            inputs,
            comparisons: file.comparisons,
            assumptions,
            tasks,
        })
    }
}

impl Subgoals {
    /// The subgoals that can follow the first letter of `outline`, as the plan file has them,
    /// unless there are too many.
    pub fn to_json(&mut self, outline: &Outline) -> Option<Value> {
        let first = outline.route.prefix.iter().chain(&outline.route.cycle).next()?;
        let start = self.ends(*first).0;
        let moves = Search::new(self, &outline.first, &mut UniformCosts).explore([start]).ok()?;

        let formulas = self.tableau.formulas();
        let text = |formula: &FormulaId| format!("{:.MAX_TEXT$}", formulas.display(*formula));
        let mut nodes = IndexSet::from([start]);
        let edge = |&id| {
            let ((from, to), step) = (self.ends(id), self.get(id));
            json!({
                "from": nodes.insert_full(from).0,
                "to": nodes.insert_full(to).0,
                "reach": step.goal.reach.to_json(formulas),
                "avoid": step.goal.avoid.iter().map(|cube| cube.to_json(formulas)).collect::<Value>(),
                "postpones": step.postponed.iter().map(text).collect::<Value>(),
            })
        };
        let edges: Value = moves.iter().map(edge).collect();
        let state =
            |&node| self.tableau.obligations(self.graph[node]).iter().map(text).collect::<Value>();
        Some(json!({ "states": nodes.iter().map(state).collect::<Value>(), "edges": edges }))
    }
}

impl Cube {
    /// The cube as every format spells it: `{"a": true, "b": false}`.
    pub fn to_json(&self, formulas: &Formulas) -> Value {
        self.literals()
            .iter()
            .map(|literal| (formulas.name(literal.label), literal.holds))
            .collect()
    }
}
