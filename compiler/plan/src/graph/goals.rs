//! Sets of letters as a robot is told them: cubes.

use std::sync::Arc;

use ltlc_logic::alphabet::{Cube, Guard, Letter};
use ltlc_logic::budget::OverBudget;

use super::SubgoalGraph;
use crate::Goal;

impl SubgoalGraph {
    /// A guard as a few cubes.
    pub fn cover(&mut self, guard: Guard) -> Result<Arc<[Cube]>, OverBudget> {
        if !self.covers.contains_key(&guard) {
            self.covers.insert(guard, self.tableau.alphabet_mut().cover(guard)?.into());
        }
        Ok(self.covers[&guard].clone())
    }

    /// The goal of making `guard` true in the way that `letter` does, without leaving `allowed`.
    pub fn goal(
        &mut self,
        guard: Guard,
        letter: &Letter,
        allowed: Guard,
    ) -> Result<Goal, OverBudget> {
        let alphabet = self.tableau.alphabet_mut();
        let reach = alphabet.contains(guard, letter).then(|| alphabet.cube_around(guard, letter));
        Ok(Goal { reach: reach.transpose()?.unwrap_or_default(), avoid: self.avoid(allowed)? })
    }

    /// What the robot has to keep out of so as to stay in `allowed`.
    pub fn avoid(&mut self, allowed: Guard) -> Result<Vec<Cube>, OverBudget> {
        let others = self.tableau.alphabet_mut().not(allowed);
        Ok(self.cover(others)?.to_vec())
    }
}
