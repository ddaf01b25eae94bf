//! Why a spec is unsatisfiable: a smallest set of its parts, of the assumptions and of the label
//! rules that no run satisfies together.

use ltlc_logic::alphabet::Rules;
use ltlc_logic::budget::OverBudget;
use ltlc_logic::formula::{FormulaId, LabelId};

use crate::resolve::{Op, PartId, Term};
use crate::solver::Solver;
use crate::syntax::{Infix, Prefix};

/// How many sets are tried in the hope of one that is smaller than a minimal one.
const SMALLER_SETS: usize = 2_000;
/// Among more labels than this, the rules that matter are not looked for.
const MOST_LABELS: usize = 24;

#[derive(Debug, Default)]
pub(super) struct Clash {
    /// Each part, with the nearest part around it that was written in the spec itself.
    pub parts: Vec<(PartId, PartId)>,
    /// Whether they are inside a temporal operator, and so speak of some later step.
    pub is_nested: bool,
    /// Whether the budget lasted until nothing more could be left out.
    pub is_smallest: bool,
    /// Positions in the program's assumptions.
    pub assumptions: Vec<usize>,
    /// What the label rules add, if they are needed. It is empty if that is not known.
    pub rules: Option<Rules<String>>,
}

/// The clash in a term that is known to be unsatisfiable.
pub(super) fn find(solver: &mut Solver, term: &Term) -> Clash {
    let (mut clash, mut within) = (Clash::default(), term.root());
    let mut assumptions = solver.assumptions.clone();
    loop {
        let conjuncts = term.conjuncts(within);
        let mut formulas =
            term.formulas(conjuncts.iter().map(|&(part, _)| part), solver.formulas());
        formulas.append(&mut assumptions);
        let chosen;
        (chosen, clash.is_smallest) = smallest(solver, &formulas, &[]);
        clash.parts = chosen.iter().filter_map(|&index| conjuncts.get(index).copied()).collect();
        clash.assumptions =
            chosen.iter().filter_map(|index| index.checked_sub(conjuncts.len())).collect();

        // One part that fails by itself may hold a smaller one that does.
        let inner = match (&clash.parts[..], chosen.len()) {
            (&[(part, _)], 1) => demanded(term, part),
            _ => None,
        };
        match inner.map(|inner| (inner, solver.lower(term, inner, &[]))) {
            Some((inner, formula)) if clashes(solver, &[formula]) => {
                (within, clash.is_nested) = (inner, true)
            }
            _ => {
                let core: Vec<_> = chosen.iter().map(|&index| formulas[index]).collect();
                clash.rules = rules_behind(solver, &core);
                return clash;
            }
        }
    }
}

/// The operand that must hold at some step for a part to hold.
fn demanded(term: &Term, id: PartId) -> Option<PartId> {
    match term[id].op {
        Op::Prefix(Prefix::Not, _) => None,
        Op::Prefix(..) | Op::Infix(Infix::Until) => term[id].operands.last().copied(),
        _ => None,
    }
}

/// The rules that formulas need in order to clash, put in terms of their own labels.
fn rules_behind(solver: &mut Solver, core: &[FormulaId]) -> Option<Rules<String>> {
    if solver.rules.is_empty() {
        return None;
    }
    let mut bare = solver.without_rules();
    if clashes(&mut bare, core) {
        return None;
    }
    let whole = solver.formulas().and(core.iter().copied());
    let labels = solver.formulas().labels_in(whole);
    let mut facts = Vec::new();
    for (index, &a) in labels.iter().enumerate().filter(|_| labels.len() <= MOST_LABELS) {
        for &b in &labels[index + 1..] {
            facts.extend([Fact::Apart(a, b), Fact::Implies(a, b), Fact::Implies(b, a)]);
        }
    }
    let is_used = |group: &&Vec<LabelId>| group.iter().all(|label| labels.contains(label));
    facts.extend(solver.rules.one_of.iter().filter(is_used).cloned().map(Fact::OneOf));

    let mut known = Vec::new();
    for fact in facts {
        let formula = fact.formula(solver);
        if clashes(solver, &[!formula]) {
            known.push(fact);
        }
    }
    let formulas: Vec<_> = known.iter().map(|fact| fact.formula(&mut bare)).collect();
    let mut rules = Rules::default();
    if clashes(&mut bare, &[core, &formulas].concat()) {
        for index in smallest(&mut bare, &formulas, core).0 {
            match known[index].clone() {
                Fact::Apart(a, b) => rules.exclusive.push(vec![a, b]),
                Fact::Implies(a, b) => rules.implies.push((a, b)),
                Fact::OneOf(group) => rules.one_of.push(group),
            }
        }
    }
    Some(rules.map(|&label| solver.formulas().name(label).to_owned()))
}

