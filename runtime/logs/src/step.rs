//! One step, put together from what a line, a row or a program says of each name. Every source of
//! steps comes through here, so all of them are held to the same rules.

use std::fmt;

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::formula::{FormulaId, LabelId};

use crate::event::Record;
use crate::time::Time;
use crate::vocabulary::{Slot, Vocabulary};

const TRUE: [&str; 10] = ["1", "true", "t", "yes", "y", "on", "wahr", "vrai", "verdadero", "vero"];
const FALSE: [&str; 9] = ["0", "false", "f", "no", "n", "off", "falsch", "faux", "falso"];

/// What a step says of a name.
#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    /// A number, or a Boolean as 1 or 0.
    Number(f64),
    /// A word, or a number as it is written.
    Text(&'a str),
    /// Anything else, as it is to be shown.
    Other(&'a str),
}

impl Value<'_> {
    /// What it says of a label, if it is what programs and spreadsheets write for that.
    pub(crate) fn truth(self) -> Option<bool> {
        let is_among = |words: &[&str], word| words.iter().any(|w| w.eq_ignore_ascii_case(word));
        match self {
            Value::Text(word @ ("0" | "1")) => Some(word == "1"),
            Value::Text(word) if is_among(&TRUE, word) => Some(true),
            Value::Text(word) if is_among(&FALSE, word) => Some(false),
            _ => self.number().filter(|&x| x == 0.0 || x == 1.0).map(|x| x == 1.0),
        }
    }

    pub(crate) fn number(self) -> Option<f64> {
        let number = match self {
            Value::Number(number) => number,
            Value::Text(text) => text.parse().ok()?,
            Value::Other(_) => return None,
        };
        (!number.is_nan()).then_some(number)
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Number(number) => write!(f, "`{number}`"),
            Value::Text("") => f.write_str("empty"),
            Value::Text(text) | Value::Other(text) => f.write_str(&quote(text)),
        }
    }
}

/// A step that is being read.
pub struct Step<'a> {
    pub(crate) vocabulary: &'a mut Vocabulary,
    holding: Letter,
    /// The labels that are given as false.
    denied: Letter,
    /// What is said of derived conditions, which must agree with what they stand for.
    claims: Vec<(FormulaId, bool)>,
    values: Vec<Option<f64>>,
    time: Option<Time>,
    /// See [`Line::objection`](crate::Line::objection).
    objection: Option<String>,
}

