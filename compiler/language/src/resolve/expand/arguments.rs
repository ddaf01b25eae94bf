//! The arguments of a call. Only its use says whether one is a formula or an integer: `1` is both.

use super::{Expansion, Frame};
use crate::diagnostic::{Code, Diagnostic, count, quote};
use crate::limits;
use crate::resolve::builder::{Built, Limit};
use crate::resolve::patterns::Pattern;
use crate::resolve::{Binding, Op, PartId, Target};
use crate::source::Span;
use crate::syntax::{ExprId, ExprKind};

/// An argument.
#[derive(Clone, Copy)]
pub(super) enum Value {
    Formula(PartId, Span),
    Number(Span),
    /// A parameter of a definition that is looked at by itself.
    Unknown(Span),
}

impl Value {
    pub fn span(self) -> Span {
        match self {
            Self::Formula(_, span) | Self::Number(span) | Self::Unknown(span) => span,
        }
    }
}

impl Expansion<'_, '_> {
    pub(super) fn value(&mut self, id: ExprId, frame: Frame) -> Result<Value, Limit> {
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

    pub(super) fn as_formula(&mut self, value: Value, frame: Frame) -> Built {
        match value {
            Value::Formula(part, _) => Ok(part),
            Value::Unknown(span) => self.add(Op::Name, &[], span, frame),
            Value::Number(span) => match self.text(span) {
                digit @ ("0" | "1") => self.add(Op::Constant(digit == "1"), &[], span, frame),
                number => {
                    let message = format!("{} is a number, not a formula", quote(number));
                    self.fail(Diagnostic::new(Code::Syntax, span, message).help(
                        "only `0` and `1` are constants; a name that starts with a digit goes in \
                         quotes",
                    ))
                }
            },
        }
    }

    pub(super) fn as_integer(&mut self, value: Value) -> Option<i64> {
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
    pub(super) fn as_count(&mut self, value: Value) -> Option<u32> {
        match usize::try_from(self.as_integer(value)?) {
            Ok(count @ ..=limits::NODES) => return Some(count as u32),
            Ok(_) => self.report(limits::count_too_high(value.span())),
            Err(_) => {
                let message = "a bound or a count cannot be negative";
                let error = Diagnostic::new(Code::WrongArguments, value.span(), message);
                self.report(error.help("steps are counted forwards from now, which is 0"));
            }
        }
        None
    }
}

pub(super) fn parameter(position: u32, span: Span, frame: Frame) -> Value {
    frame.arguments.map_or(Value::Unknown(span), |arguments| arguments[position as usize])
}

pub(super) fn wrong_count(name: &str, needed: usize, given: usize, span: Span) -> Diagnostic {
    let (takes, help) = match needed {
        0 => (
            "no arguments".into(),
            "if the brackets hold another formula, put an operator such as `&` before them",
        ),
        _ => (count(needed, "argument"), "give it one for each of its parameters"),
    };
    miscounted(name, &takes, given, span).help(help)
}

pub(super) fn wrong_count_for_pattern(pattern: &Pattern, given: usize, span: Span) -> Diagnostic {
    let at_least = if pattern.is_variadic() { "at least " } else { "" };
    let takes = format!("{at_least}{}", count(pattern.parameters().count(), "argument"));
    miscounted(pattern.name(), &takes, given, span)
        .help(format!("it is called as `{}`", pattern.signature))
}

fn miscounted(name: &str, takes: &str, given: usize, span: Span) -> Diagnostic {
    Diagnostic::new(Code::WrongArguments, span, format!("{} takes {takes}", quote(name)))
        .here(format!("here it is given {given}"))
}
