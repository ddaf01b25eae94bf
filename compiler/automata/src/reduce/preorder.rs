//! The greatest simulation between an automaton's states.
//!
//! One state simulates another if it can answer each of its edges, letter by letter, with an edge
//! that fulfils no fewer marks and leads to a state that simulates the other's target. The relation
//! is refined target by target, as by Henzinger, Henzinger and Kopke ("Computing simulations on
//! finite and infinite graphs", 1995), with guards in place of letters.

use std::collections::VecDeque;

use ltlc_logic::alphabet::{Alphabet, Guard};
use ltlc_logic::budget::OverBudget;
use ltlc_logic::ids::{IdSet, ones};

use crate::automaton::{Automaton, Edge, State};

/// A relation on states, as a matrix of bits.
pub(crate) struct Preorder {
    words_per_row: usize,
    bits: Vec<u64>,
}

impl Preorder {
    /// The relation that holds between all states.
    pub fn total(states: usize, alphabet: &mut Alphabet) -> Result<Self, OverBudget> {
        let words_per_row = states.div_ceil(64);
        alphabet.meter().spend(states * states)?;
        let mut row = vec![u64::MAX; words_per_row];
        row[words_per_row - 1] >>= 64 * words_per_row - states;
        Ok(Self { words_per_row, bits: row.repeat(states) })
    }

    /// Whether `better` simulates `state`.
    pub fn holds(&self, state: State, better: State) -> bool {
        self.row(state)[better / 64] >> (better % 64) & 1 != 0
    }

    /// The states that simulate this one, itself among them.
    pub fn above(&self, state: State) -> impl Iterator<Item = State> + '_ {
        let in_word = |(index, &word): (usize, _)| ones(word).map(move |bit| 64 * index + bit);
        self.row(state).iter().enumerate().flat_map(in_word)
    }

    /// The states that simulate this one and that it simulates, itself among them.
    pub fn equivalents(&self, state: State) -> impl Iterator<Item = State> + '_ {
        self.above(state).filter(move |&other| self.holds(other, state))
    }

    /// The states of a set that no other outdoes, with one of any that are equivalent.
    pub fn maximal(&self, set: &IdSet) -> IdSet {
        let outdoes =
            |state, other| self.holds(state, other) && (other < state || !self.holds(other, state));
        set.iter().filter(|&state| !set.iter().any(|other| outdoes(state, other))).collect()
    }

    /// The transitive closure, by Warshall's algorithm.
    pub fn closed(mut self, alphabet: &mut Alphabet) -> Result<Self, OverBudget> {
        let (width, states) = (self.words_per_row, self.state_count());
        for via in 0..states {
            alphabet.meter().spend(states / 2)?;
            for state in 0..states {
                if self.holds(state, via) {
                    alphabet.meter().count(width / 2);
                    for word in 0..width {
                        self.bits[state * width + word] |= self.bits[via * width + word];
                    }
                }
            }
        }
        Ok(self)
    }

    /// Whether every state is related to itself alone.
    pub fn is_identity(&self) -> bool {
        self.bits.iter().map(|word| word.count_ones() as usize).sum::<usize>() == self.state_count()
    }

    /// Keeps only some of the states above this one, and says whether any went.
    pub fn retain(&mut self, state: State, mut keep: impl FnMut(State) -> bool) -> bool {
        let row = &mut self.bits[state * self.words_per_row..][..self.words_per_row];
        let mut changed = false;
        for (index, word) in row.iter_mut().enumerate() {
            let dropped = ones(*word)
                .fold(0, |dropped, bit| dropped | u64::from(!keep(64 * index + bit)) << bit);
            *word &= !dropped;
            changed |= dropped != 0;
        }
        changed
    }

    fn state_count(&self) -> usize {
        self.bits.len() / self.words_per_row
    }

    fn row(&self, state: State) -> &[u64] {
        &self.bits[state * self.words_per_row..][..self.words_per_row]
    }

    /// Shrinks the relation to the greatest simulation inside it.
    ///
    /// `incoming` is the automaton reversed. `allowance` gives, for a state and one of its edges
    /// there, the marks that an answer may leave pending, or nothing if any will do. `order` lists
    /// the states, and the work is least if edges lead from later ones to earlier ones.
    pub fn refine(
        mut self,
        incoming: &Automaton,
        order: impl IntoIterator<Item = State>,
        allowance: impl Fn(State, &Edge) -> Option<&IdSet>,
        alphabet: &mut Alphabet,
    ) -> Result<Self, OverBudget> {
        let mut queue = VecDeque::from_iter(order);
        let mut queued = vec![true; incoming.state_count()];
        // For each state, the letters on which it can answer the challenges in hand.
        let mut answered = vec![Guard::NONE; incoming.state_count()];
        let mut challenges = Vec::new();
        while let Some(target) = queue.pop_front() {
            queued[target] = false;
            challenges.clear();
            challenges
                .extend(incoming.edges(target).iter().map(|edge| (allowance(target, edge), edge)));
            challenges.sort_unstable_by_key(|&(allowed, _)| allowed);
            for group in challenges.chunk_by(|a, b| a.0 == b.0) {
                let (allowed, _) = group[0];
                let cost = allowed.map_or(1, |set| set.cost().div_ceil(4));
                let mut work = answered.len() / 8;
                answered.fill(Guard::NONE);
                for better in self.above(target) {
                    work += incoming.edges(better).len() * cost;
                    for answer in incoming.edges(better) {
                        if allowed.is_none_or(|allowed| answer.pending.is_subset(allowed)) {
                            answered[answer.target] =
                                alphabet.or(answered[answer.target], answer.guard);
                        }
                    }
                }
                for &(_, &Edge { guard, target: source, .. }) in group {
                    let changed = self.retain(source, |other| {
                        work += 1;
                        other == source || alphabet.implies(guard, answered[other])
                    });
                    if changed && !std::mem::replace(&mut queued[source], true) {
                        queue.push_back(source);
                    }
                }
                alphabet.meter().spend(work)?;
            }
        }
        Ok(self)
    }
}
