//! From a rule to Streett pairs of formulas that small deterministic automata can follow.
//!
//! Every formula is a conjunction of pairs `recurrence | persistence`, where the first has no `G`,
//! `W` or `R` under an `F`, `U` or `M`, and the second has it the other way round. Nearly every
//! rule of a mission is one such part as it stands. The others are rewritten as by Esparza, Rubio
//! and Sickert, "A simple rewrite system for the normalization of linear temporal logic", 2022.

use ltlc_logic::budget::{OverBudget, recurse};
use ltlc_logic::formula::{FormulaId, Formulas, LabelId, Node};
use rustc_hash::FxHashMap;

/// A `G[0,n]` up to this long, and an `X[n]` up to twice that, get a state for each step. Longer
/// ones get a timer.
pub(crate) const SHORT: u32 = 4;
/// One automaton follows up to this many goals in any order, with a state for each subset.
const FEW_GOALS: usize = 3;
/// The most rewriting steps and pairs for one rule.
const MAX_STEPS: usize = 2000;

/// A run satisfies a pair if it satisfies either part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pair {
    /// For a Büchi automaton.
    pub recurrence: FormulaId,
    /// For a co-Büchi automaton.
    pub persistence: FormulaId,
}

/// Whose promise a formula is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Player {
    Robot,
    Inputs,
}

/// Whether an operator is a least fixpoint, which has to be fulfilled some time.
pub(crate) fn is_eventuality(node: &Node) -> bool {
    matches!(
        node,
        Node::Eventually(_) | Node::Until(..) | Node::StrongRelease(..) | Node::Within(..)
    )
}

/// Whether an operator is a greatest fixpoint, which may go on for ever.
pub(crate) fn is_invariance(node: &Node) -> bool {
    matches!(node, Node::Always(_) | Node::WeakUntil(..) | Node::Release(..))
}

/// The parts of `formula` that stand under an operator of some kind, or are one.
pub(crate) fn below(
    formulas: &Formulas,
    formula: FormulaId,
    kind: fn(&Node) -> bool,
) -> Vec<FormulaId> {
    let parts = formulas.subformulas([formula]).into_iter();
    formulas.subformulas(parts.filter(|&part| kind(formulas.node(part))))
}

pub(crate) struct Normalizer<'a> {
    formulas: &'a mut Formulas,
    /// Sorted.
    inputs: &'a [LabelId],
    player: Player,
    prepared: FxHashMap<(FormulaId, bool), FormulaId>,
    steps: usize,
    /// Whether some part was replaced by one that asks more of the robot, or less of the inputs.
    pub is_cautious: bool,
}

impl<'a> Normalizer<'a> {
    pub fn new(formulas: &'a mut Formulas, inputs: &'a [LabelId], player: Player) -> Self {
        let prepared = FxHashMap::default();
        Normalizer { formulas, inputs, player, prepared, steps: 0, is_cautious: false }
    }

    /// The pairs of a rule, each as small as it can be made by splitting conjunctions.
    pub fn pairs(&mut self, rule: FormulaId) -> Result<Vec<Pair>, OverBudget> {
        let (prepared, mut pairs) = (self.prepare(rule, false), Vec::new());
        for part in self.split(prepared) {
            self.steps = 0;
            for pair in self.normalize(part)? {
                let parts = self.split(pair.recurrence).into_iter();
                pairs.extend(parts.map(|recurrence| Pair { recurrence, ..pair }));
            }
        }
        Ok(pairs)
    }

