//! The letters that a search tries from a state. Each one gives the graph its moves.

use indexmap::IndexSet;
use ltlc_automata::tableau::StateId;
use ltlc_logic::alphabet::{Guard, Letter, Literal};
use ltlc_logic::budget::OverBudget;
use ltlc_logic::formula::{FormulaId, LabelId, Node};
use rustc_hash::FxBuildHasher;

use super::SubgoalGraph;

/// The most letters that a search tries for one group of labels.
const MAX_LETTERS: usize = 1024;

/// Which letters a search tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Breadth {
    /// For each condition that a state tests, the least that makes it true. Nearly always enough.
    Plain,
    /// Every combination of labels within each group of obligations that share labels.
    Grouped,
    /// Every combination of the labels that it still speaks of.
    Every,
}

impl Breadth {
    /// They are tried in turn, until one gives a route.
    pub const ALL: [Breadth; 3] = [Breadth::Plain, Breadth::Grouped, Breadth::Every];
}

impl SubgoalGraph {
    /// The letters that are worth trying from `state`.
    pub(crate) fn letters(
        &mut self,
        state: StateId,
        breadth: Breadth,
    ) -> Result<Vec<Letter>, OverBudget> {
        // Each obligation brings a letter, and each letter is tried on every obligation.
        self.afford(self.tableau.obligations(state).len().pow(2) / 100)?;
        let classes = match breadth {
            Breadth::Plain => self.plain_classes(state)?,
            Breadth::Grouped => {
                let groups = self.label_groups(state).into_iter();
                let each = groups.map(|labels| self.every_class(state, &labels));
                let mut classes = each.collect::<Result<Vec<_>, _>>()?.concat();
                classes.push(self.tableau.viable(state));
                classes
            }
            Breadth::Every => self.every_class(state, &self.label_groups(state).concat())?,
        };
        let letters = classes.into_iter().filter_map(|class| self.tableau.alphabet().pick(class));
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

    /// The labels of a state, in groups such that no obligation speaks of two. An invariant such as
    /// `G !(a & b)` is left out: every letter that the state can read keeps it.
    fn label_groups(&self, state: StateId) -> Vec<Vec<LabelId>> {
        let formulas = self.tableau.formulas();
        let is_invariant =
            |id| matches!(*formulas.node(id), Node::Always(a) if formulas.is_boolean(a));
        let mut groups: Vec<Vec<FormulaId>> = Vec::new();
        let labels = |group: &[FormulaId]| -> IndexSet<_, FxBuildHasher> {
            let parts = formulas.subformulas(group.iter().copied());
            parts.iter().filter_map(|&part| formulas.node(part).label()).collect()
        };
        for &obligation in self.tableau.obligations(state).iter().filter(|&&id| !is_invariant(id)) {
            let own = labels(&[obligation]);
            let joined = groups.extract_if(.., |group| !labels(group).is_disjoint(&own));
            let group = joined.flatten().chain([obligation]).collect();
            groups.push(group);
        }
        groups.iter().map(|group| labels(group).into_iter().collect()).collect()
    }

    fn every_class(
        &mut self,
        state: StateId,
        labels: &[LabelId],
    ) -> Result<Vec<Guard>, OverBudget> {
        let mut classes = vec![self.tableau.viable(state)];
        let alphabet = self.tableau.alphabet_mut();
        for &label in labels {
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
