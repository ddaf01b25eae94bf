//! Writes out the definitions, patterns and comparisons of one expression.

use smallvec::SmallVec;

use super::builder::{Builder, Built, Limit};
use super::patterns::Pattern;
use super::thresholds::{Comparison, Thresholds, read_comparison};
use super::{
    Binding, Module, Op, Origin, PartId, Scope, SymbolId, SymbolKind, Target, Term, suggest,
};
use crate::budget::recurse;
use crate::diagnostic::{Code, Diagnostic, count, quote};
use crate::formula::Formulas;
use crate::limits;
use crate::source::{Sources, Span};
use crate::syntax::{Expr, ExprId, ExprKind, Infix, Name, Prefix, Relation};

/// More than any sensible formula spends on one of its nodes.
const EFFORT_PER_NODE: usize = 8;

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

/// An argument.
#[derive(Clone, Copy)]
enum Value {
    Formula(PartId, Span),
    Number(Span),
    /// A parameter of a definition that is looked at by itself.
    Unknown(Span),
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
    is_deep: bool,
    /// The depth of the recursion. The builder measures nesting only on the way back.
    depth: usize,
    /// The work done so far, some of which makes no part: brackets, arguments and long names.
    effort: usize,
    has_failed: bool,
}

impl<'a> Expansion<'a, '_> {
    fn formula(&mut self, id: ExprId, frame: Frame) -> Built {
        // A level of nesting is at most a bracket, a chain of `|`, a chain of `&` and an operator.
        if self.depth > 5 * limits::NESTING {
            return Err(Limit::Nesting);
        }
        let expr = &frame.module.tree[id];
        let name_length = if let ExprKind::Name(name) = &expr.kind { name.text.len() } else { 0 };
        self.effort += 1 + expr.operands.len() + name_length / 64;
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
                Some(Binding { glued, target }) => {
                    let from = |letters: usize| Span {
                        start: expr.span.start + letters as u32,
                        ..expr.span
                    };
                    let (operators, rest) = name.text.split_at(glued as usize);
                    let mut part = self.name(rest, target, expr, from(operators.len()), frame)?;
                    for (at, operator) in operators
                        .char_indices()
                        .rev()
                        .filter_map(|(at, c)| Some((at, Prefix::from_letter(c)?)))
                    {
                        part = self.add(Op::Prefix(operator, None), &[part], from(at), frame)?;
                    }
                    Ok(part)
                }
            },
        }
    }

    fn prefix(&mut self, operator: Prefix, expr: &Expr, frame: Frame) -> Built {
        let (bounds, operand) = expr.operands.split_at(expr.operands.len() - 1);
        let mut steps = SmallVec::<[u32; 2]>::new();
        for &bound in bounds {
            let value = self.value(bound, frame)?;
            steps.extend(self.as_count(value));
        }
        let operand = self.formula(operand[0], frame)?;
        let written = || {
            frame.module.tree[bounds[0]].span.to(frame.module.tree[bounds[bounds.len() - 1]].span)
        };
        let bounds = match steps[..] {
            _ if steps.len() < bounds.len() => return self.add(Op::Name, &[], expr.span, frame),
            [_, _] if operator == Prefix::Next => {
                let error = Diagnostic::new(Code::Syntax, written(), "`X` takes one bound");
                return self.fail(
                    error.help("for some step in a range write `F[2,5]`; for every step, `G[2,5]`"),
                );
            }
            [first, last] if first > last => {
                let error =
                    Diagnostic::new(Code::Syntax, written(), "the bounds are the wrong way round")
                        .here(format!("no step is at least {first} and at most {last}"))
                        .help(format!(
                            "write the earlier step first: `{}[{last},{first}]`",
                            operator.symbol()
                        ));
                let are_literal =
                    bounds.iter().all(|&id| matches!(frame.module.tree[id].kind, ExprKind::Number));
                return self.fail(if are_literal {
                    error.replace_with(&format!("{last},{first}"))
                } else {
                    error
                });
            }
            _ => steps.first().copied().zip(steps.last().copied()),
        };
        self.add(Op::Prefix(operator, bounds), &[operand], expr.span, frame)
    }

    fn name(&mut self, word: &str, target: Target, expr: &Expr, span: Span, frame: Frame) -> Built {
        let arguments = expr.operands.iter().map(|&operand| self.value(operand, frame));
        let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        match target {
            Target::Symbol(id) => self.symbol(id, &arguments, span, frame),
            Target::Pattern(pattern) => self.pattern(pattern, &arguments, span, frame),
            Target::Label => self.label(word, &arguments, span, frame),
            Target::Parameter(_) if !arguments.is_empty() => {
                self.fail(wrong_count(word, 0, false, arguments.len(), span))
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
            let error = wrong_count(&symbol.name.text, symbol.arity, false, arguments.len(), span);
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
            origin: Origin::Definition,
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
            return self.fail(wrong_count(word, 0, false, indices.len(), span));
        }
        let numbers: Vec<_> = indices
            .iter()
            .filter_map(|&index| self.as_integer(index))
            .map(|n| n.to_string())
            .collect();
        if numbers.len() < indices.len() {
            return self.add(Op::Name, &[], span, frame);
        }
        let label = format!("{word}({})", numbers.join(","));
        match scope.value(&label) {
            Some(id) => {
                self.context.indexed.push(id);
                self.symbol(id, &[], span, frame)
            }
            None if scope.is_open || scope.is_world_label(&label) => {
                self.plain_label(&label, span, frame)
            }
            None if !scope.is_complete || self.context.errors.len() > limits::ERRORS => {
                self.fail(None)
            }
            None => {
                let mut error = suggest::unknown_member(&label, word, span, scope);
                if let Some(&Value::Number(given)) =
                    indices.iter().find(|index| !span.contains(index.span()))
                {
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
            let error =
                wrong_count(pattern.name(), needed, pattern.is_variadic(), arguments.len(), span);
            return self.fail(error.help(format!("it is called as `{}`", pattern.signature)));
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
        let (field, relation, value) =
            match read_comparison(self.context.sources, frame, relation, expr) {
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

    fn value(&mut self, id: ExprId, frame: Frame) -> Result<Value, Limit> {
        let expr = &frame.module.tree[id];
        Ok(match (&expr.kind, frame.module.binding(id)) {
            (ExprKind::Number, _) => Value::Number(expr.span),
            (_, Some(Binding { glued: 0, target: Target::Parameter(position) }))
                if expr.operands.is_empty() =>
            {
                parameter(position, expr.span, frame)
            }
            _ => Value::Formula(self.formula(id, frame)?, expr.span),
        })
    }

    fn as_formula(&mut self, value: Value, frame: Frame) -> Built {
        match value {
            Value::Formula(part, _) => Ok(part),
            Value::Unknown(span) => self.add(Op::Name, &[], span, frame),
            Value::Number(span) => match self.text(span) {
                digit @ ("0" | "1") => self.add(Op::Constant(digit == "1"), &[], span, frame),
                number => self.fail(
                    Diagnostic::new(
                        Code::Syntax,
                        span,
                        format!("{} is a number, not a formula", quote(number)),
                    )
                    .help(
                        "only `0` and `1` are constants; a name that starts with a digit goes in \
                         quotes",
                    ),
                ),
            },
        }
    }

    fn as_integer(&mut self, value: Value) -> Option<i64> {
        let integer = match value {
            Value::Unknown(_) => return None,
            Value::Number(span) => self.text(span).parse().ok(),
            Value::Formula(..) => None,
        };
        // A formula that has failed has been reported already.
        if integer.is_none() && !self.has_failed {
            let message =
                format!("an integer is needed here, not {}", quote(self.text(value.span())));
            let error = Diagnostic::new(Code::WrongArguments, value.span(), message);
            self.report(error.help("bounds, counts and the indices of a label are whole numbers"));
        }
        integer
    }

    /// A number of steps or of visits.
    fn as_count(&mut self, value: Value) -> Option<u32> {
        match usize::try_from(self.as_integer(value)?) {
            Ok(count @ ..=limits::NODES) => return Some(count as u32),
            Ok(_) => self.report(limits::count_too_high(value.span())),
            Err(_) => self.report(
                Diagnostic::new(
                    Code::WrongArguments,
                    value.span(),
                    "a bound or a count cannot be negative",
                )
                .help("steps are counted forwards from now, which is 0"),
            ),
        }
        None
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

impl Value {
    fn span(self) -> Span {
        match self {
            Self::Formula(_, span) | Self::Number(span) | Self::Unknown(span) => span,
        }
    }
}

fn parameter(position: u32, span: Span, frame: Frame) -> Value {
    frame.arguments.map_or(Value::Unknown(span), |arguments| arguments[position as usize])
}

fn wrong_count(name: &str, needed: usize, or_more: bool, given: usize, span: Span) -> Diagnostic {
    let takes = match needed {
        0 => "no arguments".into(),
        _ => format!("{}{}", if or_more { "at least " } else { "" }, count(needed, "argument")),
    };
    Diagnostic::new(Code::WrongArguments, span, format!("{} takes {takes}", quote(name)))
        .here(format!("here it is given {given}"))
        .help(match needed {
            0 => "if the brackets hold another formula, put an operator such as `&` before them",
            _ => "give it one for each of its parameters",
        })
}
