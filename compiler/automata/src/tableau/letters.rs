//! The few letters worth trying when any satisfying run will do.
//!
//! A state's circuit is monotone: a letter that passes more of its tests is never worse. So a
//! search loses nothing by trying only letters that pass a maximal set of tests. For 30 goals that
//! may be met together that is one letter, and for 30 exclusive goals it is 30.

use ltlc_logic::alphabet::{Alphabet, Guard, Letter};
use ltlc_logic::budget::recurse;
use ltlc_logic::ids::IdSet;
use rustc_hash::FxHashMap;

use super::unfolding::{Gate, GateId, Unfolding};

/// Yields one letter for each maximal set of a state's tests that can be passed together.
pub(super) struct BestLetters {
    tests: Vec<Guard>,
    /// The letters that give the state an edge, and are not outdone by one already yielded.
    untried: Guard,
    /// The tests that the last letter failed. Most searches never come back for another, so they
    /// narrow `untried` only then.
    failed: Option<Vec<Guard>>,
}

/// When each test was last passed, anywhere in one search. Favouring the longest neglected makes
/// the search go round all the goals of a patrol, and not through every subset of the first few.
#[derive(Default)]
pub(super) struct Turns {
    last_passed: FxHashMap<Guard, u64>,
    clock: u64,
}

impl BestLetters {
    pub fn new(unfolding: &mut Unfolding, state: &IdSet) -> Self {
        let (mut tests, mut done) = (Vec::new(), FxHashMap::default());
        let gates = unfolding.unfold_all(state);
        let viable: Vec<_> =
            gates.iter().map(|&gate| viable(unfolding, gate, &mut tests, &mut done)).collect();
        unfolding.alphabet.meter().count(8 * done.len());
        Self { tests, untried: unfolding.alphabet.and_all(viable), failed: None }
    }

    pub fn next(&mut self, alphabet: &mut Alphabet, turns: &mut Turns) -> Option<Letter> {
        if let Some(failed) = self.failed.take() {
            let passing_another = alphabet.or_all(failed);
            self.untried = alphabet.and(self.untried, passing_another);
        }
        if self.untried.is_empty() {
            return None;
        }
        alphabet.meter().count(8 * self.tests.len());
        self.tests.sort_by_cached_key(|test| turns.last_passed.get(test).copied());
        turns.clock += 1;
        let (mut chosen, mut failed) = (self.untried, Vec::new());
        for &test in &self.tests {
            match alphabet.and(chosen, test) {
                Guard::NONE => failed.push(test),
                narrower => {
                    chosen = narrower;
                    turns.last_passed.insert(test, turns.clock);
                }
            }
        }
        self.failed = Some(failed);
        alphabet.pick(chosen)
    }
}

/// The letters on which a circuit can be true. Collects its tests on the way.
fn viable(
    unfolding: &mut Unfolding,
    id: GateId,
    tests: &mut Vec<Guard>,
    done: &mut FxHashMap<GateId, Guard>,
) -> Guard {
    if let Some(&guard) = done.get(&id) {
        return guard;
    }
    let mut each = |unfolding: &mut Unfolding, operands: &[GateId]| -> Vec<Guard> {
        recurse(|| {
            operands.iter().map(|&operand| viable(unfolding, operand, tests, done)).collect()
        })
    };
    let guard = match unfolding.gate(id).clone() {
        Gate::Defer(_) => unfolding.alphabet.all(),
        Gate::All(operands) => {
            let guards = each(unfolding, &operands);
            unfolding.alphabet.and_all(guards)
        }
        Gate::Any(operands) => {
            let guards = each(unfolding, &operands);
            unfolding.alphabet.or_all(guards)
        }
        Gate::Test(guard) => {
            tests.push(guard);
            guard
        }
    };
    done.insert(id, guard);
    guard
}
