//! A deterministic automaton for one part of a Streett pair, by formula progression.
//!
//! A state is what is left to do, as a Boolean function of subformulas, together with a breakpoint:
//! those of its eventualities that have been pending since the last mark (Sickert and Esparza, "An
//! efficient normalisation procedure for linear temporal logic and very weak alternating automata",
//! 2020). A long bound is one subformula with a timer, whose expiry the automaton reads as it does
//! a label.

use indexmap::IndexSet;
use ltlc_logic::alphabet::diagram::{Diagram, Diagrams};
use ltlc_logic::budget::{OverBudget, recurse};
use ltlc_logic::formula::{FormulaId, Formulas, Node};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::automaton::{Acceptance, Edge, MAX_STATES, State, Timer, Timers};
use crate::normal_form::{SHORT, below, is_eventuality, is_invariance};
use crate::symbolic::{Memo, Symbolic};
use crate::variables::Variables;

/// The parts of a formula that get a timer.
pub(crate) fn timed_parts(formulas: &Formulas, formula: FormulaId) -> Vec<FormulaId> {
    let mut parts = formulas.subformulas([formula]);
    parts.retain(|&part| match *formulas.node(part) {
        Node::Within(..) | Node::Throughout(..) => true,
        Node::Next(steps, _) | Node::WeakNext(steps, _) => steps > 2 * SHORT,
        _ => false,
    });
    parts
}

/// A variable of a state: something that must hold from the next step on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Obligation {
    Whole(FormulaId),
    /// The rest of the bounded formula that this timer counts.
    Running(usize),
    /// The same, demanded anew by the step just read.
    Started(usize),
}

/// What is left to do, and the breakpoint.
type Key = [Diagram; 2];

pub(crate) struct Determinizer<'a> {
    formulas: &'a mut Formulas,
    variables: &'a Variables,
    diagrams: &'a mut Diagrams,
    timers: &'a [Timer],
    acceptance: Acceptance,
    /// The subformulas that the breakpoint follows, sorted.
    tracked: Vec<FormulaId>,
    /// They take the levels below all of the game's.
    obligations: IndexSet<Obligation, FxBuildHasher>,
    unfolded: FxHashMap<FormulaId, Diagram>,
    keys: IndexSet<Key, FxBuildHasher>,
}

impl<'a> Determinizer<'a> {
    pub fn new(
        formulas: &'a mut Formulas,
        variables: &'a Variables,
        diagrams: &'a mut Diagrams,
        timers: &'a [Timer],
        acceptance: Acceptance,
    ) -> Self {
        Determinizer {
            formulas,
            variables,
            diagrams,
            timers,
            acceptance,
            tracked: Vec::new(),
            obligations: IndexSet::default(),
            unfolded: FxHashMap::default(),
            keys: IndexSet::default(),
        }
    }

    /// The states for `formula`, of which the first is the initial one. `letters` are those that
    /// obey the label rules.
    pub fn states(
        mut self,
        formula: FormulaId,
        letters: Diagram,
    ) -> Result<Vec<State>, OverBudget> {
        let kind =
            if self.acceptance == Acceptance::Buchi { is_eventuality } else { is_invariance };
        self.tracked = below(self.formulas, formula, kind);
        let start = self.variable(Obligation::Whole(formula));
        self.state_after_mark(start);

        let mut states = Vec::new();
        while let Some(&[left, breakpoint]) = self.keys.get_index(states.len()) {
            if self.keys.len() > MAX_STATES {
                return Err(OverBudget::States(MAX_STATES));
            }
            let progressed = [left, breakpoint].map(|f| self.progress(f));
            let mut edges = Vec::new();
            for (key, guard) in self.partition(progressed, &mut FxHashMap::default())? {
                if self.diagrams.meets(guard, letters) {
                    edges.push(self.edge(guard, key, breakpoint == self.marking())?);
                }
            }
            let lasting = self.lasting(left);
            states.push(State {
                edges,
                recovery: self.state_after_mark(lasting),
                running: self.running(left) | self.running(breakpoint),
            });
        }
        Ok(states)
    }

    /// The value of the breakpoint that earns a mark.
    fn marking(&self) -> Diagram {
        if self.acceptance == Acceptance::Buchi { Diagram::TRUE } else { Diagram::FALSE }
    }

    fn level(&mut self, obligation: Obligation) -> u32 {
        self.variables.levels + self.obligations.insert_full(obligation).0 as u32
    }

    fn variable(&mut self, obligation: Obligation) -> Diagram {
        let level = self.level(obligation);
        self.diagrams.variable(level)
    }

    fn obligations_in(&self, f: Diagram) -> Vec<(u32, Obligation)> {
        let named = |level| (level, self.obligations[(level - self.variables.levels) as usize]);
        self.diagrams.support(f).into_iter().map(named).collect()
    }

