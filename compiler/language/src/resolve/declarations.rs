//! Gives each declaration its meaning: labels and their rules first, then specs and tests.

use ltlc_logic::alphabet::Rules;
use ltlc_logic::formula::{Formulas, LabelId, Node};

use super::expand::{Context, Frame};
use super::{Assumption, Form, Module, Program, Spec, Symbol, SymbolKind, Term, bind, steps};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::source::{FileId, Source};
use crate::syntax::{ExprId, Item, ItemKind, Name};

pub(super) fn resolve(program: &mut Program) {
    if let Some(world) = program.world.clone() {
        world.labels.iter().for_each(|label| _ = program.formulas.label(label));
        let rules =
            Rules { exclusive: world.exclusive, one_of: world.one_of, implies: world.implies };
        program.rules = rules.map(|label| program.formulas.label(label));
    }
    let Program { sources, modules, scope, formulas, diagnostics: errors, .. } = program;
    let mut context = Context::new(sources, modules, scope, &[], formulas, errors);

    for (_, symbol) in scope.symbols().filter(|(_, symbol)| !symbol.is_broken) {
        match symbol.kind {
            SymbolKind::Atom => _ = context.atom(symbol),
            SymbolKind::Input => program.inputs.extend(context.atom(symbol)),
            SymbolKind::Def | SymbolKind::Spec => {}
        }
    }
    program.inputs.sort_unstable();
    program.inputs.dedup();
    context.thresholds.add_rules(&mut program.rules);

    for module in &*modules {
        for item in &module.tree.items {
            match &item.kind {
                ItemKind::Spec { name, body } if module.file == FileId::MAIN => {
                    program.specs.extend(context.spec(module, item, name, *body));
                }
                ItemKind::Spec { body, .. } | ItemKind::Def { body, .. } => {
                    context.check(Frame::new(module, None), *body)
                }
                ItemKind::Assume(body) if !item.is_broken => {
                    program.assumptions.extend(context.assumption(module, *body));
                }
                ItemKind::Exclusive(members) => {
                    let group = context.exclusive(module, members);
                    program.rules.exclusive.push(group.clone());
                    program.exclusives.push((group, item.span));
                }
                _ => {}
            }
        }
    }
    program.tests = steps::tests(&mut context, &program.rules);

    let Context { thresholds, indexed, .. } = context;
    program.comparisons = thresholds.into_comparisons();
    for id in indexed {
        program.scope.symbol_mut(id).is_used = true;
    }
}

pub(super) fn term_of(program: &Program, item: &Item, expr: ExprId) -> Option<Term> {
    let formulas = &mut Formulas::new();
    program.formulas.labels().for_each(|label| _ = formulas.label(program.formulas.name(label)));
    let atom = match &item.kind {
        ItemKind::Atoms { names, .. } => names.first(),
        _ => None,
    };
    let Program { sources, modules, scope, comparisons, .. } = program;
    Context::new(sources, modules, scope, comparisons, formulas, &mut Vec::new())
        .expand(Frame::new(program.main(), atom), expr)
        .filter(|term| term.labels().all(|label| label.index() < program.formulas.labels().len()))
}

pub(super) fn add_formula(program: &mut Program, name: &str, source: Source) -> Option<Spec> {
    let Program { sources, modules, scope, formulas, diagnostics: errors, .. } = program;
    let dialect = modules[0].tree.dialect;
    let mut module = Module::parse(sources.add(source), sources, &Form::Formula, dialect, errors);
    bind::bind_module(&mut module, scope, errors);
    let item = module.tree.items.first()?;
    let ItemKind::Spec { name: line, body } = &item.kind else { return None };
    let spec = Context::new(sources, modules, scope, &program.comparisons, formulas, errors)
        .spec(&module, item, line, *body)?;
    Some(Spec { name: name.to_owned(), ..spec })
}

impl Context<'_> {
    fn spec(&mut self, module: &Module, item: &Item, name: &Name, body: ExprId) -> Option<Spec> {
        let term = self.expand(Frame::new(module, None), body).filter(|_| !item.is_broken)?;
        Some(Spec {
            name: name.text.to_string(),
            formula: term.formula(term.root(), self.formulas),
            span: module.tree[body].span,
            name_span: name.span,
            term,
        })
    }

    fn assumption(&mut self, module: &Module, body: ExprId) -> Option<Assumption> {
        let term = self.expand(Frame::new(module, None), body)?;
        let formula = term.formula(term.root(), self.formulas);
        Some(Assumption { formula, span: module.tree[body].span, term })
    }

    /// The labels that an atom or an input is made of.
    fn atom(&mut self, symbol: &Symbol) -> Vec<LabelId> {
        let Some(body) = symbol.body else { return vec![self.formulas.label(&symbol.name.text)] };
        let module = &self.modules[symbol.module];
        let term = self.expand(Frame::new(module, Some(&symbol.name)), body).unwrap_or_default();
        if term.parts().any(|(_, part)| part.op.is_temporal()) {
            let message = format!(
                "an {} is about one step, but {} is not",
                symbol.kind.noun(),
                quote(&symbol.name.text)
            );
            self.errors.push(
                Diagnostic::new(Code::NotALabel, module.tree[body].span, message)
                    .here("this speaks of later steps")
                    .help("name a temporal formula with `def`"),
            );
        }
        term.labels().collect()
    }

    fn exclusive(&mut self, module: &Module, members: &[ExprId]) -> Vec<LabelId> {
        let mut group = indexmap::IndexSet::new();
        for &member in members {
            if self.one_label(module, member).is_some_and(|label| !group.insert(label)) {
                let span = module.tree[member].span;
                let error =
                    Diagnostic::new(Code::DuplicateName, span, "this label is listed twice");
                self.errors.push(error.help("remove it"));
            }
        }
        group.into_iter().collect()
    }

    /// The label that a name stands for. If it stands for anything else, that is an error.
    pub fn one_label(&mut self, module: &Module, expr: ExprId) -> Option<LabelId> {
        let term = self.expand(Frame::new(module, None), expr)?;
        let formula = term.formula(term.root(), self.formulas);
        if let Node::Label(label) = *self.formulas.node(formula) {
            return Some(label);
        }
        let span = module.tree[expr].span;
        let message = format!("{} is not a single label", quote(self.sources.text(span)));
        let error = Diagnostic::new(Code::NotALabel, span, message)
            .here(format!("this stands for `{:.60}`", self.formulas.display(formula)));
        self.errors.push(error.help(
            "list the labels themselves; a step of a test can also give a field, as in \
             `{battery = 15}`",
        ));
        None
    }
}
