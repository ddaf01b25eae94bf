//! A parsed file, with what each of its names stands for.

use ltlc_logic::ids::typed_id;

use super::patterns::Pattern;
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Sources, Span};
use crate::syntax::{Dialect, ExprId, Form, Tree, parse};

typed_id! {
    /// A declared name in a [`Scope`](super::Scope).
    pub struct SymbolId;
}

/// A parsed file.
#[derive(Debug)]
pub struct Module {
    /// The file.
    pub file: FileId,
    /// Its syntax.
    pub tree: Tree,
    /// Whether it was read without a syntax error.
    pub is_well_formed: bool,
    /// The name in the `import` by which it was first reached. The main file has none.
    pub imported_at: Option<Span>,
    /// For each expression that is a name, what it stands for.
    pub(super) bindings: Vec<Option<Binding>>,
}

impl Module {
    pub(super) fn parse(
        file: FileId,
        sources: &Sources,
        form: &Form,
        dialect: Dialect,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        let (tree, syntax_errors) = parse(file, sources[file].text(), form, dialect);
        let is_well_formed = syntax_errors.is_empty();
        errors.extend(syntax_errors);
        let bindings = vec![None; tree.expr_count()];
        Self { file, tree, is_well_formed, imported_at: None, bindings }
    }

    /// What an expression stands for, if it is a name and a known one.
    pub fn binding(&self, expr: ExprId) -> Option<Binding> {
        self.bindings[expr.index()]
    }
}

/// What a name in a formula stands for.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    /// How many of its first letters are operators: two, in `GFa`.
    pub glued: u32,
    /// What the rest of it names.
    pub target: Target,
}

impl Binding {
    pub(super) fn whole(target: Target) -> Self {
        Self { glued: 0, target }
    }
}

/// Something that a name can stand for.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// A declared name.
    Symbol(SymbolId),
    /// The parameter at this position, of the definition that the name is in.
    Parameter(u32),
    /// A label, or a family of them such as `room`.
    Label,
    /// A built-in pattern.
    Pattern(&'static Pattern),
    /// A numeric field in a comparison.
    Field,
}
