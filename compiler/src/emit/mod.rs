//! Automata as text for other programs: HOA, Spin's never claims, and Graphviz.

mod dot;
mod hoa;
mod never;
mod page;

use crate::budget::OverBudget;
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
