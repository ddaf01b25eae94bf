//! The errors about the form of a declaration. Those inside a formula are `repair`'s.

use lalrpop_util::ParseError;

use super::GrammarError;
use crate::diagnostic::{Code, Diagnostic, list, quote};
use crate::source::Span;
use crate::syntax::repair;
use crate::syntax::token::{Keyword, Kind, Token};

/// The error for a declaration that ends with this token.
pub(super) fn missing_semicolon(last: Span) -> Diagnostic {
    Diagnostic::new(Code::Syntax, last, "a `;` is missing after this declaration")
        .here("it seems to end here")
        .help("end every declaration with `;`")
        .fix("Add `;`", [(last.after(), ";")])
}

/// The error for tokens that start with no keyword.
pub(super) fn not_a_declaration(tokens: &[Token], text: &str) -> Diagnostic {
    /// A longer word is no slip for any keyword, and might be slow to compare.
    const LONGEST_SLIP: usize = 11;
    let first = tokens[0];
    if matches!(first.kind, Kind::Invalid | Kind::OpenQuote) {
        return repair::stray(first, text);
    }
    let written = &text[first.span.range()];
    let message = format!("{} does not start a declaration", quote(written));
    let error = Diagnostic::new(Code::Syntax, first.span, message);
    let keywords = Keyword::ALL.map(Keyword::word);
    let is_close = |word: &&str| {
        written.len() <= LONGEST_SLIP && strsim::osa_distance(&written.to_lowercase(), word) <= 1
    };
    match (keywords.into_iter().find(is_close), tokens.get(1).map(|token| token.kind)) {
        (_, Some(Kind::Equals)) => {
            error.help(format!("say what it is: {}", quote(&format!("spec {written} = ...;"))))
        }
        (Some(keyword), _) => error.help(format!("did you mean `{keyword}`?")),
        _ => error
            .note(format!("a declaration starts with {}", list(keywords.map(quote), "or")))
            .help(
                "name the formula, as in `spec task = F goal;`, or write one formula a line with \
                 no `;` or `=` in the file",
            ),
    }
}

/// The error for tokens that the grammar refused.
pub(super) fn refusal(error: GrammarError, tokens: &[Token], text: &str) -> Diagnostic {
    let found = |(start, kind, end)| Token { kind, span: Span { start, end, ..tokens[0].span } };
    let error = match error {
        ParseError::UnrecognizedToken { token, expected } => {
            unexpected(found(token), &expected, text)
        }
        ParseError::ExtraToken { token } => unexpected(found(token), &[], text),
        ParseError::UnrecognizedEof { .. } | ParseError::InvalidToken { .. } => {
            let last = tokens[tokens.len() - 1].span;
            Diagnostic::new(Code::Syntax, last, "this declaration is not complete")
                .here("more must follow this")
        }
    };
    match tokens[0].kind {
        _ if error.help.is_some() => error,
        Kind::Keyword(keyword) => error.help(format!("it has the form `{}`", keyword.example())),
        _ => error.help(
            "a comparison is between a field and a number, and needs a name: `atom high = x > 3;`",
        ),
    }
}

/// `expected` has the grammar's names for tokens: `word`, or `"("` with its quotes.
fn unexpected(found: Token, expected: &[String], text: &str) -> Diagnostic {
    if matches!(found.kind, Kind::Invalid | Kind::OpenQuote) {
        return repair::stray(found, text);
    }
    let written = &text[found.span.range()];
    let error = |message| Diagnostic::new(Code::Syntax, found.span, message);
    if expected.iter().any(|token| token == "word") && written.starts_with(char::is_alphabetic) {
        let message =
            format!("{} is reserved, so it cannot be a name as it stands", quote(written));
        return error(message)
            .here("this is read as an operator or a constant")
            .help("choose another name, or put it in double quotes wherever it is used");
    }
    let in_words = |token: &String| match token.as_str() {
        "word" => Some("a name".into()),
        "number" => Some("a number".into()),
        symbol => symbol.starts_with('"').then(|| quote(symbol.trim_matches('"'))),
    };
    let wanted = match list(expected.iter().filter_map(in_words), "or") {
        nothing if nothing.is_empty() => "`;`".into(),
        wanted => wanted,
    };
    error(format!("expected {wanted}, but found {}", quote(written)))
}
