//! Where names are declared and used: definition and references.

use std::path::PathBuf;
use std::sync::Arc;

use ltlc_compiler::resolve::{Binding, Module, Program, SymbolId, SymbolKind, Target, normalize};
use ltlc_compiler::source::{FileId, Source, Span};
use ltlc_compiler::syntax::token::with_indices;
use ltlc_compiler::syntax::{Expr, ExprKind, Item, ItemKind, Name, Test};
use ltlc_worlds::CATALOGUE;

use super::cursor;

/// A name where it is written, and what it stands for.
#[derive(Clone, Debug)]
pub struct Occurrence {
    /// The name alone: no arguments, and no operators that are glued to it.
    pub span: Span,
    /// What it stands for.
    pub referent: Referent,
    /// Whether this is where it is declared.
    pub is_declaration: bool,
    /// Whether it is in a formula or a list of labels, and not in the head of a declaration.
    pub is_in_formula: bool,
    /// How many operators are glued to it: two, in `GFa`.
    pub glued: u32,
}

/// Something that has a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Referent {
    /// An atom, an input, a definition or a spec.
    Symbol(SymbolId),
    /// The parameter that is declared here.
    Parameter(Span),
    /// A label that is not declared in the source, such as `room(0,2)`.
    Label(String),
    /// A numeric field.
    Field(String),
    /// A built-in pattern.
    Pattern(&'static str),
}

impl Referent {
    /// Where it is declared, if in a source.
    fn declaration(&self, program: &Program) -> Option<Span> {
        match *self {
            Self::Symbol(id) => Some(program.scope[id].name.span),
            Self::Parameter(span) => Some(span),
            _ => None,
        }
    }
}

/// Some bytes of any file.
#[derive(Clone, Debug)]
pub struct Place {
    /// The file.
    pub source: Arc<Source>,
    /// The bytes.
    pub span: Span,
}

impl Place {
    pub(crate) fn new(program: &Program, span: Span) -> Self {
        Self { source: program.sources.shared(span.file), span }
    }

    /// What is the same for this place in every program that has its file.
    fn identity(&self) -> (PathBuf, u32) {
        (normalize(self.source.path()), self.span.start)
    }
}

/// The names in one declaration, in no particular order.
pub(super) fn occurrences_in(program: &Program, module: &Module, item: &Item) -> Vec<Occurrence> {
    let scope = &program.scope;
    let whole = |name: &Name, referent: Referent| {
        let is_declaration = referent.declaration(program) == Some(name.span);
        Occurrence { span: name.span, referent, is_declaration, is_in_formula: false, glued: 0 }
    };
    let value = |name: &Name| Some(whole(name, Referent::Symbol(scope.value(&name.text)?)));
    let mut found: Vec<_> = match &item.kind {
        ItemKind::Spec { name, .. } | ItemKind::Test(Test { spec: name, .. }) => {
            scope.spec(&name.text).map(|id| whole(name, Referent::Symbol(id))).into_iter().collect()
        }
        _ => item.names().iter().filter_map(value).collect(),
    };
    found.extend(item.parameters().iter().map(|name| whole(name, Referent::Parameter(name.span))));
    for (id, expr) in module.tree.exprs_of(item) {
        let ExprKind::Name(name) = &expr.kind else { continue };
        let Some(Binding { glued, target }) = module.binding(id) else { continue };
        let referent = match target {
            Target::Symbol(id) => Referent::Symbol(id),
            Target::Parameter(position) => {
                Referent::Parameter(item.parameters()[position as usize].span)
            }
            Target::Pattern(pattern) => Referent::Pattern(pattern.name()),
            Target::Field => Referent::Field(name.text.to_string()),
            Target::Label => {
                let label = label(program, module, &name.text[glued as usize..], expr);
                scope.value(&label).map_or(Referent::Label(label), Referent::Symbol)
            }
        };
        let span = Span { start: name.span.start + glued, ..name.span };
        found.push(Occurrence {
            span,
            referent,
            is_declaration: false,
            is_in_formula: true,
            glued,
        });
    }
    found
}

fn label(program: &Program, module: &Module, word: &str, expr: &Expr) -> String {
    let indices = expr.operands.iter().map(|&index| program.sources.text(module.tree[index].span));
    if expr.operands.is_empty() { word.to_owned() } else { with_indices(word, indices) }
}

