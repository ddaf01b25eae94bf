//! The rules of a spec: the parts that it joins with `&`, with their words and priorities.

use super::{Op, Origin, PartId, Term};
use crate::syntax::Infix;

/// A conjunct of a whole term.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    /// The conjunct itself.
    pub part: PartId,
    /// The nearest part around it that was written in this declaration.
    pub site: PartId,
    /// The smallest part around it whose text means just what it says: the conjunct, or a call.
    pub words: PartId,
    /// The part that stands for this rule alone and is nearest to the spec's own text, if any.
    pub name: Option<PartId>,
    /// How many ranks `priority` puts below it.
    pub priority: u32,
}

impl Term {
    /// The rules, in the order of [`Term::conjuncts`].
    pub(crate) fn rules(&self) -> Vec<Rule> {
        let (mut ranks, mut is_single) = (Vec::<u32>::new(), Vec::<bool>::new());
        for (id, part) in self.parts() {
            let below = part.operands.iter().map(|operand| ranks[operand.index()]);
            ranks.push(match part.op {
                _ if self.is_ranked(id) => below.sum(),
                Op::Call | Op::Infix(Infix::And) => below.max().unwrap_or(1),
                _ => 1,
            });
            is_single.push(match part.op {
                Op::Call => is_single[part.operands[0].index()],
                op => op != Op::Infix(Infix::And),
            });
        }
        let root = self.root();
        let whole = Rule { part: root, site: root, words: root, name: None, priority: 0 };
        let (mut found, mut pending) = (Vec::new(), vec![whole]);
        while let Some(mut rule) = pending.pop() {
            let (id, part) = (rule.part, &self[rule.part]);
            if part.origin == Origin::Here {
                rule.site = id;
            }
            if matches!(part.origin, Origin::Here | Origin::Definition) {
                rule.words = id;
                if is_single[id.index()] && (rule.name.is_none() || part.origin == Origin::Here) {
                    rule.name = Some(id);
                }
            }
            if !matches!(part.op, Op::Call | Op::Infix(Infix::And)) {
                found.push(rule);
                continue;
            }
            for &operand in part.operands.iter().rev() {
                pending.push(Rule { part: operand, ..rule });
                rule.priority += if self.is_ranked(id) { ranks[operand.index()] } else { 0 };
            }
        }
        found
    }

    /// The uses of `priority` that rank no rules, since they stand under another operator than `&`.
    pub(crate) fn buried_priorities(&self) -> Vec<PartId> {
        let mut is_buried = vec![false; self.parts.len()];
        for (id, part) in self.parts().rev() {
            if is_buried[id.index()] || !matches!(part.op, Op::Call | Op::Infix(Infix::And)) {
                part.operands.iter().for_each(|operand| is_buried[operand.index()] = true);
            }
        }
        self.ranked.iter().copied().filter(|id| is_buried[id.index()]).collect()
    }

    /// Whether a part is a chain of `&` that `priority` made.
    pub(crate) fn is_ranked(&self, id: PartId) -> bool {
        self.ranked.binary_search(&id).is_ok()
    }
}
