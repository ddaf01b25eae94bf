//! Runs the grammar on each item of a file, and builds the tree for it.

mod actions;
mod grouping;
mod messages;

use std::convert::Infallible;
use std::ops::Range;

use lalrpop_util::ParseError;

pub use self::grouping::Run;
use super::grammar::ItemParser;
use super::token::{Keyword, Kind, Token, tokens};
use super::tree::{Expr, ExprKind, Item, ItemKind, Tree};
use super::{Dialect, polish, repair, split};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::{FileId, Span};

type GrammarError = ParseError<u32, Kind, Infallible>;

/// How a text is to be read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// As declarations or as a formula list, whichever it is.
    #[default]
    File,
    /// As one formula, as after `-f`. Its spec is called `line1`.
    Formula,
    /// As one line of a formula list, by its number and its bytes, as
    /// [`formula_lines`](super::formula_lines) gives them.
    Line(usize, Range<usize>),
}

/// The tree of a text, and its syntax errors in order.
pub(crate) fn parse(
    file: FileId,
    text: &str,
    form: &Form,
    dialect: Dialect,
) -> (Tree, Vec<Diagnostic>) {
    let tree = Tree { dialect, ..Tree::default() };
    let mut builder =
        Builder { file, text, tree, errors: Vec::new(), line: 1, last_beyond_c: None };
    builder.tree.is_list =
        *form != Form::File || text.len() <= limits::SOURCE_BYTES && split::is_list(text);
    match form {
        _ if text.len() > limits::SOURCE_BYTES => {
            builder.errors.push(limits::source_too_long(Span::new(file, 0..0)));
        }
        Form::Formula => builder.formula(1, 0..text.len(), true),
        Form::Line(number, bytes) => builder.formula(*number, bytes.clone(), true),
        Form::File if builder.tree.is_list => builder.list(),
        Form::File => builder.declarations(),
    }
    let Builder { tree, mut errors, .. } = builder;
    limits::cap_errors(&mut errors);
    (tree, errors)
}

/// A tree under construction.
pub struct Builder<'a> {
    file: FileId,
    text: &'a str,
    tree: Tree,
    errors: Vec<Diagnostic>,
    /// The line of the formula list that is being read.
    line: usize,
    /// Where the latest temporal operator or arrow starts.
    last_beyond_c: Option<u32>,
}

