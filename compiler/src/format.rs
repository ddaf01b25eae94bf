//! The one layout of `ltlc fmt`.
//!
//! The formatter writes out the file's own tokens in their usual spelling, and chooses only the
//! spaces and line breaks between them. So it can lose neither a bracket nor a comment.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::budget::recurse;
use crate::resolve::{Module, Program};
use crate::source::{FileId, Source, Span};
use crate::syntax::token::{Kind, Token, in_quotes, name_text, spell, tokens};
use crate::syntax::{ExprId, ExprKind, Item, ItemKind, Prefix, Tree};

const WIDTH: usize = 100;
const INDENT: usize = 4;
/// Deeper nesting than this is not shown, or there would be no room left for the formula.
const DEEPEST_INDENT: usize = 60;

/// The main file of a program in the standard layout, unless it has a syntax error.
pub fn format(program: &Program) -> Option<String> {
    let module = Some(program.main()).filter(|module| module.is_well_formed)?;
    let (words, last_comments) = words(&program.sources[FileId::MAIN], module);
    let mut page = Page {
        tree: &module.tree,
        words: &words,
        written: 0,
        text: String::new(),
        column: 0,
        indent: 0,
        is_line_full: true,
    };
    for item in &module.tree.items {
        page.item(item);
    }
    page.indent = 0;
    page.comments(&last_comments, true);
    page.text.extend((!page.text.is_empty()).then_some('\n'));
    Some(page.text)
}

/// A token as it will be written.
struct Word<'a> {
    text: Cow<'a, str>,
    kind: Kind,
    start: u32,
    follows_space: bool,
    follows_blank_line: bool,
    comments: Vec<Comment<'a>>,
    /// The column at which it would end if the whole file were one line. A comment counts as a
    /// full line, so that whatever holds one is broken.
    reach: usize,
}

struct Comment<'a> {
    text: &'a str,
    starts_line: bool,
    follows_blank_line: bool,
}

/// The words of a file, each with the comments before it, and the comments after the last.
fn words<'a>(source: &'a Source, module: &Module) -> (Vec<Word<'a>>, Vec<Comment<'a>>) {
    let tree = &module.tree;
    let exprs = tree.items.iter().flat_map(|item| tree.exprs_of(item));
    let glued: FxHashMap<_, _> = exprs
        .filter_map(|(id, expr)| {
            Some((expr.span.start, module.binding(id).filter(|binding| binding.glued > 0)?.glued))
        })
        .collect();

    let (mut words, mut comments) = (Vec::<Word>::new(), Vec::new());
    let (mut newlines, mut in_bounds) = (0, false);
    for token in tokens(FileId::MAIN, source.text(), 0..source.text().len()) {
        let written = &source.text()[token.span.range()];
        let previous = words.last().map(|word| word.kind);
        match token.kind {
            Kind::Newline => newlines += 1,
            Kind::Semicolon if matches!(previous, None | Some(Kind::Semicolon)) => {}
            Kind::Comment => {
                comments.push(Comment {
                    text: written.trim_end(),
                    starts_line: newlines > 0,
                    follows_blank_line: newlines > 1,
                });
                newlines = 0;
            }
            kind => {
                let follows_space = follows_space(&words, kind, in_bounds);
                in_bounds = match kind {
                    Kind::OpenSquare => matches!(previous, Some(Kind::Prefix(_))),
                    _ => in_bounds && kind != Kind::CloseSquare,
                };
                let text =
                    spelling(token, written, glued.get(&token.span.start).copied(), in_bounds);
                // A line breaks before an operator, so the comments after one go before it.
                let owner = words.last_mut().filter(|word| matches!(word.kind, Kind::Infix(_)));
                owner.into_iter().for_each(|operator| operator.comments.append(&mut comments));
                let comments = std::mem::take(&mut comments);
                words.push(Word {
                    text,
                    kind,
                    start: token.span.start,
                    follows_space,
                    follows_blank_line: newlines > 1,
                    comments,
                    reach: 0,
                });
                newlines = 0;
            }
        }
    }
    let mut reach = 0;
    for word in &mut words {
        reach += word.comments.len() * WIDTH
            + usize::from(word.follows_space)
            + word.text.chars().count();
        word.reach = reach;
    }
    (words, comments)
}

fn spelling(token: Token, written: &str, glued: Option<u32>, in_bounds: bool) -> Cow<'_, str> {
    match token.kind {
        Kind::Prefix(operator) => operator.symbol().into(),
        Kind::Infix(operator) => operator.symbol().into(),
        Kind::Relation(relation) => relation.symbol().into(),
        Kind::Constant(value) => value.to_string().into(),
        Kind::Range => if in_bounds { "," } else { "=" }.into(),
        Kind::Quoted if !written.starts_with('"') => in_quotes(&name_text(written)).into(),
        Kind::Name => {
            let name = name_text(written);
            let (operators, rest) =
                name.split_at(glued.filter(|_| !in_bounds).unwrap_or(0) as usize);
            operators
                .chars()
                .flat_map(|operator| [operator, ' '])
                .chain(spell(rest).chars())
                .collect()
        }
        _ => written.into(),
    }
}

