//! What the grammar calls to add to the tree.

use lalrpop_util::ParseError;
use smallvec::SmallVec;

use super::{Builder, GrammarError};
use crate::source::Span;
use crate::syntax::token::{Kind, name_text, with_indices};
use crate::syntax::{Expr, ExprId, ExprKind, ItemKind, Name, Prefix, Relation};

impl Builder<'_> {
    pub fn span(&self, start: u32, end: u32) -> Span {
        Span { file: self.file, start, end }
    }

    pub fn add(&mut self, kind: ExprKind, operands: &[ExprId], start: u32, end: u32) -> ExprId {
        let span = self.span(start, end);
        self.tree.exprs.push(Expr { kind, operands: SmallVec::from_slice(operands), span });
        ExprId::new(self.tree.exprs.len() - 1)
    }

    pub fn prefix(
        &mut self,
        start: u32,
        operator: Prefix,
        bounds: Option<(ExprId, Option<ExprId>)>,
        operand: ExprId,
    ) -> ExprId {
        if operator != Prefix::Not {
            self.last_beyond_c = self.last_beyond_c.max(Some(start));
        }
        let (kind, end) = (ExprKind::Prefix(operator), self.tree[operand].span.end);
        match bounds {
            None => self.add(kind, &[operand], start, end),
            Some((only, None)) => self.add(kind, &[only, operand], start, end),
            Some((first, Some(last))) => self.add(kind, &[first, last, operand], start, end),
        }
    }

    pub fn comparison(&mut self, left: ExprId, relation: Relation, right: ExprId) -> ExprId {
        self.around(ExprKind::Comparison(relation), &[left, right])
    }

    pub fn name(&self, start: u32, end: u32, is_quoted: bool) -> Name {
        let span = self.span(start, end);
        Name { text: name_text(&self.text[span.range()]).into(), span, is_quoted }
    }

    /// The name `room(0,2)`, where it is declared.
    pub fn indexed(&self, name: Name, indices: &[Span], end: u32) -> Name {
        let indices = indices.iter().map(|index| &self.text[index.range()]);
        let text = with_indices(&name.text, indices).into();
        Name { text, span: self.span(name.span.start, end), ..name }
    }

    /// A word that the grammar requires here, though anywhere else it is a name.
    pub fn one_of(&self, name: Name, words: &[&str]) -> Result<Name, GrammarError> {
        if words.contains(&&*name.text) {
            return Ok(name);
        }
        let expected: Vec<_> = words.iter().map(|word| format!("\"{word}\"")).collect();
        let token = (name.span.start, Kind::Name, name.span.end);
        Err(ParseError::UnrecognizedToken { token, expected })
    }

    /// The spec that a line of a formula list is.
    pub fn line(&self, body: ExprId) -> ItemKind {
        self.line_at(self.tree[body].span, body)
    }

    pub(super) fn line_at(&self, span: Span, body: ExprId) -> ItemKind {
        let name = Name {
            text: format!("line{}", self.line).into(),
            span: span.before(),
            is_quoted: false,
        };
        ItemKind::Spec { name, body }
    }

    pub(super) fn around(&mut self, kind: ExprKind, operands: &[ExprId]) -> ExprId {
        let first = self.tree[operands[0]].span;
        let last = self.tree[operands[operands.len() - 1]].span;
        self.add(kind, operands, first.start, last.end)
    }
}
