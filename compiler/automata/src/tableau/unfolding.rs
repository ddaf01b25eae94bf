//! One step of a formula's meaning: what must hold now, and what is left for later.
//!
//! The expansion laws, such as `a U b = b | a & X (a U b)`, turn each formula into a small monotone
//! circuit over tests of the present letter and demands on the next step. Evaluating the circuit
//! with sets of letters gives a state's edges, and with one letter its successors.

use ltlc_logic::alphabet::{Alphabet, Guard, Letter};
use ltlc_logic::budget::{OverBudget, recurse};
use ltlc_logic::formula::{FormulaId, Formulas, Node};
use ltlc_logic::ids::{IdSet, typed_id};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::obligations::{Obligations, conjuncts};
use super::terms::{Term, Terms, product, sum};

typed_id! {
    pub(super) struct GateId;
}

#[derive(Clone, Debug)]
pub(super) enum Gate {
    /// The present letter is in this set.
    Test(Guard),
    /// Something is left for later. The guard leaves out only letters on which that is needless.
    Defer(Term),
    All(SmallVec<[GateId; 4]>),
    Any(SmallVec<[GateId; 4]>),
}

/// What the circuits are for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mode {
    /// A [`Tableau`](super::Tableau), whose edges name every goal that is open.
    OnDemand,
    /// A whole automaton. A patrol such as `G F a & G F b` waits a step once it is brought up,
    /// which changes nothing, and leaves it to a state to unfold as it sees fit.
    Whole,
    /// Finite traces.
    Finite,
}

/// The circuits of all formulas met so far.
#[derive(Clone, Debug)]
pub(super) struct Unfolding {
    pub formulas: Formulas,
    pub alphabet: Alphabet,
    pub obligations: Obligations,
    pub mode: Mode,
    /// The state that each closed set stands for.
    essentials: FxHashMap<IdSet, IdSet>,
    gates: Vec<Gate>,
    of_formula: FxHashMap<FormulaId, GateId>,
    terms: Vec<Option<Terms>>,
}

impl Unfolding {
    pub fn new(formulas: Formulas, alphabet: Alphabet, mode: Mode) -> Self {
        Self {
            mode,
            essentials: FxHashMap::default(),
            formulas,
            alphabet,
            obligations: Obligations::default(),
            gates: Vec::new(),
            of_formula: FxHashMap::default(),
            terms: Vec::new(),
        }
    }

    /// The set of obligations that is a formula's state.
    pub fn state_of(&mut self, formula: FormulaId) -> IdSet {
        let closed = self.obligations.closed(&mut self.formulas, formula);
        self.essential(&closed)
    }

    /// The set of obligations that is the state of a closed set.
    pub fn essential(&mut self, closed: &IdSet) -> IdSet {
        if let Some(known) = self.essentials.get(closed) {
            return known.clone();
        }
        self.alphabet.meter().count(24 + 4 * closed.len());
        let essential = self.obligations.essential(&self.formulas, closed);
        self.essentials.insert(closed.clone(), essential.clone());
        essential
    }

    pub fn gate(&self, id: GateId) -> &Gate {
        &self.gates[id.index()]
    }

    /// The circuit of each obligation in a set.
    pub fn unfold_all(&mut self, set: &IdSet) -> SmallVec<[GateId; 4]> {
        set.iter().map(|index| self.unfold(self.obligations.formula(index))).collect()
    }

    fn unfold(&mut self, id: FormulaId) -> GateId {
        if let Some(&gate) = self.of_formula.get(&id) {
            return gate;
        }
        let gate = recurse(|| self.apply_law(id));
        self.of_formula.insert(id, gate);
        gate
    }

    fn apply_law(&mut self, id: FormulaId) -> GateId {
        use Node::*;
        if self.formulas.is_boolean(id) {
            let guard = self.alphabet.of_formula(&self.formulas, id);
            return self.add(Gate::Test(guard));
        }
        let parts = conjuncts(&mut self.formulas, id);
        if parts != [id] {
            let parts = parts.into_iter().map(|part| self.operand(part)).collect();
            return self.add(Gate::All(parts));
        }
        let node = self.formulas.node(id).clone();
        let later = match node {
            Or(operands) => {
                let operands = operands.iter().map(|&operand| self.operand(operand)).collect();
                return self.add(Gate::Any(operands));
            }
            Iff(..) | Xor(..) => {
                let cases = self.formulas.by_cases(id);
                return self.unfold(cases);
            }
            Next(steps, a) => self.formulas.next_n(steps - 1, a),
            WeakNext(steps, a) => !self.formulas.next_n(steps - 1, !a),
            Within(steps, a) => self.formulas.eventually_between(0, steps - 1, a),
            Throughout(steps, a) => self.formulas.always_between(0, steps - 1, a),
            _ => id,
        };
        let mut term = self.carrying(later);
        match node {
            Eventually(goal) | Until(_, goal) | StrongRelease(goal, _) => {
                term.pending = IdSet::single(self.obligations.index(&mut self.formulas, id));
                let now_or_never = self.trigger(goal);
                term.guard = self.alphabet.not(now_or_never);
            }
            Next(..) | Within(..) if self.mode == Mode::Finite => {
                term.pending = IdSet::single(self.obligations.index(&mut self.formulas, id));
            }
            _ => {}
        }
        let later = self.add(Gate::Defer(term));
        match node {
            Eventually(a) | Within(_, a) => self.join(Gate::Any, a, later),
            Always(a) | Throughout(_, a) => self.join(Gate::All, a, later),
            Until(a, b) | WeakUntil(a, b) => {
                let waiting = self.join(Gate::All, a, later);
                self.join(Gate::Any, b, waiting)
            }
            Release(a, b) | StrongRelease(a, b) => {
                let released = self.join(Gate::Any, a, later);
                self.join(Gate::All, b, released)
            }
            _ => later,
        }
    }

