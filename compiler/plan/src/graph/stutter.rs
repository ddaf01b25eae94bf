//! Where the automaton comes to rest when one letter is read again and again, as a robot that has
//! arrived somewhere makes it do.

use std::sync::Arc;

use ltlc_automata::tableau::{StateId, Successor};
use ltlc_logic::alphabet::{Guard, Letter};
use ltlc_logic::budget::OverBudget;
use ltlc_logic::formula::{FormulaId, Node};
use petgraph::graph::NodeIndex;
use rustc_hash::FxHashSet;

use super::{Breadth, MoveId, Subgoals};

/// The steps after a letter that the automaton needs to come to a state that can wait.
#[derive(Clone, Debug)]
pub struct Settling {
    /// The state in which they begin, and the one after each.
    states: Arc<[StateId]>,
    /// How many are left; mostly none.
    pub steps: usize,
    /// The letters that may occur in them.
    pub allowed: Guard,
}

impl Settling {
    fn through(states: impl IntoIterator<Item = StateId>, allowed: Guard) -> Settling {
        let states: Arc<[_]> = states.into_iter().collect();
        Settling { steps: states.len() - 1, states, allowed }
    }

    /// The state from which the steps that are left begin.
    pub fn state(&self) -> StateId {
        self.states[self.states.len() - 1 - self.steps]
    }
}

/// A way that has not yet come to rest.
struct Way {
    state: StateId,
    /// The position of the way that it prolongs.
    before: Option<usize>,
    first: Guard,
    allowed: Guard,
    postponed: Vec<FormulaId>,
}

/// A way for a state to read one letter once or more.
pub(crate) struct Landing {
    /// Where it ends.
    pub state: StateId,
    /// The letters that could stand in for it at the first step.
    pub first: Guard,
    pub settling: Settling,
    /// The eventualities that all its steps put off.
    pub postponed: Vec<FormulaId>,
}

impl Subgoals {
    /// The letters that a run in `state` can read without leaving it.
    pub(crate) fn waiting(&mut self, state: StateId) -> Guard {
        *self.waiting.entry(state).or_insert_with(|| self.tableau.guard_into(state, state, None))
    }

    fn can_wait(&mut self, state: StateId, letter: &Letter) -> Result<bool, OverBudget> {
        let waiting = self.waiting(state);
        if !self.tableau.alphabet().contains(waiting, letter) {
            return Ok(false);
        }
        // `G[0,9] a` could be kept up for ever, but is better left to run out.
        let is_window =
            |&part: &FormulaId| matches!(self.tableau.formulas().node(part), Node::Throughout(..));
        Ok(!self.tableau.obligations(state).iter().any(is_window)
            || self
                .tableau
                .step(state, letter)?
                .iter()
                .any(|step| self.tableau.asks_no_more(state, step.target)))
    }

    /// The nodes that a run in any of `states`, having just read `letter`, comes to by reading it
    /// again. A plain search takes only the quickest ways there: one that lingers to meet one more
    /// goal could be chosen afresh at every step, and never end.
    pub(crate) fn entries(
        &mut self,
        states: &[StateId],
        letter: &Letter,
        breadth: Breadth,
    ) -> Result<Vec<(NodeIndex, Settling)>, OverBudget> {
        let (mut entries, all) = (Vec::new(), self.tableau.alphabet().all());
        for &state in states {
            if self.can_wait(state, letter)? {
                entries.push((self.node(state), Settling::through([state], all)));
                continue;
            }
            let mut landings = self.landings(state, letter)?;
            let fewest = landings.iter().map(|landing| landing.settling.steps).min();
            landings.retain(|landing| {
                breadth != Breadth::Plain || Some(landing.settling.steps) == fewest
            });
            for Landing { state: end, first, settling, .. } in landings {
                let allowed = self.tableau.alphabet_mut().and(first, settling.allowed);
                let states = [state].into_iter().chain(settling.states.iter().copied());
                entries.push((self.node(end), Settling::through(states, allowed)));
            }
        }
        Ok(entries)
    }

