//! Which states of a deterministic automaton cannot be told apart: Hopcroft's algorithm (1971),
//! splitting by guards instead of by letters (D'Antoni and Veanes, "Minimization of symbolic
//! automata", 2014).

use std::cell::LazyCell;

use ltlc_logic::alphabet::{Alphabet, Guard};
use ltlc_logic::budget::OverBudget;

use crate::automaton::{Automaton, State};

/// Merges the states from which every word takes the same accepting edges. For finite traces, that
/// makes a complete automaton minimal.
pub(crate) fn minimize(
    automaton: Automaton,
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    let accepting: Vec<_> =
        automaton.states().map(|state| automaton.accepting_letters(alphabet, state)).collect();
    let stand_in = equivalent_states(&automaton, |state| accepting[state], alphabet)?;
    if stand_in.iter().copied().eq(automaton.states()) {
        return Ok(automaton);
    }
    automaton.redirected(alphabet, |state| Some(stand_in[state]))
}

/// For each state, one that stands for all from which every word leads through the same colours.
/// A missing edge differs from every edge that is there.
pub(super) fn equivalent_states<C: Ord>(
    automaton: &Automaton,
    colour: impl Fn(State) -> C,
    alphabet: &mut Alphabet,
) -> Result<Vec<State>, OverBudget> {
    let incoming = LazyCell::new(|| automaton.reversed());
    let mut partition = Partition::by_colour(automaton.states().collect(), colour);
    let mut entering = vec![Guard::NONE; automaton.state_count()];
    let mut sources = Vec::new();
    // Blocks are used as splitters in the order in which they were made. A block that splits keeps
    // its number for the larger half, which therefore is never used twice.
    let mut splitter = 0;
    while splitter < partition.blocks.len() && partition.blocks.len() < automaton.state_count() {
        for edge in partition.members(splitter).iter().flat_map(|&state| incoming.edges(state)) {
            if entering[edge.target].is_empty() {
                sources.push(edge.target);
            }
            entering[edge.target] = alphabet.or(entering[edge.target], edge.guard);
            alphabet.meter().spend(4)?;
        }
        let mut keyed: Vec<_> = sources
            .drain(..)
            .map(|source| {
                (partition.block_of[source], std::mem::take(&mut entering[source]), source)
            })
            .collect();
        keyed.sort_unstable();
        for alike in keyed.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            partition.split_off(alike.iter().map(|&(.., source)| source));
        }
        splitter += 1;
    }
    Ok(automaton.states().map(|state| partition.members(partition.block_of[state])[0]).collect())
}

/// States, arranged so that each block is a range of them.
struct Partition {
    states: Vec<State>,
    position: Vec<usize>,
    block_of: Vec<usize>,
    blocks: Vec<std::ops::Range<usize>>,
}

impl Partition {
    fn by_colour<C: Ord>(mut states: Vec<State>, colour: impl Fn(State) -> C) -> Self {
        states.sort_by_key(|&state| colour(state));
        let (mut position, mut block_of) = (states.clone(), states.clone());
        let (mut blocks, mut start) = (Vec::new(), 0);
        for block in states.chunk_by(|&a, &b| colour(a) == colour(b)) {
            for (offset, &state) in block.iter().enumerate() {
                (position[state], block_of[state]) = (start + offset, blocks.len());
            }
            blocks.push(start..start + block.len());
            start += block.len();
        }
        Self { states, position, block_of, blocks }
    }

    fn members(&self, block: usize) -> &[State] {
        &self.states[self.blocks[block].clone()]
    }

    /// Parts some states of one block from the rest of it.
    fn split_off(&mut self, chosen: impl Iterator<Item = State>) {
        let mut chosen = chosen.peekable();
        let Some(block) = chosen.peek().map(|&state| self.block_of[state]) else { return };
        let whole = self.blocks[block].clone();
        let mut middle = whole.start;
        for state in chosen {
            let (from, other) = (self.position[state], self.states[middle]);
            self.states.swap(from, middle);
            (self.position[state], self.position[other]) = (middle, from);
            middle += 1;
        }
        let mut halves = [whole.start..middle, middle..whole.end];
        halves.sort_by_key(ExactSizeIterator::len);
        let [smaller, larger] = halves;
        if !smaller.is_empty() {
            for &state in &self.states[smaller.clone()] {
                self.block_of[state] = self.blocks.len();
            }
            self.blocks[block] = larger;
            self.blocks.push(smaller);
        }
    }
}
