//! A solved game as it looks from one position: sets of the robot's next letters.
//!
//! These are built at every turn of a run, so they live in a manager of their own, which is thrown
//! away from time to time. The game's own diagrams never grow while it is played.

use std::sync::Arc;

use ltlc_logic::alphabet::diagram::{Diagram, Diagrams};
use ltlc_logic::alphabet::{Cube, Literal};
use ltlc_logic::budget::{Budget, Meter};
use rustc_hash::FxHashMap;

use crate::arena::Arena;
use crate::position::Position;
use crate::solve::{Attractor, Layer, Region, Tactic};
use crate::symbolic::{Symbolic, Valuation};

/// The work after which a [`Scratch`] starts afresh.
const SCRATCH_WORK: u64 = 400_000;

#[derive(Debug)]
pub(crate) struct Scratch {
    diagrams: Diagrams,
    /// The cubes of what lies outside each set of allowed moves.
    complements: FxHashMap<Diagram, Arc<[Cube]>>,
    /// The levels of the states that each region's moves test.
    tested: FxHashMap<Diagram, Valuation>,
}

impl Default for Scratch {
    fn default() -> Scratch {
        let diagrams = Diagrams::new(Meter::new(Budget::states(usize::MAX)));
        Scratch { diagrams, complements: FxHashMap::default(), tested: FxHashMap::default() }
    }
}

/// Nothing that a run does depends on what is remembered here.
impl Clone for Scratch {
    fn clone(&self) -> Scratch {
        Scratch::default()
    }
}

/// Where a position stands on the way to an objective.
#[derive(Clone, Copy)]
pub(crate) enum Standing<'a> {
    /// No way is known.
    Out,
    /// The objective is met by keeping to this region.
    Settled(&'a Region),
    /// It is in `layer` of an attractor in `region`, and `progress` would bring it nearer.
    Underway { region: &'a Region, layer: &'a Layer, progress: Diagram },
}

pub(crate) struct View<'a> {
    pub arena: &'a Arena,
    /// The rules that the solution keeps.
    kept: &'a [bool],
    pub diagrams: &'a mut Diagrams,
    complements: &'a mut FxHashMap<Diagram, Arc<[Cube]>>,
    /// The robot's letters that obey the label rules.
    pub letters: Diagram,
    tested: &'a mut FxHashMap<Diagram, Valuation>,
    /// What a region's moves come to, by the states that they test. Most routes have the same.
    moves: FxHashMap<(Diagram, Valuation), Diagram>,
}

