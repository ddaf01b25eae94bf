//! The names that a log may use, and what it has to say at every step.

use std::collections::BTreeSet;

use ltlc_compiler::alphabet::{Letter, Rules};
use ltlc_compiler::diagnostic::{list, quote};
use ltlc_compiler::formula::{FormulaId, Formulas, LabelId};
use ltlc_compiler::plan::Plan;
use ltlc_compiler::resolve::Comparison;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::clock::Timing;
use crate::names::{Folded, resembles};
use crate::warnings::Warnings;

/// The most names and letters that are remembered.
const MAX_REMEMBERED: usize = 4096;

/// What a name in a log stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Slot {
    Label(LabelId),
    /// A condition that other labels or a field decide, as a formula of [`Vocabulary::formulas`].
    Derived(FormulaId),
    /// An index into [`Vocabulary::fields`].
    Field(usize),
    Time,
    /// It is declared, but these specs make no use of it.
    Unused,
    /// Nothing, but it is much like the name at this index of [`Vocabulary::significant`].
    Near(usize),
    Unknown,
}

/// What a vocabulary has noted of a log, to be saved along with a run.
#[derive(Serialize, Deserialize)]
pub struct Doubts(Letter, BTreeSet<String>, Warnings);

/// The labels and fields of a plan, as a log spells them.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    /// The labels, and what the derived names stand for.
    pub(crate) formulas: Formulas,
    pub(crate) rules: Rules,
    /// The labels of the plan's specs and assumptions.
    used: Vec<LabelId>,
    /// Those of them that the log has to name, and the numeric fields that decide the others.
    pub(crate) labels: Vec<LabelId>,
    pub(crate) fields: Vec<(String, Vec<Comparison>)>,
    /// The labels that are used, or imply one that is.
    pub(crate) relevant: Letter,
    /// The names of those and of the derived conditions: to misspell one can change a verdict.
    pub(crate) significant: Vec<String>,
    pub(crate) timing: Timing,
    /// The slot that has the time: its own, or that of a field that the spec compares.
    pub(crate) time_slot: Slot,
    /// Every name as it is declared, and as it has been met.
    slots: FxHashMap<String, Slot>,
    /// The declared names, by their letters.
    folded: FxHashMap<String, Vec<(Folded, Slot)>>,
    completed: FxHashMap<Letter, Letter>,
    derived: FxHashMap<(FormulaId, Letter), bool>,
    ever_held: Letter,
    strangers: BTreeSet<String>,
    misspelling: Option<String>,
    /// What has been doubtful so far.
    pub warnings: Warnings,
}

impl Vocabulary {
    /// The vocabulary of the tasks and assumptions of `plan`, for steps that need no time.
    pub fn new(plan: &Plan) -> Vocabulary {
        Vocabulary::timed(plan, &Timing::default())
    }

    /// The same, for a log whose time is to be read in this way.
    pub fn timed(plan: &Plan, timing: &Timing) -> Vocabulary {
        let clauses = plan.tasks.iter().flat_map(|task| &task.clauses).chain(&plan.assumptions);
        let used: Letter =
            clauses.flat_map(|clause| plan.formulas.labels_in(clause.formula)).collect();
        let tested = plan.comparisons.iter().filter(|comparison| used.contains(comparison.label));
        let fields: BTreeSet<_> = tested.map(|comparison| &comparison.field).collect();
        let on = |field| plan.comparisons.iter().filter(|c| &c.field == field).cloned().collect();
        let fields: Vec<_> = fields.into_iter().map(|field| (field.clone(), on(field))).collect();
        let mut relevant = used.clone();
        let implied_by = plan.rules.implies.iter().map(|&(a, b)| (b, a)).collect();
        Rules { implies: implied_by, ..Rules::default() }.fill_in(&mut relevant);

        let compared: Letter = plan.comparisons.iter().map(|comparison| comparison.label).collect();
        let mut formulas = plan.aliases.formulas.clone();
        let mut slots = FxHashMap::from_iter([(timing.name().to_owned(), Slot::Time)]);
        for (name, formula) in &plan.aliases.names {
            let is_used = formulas.labels_in(*formula).iter().all(|&label| used.contains(label));
            slots
                .insert(name.clone(), if is_used { Slot::Derived(*formula) } else { Slot::Unused });
        }
        for label in plan.formulas.labels() {
            let slot = match (compared.contains(label), used.contains(label)) {
                (false, _) => Slot::Label(label),
                (true, true) => Slot::Derived(formulas.atom(label)),
                (true, false) => Slot::Unused,
            };
            slots.insert(plan.formulas.name(label).to_owned(), slot);
        }
        slots.extend(
            fields.iter().enumerate().map(|(at, (name, _))| (name.clone(), Slot::Field(at))),
        );

        let (mut folded, mut significant) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for (name, &slot) in &slots {
            // `--time __time` does not mean `time`.
            if slot != Slot::Time || timing.field.is_none() {
                let name = Folded::new(name);
                folded.entry(name.letters.clone()).or_default().push((name, slot));
            }
            match slot {
                Slot::Label(label) if relevant.contains(label) => significant.push(name.clone()),
                Slot::Derived(_) => significant.push(name.clone()),
                _ => {}
            }
        }
        significant.sort_unstable();
        Vocabulary {
            labels: used.labels().filter(|&label| !compared.contains(label)).collect(),
            used: used.labels().collect(),
            rules: plan.rules.clone(),
            time_slot: slots[timing.name()],
            timing: timing.clone(),
            formulas,
            fields,
            relevant,
            significant,
            slots,
            folded,
            completed: FxHashMap::default(),
            derived: FxHashMap::default(),
            ever_held: Letter::new(),
            strangers: BTreeSet::new(),
            misspelling: None,
            warnings: Warnings::default(),
        }
    }

