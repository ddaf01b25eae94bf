//! Picks subgoals by following one committed run of the automaton.
//!
//! Steering by all the states that the automaton can be in would park a patrol at its last goal.
//! So the steering keeps to one route, and swaps it only when the run leaves it, when a goal is out
//! of reach, when the inputs change, or for a cheaper one that has no more subgoals left.

use std::sync::Arc;

use ltlc_compiler::alphabet::{Cube, Guard, Letter};
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::{FormulaId, LabelId};
use ltlc_compiler::plan::{Costs, Goal, MoveId, Route, Subgoals};
use serde::Serialize;

use crate::frontier::{Frontier, after};

/// How many later goals a policy is told of.
const AHEAD: usize = 5;

/// What kind of thing the robot is asked to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Keep out of `avoid` until `reach` holds.
    Reach,
    /// Keep `reach` true.
    Hold,
    /// Keep out of `avoid` until the inputs change.
    Wait,
    /// Nothing more: the spec is satisfied.
    Done,
    /// There is no route from here. Keeping out of `avoid` at least makes nothing worse.
    #[default]
    Stuck,
}

/// What the robot is to do now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subgoal {
    /// What kind of thing.
    pub mode: Mode,
    /// What to reach and what to avoid.
    pub goal: Arc<Goal>,
    /// Whether it will have to stay there, and so should arrive slowly.
    pub stay: bool,
    /// Whether `reach` has to hold at the very next step, because the world has left no time.
    pub is_urgent: bool,
    /// The goals that come next, as far as they are planned.
    pub ahead: Vec<Arc<Goal>>,
    /// In [`Mode::Wait`], the inputs that are waited for.
    pub until: Vec<Cube>,
}

#[derive(Clone, Debug)]
pub(crate) struct Steering {
    graph: Subgoals,
    frontier: Frontier,
    /// The labels that the spec speaks of.
    relevant: Vec<LabelId>,
    letter: Option<Letter>,
    /// What is left of the route, with its cycle turned so that the next move of it is first.
    route: Option<Route>,
    /// The eventualities that no move has seen to for a round.
    owed: Vec<FormulaId>,
    /// The moves made on the cycle in this lap, and whether the labels have changed in it.
    lap: (usize, bool),
    pub laps: u64,
    pub subgoal: Subgoal,
}

impl Steering {
    pub fn new(mut graph: Subgoals, formula: FormulaId) -> Result<Steering, OverBudget> {
        let start = graph.start(formula)?;
        Ok(Steering {
            frontier: Frontier::new(&mut graph.tableau, start)?,
            relevant: graph.tableau.formulas().labels_in(formula),
            graph,
            letter: None,
            route: None,
            owed: Vec::new(),
            lap: (0, false),
            laps: 0,
            subgoal: Subgoal::default(),
        })
    }

    /// The subgoals that are left before the next lap is done, if there is a route.
    pub fn subgoals_left(&self) -> Option<usize> {
        self.route.as_ref().map(|route| route.prefix.len() + route.cycle.len() - self.lap.0)
    }

    fn contains(&self, guard: Guard, letter: &Letter) -> bool {
        self.graph.tableau.alphabet().contains(guard, letter)
    }

    pub fn observe(&mut self, letter: &Letter, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        let moved = self.frontier.advance(&mut self.graph.tableau, letter)?;
        let last = self.letter.replace(letter.clone());
        let differs = |&label: &LabelId| {
            last.as_ref().is_none_or(|last| last.contains(label) != letter.contains(label))
        };
        let is_input = |label: &&LabelId| self.graph.inputs.binary_search(label).is_ok();
        let changed = last.is_none() || self.relevant.iter().any(differs);
        let inputs_changed = changed && self.relevant.iter().filter(is_input).any(differs);
        self.lap.1 |= changed;

        match self.follow(letter) {
            Followed::Waited if !changed => return Ok(()),
            Followed::Lost if !changed && !moved && self.subgoal.mode == Mode::Stuck => {
                return Ok(());
            }
            Followed::Lost if !inputs_changed => {
                self.laps = 0;
                self.choose_again(letter, costs)?;
            }
            _ if inputs_changed => self.choose_again(letter, costs)?,
            followed if changed && self.lap.0 == 0 && self.laps == 0 => {
                self.look_again(letter, followed == Followed::Moved, costs)?;
            }
            _ => {}
        }
        self.announce(letter, costs)
    }

