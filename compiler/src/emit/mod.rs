//! Automata as text for other programs: HOA, Spin's never claims, and Graphviz.

mod dot;
mod hoa;
mod never;

use std::fmt::Write;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::alphabet::{Alphabet, Condition, Guard, Shape};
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
    /// A picture.
    Svg,
}

impl Translation {
    /// The automaton as text, under a title. Fails if a guard is too intricate to write out.
    pub fn emit(&mut self, format: Format, title: &str) -> Result<String, OverBudget> {
        self.alphabet.meter().restart();
        match format {
            Format::Hoa => hoa::write(self, title),
            Format::Never => never::write(self, title),
            Format::Dot => dot::write(self, title),
            Format::Svg => crate::drawing::automaton(self, title),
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

/// Text under construction, which remembers where it has written each condition.
struct Page<'a> {
    text: String,
    notation: Notation,
    alphabet: &'a mut Alphabet,
    /// The text has no brackets around it, and the flag says whether it is a disjunction.
    written: FxHashMap<Condition, (Range<usize>, bool)>,
}

impl<'a> Page<'a> {
    fn new(notation: Notation, alphabet: &'a mut Alphabet, edges: usize) -> Self {
        let written = FxHashMap::with_capacity_and_hasher(edges.min(1 << 18), FxBuildHasher);
        Self { text: String::with_capacity(256 + 32 * edges), notation, alphabet, written }
    }

    /// What `write!` calls. Writing to a string cannot fail.
    #[inline]
    fn write_fmt(&mut self, text: std::fmt::Arguments) {
        match text.as_str() {
            Some(text) => self.text.push_str(text),
            None => _ = self.text.write_fmt(text),
        }
    }

    fn guard(&mut self, guard: Guard) -> Result<(), OverBudget> {
        let condition = match self.notation.is_exact {
            true => self.alphabet.exact_condition(guard),
            false => self.alphabet.short_condition(guard),
        };
        self.condition(condition, false)
    }

    fn condition(&mut self, condition: Condition, is_factor: bool) -> Result<(), OverBudget> {
        let brackets = |is_sum| if is_sum && is_factor { ["(", ")"] } else { ["", ""] };
        if let Some((earlier, is_sum)) = self.written.get(&condition) {
            let [open, close] = brackets(*is_sum);
            self.text.push_str(open);
            self.text.extend_from_within(earlier.clone());
            self.text.push_str(close);
        } else {
            let shape = self.alphabet.shape(condition)?;
            let is_sum = match &shape {
                Shape::Cubes(cubes) => cubes.len() > 1,
                Shape::And(_) => false,
                Shape::Or(_) => true,
            };
            let [open, close] = brackets(is_sum);
            self.text.push_str(open);
            let start = self.text.len();
            recurse(|| self.shape(&shape))?;
            self.written.insert(condition, (start..self.text.len(), is_sum));
            self.text.push_str(close);
        }
        // A byte of text is a unit of work.
        self.alphabet.meter().allow_work(self.text.len() as u64)
    }

    fn shape(&mut self, shape: &Shape) -> Result<(), OverBudget> {
        let Notation { and, or, constants: [no, yes], .. } = self.notation;
        match shape {
            Shape::And(parts) => {
                self.list(parts, and, yes, |page, &part| page.condition(part, true))
            }
            Shape::Or(parts) => self.list(parts, or, no, |page, &part| page.condition(part, false)),
            Shape::Cubes(cubes) => self.list(cubes, or, no, |page, cube| {
                page.list(cube.literals(), and, yes, |page, literal| {
                    page.text.push_str(if literal.holds { "" } else { "!" });
                    page.text.push_str(&page.notation.labels[literal.label.index()]);
                    Ok(())
                })
            }),
        }
    }

    fn list<T>(
        &mut self,
        items: &[T],
        separator: &str,
        if_empty: &str,
        write: impl Fn(&mut Self, &T) -> Result<(), OverBudget>,
    ) -> Result<(), OverBudget> {
        let Some((first, others)) = items.split_first() else {
            self.text.push_str(if_empty);
            return Ok(());
        };
        write(self, first)?;
        others.iter().try_for_each(|item| {
            self.text.push_str(separator);
            write(self, item)
        })
    }
}

/// Text in double quotes, as C reads it.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
