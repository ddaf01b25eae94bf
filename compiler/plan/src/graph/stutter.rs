//! The stutter closure of a letter: the states that the automaton passes when it reads that letter
//! again and again, up to the first that can wait.
//!
//! A robot that arrives somewhere is there for several steps. Under `F (a & X a)` the first `a`
//! leads to a state that needs another, and the second to one that can wait. Under `F (a & X b)`,
//! with `a` and `b` exclusive, the second `a` leads nowhere, and so there is no such move.

use std::sync::Arc;

use ltlc_automata::tableau::{StateId, Successor};
use ltlc_logic::alphabet::{Guard, Letter};
use ltlc_logic::budget::OverBudget;
use ltlc_logic::formula::{FormulaId, Node};
use petgraph::graph::NodeIndex;
use rustc_hash::FxHashSet;

use super::{Breadth, MoveId, SubgoalGraph};

/// The repeats of a letter that the automaton needs to come to a state that can wait.
#[derive(Clone, Debug)]
pub struct Stutter {
    /// The state in which they begin, and the one after each.
    states: Arc<[StateId]>,
    /// How many are left; mostly none.
    pub steps: usize,
    /// The letters that may occur in them.
    pub allowed: Guard,
}

impl Stutter {
    fn through(states: impl IntoIterator<Item = StateId>, allowed: Guard) -> Stutter {
        let states: Arc<[_]> = states.into_iter().collect();
        Stutter { steps: states.len() - 1, states, allowed }
    }

    /// The state from which the steps that are left begin.
    pub fn state(&self) -> StateId {
        self.states[self.states.len() - 1 - self.steps]
    }
}

/// A path that has not yet come to a state that can wait.
struct Path {
    state: StateId,
    /// The position of the path that it prolongs.
    before: Option<usize>,
    first: Guard,
    allowed: Guard,
    pending: Vec<FormulaId>,
}

/// A path on which a state reads one letter once or more, and comes to a state that can wait.
pub(crate) struct Closure {
    /// Where it ends.
    pub state: StateId,
    /// The letters that could stand in for it at the first step.
    pub first: Guard,
    pub stutter: Stutter,
    /// The eventualities that are pending on all its steps.
    pub pending: Vec<FormulaId>,
}

impl SubgoalGraph {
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
    /// again. A plain search takes only the quickest paths there: one that lingers to meet one more
    /// goal could be chosen afresh at every step, and never end.
    pub(crate) fn entries(
        &mut self,
        states: &[StateId],
        letter: &Letter,
        breadth: Breadth,
    ) -> Result<Vec<(NodeIndex, Stutter)>, OverBudget> {
        let (mut entries, all) = (Vec::new(), self.tableau.alphabet().all());
        for &state in states {
            if self.can_wait(state, letter)? {
                entries.push((self.node(state), Stutter::through([state], all)));
                continue;
            }
            let mut closures = self.stutter_closure(state, letter)?;
            let fewest = closures.iter().map(|closure| closure.stutter.steps).min();
            closures.retain(|closure| {
                breadth != Breadth::Plain || Some(closure.stutter.steps) == fewest
            });
            for Closure { state: end, first, stutter, .. } in closures {
                let allowed = self.tableau.alphabet_mut().and(first, stutter.allowed);
                let states = [state].into_iter().chain(stutter.states.iter().copied());
                entries.push((self.node(end), Stutter::through(states, allowed)));
            }
        }
        entries.retain(|(_, stutter)| self.can_stay(stutter, letter));
        Ok(entries)
    }

    /// Whether a robot at `letter` can see `stutter` through. Under `F G[0,3] a` that takes one
    /// that can stay in `a`.
    fn can_stay(&self, stutter: &Stutter, letter: &Letter) -> bool {
        self.can_stand_still
            || stutter.steps == 0
            || self.tableau.alphabet().contains(stutter.allowed, &self.floor(letter))
    }

