//! Where a run stands with one formula, under either reading of a log: as the beginning of an
//! endless run, or as a whole finite one.

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::{FormulaId, Formulas, Node};
use ltlc_compiler::plan::Solo;
use ltlc_compiler::tableau::{FiniteTableau, Progress, StateId, Tableau};

use crate::frontier::after;
use crate::memo::{Memo, Shared};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Position {
    Endless(Vec<StateId>),
    Finite(Progress),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Standing {
    position: Position,
    /// Whether the formula can still come true.
    pub is_alive: bool,
    /// The fewest things that it waits for, sorted.
    pub debts: Vec<FormulaId>,
}

#[derive(Clone, Debug)]
enum Reading {
    Endless(Tableau),
    Finite(FiniteTableau),
}

/// Follows any number of formulas of one task.
#[derive(Clone, Debug)]
pub(super) struct Follower {
    reading: Reading,
    memo: Memo<Standing>,
}

impl Follower {
    pub fn new(solo: &Solo, is_finite: bool) -> Follower {
        let reading = match is_finite {
            true => Reading::Finite(solo.finite_tableau()),
            false => Reading::Endless(solo.tableau()),
        };
        Follower { reading, memo: Memo::default() }
    }

    pub fn formulas(&self) -> &Formulas {
        match &self.reading {
            Reading::Endless(tableau) => tableau.formulas(),
            Reading::Finite(tableau) => tableau.formulas(),
        }
    }

    /// The standing of `formula` before any step.
    pub fn start(&mut self, formula: FormulaId) -> Result<Shared<Standing>, OverBudget> {
        let position = match &mut self.reading {
            Reading::Endless(tableau) => Position::Endless(vec![tableau.state(formula)?]),
            Reading::Finite(tableau) => Position::Finite(tableau.start(formula)?),
        };
        Ok(self.memo.share(Standing { position, is_alive: true, debts: Vec::new() }))
    }

    /// Reads a letter, and says whether the standing has changed.
    pub fn advance(
        &mut self,
        standing: &mut Shared<Standing>,
        letter: &Letter,
    ) -> Result<bool, OverBudget> {
        self.memo.advance(standing, letter, |standing| {
            match (&mut self.reading, &standing.position) {
                (Reading::Endless(tableau), Position::Endless(states)) => {
                    let (debts, states) =
                        (debts(tableau, states, letter)?, after(tableau, states, letter)?);
                    Ok(Standing {
                        is_alive: !states.is_empty(),
                        position: Position::Endless(states),
                        debts,
                    })
                }
                (Reading::Finite(tableau), Position::Finite(progress)) => {
                    let progress = tableau.step(progress, letter)?;
                    let is_alive = tableau.can_succeed(&progress)?;
                    let debts = if is_alive { progress.unmet().to_vec() } else { Vec::new() };
                    Ok(Standing { position: Position::Finite(progress), is_alive, debts })
                }
                _ => unreachable!("a follower is given only its own standings"),
            }
        })
    }

    /// Whether the formulas with these standings can all still come true together. A finite run is
    /// given the benefit of the doubt only if they all hold now.
    pub fn are_compatible<'a>(
        &mut self,
        mut standings: impl Iterator<Item = &'a Standing>,
    ) -> Result<bool, OverBudget> {
        let Reading::Endless(tableau) = &mut self.reading else {
            return Ok(standings.all(|standing| standing.is_alive && standing.debts.is_empty()));
        };
        let mut all = Vec::new();
        for standing in standings {
            let Position::Endless(states) = &standing.position else { continue };
            let ways: Vec<_> =
                states.iter().map(|&state| tableau.obligations(state).to_vec()).collect();
            let formulas = tableau.formulas_mut();
            let ways: Vec<_> = ways.into_iter().map(|way| formulas.and(way)).collect();
            all.push(formulas.or(ways));
        }
        let together = tableau.state_of(&all)?;
        tableau.is_live(together)
    }
}

/// What is put off by the way of reading `letter` that puts off least: eventualities, deadlines,
/// and whatever is due at a fixed later step.
fn debts(
    tableau: &mut Tableau,
    states: &[StateId],
    letter: &Letter,
) -> Result<Vec<FormulaId>, OverBudget> {
    let mut fewest: Option<Vec<FormulaId>> = None;
    for &state in states {
        for step in tableau.step(state, letter)? {
            let formulas = tableau.formulas();
            let is_due = |&part: &FormulaId| {
                formulas.is_boolean(part)
                    || matches!(
                        formulas.node(part),
                        Node::Within(..) | Node::Next(..) | Node::Eventually(_) | Node::Until(..)
                    )
            };
            let mut debts = step.pending;
            debts.extend(tableau.obligations(step.target).iter().copied().filter(is_due));
            debts.sort_unstable();
            debts.dedup();
            if fewest.as_ref().is_none_or(|fewest| debts.len() < fewest.len())
                && tableau.is_live(step.target)?
            {
                fewest = Some(debts);
            }
        }
    }
    Ok(fewest.unwrap_or_default())
}
