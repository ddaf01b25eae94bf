//! What the robot is told: a choice, in the terms of the present step.

use std::sync::Arc;

use ltlc_logic::alphabet::diagram::Diagram;
use ltlc_logic::alphabet::{Cube, Letter};
use ltlc_plan::{Costs, Goal, Mode, Obstacle, Subgoal};

use crate::choice::Choice;
use crate::position::Position;
use crate::route::{End, Route};
use crate::solve::{Attractor, Region, Tactic};
use crate::symbolic::Symbolic;
use crate::view::{Standing, View};

/// The most cubes that say which inputs are waited for.
const MAX_AWAITED: usize = 256;

pub(crate) struct Replier<'a, 'v> {
    pub view: &'a mut View<'v>,
    pub position: &'a Position,
    /// The whole region of the solution.
    pub shield: &'a Region,
    pub costs: &'a mut dyn Costs,
}

/// A subgoal before its cubes are worked out.
struct Draft {
    mode: Mode,
    reach: Cube,
    /// The letters that are not to be avoided, and those in which the robot has arrived.
    within: Diagram,
    arrivals: Diagram,
    /// The rest of the subgoal.
    subgoal: Subgoal,
}

impl Replier<'_, '_> {
    /// The subgoal, and the labels of a robot that has reached it.
    pub fn reply(&mut self, choice: &Choice) -> (Subgoal, Letter) {
        let safe = self.view.allowed(self.shield, self.position);
        let draft =
            self.urgent(safe).or_else(|| self.pursue(choice)).unwrap_or_else(|| self.rest(choice));
        let Draft { mode, reach, within, arrivals, mut subgoal } = draft;

        let forbidden = self.view.complement(safe);
        let extra = self.view.cubes(safe, within, usize::MAX);
        subgoal.forbidden = forbidden.to_vec();
        subgoal.goal =
            Arc::new(Goal { reach, avoid: forbidden.iter().cloned().chain(extra).collect() });
        subgoal.stay |= mode != Mode::Reach;
        subgoal.serves.sort_unstable();
        subgoal.serves.dedup();
        let arrived = if mode == Mode::Reach {
            &self.view.arriving(arrivals, self.position)
        } else {
            self.position
        };
        (Subgoal { mode, ..subgoal }, self.view.arena.variables.read(&arrived.values))
    }

    /// For a rule that the inputs have caught out, as `G (r -> X g)` is: what it needs at once.
    fn urgent(&mut self, safe: Diagram) -> Option<Draft> {
        let (mut needed, mut serves) = (safe, Vec::new());
        for (rule, letters) in self.view.exposed(self.position) {
            if !self.view.diagrams.implies(safe, letters)
                && self.view.diagrams.meets(needed, letters)
            {
                needed = self.view.diagrams.and(needed, letters);
                serves.push(rule);
            }
        }
        (!serves.is_empty()).then(|| self.hurry(needed, safe, serves))
    }

