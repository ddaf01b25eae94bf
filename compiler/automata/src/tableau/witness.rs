//! A short run that a state accepts, to show to a person.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use ltlc_logic::alphabet::{Lasso, Letter};
use ltlc_logic::budget::OverBudget;
use ltlc_logic::formula::FormulaId;
use ltlc_logic::ids::IdSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::liveness::{Aim, Found, Move};
use super::{StateId, Tableau};

/// How many formulas may be evaluated at how many steps, in all, to shorten one run.
const SHORTENING_EFFORT: usize = 2_000_000;

impl Tableau {
    /// A run that satisfies the state's obligations, if there is one. Unless the run is very long,
    /// no one step or label can be taken out of it.
    pub fn lasso(&mut self, state: StateId) -> Result<Option<Lasso>, OverBudget> {
        self.begin();
        let Some(found) = self.search(state, Aim::Witness)? else { return Ok(None) };
        let obligations = self.obligations(state).to_vec();
        let formula = self.formulas_mut().and(obligations);
        Ok(Some(self.shorten(trace(state, &found), formula)))
    }

    /// Tries small cuts until none leaves a run of the formula.
    fn shorten(&self, mut lasso: Lasso, formula: FormulaId) -> Lasso {
        let cost = self.formulas().subformulas([formula]).len() * (length(&lasso) + 8);
        let mut attempts = SHORTENING_EFFORT / cost;
        let mut improve = |lasso: &mut Lasso, edit: &dyn Fn(&mut Lasso)| {
            let Some(left) = attempts.checked_sub(1) else { return false };
            attempts = left;
            let mut candidate = lasso.clone();
            edit(&mut candidate);
            let is_better =
                self.is_run(&candidate) && self.formulas().holds_on(formula, &candidate);
            if is_better {
                *lasso = candidate;
            }
            is_better
        };
        loop {
            let mut improved =
                improve(&mut lasso, &|run| run.cycle = run.prefix.pop().into_iter().collect());
            for step in (0..length(&lasso)).rev() {
                improved |= improve(&mut lasso, &|run| remove_step(run, step));
            }
            for step in (0..length(&lasso)).rev() {
                for label in letter_at(&mut lasso, step).clone().labels() {
                    improved |= improve(&mut lasso, &|run| letter_at(run, step).remove(label));
                }
            }
            while !lasso.prefix.is_empty() && lasso.prefix.last() == lasso.cycle.last() {
                lasso.prefix.pop();
                lasso.cycle.rotate_right(1);
            }
            if !improved {
                return lasso;
            }
        }
    }

    fn is_run(&self, lasso: &Lasso) -> bool {
        let is_letter = |letter| self.alphabet().contains(self.alphabet().all(), letter);
        !lasso.cycle.is_empty() && lasso.prefix.iter().chain(&lasso.cycle).all(is_letter)
    }
}

fn length(lasso: &Lasso) -> usize {
    lasso.prefix.len() + lasso.cycle.len()
}

fn letter_at(lasso: &mut Lasso, step: usize) -> &mut Letter {
    match step.checked_sub(lasso.prefix.len()) {
        Some(in_cycle) => &mut lasso.cycle[in_cycle],
        None => &mut lasso.prefix[step],
    }
}

fn remove_step(lasso: &mut Lasso, step: usize) {
    match step.checked_sub(lasso.prefix.len()) {
        Some(in_cycle) => lasso.cycle.remove(in_cycle),
        None => lasso.prefix.remove(step),
    };
}

/// The shortest way that the search knows into the accepting component, and a way round it that
/// meets every eventuality.
fn trace(start: StateId, found: &Found) -> Lasso {
    let component: FxHashSet<_> = found.component.iter().copied().collect();
    let mut leaving: FxHashMap<StateId, Vec<&Move>> = FxHashMap::default();
    for step in &found.moves {
        if component.contains(&step.target) || !component.contains(&step.source) {
            leaving.entry(step.source).or_default().push(step);
        }
    }
    let prefix = if component.contains(&start) {
        Vec::new()
    } else {
        shortest_path(&leaving, start, |step| component.contains(&step.target))
    };
    let entry = prefix.last().map_or(start, |step| step.target);
    let mut cycle = shortest_path(&leaving, entry, |_| true);
    let mut pending = cycle[0].pending.clone();
    loop {
        let here = cycle[cycle.len() - 1].target;
        let path = match pending.is_empty() {
            true if here == entry => break,
            true => shortest_path(&leaving, here, |step| step.target == entry),
            false => shortest_path(&leaving, here, |step| !pending.is_subset(&step.pending)),
        };
        pending =
            path.iter().fold(pending, |pending: IdSet, step| pending.intersection(&step.pending));
        cycle.extend(path);
    }
    let letters = |path: Vec<&Move>| path.into_iter().map(|step| step.letter.clone()).collect();
    Lasso { prefix: letters(prefix), cycle: letters(cycle) }
}

/// The fewest moves from a state of which the last is wanted.
fn shortest_path<'a>(
    leaving: &FxHashMap<StateId, Vec<&'a Move>>,
    start: StateId,
    is_wanted: impl Fn(&Move) -> bool,
) -> Vec<&'a Move> {
    let mut reached_by = FxHashMap::from_iter([(start, None)]);
    let mut queue = VecDeque::from([start]);
    while let Some(state) = queue.pop_front() {
        for &step in leaving.get(&state).into_iter().flatten() {
            if is_wanted(step) {
                let mut path: Vec<_> =
                    std::iter::successors(Some(step), |step| reached_by[&step.source]).collect();
                path.reverse();
                return path;
            }
            if let Entry::Vacant(entry) = reached_by.entry(step.target) {
                entry.insert(Some(step));
                queue.push_back(step.target);
            }
        }
    }
    unreachable!("an accepting component is reachable, connected, and meets every eventuality")
}
