//! The letters that a search tries from a state. Each one gives the graph its moves.

use indexmap::IndexSet;
use ltlc_automata::tableau::StateId;
use ltlc_logic::alphabet::{Guard, Letter, Literal};
use ltlc_logic::budget::OverBudget;
use rustc_hash::FxBuildHasher;

use super::SubgoalGraph;

/// The most letters that a [`Breadth::Every`] search tries from one state.
const MAX_LETTERS: usize = 1024;

/// Which letters a search tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Breadth {
    /// For each condition that a state tests, the least that makes it true. Nearly always enough.
    Plain,
    /// Those, and each of them with one input changed.
    Expectant,
    /// Every combination of the labels that it still speaks of.
    Every,
}

impl Breadth {
    /// They are tried in turn, until one gives a route.
    pub const ALL: [Breadth; 3] = [Breadth::Plain, Breadth::Expectant, Breadth::Every];
}

impl SubgoalGraph {
    /// The letters that are worth trying from `state`, with the inputs as they are if that can be.
    pub(crate) fn letters(
        &mut self,
        state: StateId,
        breadth: Breadth,
    ) -> Result<Vec<Letter>, OverBudget> {
        // Each obligation brings a letter, and each letter is tried on every obligation.
        self.afford(self.tableau.obligations(state).len().pow(2) / 100)?;
        let classes = match breadth {
            Breadth::Plain => self.plain_classes(state)?,
            Breadth::Expectant => self.expectant_classes(state)?,
            Breadth::Every => self.every_class(state)?,
        };
        let (alphabet, scope, trusted) = (self.tableau.alphabet_mut(), self.scope, self.trusted);
        let letters = classes.into_iter().filter_map(|class| {
            let choices = [alphabet.and(class, scope), alphabet.and(class, trusted)];
            choices.into_iter().find_map(|choice| alphabet.pick(choice))
        });
        Ok(letters.collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect())
    }

    fn plain_classes(&mut self, state: StateId) -> Result<Vec<Guard>, OverBudget> {
        let viable = self.tableau.viable(state);
        let mut classes = vec![viable];
        for test in self.tableau.tests(state) {
            for cube in self.cover(test)?.iter() {
                let alphabet = self.tableau.alphabet_mut();
                let cube = alphabet.of_cube(cube);
                classes.push(alphabet.and(viable, cube));
            }
        }
        Ok(classes)
    }

    fn expectant_classes(&mut self, state: StateId) -> Result<Vec<Guard>, OverBudget> {
        let mut classes = self.plain_classes(state)?;
        let now = self.tableau.alphabet().pick(self.scope).unwrap_or_default();
        let plain = classes.len();
        for changed in self.inputs.clone() {
            let scope = self.scope_of(&now.flipped(changed));
            for index in 0..plain {
                classes.push(self.tableau.alphabet_mut().and(classes[index], scope));
            }
        }
        Ok(classes)
    }

    fn every_class(&mut self, state: StateId) -> Result<Vec<Guard>, OverBudget> {
        let mut classes = vec![self.tableau.viable(state)];
        let formulas = self.tableau.formulas();
        let parts = formulas.subformulas(self.tableau.obligations(state).iter().copied());
        let labels: IndexSet<_> = parts.iter().filter_map(|&p| formulas.node(p).label()).collect();
        let alphabet = self.tableau.alphabet_mut();
        for label in labels {
            let holding = alphabet.of_literal(Literal { label, holds: true });
            let split = |&class| [alphabet.minus(class, holding), alphabet.and(class, holding)];
            classes = classes.iter().flat_map(split).filter(|class| !class.is_empty()).collect();
            if classes.len() > MAX_LETTERS {
                return Err(OverBudget::Work);
            }
        }
        Ok(classes)
    }
}
