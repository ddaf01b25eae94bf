//! Words that are operators in other logics or other tools, and what to say about each.

use ltlc_logic::operator::Prefix;

use crate::diagnostic::{Code, Diagnostic, quote};
use crate::source::Span;

/// For a word that is a constant elsewhere: what it means there, and how we write that.
pub fn constant(word: &str) -> Option<(&'static str, &'static str)> {
    match word {
        "tt" => Some(("Rabinizer reads this as true", "true")),
        "ff" => Some(("Rabinizer reads this as false", "false")),
        "last" | "LAST" => Some(("in tools for finite traces this is the last step", "!X true")),
        _ => None,
    }
}

/// The error for a word that stands before a formula, if it is an operator elsewhere.
pub fn prefix(word: &str, span: Span) -> Option<Diagnostic> {
    let after_quantifier = word.strip_prefix(['A', 'E']);
    match word {
        "O" => past(word, "once", span),
        "H" => past(word, "historically", span),
        "Y" | "Z" => past(word, "yesterday", span),
        "once" | "historically" | "yesterday" | "previously" => past(word, word, span),
        "f" | "g" | "x" | "gf" | "fg" => lower_case(word, span),
        "never" => instead(word, "G !", span),
        "LTLSPEC" => Diagnostic::new(Code::Syntax, span, "`LTLSPEC` is a keyword of NuSMV")
            .help("write the formula alone, or as `spec name = ...;`")
            .fix("Remove `LTLSPEC`", [(span, "")]),
        _ if after_quantifier?.chars().all(|c| Prefix::from_letter(c).is_some()) => {
            let message = format!("{} is CTL; LTL has no `A` or `E`", quote(word));
            Diagnostic::new(Code::Syntax, span, message)
                .here("this chooses among branching futures")
                .help("an LTL formula speaks of one run: leave out `A`; `E` has no counterpart")
        }
        _ => return None,
    }
    .into()
}

/// The error for a word that stands between two formulas, if it is an operator elsewhere.
pub(super) fn infix(word: &str, span: Span) -> Option<Diagnostic> {
    match word {
        "S" | "since" => past(word, "since", span),
        "T" => past(word, "triggered", span),
        "u" | "w" | "r" | "m" => lower_case(word, span),
        "release" => instead(word, "R", span),
        "unless" | "weak_until" => instead(word, "W", span),
        _ => return None,
    }
    .into()
}

fn past(word: &str, meaning: &str, span: Span) -> Diagnostic {
    let gloss = if word == meaning { String::new() } else { format!(", \"{meaning}\",") };
    let message = format!("`{word}`{gloss} speaks of the past, which this language lacks");
    Diagnostic::new(Code::Syntax, span, message)
        .here("this looks back in time")
        .help("say it forwards: \"`a` only once `b` has held\" is `!a W b`")
}

fn lower_case(word: &str, span: Span) -> Diagnostic {
    let capitals = word.to_uppercase();
    let message = format!("operators are capitals: did you mean `{capitals}`?");
    Diagnostic::new(Code::Syntax, span, message)
        .here("in lower case this is a name")
        .help(format!("write `{capitals}`"))
        .replace_with(&capitals)
}

fn instead(word: &str, operator: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::Syntax, span, format!("`{word}` is not an operator"))
        .here("this is read as a name")
        .help(format!("write `{operator}`"))
        .replace_with(operator)
}
