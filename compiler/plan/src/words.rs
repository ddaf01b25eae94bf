//! Routes and goals in words.

use std::fmt::Write;

use ltlc_automata::tableau::StateId;
use ltlc_logic::alphabet::{Cube, any_of};
use ltlc_logic::formula::Formulas;

use crate::{Goal, MoveId, Route, SubgoalGraph};

/// A route is told in at most this many subgoals from its beginning, and as many from its cycle.
const MAX_TOLD: usize = 32;

impl SubgoalGraph {
    /// A route as a sentence, such as "reach a, then stay in b; always avoid c".
    pub fn words(&mut self, route: &Route) -> String {
        let mut shared = self.get(route.next()).goal.avoid.clone();
        let is_named = |cube: &Cube| cube.literals().iter().any(|literal| literal.holds);
        shared.retain(|cube| {
            is_named(cube) && route.moves().all(|id| self.get(id).goal.avoid.contains(cube))
        });

        let mut stages =
            vec![self.list(&route.prefix, ", then ", &shared), self.ending(route, &shared)];
        stages.retain(|stage| !stage.is_empty());
        let mut parts = Vec::from_iter((!stages.is_empty()).then(|| stages.join(", then ")));
        let state = route.stutter.state();
        let (rules, choices): (Vec<_>, Vec<_>) =
            shared.iter().cloned().partition(|cube| self.is_ruled_out(state, cube));
        for (when, cubes) in [("always", rules), ("throughout,", choices)] {
            let places = any_of(self.tableau.formulas(), &cubes);
            parts.extend((!cubes.is_empty()).then(|| format!("{when} avoid {places}")));
        }
        if parts.is_empty() { "nothing to do".to_owned() } else { parts.join("; ") }
    }

    /// Whether no run from `state` ever meets `cube`.
    fn is_ruled_out(&mut self, state: StateId, cube: &Cube) -> bool {
        let mut obligations = self.tableau.obligations(state).to_vec();
        let there = cube.formula(self.tableau.formulas_mut());
        obligations.push(self.tableau.formulas_mut().eventually(there));
        self.tableau.state_of(&obligations).and_then(|state| self.tableau.is_live(state))
            == Ok(false)
    }

    /// What the robot does for ever, unless that is nothing.
    pub(crate) fn ending(&self, route: &Route, unsaid: &[Cube]) -> String {
        if route.cycle.len() > 1 || !self.is_rest(route.cycle[0]) {
            return format!("repeat: {}", self.list(&route.cycle, ", ", unsaid));
        }
        let (goal, formulas) = (&self.get(route.cycle[0]).goal, self.tableau.formulas());
        let is_only_avoiding = goal.names_no_place() && !goal.avoid.is_empty();
        match &goal.without(unsaid).avoid[..] {
            [] if is_only_avoiding || goal.reach.literals().is_empty() => String::new(),
            avoid if is_only_avoiding => format!("keep out of {}", any_of(formulas, avoid)),
            _ => format!("stay in {}", any_of(formulas, std::slice::from_ref(&goal.reach))),
        }
    }

    fn list(&self, moves: &[MoveId], joint: &str, unsaid: &[Cube]) -> String {
        let told = moves.iter().take(MAX_TOLD).map(|&id| self.phrase(id, unsaid));
        let more = moves.len().checked_sub(MAX_TOLD).filter(|&more| more > 0);
        told.chain(more.map(|more| format!("{more} more"))).collect::<Vec<_>>().join(joint)
    }

    /// One move as a phrase.
    pub(crate) fn move_words(&self, id: MoveId) -> String {
        self.phrase(id, &[])
    }

    fn phrase(&self, id: MoveId, unsaid: &[Cube]) -> String {
        self.get(id).goal.without(unsaid).words("reach", self.tableau.formulas())
    }
}

impl Goal {
    /// The goal as a phrase that begins with `verb`.
    pub fn words(&self, verb: &str, formulas: &Formulas) -> String {
        let mut words = format!("{verb} {}", any_of(formulas, std::slice::from_ref(&self.reach)));
        if !self.avoid.is_empty() {
            let _ = write!(words, " avoiding {}", any_of(formulas, &self.avoid));
        }
        words
    }

    fn without(&self, unsaid: &[Cube]) -> Goal {
        let avoid = self.avoid.iter().filter(|cube| !unsaid.contains(cube)).cloned().collect();
        Goal { reach: self.reach.clone(), avoid }
    }
}
