//! Where one run stands in a game: the state of each automaton, and what its timers have left.

use ltlc_logic::alphabet::Letter;
use ltlc_logic::alphabet::diagram::Diagram;

use crate::arena::{Arena, Component, Objective};
use crate::automaton::Edge;
use crate::symbolic::{Symbolic, Valuation};

/// A timer that is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Clock {
    pub component: usize,
    /// The level of its expiry, which names it.
    pub level: u32,
    pub is_deadline: bool,
    /// The steps up to its last one; 0 for a deadline that has passed.
    pub left: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    /// The states, and the last letter.
    pub values: Valuation,
    /// For each component, whether something is pending.
    owes: Valuation,
    /// Sorted by level.
    pub clocks: Vec<Clock>,
}

/// What a step did.
#[derive(Default)]
pub(crate) struct Outcome {
    /// The components that took a marked edge.
    marks: Valuation,
    /// Whether some rule was broken.
    pub is_breach: bool,
    /// The levels of the timers that started afresh.
    pub restarted: Vec<u32>,
}

impl Outcome {
    pub fn marks(&self, component: usize) -> bool {
        self.marks.get(component as u32)
    }
}

impl Position {
    /// The position before the first step, with the labels of `letter`.
    pub fn new(arena: &Arena, letter: &Letter) -> Position {
        let mut values = Valuation::new(arena.variables.levels as usize);
        arena.variables.write(letter, &mut values);
        Position { values, owes: Valuation::new(arena.components.len()), clocks: Vec::new() }
    }

    /// Whether an objective needs anything done. One that has no grant is never done with.
    pub fn is_owed(&self, arena: &Arena, objective: usize) -> bool {
        let Objective { condition, component, .. } = arena.objectives[objective];
        condition.grant == Diagram::FALSE || self.owes.get(component as u32)
    }

    /// Whether the two differ in nothing but the time that is left.
    pub fn is_like(&self, other: &Position) -> bool {
        self.values == other.values && self.owes == other.owes
    }

    /// Has every automaton read the letter that is in `values`.
    pub fn step(&mut self, arena: &Arena) -> Outcome {
        for clock in &mut self.clocks {
            self.values.set(clock.level, clock.left == 1);
            clock.left = clock.left.saturating_sub(1);
        }
        let marks = Valuation::new(arena.components.len());
        let mut outcome = Outcome { marks, ..Outcome::default() };
        for (index, component) in arena.components.iter().enumerate() {
            let automaton = &component.automaton;
            let mut state = self.values.number(automaton.bits);
            let edge = self
                .edge(arena, component, state)
                .or_else(|| self.write_off(arena, component, &mut state, &mut outcome));
            if let Some(edge) = edge {
                state = edge.target;
                self.owes.set(index as u32, edge.owes);
                outcome.marks.set(index as u32, edge.is_marked);
            }
            self.values.set_number(automaton.bits, state);
            for (bit, timer) in automaton.timers.iter().enumerate() {
                self.values.set(timer.level, false);
                let fresh = Clock {
                    component: index,
                    level: timer.level,
                    is_deadline: timer.is_deadline,
                    left: timer.steps,
                };
                let is_running = automaton.states[state].running >> bit & 1 == 1;
                match self.clocks.binary_search_by_key(&timer.level, |clock| clock.level) {
                    Ok(at) if !is_running => drop(self.clocks.remove(at)),
                    Ok(at) if edge.is_some_and(|edge| edge.restarts >> bit & 1 == 1) => {
                        self.clocks[at] = fresh;
                        outcome.restarted.push(timer.level);
                    }
                    Err(at) if is_running => self.clocks.insert(at, fresh),
                    _ => {}
                }
            }
        }
        outcome
    }

    fn edge(&self, arena: &Arena, component: &Component, state: usize) -> Option<Edge> {
        let edges = &component.automaton.states[state].edges;
        edges.iter().find(|edge| arena.diagrams.holds(edge.guard, &self.values)).copied()
    }

    /// Goes on after a breach. A goal that is late is still owed. Otherwise the automaton forgets
    /// all but its `G` and `F` formulas, and reads the letter as they would.
    fn write_off(
        &mut self,
        arena: &Arena,
        component: &Component,
        state: &mut usize,
        outcome: &mut Outcome,
    ) -> Option<Edge> {
        let automaton = &component.automaton;
        for timer in automaton.timers.iter().filter(|timer| timer.is_deadline) {
            self.values.set(timer.level, false);
        }
        self.edge(arena, component, *state).or_else(|| {
            outcome.is_breach |= component.rule.is_some();
            *state = automaton.states[*state].recovery;
            self.edge(arena, component, *state)
        })
    }
}