/// Something that the rules may say of every step.
#[derive(Clone)]
enum Fact {
    Apart(LabelId, LabelId),
    Implies(LabelId, LabelId),
    OneOf(Vec<LabelId>),
}

impl Fact {
    fn formula(&self, solver: &mut Solver) -> FormulaId {
        let formulas = solver.formulas();
        let either = match self {
            Self::Apart(a, b) => vec![!formulas.atom(*a), !formulas.atom(*b)],
            Self::Implies(a, b) => vec![!formulas.atom(*a), formulas.atom(*b)],
            Self::OneOf(group) => group.iter().map(|&label| formulas.atom(label)).collect(),
        };
        let at_one_step = formulas.or(either);
        formulas.always(at_one_step)
    }
}

/// The positions of a small set of formulas that clash beside `given`, as all of them do; and
/// whether the search for the smallest came to its end.
fn smallest(
    solver: &mut Solver,
    formulas: &[FormulaId],
    given: &[FormulaId],
) -> (Vec<usize>, bool) {
    let mut test = |set: &[usize]| {
        let chosen = set.iter().map(|&index| formulas[index]).chain(given.iter().copied());
        solver.is_satisfiable(&chosen.collect::<Vec<_>>()).map(|satisfiable| !satisfiable)
    };
    let mut best: Vec<_> = (0..formulas.len()).collect();
    let is_smallest = shrink(&mut best, &mut test).is_ok();
    (best, is_smallest)
}

/// Drops ever shorter stretches of a clashing set until nothing can be dropped (Zeller and
/// Hildebrandt's delta debugging), then tries the sets that are smaller still.
fn shrink(
    set: &mut Vec<usize>,
    clashes: &mut impl FnMut(&[usize]) -> Result<bool, OverBudget>,
) -> Result<(), OverBudget> {
    let all = set.len();
    let mut stretch = all;
    while stretch > 1 {
        stretch = stretch.div_ceil(2);
        let mut end = set.len();
        while end > 0 {
            let start = end.saturating_sub(stretch);
            let rest = [&set[..start], &set[end..]].concat();
            if clashes(&rest)? {
                *set = rest;
            }
            end = start;
        }
    }
    let minimal = set.len();
    let smaller = subsets(all).take_while(|subset| subset.len() < minimal && minimal < all);
    for subset in smaller.take(SMALLER_SETS) {
        if clashes(&subset)? {
            *set = subset;
            break;
        }
    }
    Ok(())
}

/// The subsets of `0..count` that are not empty, smallest first.
fn subsets(count: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors(Some(vec![0]), move |last| {
        let size = last.len();
        Some(match (0..size).rfind(|&at| last[at] + size - at < count) {
            Some(at) => last[..at].iter().copied().chain(last[at] + 1..).take(size).collect(),
            None => (0..=size).collect(),
        })
    })
    .take_while(move |subset: &Vec<usize>| subset.len() <= count)
}

/// Whether formulas are known to clash.
fn clashes(solver: &mut Solver, formulas: &[FormulaId]) -> bool {
    solver.is_satisfiable(formulas) == Ok(false)
}
