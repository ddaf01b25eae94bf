//! Rules for `X`, `F`, `U` and `W`, and through negation for `G`, `R` and `M`.

use super::Rewriter;
use crate::formula::{FormulaId, Formulas, Node};

impl Rewriter<'_> {
    /// `X[steps] a`. On infinite runs `X` is its own dual, so the choice between `Next` and
    /// `WeakNext` is free, and is made so that `X !a` is the negation of `X a`.
    pub(super) fn next(&mut self, steps: u32, a: FormulaId) -> FormulaId {
        match a {
            _ if self.formulas.is_suspendable(a) => a,
            _ if a == a.unsigned() => self.formulas.next_n(steps, a),
            _ => !self.formulas.next_n(steps, !a),
        }
    }

    /// A formula as `X[steps] a`, perhaps with no steps.
    pub(super) fn undelay(&self, id: FormulaId) -> (u32, FormulaId) {
        match *self.formulas.node(id) {
            Node::Next(steps, a) | Node::WeakNext(steps, a) => (steps, a),
            _ => (0, id),
        }
    }

    pub(super) fn within(&mut self, steps: u32, a: FormulaId) -> FormulaId {
        if self.formulas.is_eventual(a) { a } else { self.formulas.eventually_between(0, steps, a) }
    }

    pub(super) fn eventually(&mut self, a: FormulaId) -> FormulaId {
        if self.formulas.is_eventual(a) {
            return a;
        }
        let goal = self.goal(a);
        if goal != a {
            return self.build(Node::Eventually(goal));
        }
        match self.node(a) {
            Node::Next(steps, a) | Node::WeakNext(steps, a) => {
                let later = self.build(Node::Eventually(a));
                return self.next(steps, later);
            }
            Node::Always(body) => return self.persistence(body),
            Node::Or(operands) if self.negated => {
                // G (a & e) = G a & G e, whose second half is suspendable
                let (mut parts, others) = self.partition(&operands, Formulas::is_universal);
                if !parts.is_empty() {
                    parts.push(self.formulas.or(others));
                    let parts: Vec<_> =
                        parts.into_iter().map(|part| self.build(Node::Eventually(part))).collect();
                    return self.or(parts);
                }
            }
            Node::And(operands) => {
                // F (a & s) = F a & s
                let (mut suspendable, others) = self.partition(&operands, Formulas::is_suspendable);
                if !suspendable.is_empty() {
                    let goal = self.formulas.and(others);
                    suspendable.push(self.build(Node::Eventually(goal)));
                    return self.and(suspendable);
                }
            }
            _ => {}
        }
        self.formulas.eventually(a)
    }

    /// A simpler formula that comes true at some time exactly if this one does.
    fn goal(&mut self, id: FormulaId) -> FormulaId {
        match self.node(id) {
            Node::Eventually(b) | Node::Within(_, b) | Node::Until(_, b) => b,
            _ if self.formulas.is_suspendable(id) || self.fuel == 0 => id,
            Node::StrongRelease(a, b) => self.and([a, b]),
            Node::WeakUntil(a, b) => {
                let forever = self.build(Node::Always(a));
                self.or([forever, b])
            }
            Node::Release(a, b) if !self.negated => {
                let cases = [self.build(Node::Always(b)), self.and([a, b])];
                self.or(cases)
            }
            Node::And(operands) => self.last_occurrence(&operands).unwrap_or(id),
            Node::Or(operands) if !self.formulas.is_boolean(id) => {
                let goals: Vec<_> = operands.iter().map(|&operand| self.goal(operand)).collect();
                if goals[..] == operands[..] { id } else { self.or(goals) }
            }
            _ => id,
        }
    }

    /// `F (a & X (!a U b)) = F (a & X F b)`: the last `a` before `b` will do.
    fn last_occurrence(&mut self, operands: &[FormulaId]) -> Option<FormulaId> {
        let (now, later) = self.partition(operands, Formulas::is_boolean);
        let [later] = later[..] else { return None };
        let (1, until) = self.undelay(later) else { return None };
        let Node::Until(between, then) = self.node(until) else { return None };
        let now = self.formulas.and(now);
        self.implies(!now, between).then(|| {
            let then = self.build(Node::Eventually(then));
            let then = self.next(1, then);
            self.and([now, then])
        })
    }

    /// `F G body`. Only the far future matters, so there every universal part holds from some step
    /// on or never, and a delay makes no difference.
    fn persistence(&mut self, body: FormulaId) -> FormulaId {
        match self.node(body) {
            _ if self.formulas.is_boolean(body) => {}
            Node::Or(operands) => {
                // F G (a | u) = F G a | F u, and F G (a | e) = F G a | G e
                let (universal, others) = self.partition(&operands, Formulas::is_universal);
                let (eventual, others) = self.partition(&others, Formulas::is_eventual);
                if others.len() < operands.len() {
                    let rest = self.formulas.or(others);
                    let cases = [rest].into_iter().chain(universal).chain(eventual);
                    let cases: Vec<_> = cases.map(|case| self.eventually_always(case)).collect();
                    return self.or(cases);
                }
            }
            Node::And(operands) => {
                // F G (a & X b) = F G (a & b), and F G (a & e) = F G a & G e
                let undelayed: Vec<_> = operands.iter().map(|&a| self.undelay(a).1).collect();
                let (eventual, others) = self.partition(&undelayed, Formulas::is_eventual);
                if others[..] != operands[..] {
                    let rest = self.and(others);
                    let parts = [rest].into_iter().chain(eventual);
                    let parts: Vec<_> = parts.map(|part| self.eventually_always(part)).collect();
                    return self.and(parts);
                }
            }
            _ => {}
        }
        let always = self.formulas.always(body);
        self.formulas.eventually(always)
    }

    fn eventually_always(&mut self, body: FormulaId) -> FormulaId {
        let always = self.build(Node::Always(body));
        self.build(Node::Eventually(always))
    }

    pub(super) fn until(&mut self, a: FormulaId, b: FormulaId) -> FormulaId {
        if self.formulas.is_eventual(b) {
            return b;
        }
        if self.implies(!b, a) {
            return self.build(Node::Eventually(b));
        }
        if self.formulas.is_suspendable(a) {
            // s U b = b | s & F b
            let later = self.build(Node::Eventually(b));
            let waiting = self.and([a, later]);
            return self.or([b, waiting]);
        }
        self.waiting(a, b, Node::Until)
    }

    pub(super) fn weak_until(&mut self, a: FormulaId, b: FormulaId) -> FormulaId {
        if self.implies(!b, a) {
            return FormulaId::TRUE;
        }
        if self.formulas.is_universal(a) || self.formulas.is_eventual(b) {
            let forever = self.build(Node::Always(a));
            return self.or([forever, b]);
        }
        self.waiting(a, b, Node::WeakUntil)
    }

    /// The rules that `U` and `W` share.
    fn waiting(
        &mut self,
        a: FormulaId,
        b: FormulaId,
        operator: fn(FormulaId, FormulaId) -> Node,
    ) -> FormulaId {
        let strong = matches!(operator(a, b), Node::Until(..));
        if self.implies(a, b) {
            return b;
        }
        match self.node(b) {
            // Whatever `a` waits through, `b` would have waited through itself.
            Node::WeakUntil(c, _) | Node::Always(c) if self.implies(a, c) => return b,
            Node::Until(c, _) if strong && self.implies(a, c) => return b,
            // And the other way round.
            Node::Until(c, d) if self.implies(c, a) => return self.build(operator(a, d)),
            Node::WeakUntil(c, d) if !strong && self.implies(c, a) => {
                return self.build(operator(a, d));
            }
            Node::Or(operands) => {
                // a U (b | G a) = a W b
                let forever = self.formulas.always(a);
                if operands.contains(&forever) {
                    let rest = self
                        .formulas
                        .or(operands.iter().copied().filter(|&other| other != forever));
                    return self.build(Node::WeakUntil(a, rest));
                }
            }
            _ => {}
        }
        let ((m, c), (n, d)) = (self.undelay(a), self.undelay(b));
        if let shared @ 1.. = m.min(n) {
            let sooner = operator(self.next(m - shared, c), self.next(n - shared, d));
            let sooner = self.build(sooner);
            return self.next(shared, sooner);
        }
        self.formulas.build(operator(a, b))
    }
}
