//! Words such as `GFa`, which are operators and a name unless they are declared.

use ltlc_logic::operator::Prefix;

/// How many capitals of an undeclared word are operators, as in `GFa` and `XXp12`.
pub(crate) fn glued_operators(word: &str) -> Option<usize> {
    let operators = leading_operators(word);
    let rest = word[operators..].strip_prefix(|c: char| c.is_ascii_lowercase())?;
    (operators > 0 && rest.bytes().all(|b| b.is_ascii_digit())).then_some(operators)
}

/// How many capitals at the start of a word could be operators. In `G1`, none can.
pub(crate) fn leading_operators(word: &str) -> usize {
    let capitals = word.chars().take_while(|&c| Prefix::from_letter(c).is_some()).count();
    let is_numbered = word[capitals..].starts_with(|c: char| c.is_ascii_digit());
    capitals.saturating_sub(is_numbered.into())
}
