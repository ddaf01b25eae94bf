//! Rules for `|`, and through negation for `&`.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Rewriter;
use crate::formula::{FormulaId, Formulas, Node};

/// Operands are compared in pairs only in disjunctions up to this wide.
const MAX_COMPARED: usize = 24;

/// An operator with a hole, which distributes over `|` in that hole.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Context {
    /// No operator: Boolean operands are gathered into one.
    Now,
    Next,
    Eventually,
    AlwaysEventually,
    /// `a U _` or `a W _`
    After(FormulaId),
    /// `_ R b` or `_ M b`
    Releasing(FormulaId),
}

impl Rewriter<'_> {
    pub(super) fn disjunction(&mut self, operands: &[FormulaId]) -> FormulaId {
        let flat = self.formulas.or(operands.iter().copied());
        if self.formulas.is_boolean(flat) {
            return self.boolean(flat);
        }
        let Node::Or(operands) = self.node(flat) else { return flat };
        let Some(operands) = self.without_implied(operands.to_vec()) else {
            return FormulaId::TRUE;
        };
        let (factored, changed) = self.factor(&operands);
        if changed { self.or(factored) } else { self.share_eventually(factored) }
    }

    /// Drops each operand that implies another. Returns nothing if two cover every run.
    fn without_implied(&mut self, mut operands: Vec<FormulaId>) -> Option<Vec<FormulaId>> {
        if operands.len() > MAX_COMPARED {
            return Some(operands);
        }
        for index in (0..operands.len()).rev() {
            let a = operands[index];
            if operands[..index].iter().any(|&b| self.implies(!a, b)) {
                return None;
            }
            if operands.iter().any(|&b| b != a && self.implies(a, b)) {
                operands.remove(index);
            }
        }
        Some(operands)
    }

    /// Joins the operands that have the same context, as in `X a | X b = X (a | b)`. Says whether
    /// that made a new temporal operand, which may allow more.
    fn factor(&mut self, operands: &[FormulaId]) -> (Vec<FormulaId>, bool) {
        let mut groups = IndexMap::<Context, Vec<FormulaId>, FxBuildHasher>::default();
        let (mut factored, mut changed) = (Vec::new(), false);
        for &operand in operands {
            match self.context(operand) {
                Some(context) => groups.entry(context).or_default().push(operand),
                None => factored.push(operand),
            }
        }
        for (context, members) in groups {
            changed |= members.len() > 1 && context != Context::Now;
            factored.push(if let [only] = members[..] {
                only
            } else {
                self.join(context, &members)
            });
        }
        (factored, changed)
    }

    fn context(&self, id: FormulaId) -> Option<Context> {
        match *self.formulas.node(id) {
            _ if self.formulas.is_boolean(id) => Some(Context::Now),
            Node::Next(..) | Node::WeakNext(..) => Some(Context::Next),
            // A conjunction of `G`s is best left apart: a state is a set of conjuncts anyway.
            Node::Eventually(_) if !self.negated => Some(Context::Eventually),
            Node::Always(a) if matches!(self.formulas.node(a), Node::Eventually(_)) => {
                Some(Context::AlwaysEventually)
            }
            Node::Until(a, _) | Node::WeakUntil(a, _) => Some(Context::After(a)),
            Node::Release(_, b) | Node::StrongRelease(_, b) => Some(Context::Releasing(b)),
            _ => None,
        }
    }

    fn join(&mut self, context: Context, members: &[FormulaId]) -> FormulaId {
        let nodes: Vec<_> = members.iter().map(|&member| self.node(member)).collect();
        let weak = nodes.iter().any(|node| matches!(node, Node::WeakUntil(..) | Node::Release(..)));
        let firsts = nodes.iter().filter_map(|node| node.operands().next());
        let joined = match context {
            Context::Now => return self.or(members.iter().copied()),
            Context::Next => {
                let delayed: Vec<_> = members.iter().map(|&member| self.undelay(member)).collect();
                let shared = delayed.iter().map(|&(steps, _)| steps).min().unwrap_or(0);
                let rests: Vec<_> =
                    delayed.iter().map(|&(steps, a)| self.next(steps - shared, a)).collect();
                Node::Next(shared, self.or(rests))
            }
            Context::Eventually => Node::Eventually(self.or(firsts)),
            Context::AlwaysEventually => {
                let goals: Vec<_> = firsts.flat_map(|a| self.formulas.node(a).operands()).collect();
                let goal = self.or(goals);
                Node::Always(self.build(Node::Eventually(goal)))
            }
            Context::After(a) => {
                let b = self.or(nodes.iter().filter_map(|node| node.operands().last()));
                if weak { Node::WeakUntil(a, b) } else { Node::Until(a, b) }
            }
            Context::Releasing(b) => {
                let a = self.or(firsts);
                if weak { Node::Release(a, b) } else { Node::StrongRelease(a, b) }
            }
        };
        self.build(joined)
    }

    /// `F a | s = F (a | s)` for a suspendable `s`: the state that waits for `a` can also put off
    /// the choice between the two.
    fn share_eventually(&mut self, operands: Vec<FormulaId>) -> FormulaId {
        let waiting = operands.iter().find_map(|&id| match *self.formulas.node(id) {
            Node::Eventually(goal) if !self.negated => Some((id, goal)),
            _ => None,
        });
        let Some((waiting, goal)) = waiting else { return self.formulas.or(operands) };
        let others: Vec<_> = operands.iter().copied().filter(|&id| id != waiting).collect();
        let (suspendable, mut others) = self.partition(&others, Formulas::is_suspendable);
        let goal = self.formulas.or(suspendable.into_iter().chain([goal]));
        others.push(self.formulas.eventually(goal));
        self.formulas.or(others)
    }
}
