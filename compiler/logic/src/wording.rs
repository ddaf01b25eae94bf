//! The small parts that messages are put together from.

/// A user's text as a message shows it: in backticks, on one line, and cut short if it is long.
pub fn quote(text: &str) -> String {
    format!("`{}`", abridge(text))
}

/// The same for Markdown, where a backtick of the user's would end the quotation.
pub fn quote_in_markdown(text: &str) -> String {
    format!("`{}`", abridge(text).replace('`', "'"))
}

/// A user's text on one line, cut short if it is long.
pub fn abridge(text: &str) -> String {
    const LONGEST: usize = 60;
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let spaced =
        words.filter(|word| !word.is_empty()).flat_map(|word| " ".chars().chain(word.chars()));
    let mut characters = spaced.skip(1);
    let mut shown: String = characters.by_ref().take(LONGEST).collect();
    shown.extend(characters.next().map(|_| '…'));
    shown
}

/// Items as a sentence lists them: "a, b and c".
pub fn list(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<_> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        only => only.unwrap_or_default(),
    }
}

/// A count and its noun: "1 error", "2 errors".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
