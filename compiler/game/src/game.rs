//! A mission's game, with the solutions that have been asked for.

use std::sync::Arc;

use ltlc_logic::alphabet::diagram::Diagram;
use ltlc_logic::budget::{Budget, OverBudget};
use rustc_hash::FxHashMap;

use crate::arena::Arena;
use crate::mission::Mission;
use crate::solve::{Outlook, Region, Terms};
use crate::symbolic::{Symbolic, Valuation};

/// Past this many solutions all are forgotten, so that a long run takes bounded memory.
const MAX_SOLUTIONS: usize = 400;

/// The game between a robot and the inputs of a [`Mission`]. Cloning one is cheap.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) arena: Arc<Arena>,
    /// The arena before any solution.
    unsolved: Arc<Arena>,
    solutions: FxHashMap<Terms, Result<Arc<Region>, OverBudget>>,
    satisfiable: Option<Result<Diagram, OverBudget>>,
}

/// A region to play in.
#[derive(Clone, Debug)]
pub(crate) struct Solution {
    pub terms: Terms,
    pub region: Arc<Region>,
}

impl Game {
    /// Builds an automaton for each rule. The budget is for that, and again for each solution.
    pub fn new(mission: &Mission, budget: Budget) -> Result<Game, OverBudget> {
        let arena = Arc::new(Arena::new(mission, budget)?);
        Ok(Game {
            unsolved: arena.clone(),
            arena,
            solutions: FxHashMap::default(),
            satisfiable: None,
        })
    }

    /// Terms under which just these rules count.
    pub(crate) fn terms(rules: Vec<bool>, outlook: Outlook) -> Terms {
        Terms { kept: rules.clone(), required: rules, outlook }
    }

    pub(crate) fn every_rule(&self) -> Vec<bool> {
        vec![true; self.arena.priorities.len()]
    }

    /// Works on a copy of the arena, which takes its place only if the budget has held.
    pub(crate) fn compute<T>(
        &mut self,
        work: impl FnOnce(&mut Arena) -> Result<T, OverBudget>,
    ) -> Result<T, OverBudget> {
        let mut arena = Arena::clone(&self.arena);
        arena.diagrams.meter.restart();
        let result = work(&mut arena)?;
        arena.check()?;
        self.arena = Arc::new(arena);
        Ok(result)
    }

    /// The positions from which some run satisfies every rule.
    pub(crate) fn satisfiable(&mut self) -> Result<Diagram, OverBudget> {
        let rules = self.every_rule();
        let positions =
            self.satisfiable.unwrap_or_else(|| self.compute(|arena| arena.satisfiable(&rules)));
        *self.satisfiable.insert(positions)
    }

    pub(crate) fn region(&mut self, terms: &Terms) -> Result<Arc<Region>, OverBudget> {
        if !self.solutions.contains_key(terms) {
            let region = self.compute(|arena| arena.solve(terms)).map(Arc::new);
            self.solutions.insert(terms.clone(), region);
        }
        self.solutions[terms].clone()
    }

    /// The best that can be done from where `is_in` says the robot is: to win; failing that, to keep
    /// as many rules as can be kept, and as many objectives within reach. Where two rules conflict,
    /// that of lower priority gives way, or else the later one.
    pub(crate) fn best(
        &mut self,
        is_in: impl Fn(&Arena, &Region) -> bool,
    ) -> Result<Solution, OverBudget> {
        if self.solutions.len() > MAX_SOLUTIONS {
            (self.arena, self.solutions, self.satisfiable) =
                (self.unsolved.clone(), FxHashMap::default(), None);
        }
        let mut terms = Game::terms(self.every_rule(), Outlook::Certain);
        let mut order: Vec<_> = (0..terms.kept.len()).collect();
        order.sort_by_key(|&rule| std::cmp::Reverse(self.arena.priorities[rule]));
        let mut will_do =
            |terms: &Terms| self.region(terms).is_ok_and(|region| is_in(&self.arena, &region));
        if !will_do(&terms) {
            terms = Game::terms(vec![false; order.len()], Outlook::Hopeful);
            extend(&mut terms, |terms| &mut terms.kept, &order, &mut will_do);
            extend(&mut terms, |terms| &mut terms.required, &order, &mut will_do);
            if terms.required.contains(&false) {
                terms.outlook = Outlook::Opportunistic;
            }
        }
        Ok(Solution { region: self.region(&terms)?, terms })
    }

    /// The same, for a position.
    pub(crate) fn best_at(&mut self, values: &Valuation) -> Result<Solution, OverBudget> {
        self.best(|arena, region| arena.diagrams.holds(region.positions, values))
    }
}

/// Adds to one list of `terms` each of `rules` that it can take, the first ones first.
fn extend(
    terms: &mut Terms,
    list: fn(&mut Terms) -> &mut Vec<bool>,
    rules: &[usize],
    will_do: &mut impl FnMut(&Terms) -> bool,
) {
    rules.iter().for_each(|&rule| list(terms)[rule] = true);
    if !will_do(terms) {
        rules.iter().for_each(|&rule| list(terms)[rule] = false);
        if rules.len() > 1 {
            let (first, last) = rules.split_at(rules.len() / 2);
            extend(terms, list, first, will_do);
            extend(terms, list, last, will_do);
        }
    }
}
