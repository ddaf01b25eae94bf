//! Whether a state accepts any run.
//!
//! The search is Couvreur's (1999): depth first, merging components as cycles close, and stopping
//! at the first in which no eventuality is pending throughout. Three things keep it cheap on wide
//! tasks. It tries only [the best letters](super::letters). A state that includes a dead set of
//! obligations is dead at sight. And when a wide state proves hard, small parts of it are searched
//! first, since the reason why a task is impossible is usually local.

use std::cmp::Reverse;

use ltlc_logic::alphabet::Letter;
use ltlc_logic::budget::OverBudget;
use ltlc_logic::formula::{LabelId, Node};
use ltlc_logic::ids::IdSet;
use rustc_hash::FxHashMap;

use super::letters::{BestLetters, Turns};
use super::terms::Term;
use super::unfolding::Mode;
use super::{StateId, Tableau};

/// A state with more obligations than this is wide.
const NARROW: usize = 6;
/// The most obligations, besides invariants, in a part that is searched for a local conflict.
const MAX_PART: usize = 12;
const MAX_CONFLICTS: usize = 128;

/// What a search is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    Verdict,
    /// The verdict on a part of a wide state, which is not taken apart again.
    VerdictOnPart,
    /// An accepting cycle, so a state that is known to be live does not end the search.
    Witness,
}

/// A step that the search has taken.
pub(super) struct Move {
    pub source: StateId,
    pub letter: Letter,
    pub target: StateId,
    pub pending: IdSet,
}

/// The end of a search that succeeded. Both lists are empty unless it was for a witness.
#[derive(Default)]
pub(super) struct Found {
    pub moves: Vec<Move>,
    /// States that the moves join in an accepting cycle.
    pub component: Vec<StateId>,
}

#[derive(Default)]
struct Search {
    path: Vec<Visit>,
    /// The states of the unfinished components, in the order of their discovery.
    open: Vec<StateId>,
    position: FxHashMap<StateId, usize>,
    components: Vec<Component>,
    turns: Turns,
}

struct Visit {
    state: StateId,
    letters: BestLetters,
    letter: Letter,
    /// The terms for `letter` that are still to be followed, the lightest last.
    terms: Vec<Term>,
    moves_tried: usize,
}

struct Component {
    /// The position in `open` of its first state.
    start: usize,
    /// What is pending on the edge into it.
    entry: IdSet,
    /// What is pending on all its edges, once it has any.
    pending: Option<IdSet>,
}

impl Search {
    /// Closes a cycle with an edge to an open state. Returns the start of the merged component if
    /// it is accepting.
    fn close_cycle(&mut self, position: usize, mut pending: IdSet) -> Option<usize> {
        loop {
            let last = self.components.last_mut()?;
            if let Some(inner) = &last.pending {
                pending = pending.intersection(inner);
            }
            if last.start <= position {
                return last.pending.insert(pending).is_empty().then_some(last.start);
            }
            pending = pending.intersection(&self.components.pop()?.entry);
        }
    }
}

impl Tableau {
    /// Whether some run satisfies the state's obligations. The answer is cached.
    pub fn is_live(&mut self, state: StateId) -> Result<bool, OverBudget> {
        self.begin();
        self.decide(state, Aim::Verdict)
    }

    fn decide(&mut self, state: StateId, aim: Aim) -> Result<bool, OverBudget> {
        match self.states[state.index()].live {
            Some(live) => Ok(live),
            None => Ok(self.search(state, aim)?.is_some()),
        }
    }

    pub(super) fn search(&mut self, start: StateId, aim: Aim) -> Result<Option<Found>, OverBudget> {
        let (mut search, mut found) = (Search::default(), Found::default());
        self.enter(&mut search, start, IdSet::EMPTY);
        while let Some(visit) = search.path.last_mut() {
            let Some(term) = self.next_term(visit, &mut search.turns, aim)? else {
                self.leave(&mut search);
                continue;
            };
            let target = self.state_of_set(&term.next)?;
            if aim == Aim::Witness {
                let (letter, pending) = (visit.letter.clone(), term.pending.clone());
                found.moves.push(Move { source: visit.state, letter, target, pending });
            }
            // A finite trace succeeds by ending, and no cycle fulfils what is pending on it.
            let is_finite = self.unfolding.mode == Mode::Finite;
            let may_end = is_finite && term.pending.is_empty();
            let pending = if is_finite { IdSet::single(0) } else { term.pending };
            let accepted = match (self.states[target.index()].live, search.position.get(&target)) {
                _ if may_end => Some(search.open.len()),
                (Some(false), _) => None,
                (Some(true), _) if aim != Aim::Witness => Some(search.open.len()),
                (_, Some(&position)) => search.close_cycle(position, pending),
                (_, None) => {
                    self.enter(&mut search, target, pending);
                    None
                }
            };
            if let Some(start) = accepted {
                for state in &search.open {
                    self.states[state.index()].live = Some(true);
                }
                found.component = search.open.split_off(start);
                return Ok(Some(found));
            }
        }
        self.spend(0)?;
        Ok(None)
    }