    fn formula(&self, obligation: Obligation) -> FormulaId {
        match obligation {
            Obligation::Whole(formula) => formula,
            Obligation::Running(timer) | Obligation::Started(timer) => self.timers[timer].formula,
        }
    }

    fn substitute(&mut self, f: Diagram, values: &[(u32, Diagram)]) -> Diagram {
        let value = |level| values.iter().find(|(it, _)| *it == level).map(|&(_, value)| value);
        self.diagrams.compose(f, &mut Memo::default(), value)
    }

    /// What a function of obligations asks of the next letter and of the steps after it.
    fn progress(&mut self, f: Diagram) -> Diagram {
        let obligations = self.obligations_in(f);
        let step = |(level, obligation)| match obligation {
            Obligation::Whole(formula) => (level, self.unfold(formula)),
            Obligation::Running(timer) | Obligation::Started(timer) => (level, self.go_on(timer)),
        };
        let steps: Vec<_> = obligations.into_iter().map(step).collect();
        self.substitute(f, &steps)
    }

    fn go_on(&mut self, timer: usize) -> Diagram {
        let Timer { formula, level, .. } = self.timers[timer];
        let (expires, rest) =
            (self.diagrams.variable(level), self.variable(Obligation::Running(timer)));
        let node = self.formulas.node(formula).clone();
        let now = self.unfold(node.operands().next().unwrap_or(formula));
        let otherwise = match node {
            Node::Within(..) => self.diagrams.or(now, rest),
            Node::Throughout(..) => self.diagrams.and(now, rest),
            _ => rest,
        };
        self.diagrams.ite(expires, now, otherwise)
    }

    fn unfold(&mut self, formula: FormulaId) -> Diagram {
        if let Some(&known) = self.unfolded.get(&formula) {
            return known;
        }
        let node = self.formulas.node(formula).clone();
        let is_later = matches!(node, Node::Next(..) | Node::WeakNext(..));
        let now: Vec<_> =
            recurse(|| node.operands().filter(|_| !is_later).map(|a| self.unfold(a)).collect());
        let later = match (self.timers.iter().position(|timer| timer.formula == formula), &node) {
            (Some(timer), _) => self.variable(Obligation::Started(timer)),
            (_, &(Node::Next(steps, a) | Node::WeakNext(steps, a))) => {
                let rest = self.formulas.next_n(steps - 1, a);
                self.whole(rest)
            }
            _ if node.is_temporal() => self.variable(Obligation::Whole(formula)),
            _ => Diagram::TRUE,
        };
        let diagrams = &mut *self.diagrams;
        let unfolded = match node {
            Node::True => Diagram::TRUE,
            Node::False => Diagram::FALSE,
            Node::Label(label) => self.variables.label(label, diagrams),
            Node::NotLabel(label) => !self.variables.label(label, diagrams),
            Node::And(_) => diagrams.all(now),
            Node::Or(_) => diagrams.any(now),
            Node::Iff(..) => diagrams.ite(now[0], now[1], !now[1]),
            Node::Xor(..) => diagrams.ite(now[0], !now[1], now[1]),
            Node::Next(..) | Node::WeakNext(..) => later,
            Node::Eventually(_) | Node::Within(..) => diagrams.or(now[0], later),
            Node::Always(_) | Node::Throughout(..) => diagrams.and(now[0], later),
            Node::Until(..) | Node::WeakUntil(..) => {
                let going_on = diagrams.and(now[0], later);
                diagrams.or(now[1], going_on)
            }
            Node::Release(..) | Node::StrongRelease(..) => {
                let going_on = diagrams.or(now[0], later);
                diagrams.and(now[1], going_on)
            }
        };
        self.unfolded.insert(formula, unfolded);
        unfolded
    }

    fn whole(&mut self, formula: FormulaId) -> Diagram {
        match formula {
            FormulaId::TRUE => Diagram::TRUE,
            FormulaId::FALSE => Diagram::FALSE,
            _ => self.variable(Obligation::Whole(formula)),
        }
    }

    /// What the two functions come to once the letter is known, each with the letters that do it.
    fn partition(
        &mut self,
        key: Key,
        known: &mut FxHashMap<Key, Vec<(Key, Diagram)>>,
    ) -> Result<Vec<(Key, Diagram)>, OverBudget> {
        let level = self.diagrams.top(key[0]).level.min(self.diagrams.top(key[1]).level);
        if level >= self.variables.levels {
            return Ok(vec![(key, Diagram::TRUE)]);
        }
        if let Some(classes) = known.get(&key) {
            return Ok(classes.clone());
        }
        let [(a0, a1), (b0, b1)] = key.map(|f| self.diagrams.cofactors(f, level));
        let mut halves = indexmap::IndexMap::<Key, [Diagram; 2], FxBuildHasher>::default();
        for (side, half) in [[a0, b0], [a1, b1]].into_iter().enumerate() {
            for (key, guard) in recurse(|| self.partition(half, known))? {
                halves.entry(key).or_insert([Diagram::FALSE; 2])[side] = guard;
            }
        }
        self.diagrams.meter.spend(50 * halves.len())?;
        let join =
            |(key, [low, high]): (Key, [Diagram; 2])| (key, self.diagrams.branch(level, low, high));
        let classes: Vec<_> = halves.into_iter().map(join).collect();
        known.insert(key, classes.clone());
        Ok(classes)
    }

