//! The syntax tree of one file, as it was written.
//!
//! Expressions live in one flat arena, operands before the expressions that use them, so a tree of
//! any depth can be walked in a loop and dropped without recursion.

use std::ops::Index;

use ltlc_logic::ids::typed_id;
use smallvec::SmallVec;

use super::dialect::Dialect;
use crate::source::Span;
use crate::syntax::{Infix, Prefix, Relation};

typed_id! {
    /// An expression in a [`Tree`].
    pub struct ExprId;
}

/// The operands of an expression.
pub type Operands = SmallVec<[ExprId; 4]>;

/// A parsed file.
#[derive(Debug, Default)]
pub struct Tree {
    /// The declarations, or the lines of a formula list, in order.
    pub items: Vec<Item>,
    /// Every comment, in order.
    pub comments: Vec<Span>,
    /// Whether this is a formula list, in which names need no declaration.
    pub is_list: bool,
    /// Whose rules its formulas were read by.
    pub dialect: Dialect,
    pub(super) exprs: Vec<Expr>,
}

/// A declaration.
#[derive(Debug)]
pub struct Item {
    /// What it declares.
    pub kind: ItemKind,
    /// From its keyword to its `;`.
    pub span: Span,
    /// Whether it has a syntax error. It then holds what could be recovered.
    pub is_broken: bool,
    /// The positions of its expressions in the arena.
    pub(super) exprs: std::ops::Range<usize>,
}

/// A kind of declaration, with its parts.
#[derive(Debug)]
pub enum ItemKind {
    /// `env "zones";`
    Env(Name),
    /// `import "common.ltl";`
    Import(Name),
    /// `atom a, b;`, `atom a = b | c;`, or the same with `input`.
    Atoms {
        /// Whether the keyword is `input`.
        are_inputs: bool,
        /// One or more names. Only one, if there is a body.
        names: Vec<Name>,
        /// What follows the `=`.
        body: Option<ExprId>,
    },
    /// `exclusive a, b;`
    Exclusive(Vec<ExprId>),
    /// `assume G F a;`
    Assume(ExprId),
    /// `def before(a, b) = !b U a;`
    Def {
        /// The name that is defined.
        name: Name,
        /// The parameters, if any.
        parameters: Vec<Name>,
        /// What follows the `=`.
        body: ExprId,
    },
    /// `spec name = F a;`, or a line of a formula list, whose name has an empty span.
    Spec {
        /// The name of the spec.
        name: Name,
        /// Its formula.
        body: ExprId,
    },
    /// `test name accepts [{a}, cycle [{b}]];`
    Test(Test),
    /// A declaration of which nothing could be recovered.
    Error,
}

/// A run, and what a spec should say of it.
#[derive(Debug)]
pub struct Test {
    /// The name of the spec.
    pub spec: Name,
    /// The word `accepts` or `rejects`.
    pub verdict: Name,
    /// The steps before any `cycle`.
    pub prefix: Vec<Step>,
    /// The steps inside `cycle [...]`, or none.
    pub cycle: Vec<Step>,
}

/// One step of a test: `{dock, battery = 15}`.
#[derive(Debug)]
pub struct Step {
    /// The labels that hold, and the values of fields as comparisons.
    pub facts: Vec<ExprId>,
    /// The braces and what they hold.
    pub span: Span,
}

/// A name where it is written.
#[derive(Clone, Debug)]
pub struct Name {
    /// The name, without quotes.
    pub text: Box<str>,
    /// The name as written, quotes included.
    pub span: Span,
    /// Whether it is in quotes.
    pub is_quoted: bool,
}

/// A formula, or an argument of one.
#[derive(Debug)]
pub struct Expr {
    /// Its operator.
    pub kind: ExprKind,
    /// Its operands, from left to right.
    pub operands: Operands,
    /// All of its text.
    pub span: Span,
}

/// The top of an expression.
#[derive(Debug)]
pub enum ExprKind {
    /// What is left where a syntax error was reported.
    Error,
    /// `true` or `false`.
    Constant(bool),
    /// A number, which is a constant where a formula is needed, if it is 0 or 1.
    Number,
    /// `name`, or `name(operands)`.
    Name(Name),
    /// `(operand)`
    Group,
    /// A prefix. The last operand is its formula, and any before that are its bounds.
    Prefix(Prefix),
    /// Two operands, or more in a chain of `&` or `|`; and the place of the first operator.
    Infix(Infix, Span),
    /// `left < right`
    Comparison(Relation),
}

impl Item {
    /// The names that it declares.
    pub fn names(&self) -> &[Name] {
        match &self.kind {
            ItemKind::Atoms { names, .. } => names,
            ItemKind::Def { name, .. } | ItemKind::Spec { name, .. } => std::slice::from_ref(name),
            _ => &[],
        }
    }

    /// Its parameters, if it is a definition.
    pub fn parameters(&self) -> &[Name] {
        match &self.kind {
            ItemKind::Def { parameters, .. } => parameters,
            _ => &[],
        }
    }

    /// Its formula, if it has one.
    pub fn body(&self) -> Option<ExprId> {
        match self.kind {
            ItemKind::Atoms { body, .. } => body,
            ItemKind::Assume(body) | ItemKind::Def { body, .. } | ItemKind::Spec { body, .. } => {
                Some(body)
            }
            _ => None,
        }
    }
}

impl Tree {
    /// The expressions of a declaration, operands first.
    pub fn exprs_of(
        &self,
        item: &Item,
    ) -> impl DoubleEndedIterator<Item = (ExprId, &Expr)> + use<'_> {
        item.exprs.clone().map(|index| (ExprId::new(index), &self.exprs[index]))
    }

    /// How many expressions there are, for tables kept beside them.
    pub(crate) fn expr_count(&self) -> usize {
        self.exprs.len()
    }

    /// The expression inside any brackets.
    pub(crate) fn ungrouped(&self, mut id: ExprId) -> ExprId {
        while matches!(self[id].kind, ExprKind::Group) {
            id = self[id].operands[0];
        }
        id
    }

    /// The declaration that a place lies in.
    pub fn item_at(&self, place: Span) -> Option<&Item> {
        let after = self.items.partition_point(|item| item.span.start <= place.start);
        self.items[..after].last().filter(|item| item.span.contains(place))
    }
}

impl Index<ExprId> for Tree {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id.index()]
    }
}