    fn enter(&mut self, search: &mut Search, state: StateId, entry: IdSet) {
        search.position.insert(state, search.open.len());
        search.components.push(Component { start: search.open.len(), entry, pending: None });
        search.open.push(state);
        let letters = BestLetters::new(&mut self.unfolding, &self.states[state.index()].set);
        search.path.push(Visit {
            state,
            letters,
            letter: Letter::new(),
            terms: Vec::new(),
            moves_tried: 0,
        });
    }

    /// Backtracks, and buries the component that this finishes, if any.
    fn leave(&mut self, search: &mut Search) {
        let Some(visit) = search.path.pop() else { return };
        let start = search.position[&visit.state];
        if search.components.pop_if(|component| component.start == start).is_some() {
            for state in search.open.drain(start..) {
                self.states[state.index()].live = Some(false);
            }
            let set = self.states[visit.state.index()].set.clone();
            if !self.includes_conflict(&set) {
                self.conflicts.retain(|conflict| !set.is_subset(conflict));
                self.conflicts.insert(0, set);
                self.conflicts.truncate(MAX_CONFLICTS);
            }
        }
    }

    fn includes_conflict(&self, set: &IdSet) -> bool {
        self.conflicts.iter().any(|conflict| conflict.is_subset(set))
    }

    /// The next move to try from a state, unless none is left or the state is seen to be dead.
    fn next_term(
        &mut self,
        visit: &mut Visit,
        turns: &mut Turns,
        aim: Aim,
    ) -> Result<Option<Term>, OverBudget> {
        let set = self.states[visit.state.index()].set.clone();
        self.spend(32 + self.conflicts.len() * set.cost() / 8)?;
        visit.moves_tried += 1;
        let is_hard = visit.moves_tried == 3 && set.len() > NARROW && aim != Aim::VerdictOnPart;
        if self.includes_conflict(&set) || is_hard && self.has_local_conflict(&set)? {
            return Ok(None);
        }
        while visit.terms.is_empty() {
            let Some(letter) = visit.letters.next(&mut self.unfolding.alphabet, turns) else {
                return Ok(None);
            };
            visit.terms = self.terms_on(visit.state, &letter)?.to_vec();
            visit.terms.sort_by_key(|term| Reverse((term.pending.len(), term.next.len())));
            visit.letter = letter;
        }
        Ok(visit.terms.pop())
    }

    /// Searches each obligation with the invariants, then also with the obligations that share a
    /// label with it, and so on outwards while the part stays small.
    fn has_local_conflict(&mut self, set: &IdSet) -> Result<bool, OverBudget> {
        let (formulas, obligations) = (&self.unfolding.formulas, &self.unfolding.obligations);
        let is_invariant = |&index: &usize| {
            let node = formulas.node(obligations.formula(index));
            matches!(*node, Node::Always(body) if formulas.is_boolean(body))
        };
        let invariants: IdSet = set.iter().filter(is_invariant).collect();
        let others = set.minus(&invariants);
        let labels: FxHashMap<usize, Vec<LabelId>> = others
            .iter()
            .map(|index| (index, formulas.labels_in(obligations.formula(index))))
            .collect();
        let mut users: FxHashMap<LabelId, Vec<usize>> = FxHashMap::default();
        for (&index, label) in
            labels.iter().flat_map(|(index, all)| all.iter().map(move |&l| (index, l)))
        {
            users.entry(label).or_default().push(index);
        }

        let mut parts: Vec<_> = others.iter().map(IdSet::single).collect();
        while !parts.is_empty() {
            let mut wider_parts = Vec::new();
            for part in parts.iter().filter(|&part| part.len() <= MAX_PART && *part != others) {
                let state = self.state_of_set(&part.union(&invariants))?;
                if !self.decide(state, Aim::VerdictOnPart)? {
                    return Ok(true);
                }
                let near =
                    part.iter().flat_map(|index| &labels[&index]).flat_map(|label| &users[label]);
                let wider: IdSet = near.copied().collect();
                self.spend(32 + invariants.cost() + wider.cost())?;
                if wider.len() > part.len() {
                    wider_parts.push(wider);
                }
            }
            parts = wider_parts;
        }
        Ok(false)
    }
}
