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

use super::{Breadth, SubgoalGraph};

/// A departure is looked for at the end of a path, and after up to this many of its steps. A longer
/// count is left to run out.
const EARLY_STEPS: usize = 4;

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
#[derive(Clone)]
struct Path {
    state: StateId,
    /// The position of the path that it prolongs.
    before: Option<usize>,
    first: Guard,
    allowed: Guard,
    pending: Vec<FormulaId>,
    /// The letters with which it can be made as much longer as one likes, if any.
    drawn_out: Option<Guard>,
    steps: usize,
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

    pub(super) fn can_wait(&mut self, state: StateId, letter: &Letter) -> Result<bool, OverBudget> {
        let waiting = self.waiting(state);
        if !self.tableau.alphabet().contains(waiting, letter) {
            return Ok(false);
        }
        // `G[0,9] a` could be kept up for ever, but is better left to run out.
        Ok(!self.has_window(state)
            || self
                .tableau
                .step(state, letter)?
                .iter()
                .any(|step| self.tableau.asks_no_more(state, step.target)))
    }

    fn has_window(&self, state: StateId) -> bool {
        let is_window =
            |&part: &FormulaId| matches!(self.tableau.formulas().node(part), Node::Throughout(..));
        self.tableau.obligations(state).iter().any(is_window)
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
        entries.retain(|(_, stutter)| self.can_stay(stutter));
        Ok(entries)
    }

    /// Whether a robot can see `stutter` through. Under `F G[0,3] a` that takes one
    /// that can stay in `a`.
    fn can_stay(&self, stutter: &Stutter) -> bool {
        self.can_stand_still
            || stutter.steps == 0
            || self.tableau.alphabet().contains(stutter.allowed, &Letter::new())
    }

    /// The first states that can wait, on each way of reading `letter` once or more from `source`.
    pub(crate) fn stutter_closure(
        &mut self,
        source: StateId,
        letter: &Letter,
    ) -> Result<Vec<Closure>, OverBudget> {
        let steps = self.live_steps(source, letter)?;
        let mut paths = self.prolonged(source, None, &steps, letter)?;
        let (mut closures, mut seen) = (Vec::new(), FxHashSet::default());
        for position in 0.. {
            let Some(path) = paths.get(position).cloned() else { break };
            let Path { state, first, allowed, .. } = path;
            self.afford(0)?;
            if !seen.insert((state, path.pending.clone(), path.drawn_out.is_some())) {
                continue;
            }
            if self.can_wait(state, letter)? {
                closures.extend(self.closure(path, &paths));
                continue;
            }
            let steps = self.live_steps(state, letter)?;
            if steps.is_empty() && self.dead_end.is_none() {
                self.dead_end = Some((first, self.tableau.viable(state)));
            }
            if let Some(drawn_out) = path.drawn_out
                && (steps.is_empty() || path.steps <= EARLY_STEPS && !self.has_window(state))
            {
                let staying = self.tableau.alphabet_mut().and_all([drawn_out, first, allowed]);
                if let Some(state) = self.before_departure(state, staying, letter)? {
                    let path = Path { state, first: staying, allowed: staying, ..path.clone() };
                    closures.extend(self.closure(path, &paths));
                }
            }
            paths.extend(self.prolonged(state, Some((position, &path)), &steps, letter)?);
        }
        Ok(closures)
    }

    /// The paths that take one of `steps` from `source`, after the path `before` if there is one.
    fn prolonged(
        &mut self,
        source: StateId,
        before: Option<(usize, &Path)>,
        steps: &[(Successor, Guard)],
        letter: &Letter,
    ) -> Result<Vec<Path>, OverBudget> {
        let mut paths = Vec::new();
        for (step, guard) in steps {
            let drawn_out = match before.and_then(|(_, path)| path.drawn_out) {
                _ if self.can_wait(step.target, letter)? => None,
                None => self.drawn_out(source, steps, step, letter)?,
                already => already,
            };
            let mut path = Path {
                state: step.target,
                before: before.map(|(position, _)| position),
                first: *guard,
                allowed: self.tableau.alphabet().all(),
                pending: step.pending.clone(),
                drawn_out,
                steps: 1,
            };
            if let Some((_, before)) = before {
                path.pending.retain(|eventuality| before.pending.contains(eventuality));
                path.allowed = self.tableau.alphabet_mut().and(before.allowed, *guard);
                (path.first, path.steps) = (before.first, before.steps + 1);
            }
            paths.push(path);
        }
        Ok(paths)
    }

    /// `path`, which ends in a state that can wait and prolongs one of `paths`, as a closure.
    fn closure(&mut self, path: Path, paths: &[Path]) -> Option<Closure> {
        let Path { state, before, first, allowed, pending, .. } = path;
        let waiting = self.waiting(state);
        let allowed = self.tableau.alphabet_mut().and(allowed, waiting);
        let back = std::iter::successors(before, |&at| paths[at].before);
        let states = Vec::from_iter([state].into_iter().chain(back.map(|at| paths[at].state)));
        let stutter = Stutter::through(states.into_iter().rev(), allowed);
        self.can_stay(&stutter).then_some(Closure { state, first, stutter, pending })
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
    /// letters can be waited through there. Under `G (mud -> F tap)`, each step with `mud`
    /// makes `F tap` pending. If it will be after this move in any case, `mud` need not be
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
        if self.shuns_open_floor(source, narrow) {
            let steps = self.tableau.step(source, &Letter::new())?.into_iter();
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