    /// Chooses another route if this one has gone out of reach, or if there was none.
    pub fn reconsider(&mut self, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        let Some(letter) = self.letter.clone() else { return Ok(()) };
        let has_waiting = |route: &Route| {
            route.prefix.iter().chain(&route.cycle).any(|&id| self.graph.get(id).needs_inputs)
        };
        match &self.route {
            Some(route)
                if !has_waiting(route) && self.graph.price(route, &letter, costs).is_some() =>
            {
                Ok(())
            }
            _ => self.replan(costs),
        }
    }

    /// Chooses the route afresh.
    pub fn replan(&mut self, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        let Some(letter) = self.letter.clone() else { return Ok(()) };
        self.choose_again(&letter, costs)?;
        self.announce(&letter, costs)
    }

    /// Takes the committed run one step on.
    fn follow(&mut self, letter: &Letter) -> Followed {
        let Some(mut route) = self.route.take() else { return Followed::Lost };
        let next = self.graph.get(*route.prefix.first().unwrap_or(&route.cycle[0]));
        let was_off_cycle = self.lap.0 == 0;
        let followed = match route.settling.steps {
            1.. if self.contains(route.settling.allowed, letter) => {
                route.settling.steps -= 1;
                Followed::Settled
            }
            0 if self.contains(next.guard, letter)
                && route.prefix.is_empty()
                && route.cycle.len() == 1
                && next.postponed.is_empty() =>
            {
                self.owed.clear();
                Followed::Waited
            }
            0 if self.contains(next.guard, letter) => {
                route.settling = next.settling;
                match self.owed.is_empty() {
                    true => self.owed = next.postponed.to_vec(),
                    false => self.owed.retain(|debt| next.postponed.contains(debt)),
                }
                if route.prefix.is_empty() {
                    self.go_round(&mut route);
                } else {
                    route.prefix.remove(0);
                    self.join_cycle(&mut route, letter);
                }
                Followed::Moved
            }
            0 if self.contains(next.waiting, letter) => {
                if (self.lap.0, self.laps) == (0, 0) {
                    self.join_cycle(&mut route, letter);
                }
                if self.lap.0 == 1 && was_off_cycle { Followed::Moved } else { Followed::Waited }
            }
            _ => return Followed::Lost,
        };
        self.route = Some(route);
        followed
    }

    fn go_round(&mut self, route: &mut Route) {
        route.cycle.rotate_left(1);
        self.lap.0 += 1;
        if self.lap.0 == route.cycle.len() {
            self.laps += u64::from(self.lap.1 && route.cycle.len() > 1);
            self.lap = (0, false);
        }
    }

    /// On coming to the cycle, counts the goal of it that the robot is already in.
    fn join_cycle(&mut self, route: &mut Route, letter: &Letter) {
        self.lap = (0, false);
        if let ([], &[_, .., last]) = (&route.prefix[..], &route.cycle[..]) {
            // Moves that leave the automaton where it is can as well be made later.
            let mut loops = route.cycle.iter().take_while(|&&id| self.graph.is_loop(id));
            if let Some(met) = loops.position(|&id| self.contains(self.graph.get(id).guard, letter))
            {
                route.cycle.rotate_left(met);
                self.go_round(route);
            } else if self.contains(self.graph.get(last).guard, letter) {
                self.lap.0 = 1;
            }
        }
    }