    fn operand(&mut self, id: FormulaId) -> GateId {
        let waits = self.mode == Mode::Whole
            && self.formulas.is_suspendable(id)
            && matches!(self.formulas.node(id), Node::Always(_) | Node::And(_));
        if !waits {
            return self.unfold(id);
        }
        let term = self.carrying(id);
        self.add(Gate::Defer(term))
    }

    /// The term that leaves a formula for the next step, on any letter.
    fn carrying(&mut self, later: FormulaId) -> Term {
        Term {
            next: self.obligations.closed(&mut self.formulas, later),
            ..Term::test(self.alphabet.all())
        }
    }

    /// The letters on which a goal holds now if it ever will. In `a & F b` that is `a`: waiting for
    /// another `a` cannot bring `b` closer.
    fn trigger(&mut self, goal: FormulaId) -> Guard {
        let mut trigger = self.alphabet.all();
        for part in self.formulas.conjuncts(goal) {
            let is_eventual = match self.mode {
                Mode::Finite => matches!(self.formulas.node(part), Node::Eventually(_)),
                _ => self.formulas.is_eventual(part),
            };
            if self.formulas.is_boolean(part) {
                let guard = self.alphabet.of_formula(&self.formulas, part);
                trigger = self.alphabet.and(trigger, guard);
            } else if !is_eventual {
                return Guard::NONE;
            }
        }
        trigger
    }

    fn join(
        &mut self,
        kind: fn(SmallVec<[GateId; 4]>) -> Gate,
        now: FormulaId,
        other: GateId,
    ) -> GateId {
        let now = self.operand(now);
        self.add(kind(SmallVec::from_slice(&[now, other])))
    }

    fn add(&mut self, gate: Gate) -> GateId {
        self.alphabet.meter().count(32);
        self.gates.push(gate);
        self.terms.push(None);
        GateId::new(self.gates.len() - 1)
    }

    /// The terms, over all letters, that meet the formulas in `now` and hand `folded` on as it is.
    pub fn terms_meeting(
        &mut self,
        now: &[FormulaId],
        folded: &[FormulaId],
    ) -> Result<Terms, OverBudget> {
        let mut parts = Vec::with_capacity(now.len() + 1);
        if !folded.is_empty() {
            let all = self.formulas.and(folded.iter().copied());
            parts.push(Terms::new(vec![self.carrying(all)]));
        }
        for &id in now {
            let gate = self.unfold(id);
            parts.push(self.terms(gate)?);
        }
        product(&mut self.alphabet, &parts)
    }

    fn terms(&mut self, id: GateId) -> Result<Terms, OverBudget> {
        if let Some(terms) = &self.terms[id.index()] {
            return Ok(terms.clone());
        }
        let terms = self.evaluate(id, |_, guard| guard, |this, operand| this.terms(operand))?;
        self.terms[id.index()] = Some(terms.clone());
        Ok(terms)
    }

    /// The terms of a circuit for one letter. Their guards mean nothing.
    pub fn terms_on(
        &mut self,
        id: GateId,
        letter: &Letter,
        done: &mut FxHashMap<GateId, Terms>,
    ) -> Result<Terms, OverBudget> {
        if let Some(terms) = done.get(&id) {
            return Ok(terms.clone());
        }
        let decide = |alphabet: &Alphabet, guard| {
            if alphabet.contains(guard, letter) { alphabet.all() } else { Guard::NONE }
        };
        let terms =
            self.evaluate(id, decide, |this, operand| this.terms_on(operand, letter, done))?;
        done.insert(id, terms.clone());
        Ok(terms)
    }

    fn evaluate(
        &mut self,
        id: GateId,
        read: impl Fn(&Alphabet, Guard) -> Guard,
        mut of_operand: impl FnMut(&mut Self, GateId) -> Result<Terms, OverBudget>,
    ) -> Result<Terms, OverBudget> {
        self.alphabet.meter().spend(16)?;
        let mut term = match self.gate(id).clone() {
            Gate::Test(guard) => Term::test(guard),
            Gate::Defer(term) => term,
            ref gate @ (Gate::All(ref operands) | Gate::Any(ref operands)) => {
                let operands: Result<SmallVec<[_; 4]>, _> =
                    recurse(|| operands.iter().map(|&operand| of_operand(self, operand)).collect());
                let combine = if matches!(gate, Gate::All(_)) { product } else { sum };
                return combine(&mut self.alphabet, &operands?);
            }
        };
        term.guard = read(&self.alphabet, term.guard);
        Ok(if term.guard.is_empty() { Terms::default() } else { Terms::new(vec![term]) })
    }
}
