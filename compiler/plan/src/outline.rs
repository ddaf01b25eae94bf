//! A plan before any run: a route for a spec, or why there is none.

use ltlc_automata::tableau::StateId;
use ltlc_logic::alphabet::{Guard, Letter, any_of};
use ltlc_logic::budget::OverBudget;
use ltlc_logic::formula::FormulaId;

use crate::graph::Breadth;
use crate::world::World;
use crate::{Costs, Distances, Route, SubgoalGraph, UniformCosts};

/// A route for a spec when nothing is known of the world. With a policy's costs, the choices and
/// the order can differ.
#[derive(Clone, Debug)]
pub struct Outline {
    /// A first letter that leaves a plan, with as few labels as can be.
    pub first: Letter,
    /// The subgoals from there.
    pub route: Route,
}

/// Why no robot can be steered to satisfy a spec.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoPlan {
    /// Nothing satisfies it.
    #[error("no run can satisfy it")]
    Unsatisfiable,
    /// The labels would have to change at one exact step.
    #[error(
        "it needs `{then}` at a fixed step after `{first}`, and a robot takes an unknown number \
         of steps to get from one to the other"
    )]
    TooSudden {
        /// What holds before.
        first: String,
        /// What must hold at that step.
        then: String,
    },
    /// It takes a robot that can stand still.
    #[error("it needs a label to go on holding, and this world's robot cannot stand still")]
    MustStay,
    /// It depends on timing in some other way.
    #[error("it needs the labels to change at exact steps, which no robot can promise")]
    Timing,
}

impl SubgoalGraph {
    /// The state from which `spec` is planned: that of the same formula with its deadlines lifted.
    pub fn start(&mut self, spec: FormulaId) -> Result<StateId, OverBudget> {
        let mut planned = self.tableau.formulas_mut().without_deadlines(spec).unwrap_or(spec);
        if !self.can_stand_still {
            planned = self.without_staying(planned);
        }
        self.tableau.state(planned)
    }

    /// A plan for `spec`. The first letter is the world's, so there is none only if no first
    /// letter leaves one.
    pub fn outline(&mut self, spec: FormulaId) -> Result<Result<Outline, NoPlan>, OverBudget> {
        self.outline_in(None, spec)
    }

    /// The same, with the choices that the places of a world's regions suggest. The world's labels
    /// must be the first of the store.
    pub fn outline_in(
        &mut self,
        world: Option<&World>,
        spec: FormulaId,
    ) -> Result<Result<Outline, NoPlan>, OverBudget> {
        // A robot that can stand still tells whether that is all that is missing.
        let patient = (!self.can_stand_still).then(|| self.clone().standing_still(true));
        match (self.find_outline(world, spec)?, patient) {
            (Err(_), Some(mut patient)) => {
                Ok(patient.find_outline(world, spec)?.and(Err(NoPlan::MustStay)))
            }
            (outline, _) => Ok(outline),
        }
    }

    fn find_outline(
        &mut self,
        world: Option<&World>,
        spec: FormulaId,
    ) -> Result<Result<Outline, NoPlan>, OverBudget> {
        let robot = world.and_then(|world| world.robot.as_ref());
        let costs: &mut dyn Costs = match robot.and_then(|robot| robot.distances.as_deref()) {
            Some(distances) => &mut Distances(distances),
            None => &mut UniformCosts,
        };
        let start = self.start(spec)?;
        if !self.tableau.is_live(start)? {
            return Ok(Err(NoPlan::Unsatisfiable));
        }
        self.dead_end = None;
        for breadth in Breadth::ALL {
            self.begin();
            for first in self.letters(start, breadth)? {
                let states = self.states_after(start, &first)?;
                if let Some(route) = self.route_by(breadth, &states, &first, costs)? {
                    return Ok(Ok(Outline { first, route }));
                }
                self.afford(self.graph.edge_count())?;
                if self.dead_end.is_none() {
                    // No move reads the first letter, so none has met a dead end right after it.
                    self.stutter_closure(start, &first)?;
                }
            }
        }
        Ok(Err(match self.dead_end {
            Some((first, then)) if first != then => {
                NoPlan::TooSudden { first: self.guard_words(first)?, then: self.guard_words(then)? }
            }
            _ => NoPlan::Timing,
        }))
    }

    pub(crate) fn states_after(
        &mut self,
        state: StateId,
        letter: &Letter,
    ) -> Result<Vec<StateId>, OverBudget> {
        let mut states = Vec::new();
        for step in self.tableau.step(state, letter)? {
            states.extend(self.tableau.is_live(step.target)?.then_some(step.target));
        }
        Ok(states)
    }

    fn guard_words(&mut self, guard: Guard) -> Result<String, OverBudget> {
        let cubes = self.cover(guard)?;
        Ok(any_of(self.tableau.formulas(), &cubes))
    }
}