    /// Leaves no temporal `<->` or `xor`, and no bound but those that one timer can count.
    /// `repeats` says that the formula may be demanded at more than one step.
    fn prepare(&mut self, formula: FormulaId, repeats: bool) -> FormulaId {
        if self.formulas.is_boolean(formula) {
            return formula;
        }
        if let Some(&known) = self.prepared.get(&(formula, repeats)) {
            return known;
        }
        let cases = self.formulas.by_cases(formula);
        let node = self.formulas.node(cases).clone();
        let goes_on = node.is_temporal() && !matches!(node, Node::Next(..) | Node::WeakNext(..));
        let node = recurse(|| node.map(|operand| self.prepare(operand, repeats || goes_on)));
        let is_assumed = self.player == Player::Inputs;
        let prepared = match node {
            Node::Throughout(steps @ ..=SHORT, a) => self.unrolled(steps, a),
            Node::Within(steps @ ..=SHORT, a) if is_assumed => !self.unrolled(steps, !a),
            Node::Within(_, a) if is_assumed => self.formulas.eventually(a),
            // `F[0,3] (!ward W !quiet)` is a rule to obey from now on, not a goal.
            Node::Within(_, a) if self.is_prohibition(a) => {
                self.is_cautious = true;
                !self.unrolled(1, !a)
            }
            // `G (p -> X[50] a)` would have to remember each of the last 50 steps.
            Node::Next(steps, a) | Node::WeakNext(steps, a) if repeats && steps > 2 * SHORT => {
                self.is_cautious = true;
                match is_assumed {
                    true => self.formulas.eventually(a),
                    false => self.formulas.always_between(1, steps, a),
                }
            }
            Node::WeakNext(steps, a) => self.formulas.next_n(steps, a),
            node => self.formulas.build(node),
        };
        self.prepared.insert((formula, repeats), prepared);
        prepared
    }

    /// `a & X (a & X ...)`
    fn unrolled(&mut self, steps: u32, a: FormulaId) -> FormulaId {
        (0..steps).fold(a, |rest, _| {
            let later = self.formulas.next(rest);
            self.formulas.and([a, later])
        })
    }

    /// Whether a formula is a safety rule that the robot keeps by staying out of places.
    fn is_prohibition(&self, formula: FormulaId) -> bool {
        let parts = self.formulas.subformulas([formula]);
        let nodes = || parts.iter().map(|&part| self.formulas.node(part));
        let is_own =
            |node: &&Node| node.label().is_some_and(|l| self.inputs.binary_search(&l).is_err());
        !self.formulas.is_boolean(formula)
            && nodes()
                .all(|node| !is_eventuality(node) && !matches!(node, Node::Iff(..) | Node::Xor(..)))
            && nodes().any(|node| is_own(&node))
            && nodes().filter(is_own).all(|node| matches!(node, Node::NotLabel(_)))
    }

    /// Formulas whose conjunction is `formula`: `G (o -> F a & F b)` is two rules.
    fn split(&mut self, formula: FormulaId) -> Vec<FormulaId> {
        let node = self.formulas.node(formula).clone();
        if self.formulas.is_boolean(formula) {
            return vec![formula];
        }
        recurse(|| match node {
            Node::And(operands) => operands.iter().flat_map(|&part| self.split(part)).collect(),
            // `F (o & F a & F b)` is `F (o & F a) & F (o & F b)`, as the earlier `o` serves both.
            Node::Eventually(body) => {
                let conjuncts = self.formulas.conjuncts(body).into_iter();
                let (later, now): (Vec<_>, Vec<_>) =
                    conjuncts.partition(|&it| self.formulas.is_eventual(it));
                if later.len() <= FEW_GOALS {
                    return vec![formula];
                }
                let with = |goal| {
                    let body = self.formulas.and(now.iter().copied().chain([goal]));
                    self.formulas.eventually(body)
                };
                later.into_iter().map(with).collect()
            }
            Node::Always(_) | Node::Next(..) | Node::Or(_) => {
                let operands = node.operands().map(|operand| (operand, self.split(operand)));
                let wide: Vec<_> = operands.filter(|(_, parts)| parts.len() > 1).collect();
                let [(whole, parts)] = &wide[..] else { return vec![formula] };
                let with =
                    |&part| node.map(|operand| if operand == *whole { part } else { operand });
                parts.iter().map(|part| self.formulas.build(with(part))).collect()
            }
            _ => vec![formula],
        })
    }