impl Builder<'_> {
    fn has_stopped(&self) -> bool {
        self.errors.len() > limits::ERRORS || self.tree.exprs.len() > limits::TOTAL_NODES
    }

    fn list(&mut self) {
        for (number, bytes) in (1..).zip(split::lines(self.text)) {
            if !self.has_stopped() {
                self.formula(number, bytes, false);
            }
        }
    }

    fn formula(&mut self, line: usize, bytes: Range<usize>, is_required: bool) {
        let place = Span::new(self.file, bytes.start..bytes.start);
        let tokens =
            split::significant(tokens(self.file, self.text, bytes), &mut self.tree.comments);
        self.line = line;
        match &tokens[..] {
            [] if is_required => self.item(&[], Some(0), place),
            [] => {}
            [first, ..] => {
                self.item(&tokens, Some(0), first.span.to(tokens[tokens.len() - 1].span))
            }
        }
    }

    fn declarations(&mut self) {
        let all = tokens(self.file, self.text, 0..self.text.len());
        let mut tokens = split::significant(all, &mut self.tree.comments);
        let mut rest = &mut tokens[..];
        while !rest.is_empty() && !self.has_stopped() {
            let declaration;
            (declaration, rest) = rest.split_at_mut(split::declaration_length(rest, self.text));
            self.declaration(declaration);
        }
    }

    fn declaration(&mut self, tokens: &mut [Token]) {
        let (first, last) = (tokens[0], tokens[tokens.len() - 1]);
        let span = first.span.to(last.span);
        let Some(keyword) = Keyword::from_word(&self.text[first.span.range()]) else {
            // A `;` too many is harmless.
            if first.kind != Kind::Semicolon {
                self.errors.push(messages::not_a_declaration(tokens, self.text));
                let item = Item { kind: ItemKind::Error, span, is_broken: true, exprs: 0..0 };
                self.tree.items.push(item);
            }
            return;
        };
        tokens[0].kind = Kind::Keyword(keyword);
        let tokens = &tokens[..tokens.len() - usize::from(last.kind == Kind::Semicolon)];
        let formula_start = match keyword {
            Keyword::Assume => Some(1),
            Keyword::Atom | Keyword::Input | Keyword::Def | Keyword::Spec => {
                tokens.iter().position(|token| token.kind == Kind::Equals).map(|equals| equals + 1)
            }
            Keyword::Env | Keyword::Import | Keyword::Exclusive | Keyword::Test => None,
        };
        self.item(tokens, formula_start, span);
        if !matches!(last.kind, Kind::Semicolon | Kind::OpenQuote) {
            self.errors.push(messages::missing_semicolon(last.span));
        }
    }

    /// Adds the item of these tokens, which are a formula from `formula_start` on.
    fn item(&mut self, tokens: &[Token], formula_start: Option<usize>, span: Span) {
        let (first_expr, earlier_errors) = (self.tree.exprs.len(), self.errors.len());
        let kind =
            self.parse_item(tokens, formula_start, span).filter(|_| self.check_nesting(first_expr));
        let kind = kind.unwrap_or_else(|| {
            self.tree.exprs.truncate(first_expr);
            self.salvage(tokens, span)
        });
        if self.tree.exprs.len() > limits::TOTAL_NODES {
            self.errors.push(limits::too_many_nodes_in_all(span));
        }
        let is_broken = self.errors.len() > earlier_errors;
        let exprs = first_expr..self.tree.exprs.len();
        self.tree.items.push(Item { kind, span, is_broken, exprs });
    }

    fn parse_item(
        &mut self,
        tokens: &[Token],
        formula_start: Option<usize>,
        span: Span,
    ) -> Option<ItemKind> {
        let is_node = |token: &&Token| token.kind.starts_operand() && token.kind != Kind::Open;
        if tokens.len() > limits::NODES && tokens.iter().filter(is_node).count() > limits::NODES {
            self.errors.push(limits::too_many_nodes(span));
            return None;
        }
        let mut mended = Vec::with_capacity(tokens.len());
        mended.extend(&tokens[..formula_start.unwrap_or(tokens.len())]);
        if let Some(start) = formula_start {
            self.mend(&tokens[start..], span, &mut mended)?;
        }
        let input = mended.iter().map(|token| Ok((token.span.start, token.kind, token.span.end)));
        let error = match ItemParser::new().parse(self, input) {
            Ok(kind) => return Some(kind),
            Err(error) => messages::refusal(error, &mended, self.text),
        };
        self.errors.push(error);
        None
    }

    /// Reports the slips in a formula, and appends the tokens that the grammar is to see for it.
    fn mend(&mut self, tokens: &[Token], place: Span, mended: &mut Vec<Token>) -> Option<()> {
        let (text, errors) = (self.text, &mut self.errors);
        let earlier_errors = errors.len();
        match self.tree.dialect {
            Dialect::Ltlc => repair::formula(tokens, place, text, mended, errors)?,
            Dialect::Prefix => {
                let tokens = Dialect::Prefix.reread(tokens, text);
                polish::check(&tokens, place, text).map_err(|error| errors.push(*error)).ok()?;
                mended.push(Token { kind: Kind::Polish, span: tokens[0].span.before() });
                mended.extend(tokens);
            }
            other => repair::formula(&other.reread(tokens, text), place, text, mended, errors)?,
        }
        if errors.len() > earlier_errors
            && let [first, _, .., last] = tokens
            && polish::check(&Dialect::Prefix.reread(tokens, text), place, text).is_ok()
        {
            errors.truncate(earlier_errors);
            errors.push(polish::unannounced(first.span.to(last.span)));
            return None;
        }
        Some(())
    }

    /// Whether the expressions from `first` on are within the limit. If not, reports it.
    fn check_nesting(&mut self, first: usize) -> bool {
        let exprs = &self.tree.exprs[first..];
        if exprs.len() <= limits::NESTING {
            return true;
        }
        let is_chain = |expr: &Expr| matches!(expr.kind, ExprKind::Infix(it, _) if it.is_chain());
        let mut depths = Vec::with_capacity(exprs.len());
        for expr in exprs {
            let below = expr.operands.iter().map(|operand| depths[operand.index() - first]).max();
            // `repair` has counted the brackets. Without them, a chain nests only in another.
            let is_level = match expr.kind {
                ExprKind::Group => false,
                _ if is_chain(expr) => expr.operands.iter().any(|&id| is_chain(&self.tree[id])),
                _ => below.is_some(),
            };
            let depth = below.unwrap_or(0) + usize::from(is_level);
            if depth > limits::NESTING {
                self.errors.push(limits::too_deep(expr.span));
                return false;
            }
            depths.push(depth);
        }
        true
    }

    /// Keeps the names of a declaration that could not be read, so that their uses are no errors.
    fn salvage(&mut self, tokens: &[Token], span: Span) -> ItemKind {
        let body = self.add(ExprKind::Error, &[], span.end, span.end);
        if self.tree.is_list {
            return self.line_at(span, body);
        }
        let head = tokens.iter().take_while(|token| token.kind != Kind::Equals);
        let mut names = head
            .filter(|token| token.kind.is_name())
            .map(|token| self.name(token.span.start, token.span.end, token.kind == Kind::Quoted));
        match (tokens[0].kind, names.next()) {
            (Kind::Keyword(Keyword::Spec), Some(name)) => ItemKind::Spec { name, body },
            (Kind::Keyword(Keyword::Def), Some(name)) => {
                ItemKind::Def { name, parameters: Vec::new(), body }
            }
            (Kind::Keyword(keyword @ (Keyword::Atom | Keyword::Input)), Some(name)) => {
                let names = std::iter::once(name).chain(names).collect();
                ItemKind::Atoms { are_inputs: keyword == Keyword::Input, names, body: None }
            }
            (Kind::Keyword(Keyword::Env), Some(name)) => ItemKind::Env(name),
            (Kind::Keyword(Keyword::Import), Some(name)) => ItemKind::Import(name),
            _ => ItemKind::Error,
        }
    }
}
