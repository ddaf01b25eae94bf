//! An automaton for LTL that is built only as far as anyone looks.
//!
//! A state is a set of obligations, and accepts exactly the runs that satisfy them all. An edge
//! says which eventualities it leaves pending, as `F a` is on a letter without `a`. A run is
//! accepted unless one of them is pending at every step from some point on: a generalized Büchi
//! automaton with acceptance on edges (Couvreur, "On-the-fly verification of linear temporal
//! logic", 1999).
//!
//! "Visit these 30 places" has 2³⁰ states, of which a run or a search meets about 30.

mod containment;
mod finite;
mod letters;
mod liveness;
mod obligations;
mod patrol;
mod terms;
mod unfolding;
mod whole;
mod witness;

use std::sync::Arc;

pub(crate) use finite::finite_automaton;
pub use finite::{FiniteTableau, Progress};
use ltlc_logic::alphabet::{Alphabet, Guard, Letter, Rules};
use ltlc_logic::budget::{Budget, Meter, OverBudget};
use ltlc_logic::formula::{FormulaId, Formulas};
use ltlc_logic::ids::{IdSet, typed_id};
use ltlc_logic::rewrite::simplify;
use rustc_hash::FxHashMap;
use terms::{Term, Terms, product};
use unfolding::{GateId, Mode, Unfolding};
pub use whole::Explorer;

/// A state with more obligations than this has what its circuits come to remembered, up to about
/// so many results in all.
const WIDE: usize = 16;
const MAX_REMEMBERED: usize = 1 << 19;

typed_id! {
    /// A state of a [`Tableau`].
    pub struct StateId;
}

/// A way out of a state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The letters on which it may be taken; never empty.
    pub guard: Guard,
    /// The state that holds what is left to do.
    pub target: StateId,
    /// The `F`, `U` and `M` formulas that it leaves unfulfilled, sorted. One with a Boolean goal
    /// stays pending only on letters that miss the goal.
    pub pending: Vec<FormulaId>,
}

/// Where one letter can lead: an [`Edge`] without its guard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Successor {
    /// As in [`Edge`].
    pub target: StateId,
    /// As in [`Edge`].
    pub pending: Vec<FormulaId>,
}

/// What it takes to follow a run, through a [`Tableau`] or through something that is built on one.
pub trait Transitions {
    /// As [`Tableau::step`].
    fn step(&mut self, state: StateId, letter: &Letter) -> Result<Vec<Successor>, OverBudget>;
    /// As [`Tableau::is_live`].
    fn is_live(&mut self, state: StateId) -> Result<bool, OverBudget>;
    /// As [`Tableau::asks_no_more`].
    fn asks_no_more(&self, state: StateId, other: StateId) -> bool;
}

impl Transitions for Tableau {
    fn step(&mut self, state: StateId, letter: &Letter) -> Result<Vec<Successor>, OverBudget> {
        Tableau::step(self, state, letter)
    }

    fn is_live(&mut self, state: StateId) -> Result<bool, OverBudget> {
        Tableau::is_live(self, state)
    }

    fn asks_no_more(&self, state: StateId, other: StateId) -> bool {
        Tableau::asks_no_more(self, state, other)
    }
}

/// The automaton of every formula in one store.
///
/// The budget's states are for the tableau's whole life, and its work is for each call. A call
/// that fails leaves the tableau usable, unless [`Alphabet::check`] fails too.
#[derive(Clone, Debug)]
pub struct Tableau {
    unfolding: Unfolding,
    states: Vec<State>,
    /// Every set of obligations met, closed or not, with its state.
    of_set: FxHashMap<IdSet, StateId>,
    /// Some recent sets of obligations that no run satisfies, and so no superset either.
    conflicts: Vec<IdSet>,
    /// What each circuit of a wide state has come to on each letter. Its neighbours have nearly
    /// the same circuits.
    on_letter: FxHashMap<Letter, FxHashMap<GateId, Terms>>,
}

#[derive(Clone, Debug)]
struct State {
    set: IdSet,
    obligations: Box<[FormulaId]>,
    edges: Option<Arc<[Edge]>>,
    live: Option<bool>,
}

impl Tableau {
    /// A tableau with no state yet, over the labels of the formulas that the store has now.
    pub fn new(formulas: Formulas, rules: &Rules, budget: Budget) -> Self {
        let alphabet = Alphabet::new(&formulas.labels_by_use(), rules, budget);
        Self::over(formulas, alphabet)
    }

    /// A tableau for the formulas of a store whose labels are all in this alphabet.
    pub fn over(formulas: Formulas, alphabet: Alphabet) -> Self {
        let unfolding = Unfolding::new(formulas, alphabet, Mode::OnDemand);
        Self {
            unfolding,
            states: Vec::new(),
            of_set: FxHashMap::default(),
            conflicts: Vec::new(),
            on_letter: FxHashMap::default(),
        }
    }

    /// The store, with the formulas that the tableau has added to it.
    pub fn formulas(&self) -> &Formulas {
        &self.unfolding.formulas
    }

    /// The store, to build more formulas over the same labels.
    pub fn formulas_mut(&mut self) -> &mut Formulas {
        &mut self.unfolding.formulas
    }

    /// The alphabet of the guards.
    pub fn alphabet(&self) -> &Alphabet {
        &self.unfolding.alphabet
    }

    /// The alphabet, to compute with guards. Like any other call, this starts a new count of work.
    pub fn alphabet_mut(&mut self) -> &mut Alphabet {
        self.begin();
        &mut self.unfolding.alphabet
    }

