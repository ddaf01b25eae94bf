//! Writes out the definitions, patterns and comparisons of one expression.

mod arguments;

use ltlc_logic::budget::recurse;
use ltlc_logic::comparison::Comparison;
use ltlc_logic::formula::Formulas;
use smallvec::SmallVec;

use self::arguments::{Value, parameter, wrong_count, wrong_count_for_pattern};
use super::builder::{Builder, Built, Limit};
use super::patterns::Pattern;
use super::thresholds::{Thresholds, read_comparison};
use super::{
    Binding, Module, Op, Origin, PartId, Scope, SymbolId, SymbolKind, Target, Term, suggest,
};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::{Sources, Span};
use crate::syntax::token::with_indices;
use crate::syntax::{Expr, ExprId, ExprKind, Infix, Name, Prefix, Relation};

/// More than any sensible formula spends on one of its nodes.
const EFFORT_PER_NODE: usize = 8;
/// Looking up a name costs one more unit of effort for each so many bytes of it.
const BYTES_PER_EFFORT: usize = 64;
/// A level of nesting is at most a bracket, a chain of `|`, a chain of `&` and an operator, so only
/// a formula that is past the limit recurses deeper than this.
const MOST_DEPTH: usize = 5 * limits::NESTING;

/// What expansions read, and what they add to.
pub(super) struct Context<'a> {
    pub sources: &'a Sources,
    pub modules: &'a [Module],
    pub scope: &'a Scope,
    pub formulas: &'a mut Formulas,
    pub errors: &'a mut Vec<Diagnostic>,
    pub thresholds: Thresholds,
    /// How many parts have been made so far.
    pub nodes: usize,
    /// The declared names that were reached through an integer, as in `room(i, j)`.
    pub indexed: Vec<SymbolId>,
}

/// The declaration that an expression is in, and how it was reached.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub module: &'a Module,
    /// The name of the atom or input that is being declared, if one is.
    pub atom: Option<&'a Name>,
    /// The values of the parameters, or `None` where a definition is looked at by itself.
    arguments: Option<&'a [Value]>,
    origin: Origin,
}

impl<'a> Frame<'a> {
    pub fn new(module: &'a Module, atom: Option<&'a Name>) -> Self {
        Self { module, atom, arguments: None, origin: Origin::Here }
    }
}

impl<'a> Context<'a> {
    pub fn new(
        sources: &'a Sources,
        modules: &'a [Module],
        scope: &'a Scope,
        comparisons: &[Comparison],
        formulas: &'a mut Formulas,
        errors: &'a mut Vec<Diagnostic>,
    ) -> Self {
        let thresholds = Thresholds::new(comparisons);
        Self {
            sources,
            modules,
            scope,
            formulas,
            errors,
            thresholds,
            nodes: 0,
            indexed: Vec::new(),
        }
    }

    /// Whether a limit on the whole program has been passed, so that nothing more is reported.
    pub fn has_stopped(&self) -> bool {
        self.nodes > limits::TOTAL_NODES || self.errors.len() > limits::ERRORS
    }

    /// The term of an expression, unless it has an error.
    pub fn expand(&mut self, frame: Frame, expr: ExprId) -> Option<Term> {
        self.run(frame, expr, true)
    }

    /// Reports the errors of an expression itself, without going into the definitions that it uses.
    pub fn check(&mut self, frame: Frame, expr: ExprId) {
        self.run(frame, expr, false);
    }

    fn run(&mut self, frame: Frame, expr: ExprId, is_deep: bool) -> Option<Term> {
        if self.has_stopped() {
            return None;
        }
        let span = frame.module.tree[expr].span;
        let mut expansion = Expansion {
            context: self,
            builder: Builder::new(span),
            is_deep,
            depth: 0,
            effort: 0,
            has_failed: false,
        };
        let result = expansion.body(expr, frame);
        let Expansion { builder, effort, has_failed, .. } = expansion;
        self.nodes += builder.nodes().max(effort / EFFORT_PER_NODE);
        match result {
            _ if self.nodes > limits::TOTAL_NODES => {
                self.errors.push(limits::too_many_nodes_in_all(span))
            }
            Err(Limit::Nesting) => self.errors.push(limits::too_deep(span)),
            Err(Limit::Nodes) => self.errors.push(limits::too_many_nodes(span)),
            Ok(_) => return (!has_failed).then(|| builder.finish()),
        }
        None
    }
}