impl<'a> Step<'a> {
    /// A step of which nothing has been said.
    pub fn new(vocabulary: &'a mut Vocabulary) -> Step<'a> {
        Step {
            values: vec![None; vocabulary.fields.len()],
            vocabulary,
            holding: Letter::new(),
            denied: Letter::new(),
            claims: Vec::new(),
            time: None,
            objection: None,
        }
    }

    /// `name` is among the labels that hold.
    pub fn list(&mut self, name: &str) -> Result<(), String> {
        match self.vocabulary.listed(name)? {
            Slot::Label(label) => _ = self.holding.insert(label),
            Slot::Derived(condition) => self.claims.push((condition, true)),
            _ => {}
        }
        Ok(())
    }

    /// Whether the value of `name` can make any difference to the labels.
    pub fn concerns(&mut self, name: &str) -> Result<bool, String> {
        Ok(!matches!(self.vocabulary.slot(name)?, Slot::Time | Slot::Unused | Slot::Unknown))
    }

    /// `name` has this value.
    pub fn give(&mut self, name: &str, value: Value) -> Result<(), String> {
        let slot = self.vocabulary.slot(name)?;
        self.fill(slot, name, value)
    }

    pub(crate) fn fill(&mut self, slot: Slot, name: &str, value: Value) -> Result<(), String> {
        let wrong = |what| format!("{} is {value}, and must be {what}", quote(name));
        match slot {
            Slot::Label(label) => match value.truth() {
                Some(true) => _ = self.holding.insert(label),
                Some(false) => _ = self.denied.insert(label),
                None if self.vocabulary.relevant.contains(label) => {
                    self.object(wrong("true or false, or 1 or 0"));
                }
                None => {}
            },
            Slot::Derived(condition) => self.claims.extend(value.truth().map(|t| (condition, t))),
            Slot::Field(index) => {
                let number = value.number().ok_or_else(|| wrong("a number, with no unit"))?;
                if self.values[index].replace(number).is_some_and(|other| other != number) {
                    self.object(format!("{} is given twice, with two values", quote(name)));
                }
            }
            Slot::Near(known) if value.truth() != Some(false) => {
                self.vocabulary.suspect(name, known)
            }
            Slot::Near(_) | Slot::Time | Slot::Unused | Slot::Unknown => {}
        }
        Ok(())
    }

    /// The step's time is written so.
    pub(crate) fn date(&mut self, text: &str) -> Result<(), String> {
        let Vocabulary { timing, warnings, .. } = &mut *self.vocabulary;
        match Time::parse(text, timing.unit()) {
            Ok(time) => {
                if self.time.replace(time).is_some_and(|other| other != time) && timing.is_needed()
                {
                    self.object("the time is given twice, with two values".to_owned());
                }
            }
            Err(why) => {
                let message =
                    || format!("{} is {}, {why}", quote(timing.name()), Value::Text(text));
                if timing.is_needed() {
                    return Err(message());
                } else if !["", "null"].contains(&text) {
                    warnings.add("unreadable time", message);
                }
            }
        }
        Ok(())
    }

    pub(crate) fn object(&mut self, objection: String) {
        self.objection.get_or_insert(objection);
    }

    pub(crate) fn take_objection(&mut self) -> Option<String> {
        self.objection.take()
    }

    pub(crate) fn states(&self, label: LabelId) -> bool {
        self.holding.contains(label) || self.denied.contains(label)
    }

    /// Whether nothing has been said of any label or field.
    pub(crate) fn is_blank(&self) -> bool {
        self.holding.is_empty()
            && self.denied.is_empty()
            && self.claims.is_empty()
            && self.values.iter().all(Option::is_none)
    }

    /// The letter of the step, unless something is missing or its parts contradict each other.
    pub fn letter(mut self) -> Result<Letter, String> {
        let letter = self.record()?.letter;
        self.objection.map_or(Ok(letter), Err)
    }

    pub(crate) fn record(&mut self) -> Result<Record, String> {
        for ((name, comparisons), value) in self.vocabulary.fields.iter().zip(&self.values) {
            let value = value.ok_or_else(|| {
                format!("the field {} is missing; the spec needs it at every step", quote(name))
            })?;
            for comparison in comparisons.iter().filter(|comparison| comparison.holds(value)) {
                self.holding.insert(comparison.label);
            }
        }
        if self.time.is_none() && self.vocabulary.timing.is_needed() {
            return Err(self.vocabulary.timing.missing());
        }
        let letter = self.vocabulary.complete(&self.holding)?;
        if let Some(contradiction) = self.denial(&letter).or_else(|| self.false_claim(&letter)) {
            self.object(contradiction);
        }
        Ok(Record { letter, time: self.time })
    }

    /// What is wrong, if a label that is given as false holds all the same.
    fn denial(&self, letter: &Letter) -> Option<String> {
        let Vocabulary { formulas, rules, relevant, .. } = &*self.vocabulary;
        let denied = self.denied.only(letter).only(relevant).labels().next()?;
        let implies_it = |&label: &LabelId| {
            let mut implied = Letter::from_iter([label]);
            rules.fill_in(&mut implied);
            implied.contains(denied)
        };
        let name = |label| quote(formulas.name(label));
        Some(match self.holding.labels().find(implies_it)? {
            cause if cause == denied => format!("{} is given as both true and false", name(denied)),
            cause => format!("{} is given as false, but {} implies it", name(denied), name(cause)),
        })
    }

    /// What is wrong, if a derived condition is given otherwise than it comes out.
    fn false_claim(&mut self, letter: &Letter) -> Option<String> {
        let vocabulary = &mut *self.vocabulary;
        let is_false = |&&(condition, claim): &&_| vocabulary.derives(condition, letter) != claim;
        let &(condition, claim) = self.claims.iter().find(is_false)?;
        let names = vocabulary.significant.clone();
        let name =
            names.iter().find(|name| vocabulary.slot(name) == Ok(Slot::Derived(condition)))?;
        let mut tests = vocabulary.fields.iter().flat_map(|(_, comparisons)| comparisons);
        let meaning = match tests.find(|test| vocabulary.formulas.name(test.label) == name) {
            Some(test) => format!("{} {} {}", test.field, test.relation.symbol(), test.value),
            None => format!("{:.200}", vocabulary.formulas.display(condition)),
        };
        Some(format!(
            "{} is given as {claim}, but the spec defines it as {}, which is {} here",
            quote(name),
            quote(&meaning),
            !claim
        ))
    }
}
