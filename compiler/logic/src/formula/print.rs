//! Formulas as text that parses back to the same formula.

use std::borrow::Cow;
use std::fmt;

use super::{FormulaId, Formulas, LabelId, Node};
use crate::spelling::{in_quotes, spell};

impl Formulas {
    /// The formula in ltlc's syntax. Shared parts are written out, so the text can be far larger
    /// than the formula: a precision, as in `{:.200}`, cuts it off with `…` after about that many
    /// bytes.
    pub fn display(&self, id: FormulaId) -> impl fmt::Display {
        fmt::from_fn(move |out| {
            let mut room = out.precision().unwrap_or(usize::MAX);
            let mut pending = vec![Piece::Formula(id)];
            while let Some(piece) = pending.pop() {
                match piece {
                    Piece::Formula(id) => pending.extend(self.pieces(id).into_iter().rev()),
                    Piece::Operand(id) if self.node(id).operands().nth(1).is_some() => {
                        pending.extend([text(")"), Piece::Formula(id), text("(")]);
                    }
                    Piece::Operand(id) => pending.push(Piece::Formula(id)),
                    Piece::Text(_) if room == 0 => return out.write_str("…"),
                    Piece::Text(text) => {
                        room = room.saturating_sub(text.len());
                        out.write_str(&text)?;
                    }
                }
            }
            Ok(())
        })
    }

    /// A label as a formula spells it: in quotes, unless it can only be read as a name.
    pub fn spelling(&self, label: LabelId) -> Cow<'_, str> {
        match self.name(label) {
            // Undeclared, such a word would be read as an operator and a name.
            name if name.starts_with(['F', 'G', 'X']) => in_quotes(name).into(),
            name => spell(name),
        }
    }

    fn pieces(&self, id: FormulaId) -> Vec<Piece<'_>> {
        let node = self.node(id);
        let prefix = |operator: String, a| vec![text(operator), Piece::Operand(a)];
        let infix = |operator: &'static str| {
            node.operands().flat_map(|a| [text(operator), Piece::Operand(a)]).skip(1).collect()
        };
        match *node {
            Node::True => vec![text("true")],
            Node::False => vec![text("false")],
            Node::Label(label) => vec![text(self.spelling(label))],
            Node::NotLabel(label) => vec![text("!"), text(self.spelling(label))],
            Node::And(_) => infix(" & "),
            Node::Or(_) => infix(" | "),
            Node::Iff(..) => infix(" <-> "),
            Node::Xor(..) => infix(" xor "),
            Node::Next(1, a) => prefix("X ".into(), a),
            Node::Next(steps, a) => prefix(format!("X[{steps}] "), a),
            Node::WeakNext(..) => prefix("!".into(), !id),
            Node::Eventually(a) => prefix("F ".into(), a),
            Node::Always(a) => prefix("G ".into(), a),
            Node::Within(steps, a) => prefix(format!("F[0,{steps}] "), a),
            Node::Throughout(steps, a) => prefix(format!("G[0,{steps}] "), a),
            Node::Until(..) => infix(" U "),
            Node::Release(..) => infix(" R "),
            Node::WeakUntil(..) => infix(" W "),
            Node::StrongRelease(..) => infix(" M "),
        }
    }
}

/// What is still to be written. An explicit stack of these takes the place of recursion.
enum Piece<'a> {
    Text(Cow<'a, str>),
    Formula(FormulaId),
    /// A formula, in brackets if its operator is infix.
    Operand(FormulaId),
}

fn text<'a>(text: impl Into<Cow<'a, str>>) -> Piece<'a> {
    Piece::Text(text.into())
}
