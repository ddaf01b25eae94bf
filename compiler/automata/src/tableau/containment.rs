//! The letters that take one state into another, read off its circuit in linear time.
//!
//! A planner knows where it wants the automaton to go, and asks which letters will do. That needs
//! no list of edges, so it stays cheap where [`Tableau::edges`] does not.

use ltlc_logic::alphabet::Guard;
use ltlc_logic::budget::recurse;
use ltlc_logic::formula::{FormulaId, Node};
use ltlc_logic::ids::IdSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::terms::Term;
use super::unfolding::{Gate, GateId, Unfolding};
use super::{StateId, Tableau};

impl Tableau {
    /// The letters on which `source` asks nothing of the future beyond the obligations of `target`,
    /// and leaves no eventuality pending but those in `pending`, if that is given. A run may take
    /// such a step as if it were an edge.
    pub fn guard_into(
        &mut self,
        source: StateId,
        target: StateId,
        pending: Option<&[FormulaId]>,
    ) -> Guard {
        let target = closure(&self.unfolding, &self.states[target.index()].set);
        self.guard_where(source, &|unfolding, term| {
            let formula = |index| unfolding.obligations.formula(index);
            let may_wait = |index| pending.is_none_or(|list| list.contains(&formula(index)));
            term.pending.iter().all(may_wait) && is_within(unfolding, &term.next, &target)
        })
    }

    /// Whether every obligation of `state` is one of `other`'s, or follows at sight from them.
    pub fn asks_no_more(&self, state: StateId, other: StateId) -> bool {
        let other = closure(&self.unfolding, &self.states[other.index()].set);
        is_within(&self.unfolding, &self.states[state.index()].set, &other)
    }

    /// The `F`, `U` and `M` formulas among a state's obligations and those that they bring up.
    pub fn eventualities(&self, state: StateId) -> Vec<FormulaId> {
        let closed = closure(&self.unfolding, &self.states[state.index()].set);
        let mut formulas = self.unfolding.obligations.formulas(&closed);
        formulas.retain(|&id| {
            let node = self.formulas().node(id);
            matches!(node, Node::Eventually(_) | Node::Until(..) | Node::StrongRelease(..))
        });
        formulas
    }

    /// The letters on which a state has any edge.
    pub fn viable(&mut self, state: StateId) -> Guard {
        self.guard_where(state, &|_, _| true)
    }

    /// The conditions that a state tests its letter against, in a fixed order.
    pub fn tests(&mut self, state: StateId) -> Vec<Guard> {
        let mut stack = self.unfolding.unfold_all(&self.states[state.index()].set).into_vec();
        let (mut tests, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(id) = stack.pop() {
            match self.unfolding.gate(id).clone() {
                _ if !seen.insert(id) => {}
                Gate::Test(guard) => tests.push(guard),
                Gate::Defer(_) => {}
                Gate::Any(operands) => stack.extend(operands),
                Gate::All(operands) => {
                    let test = |&id: &GateId| match self.unfolding.gate(id) {
                        Gate::Test(guard) => Some(*guard),
                        _ => None,
                    };
                    let together: Vec<_> = operands.iter().filter_map(test).collect();
                    stack.extend(operands.iter().filter(|id| test(id).is_none()));
                    tests.push(self.unfolding.alphabet.and_all(together));
                }
            }
        }
        tests.reverse();
        tests
    }

    fn guard_where(&mut self, state: StateId, may_defer: &MayDefer) -> Guard {
        self.begin();
        let gates = self.unfolding.unfold_all(&self.states[state.index()].set);
        let mut done = FxHashMap::default();
        let mut evaluate = |&gate| evaluate(&mut self.unfolding, gate, may_defer, &mut done);
        let guards: Vec<_> = gates.iter().map(&mut evaluate).collect();
        self.unfolding.alphabet.and_all(guards)
    }
}

/// A state's obligations, with those that they bring up.
fn closure(unfolding: &Unfolding, state: &IdSet) -> IdSet {
    state.union(&unfolding.obligations.brought_up_by(state))
}

/// Whether `set` adds nothing to the `closed` obligations of a state but laxer deadlines.
fn is_within(
    Unfolding { formulas, obligations, .. }: &Unfolding,
    set: &IdSet,
    closed: &IdSet,
) -> bool {
    let is_window = |index| {
        matches!(formulas.node(obligations.formula(index)), Node::Within(..) | Node::Throughout(..))
    };
    set.is_subset(closed)
        || set.minus(closed).iter().all(is_window)
            && obligations.essential(formulas, &closed.union(set)).is_subset(closed)
}

type MayDefer<'a> = dyn Fn(&Unfolding, &Term) -> bool + 'a;

fn evaluate(
    unfolding: &mut Unfolding,
    id: GateId,
    may_defer: &MayDefer,
    done: &mut FxHashMap<GateId, Guard>,
) -> Guard {
    let (operands, is_conjunction) = match unfolding.gate(id) {
        Gate::Test(guard) => return *guard,
        Gate::Defer(term) if may_defer(unfolding, term) => return unfolding.alphabet.all(),
        Gate::Defer(_) => return Guard::NONE,
        _ if done.contains_key(&id) => return done[&id],
        Gate::All(operands) => (operands.clone(), true),
        Gate::Any(operands) => (operands.clone(), false),
    };
    let each = operands.iter().map(|&operand| evaluate(unfolding, operand, may_defer, done));
    let guards: Vec<_> = recurse(|| each.collect());
    let alphabet = &mut unfolding.alphabet;
    let guard = if is_conjunction { alphabet.and_all(guards) } else { alphabet.or_all(guards) };
    done.insert(id, guard);
    guard
}
