//! Where the run stands with each clause by itself: that tells which of them a subgoal serves, and
//! what is left to do after a violation.

use ltlc_compiler::alphabet::{Cube, Letter};
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::FormulaId;
use ltlc_compiler::plan::{Clause, SubgoalGraph};
use ltlc_compiler::tableau::{StateId, Transitions};
use rustc_hash::FxHashMap;

use crate::frontier::{Frontier, after};

#[derive(Clone, Debug)]
pub(super) struct Clauses {
    each: Vec<Followed>,
    /// Whether another step like the last would change none of them.
    is_still: bool,
    /// Those that are served at each letter that has come up since any of them moved.
    served: FxHashMap<Letter, Vec<usize>>,
}

#[derive(Clone, Debug)]
struct Followed {
    frontier: Frontier,
    labels: Letter,
    /// Those of its labels on which it is known to stay as it is.
    still_on: Option<Letter>,
}

impl Clauses {
    pub fn new(graph: &mut SubgoalGraph, clauses: &[Clause]) -> Result<Clauses, OverBudget> {
        let follow = |clause: &Clause| {
            let start = graph.start(clause.formula)?;
            let labels = graph.formulas().labels_in(clause.formula).into_iter().collect();
            Ok(Followed { frontier: Frontier::new(graph, start)?, labels, still_on: None })
        };
        let each = clauses.iter().map(follow).collect::<Result<_, _>>()?;
        Ok(Clauses { each, is_still: false, served: FxHashMap::default() })
    }

    /// Reads a letter, which `is_new` unless it is as the last. Says whether any clause has moved.
    pub fn advance(
        &mut self,
        graph: &mut SubgoalGraph,
        letter: &Letter,
        is_new: bool,
    ) -> Result<bool, OverBudget> {
        if is_new || !self.is_still {
            self.is_still = true;
            for clause in &mut self.each {
                let own = Some(letter.only(&clause.labels));
                if clause.still_on != own {
                    let moved = clause.frontier.advance_leniently(graph, letter)?;
                    clause.still_on = own.filter(|_| !moved);
                    self.is_still &= !moved;
                }
            }
        }
        if !self.is_still {
            self.served.clear();
        }
        Ok(!self.is_still)
    }

    /// The states of the whole spec, with what each clause has broken written off.
    pub fn joined(&self, graph: &mut SubgoalGraph) -> Result<Vec<StateId>, OverBudget> {
        graph.joined(self.each.iter().map(|clause| clause.frontier.states()))
    }

    /// The clauses of which a robot at `letter` fulfils an eventuality that it would not on open
    /// floor. If there are none, those that it takes a step on or that need it there, as `!a W b` and
    /// `G b` do at `b`.
    pub fn served_at(
        &mut self,
        graph: &mut SubgoalGraph,
        letter: &Letter,
    ) -> Result<Vec<usize>, OverBudget> {
        if let Some(known) = self.served.get(letter) {
            return Ok(known.clone());
        }
        let (floor, mut fulfilling, mut enabling) = (Letter::new(), Vec::new(), Vec::new());
        for (index, Followed { frontier, labels, .. }) in self.each.iter().enumerate() {
            if !letter.is_empty() && letter.only(labels).is_empty() {
                continue;
            }
            let states = frontier.states();
            let there = fulfilled(graph, states, letter)?;
            let anyway =
                if letter.is_empty() { Vec::new() } else { fulfilled(graph, states, &floor)? };
            if there.iter().any(|eventuality| !anyway.contains(eventuality)) {
                fulfilling.push(index);
            } else if fulfilling.is_empty()
                && (after(graph, states, letter)? != states
                    || after(graph, states, &floor)?.is_empty())
            {
                enabling.push(index);
            }
        }
        let served = if fulfilling.is_empty() { enabling } else { fulfilling };
        Ok(self.served.entry(letter.clone()).or_insert(served).clone())
    }

    /// A clause that speaks of `goal`; one with something pending, if there is one.
    pub fn wanting(&self, graph: &SubgoalGraph, goal: &Cube) -> Option<usize> {
        let speaks =
            |clause: &Followed| goal.literals().iter().any(|it| clause.labels.contains(it.label));
        let pending =
            self.each.iter().position(|clause| speaks(clause) && clause.is_pending(graph));
        pending.or_else(|| self.each.iter().position(speaks))
    }

    /// The first clause that has something pending.
    pub fn first_pending(&self, graph: &SubgoalGraph) -> Option<usize> {
        self.each.iter().position(|clause| clause.is_pending(graph))
    }
}

impl Followed {
    fn is_pending(&self, graph: &SubgoalGraph) -> bool {
        self.frontier.states().iter().all(|&state| !graph.eventualities(state).is_empty())
    }
}

/// The eventualities of `states` that `letter` can fulfil.
fn fulfilled(
    graph: &mut SubgoalGraph,
    states: &[StateId],
    letter: &Letter,
) -> Result<Vec<FormulaId>, OverBudget> {
    let mut all = Vec::new();
    for &state in states {
        let steps = graph.step(state, letter)?;
        let is_met = |it: &FormulaId| steps.iter().any(|step| !step.pending.contains(it));
        all.extend(graph.eventualities(state).into_iter().filter(is_met));
    }
    Ok(all)
}
