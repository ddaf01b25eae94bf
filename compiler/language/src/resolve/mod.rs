//! A source and its imports to formulas over labels.
//!
//! `files` loads what the source names, `scope` gathers the declarations, `bind` finds what each
//! name stands for, `cycles` finds recursion, and `expand` writes definitions and patterns out into
//! a [`Term`], whose parts remember where they came from. `declarations` puts those together into a
//! [`Program`]. An error costs only the declarations that depend on it.

mod bind;
mod builder;
mod cycles;
mod declarations;
mod expand;
mod files;
mod module;
pub mod patterns;
mod rules;
mod scope;
mod steps;
mod suggest;
mod term;
mod thresholds;

use std::sync::Arc;

pub use files::{WorldProblem, find_world, normalize};
use ltlc_logic::alphabet::{Lasso, Rules};
pub use ltlc_logic::comparison::Comparison;
use ltlc_logic::formula::{FormulaId, Formulas, LabelId};
use ltlc_plan::world::{Catalogue, World};
pub use module::{Binding, Module, SymbolId, Target};
pub(crate) use rules::Rule;
pub use scope::{Scope, Symbol, SymbolKind};
pub use suggest::closest;
pub use term::{Op, Origin, Part, PartId, Term};

use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::{FileId, Loader, Source, Sources, Span};
pub use crate::syntax::{Dialect, Form};
use crate::syntax::{ExprId, Item};

/// How to read a source.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether it is a file, one formula, or one line of a list.
    pub form: Form,
    /// A world that takes the place of the source's `env`.
    pub world: Option<World>,
    /// Whose rules the formulas of the source are read by. Its imports are read by our own.
    pub syntax: Dialect,
    /// The worlds that its `env` can name.
    pub worlds: Catalogue,
}

/// A source with its names resolved. It holds whatever has no error.
#[derive(Debug)]
pub struct Program {
    /// The text of the source, of its imports and of its world file.
    pub sources: Sources,
    /// Every formula and label. A world's labels come first, in its order.
    pub formulas: Formulas,
    /// The specs of the main file, in order.
    pub specs: Vec<Spec>,
    /// The world's rules, the `exclusive` declarations, and the order of thresholds.
    pub rules: Rules,
    /// The world, if there is one.
    pub world: Option<World>,
    /// The labels that the robot cannot make true or false, sorted.
    pub inputs: Vec<LabelId>,
    /// The labels that test a numeric field.
    pub comparisons: Vec<Comparison>,
    /// What the inputs are trusted to do.
    pub assumptions: Vec<Assumption>,
    /// The tests of the main file.
    pub tests: Vec<Test>,
    /// The `exclusive` declarations.
    pub exclusives: Vec<(Vec<LabelId>, Span)>,
    /// The syntax of the main file and of each import, with what its names stand for.
    pub modules: Vec<Module>,
    /// The declared names.
    pub scope: Scope,
    /// The errors of syntax and of names, in order.
    pub diagnostics: Vec<Diagnostic>,
}

/// A named formula.
#[derive(Debug)]
pub struct Spec {
    /// Its name, without quotes.
    pub name: String,
    /// What it means.
    pub formula: FormulaId,
    /// The formula as it was written.
    pub span: Span,
    /// The name as it was written: empty in a formula list.
    pub name_span: Span,
    /// Its parts, each with its place.
    pub term: Term,
}

/// An `assume` declaration.
#[derive(Debug)]
pub struct Assumption {
    /// What is assumed.
    pub formula: FormulaId,
    /// The formula as it was written.
    pub span: Span,
    /// Its parts.
    pub term: Term,
}

/// A `test` declaration.
#[derive(Debug)]
pub struct Test {
    /// The name of the spec.
    pub spec: String,
    /// What the spec means.
    pub formula: FormulaId,
    /// The spec's parts.
    pub term: Term,
    /// Whether the spec should accept the run.
    pub accepts: bool,
    /// The run, with implied labels filled in.
    pub run: Lasso,
    /// The whole declaration.
    pub span: Span,
    /// The word `accepts` or `rejects`.
    pub verdict_span: Span,
}

/// Parses a source, loads what it names, and resolves it all. This runs no analysis.
pub fn resolve(source: impl Into<Arc<Source>>, options: Options, loader: Loader) -> Program {
    let mut files = files::load(Sources::new(source), options, loader);
    let scope =
        Scope::new(&files.modules, files.world.as_ref(), files.is_complete, &mut files.errors);
    let mut program = Program {
        sources: files.sources,
        formulas: Formulas::new(),
        specs: Vec::new(),
        rules: Rules::default(),
        world: files.world,
        inputs: Vec::new(),
        comparisons: Vec::new(),
        assumptions: Vec::new(),
        tests: Vec::new(),
        exclusives: Vec::new(),
        modules: files.modules,
        scope,
        diagnostics: files.errors,
    };
    bind::bind(&mut program.modules, &mut program.scope, &mut program.diagnostics);
    declarations::resolve(&mut program);
    limits::cap_errors(&mut program.diagnostics);
    program
}

impl Program {
    /// Resolves a text that names no other file.
    pub fn from_text(text: &str, options: Options) -> Self {
        resolve(Source::new("input.ltl", text), options, &|_| {
            Err(std::io::ErrorKind::NotFound.into())
        })
    }

    /// Whether anything was left out because of an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The spec of this name.
    pub fn spec(&self, name: &str) -> Option<&Spec> {
        self.specs.iter().find(|spec| spec.name == name)
    }

    /// The syntax of a file, unless it is the world's.
    pub fn module(&self, file: FileId) -> Option<&Module> {
        self.modules.iter().find(|module| module.file == file)
    }

    /// The syntax of the main file.
    pub fn main(&self) -> &Module {
        &self.modules[0]
    }

    /// The parts of any expression of the main file, unless it has an error. A parameter becomes
    /// an [`Op::Name`] with no operand.
    pub fn term_of(&self, item: &Item, expr: ExprId) -> Option<Term> {
        declarations::term_of(self, item, expr)
    }

    /// Resolves one more formula among this program's names, as the spec `name`.
    pub fn add_formula(&mut self, name: &str, source: Source) -> Option<Spec> {
        declarations::add_formula(self, name, source)
    }
}
