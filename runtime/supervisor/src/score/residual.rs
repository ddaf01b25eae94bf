//! What is left of a formula after some steps: formula progression (Bacchus and Kabanza 2000).
//!
//! Unlike a tableau's state, a residual speaks only of the formula's own subformulas, and drops none
//! as implied: after a step without `a`, `G F a` leaves `F a` as well as itself.

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::{FormulaId, Formulas, Node};
use rustc_hash::FxHashMap;

/// The most alternatives of one residual.
const MAX_TERMS: usize = 4096;

/// A subformula that has to hold from the next step on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Obligation {
    pub formula: FormulaId,
    /// What is left of its bound, if it has one.
    pub steps: u32,
}

impl Obligation {
    /// The formula with all of its bound.
    pub fn whole(formulas: &Formulas, formula: FormulaId) -> Obligation {
        let steps = match *formulas.node(formula) {
            Node::Next(n, _) | Node::WeakNext(n, _) => n,
            Node::Within(n, _) | Node::Throughout(n, _) => n,
            _ => 0,
        };
        Obligation { formula, steps }
    }

    fn implies(self, other: Obligation, formulas: &Formulas) -> bool {
        self.formula == other.formula
            && match formulas.node(self.formula) {
                Node::Within(..) => self.steps <= other.steps,
                Node::Throughout(..) => self.steps >= other.steps,
                _ => self.steps == other.steps,
            }
    }
}

/// A conjunction, sorted.
type Term = Vec<Obligation>;

/// A disjunction of terms, sorted, none of which implies another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Residual(Vec<Term>);

impl Residual {
    pub fn of(obligation: Obligation) -> Residual {
        Residual(vec![vec![obligation]])
    }

    fn constant(truth: bool) -> Residual {
        Residual(Vec::from_iter(truth.then(Vec::new)))
    }

    pub fn is_false(&self) -> bool {
        self.0.is_empty()
    }

    pub fn obligations(&self) -> impl Iterator<Item = Obligation> {
        self.0.iter().flatten().copied()
    }

    /// Its truth in 64 cases at once, given that of each obligation.
    pub fn truth(&self, of: impl Fn(Obligation) -> u64) -> u64 {
        let all = |term: &Term| term.iter().fold(u64::MAX, |all, &part| all & of(part));
        self.0.iter().fold(0, |any, term| any | all(term))
    }

    /// What is left after one more step.
    pub fn after(&self, formulas: &Formulas, letter: &Letter) -> Result<Residual, OverBudget> {
        let mut step = Step { formulas, letter, done: FxHashMap::default() };
        let mut ways = Vec::new();
        for term in &self.0 {
            let parts = term.iter().map(|&part| step.progress(part)).collect::<Result<_, _>>()?;
            ways.push(step.all(parts)?);
        }
        Ok(step.any(ways))
    }
}

struct Step<'a> {
    formulas: &'a Formulas,
    letter: &'a Letter,
    done: FxHashMap<FormulaId, Residual>,
}

impl Step<'_> {
    fn now(&mut self, formula: FormulaId) -> Result<Residual, OverBudget> {
        if let Some(known) = self.done.get(&formula) {
            return Ok(known.clone());
        }
        let whole = Obligation::whole(self.formulas, formula);
        let residual = stacker::maybe_grow(64 << 10, 1 << 20, || self.progress(whole))?;
        self.done.insert(formula, residual.clone());
        Ok(residual)
    }

    fn progress(&mut self, obligation: Obligation) -> Result<Residual, OverBudget> {
        use Node::*;
        let Obligation { formula, steps } = obligation;
        let later = || Residual::of(Obligation { formula, steps: steps.saturating_sub(1) });
        let node = self.formulas.node(formula);
        match *node {
            True | False => Ok(Residual::constant(*node == True)),
            Label(label) => Ok(Residual::constant(self.letter.contains(label))),
            NotLabel(label) => Ok(Residual::constant(!self.letter.contains(label))),
            And(_) | Or(_) => {
                let parts = node.operands().map(|a| self.now(a)).collect::<Result<_, _>>()?;
                if matches!(node, And(_)) { self.all(parts) } else { Ok(self.any(parts)) }
            }
            Iff(a, b) | Xor(a, b) => {
                let b = if matches!(node, Iff(..)) { b } else { !b };
                let (with, without) = (self.now(b)?, self.now(!b)?);
                let cases = vec![self.both(a, with)?, self.both(!a, without)?];
                Ok(self.any(cases))
            }
            Next(_, a) | WeakNext(_, a) | Within(_, a) | Throughout(_, a) if steps == 0 => {
                self.now(a)
            }
            Next(..) | WeakNext(..) => Ok(later()),
            Eventually(a) | Within(_, a) => self.either(a, later()),
            Always(a) | Throughout(_, a) => self.both(a, later()),
            Until(a, b) | WeakUntil(a, b) => {
                let waiting = self.both(a, later())?;
                self.either(b, waiting)
            }
            Release(a, b) | StrongRelease(a, b) => {
                let released = self.either(a, later())?;
                self.both(b, released)
            }
        }
    }

    fn both(&mut self, formula: FormulaId, other: Residual) -> Result<Residual, OverBudget> {
        let now = self.now(formula)?;
        self.all(vec![now, other])
    }

    fn either(&mut self, formula: FormulaId, other: Residual) -> Result<Residual, OverBudget> {
        let now = self.now(formula)?;
        Ok(self.any(vec![now, other]))
    }

    fn any(&self, parts: Vec<Residual>) -> Residual {
        self.weakest(parts.into_iter().flat_map(|part| part.0))
    }

    fn all(&self, mut parts: Vec<Residual>) -> Result<Residual, OverBudget> {
        let forced = parts.extract_if(.., |part| part.0.len() == 1).flat_map(|part| part.0);
        let forced = Residual(vec![self.strictest(forced.flatten().collect())]);
        parts.sort_by_key(|part| part.0.len());
        parts.iter().try_fold(forced, |all, part| {
            if all.0.len() * part.0.len() > MAX_TERMS {
                return Err(OverBudget::Work);
            }
            let pairs = all.0.iter().flat_map(|a| part.0.iter().map(move |b| [&a[..], b].concat()));
            Ok(self.weakest(pairs.map(|term| self.strictest(term))))
        })
    }

    /// The term without the obligations that another of them implies.
    fn strictest(&self, mut term: Term) -> Term {
        term.sort_unstable();
        term.dedup_by(|next, kept| {
            if next.implies(*kept, self.formulas) {
                *kept = *next;
            }
            kept.implies(*next, self.formulas)
        });
        term
    }

    /// The terms that imply no other.
    fn weakest(&self, terms: impl Iterator<Item = Term>) -> Residual {
        let implies = |strong: &Term, weak: &Term| {
            weak.iter().all(|&part| {
                let from = strong.partition_point(|own| own.formula < part.formula);
                let mut alike = strong[from..].iter().take_while(|own| own.formula == part.formula);
                alike.any(|own| own.implies(part, self.formulas))
            })
        };
        let mut kept: Vec<Term> = Vec::new();
        for term in terms {
            if !kept.iter().any(|old| implies(&term, old)) {
                kept.retain(|old| !implies(old, &term));
                kept.push(term);
            }
        }
        kept.sort_unstable();
        Residual(kept)
    }
}