    /// What `name` stands for.
    pub(crate) fn slot(&mut self, name: &str) -> Result<Slot, String> {
        if let Some(&slot) = self.slots.get(name) {
            return Ok(slot);
        }
        let folded = Folded::new(name);
        let alike = self.folded.get(&folded.letters).into_iter().flatten();
        let mut alike = alike.filter(|(known, _)| known.is(&folded)).map(|&(_, slot)| slot);
        // A table may well have both the field `speed` and a condition `Speed` on it.
        let is_given = |slot: &Slot| !matches!(slot, Slot::Derived(_) | Slot::Unused);
        let mut given = alike.clone().filter(is_given);
        let slot = match (given.next().or(alike.next()), given.next()) {
            (Some(slot), None) => slot,
            (None, _) => {
                let near = self.significant.iter().position(|known| resembles(name, known));
                near.map_or(Slot::Unknown, Slot::Near)
            }
            _ => {
                let name = quote(name);
                return Err(format!(
                    "{name} could be several of the spec's names; spell it exactly"
                ));
            }
        };
        if self.slots.len() < MAX_REMEMBERED + self.folded.len() {
            self.slots.insert(name.to_owned(), slot);
        }
        Ok(slot)
    }

    /// The label that `name` stands for. Any other name is of no concern to the specs.
    pub fn label(&mut self, name: &str) -> Result<Option<LabelId>, String> {
        Ok(if let Slot::Label(label) = self.listed(name)? { Some(label) } else { None })
    }

    /// What a name stands for that is given as a label's. One that is not known is noted.
    pub(crate) fn listed(&mut self, name: &str) -> Result<Slot, String> {
        let slot = self.slot(name)?;
        match slot {
            Slot::Near(known) => self.suspect(name, known),
            Slot::Unknown | Slot::Field(_) | Slot::Time => {
                if self.strangers.len() < 20 && !self.strangers.contains(name) {
                    self.strangers.insert(name.to_owned());
                }
            }
            Slot::Label(_) | Slot::Derived(_) | Slot::Unused => {}
        }
        Ok(slot)
    }

    /// Warns that `name` may be meant for one of the significant names.
    pub(crate) fn suspect(&mut self, name: &str, known: usize) {
        let message = || {
            let (name, known) = (quote(name), quote(&self.significant[known]));
            format!("the spec does not know {name}; is it {known} misspelled?")
        };
        self.misspelling.get_or_insert_with(message);
        self.warnings.add(name, message);
    }

    /// The letter in which the `listed` labels hold, with all that the rules add to them.
    pub(crate) fn complete(&mut self, listed: &Letter) -> Result<Letter, String> {
        if let Some(letter) = self.completed.get(listed) {
            return Ok(letter.clone());
        }
        let mut letter = listed.clone();
        self.rules.fill_in(&mut letter);
        self.rules
            .complete(&mut letter, &self.used)
            .map_err(|rule| rule.describe(&self.formulas))?;
        letter.labels().for_each(|label| _ = self.ever_held.insert(label));
        if self.completed.len() < MAX_REMEMBERED {
            self.completed.insert(listed.clone(), letter.clone());
        }
        Ok(letter)
    }

    /// Whether a derived condition holds of `letter`.
    pub(crate) fn derives(&mut self, condition: FormulaId, letter: &Letter) -> bool {
        if self.derived.len() > MAX_REMEMBERED {
            self.derived.clear();
        }
        let holds = || self.formulas.holds_on_finite(condition, std::slice::from_ref(letter));
        *self.derived.entry((condition, letter.clone())).or_insert_with(holds)
    }

    /// What has been noted so far.
    pub fn doubts(&self) -> Doubts {
        Doubts(self.ever_held.clone(), self.strangers.clone(), self.warnings.clone())
    }

    /// Goes on from what another vocabulary of the same plan has noted.
    pub fn restore(&mut self, Doubts(ever_held, strangers, warnings): Doubts) {
        (self.ever_held, self.strangers, self.warnings) = (ever_held, strangers, warnings);
    }

    /// A warning of the first name that was much like one of the spec's, if there was one.
    pub fn misspelling(&self) -> Option<String> {
        self.misspelling.clone()
    }

    /// A warning for the end of a log, if labels of the spec have never held while labels unknown
    /// to it have.
    pub fn doubt(&self) -> Option<String> {
        let unseen = self.labels.iter().filter(|&&label| !self.ever_held.contains(label));
        let ours: Vec<_> = unseen.take(20).map(|&label| quote(self.formulas.name(label))).collect();
        (!ours.is_empty() && !self.strangers.is_empty()).then(|| {
            format!(
                "the log never has {}, and the spec does not know its {}",
                list(ours, "or"),
                list(self.strangers.iter().map(|name| quote(name)), "and")
            )
        })
    }
}