    /// `was_idle` says that the breakpoint had nothing to follow before this step.
    fn edge(&mut self, guard: Diagram, mut key: Key, was_idle: bool) -> Result<Edge, OverBudget> {
        let mut restarts: Timers = 0;
        for timer in 0..self.timers.len() {
            restarts |= Timers::from(self.merge(timer, &mut key)?) << timer;
        }
        let [left, breakpoint] = key;
        let is_reset = was_idle || breakpoint == self.marking() || left.is_constant();
        let next = if is_reset { self.breakpoint(left) } else { breakpoint };
        let owes = next != self.marking();
        Ok(Edge {
            guard,
            target: self.keys.insert_full([left, next]).0,
            is_marked: !owes || !was_idle && breakpoint == self.marking(),
            owes,
            restarts,
        })
    }

    /// Makes one obligation of a running bound and a new demand for it, as there is one timer. Says
    /// whether that is the new one.
    fn merge(&mut self, timer: usize, key: &mut Key) -> Result<bool, OverBudget> {
        let [old, new] =
            [Obligation::Running(timer), Obligation::Started(timer)].map(|it| self.level(it));
        let (yes, no) = (Diagram::TRUE, Diagram::FALSE);
        let [left, breakpoint] = key.map(|f| {
            [[no, no], [yes, no], [no, yes], [yes, yes]]
                .map(|[a, b]| self.substitute(f, &[(old, a), (new, b)]))
        });
        let needs_old = |[neither, just_old, just_new, both]: [Diagram; 4]| {
            neither != just_old || just_new != both
        };
        let [neither, just_old, just_new, both] = left;
        if [left, breakpoint].iter().all(|cases| cases.iter().all(|case| *case == cases[0])) {
            return Ok(false);
        }
        let (restarts, stands_for) = match self.formulas.node(self.timers[timer].formula) {
            // Under `G (a -> F[0,9] b)` the oldest demand is due first; under `F (a & F[0,9] b)`
            // the newest leaves most time.
            Node::Within(..) => (just_new == both, 3),
            // Under `G (a -> G[0,9] b)` the newest ends last; under `F G[0,9] b` the oldest first.
            Node::Throughout(..) => {
                let decisive = if needs_old(breakpoint) { breakpoint } else { left };
                let keeps = needs_old(decisive) && just_old != no && decisive[1] == decisive[3];
                (!keeps, if keeps { 1 } else { 3 })
            }
            _ if needs_old(left) && (neither != just_new || just_old != both) => {
                return Err(OverBudget::Work);
            }
            _ => (!needs_old(left), 3),
        };
        let running = self.diagrams.variable(old);
        *key =
            [left, breakpoint].map(|cases| self.diagrams.ite(running, cases[stands_for], cases[0]));
        Ok(restarts)
    }

    /// The part of `left` that a new breakpoint follows.
    fn breakpoint(&mut self, left: Diagram) -> Diagram {
        let mut others = self.obligations_in(left);
        others.retain(|&(_, it)| !self.is_tracked(self.formula(it)));
        let values: Vec<_> = others.into_iter().map(|(level, _)| (level, self.marking())).collect();
        self.substitute(left, &values)
    }

    fn is_tracked(&self, formula: FormulaId) -> bool {
        let inner = match *self.formulas.node(formula) {
            // `X[2] a` is no part of `F X[3] a`, but comes of it.
            Node::Next(_, a) | Node::WeakNext(_, a) => a,
            _ => formula,
        };
        self.tracked.binary_search(&inner).is_ok()
    }

    fn state_after_mark(&mut self, left: Diagram) -> usize {
        let key = [left, self.breakpoint(left)];
        self.keys.insert_full(key).0
    }

    /// What still holds after a breach: every `G` and every `F` that `left` demands.
    fn lasting(&mut self, left: Diagram) -> Diagram {
        let mut lasting = Diagram::TRUE;
        for (level, obligation) in self.obligations_in(left) {
            let demanded = self.diagrams.variable(level);
            let node = self.formulas.node(self.formula(obligation));
            if matches!(
                node,
                Node::Always(_) | Node::Throughout(..) | Node::Eventually(_) | Node::Within(..)
            ) && self.diagrams.implies(left, demanded)
            {
                lasting = self.diagrams.and(lasting, demanded);
            }
        }
        lasting
    }

    fn running(&self, left: Diagram) -> Timers {
        let timer = |(_, obligation)| match obligation {
            Obligation::Running(timer) => 1 << timer,
            _ => 0,
        };
        self.obligations_in(left).into_iter().map(timer).sum()
    }
}
