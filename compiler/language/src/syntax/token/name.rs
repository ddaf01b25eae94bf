//! From the ways to write a name, to the name: bare, in quotes, in LaTeX or with indices.

use std::borrow::Cow;

use super::latex;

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

/// The one name of a label however its integers are written: `room(0,2)`, for `room(0, 02)`.
pub fn with_indices<'a>(family: &str, indices: impl IntoIterator<Item = &'a str>) -> String {
    let plain = |index: &str| index.parse::<i64>().map_or_else(|_| index.into(), |n| n.to_string());
    format!("{family}({})", indices.into_iter().map(plain).collect::<Vec<_>>().join(","))
}

/// Only `\"` and `\\` are escapes, so that a Windows path can be written as it is.
fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    text.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\").into()
}