    /// The first states that can wait, on each way of reading `letter` once or more from `source`.
    pub(crate) fn landings(
        &mut self,
        source: StateId,
        letter: &Letter,
    ) -> Result<Vec<Landing>, OverBudget> {
        let allowed = self.tableau.alphabet().all();
        let first_step = |(Successor { target: state, postponed }, first)| Way {
            state,
            before: None,
            first,
            allowed,
            postponed,
        };
        let mut ways: Vec<_> =
            self.live_steps(source, letter)?.into_iter().map(first_step).collect();
        let (mut landings, mut seen) = (Vec::new(), FxHashSet::default());
        for position in 0.. {
            let Some(&Way { state, first, allowed, ref postponed, .. }) = ways.get(position) else {
                break;
            };
            let postponed = postponed.clone();
            self.afford(0)?;
            if !seen.insert((state, postponed.clone())) {
                continue;
            }
            if self.can_wait(state, letter)? {
                let waiting = self.waiting(state);
                let allowed = self.tableau.alphabet_mut().and(allowed, waiting);
                let back = std::iter::successors(Some(position), |&at| ways[at].before);
                let states = Vec::from_iter(back.map(|at| ways[at].state));
                let settling = Settling::through(states.into_iter().rev(), allowed);
                landings.push(Landing { state, first, settling, postponed });
                continue;
            }
            let steps = self.live_steps(state, letter)?;
            if steps.is_empty() && self.cliff.is_none() {
                self.cliff = Some((first, self.tableau.viable(state)));
            }
            for (Successor { target: state, postponed: mut still }, guard) in steps {
                still.retain(|eventuality| postponed.contains(eventuality));
                let allowed = self.tableau.alphabet_mut().and(allowed, guard);
                ways.push(Way { state, before: Some(position), first, allowed, postponed: still });
            }
        }
        Ok(landings)
    }

    /// The state to which `letter` leads a run that waits for the move `id`, if it pays all that the
    /// move would, though it may leave more to do.
    pub fn stand_in(&mut self, id: MoveId, letter: &Letter) -> Result<Option<StateId>, OverBudget> {
        let planned = self.graph[id].clone();
        let open = self.tableau.eventualities(planned.source);
        let pays_alike = |(step, _): &(Successor, Guard)| {
            open.iter().all(|debt| !planned.pays(debt) || !step.postponed.contains(debt))
        };
        // To pay more than that could be to begin an errand out of turn.
        let unpaid = |(step, _): &(Successor, Guard)| {
            (open.iter().filter(|debt| step.postponed.contains(debt)).count(), step.postponed.len())
        };
        let steps = self.live_steps(planned.source, letter)?.into_iter().filter(pays_alike);
        Ok(steps.max_by_key(unpaid).map(|(step, _)| step.target))
    }

    /// The steps to live states that `letter` makes, each with the letters that would do as well.
    fn live_steps(
        &mut self,
        state: StateId,
        letter: &Letter,
    ) -> Result<Vec<(Successor, Guard)>, OverBudget> {
        let mut steps = Vec::new();
        for step in self.tableau.step(state, letter)? {
            if self.tableau.is_live(step.target)? {
                let guard = self.tableau.guard_into(state, step.target, Some(&step.postponed));
                steps.push((step, guard));
            }
        }
        Ok(steps)
    }

    /// The same landing, from a state that owes already what the landing or open floor will leave
    /// owing, if more letters can be waited through there. While an order stays on, every step raises
    /// it anew, and the robot need not avoid what only does that.
    pub(crate) fn widened(
        &mut self,
        source: StateId,
        landing: Landing,
        letter: &Letter,
    ) -> Result<(StateId, Landing), OverBudget> {
        let (narrow, open) = (self.waiting(source), self.tableau.eventualities(source));
        let (mut wide, mut waiting) = (source, narrow);
        let mut raised = landing.postponed.clone();
        if self.shuns_open_floor(source, narrow, letter) {
            let steps = self.tableau.step(source, &self.floor(letter))?.into_iter();
            raised
                .extend(steps.map(|step| step.postponed).min_by_key(Vec::len).unwrap_or_default());
        }
        for raised in raised.into_iter().filter(|debt| open.binary_search(debt).is_err()) {
            let owing =
                self.tableau.state_of(&[self.tableau.obligations(wide), &[raised]].concat())?;
            let more = self.waiting(owing);
            if self.tableau.alphabet_mut().implies(waiting, more) {
                (wide, waiting) = (owing, more);
            }
        }
        let is_same = |other: &Landing| {
            (other.state, &other.postponed) == (landing.state, &landing.postponed)
        };
        if waiting != narrow
            && let Some(same) = self.landings(wide, letter)?.into_iter().find(is_same)
        {
            return Ok((wide, same));
        }
        Ok((source, landing))
    }
}
