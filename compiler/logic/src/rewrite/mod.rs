//! Rewriting a formula into one with the same infinite runs and a smaller automaton.
//!
//! This is the cheapest reduction there is: a rule costs nanoseconds, and can save a factor of two
//! in everything that follows. The rules are those of Etessami and Holzmann ("Optimizing Büchi
//! automata", 2000), Somenzi and Bloem ("Efficient Büchi automata from LTL formulae", 2000) and
//! Babiak et al. ("LTL to Büchi automata translation: fast and more deterministic", 2012), with
//! Boolean parts compared by their guards, so that the label rules count too.
//!
//! Each rule is written for one of two dual operators, and serves the other through negation.

mod hoisting;
mod implication;
mod junction;
mod temporal;

use rustc_hash::FxHashMap;

use crate::alphabet::{Alphabet, Guard};
use crate::budget::recurse;
use crate::formula::{FormulaId, Formulas, Node};

/// A formula that holds on the same infinite runs over this alphabet. It has `<->` and `xor` only
/// inside Boolean parts.
pub fn simplify(formulas: &mut Formulas, alphabet: &mut Alphabet, id: FormulaId) -> FormulaId {
    let constants = [(alphabet.all(), FormulaId::TRUE), (Guard::NONE, FormulaId::FALSE)];
    let mut rewriter = Rewriter {
        formulas,
        alphabet,
        negated: false,
        fuel: FUEL,
        rewritten: FxHashMap::default(),
        implications: FxHashMap::default(),
        spellings: constants.into_iter().collect(),
    };
    rewriter.rewrite(id)
}

/// How many rules and implications are tried on one formula. Past that it is only rebuilt.
const FUEL: usize = 1_000_000;

/// Its constructors take simplified operands, and return a simplified formula.
struct Rewriter<'a> {
    formulas: &'a mut Formulas,
    alphabet: &'a mut Alphabet,
    /// Whether the formula under construction will be negated.
    negated: bool,
    fuel: usize,
    rewritten: FxHashMap<FormulaId, FormulaId>,
    implications: FxHashMap<(FormulaId, FormulaId), bool>,
    /// The one Boolean formula that stands for each guard.
    spellings: FxHashMap<Guard, FormulaId>,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, id: FormulaId) -> FormulaId {
        if self.formulas.is_boolean(id) {
            return self.boolean(id);
        }
        if let Some(&done) = self.rewritten.get(&id) {
            return done;
        }
        let cases = self.formulas.by_cases(id);
        let node = recurse(|| self.node(cases).map(|operand| self.rewrite(operand)));
        let result = self.build(node);
        let result = self.hoist(result);
        self.rewritten.insert(id, result);
        result
    }

    fn build(&mut self, node: Node) -> FormulaId {
        let Some(fuel) = self.fuel.checked_sub(1 + node.operands().count()) else {
            self.fuel = 0;
            return self.formulas.build(node);
        };
        self.fuel = fuel;
        recurse(|| match node {
            Node::Or(ref operands) => self.disjunction(operands),
            Node::Next(steps, a) | Node::WeakNext(steps, a) => self.next(steps, a),
            Node::Eventually(a) => self.eventually(a),
            Node::Within(steps, a) => self.within(steps, a),
            Node::Until(a, b) => self.until(a, b),
            Node::WeakUntil(a, b) => self.weak_until(a, b),
            Node::And(_) | Node::Always(_) | Node::Throughout(..) => self.build_dual(&node),
            Node::Release(..) | Node::StrongRelease(..) => self.build_dual(&node),
            _ => self.formulas.build(node),
        })
    }

    fn build_dual(&mut self, node: &Node) -> FormulaId {
        self.negated = !self.negated;
        let negation = self.build(node.dual());
        self.negated = !self.negated;
        !negation
    }

    fn or(&mut self, operands: impl IntoIterator<Item = FormulaId>) -> FormulaId {
        self.build(Node::Or(operands.into_iter().collect()))
    }

    fn and(&mut self, operands: impl IntoIterator<Item = FormulaId>) -> FormulaId {
        self.build(Node::And(operands.into_iter().collect()))
    }

    /// The first Boolean formula met that has the same letters as this one.
    fn boolean(&mut self, id: FormulaId) -> FormulaId {
        let guard = self.alphabet.of_formula(self.formulas, id);
        if let Some(&known) = self.spellings.get(&guard) {
            return known;
        }
        self.spellings.extend([(guard, id), (self.alphabet.not(guard), !id)]);
        id
    }

    fn node(&self, id: FormulaId) -> Node {
        self.formulas.node(id).clone()
    }

    /// Splits operands into those of a class and the others.
    fn partition(
        &self,
        operands: &[FormulaId],
        class: fn(&Formulas, FormulaId) -> bool,
    ) -> (Vec<FormulaId>, Vec<FormulaId>) {
        operands.iter().partition(|&&operand| class(self.formulas, operand))
    }
}
