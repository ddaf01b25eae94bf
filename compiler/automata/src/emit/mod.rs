//! Automata as text for other programs: HOA, Spin's never claims, and Graphviz. For people, SVG.

mod dot;
mod hoa;
mod never;
mod page;
mod svg;

use ltlc_logic::budget::OverBudget;
pub use svg::{MOST_EDGES, MOST_STATES};

use crate::translate::{Acceptance, Kind, Options, Translation};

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
            Format::Svg => Ok(ltlc_draw::document(title, vec![self.panel()?])),
        }
    }

    /// The names of the alphabet's labels, in order.
    fn names(&self) -> Vec<&str> {
        self.alphabet.labels().into_iter().map(|label| self.formulas.name(label)).collect()
    }
}

impl Options {
    /// Says why these options make no sense together, or cannot be written in a format.
    pub fn check(&self, format: Format) -> Result<(), &'static str> {
        match (self.kind, format) {
            (Kind::Nondeterministic | Kind::Finite, _) if self.epsilon => {
                Err("only a limit-deterministic automaton has jumps; use `--type ldba` with \
                     `--epsilon`")
            }
            (Kind::Finite, Format::Never) => {
                Err("a never claim reads infinite runs, so it cannot hold a DFA")
            }
            (_, Format::Never) if self.epsilon => {
                Err("a never claim has no edges without a letter; drop `--epsilon`")
            }
            (_, Format::Never) if self.acceptance == Acceptance::Edge => {
                Err("a never claim has acceptance on states; drop `--acceptance edge`")
            }
            _ => Ok(()),
        }
    }
}
