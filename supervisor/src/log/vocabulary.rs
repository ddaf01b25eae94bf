//! The names that a log may use, and what it has to say at every step.

use std::collections::BTreeSet;

use ltlc_compiler::alphabet::{Letter, Rules};
use ltlc_compiler::diagnostic::{list, quote};
use ltlc_compiler::formula::{Formulas, LabelId};
use ltlc_compiler::plan::Plan;
use ltlc_compiler::resolve::{Comparison, closest};
use rustc_hash::FxHashMap;

/// The most names and letters that are remembered.
const MAX_REMEMBERED: usize = 4096;

/// What a name in a log stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Slot {
    Label(LabelId),
    /// An index into [`Vocabulary::fields`].
    Field(usize),
    Time,
}

/// The labels and fields of a plan, as a log spells them.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    pub(super) formulas: Formulas,
    rules: Rules,
    /// The labels of the plan's specs and assumptions.
    used: Vec<LabelId>,
    /// Those of them that the log has to name, and the numeric fields that decide the others.
    pub(super) labels: Vec<LabelId>,
    pub(super) fields: Vec<(String, Vec<Comparison>)>,
    /// Whether each step must have a time.
    pub(super) needs_time: bool,
    /// Every name as it is declared, and as it has been met.
    slots: FxHashMap<String, Option<Slot>>,
    /// The declared names without case and spaces, but for those that this makes alike.
    folded: FxHashMap<String, Option<Slot>>,
    completed: FxHashMap<Letter, Letter>,
    ever_held: Letter,
    strangers: BTreeSet<String>,
}

fn fold(name: &str) -> String {
    name.chars().filter(|c| !c.is_whitespace() && *c != '_').flat_map(char::to_lowercase).collect()
}

impl Vocabulary {
    /// The vocabulary of the tasks and assumptions of `plan`.
    pub fn new(plan: &Plan, needs_time: bool) -> Vocabulary {
        let formulas = plan.formulas.clone();
        let clauses = plan.tasks.iter().flat_map(|task| &task.clauses).chain(&plan.assumptions);
        let used: BTreeSet<_> =
            clauses.flat_map(|clause| formulas.labels_in(clause.formula)).collect();
        let tested = plan.comparisons.iter().filter(|comparison| used.contains(&comparison.label));
        let fields: BTreeSet<_> = tested.map(|comparison| &comparison.field).collect();
        let on = |field| plan.comparisons.iter().filter(|c| &c.field == field).cloned().collect();
        let fields: Vec<_> = fields.into_iter().map(|field| (field.clone(), on(field))).collect();

        let is_named = |label: &LabelId| plan.comparisons.iter().all(|c| c.label != *label);
        let labels = formulas
            .labels()
            .filter(is_named)
            .map(|label| (formulas.name(label), Slot::Label(label)));
        let names =
            fields.iter().enumerate().map(|(index, (name, _))| (name.as_str(), Slot::Field(index)));
        let mut slots = FxHashMap::from_iter([("time".to_owned(), Some(Slot::Time))]);
        slots.extend(labels.chain(names).map(|(name, slot)| (name.to_owned(), Some(slot))));
        let mut folded = FxHashMap::default();
        for (name, &slot) in &slots {
            folded.entry(fold(name)).and_modify(|twin| *twin = None).or_insert(slot);
        }
        Vocabulary {
            labels: used.iter().copied().filter(is_named).collect(),
            used: used.into_iter().collect(),
            rules: plan.rules.clone(),
            formulas,
            fields,
            needs_time,
            slots,
            folded,
            completed: FxHashMap::default(),
            ever_held: Letter::new(),
            strangers: BTreeSet::new(),
        }
    }

    /// What `name` stands for, if anything.
    pub(super) fn slot(&mut self, name: &str) -> Result<Option<Slot>, String> {
        if let Some(&slot) = self.slots.get(name) {
            return Ok(slot);
        }
        let slot = match self.folded.get(&fold(name)) {
            Some(None) => {
                return Err(format!(
                    "{} could be several of the spec's names; spell it exactly",
                    quote(name)
                ));
            }
            found => found.copied().flatten(),
        };
        if self.slots.len() < MAX_REMEMBERED + self.folded.len() {
            self.slots.insert(name.to_owned(), slot);
        }
        Ok(slot)
    }

    /// The label that `name` stands for. Any other name is of no concern to the specs.
    pub fn label(&mut self, name: &str) -> Result<Option<LabelId>, String> {
        match self.slot(name)? {
            Some(Slot::Label(label)) => Ok(Some(label)),
            _ => {
                if self.strangers.len() < 20 && !self.strangers.contains(name) {
                    self.strangers.insert(name.to_owned());
                }
                Ok(None)
            }
        }
    }

    /// Whether `name` is a label's, or could be several.
    pub fn is_label(&mut self, name: &str) -> bool {
        matches!(self.slot(name), Ok(Some(Slot::Label(_))) | Err(_))
    }

    /// The position among [`Vocabulary::fields`] of the field that `name` stands for.
    pub fn field(&mut self, name: &str) -> Result<Option<usize>, String> {
        Ok(if let Some(Slot::Field(index)) = self.slot(name)? { Some(index) } else { None })
    }

    /// The letter in which the `listed` labels hold, and the fields have these `values`.
    pub fn letter(&mut self, mut listed: Letter, values: &[Option<f64>]) -> Result<Letter, String> {
        for ((name, comparisons), value) in self.fields.iter().zip(values) {
            let value = value.ok_or_else(|| {
                format!("the field {} is missing; the spec needs it at every step", quote(name))
            })?;
            for comparison in comparisons.iter().filter(|comparison| comparison.holds(value)) {
                listed.insert(comparison.label);
            }
        }
        if let Some(letter) = self.completed.get(&listed) {
            return Ok(letter.clone());
        }
        let mut letter = listed.clone();
        self.rules.fill_in(&mut letter);
        self.rules
            .complete(&mut letter, &self.used)
            .map_err(|rule| rule.describe(&self.formulas))?;
        letter.labels().for_each(|label| _ = self.ever_held.insert(label));
        if self.completed.len() < MAX_REMEMBERED {
            self.completed.insert(listed, letter.clone());
        }
        Ok(letter)
    }

    /// The names of the numeric fields, in the order that [`Vocabulary::letter`] takes them.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = &str> {
        self.fields.iter().map(|(name, _)| name.as_str())
    }

    fn unseen(&self) -> impl Iterator<Item = &str> + Clone {
        let unseen = self.labels.iter().filter(|&&label| !self.ever_held.contains(label));
        unseen.map(|&label| self.formulas.name(label))
    }

    /// A warning, if a label that the spec does not know is much like one that has never held.
    pub fn misspelling(&self) -> Option<String> {
        let (theirs, ours) =
            self.strangers.iter().find_map(|name| Some((name, closest(name, self.unseen())?)))?;
        Some(format!(
            "the robot says {} but never {}; is one misspelled?",
            quote(theirs),
            quote(ours)
        ))
    }

    /// A warning, if labels of the spec have never held while labels unknown to it have.
    pub fn doubt(&self) -> Option<String> {
        let (ours, theirs) =
            (self.unseen().take(20).map(quote), self.strangers.iter().map(|name| quote(name)));
        let is_doubtful = self.unseen().next().is_some() && !self.strangers.is_empty();
        self.misspelling().or(is_doubtful.then(|| {
            format!(
                "the log never has {}, and the spec does not know its {}",
                list(ours, "or"),
                list(theirs, "and")
            )
        }))
    }
}