    /// The cheapest way into `target`, by the next step.
    fn hurry(&mut self, target: Diagram, within: Diagram, serves: Vec<usize>) -> Draft {
        let goals = self.view.goals(target, self.view.letters, self.position).into_iter();
        let priced = goals.map(|reach| {
            let goal = Goal { reach, avoid: Vec::new() };
            let cost =
                if goal.names_no_place() { Some(-1.0) } else { self.costs.cost(None, &goal) };
            (cost.unwrap_or(f64::INFINITY), goal.reach)
        });
        let reach =
            priced.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, reach)| reach).unwrap_or_default();
        let cube = self.view.cube(&reach);
        let subgoal = Subgoal { is_urgent: true, serves, ..Subgoal::default() };
        Draft {
            mode: Mode::Reach,
            reach,
            within,
            arrivals: self.view.diagrams.and(cube, target),
            subgoal,
        }
    }

    fn pursue(&mut self, choice: &Choice) -> Option<Draft> {
        let (attractor, route) = choice.pursuit.as_ref()?;
        let Standing::Underway { region, layer, progress } =
            self.view.standing(choice.region, attractor, self.position)
        else {
            return None;
        };
        let allowed = self.view.allowed(region, self.position);
        let moves = self.view.letters_of(layer.tactic.moves(), self.position);
        let moves = self.view.diagrams.and(allowed, moves);
        let mut subgoal = Subgoal { serves: self.served(attractor, route), ..Subgoal::default() };
        if self.view.stays_in(moves, self.position) {
            let reach = self.view.station(moves, allowed, self.position);
            let is_working = route.holds_first && (route.end == End::Met || !route.legs.is_empty());
            if !is_working {
                subgoal.until = self.awaited(progress, self.position);
            }
            let is_holding =
                subgoal.until.is_empty() && (is_working || !reach.literals().is_empty());
            let within = self.sparing(moves, Diagram::FALSE, false).0;
            return Some(Draft {
                mode: if is_holding { Mode::Hold } else { Mode::Wait },
                reach,
                within,
                arrivals: within,
                subgoal,
            });
        }

        let leg = route.legs.first()?;
        let cube = self.view.cube(&leg.goal.reach);
        let arrivals = self.view.diagrams.and(cube, allowed);
        // All that it can do for now is to get out of where it is.
        if !matches!(layer.tactic, Tactic::Advance(_)) && self.view.has_prompt(moves, self.position)
        {
            return Some(self.hurry(moves, moves, subgoal.serves));
        } else if self.view.stays_in(cube, self.position) {
            return Some(self.hurry(arrivals, allowed, subgoal.serves));
        }
        let no_setback = self.view.letters_of(layer.no_setback, self.position);
        let mut within = self.view.diagrams.and(allowed, no_setback);
        if self.view.has_prompt(within, self.position) {
            // A setback is no reason to be out of a place by the next step.
            let here = self.view.prompt(self.position, false);
            let here = self.view.diagrams.and(allowed, here);
            within = self.view.diagrams.any([within, here, arrivals]);
        } else {
            within = allowed;
        }
        let within = self.sparing(within, arrivals, false).0;
        subgoal.stay =
            leg.stay > 0 || route.legs.len() == 1 && self.ends_at_rest(choice, attractor, route);
        let arrivals = self.view.diagrams.and(arrivals, within);
        Some(Draft { mode: Mode::Reach, reach: leg.goal.reach.clone(), within, arrivals, subgoal })
    }

    /// Whether the robot will have to stay where its route ends.
    fn ends_at_rest(&mut self, choice: &Choice, attractor: &Attractor, route: &Route) -> bool {
        let arena = self.view.arena;
        let component = &arena.components[arena.objectives[attractor.objective].component];
        let owing = self.view.letters_of(component.owes, &route.last);
        // Under `G F a & G F b`, a robot that is in `a` will owe it again by the time it is in `b`.
        let comes_due = |it| !self.position.is_owed(arena, it) && route.last.is_owed(arena, it);
        let is_last = choice.peers.len() == 1 && !(0..arena.objectives.len()).any(comes_due);
        route.end == End::WaitsThere
            || is_last
                && (self.view.has_floor(owing) && !self.view.stays_in(owing, &route.last)
                    || arena.objectives[attractor.objective].condition.grant == Diagram::FALSE)
    }

    /// The rule that the route is for, and those for which its first leg does something too.
    fn served(&self, attractor: &Attractor, route: &Route) -> Vec<usize> {
        let (arena, now) = (self.view.arena, self.position);
        let is_served = |&objective: &usize| {
            let bits = arena.components[arena.objectives[objective].component].automaton.bits;
            let is_moved = |then: &Position| {
                !then.is_owed(arena, objective)
                    || then.values.number(bits) != now.values.number(bits)
            };
            objective == attractor.objective
                || now.is_owed(arena, objective) && route.after_first.as_ref().is_some_and(is_moved)
        };
        (0..arena.objectives.len())
            .filter(is_served)
            .map(|objective| arena.objectives[objective].rule)
            .collect()
    }

    /// With nothing to work on, the robot does nothing that would give it work.
    fn rest(&mut self, choice: &Choice) -> Draft {
        let arena = self.view.arena;
        let allowed = self.view.allowed(choice.region, self.position);
        if !self.view.stays_in(allowed, self.position) {
            let broken = arena
                .components
                .iter()
                .filter(|component| !self.view.holds(component.safe, self.position));
            return self.hurry(
                allowed,
                allowed,
                broken.filter_map(|component| component.rule).collect(),
            );
        }
        let (within, mut serves) = self.sparing(allowed, Diagram::FALSE, true);
        let reach = self.view.station(within, self.view.letters, self.position);
        let rule = |&objective: &usize| arena.objectives[objective].rule;
        let obstacle = match &choice.pursuit {
            Some((attractor, route)) if route.end == End::OutOfReach => {
                Some(Obstacle::OutOfReach(rule(&attractor.objective), route.barred.clone()))
            }
            Some((attractor, _)) => Some(Obstacle::Unsafe(rule(&attractor.objective))),
            None => choice.hopeless.first().map(|objective| Obstacle::Unsafe(rule(objective))),
        };
        let mut subgoal = Subgoal::default();
        let is_waiting_its_turn = choice.pursuit.is_some() && choice.could_work;
        let mode = if is_waiting_its_turn {
            serves.extend(choice.pursuit.iter().map(|(attractor, _)| rule(&attractor.objective)));
            Mode::Wait
        } else if !serves.is_empty() {
            Mode::Hold
        } else if obstacle.is_some() {
            subgoal.obstacle = obstacle;
            Mode::Stuck
        } else {
            subgoal.until = self.triggers();
            let is_settled = !choice.settled.is_empty() && !reach.literals().is_empty();
            serves.extend(choice.settled.iter().filter(|_| is_settled).map(rule));
            if subgoal.until.is_empty() || is_settled { Mode::Hold } else { Mode::Wait }
        };
        subgoal.until.retain(|_| mode == Mode::Wait);
        Draft { mode, reach, within, arrivals: within, subgoal: Subgoal { serves, ..subgoal } }
    }

    /// `letters` without those that would set off a rule, as `b` does `G (b -> F c)`, unless the
    /// robot's `arrivals` do that anyway. If it is `resting`, that includes leaving where it is; and
    /// the rules for which it stays come with the answer.
    fn sparing(
        &mut self,
        mut letters: Diagram,
        arrivals: Diagram,
        resting: bool,
    ) -> (Diagram, Vec<usize>) {
        let (arena, mut holding) = (self.view.arena, Vec::new());
        for (index, objective) in arena.objectives.iter().enumerate() {
            if self.position.is_owed(arena, index) {
                continue;
            }
            let owing =
                self.view.letters_of(arena.components[objective.component].owes, self.position);
            let by_leaving = self.view.has_floor(owing);
            if owing != Diagram::FALSE
                && !self.view.stays_in(owing, self.position)
                && (resting || !by_leaving)
                && !self.view.diagrams.meets(owing, arrivals)
            {
                letters = self.view.narrowed(letters, !owing, self.position);
                holding.extend(by_leaving.then_some(objective.rule));
            }
        }
        (letters, holding)
    }

    /// The inputs, other than the present ones, that make one of `steps` if the robot stays.
    fn awaited(&mut self, steps: Diagram, position: &Position) -> Vec<Cube> {
        let [wanted, legal] =
            [steps, self.view.arena.legal].map(|set| self.view.inputs_of(set, position));
        let [inside, outside] = [wanted, !wanted].map(|set| self.view.diagrams.and(legal, set));
        let mut cubes = self.view.cubes(inside, outside, MAX_AWAITED);
        let letter = self.view.arena.variables.read(&self.position.values);
        cubes.retain(|cube| !cube.contains(&letter));
        cubes
    }

    /// The inputs that would give the robot something to do, where it is or on open floor.
    fn triggers(&mut self) -> Vec<Cube> {
        let (arena, mut cubes, mut floor) = (self.view.arena, Vec::new(), self.position.clone());
        floor.values.clear(&arena.variables.own);
        for objective in &arena.objectives {
            let component = &arena.components[objective.component];
            let is_lasting = objective.condition.grant == Diagram::FALSE;
            let steps = if is_lasting { objective.condition.request } else { component.owes };
            if component.reads_inputs {
                let here = self.awaited(steps, self.position);
                cubes.extend(if here.is_empty() { self.awaited(steps, &floor) } else { here });
            }
        }
        cubes.sort_unstable();
        cubes.dedup();
        cubes
    }
}
