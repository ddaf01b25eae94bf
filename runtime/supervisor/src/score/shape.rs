//! What a score needs to know of a spec's syntax: its rules, its bounds and its recurring goals.

use std::collections::{BTreeMap, BTreeSet};

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::formula::{FormulaId, Formulas, Node};

use super::residual::Obligation;

/// An `F`, `U` or `M` under a `G`.
#[derive(Clone, Copy, Debug)]
pub(super) struct RecurringGoal {
    pub eventuality: FormulaId,
    /// What fulfils it.
    pub goal: FormulaId,
    /// Whether it is pending anew at every step, as in `G F a`, and not only after a trigger, as in
    /// `G (b -> F a)`.
    pub is_unconditional: bool,
}

#[derive(Debug)]
pub(super) struct Shape {
    pub formulas: Formulas,
    /// The labels that the spec names.
    pub labels: Letter,
    /// The spec and its parts, down to the Boolean ones, operands first.
    pub parts: Vec<FormulaId>,
    /// The `&` and `|` at the top of the spec, operands first.
    pub junctions: Vec<FormulaId>,
    /// What those join.
    pub rules: Vec<FormulaId>,
    pub spec: FormulaId,
    pub goals: Vec<RecurringGoal>,
    /// Whether the spec has an `F G`.
    pub has_persistence: bool,
    /// The sum of its bounds.
    pub horizon: u64,
}

impl Shape {
    pub fn new(formulas: Formulas, spec: FormulaId) -> Shape {
        let is_junction = |id: &FormulaId| {
            !formulas.is_boolean(*id) && matches!(formulas.node(*id), Node::And(_) | Node::Or(_))
        };
        let parts = parts(&formulas, spec, |_| true);
        let (junctions, rules) =
            self::parts(&formulas, spec, is_junction).into_iter().partition(is_junction);
        Shape {
            labels: formulas.labels_in(spec).into_iter().collect(),
            goals: recurring_goals(&formulas, spec),
            has_persistence: recurring_goals(&formulas, !spec).iter().any(|it| it.is_unconditional),
            horizon: parts.iter().filter_map(|&part| bound(&formulas, part)).sum(),
            formulas,
            parts,
            junctions,
            rules,
            spec,
        }
    }
}

/// The bound of the operator at the top of a formula. A plain `X` has none.
pub(super) fn bound(formulas: &Formulas, id: FormulaId) -> Option<u64> {
    let is_plain = matches!(formulas.node(id), Node::Next(1, _) | Node::WeakNext(1, _));
    Some(Obligation::whole(formulas, id).steps.into()).filter(|&steps| steps > 0 && !is_plain)
}

/// The operands of a formula that is not Boolean, in each sign in which it may need them.
fn operands(formulas: &Formulas, id: FormulaId) -> Vec<FormulaId> {
    match *formulas.node(id) {
        _ if formulas.is_boolean(id) => Vec::new(),
        Node::Iff(a, b) | Node::Xor(a, b) => vec![a, !a, b, !b],
        ref node => node.operands().collect(),
    }
}

fn parts(
    formulas: &Formulas,
    root: FormulaId,
    enters: impl Fn(&FormulaId) -> bool,
) -> Vec<FormulaId> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![root]);
    while let Some(id) = pending.pop() {
        if found.insert(id) && enters(&id) {
            pending.extend(operands(formulas, id));
        }
    }
    found.into_iter().collect()
}

/// How often a spec asks for one of its parts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Asked {
    Once,
    OnTrigger,
    Always,
}

fn recurring_goals(formulas: &Formulas, spec: FormulaId) -> Vec<RecurringGoal> {
    let (mut asked, mut goals) = (BTreeMap::from([(spec, Asked::Once)]), Vec::new());
    // Operands have lower ids, so each part is taken after all that use it.
    while let Some((id, often)) = asked.pop_last() {
        let (node, operands) = (formulas.node(id), operands(formulas, id));
        let is_choice = matches!(node, Node::Or(_) | Node::Iff(..) | Node::Xor(..));
        let has_trigger = is_choice && operands.iter().any(|&a| formulas.is_boolean(a));
        for operand in operands {
            let inner = match *node {
                Node::Always(a) | Node::Release(_, a) | Node::WeakUntil(a, _) if a == operand => {
                    Asked::Always
                }
                _ if has_trigger => often.min(Asked::OnTrigger),
                _ => often,
            };
            asked.entry(operand).and_modify(|most| *most = inner.max(*most)).or_insert(inner);
        }
        if let Node::Eventually(mut goal)
        | Node::Within(_, mut goal)
        | Node::Until(_, mut goal)
        | Node::StrongRelease(mut goal, _) = *node
            && often > Asked::Once
        {
            while let Node::Next(_, later) | Node::WeakNext(_, later) = *formulas.node(goal) {
                goal = later;
            }
            let is_unconditional = often == Asked::Always;
            goals.push(RecurringGoal { eventuality: id, goal, is_unconditional });
        }
    }
    goals
}