    fn reaches(&self, moves: &[MoveId]) -> Vec<Cube> {
        moves.iter().map(|&id| self.graph.get(id).goal.reach.clone()).collect()
    }

    /// Commits to the best route from all the states that the automaton can be in. The count of
    /// laps goes on if it only takes up the old cycle where that was left.
    fn choose_again(&mut self, letter: &Letter, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        let old = self.route.take();
        if self.graph.inputs.is_empty() {
            self.owed.clear();
        }
        let mut new = self.graph.route(self.frontier.states(), letter, &self.owed, costs)?;
        if new.is_none() && !self.graph.inputs.is_empty() {
            new = self.graph.route(self.frontier.states(), letter, &[], &mut Hopeful(costs))?;
        }
        let Some(mut new) = new else {
            (self.lap, self.laps) = ((0, false), 0);
            return Ok(());
        };
        let is_same = |old: &Route| {
            old.prefix.is_empty()
                && new.prefix.is_empty()
                && self.reaches(&old.cycle) == self.reaches(&new.cycle)
        };
        if !old.as_ref().is_some_and(is_same) {
            self.laps = 0;
            self.join_cycle(&mut new, letter);
        }
        self.route = Some(new);
        Ok(())
    }

    /// Swaps the route for a cheaper one. Only a robot that has just met a subgoal is given one
    /// with as many left, so that no sequence of labels can keep it from finishing.
    fn look_again(
        &mut self,
        letter: &Letter,
        has_moved: bool,
        costs: &mut dyn Costs,
    ) -> Result<(), OverBudget> {
        let Some(old) =
            self.route.as_ref().filter(|old| !old.prefix.is_empty() || old.cycle.len() > 1)
        else {
            return Ok(());
        };
        let owed = if self.graph.inputs.is_empty() { &[][..] } else { &self.owed };
        let Some(mut new) = self.graph.route(self.frontier.states(), letter, owed, costs)? else {
            return Ok(());
        };
        let is_shorter = new.prefix.len() < old.prefix.len() + usize::from(has_moved);
        let prices = (self.graph.price(&new, letter, costs), self.graph.price(old, letter, costs));
        let is_cheaper = match prices {
            (Some(new), Some(old)) => is_shorter && new.beats(old),
            (new, _) => new.is_some(),
        };
        if is_cheaper {
            self.join_cycle(&mut new, letter);
            self.route = Some(new);
        }
        Ok(())
    }