    /// The first states that can wait, on each way of reading `letter` once or more from `source`.
    pub(crate) fn stutter_closure(
        &mut self,
        source: StateId,
        letter: &Letter,
    ) -> Result<Vec<Closure>, OverBudget> {
        let allowed = self.tableau.alphabet().all();
        let first_step = |(Successor { target: state, pending }, first)| Path {
            state,
            before: None,
            first,
            allowed,
            pending,
        };
        let mut paths: Vec<_> =
            self.live_steps(source, letter)?.into_iter().map(first_step).collect();
        let (mut closures, mut seen) = (Vec::new(), FxHashSet::default());
        for position in 0.. {
            let Some(&Path { state, first, allowed, ref pending, .. }) = paths.get(position) else {
                break;
            };
            let pending = pending.clone();
            self.afford(0)?;
            if !seen.insert((state, pending.clone())) {
                continue;
            }
            if self.can_wait(state, letter)? {
                let waiting = self.waiting(state);
                let allowed = self.tableau.alphabet_mut().and(allowed, waiting);
                let back = std::iter::successors(Some(position), |&at| paths[at].before);
                let states = Vec::from_iter(back.map(|at| paths[at].state));
                let stutter = Stutter::through(states.into_iter().rev(), allowed);
                if self.can_stay(&stutter, letter) {
                    closures.push(Closure { state, first, stutter, pending });
                }
                continue;
            }
            let steps = self.live_steps(state, letter)?;
            if steps.is_empty() && self.dead_end.is_none() {
                self.dead_end = Some((first, self.tableau.viable(state)));
            }
            for (Successor { target: state, pending: mut still }, guard) in steps {
                still.retain(|eventuality| pending.contains(eventuality));
                let allowed = self.tableau.alphabet_mut().and(allowed, guard);
                paths.push(Path { state, before: Some(position), first, allowed, pending: still });
            }
        }
        Ok(closures)
    }

    /// The state to which `letter` leads a run that waits for the move `id`, if it fulfils all that
    /// the move would, though it may leave more to do.
    pub fn stand_in(&mut self, id: MoveId, letter: &Letter) -> Result<Option<StateId>, OverBudget> {
        let planned = self.graph[id].clone();
        let open = self.tableau.eventualities(planned.source);
        let fulfils_alike = |(step, _): &(Successor, Guard)| {
            open.iter().all(|eventuality| {
                !planned.fulfils(eventuality) || !step.pending.contains(eventuality)
            })
        };
        // Under `G F (a & F b) & G F c`, a step that fulfils more than `F c` may begin `a & F b`
        // out of turn.
        let unfulfilled = |(step, _): &(Successor, Guard)| {
            (
                open.iter().filter(|eventuality| step.pending.contains(eventuality)).count(),
                step.pending.len(),
            )
        };
        let steps = self.live_steps(planned.source, letter)?.into_iter().filter(fulfils_alike);
        Ok(steps.max_by_key(unfulfilled).map(|(step, _)| step.target))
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
                let guard = self.tableau.guard_into(state, step.target, Some(&step.pending));
                steps.push((step, guard));
            }
        }
        Ok(steps)
    }

    /// The same closure from a state in which more eventualities are pending already, if more
    /// letters can be waited through there. Under `G (order -> F desk)`, each step with `order`
    /// makes `F desk` pending. If it will be after this move in any case, `order` need not be
    /// avoided on the way.
    pub(crate) fn widened(
        &mut self,
        source: StateId,
        closure: Closure,
        letter: &Letter,
    ) -> Result<(StateId, Closure), OverBudget> {
        let (narrow, open) = (self.waiting(source), self.tableau.eventualities(source));
        let (mut wide, mut waiting) = (source, narrow);
        let mut raised = closure.pending.clone();
        if self.shuns_open_floor(source, narrow, letter) {
            let steps = self.tableau.step(source, &self.floor(letter))?.into_iter();
            raised.extend(steps.map(|step| step.pending).min_by_key(Vec::len).unwrap_or_default());
        }
        for raised in
            raised.into_iter().filter(|eventuality| open.binary_search(eventuality).is_err())
        {
            let wider =
                self.tableau.state_of(&[self.tableau.obligations(wide), &[raised]].concat())?;
            let more = self.waiting(wider);
            if self.tableau.alphabet_mut().implies(waiting, more) {
                (wide, waiting) = (wider, more);
            }
        }
        let is_same =
            |other: &Closure| (other.state, &other.pending) == (closure.state, &closure.pending);
        if waiting != narrow
            && let Some(same) = self.stutter_closure(wide, letter)?.into_iter().find(is_same)
        {
            return Ok((wide, same));
        }
        Ok((source, closure))
    }
}
