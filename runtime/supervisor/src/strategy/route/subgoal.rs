//! What the robot is told: the route's next move, in the terms of the present step.

use std::sync::Arc;

use ltlc_compiler::alphabet::{Cube, Guard, Letter, Literal};
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::LabelId;
use ltlc_compiler::plan::{Costs, Goal, Move, Route};

use super::RouteStrategy;
use crate::frontier::after;
use ltlc_compiler::plan::{Mode, Subgoal};

/// How many later goals a policy is told of.
const AHEAD: usize = 5;

impl RouteStrategy {
    pub(super) fn next_subgoal(
        &mut self,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<Subgoal, OverBudget> {
        let Some(route) = self.route.clone() else { return self.way_out(letter, costs) };
        let next = self.graph.get(route.next()).clone();
        if !self.graph.inputs.is_empty() && !next.needs_inputs && !next.is_open(letter, costs) {
            return self.way_out(letter, costs);
        }
        let alphabet = self.graph.alphabet_mut();
        let allowed = match route.stutter.steps {
            0 => alphabet.or(next.waiting, next.guard),
            _ => route.stutter.allowed,
        };
        let arrival = alphabet.and(allowed, next.guard);

        let until = self.awaited(&route, &next, letter)?;
        Ok(if next.needs_inputs || !until.is_empty() {
            let goal = Goal { avoid: self.graph.avoid(allowed)?, ..Goal::default() };
            Subgoal { until, ..subgoal(Mode::Wait, goal) }
        } else if route.stutter.steps == 0 {
            self.travelling(&route, &next, letter)
        } else if arrival != allowed && self.contains(arrival, &next.letter) {
            // The steps that must pass leave the robot free to set out.
            let goal = Arc::new(self.graph.goal(arrival, &next.letter, allowed)?);
            Subgoal { goal, ..self.travelling(&route, &next, letter) }
        } else {
            subgoal(Mode::Hold, self.graph.goal(allowed, letter, allowed)?)
        })
    }

    /// The inputs that the next move needs or, for a robot with nothing to do, that would give it
    /// something.
    fn awaited(
        &mut self,
        route: &Route,
        next: &Move,
        letter: &Letter,
    ) -> Result<Vec<Cube>, OverBudget> {
        if next.needs_inputs {
            let cubes = self.graph.input_cubes(next.guard)?;
            // A rule between an input and a place can leave the input unsaid.
            let is_other =
                |&&input: &&LabelId| letter.contains(input) != next.letter.contains(input);
            let other = |&label| Literal { label, holds: next.letter.contains(label) };
            let change = self.graph.inputs.iter().filter(is_other).map(other).collect();
            return Ok(if cubes.iter().any(|cube| cube.contains(letter)) {
                vec![change]
            } else {
                cubes
            });
        }
        let is_idle =
            route.is_at_rest() && next.goal.names_no_place() && next.goal.reach.contains(letter);
        if self.graph.inputs.is_empty() || !is_idle {
            return Ok(Vec::new());
        }
        let alphabet = self.graph.alphabet_mut();
        let resting = alphabet.of_cube(&next.goal.reach);
        let disturbed = alphabet.minus(resting, next.guard);
        let mut cubes = self.graph.input_cubes(disturbed)?;
        cubes.retain(|cube| !cube.contains(letter));
        Ok(cubes)
    }

    fn travelling(&self, route: &Route, next: &Move, letter: &Letter) -> Subgoal {
        let ends = route.cycle.len() == 1;
        let later = route.for_ever().take(if ends { route.prefix.len() + 1 } else { usize::MAX });
        let later = later.skip(1).take(AHEAD).map(|id| self.graph.get(id));
        let mut ahead: Vec<_> = later
            .take_while(|later| !later.needs_inputs && *later.goal != Goal::default())
            .map(|later| later.goal.clone())
            .collect();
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

    /// With no route that can be waited for: the change that the very next step needs, as when a
    /// door shuts on the robot; failing that, to stay out of trouble.
    fn way_out(&mut self, letter: &Letter, costs: &mut dyn Costs) -> Result<Subgoal, OverBudget> {
        let states = self.frontier.states().iter();
        let guards: Vec<_> = states.map(|&state| self.graph.viable(state)).collect();
        let viable = self.graph.alphabet_mut().or_all(guards);
        if !self.contains(viable, letter)
            && let Some(escape) = self.escape(viable, letter, costs)?
        {
            return Ok(Subgoal { is_urgent: true, ..subgoal(Mode::Reach, escape) });
        }
        Ok(subgoal(Mode::Stuck, self.graph.goal(viable, letter, viable)?))
    }

    /// The cheapest way to make the next letter `viable` that leaves a route.
    fn escape(
        &mut self,
        viable: Guard,
        letter: &Letter,
        costs: &mut dyn Costs,
    ) -> Result<Option<Goal>, OverBudget> {
        let scope = self.graph.scope_of(letter);
        let mut escapes = Vec::new();
        for cube in self.graph.cover(viable)?.iter() {
            let alphabet = self.graph.alphabet_mut();
            let (way, all) = (alphabet.of_cube(cube), alphabet.all());
            let at_once = alphabet.and(way, scope);
            let Some(escape) = alphabet.pick(at_once) else { continue };
            let then = after(&mut self.graph, self.frontier.states(), &escape)?;
            if self.graph.route(&then, &escape, costs)?.is_some() {
                let goal = self.graph.goal(viable, &escape, all)?;
                escapes.push((costs.cost(None, &goal).unwrap_or(f64::INFINITY), goal));
            }
        }
        Ok(escapes.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, goal)| goal))
    }
}

fn subgoal(mode: Mode, goal: Goal) -> Subgoal {
    let stay = matches!(mode, Mode::Hold | Mode::Stuck);
    Subgoal { mode, goal: Arc::new(goal), stay, ..Subgoal::default() }
}
