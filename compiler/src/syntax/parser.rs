//! Runs the grammar on each item of a file, and builds the tree for it.

use std::convert::Infallible;
use std::ops::Range;

use lalrpop_util::ParseError;
use smallvec::SmallVec;

use super::grammar::ItemParser;
use super::operator::{Infix, Prefix, Relation};
use super::token::{Keyword, Kind, Token, name_text, tokens, with_indices};
use super::tree::{Expr, ExprId, ExprKind, Item, ItemKind, Name, Operands, Tree};
use super::{repair, split};
use crate::diagnostic::{Code, Diagnostic, list, quote};
use crate::limits;
use crate::source::{FileId, Span};

/// How a text is to be read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// As declarations or as a formula list, whichever it is.
    #[default]
    File,
    /// As one formula, as after `-f`. Its spec is called `line1`.
    Formula,
    /// As one line of a formula list, given by its number and its bytes. See [`super::formula_lines`].
    Line(usize, Range<usize>),
}

/// The tree of a text, and its syntax errors in order.
pub fn parse(file: FileId, text: &str, form: &Form) -> (Tree, Vec<Diagnostic>) {
    let mut builder = Builder { file, text, tree: Tree::default(), errors: Vec::new(), line: 1 };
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
                self.errors.push(self.not_a_declaration(tokens));
                self.tree.items.push(Item {
                    kind: ItemKind::Error,
                    span,
                    is_broken: true,
                    exprs: 0..0,
                });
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
            let error =
                Diagnostic::new(Code::Syntax, last.span, "a `;` is missing after this declaration")
                    .here("it seems to end here")
                    .help("end every declaration with `;`");
            self.errors.push(error.fix("Add `;`", [(last.span.after(), ";")]));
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
        self.tree.items.push(Item {
            kind,
            span,
            is_broken,
            exprs: first_expr..self.tree.exprs.len(),
        });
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
            repair::formula(&tokens[start..], span, self.text, &mut mended, &mut self.errors)?;
        }
        let input = mended.iter().map(|token| Ok((token.span.start, token.kind, token.span.end)));
        let error = match ItemParser::new().parse(self, input) {
            Ok(kind) => return Some(kind),
            Err(error) => self.explain(error, &mended),
        };
        self.errors.push(error);
        None
    }

    /// Whether the expressions from `first` on are within the limit. If not, reports it.
    fn check_nesting(&mut self, first: usize) -> bool {
        let exprs = &self.tree.exprs[first..];
        if exprs.len() <= limits::NESTING {
            return true;
        }
        let mut depths = Vec::with_capacity(exprs.len());
        for expr in exprs {
            let below = expr.operands.iter().map(|operand| depths[operand.index() - first]).max();
            // `repair` has counted the brackets, without which a chain cannot nest.
            let is_level = match expr.kind {
                ExprKind::Group => false,
                ExprKind::Infix(operator, _) => !operator.is_chain(),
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

    fn not_a_declaration(&self, tokens: &[Token]) -> Diagnostic {
        let first = tokens[0];
        if matches!(first.kind, Kind::Invalid | Kind::OpenQuote) {
            return repair::stray(first, self.text);
        }
        let written = &self.text[first.span.range()];
        let error = Diagnostic::new(
            Code::Syntax,
            first.span,
            format!("{} does not start a declaration", quote(written)),
        );
        let keywords = Keyword::ALL.into_iter().map(Keyword::word);
        let is_close = |word: &&str| {
            written.len() < 12 && strsim::osa_distance(&written.to_lowercase(), word) <= 1
        };
        match (keywords.clone().find(is_close), tokens.get(1).map(|token| token.kind)) {
            (_, Some(Kind::Equals)) => {
                error.help(format!("say what it is: {}", quote(&format!("spec {written} = ...;"))))
            }
            (Some(keyword), _) => error.help(format!("did you mean `{keyword}`?")),
            _ => error
                .note(format!("a declaration starts with {}", list(keywords.map(quote), "or")))
                .help(
                    "name the formula, as in `spec task = F goal;`, or write one formula a line \
                     with no `;` or `=` in the file",
                ),
        }
    }

    fn explain(&self, error: ParseError<u32, Kind, Infallible>, tokens: &[Token]) -> Diagnostic {
        let error = match error {
            ParseError::UnrecognizedToken { token: (start, kind, end), expected } => {
                self.unexpected(Token { kind, span: self.span(start, end) }, &expected)
            }
            ParseError::ExtraToken { token: (start, kind, end) } => {
                self.unexpected(Token { kind, span: self.span(start, end) }, &[])
            }
            ParseError::UnrecognizedEof { .. } | ParseError::InvalidToken { .. } => {
                let last = tokens[tokens.len() - 1].span;
                Diagnostic::new(Code::Syntax, last, "this declaration is not complete")
                    .here("more must follow this")
            }
        };
        match tokens[0].kind {
            _ if error.help.is_some() => error,
            Kind::Keyword(keyword) => {
                error.help(format!("it has the form `{}`", keyword.example()))
            }
            _ => error.help(
                "a comparison is between a field and a number, and needs a name: `atom high = x > \
                 3;`",
            ),
        }
    }

    fn unexpected(&self, found: Token, expected: &[String]) -> Diagnostic {
        if matches!(found.kind, Kind::Invalid | Kind::OpenQuote) {
            return repair::stray(found, self.text);
        }
        let written = &self.text[found.span.range()];
        let error = |message| Diagnostic::new(Code::Syntax, found.span, message);
        if expected.iter().any(|token| token == "word") && written.starts_with(char::is_alphabetic)
        {
            return error(format!(
                "{} is reserved, so it cannot be a name as it stands",
                quote(written)
            ))
            .here("this is read as an operator or a constant")
            .help("choose another name, or put it in double quotes wherever it is used");
        }
        let in_words = |token: &String| match token.as_str() {
            "word" => Some("a name".into()),
            "number" => Some("a number".into()),
            symbol => symbol.starts_with('"').then(|| quote(symbol.trim_matches('"'))),
        };
        let wanted = match list(expected.iter().filter_map(in_words), "or") {
            nothing if nothing.is_empty() => "`;`".into(),
            wanted => wanted,
        };
        error(format!("expected {wanted}, but found {}", quote(written)))
    }
}

/// What the grammar calls.
impl Builder<'_> {
    pub(super) fn span(&self, start: u32, end: u32) -> Span {
        Span { file: self.file, start, end }
    }

    pub(super) fn add(
        &mut self,
        kind: ExprKind,
        operands: &[ExprId],
        start: u32,
        end: u32,
    ) -> ExprId {
        let span = self.span(start, end);
        self.tree.exprs.push(Expr { kind, operands: SmallVec::from_slice(operands), span });
        ExprId::new(self.tree.exprs.len() - 1)
    }

    pub(super) fn prefix(
        &mut self,
        start: u32,
        operator: Prefix,
        bounds: Option<(ExprId, Option<ExprId>)>,
        operand: ExprId,
    ) -> ExprId {
        let (kind, end) = (ExprKind::Prefix(operator), self.tree[operand].span.end);
        match bounds {
            None => self.add(kind, &[operand], start, end),
            Some((only, None)) => self.add(kind, &[only, operand], start, end),
            Some((first, Some(last))) => self.add(kind, &[first, last, operand], start, end),
        }
    }

    pub(super) fn infix(&mut self, operator: Infix, (operands, place): (Operands, Span)) -> ExprId {
        self.around(ExprKind::Infix(operator, place), &operands)
    }

    pub(super) fn comparison(&mut self, left: ExprId, relation: Relation, right: ExprId) -> ExprId {
        self.around(ExprKind::Comparison(relation), &[left, right])
    }

    pub(super) fn name(&self, start: u32, end: u32, is_quoted: bool) -> Name {
        let span = self.span(start, end);
        Name { text: name_text(&self.text[span.range()]).into(), span, is_quoted }
    }

    pub(super) fn indexed(&self, name: Name, indices: &[Span], end: u32) -> Name {
        let indices = indices.iter().map(|index| &self.text[index.range()]);
        let text = with_indices(&name.text, indices).into();
        Name { text, span: self.span(name.span.start, end), ..name }
    }

    pub(super) fn one_of(
        &self,
        name: Name,
        words: &[&str],
    ) -> Result<Name, ParseError<u32, Kind, Infallible>> {
        if words.contains(&&*name.text) {
            return Ok(name);
        }
        let expected: Vec<_> = words.iter().map(|word| format!("\"{word}\"")).collect();
        let token = (name.span.start, Kind::Name, name.span.end);
        Err(ParseError::UnrecognizedToken { token, expected })
    }

    pub(super) fn line(&self, body: ExprId) -> ItemKind {
        self.line_at(self.tree[body].span, body)
    }

    fn line_at(&self, span: Span, body: ExprId) -> ItemKind {
        let name = Name {
            text: format!("line{}", self.line).into(),
            span: span.before(),
            is_quoted: false,
        };
        ItemKind::Spec { name, body }
    }

    fn around(&mut self, kind: ExprKind, operands: &[ExprId]) -> ExprId {
        let (first, last) =
            (self.tree[operands[0]].span, self.tree[operands[operands.len() - 1]].span);
        self.add(kind, operands, first.start, last.end)
    }
}
