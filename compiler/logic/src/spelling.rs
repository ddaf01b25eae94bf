//! How a name is written so that it reads back as that name.

use std::borrow::Cow;

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::operator::Reserved;

/// Whether a name can be written without quotes.
pub fn is_word(name: &str) -> bool {
    // Unicode calls `𝒰` a letter, but papers write it for "until".
    let is_start = |first| first == '_' || first != '𝒰' && is_xid_start(first);
    name.strip_prefix(is_start).is_some_and(|rest| rest.chars().all(is_xid_continue))
        && Reserved::find(name).is_none()
}

/// A declared name as a formula spells it.
pub fn spell(name: &str) -> Cow<'_, str> {
    if is_word(without_indices(name)) { name.into() } else { in_quotes(name).into() }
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