    /// The outermost part of `formula` that is of one kind and has one of the other under it.
    fn nesting(
        &self,
        formula: FormulaId,
        outer: fn(&Node) -> bool,
        inner: fn(&Node) -> bool,
    ) -> Option<FormulaId> {
        let (mut holds_inner, mut found) = (FxHashMap::default(), None);
        for part in self.formulas.subformulas([formula]) {
            let node = self.formulas.node(part);
            let is_above = node.operands().any(|operand| holds_inner[&operand]);
            holds_inner.insert(part, is_above || inner(node));
            found = if is_above && outer(node) { Some(part) } else { found };
        }
        found
    }

    fn normalize(&mut self, formula: FormulaId) -> Result<Vec<Pair>, OverBudget> {
        self.spend(1)?;
        let none = FormulaId::FALSE;
        if self.nesting(formula, is_eventuality, is_invariance).is_none() {
            return Ok(vec![Pair { recurrence: formula, persistence: none }]);
        }
        recurse(|| {
            match (
                self.formulas.node(formula).clone(),
                self.nesting(formula, is_invariance, is_eventuality),
            ) {
                (Node::And(operands), _) => {
                    let each = operands.iter().map(|&operand| self.normalize(operand));
                    let pairs = each.collect::<Result<Vec<_>, _>>()?.concat();
                    Ok(self.strongest(pairs))
                }
                (Node::Or(operands), _) => {
                    let mut pairs = vec![Pair { recurrence: none, persistence: none }];
                    for &operand in operands.iter() {
                        let more = self.normalize(operand)?;
                        self.spend(pairs.len() * more.len())?;
                        let both = pairs.iter().flat_map(|a| more.iter().map(move |b| (a, b)));
                        let either = |(a, b): (&Pair, &Pair)| Pair {
                            recurrence: self.formulas.or([a.recurrence, b.recurrence]),
                            persistence: self.formulas.or([a.persistence, b.persistence]),
                        };
                        pairs = both.map(either).collect();
                        pairs = self.strongest(pairs);
                    }
                    Ok(pairs)
                }
                (_, None) => Ok(vec![Pair { recurrence: none, persistence: formula }]),
                (_, Some(outer)) => {
                    let rewritten = self.rewrite(formula, outer);
                    self.normalize(rewritten)
                }
            }
        })
    }

    /// The pairs without those that hold of every run, or that only add ways out to another.
    fn strongest(&self, pairs: Vec<Pair>) -> Vec<Pair> {
        let ways = |pair: &Pair| {
            [pair.recurrence, pair.persistence].map(|it| self.formulas.conjuncts(!it)).concat()
        };
        let implies = |a: &Pair, b: &Pair| ways(a).iter().all(|way| ways(b).contains(way));
        let mut kept: Vec<Pair> = Vec::new();
        for pair in pairs {
            let own = ways(&pair);
            let is_valid = own.iter().any(|&way| way == FormulaId::FALSE || own.contains(&!way));
            if !is_valid && !kept.iter().any(|old| implies(old, &pair)) {
                kept.retain(|old| !implies(&pair, old));
                kept.push(pair);
            }
        }
        kept
    }

    /// One step of rewriting. `outer` is an invariance in `formula` with an eventuality under it.
    fn rewrite(&mut self, formula: FormulaId, outer: FormulaId) -> FormulaId {
        let parts = self.formulas.subformulas([formula]);
        // `G F a` and `F G a` have one value at every step, and so can be decided first.
        if let Some(&limit) = parts.iter().find(|&&part| part != formula && self.is_limit(part)) {
            let [with, without] =
                [FormulaId::TRUE, FormulaId::FALSE].map(|it| self.replace(formula, limit, it));
            // As a conjunction, which needs no multiplying out.
            let needed = self.formulas.or([limit, without]);
            return self.formulas.and([with, needed]);
        }
        if self.is_limit(formula) {
            let is_recurrence = matches!(self.formulas.node(formula), Node::Always(_));
            return if is_recurrence {
                !self.rewrite_persistence(!formula)
            } else {
                self.rewrite_persistence(formula)
            };
        }
        let (left, right) = self.sides(outer);
        let replacement = match self.outermost_eventuality(right) {
            Some(_) => {
                let either = [self.formulas.until(left, right), self.formulas.always(left)];
                self.formulas.or(either)
            }
            None => {
                let (recurs, weakened, dropped) = self.cases(left);
                let kept = self.formulas.weak_until(weakened, right);
                let for_ever = self.formulas.always(dropped);
                let end = self.formulas.or([right, for_ever]);
                let either = [self.formulas.and([recurs, kept]), self.formulas.until(left, end)];
                self.formulas.or(either)
            }
        };
        self.replace(formula, outer, replacement)
    }