    /// Works out the subgoal from the route.
    fn announce(&mut self, letter: &Letter, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        let is_open = |route: &Route| {
            let next = self.graph.get(*route.prefix.first().unwrap_or(&route.cycle[0]));
            self.graph.inputs.is_empty()
                || next.needs_inputs
                || costs.cost(None, &next.goal).is_some()
        };
        let Some(route) = self.route.clone().filter(is_open) else {
            self.subgoal = self.way_out(letter, costs)?;
            return Ok(());
        };
        let rests = route.cycle.len() == 1 && self.graph.get(route.cycle[0]).postponed.is_empty();
        let rounds = if rests { 1 } else { AHEAD + 1 };
        let mut moves = route
            .prefix
            .iter()
            .chain(route.cycle.iter().cycle().take(rounds))
            .map(|&id| self.graph.get(id));
        let next = moves.next().expect("a cycle has a move").clone();
        let ahead: Vec<_> = moves
            .take(AHEAD)
            .take_while(|later| !later.needs_inputs && *later.goal != Goal::default())
            .collect();
        let is_last = rests && route.prefix.is_empty();
        let ends_here = rests
            && route.prefix.len() == 1
            && ahead.first().is_some_and(|rest| rest.goal.reach.contains(&next.letter));
        let mut subgoal = Subgoal {
            mode: if is_last && next.goal.reach.contains(letter) {
                Mode::Hold
            } else {
                Mode::Reach
            },
            goal: next.goal.clone(),
            stay: is_last || ends_here || next.settling.steps > 0,
            ahead: ahead
                .into_iter()
                .filter(|_| !ends_here)
                .map(|later| later.goal.clone())
                .collect(),
            ..Subgoal::default()
        };

        let scope = self.graph.scope_of(letter);
        let alphabet = self.graph.tableau.alphabet_mut();
        let allowed = if route.settling.steps > 0 {
            route.settling.allowed
        } else {
            alphabet.or(next.waiting, next.guard)
        };
        let (open, news) = (alphabet.and(allowed, next.guard), alphabet.not(next.guard));
        let news = alphabet.minus(news, scope);
        if next.needs_inputs {
            subgoal.until = self.graph.input_cubes(next.guard)?;
        } else if is_last && next.goal.reach.literals().is_empty() && !news.is_empty() {
            let news = self.graph.tableau.alphabet_mut().not(next.guard);
            subgoal.until = self.graph.input_cubes(news)?;
            subgoal.until.retain(|cube| !cube.contains(letter));
        }
        if next.needs_inputs || !subgoal.until.is_empty() {
            let avoid = self.graph.goal(allowed, letter, allowed)?.avoid;
            subgoal = Subgoal {
                mode: Mode::Wait,
                goal: Arc::new(Goal { avoid, ..Goal::default() }),
                until: subgoal.until,
                ..Subgoal::default()
            };
        } else if route.settling.steps > 0 && open != allowed && self.contains(open, &next.letter) {
            subgoal.goal = Arc::new(self.graph.goal(open, &next.letter, allowed)?);
        } else if route.settling.steps > 0 {
            let goal = Arc::new(self.graph.goal(allowed, letter, allowed)?);
            subgoal = Subgoal { mode: Mode::Hold, goal, stay: true, ..Subgoal::default() };
        }
        self.subgoal = subgoal;
        Ok(())
    }

    /// With no route that can be waited for: the change that the very next step needs, as when a
    /// door shuts on the robot; failing that, to stay out of trouble.
    fn way_out(&mut self, letter: &Letter, costs: &mut dyn Costs) -> Result<Subgoal, OverBudget> {
        let states = self.frontier.states().to_vec();
        let scope = self.graph.scope_of(letter);
        let guards: Vec<_> = states.iter().map(|&state| self.graph.tableau.viable(state)).collect();
        let alphabet = self.graph.tableau.alphabet_mut();
        let (viable, all) = (alphabet.or_all(guards), alphabet.all());
        let at_once = alphabet.and(viable, scope);
        if !alphabet.contains(viable, letter)
            && let Some(escape) = alphabet.pick(at_once)
        {
            let then = after(&mut self.graph.tableau, &states, &escape)?;
            if self.graph.route(&then, &escape, &[], costs)?.is_some() {
                let goal = Arc::new(self.graph.goal(viable, &escape, all)?);
                return Ok(Subgoal {
                    mode: Mode::Reach,
                    goal,
                    is_urgent: true,
                    ..Subgoal::default()
                });
            }
        }
        let goal = Arc::new(self.graph.goal(viable, letter, viable)?);
        Ok(Subgoal { mode: Mode::Stuck, goal, stay: true, ..Subgoal::default() })
    }
}

/// In a world with inputs, what is out of reach now may not stay so. These costs only put it last,
/// so that a robot behind a shut door still does what else it can.
struct Hopeful<'a>(&'a mut dyn Costs);

impl Costs for Hopeful<'_> {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        self.0.cost(after, goal).or(Some(if after.is_some() { 5e6 } else { 1e7 }))
    }
}

/// What a step did to the committed run.
#[derive(Clone, Copy, PartialEq)]
enum Followed {
    Waited,
    /// It took one of the steps that must pass after a move.
    Settled,
    Moved,
    /// The run cannot take this letter, or there was no run.
    Lost,
}
