//! The one layout of `ltlc fmt`.
//!
//! The formatter writes out the file's own tokens in their usual spelling, and chooses only the
//! spaces and line breaks between them. So it can lose neither a bracket nor a comment.

mod respell;
mod words;

use ltlc_logic::budget::recurse;

pub use self::respell::respell;
use self::words::{Comment, Word, words};
use crate::resolve::Program;
use crate::source::{FileId, Span};
use crate::syntax::{ExprId, ExprKind, Item, ItemKind, Tree};

const WIDTH: usize = 100;
const INDENT: usize = 4;
/// Deeper nesting than this is not shown, or there would be no room left for the formula.
const DEEPEST_INDENT: usize = 60;

/// The main file of a program in the standard layout, unless it has a syntax error. A
/// file in another tool's syntax goes through [`respell`] first.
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
            _ if let Some(body) = item.body() => {
                let span = self.tree[body].span;
                self.write_to(span.start);
                if !self.fits(span.to(item.span)) {
                    self.break_line(INDENT);
                }
                self.formula(body, INDENT);
            }
            ItemKind::Atoms { names, .. } => self.fill(names.iter().map(|name| name.span)),
            ItemKind::Exclusive(members) => {
                self.fill(members.iter().map(|&member| self.tree[member].span))
            }
            ItemKind::Test(test) => {
                self.fill(test.prefix.iter().chain(&test.cycle).map(|step| step.span))
            }
            _ => {}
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

    /// Whether the words up to the end of a span fit on this line, with a `,` or `;` to spare.
    fn fits(&self, span: Span) -> bool {
        let unwritten = &self.words[self.written..];
        let words = &unwritten[..unwritten.partition_point(|word| word.start < span.end)];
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
