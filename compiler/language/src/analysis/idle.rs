//! The parts of a spec that can be left out without changing its meaning.
//!
//! This is vacuity (Beer, Ben-David, Eisner and Rodeh, "Efficient detection of vacuity in ACTL
//! formulas", 1997), asked of the spec alone. Only the spec's own text is questioned: a definition
//! or a pattern may well have parts that one use of it does not need.

use ltlc_logic::budget::OverBudget;
use ltlc_logic::formula::FormulaId;
use rustc_hash::FxHashSet;

use super::context::Context;
use crate::resolve::{Op, Origin, PartId, Term};
use crate::solver::Solver;
use crate::syntax::{Infix, Prefix};

/// An operand that has no effect.
#[derive(Clone, Copy, Debug)]
pub(super) struct IdlePart {
    /// The part that it is an operand of.
    pub parent: PartId,
    /// Which operand it is.
    pub position: usize,
}

/// Finds the idle parts, outermost first, but none in or around the parts that are `excused`.
pub(super) fn find(
    solver: &mut Solver,
    context: &mut Context,
    term: &Term,
    excused: &[PartId],
    mut found: impl FnMut(IdlePart),
) -> Result<(), OverBudget> {
    let root = term.root();
    let conjuncts = match term[root].op {
        Op::Infix(Infix::And) => term[root].operands.to_vec(),
        _ => vec![root],
    };
    let written = term.formulas(conjuncts.iter().copied(), solver.formulas());
    let mut search = Search {
        solver,
        context,
        term,
        signs: signs(term),
        conjuncts,
        pruned: written.clone(),
        written,
        dropped: Vec::new(),
    };

    let mut seen = vec![false; term.parts().len()];
    // Each operand to be questioned, with the conjunct that it is in. The last is tried first, so
    // that of two parts that say the same, the later is reported.
    let operands = |parent: PartId| {
        (0..term[parent].operands.len()).map(move |position| IdlePart { parent, position })
    };
    let is_split = search.conjuncts.len() > 1;
    let mut pending: Vec<_> = operands(root)
        .map(|operand| (operand, if is_split { operand.position } else { 0 }))
        .collect();
    while let Some((operand, conjunct)) = pending.pop() {
        let part = term[operand.parent].operands[operand.position];
        if excused.contains(&part) || excused.contains(&operand.parent) {
            continue;
        }
        match neutral(term, operand).filter(|_| !search.is_cue(operand)) {
            Some(constant) if search.drop(conjunct, part, constant)? => found(operand),
            _ if !std::mem::replace(&mut seen[part.index()], true) => {
                pending.extend(operands(part).map(|inner| (inner, conjunct)));
            }
            _ => {}
        }
    }
    Ok(())
}

/// The constant that stands for leaving an operand out, if it can be left out.
fn neutral(term: &Term, IdlePart { parent, position }: IdlePart) -> Option<FormulaId> {
    let parent = &term[parent];
    let is_constant = matches!(term[parent.operands[position]].op, Op::Constant(_));
    match (parent.op, position) {
        _ if parent.origin != Origin::Here => None,
        (Op::Infix(Infix::And), _) | (Op::Infix(Infix::Implies), 0) => Some(FormulaId::TRUE),
        (Op::Infix(Infix::Or), _) => Some(FormulaId::FALSE),
        // `true U a` is how some tools write `F a`.
        (Op::Infix(Infix::Until), 0) if !is_constant => Some(FormulaId::TRUE),
        _ => None,
    }
}

/// For each part, whether making it truer can make the whole truer, and whether falser.
fn signs(term: &Term) -> Vec<[bool; 2]> {
    let mut signs = vec![[false; 2]; term.parts().len()];
    signs[term.root().index()] = [true, false];
    for (id, part) in term.parts().rev() {
        let [same, opposite] = signs[id.index()];
        for (position, operand) in part.operands.iter().enumerate() {
            let more = match (part.op, position) {
                (Op::Prefix(Prefix::Not, _), _) | (Op::Infix(Infix::Implies), 0) => {
                    [opposite, same]
                }
                (Op::Infix(Infix::Iff | Infix::Xor), _) => [same || opposite; 2],
                _ => [same, opposite],
            };
            let known = &mut signs[operand.index()];
            *known = [known[0] || more[0], known[1] || more[1]];
        }
    }
    signs
}

