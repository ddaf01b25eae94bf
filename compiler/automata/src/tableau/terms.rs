//! The ways to meet a formula's demands in one step, and their algebra.
//!
//! A list of terms is kept *pruned*: on no letter does it offer a term if it also offers one that
//! leaves less to do. That loses no run, and makes the automaton as deterministic as comparing
//! sets can make it (Gastin and Oddoux, "Fast LTL to Büchi automata translation", 2001).

use std::sync::Arc;

use ltlc_logic::alphabet::{Alphabet, Guard};
use ltlc_logic::budget::OverBudget;
use ltlc_logic::ids::IdSet;

/// The work that one term is charged, for its time and its memory.
const WORK_PER_TERM: usize = 12;

/// On a letter of `guard`, it is enough that `next` holds from the next step on.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub guard: Guard,
    /// A closed set of obligations.
    pub next: IdSet,
    /// The eventualities in `next` that this step could have fulfilled, and does not.
    pub pending: IdSet,
}

/// A pruned list of terms.
pub(crate) type Terms = Arc<Vec<Term>>;

impl Term {
    /// A term that leaves nothing to do.
    pub fn test(guard: Guard) -> Self {
        Self { guard, next: IdSet::EMPTY, pending: IdSet::EMPTY }
    }

    pub fn burden(&self) -> usize {
        self.next.len() + self.pending.len()
    }

    fn asks_no_more_than(&self, other: &Self) -> bool {
        self.next.is_subset(&other.next) && self.pending.is_subset(&other.pending)
    }
}

/// The terms of a disjunction.
pub(super) fn sum(alphabet: &mut Alphabet, operands: &[Terms]) -> Result<Terms, OverBudget> {
    let mut terms: Vec<Term> = Vec::new();
    for operand in operands {
        // Each operand is pruned already, so only terms of different operands are compared.
        let earlier = terms.len();
        for new in operand.iter() {
            alphabet.meter().spend(WORK_PER_TERM + earlier * new.next.cost() / 4)?;
            let (mut guard, mut twin) = (new.guard, None);
            for (index, old) in terms[..earlier].iter_mut().enumerate() {
                match (old.asks_no_more_than(new), new.asks_no_more_than(old)) {
                    (true, true) => twin = Some(index),
                    (true, false) => guard = alphabet.minus(guard, old.guard),
                    (false, true) => old.guard = alphabet.minus(old.guard, new.guard),
                    (false, false) => {}
                }
            }
            match twin {
                Some(index) => terms[index].guard = alphabet.or(terms[index].guard, guard),
                None => terms.push(Term { guard, ..new.clone() }),
            }
        }
        terms.retain(|term| !term.guard.is_empty());
    }
    Ok(Arc::new(terms))
}

/// The terms of a conjunction.
///
/// The product of pruned lists that share no obligation is pruned already. So operands are first
/// multiplied within clusters that do share some, while they are short, and the long product of
/// the clusters needs no comparisons.
pub(super) fn product(alphabet: &mut Alphabet, operands: &[Terms]) -> Result<Terms, OverBudget> {
    if let [only] = operands {
        return Ok(only.clone());
    }
    let forced = || operands.iter().filter(|terms| terms.len() == 1).map(|terms| &terms[0]);
    let forced = Term {
        guard: alphabet.and_all(forced().map(|term| term.guard)),
        next: IdSet::union_of(forced().map(|term| &term.next)),
        pending: IdSet::union_of(forced().map(|term| &term.pending)),
    };
    alphabet.meter().spend(operands.len() + forced.next.cost())?;
    if forced.guard.is_empty() || operands.iter().any(|terms| terms.is_empty()) {
        return Ok(Terms::default());
    }

    let mut clusters: Vec<(IdSet, Terms)> = Vec::new();
    for operand in operands.iter().filter(|terms| terms.len() > 1) {
        let mut terms = operand.clone();
        let mut touched = IdSet::union_of(terms.iter().map(|term| &term.next));
        alphabet.meter().spend(clusters.len() + touched.cost())?;
        if touched.intersects(&forced.next) {
            terms = multiply_and_prune(alphabet, &terms, std::slice::from_ref(&forced))?;
        }
        while let Some(index) = clusters.iter().position(|(other, _)| touched.intersects(other)) {
            let (other, others) = clusters.remove(index);
            terms = multiply_and_prune(alphabet, &terms, &others)?;
            touched = touched.union(&other);
        }
        clusters.push((touched, terms));
    }
    let mut factors: Vec<&[Term]> = clusters.iter().map(|(_, terms)| &terms[..]).collect();
    factors.insert(0, std::slice::from_ref(&forced));
    factors.sort_by_key(|terms| terms.iter().map(|term| alphabet.height(term.guard)).max());
    let all = factors[1..]
        .iter()
        .try_fold(factors[0].to_vec(), |all, terms| multiply(alphabet, &all, terms));
    Ok(Arc::new(all?))
}

fn multiply(
    alphabet: &mut Alphabet,
    left: &[Term],
    right: &[Term],
) -> Result<Vec<Term>, OverBudget> {
    let mut terms = Vec::with_capacity(left.len().max(right.len()));
    for a in left {
        let before = terms.len();
        for b in right {
            let guard = alphabet.and(a.guard, b.guard);
            if !guard.is_empty() {
                let (next, pending) = (a.next.union(&b.next), a.pending.union(&b.pending));
                terms.push(Term { guard, next, pending });
            }
        }
        let made = terms[before..].iter().map(|term| WORK_PER_TERM + 2 * term.next.cost());
        alphabet.meter().spend(right.len() + made.sum::<usize>())?;
    }
    Ok(terms)
}

fn multiply_and_prune(
    alphabet: &mut Alphabet,
    left: &[Term],
    right: &[Term],
) -> Result<Terms, OverBudget> {
    let mut terms = multiply(alphabet, left, right)?;
    // A term can only make way for a lighter one, and twins end up side by side.
    terms.sort_unstable_by(|a, b| {
        (a.burden(), &a.next, &a.pending).cmp(&(b.burden(), &b.next, &b.pending))
    });
    let mut kept: Vec<Term> = Vec::with_capacity(terms.len());
    let mut terms = terms.into_iter().peekable();
    while let Some(mut term) = terms.next() {
        while let Some(twin) = terms.next_if(|twin| twin.asks_no_more_than(&term)) {
            term.guard = alphabet.or(term.guard, twin.guard);
        }
        alphabet.meter().spend(kept.len() * term.next.cost() / 4)?;
        for lighter in &kept {
            if lighter.asks_no_more_than(&term) {
                term.guard = alphabet.minus(term.guard, lighter.guard);
            }
        }
        if !term.guard.is_empty() {
            kept.push(term);
        }
    }
    Ok(Arc::new(kept))
}