    /// The letters in which a Boolean formula is true.
    pub fn guard(&mut self, formula: FormulaId) -> Guard {
        self.begin();
        self.unfolding.alphabet.of_formula(&self.unfolding.formulas, formula)
    }

    /// How many states have been met. They are numbered from 0.
    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// A state that accepts the runs that satisfy a formula, which is simplified first.
    pub fn state(&mut self, formula: FormulaId) -> Result<StateId, OverBudget> {
        self.begin();
        let simple = simplify(&mut self.unfolding.formulas, &mut self.unfolding.alphabet, formula);
        self.state_of_formula(simple)
    }

    /// The state with these obligations, which are taken as they are.
    pub fn state_of(&mut self, obligations: &[FormulaId]) -> Result<StateId, OverBudget> {
        self.begin();
        let all = self.unfolding.formulas.and(obligations.iter().copied());
        self.state_of_formula(all)
    }

    /// What a run from this state must satisfy: sorted formulas, none of them a conjunction. With
    /// no obligation left, every run does.
    pub fn obligations(&self, state: StateId) -> &[FormulaId] {
        &self.states[state.index()].obligations
    }

    /// Every way out of a state. There can be exponentially many: `n` goals that may be met
    /// together have `2^n`. Where one letter is at hand, [`step`](Self::step) avoids that.
    pub fn edges(&mut self, state: StateId) -> Result<Arc<[Edge]>, OverBudget> {
        if let Some(edges) = &self.states[state.index()].edges {
            return Ok(edges.clone());
        }
        self.begin();
        let terms = self.unfolding.terms_meeting(&self.states[state.index()].obligations, &[])?;
        let edge = |term: &Term| {
            let Successor { target, pending } = self.successor(term)?;
            Ok(Edge { guard: term.guard, target, pending })
        };
        let edges = terms.iter().map(edge).collect::<Result<Arc<[_]>, _>>()?;
        self.states[state.index()].edges = Some(edges.clone());
        Ok(edges)
    }

    /// The edges of a state that a letter can take, found without listing the others and not
    /// cached. The letter must obey the rules, with its implied labels filled in.
    pub fn step(&mut self, state: StateId, letter: &Letter) -> Result<Vec<Successor>, OverBudget> {
        self.begin();
        let terms = self.terms_on(state, letter)?;
        let steps: Vec<_> =
            terms.iter().map(|term| self.successor(term)).collect::<Result<_, _>>()?;
        // What is left of a live state is live. Under "visit 300 places", that saves a search
        // through all the others at each place.
        if self.states[state.index()].live == Some(true) {
            for step in &steps {
                if self.states[step.target.index()].set.is_subset(&self.states[state.index()].set) {
                    self.states[step.target.index()].live = Some(true);
                }
            }
        }
        Ok(steps)
    }

    fn terms_on(&mut self, state: StateId, letter: &Letter) -> Result<Terms, OverBudget> {
        let gates = self.unfolding.unfold_all(&self.states[state.index()].set);
        let is_wide = gates.len() > WIDE;
        let known = if is_wide { self.on_letter.remove(letter) } else { None };
        let mut done = known.unwrap_or_default();
        let of_gate = |gate| self.unfolding.terms_on(gate, letter, &mut done);
        let parts: Vec<_> = gates.into_iter().map(of_gate).collect::<Result<_, _>>()?;
        if is_wide {
            if self.on_letter.len() * done.len() > MAX_REMEMBERED {
                self.on_letter.clear();
            }
            self.on_letter.insert(letter.clone(), done);
        }
        product(&mut self.unfolding.alphabet, &parts)
    }

    fn successor(&mut self, term: &Term) -> Result<Successor, OverBudget> {
        let pending = self.unfolding.obligations.formulas(&term.pending);
        self.spend(16 + pending.len())?;
        Ok(Successor { target: self.state_of_set(&term.next)?, pending })
    }

    fn state_of_formula(&mut self, formula: FormulaId) -> Result<StateId, OverBudget> {
        let set = self.unfolding.obligations.closed(&mut self.unfolding.formulas, formula);
        self.spend(set.cost())?;
        self.state_of_set(&set)
    }

    fn state_of_set(&mut self, set: &IdSet) -> Result<StateId, OverBudget> {
        if let Some(&state) = self.of_set.get(set) {
            return Ok(state);
        }
        self.spend(48 + 4 * set.len())?;
        let essential = self.unfolding.obligations.essential(self.formulas(), set);
        let state = match self.of_set.get(&essential) {
            Some(&state) => state,
            None => self.add_state(essential)?,
        };
        self.of_set.insert(set.clone(), state);
        Ok(state)
    }

    fn add_state(&mut self, set: IdSet) -> Result<StateId, OverBudget> {
        let state = StateId::new(self.states.len());
        self.meter().allow_states(state.index() + 1)?;
        let obligations = self.unfolding.obligations.formulas(&set).into();
        self.of_set.insert(set.clone(), state);
        self.states.push(State { set, obligations, edges: None, live: None });
        Ok(state)
    }

    /// The count of work since the last call began.
    pub fn meter(&mut self) -> &mut Meter {
        self.unfolding.alphabet.meter()
    }

    fn begin(&mut self) {
        self.meter().restart();
    }

    fn spend(&mut self, work: usize) -> Result<(), OverBudget> {
        self.meter().spend(work)
    }
}
