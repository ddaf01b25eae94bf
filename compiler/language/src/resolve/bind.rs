//! Finds what each name stands for.

use rustc_hash::FxHashMap;

use super::cycles::{Mention, break_cycles};
use super::{Binding, Module, Scope, Target, patterns, suggest};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::syntax::token::{glued_operators, leading_operators};
use crate::syntax::{Expr, ExprId, ExprKind, Item, ItemKind, Name, Tree};

/// Binds every module, and marks the names that are used and those that use themselves.
pub(super) fn bind(modules: &mut [Module], scope: &mut Scope, errors: &mut Vec<Diagnostic>) {
    let mut mentions = Vec::new();
    for (position, module) in modules.iter_mut().enumerate() {
        bind_module(module, scope, errors);
        for (index, item) in module.tree.items.iter().enumerate() {
            for (id, expr) in module.tree.exprs_of(item) {
                if let Some(Binding { target: Target::Symbol(of), .. }) = module.binding(id) {
                    mentions.push(Mention { module: position, item: index, of, span: expr.span });
                    scope.symbol_mut(of).is_used = true;
                }
            }
        }
    }
    if !mentions.is_empty() {
        break_cycles(&mentions, scope, errors);
    }
}

pub(super) fn bind_module(module: &mut Module, scope: &Scope, errors: &mut Vec<Diagnostic>) {
    let Module { tree, bindings, .. } = module;
    for item in &tree.items {
        let names = Names::new(tree, item, scope);
        // Backwards, so that a comparison claims its field before that is looked up as a name.
        for (id, expr) in tree.exprs_of(item).rev() {
            match &expr.kind {
                ExprKind::Comparison(_) => {
                    for &side in &expr.operands {
                        if matches!(tree[side].kind, ExprKind::Name(_)) {
                            bindings[side.index()] = Some(Binding::whole(Target::Field));
                        }
                    }
                }
                ExprKind::Name(name) if bindings[id.index()].is_none() => {
                    let binding = names.look_up(name, expr);
                    if binding.is_none() && scope.is_complete && errors.len() <= limits::ERRORS {
                        let is_call = !expr.operands.is_empty();
                        let parameters = names.parameters.keys().copied();
                        errors.push(suggest::unknown_name(name, is_call, parameters, scope));
                    }
                    bindings[id.index()] = binding;
                }
                _ => {}
            }
        }
    }
}

/// The names that one declaration can see.
struct Names<'a> {
    tree: &'a Tree,
    scope: &'a Scope,
    parameters: FxHashMap<&'a str, u32>,
    /// The spec that is being declared, which does not hide a missing atom of the same name.
    own_spec: Option<&'a str>,
}

impl<'a> Names<'a> {
    fn new(tree: &'a Tree, item: &'a Item, scope: &'a Scope) -> Self {
        let mut names = Self { tree, scope, parameters: FxHashMap::default(), own_spec: None };
        match &item.kind {
            ItemKind::Def { parameters, .. } => {
                names.parameters.extend(parameters.iter().map(|name| &*name.text).zip(0..))
            }
            ItemKind::Spec { name, .. } if !tree.is_list => names.own_spec = Some(&name.text),
            _ => {}
        }
        names
    }

    fn look_up(&self, name: &Name, expr: &Expr) -> Option<Binding> {
        let word = &*name.text;
        if !expr.operands.is_empty() {
            return self.callee(word, &expr.operands).map(Binding::whole);
        }
        if let Some(target) = self.declared(word) {
            return Some(Binding::whole(target));
        }
        let anything = self.scope.is_open.then_some(Target::Label);
        if name.is_quoted || leading_operators(word) == 0 {
            return anything.map(Binding::whole);
        }
        let glued = glued_operators(word)?;
        Some(Binding { glued: glued as u32, target: self.declared(&word[glued..]).or(anything)? })
    }

    fn declared(&self, word: &str) -> Option<Target> {
        (self.own(word))
            .or_else(|| self.scope.is_world_label(word).then_some(Target::Label))
            .or_else(|| {
                self.scope.spec(word).filter(|_| self.own_spec != Some(word)).map(Target::Symbol)
            })
    }

    fn callee(&self, word: &str, arguments: &[ExprId]) -> Option<Target> {
        let are_numbers =
            || arguments.iter().all(|&id| matches!(self.tree[id].kind, ExprKind::Number));
        let is_label = self.scope.is_family(word) || self.scope.is_open && are_numbers();
        let takes_arguments =
            |target: &Target| matches!(target, Target::Symbol(id) if self.scope[*id].arity > 0);
        (self.own(word).filter(|target| !is_label || takes_arguments(target)))
            .or_else(|| is_label.then_some(Target::Label))
            .or_else(|| patterns::find(word).map(Target::Pattern))
            .or_else(|| self.declared(word))
    }

    fn own(&self, word: &str) -> Option<Target> {
        let parameter = self.parameters.get(word).map(|&position| Target::Parameter(position));
        parameter.or_else(|| self.scope.value(word).map(Target::Symbol))
    }
}
