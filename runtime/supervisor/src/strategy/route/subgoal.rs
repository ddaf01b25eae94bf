//! What the robot is told: the route's next move, in the terms of the present step.

use std::sync::Arc;

use ltlc_compiler::alphabet::{Cube, Guard, Letter};
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::plan::{Costs, Goal, Mode, Move, Obstacle, Route, Subgoal};

use super::RouteStrategy;
use crate::frontier::after;

/// How many later goals a policy is told of.
const AHEAD: usize = 5;
/// Past this many, what has been worked out for goals is forgotten.
const MAX_EXPLAINED: usize = 4096;

impl RouteStrategy {
    pub(super) fn next_subgoal(
        &mut self,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<Subgoal, OverBudget> {
        let (subgoal, arrival) = match self.route.clone() {
            Some(route) => self.on_route(&route, letter)?,
            None => self.way_out(letter, costs)?,
        };
        let serves = arrival.map(|arrival| self.clauses.served_at(&mut self.graph, &arrival));
        let (goal, forbidden) = self.with_forbidden(subgoal.goal)?;
        Ok(Subgoal { goal, forbidden, serves: serves.transpose()?.unwrap_or_default(), ..subgoal })
    }

    /// The subgoal, and the letter of a robot that has reached it.
    fn on_route(
        &mut self,
        route: &Route,
        letter: &Letter,
    ) -> Result<(Subgoal, Option<Letter>), OverBudget> {
        let next = self.graph.get(route.next()).clone();
        if route.stutter.steps == 0 {
            return Ok((self.travelling(route, &next, letter), Some(next.letter)));
        }
        let allowed = route.stutter.allowed;
        let arrival = self.graph.alphabet_mut().and(allowed, next.guard);
        Ok(if arrival != allowed && self.contains(arrival, &next.letter) {
            // The steps that must pass leave the robot free to set out.
            let goal = Arc::new(self.graph.goal(arrival, &next.letter, allowed)?);
            (Subgoal { goal, ..self.travelling(route, &next, letter) }, Some(next.letter))
        } else {
            (subgoal(Mode::Hold, self.graph.goal(allowed, letter, allowed)?), Some(letter.clone()))
        })
    }

    fn travelling(&self, route: &Route, next: &Move, letter: &Letter) -> Subgoal {
        let ends = route.cycle.len() == 1;
        let later = route.for_ever().take(if ends { route.prefix.len() + 1 } else { usize::MAX });
        let later = later.skip(1).take(AHEAD).map(|id| self.graph.get(id).goal.clone());
        let mut ahead: Vec<_> = later.take_while(|goal| **goal != Goal::default()).collect();
        // A last goal that the robot will be in already is no further place to go.
        let ends_there = ends
            && route.prefix.len() == 1
            && ahead.pop_if(|rest| rest.reach.contains(&next.letter)).is_some();
        let is_holding = route.is_at_rest() && next.goal.reach.contains(letter);
        Subgoal {
            mode: if is_holding { Mode::Hold } else { Mode::Reach },
            goal: next.goal.clone(),
            stay: route.is_at_rest() || ends_there || next.stutter.steps > 0,
            ahead,
            ..Subgoal::default()
        }
    }

    /// With no route that can be waited for: the change that the very next step needs, as when the
    /// robot has strayed where it must not be; failing that, to stay out of trouble.
    fn way_out(
        &mut self,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<(Subgoal, Option<Letter>), OverBudget> {
        let viable = self.viable();
        if !self.contains(viable, letter)
            && let Some((escape, arrival)) = self.escape(viable, costs)?
        {
            return Ok((
                Subgoal { is_urgent: true, ..subgoal(Mode::Reach, escape) },
                Some(arrival),
            ));
        }
        let obstacle = match self.out_of_reach.clone() {
            Some(goal) => {
                self.clauses.wanting(&self.graph, &goal).map(|it| Obstacle::OutOfReach(it, goal))
            }
            None => self.clauses.first_pending(&self.graph).map(Obstacle::Unsafe),
        };
        let goal = self.graph.goal(viable, letter, viable)?;
        Ok((Subgoal { obstacle, ..subgoal(Mode::Stuck, goal) }, None))
    }

    /// The letters that the run can read next.
    fn viable(&mut self) -> Guard {
        let states = self.frontier.states().iter();
        let guards: Vec<_> = states.map(|&state| self.graph.viable(state)).collect();
        self.graph.alphabet_mut().or_all(guards)
    }

    /// The cheapest way to make the next letter `viable` that leaves a route.
    fn escape(
        &mut self,
        viable: Guard,
        costs: &mut dyn Costs,
    ) -> Result<Option<(Goal, Letter)>, OverBudget> {
        let mut escapes = Vec::new();
        for cube in self.graph.cover(viable)?.iter() {
            let alphabet = self.graph.alphabet_mut();
            let way = alphabet.of_cube(cube);
            let Some(escape) = alphabet.pick(way) else { continue };
            let then = after(&mut self.graph, self.frontier.states(), &escape)?;
            if self.graph.route(&then, &escape, costs)?.is_some() {
                let goal = self.graph.goal(viable, &escape, viable)?;
                escapes.push((costs.cost(None, &goal).unwrap_or(f64::INFINITY), (goal, escape)));
            }
        }
        Ok(escapes.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, escape)| escape))
    }

    /// The cubes that would break the spec, and `goal` with each of them among its `avoid`. Under
    /// `F G a & G !c`, to avoid `!a` covers `c`, but only `c` is forbidden.
    fn with_forbidden(&mut self, goal: Arc<Goal>) -> Result<(Arc<Goal>, Vec<Cube>), OverBudget> {
        let key = (self.frontier.states().to_vec(), goal);
        if let Some(known) = self.explained.get(&key) {
            return Ok(known.clone());
        }
        let ((states, goal), viable) = (&key, self.viable());
        let mut forbidden = self.graph.avoid(viable)?;
        let mut whole = Goal::clone(goal);
        whole.avoid.extend(forbidden.iter().filter(|cube| !goal.avoid.contains(cube)).cloned());
        // Under `F a & G (b -> G !a)`, `b` can be read, but nothing that follows it will do.
        for cube in &goal.avoid {
            let alphabet = self.graph.alphabet_mut();
            let inside = alphabet.of_cube(cube);
            let readable = alphabet.and(inside, viable);
            let is_fatal = match alphabet.pick(readable) {
                Some(letter) => after(&mut self.graph, states, &letter)?.is_empty(),
                None => !forbidden.contains(cube),
            };
            forbidden.extend(is_fatal.then(|| cube.clone()));
        }
        if self.explained.len() == MAX_EXPLAINED {
            self.explained.clear();
        }
        Ok(self.explained.entry(key).or_insert((Arc::new(whole), forbidden)).clone())
    }
}

fn subgoal(mode: Mode, goal: Goal) -> Subgoal {
    let stay = matches!(mode, Mode::Hold | Mode::Stuck);
    Subgoal { mode, goal: Arc::new(goal), stay, ..Subgoal::default() }
}
