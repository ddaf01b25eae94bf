//! A file's tokens as they will be written: their spelling, their spaces and their comments.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::WIDTH;
use crate::resolve::Module;
use crate::source::{FileId, Source};
use crate::syntax::Prefix;
use crate::syntax::token::{Kind, in_quotes, name_text, spell, tokens};

/// A token as it will be written.
pub(super) struct Word<'a> {
    pub text: Cow<'a, str>,
    pub kind: Kind,
    pub start: u32,
    pub follows_space: bool,
    pub follows_blank_line: bool,
    pub comments: Vec<Comment<'a>>,
    /// The column at which it would end if the whole file were one line. A comment counts as a
    /// full line, so that whatever holds one is broken.
    pub reach: usize,
}

pub(super) struct Comment<'a> {
    pub text: &'a str,
    pub starts_line: bool,
    pub follows_blank_line: bool,
}

/// The words of a file, each with the comments before it, and the comments after the last.
pub(super) fn words<'a>(source: &'a Source, module: &Module) -> (Vec<Word<'a>>, Vec<Comment<'a>>) {
    let glued = glued_operators(module);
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
                let glued = glued.get(&token.span.start).copied().unwrap_or(0);
                let text = spelling(kind, written, glued, in_bounds);
                // A line breaks before an operator, so the comments after one go before it.
                if let Some(Word { kind: Kind::Infix(_), comments: earlier, .. }) = words.last_mut()
                {
                    earlier.append(&mut comments);
                }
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
    measure(&mut words);
    (words, comments)
}

/// By where it starts, how many operators are glued to each name that has any.
fn glued_operators(module: &Module) -> FxHashMap<u32, usize> {
    let exprs = module.tree.items.iter().flat_map(|item| module.tree.exprs_of(item));
    let names = exprs.filter_map(|(id, expr)| Some((expr.span.start, module.binding(id)?.glued)));
    names.filter(|&(_, glued)| glued > 0).map(|(start, glued)| (start, glued as usize)).collect()
}

/// Sets each word's `reach`.
fn measure(words: &mut [Word]) {
    let mut reach = 0;
    for word in words {
        reach += word.comments.len() * WIDTH;
        reach += usize::from(word.follows_space) + word.text.chars().count();
        word.reach = reach;
    }
}

fn spelling(kind: Kind, written: &str, glued: usize, in_bounds: bool) -> Cow<'_, str> {
    match kind {
        Kind::Prefix(operator) => operator.symbol().into(),
        Kind::Infix(operator) => operator.symbol().into(),
        Kind::Relation(relation) => relation.symbol().into(),
        Kind::Constant(value) => value.to_string().into(),
        Kind::Range => if in_bounds { "," } else { "=" }.into(),
        Kind::Quoted if !written.starts_with('"') => in_quotes(&name_text(written)).into(),
        Kind::Name => {
            let name = name_text(written);
            // A bound is one token, so it would not parse if it were taken apart.
            let (operators, rest) = name.split_at(if in_bounds { 0 } else { glued });
            let spaced = operators.chars().flat_map(|operator| [operator, ' ']);
            spaced.chain(spell(rest).chars()).collect()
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