pub(super) fn occurrences(program: &Program) -> impl Iterator<Item = Occurrence> {
    let items = program
        .modules
        .iter()
        .flat_map(|module| module.tree.items.iter().map(move |item| (module, item)));
    items.flat_map(|(module, item)| occurrences_in(program, module, item))
}

/// The name at a place, or ending there.
pub(super) fn occurrence_at(program: &Program, offset: usize) -> Option<Occurrence> {
    let item = program.main().tree.item_at(cursor(offset))?;
    occurrences_in(program, program.main(), item)
        .into_iter()
        .find(|name| name.span.contains(cursor(offset)))
}

/// Where the name at a place is declared; for an import or a world, its file.
pub fn definition(program: &Program, offset: usize) -> Option<Place> {
    match &program.main().tree.item_at(cursor(offset))?.kind {
        ItemKind::Env(_) => world_file(program),
        ItemKind::Import(name) => {
            let path = normalize(&path_named(program, name));
            let mut files = program.sources.iter();
            let (file, _) = files.find(|(_, source)| normalize(source.path()) == path)?;
            Some(Place::new(program, Span::new(file, 0..0)))
        }
        _ => match occurrence_at(program, offset)?.referent {
            Referent::Label(label) => Some(find_label(world_file(program)?, &label)),
            referent => Some(Place::new(program, referent.declaration(program)?)),
        },
    }
}

/// The `import` or `env` of the main file by which another file came in.
pub(crate) fn mention_of(program: &Program, file: FileId) -> Span {
    let named_at = |file| match program.module(file) {
        Some(module) => module.imported_at,
        None => env(program).map(|name| name.span),
    };
    let way_in = std::iter::successors(named_at(file), |name| named_at(name.file));
    way_in.last().unwrap_or(cursor(0))
}

/// The name in the `env` that chose the world, in whichever file that is.
fn env(program: &Program) -> Option<&Name> {
    let mut items = program.modules.iter().flat_map(|module| &module.tree.items);
    items.find_map(|item| match &item.kind {
        ItemKind::Env(name) if !item.is_broken => Some(name),
        _ => None,
    })
}

fn path_named(program: &Program, name: &Name) -> PathBuf {
    program.sources[name.span.file].path().with_file_name(&*name.text)
}

/// The start of the world's file, unless the world is built in.
fn world_file(program: &Program) -> Option<Place> {
    let world = program.world.as_ref()?;
    if CATALOGUE.names().any(|name| name == world.name) {
        return None;
    }
    let source = Source::new(path_named(program, env(program)?), &world.source);
    Some(Place { source: source.into(), span: cursor(0) })
}

/// Where a world file first has a label as a string or as a key, or else its start.
fn find_label(file: Place, label: &str) -> Place {
    let text = file.source.text();
    let as_string = text.find(&format!("\"{label}\"")).map(|quote| quote + 1);
    match as_string.or_else(|| text.find(&format!("{label} ="))) {
        Some(start) => Place { span: Span::new(FileId::MAIN, start..start + label.len()), ..file },
        None => file,
    }
}

/// Every occurrence of the name at a place, each once, in this program and in some others.
pub fn references(
    program: &Program,
    offset: usize,
    others: &[Program],
) -> Vec<(Place, Occurrence)> {
    let Some(Occurrence { referent, .. }) = occurrence_at(program, offset) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for (user, referent) in users(program, &referent, others) {
        let mentions = occurrences(user).filter(|name| name.referent == referent);
        found.extend(mentions.map(|name| (Place::new(user, name.span), name)));
    }
    found.sort_by_cached_key(|(place, _)| place.identity());
    found.dedup_by_key(|(place, _)| place.identity());
    found
}

/// The programs that can see something, each with its own handle on it.
pub(super) fn users<'a>(
    program: &'a Program,
    referent: &Referent,
    others: &'a [Program],
) -> Vec<(&'a Program, Referent)> {
    let mut users = vec![(program, referent.clone())];
    if let Referent::Symbol(id) = *referent {
        let symbol = &program.scope[id];
        let identity = |program, span| Place::new(program, span).identity();
        for other in others {
            let theirs = if symbol.kind == SymbolKind::Spec {
                other.scope.spec(&symbol.name.text)
            } else {
                other.scope.value(&symbol.name.text)
            };
            let is_same = |&id: &SymbolId| {
                identity(other, other.scope[id].name.span) == identity(program, symbol.name.span)
            };
            users.extend(theirs.filter(is_same).map(|id| (other, Referent::Symbol(id))));
        }
    }
    users
}