fn follows_space(before: &[Word], kind: Kind, in_bounds: bool) -> bool {
    let back = |steps: usize| before.len().checked_sub(steps).map(|index| before[index].kind);
    let is_keyword = matches!(back(2), None | Some(Kind::Semicolon))
        && before.last().is_some_and(|word| word.text == "assume");
    match (back(1), kind) {
        _ if in_bounds => false,
        (_, Kind::Close | Kind::CloseSquare | Kind::CloseCurly | Kind::Comma | Kind::Semicolon) => {
            false
        }
        (Some(Kind::Open | Kind::OpenSquare | Kind::OpenCurly | Kind::Prefix(Prefix::Not)), _) => {
            false
        }
        (Some(Kind::Prefix(_)), Kind::OpenSquare) => false,
        (Some(Kind::Name | Kind::Quoted), Kind::Open) => is_keyword,
        // The indices of a label stay together, as in `room(0,2)`.
        (Some(Kind::Comma), Kind::Number) => back(2) != Some(Kind::Number),
        _ => true,
    }
}

/// The text that is being written.
struct Page<'a> {
    tree: &'a Tree,
    words: &'a [Word<'a>],
    /// How many of the words have been written.
    written: usize,
    text: String,
    column: usize,
    /// The indent of the next line.
    indent: usize,
    /// Whether the next word must start a line.
    is_line_full: bool,
}

impl Page<'_> {
    fn item(&mut self, item: &Item) {
        self.break_line(0);
        let first = &self.words[self.written];
        self.comments(&first.comments, true);
        self.word(first, first.follows_blank_line);
        self.indent = INDENT;
        match &item.kind {
            // A line of a list cannot be broken.
            _ if self.tree.is_list => {}
            ItemKind::Spec { body, .. }
            | ItemKind::Def { body, .. }
            | ItemKind::Atoms { body: Some(body), .. }
            | ItemKind::Assume(body) => {
                let span = self.tree[*body].span;
                self.write_to(span.start);
                if !self.fits(span.to(item.span)) {
                    self.break_line(INDENT);
                }
                self.formula(*body, INDENT);
            }
            ItemKind::Atoms { names, .. } => self.fill(names.iter().map(|name| name.span)),
            ItemKind::Exclusive(members) => {
                self.fill(members.iter().map(|&member| self.tree[member].span))
            }
            ItemKind::Test(test) => {
                self.fill(test.prefix.iter().chain(&test.cycle).map(|step| step.span))
            }
            ItemKind::Env(_) | ItemKind::Import(_) | ItemKind::Error => {}
        }
        self.write_to(item.span.end);
    }

    /// Writes a formula on this line if it fits, and otherwise with an operand on each line.
    fn formula(&mut self, id: ExprId, indent: usize) {
        let expr = &self.tree[id];
        let deeper = DEEPEST_INDENT.min(indent + INDENT);
        let operands = if self.fits(expr.span) { &[] } else { &expr.operands[..] };
        for (position, &operand) in operands.iter().enumerate() {
            let span = self.tree[operand].span;
            let inner_indent = match expr.kind {
                ExprKind::Infix(..) => {
                    if position > 0 {
                        self.break_line(indent);
                    }
                    self.write_to(span.start);
                    // Without brackets, only the indent shows that an operand binds more tightly.
                    if matches!(self.tree[operand].kind, ExprKind::Infix(..)) {
                        deeper
                    } else {
                        indent
                    }
                }
                ExprKind::Group | ExprKind::Name(_) => {
                    self.write_to(span.start);
                    self.break_line(deeper);
                    deeper
                }
                _ => {
                    self.write_to(span.start);
                    indent
                }
            };
            recurse(|| self.formula(operand, inner_indent));
        }
        if !operands.is_empty() && matches!(expr.kind, ExprKind::Group | ExprKind::Name(_)) {
            self.break_line(indent);
        }
        self.write_to(expr.span.end);
    }

    /// Writes as many of the pieces on each line as fit.
    fn fill(&mut self, pieces: impl Iterator<Item = Span>) {
        for piece in pieces {
            self.write_to(piece.start);
            if !self.fits(piece) {
                self.break_line(INDENT);
            }
            self.write_to(piece.end);
        }
    }

    /// Whether the words from here to the end of a span fit on this line, with a `,` or `;` to spare.
    fn fits(&self, span: Span) -> bool {
        let words = &self.words[self.written
            ..self.words.partition_point(|word| word.start < span.end).max(self.written)];
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return true };
        let start = if self.is_line_full || !first.comments.is_empty() {
            self.indent
        } else {
            self.column + 1
        };
        start + first.text.chars().count() + (last.reach - first.reach) < WIDTH
    }

    fn break_line(&mut self, indent: usize) {
        (self.is_line_full, self.indent) = (true, indent);
    }

    fn write_to(&mut self, end: u32) {
        while let Some(word) = self.words.get(self.written).filter(|word| word.start < end) {
            self.comments(&word.comments, false);
            self.word(word, false);
        }
    }

    fn word(&mut self, word: &Word, after_blank_line: bool) {
        if self.is_line_full {
            self.start_line(after_blank_line);
        } else if word.follows_space {
            self.push(" ");
        }
        self.push(&word.text);
        self.written += 1;
    }

    fn comments(&mut self, comments: &[Comment], keep_blank_lines: bool) {
        for (position, comment) in comments.iter().enumerate() {
            if comment.starts_line || position > 0 || self.text.is_empty() {
                self.start_line(keep_blank_lines && comment.follows_blank_line);
            } else {
                self.push("  ");
            }
            self.push(comment.text);
            self.is_line_full = true;
        }
    }

    fn start_line(&mut self, after_blank_line: bool) {
        if !self.text.is_empty() {
            self.text += if after_blank_line { "\n\n" } else { "\n" };
        }
        (self.column, self.is_line_full) = (0, false);
        self.push(&" ".repeat(self.indent));
    }

    fn push(&mut self, text: &str) {
        self.text += text;
        self.column += text.chars().count();
    }
}
