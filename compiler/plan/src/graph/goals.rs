//! Sets of letters as a robot is told them: cubes over its own labels, apart from the inputs.

use std::sync::Arc;

use ltlc_logic::alphabet::{Cube, Guard, Letter, Literal};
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
        let scope = self.scope_of(letter);
        let alphabet = self.tableau.alphabet_mut();
        let wanted = alphabet.and(scope, guard);
        let reach = alphabet
            .contains(wanted, letter)
            .then(|| alphabet.cube_around(wanted, letter))
            .transpose()?;
        Ok(Goal {
            reach: reach.map(|cube| self.part(&cube, false)).unwrap_or_default(),
            avoid: self.avoid(allowed)?,
        })
    }

    /// What the robot has to keep out of so as to stay in `allowed`, with the inputs as they are.
    pub fn avoid(&mut self, allowed: Guard) -> Result<Vec<Cube>, OverBudget> {
        let forbidden = self.tableau.alphabet_mut().minus(self.scope, allowed);
        Ok(self.cover(forbidden)?.iter().map(|cube| self.part(cube, false)).collect())
    }

    /// The cubes over the inputs alone under which some letter is in `guard`.
    pub fn input_cubes(&mut self, guard: Guard) -> Result<Vec<Cube>, OverBudget> {
        let cubes: Vec<_> = self.cover(guard)?.iter().map(|cube| self.part(cube, true)).collect();
        let alphabet = self.tableau.alphabet_mut();
        let guards: Vec<_> = cubes.iter().map(|cube| alphabet.of_cube(cube)).collect();
        let any = alphabet.or_all(guards);
        Ok(self.cover(any)?.iter().map(|cube| self.part(cube, true)).collect())
    }

    /// The literals of `cube` that are inputs, or those that are not.
    fn part(&self, cube: &Cube, inputs: bool) -> Cube {
        let is_input = |literal: &Literal| self.inputs.binary_search(&literal.label).is_ok();
        cube.literals().iter().copied().filter(|literal| is_input(literal) == inputs).collect()
    }

    /// The letters whose inputs are those of `letter`.
    pub fn scope_of(&mut self, letter: &Letter) -> Guard {
        let literal = |&label| Literal { label, holds: letter.contains(label) };
        self.tableau.alphabet_mut().of_cube(&self.inputs.iter().map(literal).collect())
    }
}