impl<'a> View<'a> {
    pub fn new(arena: &'a Arena, kept: &'a [bool], scratch: &'a mut Scratch) -> View<'a> {
        if scratch.diagrams.meter.total() > SCRATCH_WORK {
            *scratch = Scratch::default();
        }
        let (diagrams, own) = (&mut scratch.diagrams, &arena.variables.own);
        let letters = diagrams.import(&arena.diagrams, arena.own_letters, own, own);
        View {
            arena,
            kept,
            diagrams,
            complements: &mut scratch.complements,
            letters,
            tested: &mut scratch.tested,
            moves: FxHashMap::default(),
        }
    }

    /// Whether a set of the game's holds at `position`. For moves and steps: whether keeping every
    /// label and input as it is would be one.
    pub fn holds(&self, set: Diagram, position: &Position) -> bool {
        self.arena.diagrams.holds(set, &position.values)
    }

    pub fn standing<'r>(
        &self,
        region: &'r Region,
        attractor: &'r Attractor,
        position: &Position,
    ) -> Standing<'r> {
        let passed =
            attractor.layers.partition_point(|layer| !self.holds(layer.positions, position));
        let Some(layer) = attractor.layers.get(passed) else { return Standing::Out };
        match &layer.tactic {
            Tactic::Settle(inner) => Standing::Settled(inner),
            Tactic::Wait(inner) if !inner.attractors.is_empty() => {
                match self.standing(inner, &inner.attractors[0], position) {
                    Standing::Underway { region, layer: nested, .. } => {
                        Standing::Underway { region, layer: nested, progress: layer.progress }
                    }
                    standing => standing,
                }
            }
            _ => Standing::Underway { region, layer, progress: layer.progress },
        }
    }

    /// The next letters that make one of some moves from `position`; or one of some steps, if the
    /// inputs stay as they are.
    pub fn letters_of(&mut self, set: Diagram, position: &Position) -> Diagram {
        self.diagrams.import(&self.arena.diagrams, set, &position.values, &self.arena.variables.own)
    }

    /// The next inputs that make one of `steps` if the robot keeps its labels.
    pub fn inputs_of(&mut self, steps: Diagram, position: &Position) -> Diagram {
        self.diagrams.import(
            &self.arena.diagrams,
            steps,
            &position.values,
            &self.arena.variables.inputs,
        )
    }

    /// The letters that keep to `region` and, as far as that can be asked, break no rule that it
    /// leaves to chance.
    pub fn allowed(&mut self, region: &Region, position: &Position) -> Diagram {
        let moves = self.moves_of(region, position);
        let mut allowed = self.narrowed(self.letters, moves, position);
        for (_, safe) in self.exposed(position) {
            allowed = self.narrowed(allowed, safe, position);
        }
        allowed
    }

    fn moves_of(&mut self, region: &Region, position: &Position) -> Diagram {
        let tested = self.tested.entry(region.moves).or_insert_with(|| {
            let mut mask = Valuation::new(self.arena.variables.levels as usize);
            self.arena
                .diagrams
                .support(region.moves)
                .into_iter()
                .for_each(|level| mask.set(level, true));
            mask.clear(&self.arena.variables.own);
            mask
        });
        let mut values = Valuation::new(self.arena.variables.levels as usize);
        values.copy(&position.values, tested);
        let import = || {
            self.diagrams.import(
                &self.arena.diagrams,
                region.moves,
                &position.values,
                &self.arena.variables.own,
            )
        };
        *self.moves.entry((region.moves, values)).or_insert_with(import)
    }

    /// The rules that the solution does not keep, each with the letters that do not break it.
    pub fn exposed(&mut self, position: &Position) -> Vec<(usize, Diagram)> {
        let (arena, kept) = (self.arena, self.kept);
        let exposed = arena
            .components
            .iter()
            .filter_map(|it| Some((it.rule.filter(|&rule| !kept[rule])?, it.safe)));
        exposed.map(|(rule, safe)| (rule, self.letters_of(safe, position))).collect()
    }

    /// The letters of both sets; or the first, if the robot could not be sure to have one of those.
    pub fn narrowed(&mut self, letters: Diagram, wanted: Diagram, position: &Position) -> Diagram {
        let both = self.diagrams.and(letters, wanted);
        if self.has_prompt(both, position) { both } else { letters }
    }

    /// Whether one of `letters` makes no label true.
    pub fn has_prompt(&mut self, letters: Diagram, position: &Position) -> bool {
        self.stays_in(letters, position) || self.has_floor(letters) || {
            let prompt = self.prompt(position, true);
            self.diagrams.meets(letters, prompt)
        }
    }

    /// Whether the robot's present labels are among `letters`.
    pub fn stays_in(&self, letters: Diagram, position: &Position) -> bool {
        self.diagrams.holds(letters, &position.values)
    }

    /// Whether `letters` has the one in which none of the robot's labels holds.
    pub fn has_floor(&self, letters: Diagram) -> bool {
        self.diagrams.holds(letters, &self.blank())
    }

    pub fn blank(&self) -> Valuation {
        Valuation::new(self.arena.variables.levels as usize)
    }

    /// The robot's present letter and, if it `may_drop` labels, those with fewer.
    pub fn prompt(&mut self, position: &Position, may_drop: bool) -> Diagram {
        let own = self.arena.variables.all.iter().rev().filter(|variable| !variable.is_input);
        own.fold(Diagram::TRUE, |rest, variable| {
            let dropped = variable.none(self.diagrams);
            let kept = match variable.label(&position.values) {
                Some(label) => self.arena.variables.label(label, self.diagrams),
                None => dropped,
            };
            let either = if may_drop { self.diagrams.or(dropped, kept) } else { kept };
            self.diagrams.and(either, rest)
        })
    }

    /// What a robot has to avoid so as to keep to `allowed`.
    pub fn complement(&mut self, allowed: Diagram) -> Arc<[Cube]> {
        if !self.complements.contains_key(&allowed) {
            let cubes = self.cubes(self.letters, allowed, usize::MAX);
            self.complements.insert(allowed, cubes.into());
        }
        self.complements[&allowed].clone()
    }

    /// Up to `most` cubes for what is `inside` and not `outside`.
    pub fn cubes(&mut self, inside: Diagram, outside: Diagram, most: usize) -> Vec<Cube> {
        self.arena.variables.cover(inside, outside, most, self.diagrams)
    }

    pub fn cube(&mut self, cube: &Cube) -> Diagram {
        self.arena.variables.cube(cube, self.diagrams)
    }

    /// The labels that the robot must keep true, beyond those that `allowed` makes it keep, so as
    /// to stay in `letters`. Its present labels must be among those.
    pub fn station(&self, letters: Diagram, allowed: Diagram, position: &Position) -> Cube {
        let (mut values, mut needed) = (position.values.clone(), Vec::new());
        for variable in self.arena.variables.all.iter().rev().filter(|variable| !variable.is_input)
        {
            let Some(label) = variable.label(&values) else { continue };
            let mut without = values.clone();
            without.set_number(variable.bits, 0);
            if self.diagrams.holds(letters, &without) {
                values = without;
            } else if self.diagrams.holds(allowed, &without) {
                needed.push(Literal { label, holds: true });
            }
        }
        needed.into()
    }

    /// The position with the robot's labels changed to the fewest that are among `letters`.
    pub fn arriving(&self, letters: Diagram, position: &Position) -> Position {
        let (mut position, mut letter) = (position.clone(), self.blank());
        self.diagrams.pick(letters, &mut letter);
        position.values.copy(&letter, &self.arena.variables.own);
        position
    }
}
