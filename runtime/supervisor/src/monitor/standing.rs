//! Where a run stands with one formula, under either reading of a log: as the beginning of an
//! endless run, or as a whole finite one.
//!
//! A finite log is followed under both. No log that ends satisfies `G (on -> X on)` once `on` has
//! held, but the robot has done nothing wrong at that step. So the formula counts as alive for as
//! long as any way of going on satisfies it, and what is left to the log's end is blamed on that.

use indexmap::IndexSet;
use ltlc_compiler::alphabet::{Lasso, Letter};
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::{FormulaId, Formulas, Node};
use ltlc_compiler::plan::Solo;
use ltlc_compiler::tableau::{FiniteTableau, Progress, StateId, Tableau};

use crate::frontier::after;
use crate::memo::{Memo, Shared};

/// The most letters, and the most steps with them, that are tried in search of an ending.
const MAX_TRIED: usize = 256;

/// Something that a formula waits for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pending {
    pub formula: FormulaId,
    /// The positions, among those of the step before, of the ones that it comes of.
    pub origins: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Standing {
    /// The live states of the endless reading.
    states: Vec<StateId>,
    progress: Option<Progress>,
    /// Whether the formula can still come true, and whether it can in a log that ends.
    pub is_alive: bool,
    pub can_end: bool,
    /// Whether the last step, repeated for ever, satisfies the formula, if that is kept.
    pub holds: Option<bool>,
    /// The least that it waits for, if that is kept.
    pending: Option<Vec<Pending>>,
}

impl Standing {
    pub fn pending(&self) -> &[Pending] {
        self.pending.as_deref().unwrap_or_default()
    }

    /// Whether a finite log that ends here satisfies the formula.
    pub fn may_end(&self) -> bool {
        self.progress.as_ref().is_some_and(Progress::is_satisfied)
    }
}

/// Follows any number of formulas of one task.
#[derive(Clone, Debug)]
pub(crate) struct Follower {
    endless: Tableau,
    finite: Option<FiniteTableau>,
    memo: Memo<Standing>,
    /// The first different letters of a finite log.
    letters: IndexSet<Letter>,
}

impl Follower {
    pub fn new(solo: &Solo, is_finite: bool) -> Follower {
        let finite = is_finite.then(|| solo.finite_tableau());
        Follower {
            endless: solo.tableau(),
            finite,
            memo: Memo::default(),
            letters: IndexSet::new(),
        }
    }

    pub fn formulas(&self) -> &Formulas {
        self.endless.formulas()
    }

    /// How many states its automaton has so far.
    pub fn state_count(&self) -> usize {
        self.endless.state_count()
    }

    /// The standing of `formula` before any step.
    pub fn start(&mut self, formula: FormulaId) -> Result<Shared<Standing>, OverBudget> {
        let standing = self.unread(formula)?;
        Ok(self.memo.share(standing))
    }

    /// The same, for a standing that says what it waits for.
    pub fn start_with_pending(
        &mut self,
        formula: FormulaId,
    ) -> Result<Shared<Standing>, OverBudget> {
        let standing = Standing { pending: Some(Vec::new()), ..self.unread(formula)? };
        Ok(self.memo.share(standing))
    }

    /// The same, but not alive if no run satisfies `formula`. With `tells_holds`, it keeps
    /// [`Standing::holds`].
    pub fn start_live(
        &mut self,
        formula: FormulaId,
        tells_holds: bool,
    ) -> Result<Shared<Standing>, OverBudget> {
        let unread = self.unread(formula)?;
        let (is_alive, holds) =
            (self.endless.is_live(unread.states[0])?, tells_holds.then_some(false));
        Ok(self.memo.share(Standing { is_alive, holds, ..unread }))
    }

    /// The obligations of all the states of `standing`.
    pub fn obligations(&self, standing: &Standing) -> impl Iterator<Item = FormulaId> {
        standing.states.iter().flat_map(|&state| self.endless.obligations(state)).copied()
    }

    /// The standing of `!formula`. A finite log satisfies `formula` once no ending can undo that.
    pub fn start_negation(&mut self, formula: FormulaId) -> Result<Shared<Standing>, OverBudget> {
        let mut standing = self.unread(!formula)?;
        standing.states.retain(|_| self.finite.is_none());
        Ok(self.memo.share(standing))
    }

    fn unread(&mut self, formula: FormulaId) -> Result<Standing, OverBudget> {
        Ok(Standing {
            states: vec![self.endless.state(formula)?],
            progress: self.finite.as_mut().map(|finite| finite.start(formula)).transpose()?,
            is_alive: true,
            can_end: self.finite.is_some(),
            holds: None,
            pending: None,
        })
    }

