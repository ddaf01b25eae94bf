//! Finding the part of a spec that makes its automaton too large.

use ltlc_automata::translate::{Options, least_work};
use ltlc_logic::budget::{Budget, OverBudget};

use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::resolve::{Op, PartId, Program, Spec};
use crate::syntax::Infix;

/// The search for a culprit has this share of the translation's work.
const SHARE: u64 = 3;

/// The `too-large` error for a spec whose automaton could not be built or written.
pub fn too_large(
    program: &Program,
    spec: &Spec,
    options: &Options,
    reason: OverBudget,
) -> Diagnostic {
    let culprit = &spec.term[culprit(program, spec, options)];
    let (remark, help) = match culprit.op {
        Op::Infix(Infix::And) => (
            format!(
                "the automaton must follow these {} parts at once, and their sizes multiply",
                culprit.operands.len()
            ),
            "translate the parts one by one, or declare labels that never hold together \
             `exclusive`",
        ),
        Op::Prefix(_, Some(_)) => (
            "the automaton must count these steps".to_owned(),
            "use a smaller bound, or longer steps",
        ),
        _ => (
            "this is the smallest part that is so large by itself".to_owned(),
            "look inside for `X`, bounds and `<->`: each thing to remember can double the states",
        ),
    };
    let error = Diagnostic::new(Code::TooLarge, culprit.span, reason.to_string())
        .here(remark)
        .help(help)
        .note(
            "`--max-states` raises the limit; checking and running a spec need no whole automaton",
        );
    Diagnostic { severity: Severity::Error, ..error }
}

/// The innermost part that is costly by itself: its automaton takes most of the search's work, or
/// has too many states. If there is none, the whole spec.
fn culprit(program: &Program, spec: &Spec, options: &Options) -> PartId {
    let mut formulas = program.formulas.clone();
    let allowance = options.budget.max_work / SHARE;
    let mut left = allowance;
    for (id, part) in
        spec.term.parts().filter(|(id, part)| !part.operands.is_empty() && *id != spec.term.root())
    {
        if matches!(part.op, Op::Name | Op::Call) {
            continue;
        }
        let formula = spec.term.formula(id, &mut formulas);
        let budget = Budget { max_work: left, ..options.budget.clone() };
        match least_work(&formulas, formula, &program.rules, &Options { budget, ..*options }) {
            Ok(work) => left = left.saturating_sub(work + id.index() as u64),
            Err(OverBudget::States(_)) => return id,
            Err(OverBudget::Work) if left >= allowance / 4 => return id,
            Err(_) => break,
        }
    }
    spec.term.root()
}
