//! Implication that can be seen from the syntax (Somenzi and Bloem, 2000). A yes is always right,
//! and a no means only that no proof was found.

use super::Rewriter;
use crate::budget::recurse;
use crate::formula::{FormulaId, Node};

/// A proof that needs more steps than this is not looked for.
const MAX_DEPTH: u32 = 12;

impl Rewriter<'_> {
    pub(super) fn implies(&mut self, a: FormulaId, b: FormulaId) -> bool {
        recurse(|| self.proves(a, b, MAX_DEPTH))
    }

    fn proves(&mut self, a: FormulaId, b: FormulaId, depth: u32) -> bool {
        if a == b || a == FormulaId::FALSE || b == FormulaId::TRUE {
            return true;
        }
        if self.formulas.is_boolean(a) && self.formulas.is_boolean(b) {
            let [a, b] = [a, b].map(|id| self.alphabet.of_formula(self.formulas, id));
            return self.alphabet.implies(a, b);
        }
        if depth == 0 || self.fuel == 0 {
            return false;
        }
        self.fuel -= 1;
        let key = (a, b).min((!b, !a));
        if let Some(&known) = self.implications.get(&key) {
            return known;
        }
        // By contraposition, the rules for the conclusion are also the rules for the premise.
        let proved = self.concludes(a, b, depth - 1) || self.concludes(!b, !a, depth - 1);
        self.implications.insert(key, proved);
        proved
    }

    /// Tries the rules that take the conclusion apart.
    fn concludes(&mut self, premise: FormulaId, conclusion: FormulaId, depth: u32) -> bool {
        use Node::*;
        if self.formulas.is_boolean(conclusion) {
            return false;
        }
        let (given, wanted) = (self.node(premise), self.node(conclusion));
        let lasting = self.formulas.is_universal(premise);
        let mut proves = |a, b| self.proves(a, b, depth);
        let from_whole_premise = match wanted {
            And(ref parts) => parts.iter().all(|&part| proves(premise, part)),
            Or(ref parts) => parts.iter().any(|&part| proves(premise, part)),
            Eventually(b) | Within(_, b) | Until(_, b) => proves(premise, b),
            WeakUntil(a, b) => proves(premise, b) || lasting && proves(premise, a),
            Release(a, b) => proves(premise, b) && (lasting || proves(premise, a)),
            StrongRelease(a, b) => proves(premise, b) && proves(premise, a),
            Always(a) | Throughout(_, a) | Next(_, a) | WeakNext(_, a) => {
                lasting && proves(premise, a)
            }
            _ => false,
        };
        from_whole_premise
            || match (given, wanted) {
                (Next(m, a) | WeakNext(m, a), Next(n, b) | WeakNext(n, b)) => {
                    m == n && proves(a, b)
                }
                (Within(m, a), Within(n, b)) => m <= n && proves(a, b),
                (Until(a, b), Until(c, _) | WeakUntil(c, _)) => {
                    proves(a, c) && proves(b, conclusion)
                }
                (WeakUntil(a, b), WeakUntil(c, _)) => proves(a, c) && proves(b, conclusion),
                (Release(a, b), WeakUntil(c, d)) => proves(b, c) && proves(a, d),
                (StrongRelease(a, b), Until(c, d)) => proves(b, c) && proves(a, d),
                _ => false,
            }
    }
}