    /// Reads a letter, and says whether the standing has changed.
    pub fn advance(
        &mut self,
        standing: &mut Shared<Standing>,
        letter: &Letter,
    ) -> Result<bool, OverBudget> {
        let Follower { endless, finite, memo, letters } = self;
        let step = |old: &Standing| {
            let (mut progress, mut can_end) = (None, false);
            if let Some((finite, old)) = finite.as_mut().zip(old.progress.as_ref()) {
                let new = progress.insert(finite.step(old, letter)?);
                can_end = finite.can_succeed(new)?;
                if letters.len() < MAX_TRIED {
                    letters.insert(letter.clone());
                }
            }
            let pending =
                old.pending.as_ref().map(|owed| pending_after(endless, &old.states, owed, letter));
            let (pending, states) = (pending.transpose()?, after(endless, &old.states, letter)?);
            Ok(Standing {
                is_alive: can_end || !states.is_empty(),
                holds: old.holds.map(|_| holds(endless, &states, letter)),
                states,
                progress,
                can_end,
                pending,
            })
        };
        memo.advance(standing, letter, step)
    }

    /// Whether more steps, with only letters that the log has had, can bring it to an end that
    /// satisfies the formula. `None` if a short search does not tell.
    pub fn can_end_as_before(&mut self, standing: &Standing) -> Option<bool> {
        let (finite, mut tried) = (self.finite.as_mut()?, 0);
        let mut reached = IndexSet::from([standing.progress.clone()?]);
        while let Some(progress) = reached.get_index(tried).cloned() {
            tried += 1;
            if progress.is_satisfied() {
                return Some(true);
            } else if tried * self.letters.len() > MAX_TRIED {
                return None;
            }
            for letter in &self.letters {
                reached.insert(finite.step(&progress, letter).ok()?);
            }
        }
        Some(false)
    }

    /// Whether the formulas with these standings can all still come true together.
    pub fn are_compatible<'a>(
        &mut self,
        standings: impl Iterator<Item = &'a Standing> + Clone,
    ) -> Result<bool, OverBudget> {
        if self.finite.is_some() && standings.clone().all(Standing::may_end) {
            return Ok(true);
        }
        let (tableau, mut all) = (&mut self.endless, Vec::new());
        for Standing { states, .. } in standings {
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

/// Whether one of `states` accepts `letter` repeated for ever.
fn holds(tableau: &Tableau, states: &[StateId], letter: &Letter) -> bool {
    let for_ever = Lasso { prefix: Vec::new(), cycle: vec![letter.clone()] };
    let is_met = |&obligation| tableau.formulas().holds_on(obligation, &for_ever);
    states.iter().any(|&state| tableau.obligations(state).iter().all(is_met))
}

/// What `states` wait for after `letter`, and which of the things `owed` before it each comes of.
fn pending_after(
    tableau: &mut Tableau,
    states: &[StateId],
    owed: &[Pending],
    letter: &Letter,
) -> Result<Vec<Pending>, OverBudget> {
    let mut pending = Vec::new();
    for (target, left) in ways(tableau, states, letter)? {
        if tableau.is_live(target)? {
            pending
                .extend(left.into_iter().map(|formula| Pending { formula, origins: Vec::new() }));
            break;
        }
    }
    if pending.is_empty() {
        return Ok(pending);
    }
    // Each of the old ones is read by itself. `F (a & F b)` leaves `F b` at an `a`. `F[0,9] a` leaves
    // nothing, so any deadline that the same `a` sets is a new one.
    let mut given_up = Vec::new();
    for (origin, old) in owed.iter().enumerate() {
        let alone = tableau.state_of(&[old.formula])?;
        let ways = ways(tableau, &[alone], letter)?;
        if ways.first().is_some_and(|(_, left)| left.is_empty()) {
            continue;
        }
        let is_left =
            |item: &&mut Pending| ways.iter().any(|(_, left)| left.contains(&item.formula));
        if pending.iter_mut().filter(is_left).map(|item| item.origins.push(origin)).count() == 0 {
            given_up.push(origin);
        }
    }
    // Under `F[0,2] b | F c`, what is owed once the deadline has passed is as old as the deadline.
    for item in pending.iter_mut().filter(|item| item.origins.is_empty()) {
        item.origins.clone_from(&given_up);
    }
    Ok(pending)
}

/// Each way of reading `letter`, and what it puts off: eventualities, deadlines, and whatever is
/// due at a fixed later step. The way that leaves the least comes first.
fn ways(
    tableau: &mut Tableau,
    states: &[StateId],
    letter: &Letter,
) -> Result<Vec<(StateId, Vec<FormulaId>)>, OverBudget> {
    let mut ways = Vec::new();
    for &state in states {
        for step in tableau.step(state, letter)? {
            let formulas = tableau.formulas();
            let is_pending = |&part: &FormulaId| {
                formulas.is_boolean(part)
                    || matches!(
                        formulas.node(part),
                        Node::Within(..) | Node::Next(..) | Node::Eventually(_) | Node::Until(..)
                    )
            };
            let mut left = step.pending;
            left.extend(tableau.obligations(step.target).iter().copied().filter(is_pending));
            left.sort_unstable();
            left.dedup();
            ways.push((step.target, left));
        }
    }
    // What is left of a formula has fewer parts than the formula.
    ways.sort_by_cached_key(|(_, left)| tableau.formulas().subformulas(left.iter().copied()).len());
    Ok(ways)
}
