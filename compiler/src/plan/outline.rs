//! A plan before any run: whether a spec has one, how it goes in words, or why there is none.

use std::fmt::Write;

use super::letters::Breadth;
use super::{Costs, Goal, Move, MoveId, Route, StraightLines, Subgoals, UniformCosts};
use crate::alphabet::{Cube, Guard, Letter, Literal};
use crate::budget::OverBudget;
use crate::formula::{FormulaId, Formulas, LabelId};
use crate::tableau::StateId;
use crate::world::World;

/// A route is told in at most this many subgoals from its beginning, and as many from its cycle.
const MAX_TOLD: usize = 32;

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
    /// It depends on timing in some other way.
    #[error("it needs the labels to change at exact steps, which no robot can promise")]
    Timing,
}

impl Subgoals {
    /// The state from which `spec` is planned: that of the same formula with its deadlines lifted.
    pub fn start(&mut self, spec: FormulaId) -> Result<StateId, OverBudget> {
        let planned = self.tableau.formulas_mut().without_deadlines(spec).unwrap_or(spec);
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
        let costs: &mut dyn Costs = match world.and_then(|world| world.scene.as_ref()?.as_maze()) {
            Some(maze) => &mut StraightLines(maze),
            None => &mut UniformCosts,
        };
        let start = self.start(spec)?;
        if !self.tableau.is_live(start)? {
            return Ok(Err(NoPlan::Unsatisfiable));
        }
        self.cliff = None;
        for breadth in Breadth::ALL {
            self.scope = self.trusted;
            for first in self.letters(start, breadth)? {
                let mut states = Vec::new();
                for step in self.tableau.step(start, &first)? {
                    states.extend(self.tableau.is_live(step.target)?.then_some(step.target));
                }
                if let Some(route) = self.route_by(breadth, &states, &first, costs)? {
                    return Ok(Ok(Outline { first, route }));
                }
                self.afford(self.graph.edge_count())?;
                if self.cliff.is_none() {
                    // No move reads the first letter, so none has met a cliff right after it.
                    self.landings(start, &first)?;
                }
            }
        }
        Ok(Err(match self.cliff {
            Some((first, then)) if first != then => {
                NoPlan::TooSudden { first: self.guard_words(first)?, then: self.guard_words(then)? }
            }
            _ => NoPlan::Timing,
        }))
    }

    fn guard_words(&mut self, guard: Guard) -> Result<String, OverBudget> {
        let cubes = self.cover(guard)?;
        Ok(any_of(self.tableau.formulas(), &cubes))
    }

    /// One move as a phrase.
    pub(crate) fn move_words(&self, id: MoveId) -> String {
        let (formulas, Move { goal, needs_inputs, letter, guard, .. }) =
            (self.tableau.formulas(), self.get(id));
        if !needs_inputs {
            return goal.words("reach", formulas);
        }
        // The inputs that matter are those that the move does not survive a change of.
        let matters =
            |&&label: &&LabelId| !self.tableau.alphabet().contains(*guard, &letter.flipped(label));
        let literal = |&label| Literal { label, holds: letter.contains(label) };
        let wanted = any_of(formulas, &[self.inputs.iter().filter(matters).map(literal).collect()]);
        match goal.reach.literals() {
            [] => format!("wait for {wanted}"),
            _ => goal.words(&format!("wait for {wanted} and reach"), formulas),
        }
    }

    /// A route as a sentence: "reach a, then reach b avoiding c, then hold b".
    pub fn words(&self, route: &Route) -> String {
        let formulas = self.tableau.formulas();
        let tell = |moves: &[MoveId], joint: &str| {
            let told = moves.iter().take(MAX_TOLD).map(|&id| self.move_words(id));
            let more = moves.len().checked_sub(MAX_TOLD).filter(|&more| more > 0);
            told.chain(more.map(|more| format!("{more} more"))).collect::<Vec<_>>().join(joint)
        };
        let ending = match route.cycle[..] {
            [rest] if self.is_rest(rest) => match &*self.get(rest).goal {
                goal if *goal == Goal::default() => String::new(),
                goal if goal.names_no_place() && !goal.avoid.is_empty() => {
                    format!("keep out of {}", any_of(formulas, &goal.avoid))
                }
                Goal { reach, .. } => {
                    format!("stay in {}", any_of(formulas, std::slice::from_ref(reach)))
                }
            },
            _ => format!("repeat: {}", tell(&route.cycle, ", ")),
        };
        let parts = [tell(&route.prefix, ", then "), ending];
        match parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>() {
            parts if parts.is_empty() => "nothing to do".to_owned(),
            parts => parts.join(", then "),
        }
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
}

/// A disjunction of cubes, as a formula is written.
pub(crate) fn any_of(formulas: &Formulas, cubes: &[Cube]) -> String {
    let all_of = |cube: &Cube| {
        let literals = cube.literals().iter().map(|literal| {
            format!("{}{}", if literal.holds { "" } else { "!" }, formulas.spelling(literal.label))
        });
        literals.reduce(|all, literal| format!("{all} & {literal}")).unwrap_or("true".to_owned())
    };
    cubes.iter().map(all_of).collect::<Vec<_>>().join(" | ")
}
