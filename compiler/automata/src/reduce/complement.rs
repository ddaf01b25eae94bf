//! Merging any two states that can be merged, as shown by an automaton for the complement.
//!
//! Merging states only adds runs, so it is right exactly if the result still shares no run with the
//! complement. In general a complement is out of reach, but a formula has one in its negation. This
//! finds the merges that no simulation can prove.

use ltlc_logic::alphabet::Alphabet;
use ltlc_logic::budget::OverBudget;
use ltlc_logic::ids::IdSet;

use crate::automaton::{Automaton, Components, Edge, State, buchi_mark};

/// An automaton for all the runs that must not be accepted.
pub struct Complement {
    /// Its marks start at 1.
    automaton: Automaton,
}

impl Complement {
    /// Takes an automaton for the negation of a formula.
    pub fn new(automaton: &Automaton) -> Self {
        Self { automaton: automaton.with_marks_raised() }
    }

    /// Whether a Büchi automaton accepts none of these runs.
    pub(crate) fn is_avoided_by(
        &self,
        buchi: &Automaton,
        alphabet: &mut Alphabet,
    ) -> Result<bool, OverBudget> {
        let (product, _) =
            buchi.product(&self.automaton, [(0, 0)], Edge::pending_with, alphabet)?;
        Ok(!Components::new(&product).any_accepting())
    }

    /// Merges as many states of a state-based automaton as a greedy search can before the budget
    /// runs out.
    pub fn merge_states(
        &self,
        buchi: &Automaton,
        alphabet: &mut Alphabet,
    ) -> Result<Automaton, OverBudget> {
        let mut profiles = self.profiles(buchi, alphabet)?;
        let mut stand_in: Vec<State> = buchi.states().collect();
        let mut best = buchi.clone();
        for state in buchi.states() {
            for earlier in 0..state {
                if stand_in[earlier] != earlier || !profiles[state].may_join(&profiles[earlier]) {
                    continue;
                }
                stand_in[state] = earlier;
                let merged = quotient(buchi, &stand_in, alphabet).and_then(|merged| {
                    Ok(self.is_avoided_by(&merged, alphabet)?.then_some(merged))
                });
                match merged {
                    Ok(Some(merged)) => {
                        profiles[earlier] = profiles[earlier].joined(&profiles[state]);
                        best = merged;
                        break;
                    }
                    Ok(None) => stand_in[state] = state,
                    Err(_) => return Ok(best),
                }
            }
        }
        Ok(best)
    }

    fn profiles(
        &self,
        buchi: &Automaton,
        alphabet: &mut Alphabet,
    ) -> Result<Vec<Profile>, OverBudget> {
        let width = self.automaton.state_count();
        let pairs = buchi.states().flat_map(|state| (0..width).map(move |other| (state, other)));
        let (product, _) = buchi.product(&self.automaton, pairs, Edge::pending_with, alphabet)?;
        let components = Components::new(&product);
        let live = components.live(&product);
        let mut reached = vec![false; components.all().len()];
        reached[components.of(0)] = true;
        for &pair in components.bottom_up().iter().rev() {
            for edge in product.edges(pair) {
                reached[components.of(edge.target)] |= reached[components.of(pair)];
            }
        }
        let profile = |state: State| {
            let component = |other: State| components.of(state * width + other);
            let others = self.automaton.states();
            let is_rejected_loop = |other| {
                let pending = components.pending_throughout(component(other));
                reached[component(other)]
                    && pending.is_some_and(|pending| pending.is_subset(&buchi_mark(false)))
            };
            Profile {
                reached: others.clone().filter(|&other| reached[component(other)]).collect(),
                shared: others.clone().filter(|&other| live[component(other)]).collect(),
                accepts: buchi.is_accepting(state),
                may_accept: !others.clone().any(is_rejected_loop),
            }
        };
        Ok(buchi.states().map(profile).collect())
    }
}

/// How a state stands to those of the complement. It rules out most merges at no cost.
struct Profile {
    /// The states of the complement that some word reaches along with this one.
    reached: IdSet,
    /// Those that accept some run that this one accepts.
    shared: IdSet,
    accepts: bool,
    /// Whether no run of the complement passes this state for ever.
    may_accept: bool,
}

impl Profile {
    fn may_join(&self, other: &Self) -> bool {
        let may_lend =
            |a: &Self, b: &Self| !a.shared.intersects(&b.reached) && (!a.accepts || b.may_accept);
        may_lend(self, other) && may_lend(other, self)
    }

    fn joined(&self, other: &Self) -> Self {
        Self {
            reached: self.reached.union(&other.reached),
            shared: self.shared.union(&other.shared),
            accepts: self.accepts || other.accepts,
            may_accept: self.may_accept && other.may_accept,
        }
    }
}

/// Each stand-in gets the edges of all its states, and is accepting if any of them is.
fn quotient(
    buchi: &Automaton,
    stand_in: &[State],
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    let mut members = vec![Vec::new(); buchi.state_count()];
    for state in buchi.states() {
        members[stand_in[state]].push(state);
    }
    let joined = buchi.edited(|state, edges| {
        let pending = buchi_mark(members[state].iter().any(|&member| buchi.is_accepting(member)));
        let all = members[state].iter().flat_map(|&member| buchi.edges(member));
        edges.splice(.., all.map(|edge| Edge { pending: pending.clone(), ..*edge }));
    });
    joined.redirected(alphabet, |state| Some(stand_in[state]))
}
