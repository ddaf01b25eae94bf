//! Tells a file of declarations from a formula list, and cuts either into its items.

use std::ops::Range;

use super::token::{Keyword, Kind, Token, tokens};
use crate::source::{FileId, Span};

/// Whether a text has no `;` and no lone `=` outside comments and quotes.
pub(super) fn is_list(text: &str) -> bool {
    let is_declarative = |token: Token| matches!(token.kind, Kind::Semicolon | Kind::Equals);
    !text.contains([';', '=']) || !tokens(FileId::MAIN, text, 0..text.len()).any(is_declarative)
}

/// The number, from 1, and the bytes of each line of a text that holds more than a comment; or
/// `None` if the text is not a formula list.
pub fn formula_lines(text: &str) -> Option<Vec<(usize, Range<usize>)>> {
    let has_formula = |line: &Range<usize>| {
        tokens(FileId::MAIN, text, line.clone())
            .next()
            .is_some_and(|first| first.kind != Kind::Comment)
    };
    is_list(text).then(|| (1..).zip(lines(text)).filter(|(_, line)| has_formula(line)).collect())
}

/// The bytes of each line, without its ending.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let start_of = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
    text.lines()
        .flat_map(|line| line.split('\r'))
        .map(move |line| start_of(line)..start_of(line) + line.len())
}

/// The tokens that the grammar sees. Comments are set aside.
pub(super) fn significant(
    tokens: impl Iterator<Item = Token>,
    comments: &mut Vec<Span>,
) -> Vec<Token> {
    let keep = |token: &Token| {
        comments.extend((token.kind == Kind::Comment).then_some(token.span));
        !matches!(token.kind, Kind::Comment | Kind::Newline)
    };
    tokens.filter(keep).collect()
}

/// The number of tokens in the first declaration, its `;` included. If that is missing, the
/// declaration ends where the next one plainly starts.
pub(super) fn declaration_length(tokens: &[Token], text: &str) -> usize {
    let keyword = |token: &Token| Keyword::from_word(&text[token.span.range()]);
    // In a formula no name is followed by another operand, so such a word is a keyword.
    let starts_declaration = |at: usize| {
        let follows = tokens.get(at + 1).map(|next| next.kind);
        let is_declared_name = at == 1 && keyword(&tokens[0]).is_some();
        follows.is_some_and(|next| next.starts_operand() && next != Kind::Open)
            && !is_declared_name
            && keyword(&tokens[at]).is_some()
    };
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Semicolon => return at + 1,
            Kind::Name if at > 0 && starts_declaration(at) => return at,
            _ => {}
        }
    }
    tokens.len()
}
