//! The plan file: all that it takes to monitor a run and to choose its subgoals, without the
//! source.
//!
//! Only the formulas and the label rules are read back; automata are built from them on demand.
//! The automaton and the graph of subgoals are written for other programs, where they are small.

use std::ops::Range;

use indexmap::IndexSet;
use ltlc_logic::alphabet::{Cube, Rules};
use ltlc_logic::comparison::Comparison;
use ltlc_logic::formula::{FlatFormulas, FormulaId, Formulas, LabelId};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::aliases::{Aliases, FlatAliases};
use crate::search::Search;
use crate::task::MAX_TEXT;
use crate::world::Catalogue;
use crate::{Clause, Outline, Plan, SubgoalGraph, Task, UniformCosts};

const FORMAT: &str = "ltlc-plan";
/// Version 2 adds priorities. A plan with none is written as version 1, which every ltlc reads.
const VERSION: u64 = 2;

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
    #[serde(skip_serializing_if = "Option::is_none")]
    aliases: Option<FlatAliases>,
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
    /// One for each clause, unless all are 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    priorities: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    calls: Vec<Call>,
    #[serde(flatten, skip_deserializing)]
    summary: Summary,
}

/// Words that stand for several clauses in a row.
#[derive(Serialize, Deserialize)]
struct Call {
    text: String,
    clauses: Range<usize>,
}

impl SpecEntry {
    fn new(task: &Task, formulas: &Formulas, summary: Summary) -> Self {
        let mut priorities: Vec<_> = task.clauses.iter().map(|clause| clause.priority).collect();
        if priorities.iter().all(|&priority| priority == 0) {
            priorities.clear();
        }
        let (mut calls, mut end) = (Vec::new(), 0);
        for row in task.clauses.chunk_by(|a, b| a.call == b.call) {
            let clauses = end..end + row.len();
            end = clauses.end;
            calls.extend(row[0].call.as_deref().map(|text| Call { text: text.into(), clauses }));
        }
        SpecEntry {
            name: task.name.clone(),
            formula: format!("{:.MAX_TEXT$}", formulas.display(task.formula)),
            clauses: task.clauses.iter().map(|clause| clause.text.clone()).collect(),
            priorities,
            calls,
            summary,
        }
    }

    /// Whether its lists agree with its clauses.
    fn is_whole(&self) -> bool {
        [0, self.clauses.len()].contains(&self.priorities.len())
            && self.calls.iter().all(|call| self.clauses.get(call.clauses.clone()).is_some())
    }

    /// Its task. `clause` gives each text the next formula.
    fn into_task(self, mut clause: impl FnMut(String) -> Clause) -> Task {
        let Clause { text: name, formula, .. } = clause(self.name);
        let mut clauses: Vec<_> = self.clauses.into_iter().map(clause).collect();
        clauses.iter_mut().zip(self.priorities).for_each(|(it, priority)| it.priority = priority);
        for call in self.calls {
            let text = Some(call.text.into());
            clauses[call.clauses].iter_mut().for_each(|clause| clause.call.clone_from(&text));
        }
        Task { name, formula, clauses }
    }
}

impl Plan {
    /// The text of the plan file, with a summary for each of the first tasks.
    pub fn to_json(&self, summaries: Vec<Summary>) -> String {
        let name = |&label: &LabelId| self.formulas.name(label).to_owned();
        let summaries = summaries.into_iter().chain(std::iter::repeat_with(Summary::default));
        let entry = |(task, summary)| SpecEntry::new(task, &self.formulas, summary);
        let specs: Vec<_> = self.tasks.iter().zip(summaries).map(entry).collect();
        let mut roots = Vec::new();
        for task in &self.tasks {
            roots.push(task.formula);
            roots.extend(task.clauses.iter().map(|clause| clause.formula));
        }
        roots.extend(self.assumptions.iter().map(|clause| clause.formula));
        let file = PlanFile {
            format: FORMAT.to_owned(),
            version: if specs.iter().all(|spec| spec.priorities.is_empty()) { 1 } else { VERSION },
            world: self
                .world
                .as_ref()
                .map(|w| WorldFile { name: w.name.clone(), source: w.source.clone() }),
            specs,
            rules: self.rules.map(name),
            inputs: self.inputs.iter().map(name).collect(),
            comparisons: self.comparisons.clone(),
            aliases: self.aliases.flatten(),
            assumptions: self.assumptions.iter().map(|clause| clause.text.clone()).collect(),
            formulas: self.formulas.flatten(&roots),
        };
        serde_json::to_string_pretty(&file).expect("a plan has only strings for keys") + "\n"
    }

    /// Whether a text that begins so is meant for a plan file: it is JSON, which no source is.
    pub fn is_meant(beginning: &str) -> bool {
        let inside = beginning.trim_start_matches('\u{feff}').trim_start().strip_prefix('{');
        inside.is_some_and(|inside| inside.trim_start().starts_with('"'))
    }

    /// Reads the text of a plan file, whose world is of a kind that `worlds` knows.
    pub fn from_json(text: &str, worlds: Catalogue) -> Result<Plan, PlanError> {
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
            file.world.map(|w| worlds.reopen(&w.name, &w.source)).transpose().map_err(damaged)?;

        let known = formulas.labels().len();
        let rules = file.rules.map(|name| formulas.label(name));
        let mut inputs: Vec<_> = file.inputs.iter().map(|name| formulas.label(name)).collect();
        inputs.sort_unstable();
        let mut of_world = world.iter().flat_map(|world| &world.labels).enumerate();
        if of_world.any(|(index, name)| formulas.label(name).index() != index)
            || formulas.labels().len() != known
            || file.comparisons.iter().any(|comparison| comparison.label.index() >= known)
            || !file.specs.iter().all(SpecEntry::is_whole)
            || roots.len()
                != file.specs.iter().map(|spec| 1 + spec.clauses.len()).sum::<usize>()
                    + file.assumptions.len()
        {
            return Err(damaged("its parts do not fit together"));
        }
        let aliases = Aliases::restore(file.aliases, &formulas)
            .ok_or_else(|| damaged("its aliases do not fit its labels"))?;
        let mut roots = roots.into_iter();
        let mut clause = |text| Clause {
            text,
            formula: roots.next().expect("the roots were counted"),
            priority: 0,
            call: None,
        };
        let tasks = file.specs.into_iter().map(|spec| spec.into_task(&mut clause)).collect();
        let assumptions = file.assumptions.into_iter().map(clause).collect();
        Ok(Plan {
            formulas,
            rules,
            world,
            inputs,
            comparisons: file.comparisons,
            aliases: aliases.into(),
            assumptions,
            tasks,
        })
    }
}

impl SubgoalGraph {
    /// The subgoals that can follow the first letter of `outline`, as the plan file has them,
    /// unless there are too many.
    pub fn to_json(&mut self, outline: &Outline) -> Option<Value> {
        let start = self.ends(outline.route.next()).0;
        self.begin();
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
                "avoid": Cube::list_to_json(&step.goal.avoid, formulas),
                "postpones": step.pending.iter().map(text).collect::<Value>(),
            })
        };
        let edges: Value = moves.iter().map(edge).collect();
        let state =
            |&node| self.tableau.obligations(self.graph[node]).iter().map(text).collect::<Value>();
        Some(json!({ "states": nodes.iter().map(state).collect::<Value>(), "edges": edges }))
    }
}
