//! The runs of `test` declarations: written steps to letters that obey the label rules.

use ltlc_logic::alphabet::{Lasso, Letter, Rules};
use ltlc_logic::formula::LabelId;

use super::expand::{Context, Frame};
use super::{Module, Test, suggest};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::source::Span;
use crate::syntax::{self, ExprId, ExprKind, ItemKind, Step};

/// The tests of the main file that have no error.
pub(super) fn tests(context: &mut Context, rules: &Rules) -> Vec<Test> {
    let module = &context.modules[0];
    let mut steps = Steps { context, module, rules };
    let tests = module.tree.items.iter().filter_map(|item| match &item.kind {
        ItemKind::Test(test) => steps.test(test, item.span),
        _ => None,
    });
    tests.collect()
}

struct Steps<'a, 'b> {
    context: &'b mut Context<'a>,
    module: &'a Module,
    rules: &'b Rules,
}

impl Steps<'_, '_> {
    fn test(&mut self, test: &syntax::Test, span: Span) -> Option<Test> {
        let scope = self.context.scope;
        let spec = scope.spec(&test.spec.text).map(|id| &scope[id]);
        if spec.is_none() && scope.is_complete && !self.context.has_stopped() {
            self.context.errors.push(suggest::unknown_spec(&test.spec, scope));
        }
        let term = spec.filter(|spec| !spec.is_broken).and_then(|spec| {
            self.context.expand(Frame::new(&self.context.modules[spec.module], None), spec.body?)
        });
        let formula = term.as_ref().map(|term| term.formula(term.root(), self.context.formulas));
        let used =
            formula.map(|formula| self.context.formulas.labels_in(formula)).unwrap_or_default();

        let letters: Vec<_> =
            test.prefix.iter().chain(&test.cycle).map(|step| self.letter(step, &used)).collect();
        let mut prefix: Vec<_> = letters.into_iter().collect::<Option<_>>()?;
        let cycle = prefix.split_off(prefix.len() - test.cycle.len().max(1));
        Some(Test {
            spec: test.spec.text.to_string(),
            formula: formula?,
            term: term?,
            accepts: &*test.verdict.text == "accepts",
            run: Lasso { prefix, cycle },
            span,
            verdict_span: test.verdict.span,
        })
    }

    fn letter(&mut self, step: &Step, used: &[LabelId]) -> Option<Letter> {
        let facts: Vec<_> = step.facts.iter().map(|&fact| self.fact(fact)).collect();
        let facts: Vec<_> = facts.into_iter().collect::<Option<Vec<_>>>()?.concat();
        let mut letter =
            facts.iter().filter(|(_, holds)| *holds).map(|&(label, _)| label).collect();
        self.rules.fill_in(&mut letter);
        let formulas = &*self.context.formulas;
        let denied = facts.iter().find(|&&(label, holds)| !holds && letter.contains(label));
        let reason = match (denied, self.rules.complete(&mut letter, used)) {
            (Some(&(label, _)), _) => {
                format!("{} does not hold at the value that is given", quote(formulas.name(label)))
            }
            (None, Err(broken)) => broken.describe(formulas),
            (None, Ok(())) => return Some(letter),
        };
        let error = Diagnostic::new(Code::ImpossibleStep, step.span, "no run can have this step");
        let help = "a step lists the labels that hold at one moment; give each place a step of \
                    its own";
        self.context.errors.push(error.here(reason).help(help));
        None
    }

    /// The labels that a fact is about, and whether each holds.
    fn fact(&mut self, fact: ExprId) -> Option<Vec<(LabelId, bool)>> {
        let tree = &self.module.tree;
        if !matches!(tree[fact].kind, ExprKind::Comparison(_)) {
            return Some(vec![(self.context.one_label(self.module, fact)?, true)]);
        }
        let ExprKind::Name(field) = &tree[tree[fact].operands[0]].kind else { return None };
        let value = self.context.sources.text(tree[tree[fact].operands[1]].span).parse().ok()?;
        let thresholds = &self.context.thresholds;
        if let Some(comparisons) = thresholds.on(&field.text) {
            return Some(comparisons.map(|test| (test.label, test.holds(value))).collect());
        }
        if !self.context.has_stopped() {
            self.context.errors.push(suggest::unknown_field(field, thresholds.fields()));
        }
        None
    }
}
