//! Between a name and the ways to write it: bare, in quotes, in LaTeX or with indices.

use std::borrow::Cow;

use logos::Logos;

use super::{Kind, latex};

/// The name that a name token spells, without its quotes or its LaTeX.
pub fn name_text(token: &str) -> Cow<'_, str> {
    let mut inside = token.chars();
    match inside.next() {
        Some('\\') => latex::styled_text(token).into(),
        Some(quote @ ('"' | '“' | '„' | '”')) => {
            inside.next_back();
            if quote == '"' { unescape(inside.as_str()) } else { inside.as_str().into() }
        }
        _ => token.into(),
    }
}

/// Whether a name can be written without quotes.
pub fn is_word(name: &str) -> bool {
    let mut lexer = Kind::lexer(name);
    lexer.next() == Some(Ok(Kind::Name)) && lexer.slice() == name && !name.starts_with('\\')
}

/// A declared name as a formula spells it.
pub fn spell(name: &str) -> Cow<'_, str> {
    if is_word(without_indices(name)) { name.into() } else { in_quotes(name).into() }
}

/// The one name of a label however its integers are written: `room(0,2)`, for `room(0, 02)`.
pub fn with_indices<'a>(family: &str, indices: impl IntoIterator<Item = &'a str>) -> String {
    let plain = |index: &str| index.parse::<i64>().map_or_else(|_| index.into(), |n| n.to_string());
    format!("{family}({})", indices.into_iter().map(plain).collect::<Vec<_>>().join(","))
}

/// `room`, for `room(0,2)`; any other name as it is.
fn without_indices(name: &str) -> &str {
    let is_integer = |text: &str| text.parse::<i64>().is_ok_and(|n| n.to_string() == text);
    match name.strip_suffix(')').and_then(|call| call.split_once('(')) {
        Some((family, indices)) if indices.split(',').all(is_integer) => family,
        _ => name,
    }
}

/// A name in straight quotes.
pub fn in_quotes(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Only `\"` and `\\` are escapes, so that a Windows path can be written as it is.
fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    text.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\").into()
}
