//! A constructor for every operator.
//!
//! Each applies only identities that also hold on finite traces, so `X true` stays as it is. Of
//! two dual operators one does the work, and the other is its negation.

use smallvec::SmallVec;

use super::{FormulaId, Formulas, LabelId, Node};

const TRUE: FormulaId = FormulaId::TRUE;
const FALSE: FormulaId = FormulaId::FALSE;

impl Formulas {
    /// The formula with this operator and these operands, which need not be in normal form.
    pub fn build(&mut self, node: Node) -> FormulaId {
        match node {
            Node::True => TRUE,
            Node::False => FALSE,
            Node::Label(label) => self.atom(label),
            Node::NotLabel(label) => !self.atom(label),
            Node::And(operands) => self.and(operands.iter().copied()),
            Node::Or(operands) => self.or(operands.iter().copied()),
            Node::Iff(a, b) => self.iff(a, b),
            Node::Xor(a, b) => self.xor(a, b),
            Node::Next(steps, a) => self.next_n(steps, a),
            Node::WeakNext(steps, a) => !self.next_n(steps, !a),
            Node::Eventually(a) => self.eventually(a),
            Node::Always(a) => self.always(a),
            Node::Within(steps, a) => self.eventually_between(0, steps, a),
            Node::Throughout(steps, a) => self.always_between(0, steps, a),
            Node::Until(a, b) => self.until(a, b),
            Node::Release(a, b) => self.release(a, b),
            Node::WeakUntil(a, b) => self.weak_until(a, b),
            Node::StrongRelease(a, b) => self.strong_release(a, b),
        }
    }

    /// The formula that says that a label holds now.
    pub fn atom(&mut self, label: LabelId) -> FormulaId {
        self.intern(Node::Label(label))
    }

    /// `a & b & ...`. Nested conjunctions are copied flat, so pass a long chain in one call.
    pub fn and(&mut self, operands: impl IntoIterator<Item = FormulaId>) -> FormulaId {
        let mut flat = SmallVec::<[FormulaId; 8]>::new();
        for operand in operands {
            match self.node(operand) {
                Node::True => {}
                Node::False => return FALSE,
                Node::And(inner) => flat.extend_from_slice(inner),
                _ => flat.push(operand),
            }
        }
        flat.sort_unstable();
        flat.dedup();
        match flat[..] {
            [] => TRUE,
            [only] => only,
            // Sorting puts a formula beside its negation.
            _ if flat.windows(2).any(|pair| pair[0] == !pair[1]) => FALSE,
            _ => self.intern(Node::And(flat[..].into())),
        }
    }

    /// `a | b | ...`
    pub fn or(&mut self, operands: impl IntoIterator<Item = FormulaId>) -> FormulaId {
        !self.and(operands.into_iter().map(|operand| !operand))
    }

    /// `a -> b`
    pub fn implies(&mut self, a: FormulaId, b: FormulaId) -> FormulaId {
        self.or([!a, b])
    }

    /// `a <-> b`
    pub fn iff(&mut self, a: FormulaId, b: FormulaId) -> FormulaId {
        let (low, high) = (a.min(b).unsigned(), a.max(b).unsigned());
        let same = match low {
            _ if low == high => TRUE,
            TRUE => high,
            _ => self.intern(Node::Iff(low, high)),
        };
        if (a == a.unsigned()) == (b == b.unsigned()) { same } else { !same }
    }

    /// `a xor b`
    pub fn xor(&mut self, a: FormulaId, b: FormulaId) -> FormulaId {
        !self.iff(a, b)
    }

    /// The same formula with a `<->` or `xor` at its top written as a disjunction of two cases.
    pub fn by_cases(&mut self, id: FormulaId) -> FormulaId {
        let (a, b) = match *self.node(id) {
            Node::Iff(a, b) => (a, b),
            Node::Xor(a, b) => (a, !b),
            _ => return id,
        };
        let cases = [self.and([a, b]), self.and([!a, !b])];
        self.or(cases)
    }

    /// `X a`
    pub fn next(&mut self, a: FormulaId) -> FormulaId {
        self.next_n(1, a)
    }

    /// `X[steps] a`
    pub fn next_n(&mut self, steps: u32, a: FormulaId) -> FormulaId {
        match *self.node(a) {
            _ if steps == 0 => a,
            Node::False => FALSE,
            Node::Next(more, inner) if steps.checked_add(more).is_some() => {
                self.intern(Node::Next(steps + more, inner))
            }
            _ => self.intern(Node::Next(steps, a)),
        }
    }

    /// `F a`
    pub fn eventually(&mut self, a: FormulaId) -> FormulaId {
        match self.node(a) {
            Node::True | Node::False | Node::Eventually(_) => a,
            _ => self.intern(Node::Eventually(a)),
        }
    }

    /// `G a`
    pub fn always(&mut self, a: FormulaId) -> FormulaId {
        !self.eventually(!a)
    }

    /// `F[first,last] a`, which is false if the range is empty.
    pub fn eventually_between(&mut self, first: u32, last: u32, a: FormulaId) -> FormulaId {
        let window = match last.checked_sub(first) {
            None => FALSE,
            Some(width) if width == 0 || a == TRUE || a == FALSE => a,
            Some(width) => self.intern(Node::Within(width, a)),
        };
        self.next_n(first, window)
    }

    /// `G[first,last] a`, which is true if the range is empty.
    pub fn always_between(&mut self, first: u32, last: u32, a: FormulaId) -> FormulaId {
        !self.eventually_between(first, last, !a)
    }

    /// `a U b`
    pub fn until(&mut self, a: FormulaId, b: FormulaId) -> FormulaId {
        match (a, b) {
            (_, TRUE | FALSE) | (FALSE, _) => b,
            _ if a == b => b,
            _ if a == TRUE || a == !b => self.eventually(b),
            _ => self.intern(Node::Until(a, b)),
        }
    }

    /// `a R b`
    pub fn release(&mut self, a: FormulaId, b: FormulaId) -> FormulaId {
        !self.until(!a, !b)
    }

    /// `a W b`
    pub fn weak_until(&mut self, a: FormulaId, b: FormulaId) -> FormulaId {
        match (a, b) {
            (TRUE, _) | (_, TRUE) => TRUE,
            (FALSE, _) => b,
            (_, FALSE) => self.always(a),
            _ if a == b => b,
            _ if a == !b => TRUE,
            _ => self.intern(Node::WeakUntil(a, b)),
        }
    }

    /// `a M b`
    pub fn strong_release(&mut self, a: FormulaId, b: FormulaId) -> FormulaId {
        !self.weak_until(!a, !b)
    }
}
