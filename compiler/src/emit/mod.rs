//! Automata as text for other programs: HOA, Spin's never claims, and Graphviz.

mod dot;
mod hoa;
mod never;

use std::fmt::Write;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::alphabet::{Condition, Conditions, Guard};
use crate::budget::{OverBudget, recurse};
use crate::translate::Translation;

/// A way to write an automaton down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// The Hanoi Omega-Automata format, version 1.
    #[default]
    Hoa,
    /// A never claim in Promela, for Spin. Acceptance must be on states.
    Never,
    /// A graph for Graphviz.
    Dot,
}

impl Translation {
    /// The automaton as text, under a title. Fails if a guard is too intricate to write out.
    pub fn emit(&mut self, format: Format, title: &str) -> Result<String, OverBudget> {
        self.alphabet.meter().restart();
        match format {
            Format::Hoa => hoa::write(self, title),
            Format::Never => never::write(self, title),
            Format::Dot => dot::write(self, title),
        }
    }

    /// The names of the alphabet's labels, in order.
    fn names(&self) -> Vec<&str> {
        self.alphabet.labels().into_iter().map(|label| self.formulas.name(label)).collect()
    }
}

/// How a format writes conditions.
struct Notation {
    /// The text of each label.
    labels: Vec<String>,
    /// False, then true.
    constants: [&'static str; 2],
    and: &'static str,
    or: &'static str,
    /// Whether a condition must be false of the letters that break the rules.
    is_exact: bool,
}

/// Text under construction, which remembers where it has written each guard.
struct Page<'a> {
    text: String,
    notation: Notation,
    conditions: Conditions<'a>,
    written: FxHashMap<Guard, Range<usize>>,
}

impl<'a> Page<'a> {
    fn new(notation: Notation, conditions: Conditions<'a>) -> Self {
        Self {
            text: String::with_capacity(1024),
            notation,
            conditions,
            written: FxHashMap::default(),
        }
    }

    /// What `write!` calls. Writing to a string cannot fail.
    fn write_fmt(&mut self, text: std::fmt::Arguments) {
        _ = self.text.write_fmt(text);
    }

    fn guard(&mut self, guard: Guard) -> Result<(), OverBudget> {
        let start = self.text.len();
        if let Some(earlier) = self.written.get(&guard) {
            self.text.extend_from_within(earlier.clone());
        } else {
            let conditions = &mut self.conditions;
            let condition = if self.notation.is_exact {
                conditions.exact(guard)
            } else {
                conditions.short(guard)
            }?;
            self.condition(&condition, false)?;
            self.written.insert(guard, start..self.text.len());
        }
        self.check_length()
    }

    fn condition(&mut self, condition: &Condition, in_conjunction: bool) -> Result<(), OverBudget> {
        let (parts, is_and) = match condition {
            Condition::Literal(literal) => {
                self.text.push_str(if literal.holds { "" } else { "!" });
                self.text.push_str(&self.notation.labels[literal.label.index()]);
                return Ok(());
            }
            Condition::And(parts) => (parts, true),
            Condition::Or(parts) => (parts, false),
        };
        match &parts[..] {
            [] => self.text.push_str(self.notation.constants[usize::from(is_and)]),
            [only] => self.condition(only, in_conjunction)?,
            _ => {
                let (open, close) = if in_conjunction && !is_and { ("(", ")") } else { ("", "") };
                let separator = if is_and { self.notation.and } else { self.notation.or };
                recurse(|| {
                    parts.iter().enumerate().try_for_each(|(index, part)| {
                        self.text.push_str(if index == 0 { open } else { separator });
                        self.condition(part, is_and)
                    })
                })?;
                self.text.push_str(close);
            }
        }
        self.check_length()
    }

    /// A byte of text is a unit of work.
    fn check_length(&self) -> Result<(), OverBudget> {
        self.conditions.allow(self.text.len())
    }
}

/// Text in double quotes, as C reads it.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