struct Expansion<'a, 'b> {
    context: &'b mut Context<'a>,
    builder: Builder,
    /// Whether definitions are written out, or only their uses checked.
    is_deep: bool,
    /// The depth of the recursion. The builder measures nesting only on the way back.
    depth: usize,
    /// The work done so far, some of which makes no part: brackets, arguments and long names.
    effort: usize,
    has_failed: bool,
}

impl<'a> Expansion<'a, '_> {
    fn formula(&mut self, id: ExprId, frame: Frame) -> Built {
        if self.depth > MOST_DEPTH {
            return Err(Limit::Nesting);
        }
        let expr = &frame.module.tree[id];
        let name_length = if let ExprKind::Name(name) = &expr.kind { name.text.len() } else { 0 };
        self.effort += 1 + expr.operands.len() + name_length / BYTES_PER_EFFORT;
        if self.effort > EFFORT_PER_NODE * limits::NODES {
            return Err(Limit::Nodes);
        }
        self.depth += 1;
        let part = recurse(|| self.expression(id, frame));
        self.depth -= 1;
        part
    }

    fn expression(&mut self, id: ExprId, frame: Frame) -> Built {
        let expr = &frame.module.tree[id];
        match &expr.kind {
            ExprKind::Error => self.fail(None),
            ExprKind::Constant(value) => self.add(Op::Constant(*value), &[], expr.span, frame),
            ExprKind::Number => self.as_formula(Value::Number(expr.span), frame),
            ExprKind::Group => {
                let inner = self.formula(expr.operands[0], frame)?;
                self.builder.bracket(inner, expr.span);
                Ok(inner)
            }
            ExprKind::Prefix(operator) => self.prefix(*operator, expr, frame),
            ExprKind::Infix(operator, _) => {
                let operands = expr.operands.iter().map(|&operand| self.formula(operand, frame));
                let operands = operands.collect::<Result<SmallVec<[_; 4]>, _>>()?;
                self.add(Op::Infix(*operator), &operands, expr.span, frame)
            }
            ExprKind::Comparison(relation) => self.comparison(*relation, expr, None, frame),
            ExprKind::Name(name) => match frame.module.binding(id) {
                None => self.fail(None),
                Some(Binding { glued: 0, target }) => {
                    self.name(&name.text, target, expr, expr.span, frame)
                }
                Some(binding) => self.glued(&name.text, binding, expr, frame),
            },
        }
    }

    /// A word such as `GFa`, each of whose operators makes a part that starts at its letter.
    fn glued(&mut self, word: &str, binding: Binding, expr: &Expr, frame: Frame) -> Built {
        let from = |letter: usize| Span { start: expr.span.start + letter as u32, ..expr.span };
        let (operators, name) = word.split_at(binding.glued as usize);
        let mut part = self.name(name, binding.target, expr, from(operators.len()), frame)?;
        for (at, letter) in operators.char_indices().rev() {
            if let Some(operator) = Prefix::from_letter(letter) {
                part = self.add(Op::Prefix(operator, None), &[part], from(at), frame)?;
            }
        }
        Ok(part)
    }

    fn prefix(&mut self, operator: Prefix, expr: &Expr, frame: Frame) -> Built {
        let (bounds, operand) = expr.operands.split_at(expr.operands.len() - 1);
        let mut steps = SmallVec::<[u32; 2]>::new();
        for &bound in bounds {
            let value = self.value(bound, frame)?;
            steps.extend(self.as_count(value));
        }
        let operand = self.formula(operand[0], frame)?;
        if steps.len() < bounds.len() {
            return self.add(Op::Name, &[], expr.span, frame);
        }
        if let (&[first, last], &[from, to]) = (&steps[..], bounds) {
            let written = [from, to].map(|bound| &frame.module.tree[bound]);
            if let Some(error) = bad_range(operator, [first, last], written) {
                return self.fail(error);
            }
        }
        let range = steps.first().copied().zip(steps.last().copied());
        self.add(Op::Prefix(operator, range), &[operand], expr.span, frame)
    }

    fn name(&mut self, word: &str, target: Target, expr: &Expr, span: Span, frame: Frame) -> Built {
        let arguments = expr.operands.iter().map(|&operand| self.value(operand, frame));
        let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        match target {
            Target::Symbol(id) => self.symbol(id, &arguments, span, frame),
            Target::Pattern(pattern) => self.pattern(pattern, &arguments, span, frame),
            Target::Label => self.label(word, &arguments, span, frame),
            Target::Parameter(_) if !arguments.is_empty() => {
                self.fail(wrong_count(word, 0, arguments.len(), span))
            }
            Target::Parameter(position) => self.as_formula(parameter(position, span, frame), frame),
            Target::Field => self.fail(None),
        }
    }

    fn symbol(&mut self, id: SymbolId, arguments: &[Value], span: Span, frame: Frame) -> Built {
        let symbol = &self.context.scope[id];
        if symbol.is_broken {
            return self.fail(None);
        }
        if arguments.len() != symbol.arity {
            let error = wrong_count(&symbol.name.text, symbol.arity, arguments.len(), span);
            return self.fail(error.label(symbol.name.span, "declared here"));
        }
        let Some(body) = symbol.body else {
            return self.plain_label(&symbol.name.text, span, frame);
        };
        if !self.is_deep {
            return self.add(Op::Name, &[], span, frame);
        }
        let is_atom = matches!(symbol.kind, SymbolKind::Atom | SymbolKind::Input);
        let callee = Frame {
            module: &self.context.modules[symbol.module],
            atom: is_atom.then_some(&symbol.name),
            arguments: Some(arguments),
            origin: if arguments.is_empty() { Origin::Definition } else { Origin::Template },
        };
        let inner = self.body(body, callee)?;
        self.add(if is_atom { Op::Name } else { Op::Call }, &[inner], span, frame)
    }

    /// What follows an `=`. A comparison that is all of an atom gives its label the atom's name.
    fn body(&mut self, body: ExprId, frame: Frame) -> Built {
        let expr = &frame.module.tree[frame.module.tree.ungrouped(body)];
        match (&expr.kind, frame.atom) {
            (ExprKind::Comparison(relation), Some(atom)) => {
                self.comparison(*relation, expr, Some(&atom.text), frame)
            }
            _ => self.formula(body, frame),
        }
    }

    fn label(&mut self, word: &str, indices: &[Value], span: Span, frame: Frame) -> Built {
        if indices.is_empty() {
            return self.plain_label(word, span, frame);
        }
        let scope = self.context.scope;
        if !scope.is_open && !scope.is_family(word) {
            return self.fail(wrong_count(word, 0, indices.len(), span));
        }
        let numbers: Vec<_> = indices
            .iter()
            .filter_map(|&index| self.as_integer(index))
            .map(|n| n.to_string())
            .collect();
        if numbers.len() < indices.len() {
            return self.add(Op::Name, &[], span, frame);
        }
        let label = with_indices(word, numbers.iter().map(String::as_str));
        let passed_in = indices.iter().find(|index| !span.contains(index.span()));
        match scope.value(&label) {
            Some(id) => {
                self.context.indexed.push(id);
                // An atom is shown as its part's text, which must be `slot(1)`, not `slot(i)`.
                let hides_index = passed_in.is_some() && scope[id].body.is_some();
                self.symbol(id, &[], if hides_index { scope[id].name.span } else { span }, frame)
            }
            None if scope.is_open || scope.is_world_label(&label) => {
                self.plain_label(&label, span, frame)
            }
            None if !scope.is_complete || self.context.has_stopped() => self.fail(None),
            None => {
                let mut error = suggest::unknown_member(&label, word, span, scope);
                if let Some(&Value::Number(given)) = passed_in {
                    error = error.label(given, "with this argument");
                }
                self.fail(error)
            }
        }
    }

    fn plain_label(&mut self, name: &str, span: Span, frame: Frame) -> Built {
        let label = self.context.formulas.label(name);
        self.add(Op::Label(label), &[], span, frame)
    }

    fn pattern(
        &mut self,
        pattern: &Pattern,
        arguments: &[Value],
        span: Span,
        frame: Frame,
    ) -> Built {
        let needed = pattern.parameters().count();
        if arguments.len() < needed || arguments.len() > needed && !pattern.is_variadic() {
            return self.fail(wrong_count_for_pattern(pattern, arguments.len(), span));
        }
        let (count, formulas) = arguments.split_at(pattern.takes_count().into());
        let formulas = formulas.iter().map(|&value| self.as_formula(value, frame));
        let formulas = formulas.collect::<Result<Vec<_>, _>>()?;
        let Some(count) = count.first().map_or(Some(0), |&value| self.as_count(value)) else {
            return self.add(Op::Name, &[], span, frame);
        };
        let inner = (pattern.build)(self.builder.at(span, Origin::BuiltIn), count, &formulas)?;
        self.add(Op::Call, &[inner], span, frame)
    }

    fn comparison(
        &mut self,
        relation: Relation,
        expr: &Expr,
        name: Option<&str>,
        frame: Frame,
    ) -> Built {
        let (field, relation, value) = match read_comparison(
            self.context.sources,
            &frame.module.tree,
            frame.atom.is_some(),
            relation,
            expr,
        ) {
            Ok(parts) => parts,
            Err(error) => return self.fail(error.map(|error| *error)),
        };
        let mut side = |relation, name| {
            let context = &mut *self.context;
            let literal =
                context.thresholds.literal(field, relation, value, name, context.formulas);
            let label =
                self.builder.at(expr.span, Origin::BuiltIn).add(Op::Label(literal.label), &[])?;
            self.builder.prefixes(if literal.holds { &[] } else { &[Prefix::Not] }, label)
        };
        let (operator, sides) = match relation {
            Relation::Equal => (Infix::And, [Relation::AtLeast, Relation::AtMost]),
            Relation::Unequal => (Infix::Or, [Relation::Less, Relation::Greater]),
            _ => return side(relation, name),
        };
        let sides = [side(sides[0], None)?, side(sides[1], None)?];
        self.builder.infix(operator, &sides)
    }

    fn add(&mut self, op: Op, operands: &[PartId], span: Span, frame: Frame) -> Built {
        self.builder.at(span, frame.origin).add(op, operands)
    }

    /// Gives up on the term, but goes on with a stand-in, so as to find its other errors.
    fn fail(&mut self, error: impl Into<Option<Diagnostic>>) -> Built {
        self.has_failed = true;
        error.into().into_iter().for_each(|error| self.report(error));
        self.builder.add(Op::Name, &[])
    }

    fn report(&mut self, error: Diagnostic) {
        self.has_failed = true;
        // A definition that is used many times fails in the same way each time.
        let errors = &mut *self.context.errors;
        let is_repeat =
            |known: &Diagnostic| known.span == error.span && known.message == error.message;
        if errors.len() <= limits::ERRORS && !errors.iter().rev().any(is_repeat) {
            errors.push(error);
        }
    }

    fn text(&self, span: Span) -> &'a str {
        self.context.sources.text(span)
    }
}

/// What is wrong with the two bounds of an operator, if anything.
fn bad_range(operator: Prefix, [first, last]: [u32; 2], written: [&Expr; 2]) -> Option<Diagnostic> {
    let error =
        |message| Diagnostic::new(Code::Syntax, written[0].span.to(written[1].span), message);
    if operator == Prefix::Next {
        let help = "for some step in a range write `F[2,5]`; for every step, `G[2,5]`";
        return Some(error("`X` takes one bound").help(help));
    }
    if first <= last {
        return None;
    }
    let error = error("the bounds are the wrong way round")
        .here(format!("no step is at least {first} and at most {last}"))
        .help(format!("write the earlier step first: `{}[{last},{first}]`", operator.symbol()));
    let are_literal = written.iter().all(|bound| matches!(bound.kind, ExprKind::Number));
    Some(if are_literal { error.replace_with(&format!("{last},{first}")) } else { error })
}
