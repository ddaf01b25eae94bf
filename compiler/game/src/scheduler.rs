//! Plays a game for a robot, step by step.
//!
//! The invariant: the position is in the region of the solution, and every subgoal allows only the
//! moves that keep it there. If the robot or the inputs break their word and leave the region, the
//! best solution for the new position takes over.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ltlc_logic::alphabet::diagram::Diagram;
use ltlc_logic::alphabet::{Cube, Letter};
use ltlc_logic::budget::OverBudget;
use ltlc_plan::{Costs, Mode, Subgoal};

use crate::arena::Objective;
use crate::choice::Character;
use crate::decision::{Decision, Decisions, Situation};
use crate::game::{Game, Solution};
use crate::patrol::Patrol;
use crate::position::{Outcome, Position};
use crate::solve::Outlook;
use crate::symbolic::{Symbolic, Valuation};
use crate::turns::Turns;
use crate::view::{Scratch, View};

/// The strategy of one run. The same letters and costs always get the same subgoals, and two
/// schedulers of one game that are equal answer alike from then on.
#[derive(Clone, Debug)]
pub struct Scheduler {
    pub(crate) game: Game,
    pub(crate) solution: Solution,
    /// Whether it keeps to that solution wherever the run goes.
    pub(crate) is_fixed: bool,
    characters: Arc<[Character]>,
    pub(crate) position: Position,
    pub(crate) turns: Turns,
    subgoal: Subgoal,
    decision: Arc<Decision>,
    /// What that was made from, if it was made at this step.
    situation: Option<Situation>,
    patrol: Patrol,
    has_begun: bool,
    /// Whether another step like the last would change nothing.
    is_still: bool,
    scratch: Scratch,
    decisions: Decisions,
}

impl Scheduler {
    /// A scheduler before the first step, for a robot that is expected to have the labels of `start`.
    pub fn new(mut game: Game, start: &Letter) -> Result<Scheduler, OverBudget> {
        let position = Position::new(&game.arena, start);
        let solution = game.best_at(&position.values)?;
        Ok(Scheduler {
            characters: characters(&game),
            turns: Turns::new(game.arena.objectives.len()),
            game,
            solution,
            is_fixed: false,
            position,
            subgoal: Subgoal::default(),
            decision: Arc::new(Decision { arrival: start.clone(), ..Decision::default() }),
            situation: None,
            patrol: Patrol::default(),
            has_begun: false,
            is_still: false,
            scratch: Scratch::default(),
            decisions: Decisions::default(),
        })
    }

    /// What the robot is to do now.
    pub fn subgoal(&self) -> &Subgoal {
        &self.subgoal
    }

    /// The labels of a robot that has done as it is told, with the inputs as they are.
    pub fn arrival(&self) -> &Letter {
        &self.decision.arrival
    }

    /// The goals that are left before all that is owed now has been met, as far as is known.
    pub fn subgoals_left(&self) -> Option<usize> {
        let arena = &self.game.arena;
        let is_owed = |&objective: &usize| self.position.is_owed(arena, objective);
        let others = (0..arena.objectives.len())
            .filter(is_owed)
            .filter(|&it| Some(it) != self.turns.current);
        (self.subgoal.mode != Mode::Stuck).then(|| others.count() + self.decision.legs_left)
    }

    /// Whether no run from here satisfies all the rules together. Where that depends on the count
    /// of some bound, or is too much work to find out, the answer is no.
    pub fn is_doomed(&mut self) -> bool {
        self.solution.terms.outlook != Outlook::Certain
            && !self.game.arena.is_cautious
            && self.game.satisfiable().is_ok_and(|positions| {
                !self.game.arena.diagrams.holds(positions, &self.position.values)
            })
    }

    /// Reads the next step. Its letter must obey the label rules, with implied labels filled in.
    pub fn observe(&mut self, letter: &Letter, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        self.step(letter, costs).map(drop)
    }

