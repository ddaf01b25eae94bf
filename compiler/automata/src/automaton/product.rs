//! Two automata run side by side.

use ltlc_logic::alphabet::Alphabet;
use ltlc_logic::budget::OverBudget;
use ltlc_logic::ids::IdSet;

use super::{Automaton, Edge, State};

impl Automaton {
    /// The part of the product that the pairs in `starts` reach, and the pair that each of its
    /// states is; those of `starts` come first. `pending` gives the marks of a pair of edges.
    pub(crate) fn product(
        &self,
        other: &Self,
        starts: impl IntoIterator<Item = (State, State)>,
        pending: impl Fn(&Edge, &Edge) -> IdSet,
        alphabet: &mut Alphabet,
    ) -> Result<(Self, Vec<(State, State)>), OverBudget> {
        let width = other.state_count();
        alphabet.meter().spend(self.state_count() * width / 2)?;
        let mut numbers = vec![u32::MAX; self.state_count() * width];
        let mut pairs = Vec::with_capacity(self.state_count() + width);
        let mut number = |(p, q): (State, State), pairs: &mut Vec<_>| {
            let number = &mut numbers[p * width + q];
            if *number == u32::MAX {
                *number = pairs.len() as u32;
                pairs.push((p, q));
            }
            *number as State
        };
        for start in starts {
            number(start, &mut pairs);
        }
        let mut product =
            Self::with_room_for(pairs.capacity(), 2 * (self.edge_count() + other.edge_count()));
        while let Some(&(p, q)) = pairs.get(product.state_count()) {
            let before = product.edge_count();
            for a in self.edges(p) {
                for b in other.edges(q) {
                    let guard = alphabet.and(a.guard, b.guard);
                    if !guard.is_empty() {
                        let target = number((a.target, b.target), &mut pairs);
                        product.edges.push(Edge { guard, target, pending: pending(a, b) });
                    }
                }
            }
            product.close_state();
            let compared = self.edges(p).len() * other.edges(q).len();
            alphabet.meter().spend(8 + compared / 2 + 4 * (product.edge_count() - before))?;
        }
        Ok((product, pairs))
    }
}
