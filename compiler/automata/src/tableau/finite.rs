//! The tableau under the reading of LTL on finite traces (De Giacomo and Vardi, 2013).
//!
//! The circuits are the same. A term leaves *pending* whatever cannot do without a next step, `X`
//! and deadlines among them, so a trace may end on a term that leaves nothing pending.

use ltlc_logic::alphabet::{Alphabet, Guard, Letter, Rules};
use ltlc_logic::budget::{Budget, OverBudget};
use ltlc_logic::formula::{FormulaId, Formulas};
use ltlc_logic::ids::IdSet;
use rustc_hash::FxHashMap;

use super::terms::{Term, Terms, product, sum};
use super::unfolding::{Mode, Unfolding};
use super::{StateId, Tableau};
use crate::automaton::{Automaton, Builder, buchi_mark};

/// Follows finite traces a letter at a time, building only the states that they meet.
#[derive(Clone, Debug)]
pub struct FiniteTableau {
    tableau: Tableau,
}

/// All that matters about a trace so far. Traces with equal progress have the same future, so it
/// can be the key of a cache.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Progress {
    /// Sorted. The rest of the trace must satisfy one of them.
    states: Vec<StateId>,
    unmet: Vec<FormulaId>,
}

impl Progress {
    /// Whether the trace satisfies the formula if it ends here.
    pub fn is_satisfied(&self) -> bool {
        self.unmet.is_empty()
    }

    /// The fewest formulas that need more steps than the trace has had; `false` if the trace has
    /// already broken it.
    pub fn unmet(&self) -> &[FormulaId] {
        &self.unmet
    }
}

impl FiniteTableau {
    /// As [`Tableau::new`].
    pub fn new(formulas: Formulas, rules: &Rules, budget: Budget) -> Self {
        let mut tableau = Tableau::new(formulas, rules, budget);
        tableau.unfolding.mode = Mode::Finite;
        Self { tableau }
    }

    /// The store, with the formulas that the tableau has added to it.
    pub fn formulas(&self) -> &Formulas {
        self.tableau.formulas()
    }

    /// The progress of the trace with no step, which satisfies nothing.
    pub fn start(&mut self, formula: FormulaId) -> Result<Progress, OverBudget> {
        Ok(Progress { states: vec![self.tableau.state_of(&[formula])?], unmet: vec![formula] })
    }

    /// Whether the trace satisfies the formula now, or can with more letters. The search is cached.
    pub fn can_succeed(&mut self, progress: &Progress) -> Result<bool, OverBudget> {
        let can = |found: bool, &state| Ok(found || self.tableau.is_live(state)?);
        progress.states.iter().try_fold(progress.is_satisfied(), can)
    }

    /// The progress after one more letter, which must obey the rules.
    pub fn step(&mut self, progress: &Progress, letter: &Letter) -> Result<Progress, OverBudget> {
        self.tableau.begin();
        let each = progress.states.iter().map(|&state| self.tableau.terms_on(state, letter));
        let each = each.collect::<Result<Vec<_>, _>>()?;
        let terms = sum(&mut self.tableau.unfolding.alphabet, &each)?;
        let states = terms.iter().map(|term| self.tableau.state_of_set(&term.next));
        let mut states = states.collect::<Result<Vec<_>, _>>()?;
        states.sort_unstable();
        states.dedup();
        let unmet = match terms.iter().map(|term| &term.pending).min_by_key(|set| set.len()) {
            Some(set) => self.tableau.unfolding.obligations.formulas(set),
            None => vec![FormulaId::FALSE],
        };
        Ok(Progress { states, unmet })
    }
}

/// A complete deterministic automaton for a formula, in which a trace is accepted if its last edge
/// is accepting. Gives the store and the alphabet back.
///
/// Each obligation is made deterministic by itself, by leaving a choice between terms as one
/// disjunction for the next step. The product of such parts is deterministic as it stands.
pub(crate) fn finite_automaton(
    formulas: Formulas,
    alphabet: Alphabet,
    formula: FormulaId,
) -> Result<(Automaton, Formulas, Alphabet), OverBudget> {
    let mut unfolding = Unfolding::new(formulas, alphabet, Mode::Finite);
    let mut determinized: FxHashMap<usize, (Terms, Guard)> = FxHashMap::default();
    let [initial, sink] = [formula, FormulaId::FALSE].map(|id| unfolding.state_of(id));
    let mut builder = Builder::new(initial);
    while let Some(state) = builder.next_state(&mut unfolding.alphabet)? {
        let (mut parts, mut domains) = (Vec::new(), Vec::new());
        for obligation in state.iter() {
            let (terms, domain) = match determinized.get(&obligation) {
                Some(known) => known.clone(),
                None => {
                    let new = determinize(&mut unfolding, obligation)?;
                    determinized.entry(obligation).or_insert(new).clone()
                }
            };
            parts.push(terms);
            domains.push(domain);
        }
        for term in product(&mut unfolding.alphabet, &parts)?.iter() {
            builder.edge(
                term.guard,
                unfolding.essential(&term.next),
                buchi_mark(term.pending.is_empty()),
            );
        }
        let viable = unfolding.alphabet.and_all(domains);
        builder.edge(unfolding.alphabet.not(viable), sink.clone(), buchi_mark(false));
    }
    Ok((builder.finish(), unfolding.formulas, unfolding.alphabet))
}

/// Terms of an obligation that share no letter, and the letters that have one.
fn determinize(unfolding: &mut Unfolding, obligation: usize) -> Result<(Terms, Guard), OverBudget> {
    let terms = unfolding.terms_meeting(&[unfolding.obligations.formula(obligation)], &[])?;
    let mut result = Vec::new();
    for (guard, chosen) in
        unfolding.alphabet.cells(terms.iter().map(|term| term.guard).enumerate().collect())?
    {
        unfolding.alphabet.meter().spend(chosen.len() * (32 + chosen.len()))?;
        let chosen: Vec<_> = chosen.iter().map(|index| &terms[index]).collect();
        let is_outdone = |term: &Term| {
            chosen.iter().any(|other| other.next != term.next && other.next.is_subset(&term.next))
        };
        let mut choices = Vec::new();
        for term in chosen.iter().filter(|term| !is_outdone(term)) {
            let state = unfolding.essential(&term.next);
            choices.push(unfolding.formulas.and(unfolding.obligations.formulas(&state)));
        }
        let choice = unfolding.formulas.or(choices);
        let may_end = chosen.iter().any(|term| term.pending.is_empty());
        let pending = if may_end { IdSet::EMPTY } else { IdSet::single(obligation) };
        result.push(Term {
            guard,
            next: unfolding.obligations.closed(&mut unfolding.formulas, choice),
            pending,
        });
    }
    let domain = unfolding.alphabet.or_all(result.iter().map(|term| term.guard));
    Ok((Terms::new(result), domain))
}
