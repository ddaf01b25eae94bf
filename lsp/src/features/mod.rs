//! What an editor can ask about the main file of a program. Places are byte offsets.

pub mod completion;
pub mod highlight;
pub mod hover;
pub mod navigation;
pub mod outline;
pub mod rename;
pub mod signature;

use ltlc_compiler::resolve::{Program, Spec, Symbol};
use ltlc_compiler::source::{FileId, Span};
use ltlc_compiler::syntax::token::{Kind, Token, tokens};
use ltlc_compiler::syntax::{Item, ItemKind};

/// The spec that a place is in or that the test there is about; or else the nearest one before it;
/// or else the first. A spec with an error is found, but has only its name.
pub fn spec_near(program: &Program, offset: usize) -> Option<(&str, Option<&Spec>)> {
    let items = &program.main().tree.items;
    let (before, after) =
        items.split_at(items.partition_point(|item| item.span.range().start <= offset));
    let name = before.iter().rev().chain(after).find_map(|item| match &item.kind {
        ItemKind::Spec { name, .. } => Some(name),
        ItemKind::Test(test) => program.spec(&test.spec.text).map(|_| &test.spec),
        _ => None,
    })?;
    Some((&name.text, program.spec(&name.text)))
}

fn cursor(offset: usize) -> Span {
    Span::new(FileId::MAIN, offset..offset)
}

fn declaration<'a>(program: &'a Program, symbol: &Symbol) -> &'a Item {
    &program.modules[symbol.module].tree.items[symbol.item]
}

/// The comment lines that stand right above a declaration, without their marks.
fn documentation(program: &Program, symbol: &Symbol) -> String {
    const MOST_LINES: usize = 20;
    let start = declaration(program, symbol).span;
    let source = &program.sources[start.file];
    let above =
        (0..source.line_of(start.start)).rev().map(|line| source.text()[source.line(line)].trim());
    let comments =
        above.map_while(|line| line.strip_prefix('#').or(line.strip_prefix("//"))).map(str::trim);
    let mut lines: Vec<_> =
        comments.filter(|line| !line.starts_with("allow(")).take(MOST_LINES).collect();
    lines.reverse();
    lines.join("\n")
}

/// The declaration that is being typed at a place, and its tokens up to there. There are no tokens
/// inside a comment.
fn typed_so_far(program: &Program, offset: usize) -> Option<(Option<&Item>, Vec<Token>)> {
    let (tree, source) = (&program.main().tree, &program.sources[FileId::MAIN]);
    let started = tree.items.partition_point(|item| item.span.range().start < offset);
    let item = tree.items[..started].last();
    let line_start = source.line(source.line_of(offset as u32)).start;
    let start =
        if tree.is_list { line_start } else { item.map_or(0, |item| item.span.range().start) };
    let mut typed: Vec<_> = tokens(FileId::MAIN, source.text(), start..offset).collect();
    if typed.last().is_some_and(|token| token.kind == Kind::Comment) {
        return None;
    }
    typed.retain(|token| !matches!(token.kind, Kind::Comment | Kind::Newline));
    let typed = typed.rsplit(|token| token.kind == Kind::Semicolon).next().unwrap_or_default();
    Some((item.filter(|_| !typed.is_empty()), typed.to_vec()))
}
