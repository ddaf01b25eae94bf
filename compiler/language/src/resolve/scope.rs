//! The declared names of a program. A file and its imports share one scope, in any order.
//!
//! Specs have names of their own, so that `spec dock = F dock;` is no clash.

use std::ops::Index;

use ltlc_plan::world::World;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Module, SymbolId};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::syntax::{ExprId, Item, ItemKind, Name};

/// A declared name.
#[derive(Debug)]
pub struct Symbol {
    /// The name, where it is declared.
    pub name: Name,
    /// What it is.
    pub kind: SymbolKind,
    /// The position of its file in [`Program::modules`](super::Program::modules).
    pub module: usize,
    /// The position of its declaration in that file.
    pub item: usize,
    /// How many parameters it has.
    pub arity: usize,
    /// What follows its `=`.
    pub body: Option<ExprId>,
    /// Whether its declaration has an error, which has been reported.
    pub is_broken: bool,
    /// Whether any declaration mentions it.
    pub is_used: bool,
}

/// A kind of declared name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// `atom`
    Atom,
    /// `input`
    Input,
    /// `def`
    Def,
    /// `spec`
    Spec,
}

impl SymbolKind {
    /// The kind of the names that a declaration declares, if it declares any.
    pub fn of(item: &Item) -> Option<Self> {
        match item.kind {
            ItemKind::Atoms { are_inputs: false, .. } => Some(Self::Atom),
            ItemKind::Atoms { are_inputs: true, .. } => Some(Self::Input),
            ItemKind::Def { .. } => Some(Self::Def),
            ItemKind::Spec { .. } => Some(Self::Spec),
            _ => None,
        }
    }

    /// What a message calls it.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Atom => "atom",
            Self::Input => "input",
            Self::Def => "definition",
            Self::Spec => "spec",
        }
    }
}

/// Every name that a formula may use, but for parameters and patterns.
#[derive(Debug, Default)]
pub struct Scope {
    symbols: Vec<Symbol>,
    values: FxHashMap<Box<str>, SymbolId>,
    specs: FxHashMap<Box<str>, SymbolId>,
    world_labels: FxHashSet<Box<str>>,
    /// `room`, if there is a label such as `room(0,2)`.
    families: FxHashSet<Box<str>>,
    /// Whether names need no declaration.
    pub(super) is_open: bool,
    /// Whether every import and the world could be loaded.
    pub(super) is_complete: bool,
}

impl Scope {
    pub(super) fn new(
        modules: &[Module],
        world: Option<&World>,
        is_complete: bool,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        let is_open = modules[0].tree.is_list && world.is_none();
        let mut scope = Self { is_open, is_complete, ..Self::default() };
        for label in world.iter().flat_map(|world| &world.labels) {
            scope.world_labels.insert(label.as_str().into());
            scope.add_family(label);
        }
        for (position, module) in modules.iter().enumerate() {
            if !module.tree.is_list {
                scope.declare_all(position, &module.tree.items, errors);
            }
        }
        scope
    }

    /// Every declared name, in order.
    pub fn symbols(&self) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        self.symbols.iter().enumerate().map(|(index, symbol)| (SymbolId::new(index), symbol))
    }

    /// The atom, input or definition of this name.
    pub fn value(&self, name: &str) -> Option<SymbolId> {
        self.values.get(name).copied()
    }

    /// The spec of this name, in any file.
    pub fn spec(&self, name: &str) -> Option<SymbolId> {
        self.specs.get(name).copied()
    }

    /// Whether the world has this label.
    pub fn is_world_label(&self, name: &str) -> bool {
        self.world_labels.contains(name)
    }

    /// Whether there are labels of the form `name(0,2)`.
    pub(super) fn is_family(&self, name: &str) -> bool {
        self.families.contains(name)
    }

    /// The names of the atoms, inputs, definitions and labels, in no order.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().chain(&self.world_labels).map(|name| &**name)
    }

    pub(super) fn spec_names(&self) -> impl Iterator<Item = &str> {
        self.specs.keys().map(|name| &**name)
    }

    pub(super) fn world_labels(&self) -> impl Iterator<Item = &str> {
        self.world_labels.iter().map(|name| &**name)
    }

    pub(super) fn families(&self) -> impl Iterator<Item = &str> {
        self.families.iter().map(|name| &**name)
    }

    pub(super) fn symbol_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.symbols[id.index()]
    }

    fn declare_all(&mut self, module: usize, items: &[Item], errors: &mut Vec<Diagnostic>) {
        for (position, item) in items.iter().enumerate() {
            let Some(kind) = SymbolKind::of(item) else { continue };
            check_distinct(item.parameters(), errors);
            for name in item.names() {
                let symbol = Symbol {
                    name: name.clone(),
                    kind,
                    module,
                    item: position,
                    arity: item.parameters().len(),
                    body: item.body(),
                    is_broken: item.is_broken,
                    is_used: false,
                };
                self.declare(symbol, errors);
            }
        }
    }

    fn declare(&mut self, symbol: Symbol, errors: &mut Vec<Diagnostic>) {
        let names =
            if symbol.kind == SymbolKind::Spec { &mut self.specs } else { &mut self.values };
        match names.get(&symbol.name.text) {
            Some(first) => errors.push(duplicate(&symbol.name, &self.symbols[first.index()].name)),
            None => {
                names.insert(symbol.name.text.clone(), SymbolId::new(self.symbols.len()));
                if symbol.kind != SymbolKind::Spec {
                    self.add_family(&symbol.name.text);
                }
                self.symbols.push(symbol);
            }
        }
    }

    fn add_family(&mut self, label: &str) {
        self.families.extend(label.split_once('(').map(|(family, _)| family.into()));
    }
}

impl Index<SymbolId> for Scope {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.index()]
    }
}

fn check_distinct(parameters: &[Name], errors: &mut Vec<Diagnostic>) {
    let mut seen = FxHashMap::default();
    for parameter in parameters {
        if let Some(first) = seen.insert(&parameter.text, parameter) {
            errors.push(duplicate(parameter, first));
        }
    }
}

fn duplicate(name: &Name, first: &Name) -> Diagnostic {
    let message = format!("{} is declared twice", quote(&name.text));
    Diagnostic::new(Code::DuplicateName, name.span, message)
        .label(first.span, "first here")
        .here("and again here")
        .help("rename one of them, or remove it")
}
