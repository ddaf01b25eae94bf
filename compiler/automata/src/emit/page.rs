//! Text with guards in it, in the notation of any format.

use std::fmt::Write;
use std::ops::Range;

use ltlc_logic::alphabet::{Alphabet, Condition, Guard, Shape};
use ltlc_logic::budget::{OverBudget, recurse};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// How a format writes conditions.
pub(super) struct Notation {
    /// The text of each label.
    pub labels: Vec<String>,
    /// False, then true.
    pub constants: [&'static str; 2],
    pub and: &'static str,
    pub or: &'static str,
    /// Whether a condition must be false of the letters that break the rules.
    pub is_exact: bool,
}

/// Text under construction, which remembers where it has written each condition.
pub(super) struct Page<'a> {
    pub text: String,
    pub notation: Notation,
    alphabet: &'a mut Alphabet,
    written: FxHashMap<Condition, Written>,
}

/// A condition that is on the page already.
struct Written {
    /// Its text, without any brackets around it.
    bytes: Range<usize>,
    is_sum: bool,
}

impl<'a> Page<'a> {
    pub fn new(notation: Notation, alphabet: &'a mut Alphabet, edges: usize) -> Self {
        // These guesses only save growing the text and the table.
        const HEADER_BYTES: usize = 256;
        const BYTES_PER_EDGE: usize = 32;
        const MOST_CONDITIONS: usize = 1 << 18;
        let text = String::with_capacity(HEADER_BYTES + BYTES_PER_EDGE * edges);
        let written =
            FxHashMap::with_capacity_and_hasher(edges.min(MOST_CONDITIONS), FxBuildHasher);
        Self { text, notation, alphabet, written }
    }

    /// What `write!` calls. Writing to a string cannot fail.
    #[inline]
    pub fn write_fmt(&mut self, text: std::fmt::Arguments) {
        match text.as_str() {
            Some(text) => self.text.push_str(text),
            None => _ = self.text.write_fmt(text),
        }
    }

    pub fn guard(&mut self, guard: Guard) -> Result<(), OverBudget> {
        let condition = match self.notation.is_exact {
            true => self.alphabet.exact_condition(guard),
            false => self.alphabet.short_condition(guard),
        };
        self.condition(condition, false)
    }

    fn condition(&mut self, condition: Condition, is_factor: bool) -> Result<(), OverBudget> {
        let brackets = |is_sum| if is_sum && is_factor { ["(", ")"] } else { ["", ""] };
        if let Some(earlier) = self.written.get(&condition) {
            let [open, close] = brackets(earlier.is_sum);
            self.text.push_str(open);
            self.text.extend_from_within(earlier.bytes.clone());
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
            self.written.insert(condition, Written { bytes: start..self.text.len(), is_sum });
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