    pub(crate) fn step(
        &mut self,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<Outcome, OverBudget> {
        let (arena, before) = (self.game.arena.clone(), self.position.clone());
        arena.variables.write(letter, &mut self.position.values);
        self.situation = None;
        if self.is_still && self.position == before {
            return Ok(Outcome::default());
        }
        for &(objective, moves) in &self.decision.waiting {
            if !arena.diagrams.holds(moves, &self.position.values) {
                let claim = &mut self.turns.claims[objective];
                (claim.is_put_out, claim.had_chance) = (true, true);
            }
        }
        if let Some(current) = self.turns.current.filter(|_| self.decision.is_detour) {
            self.turns.claims[current].detours +=
                u8::from(self.subgoal.goal.reach.contains(letter));
        }
        let outcome = self.position.step(&arena);
        let has_met = self.account(&before, &outcome);
        let has_changed = !std::mem::replace(&mut self.has_begun, true)
            || has_met
            || !self.position.is_like(&before);
        let gives_up = match (&self.decision.kept_waiting, self.turns.current) {
            (Some(others), Some(current)) => self.turns.wait(current, others),
            _ => false,
        };
        if has_changed {
            self.find_solution()?;
        }
        if has_changed || gives_up || !outcome.restarted.is_empty() || self.falls_behind(costs) {
            self.choose(self.in_hand(), costs);
        }
        self.is_still =
            !has_changed && self.position.clocks.is_empty() && self.decision.kept_waiting.is_none();
        Ok(outcome)
    }

    /// Chooses again, as when the costs have changed. A goal that the robot has set out for is kept
    /// if it is still within reach.
    pub fn replan(&mut self, costs: &mut dyn Costs) {
        let mut in_hand = self.in_hand();
        if let Some(before) = self.situation.take() {
            (self.turns, in_hand) = (before.turns, before.in_hand);
        }
        if self.has_begun {
            self.choose(in_hand, costs);
            self.is_still = false;
        }
    }

    fn in_hand(&self) -> Option<Cube> {
        (self.subgoal.mode == Mode::Reach).then(|| self.subgoal.goal.reach.clone())
    }

    /// Notes which objectives the step has met and which it has set off. Says whether it met any.
    fn account(&mut self, before: &Position, outcome: &Outcome) -> bool {
        let arena = &*self.game.arena;
        let component = |objective: usize| arena.objectives[objective].component;
        let reads_inputs = |objective: usize| arena.components[component(objective)].reads_inputs;
        let is_on_request = self.turns.current.is_some_and(reads_inputs);
        let all = 0..arena.objectives.len();
        let owed: Vec<_> =
            all.clone().filter(|&objective| before.is_owed(arena, objective)).collect();
        let state =
            |at: &Position, it| at.values.number(arena.components[component(it)].automaton.bits);
        if let Some(begun) =
            self.turns.current.filter(|&it| state(before, it) != state(&self.position, it))
        {
            self.turns.commit(begun);
        }
        let (mut has_met, mut has_new_work) = (false, false);
        for objective in all {
            let (was_owed, is_owed) =
                (before.is_owed(arena, objective), self.position.is_owed(arena, objective));
            let has_grant = arena.objectives[objective].condition.grant != Diagram::FALSE;
            let is_met = was_owed && has_grant && (!is_owed || outcome.marks(component(objective)));
            // Under `G F p -> G F a`, reaching `a` ends the time in which `p` had to be shunned.
            if let Some(depth) =
                self.decision.settled.iter().position(|&it| is_met && it == objective)
            {
                let nested =
                    self.decision.settled[..depth].iter().copied().chain(self.turns.current);
                nested.for_each(|other| self.turns.set_back(other));
            }
            // A patrol that starts in one of its places has been there.
            if is_met || !self.has_begun && !is_owed && self.characters[objective].is_standing {
                self.turns.meet(objective, &owed, |it| self.characters[it].priority);
            }
            if is_owed && (is_met || !was_owed) {
                let is_standing = self.characters[objective].is_standing;
                self.turns.claims[objective].is_renewed = is_met;
                self.turns.claims[objective].is_asked =
                    !is_standing && (is_on_request || reads_inputs(objective));
            }
            has_met |= is_met;
            has_new_work |= is_owed && !was_owed && reads_inputs(objective);
        }
        if has_new_work {
            self.turns.think_again();
        }
        has_met
    }

    fn find_solution(&mut self) -> Result<(), OverBudget> {
        let is_winning = self.solution.terms.outlook == Outlook::Certain
            && self
                .game
                .arena
                .diagrams
                .holds(self.solution.region.positions, &self.position.values);
        if !is_winning && !self.is_fixed {
            let old =
                std::mem::replace(&mut self.solution, self.game.best_at(&self.position.values)?);
            if !Arc::ptr_eq(&old.region, &self.solution.region) {
                (self.scratch, self.decisions) = Default::default();
            }
        }
        Ok(())
    }

    /// Whether the passing of time has put one more deadline out of the reach of the present order.
    fn falls_behind(&mut self, costs: &mut dyn Costs) -> bool {
        if self.position.clocks.is_empty() {
            return false;
        }
        let (late, pressing) = self.decision.forecast.late(&self.game.arena, &self.position, costs);
        let is_worse = late.iter().any(|rule| !self.subgoal.late.contains(rule));
        (self.subgoal.late, self.subgoal.pressing) = (late, pressing);
        is_worse
    }

    fn choose(&mut self, in_hand: Option<Cube>, costs: &mut dyn Costs) {
        let (arena, Solution { terms, region }) = (&*self.game.arena, &self.solution);
        let situation =
            Situation { position: self.position.clone(), turns: self.turns.clone(), in_hand };
        let decision = self.decisions.get(&situation, arena.components.len(), costs, |costs| {
            situation.decide(
                &mut View::new(arena, &terms.kept, &mut self.scratch),
                region,
                &self.characters,
                costs,
            )
        });
        let mut subgoal = decision.subgoal.clone();
        // The rest of an order stands for as long as the robot keeps to it.
        if !decision.has_agenda
            && decision.turns.current == self.turns.current
            && situation.in_hand.as_ref() == Some(&subgoal.goal.reach)
        {
            subgoal.ahead = std::mem::take(&mut self.subgoal.ahead);
        }
        if let Some(objective) = decision.turns.current
            && self.characters[objective].is_standing
            && (subgoal.mode, decision.legs_left) == (Mode::Reach, 1)
            && self.position.clocks.iter().all(|clock| !clock.is_deadline)
        {
            self.patrol.look_ahead(objective, &decision.turns.rounds, &mut subgoal);
        }
        (subgoal.late, subgoal.pressing) = decision.forecast.late(arena, &self.position, costs);
        self.turns.clone_from(&decision.turns);
        (self.subgoal, self.decision, self.situation) = (subgoal, decision, Some(situation));
    }

    fn memory(&self) -> impl Hash + Eq {
        let heading = (self.subgoal.mode == Mode::Reach).then_some(&self.subgoal.goal.reach);
        (
            &self.position,
            &self.turns,
            heading,
            &self.decision.waiting,
            &self.decision.settled,
            self.decision.is_detour,
            self.has_begun,
        )
    }
}

impl PartialEq for Scheduler {
    fn eq(&self, other: &Scheduler) -> bool {
        self.memory() == other.memory()
    }
}

impl Eq for Scheduler {}

impl Hash for Scheduler {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.memory().hash(state);
    }
}

fn characters(game: &Game) -> Arc<[Character]> {
    let (arena, mut scratch) = (&game.arena, Scratch::default());
    let view = View::new(arena, &[], &mut scratch);
    let floor = view.blank();
    let mut others = Valuation::new(arena.variables.levels as usize);
    (0..arena.variables.levels)
        .for_each(|level| others.set(level, !arena.variables.own.get(level)));
    let character = |objective: &Objective| {
        let component = &arena.components[objective.component];
        let [safe, owes] = [component.safe, component.owes]
            .map(|steps| view.diagrams.import(&arena.diagrams, steps, &floor, &others));
        let is_standing =
            objective.condition.grant != Diagram::FALSE && view.diagrams.implies(safe, owes);
        Character { priority: arena.priorities[objective.rule], is_standing }
    };
    arena.objectives.iter().map(character).collect()
}
