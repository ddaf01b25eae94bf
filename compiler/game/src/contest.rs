//! A game from its first step.

use ltlc_logic::alphabet::Letter;
use ltlc_logic::alphabet::diagram::Diagram;
use ltlc_logic::budget::OverBudget;

use crate::game::Game;
use crate::position::Position;
use crate::solve::Terms;
use crate::symbolic::Symbolic;
use crate::view::{Scratch, View};

/// How a robot loses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// With no input's doing: it would have to arrive at an exact step.
    Timing,
    /// The inputs can bring it to where no run satisfies the mission.
    Forced,
    /// They can keep it waiting for ever.
    Starved,
}

/// A game, and where the robot begins it.
pub(crate) struct Contest {
    pub game: Game,
    /// Its labels at the first step; `None` if it may have any.
    pub start: Option<Letter>,
}

impl Contest {
    pub fn wins(&mut self, terms: &Terms) -> Result<bool, OverBudget> {
        let moves = self.game.region(terms)?.moves;
        Ok(self.first_of(moves).is_some())
    }

    /// First labels of the robot's with which some run satisfies every rule, if it can have any.
    pub fn opening(&mut self) -> Result<Option<Letter>, OverBudget> {
        let rules = self.game.every_rule();
        let moves = self.game.compute(|arena| {
            let (positions, safe) = (arena.satisfiable(&rules)?, arena.safe(&rules));
            let onward = arena.steps_into(positions);
            let steps = arena.diagrams.all([onward, safe, arena.own_letters, arena.possible]);
            Ok(arena.may_take(steps))
        })?;
        Ok(self.first_of(moves))
    }

    /// First labels of the robot's that are one of `moves`.
    fn first_of(&self, moves: Diagram) -> Option<Letter> {
        let (arena, mut scratch) = (&self.game.arena, Scratch::default());
        let position = Position::new(arena, self.start.as_ref().unwrap_or(&Letter::new()));
        if self.start.is_some() {
            return self.start.clone().filter(|_| arena.diagrams.holds(moves, &position.values));
        }
        let mut view = View::new(arena, &[], &mut scratch);
        let letters = view.letters_of(moves, &position);
        (letters != Diagram::FALSE)
            .then(|| arena.variables.read(&view.arriving(letters, &position).values))
    }
}