struct Search<'a> {
    solver: &'a mut Solver,
    context: &'a mut Context,
    term: &'a Term,
    signs: Vec<[bool; 2]>,
    conjuncts: Vec<PartId>,
    /// The formula of each conjunct.
    written: Vec<FormulaId>,
    /// The same without the parts that have been dropped.
    pruned: Vec<FormulaId>,
    dropped: Vec<(PartId, FormulaId)>,
}

impl Search<'_> {
    /// Whether an operand is an input that says when the robot is to act, even if logic can do
    /// without it: its rule may interrupt others, or ends with it as `fire -> F (muster | !fire)` does.
    fn is_cue(&mut self, IdlePart { parent, position }: IdlePart) -> bool {
        let rule = &self.term[parent];
        if rule.op != Op::Infix(Infix::Implies) || position > 0 || self.solver.inputs.is_empty() {
            return false;
        }
        let [trigger, response] = [0, 1].map(|side| {
            let formula = self.solver.lower(self.term, rule.operands[side], &[]);
            self.solver.formulas().labels_in(formula)
        });
        let mut inputs = trigger.iter().filter(|label| self.solver.inputs.contains(label));
        inputs.any(|input| self.context.has_priorities() || response.contains(input))
    }

    /// Drops a part if it is idle, both in the spec as written and in what is left of it. So each
    /// one that is reported can be removed alone, and all can be removed together.
    fn drop(
        &mut self,
        conjunct: usize,
        part: PartId,
        constant: FormulaId,
    ) -> Result<bool, OverBudget> {
        let [same, opposite] = self.signs[part.index()];
        let may = if constant == FormulaId::TRUE { [same, opposite] } else { [opposite, same] };
        let change = [(part, constant)];
        let alone = self.solver.lower(self.term, self.conjuncts[conjunct], &change);
        if differs(self.solver, self.context, &self.written, conjunct, alone, may)? {
            return Ok(false);
        }
        let together = self.solver.lower(
            self.term,
            self.conjuncts[conjunct],
            &[&self.dropped[..], &change].concat(),
        );
        if !self.dropped.is_empty()
            && differs(self.solver, self.context, &self.pruned, conjunct, together, may)?
        {
            return Ok(false);
        }
        self.dropped.extend(change);
        self.pruned[conjunct] = together;
        Ok(true)
    }
}

/// Whether a new formula in place of one conjunct lets in a run, or shuts one out.
fn differs(
    solver: &mut Solver,
    context: &mut Context,
    conjuncts: &[FormulaId],
    position: usize,
    new: FormulaId,
    [may_let_in, may_shut_out]: [bool; 2],
) -> Result<bool, OverBudget> {
    let formulas = solver.formulas();
    let [mut old, mut new] = [conjuncts[position], new].map(|it| formulas.conjuncts(it));
    let beside = conjuncts[..position].iter().chain(&conjuncts[position + 1..]);
    let mut others: Vec<_> = beside.flat_map(|&it| formulas.conjuncts(it)).collect();
    let shared: FxHashSet<_> = new.iter().copied().collect();
    let shared: FxHashSet<_> = old.iter().copied().filter(|it| shared.contains(it)).collect();
    others.extend(old.extract_if(.., |it| shared.contains(it)));
    new.retain(|it| !shared.contains(it));
    let [old, new] = [old, new].map(|rules| formulas.and(rules));
    Ok(may_let_in && context.is_needed(solver, &others, old, new)?
        || may_shut_out && context.is_needed(solver, &others, new, old)?)
}
