//! Edges that have to be taken on the last step that the robot spends somewhere.
//!
//! Under `G (a & X !a -> X (!a U b))`, one `a` leads both to a state that wants another `a` and to
//! one that wants none. The automaton guesses which `a` is the last, and a robot cannot. But where
//! a path to a state `s` can be drawn out by any number of repeats of its letter, it leads as well
//! to the state `a U (!a & s)`, which can wait, and leaves the guess to the step of departure.

use ltlc_automata::tableau::{StateId, Successor};
use ltlc_logic::alphabet::{Guard, Letter};
use ltlc_logic::budget::OverBudget;
use ltlc_logic::formula::Node;

use super::SubgoalGraph;

impl SubgoalGraph {
    /// The letters, `letter` among them, of which any number lead from `source` where `step` does
    /// with one. `steps` are all that `letter` makes from there.
    pub(super) fn drawn_out(
        &mut self,
        source: StateId,
        steps: &[(Successor, Guard)],
        step: &Successor,
        letter: &Letter,
    ) -> Result<Option<Guard>, OverBudget> {
        for middle in [source].into_iter().chain(steps.iter().map(|(step, _)| step.target)) {
            if self.can_wait(middle, letter)? {
                let guards = [
                    self.tableau.guard_into(source, middle, None),
                    self.waiting(middle),
                    self.tableau.guard_into(middle, step.target, Some(&step.pending)),
                ];
                let guard = self.tableau.alphabet_mut().and_all(guards);
                if self.tableau.alphabet().contains(guard, letter) {
                    return Ok(Some(guard));
                }
            }
        }
        Ok(None)
    }

    /// The state that waits through `staying`, as at `letter`, and then asks what `state` does.
    pub(super) fn before_departure(
        &mut self,
        state: StateId,
        staying: Guard,
        letter: &Letter,
    ) -> Result<Option<StateId>, OverBudget> {
        let viable = self.tableau.viable(state);
        if self.tableau.alphabet_mut().implies(viable, staying) {
            return Ok(None);
        }
        let away = self.tableau.alphabet_mut().not(staying);
        let (cubes, mut then) = (self.cover(away)?, self.tableau.obligations(state).to_vec());
        let formulas = self.tableau.formulas_mut();
        let cubes: Vec<_> = cubes.iter().map(|cube| cube.formula(formulas)).collect();
        let away = formulas.or(cubes);
        then.push(away);
        let then = formulas.and(then);
        let until = formulas.build(Node::Until(!away, then));
        let waiting = self.tableau.state_of(&[until])?;
        if !self.tableau.is_live(waiting)? {
            return Ok(None);
        }
        if !self.tableau.alphabet().contains(staying, &Letter::new()) {
            self.departures.entry(waiting).or_insert_with(|| letter.clone());
        }
        Ok(Some(waiting))
    }

    /// Whether to leave `state` by `letter` is to drop one label and gain another at one step, as
    /// `F (a & X b)` asks if they are exclusive.
    pub(super) fn is_leap(&self, state: StateId, letter: &Letter) -> bool {
        let is_within = |a: &Letter, b: &Letter| a.labels().all(|label| b.contains(label));
        let before = self.departures.get(&state);
        before.is_some_and(|before| !is_within(before, letter) && !is_within(letter, before))
    }
}