    /// `F G a` with one eventuality fewer in `a`.
    fn rewrite_persistence(&mut self, formula: FormulaId) -> FormulaId {
        let operand = |id| self.formulas.node(id).operands().next().unwrap_or(id);
        let (recurs, weakened, dropped) = self.cases(operand(operand(formula)));
        let [weakened, dropped] = [weakened, dropped].map(|body| {
            let always = self.formulas.always(body);
            self.formulas.eventually(always)
        });
        let kept = self.formulas.and([recurs, weakened]);
        self.formulas.or([kept, dropped])
    }

    /// For the outermost `a U b` of `formula`: `G F b`, the formula with `a W b` in its place, and
    /// the formula with `false` there.
    fn cases(&mut self, formula: FormulaId) -> (FormulaId, FormulaId, FormulaId) {
        let part = self.outermost_eventuality(formula).expect("the caller has seen one");
        let (a, b) = self.sides(part);
        let (comes, weak) = (self.formulas.eventually(b), self.formulas.weak_until(a, b));
        (
            self.formulas.always(comes),
            self.replace(formula, part, weak),
            self.replace(formula, part, FormulaId::FALSE),
        )
    }

    fn outermost_eventuality(&self, formula: FormulaId) -> Option<FormulaId> {
        let parts = self.formulas.subformulas([formula]).into_iter();
        parts.rev().find(|&part| is_eventuality(self.formulas.node(part)))
    }

    /// The `a` and `b` with which a fixpoint is `a U b` or `a W b`.
    fn sides(&mut self, formula: FormulaId) -> (FormulaId, FormulaId) {
        match *self.formulas.node(formula) {
            Node::Always(a) => (a, FormulaId::FALSE),
            Node::Eventually(b) | Node::Within(_, b) => (FormulaId::TRUE, b),
            Node::Until(a, b) | Node::WeakUntil(a, b) => (a, b),
            Node::Release(a, b) | Node::StrongRelease(a, b) => (b, self.formulas.and([a, b])),
            _ => (FormulaId::FALSE, formula),
        }
    }

    fn is_limit(&self, formula: FormulaId) -> bool {
        match *self.formulas.node(formula) {
            Node::Always(a) => matches!(self.formulas.node(a), Node::Eventually(_)),
            Node::Eventually(a) => matches!(self.formulas.node(a), Node::Always(_)),
            _ => false,
        }
    }

    fn replace(&mut self, formula: FormulaId, old: FormulaId, new: FormulaId) -> FormulaId {
        let mut changed = FxHashMap::from_iter([(old, new)]);
        for part in self.formulas.subformulas([formula]) {
            let node = self.formulas.node(part);
            if part != old && node.operands().any(|operand| changed.contains_key(&operand)) {
                let node = node.map(|operand| *changed.get(&operand).unwrap_or(&operand));
                changed.insert(part, self.formulas.build(node));
            }
        }
        *changed.get(&formula).unwrap_or(&formula)
    }

    fn spend(&mut self, steps: usize) -> Result<(), OverBudget> {
        self.steps += steps;
        if self.steps > MAX_STEPS { Err(OverBudget::Work) } else { Ok(()) }
    }
}
