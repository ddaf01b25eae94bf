//! The errors for names that stand for nothing, with the likeliest way out.

use super::{Scope, patterns};
use crate::diagnostic::{Code, Diagnostic, abridge, list, quote};
use crate::source::Span;
use crate::syntax::token::{glued_operators, in_quotes, is_word, leading_operators, spell};
use crate::syntax::{Name, foreign};

/// The candidate that a word is most likely a slip for, if any is near enough.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // These bounds keep a file of a thousand errors and a million names quick.
    const LONGEST: usize = 64;
    const MOST_CANDIDATES: usize = 2_000;
    if word.len() > LONGEST {
        return None;
    }
    let word = word.to_lowercase();
    let reach = word.chars().count() / 3;
    (candidates.into_iter().take(MOST_CANDIDATES))
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= reach)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= reach)
        .min()
        .map(|(_, candidate)| candidate)
}

pub(super) fn unknown_name<'a>(
    name: &Name,
    is_call: bool,
    parameters: impl Iterator<Item = &'a str>,
    scope: &'a Scope,
) -> Diagnostic {
    let word = &*name.text;
    if is_call && let Some(error) = foreign::prefix(word, name.span) {
        return error;
    }
    let unknown = |word| {
        Diagnostic::new(Code::UnknownName, name.span, format!("{} is not declared", quote(word)))
    };
    if let Some(pattern) = patterns::find(word) {
        return unknown(word)
            .note(format!("there is a pattern `{}`", pattern.signature))
            .help(format!("give the pattern its arguments, or declare the name: `atom {word};`"));
    }
    let close = if is_call {
        let patterns = patterns::ALL.iter().map(|pattern| pattern.name());
        closest(word, patterns.chain(scope.families()).chain(scope.names()))
    } else {
        closest(word, parameters.chain(scope.names()))
    };
    let glued = glued_operators(word).filter(|_| !name.is_quoted && !is_call);
    match close {
        Some(close) => did_you_mean(unknown(word), close),
        None if !name.is_quoted && glued.is_none() && leading_operators(word) > 0 => {
            ambiguous(name, is_call, scope)
        }
        None if is_call => unknown(word).help(format!(
            "define it with `def {}(a) = ...;`; the arguments of a label are integers",
            abridge(&spell(word))
        )),
        None => {
            let word = &word[glued.unwrap_or(0)..];
            let declare = format!("declare it with `atom {};`", abridge(&spell(word)));
            match some_of(scope.world_labels()) {
                Some(labels) => unknown(word)
                    .help(format!("use one of the world's labels ({labels}), or {declare}")),
                None => unknown(word).help(format!("{declare}, or name a world with `env`")),
            }
        }
    }
}

/// The error for `room(9,9)`, where there are other rooms.
pub(super) fn unknown_member(label: &str, family: &str, span: Span, scope: &Scope) -> Diagnostic {
    let is_member =
        |name: &&str| name.strip_prefix(family).is_some_and(|rest| rest.starts_with('('));
    let members = some_of(scope.names().filter(is_member)).unwrap_or_else(|| quote(family));
    Diagnostic::new(Code::UnknownName, span, format!("there is no label {}", quote(label)))
        .help(format!("use one of {members}"))
}

pub(super) fn unknown_spec(name: &Name, scope: &Scope) -> Diagnostic {
    let message = format!("there is no spec called {}", quote(&name.text));
    let error = Diagnostic::new(Code::UnknownName, name.span, message);
    match closest(&name.text, scope.spec_names()) {
        Some(close) => did_you_mean(error, close),
        None => error.help("a test names the spec that it is about"),
    }
}

pub(super) fn unknown_field<'a>(name: &Name, fields: impl Iterator<Item = &'a str>) -> Diagnostic {
    let message = format!("no atom or input tests a field called {}", quote(&name.text));
    Diagnostic::new(Code::UnknownName, name.span, message).help(match closest(&name.text, fields) {
        Some(close) => format!("did you mean {}?", quote(close)),
        None => "a label that holds is listed by its name alone".into(),
    })
}

fn did_you_mean(error: Diagnostic, name: &str) -> Diagnostic {
    error.help(format!("did you mean {}?", quote(name))).replace_with(&spell(name))
}

/// The error for `Goal` or `Fack`.
fn ambiguous(name: &Name, is_call: bool, scope: &Scope) -> Diagnostic {
    let (operators, rest) = name.text.split_at(leading_operators(&name.text));
    let spaced: String = operators.chars().flat_map(|c| [c, ' ']).chain(rest.chars()).collect();
    let quoted = in_quotes(&name.text);
    let message =
        format!("{} could be {} or the name {}", quote(&name.text), quote(&spaced), quote(&quoted));
    let error = Diagnostic::new(Code::UnknownName, name.span, message)
        .here("is this an operator and a name, or one name?");
    let error = if is_word(rest) { error.replace_with(&spaced) } else { error };
    if scope.is_open && !is_call {
        error.replace_with(&quoted).help("put a space after the operator, or the name in quotes")
    } else {
        error.help("put a space after the operator, or declare the name")
    }
}

/// The first few names and the last, unless there are none.
fn some_of<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    const MOST_SORTED: usize = 10_000;
    let mut names: Vec<_> = names.take(MOST_SORTED).collect();
    names.sort_unstable();
    match names[..] {
        [] => None,
        [a, b, c, _, _, _, _, _, .., last] => {
            Some(format!("{}, {}, {}, … {}", quote(a), quote(b), quote(c), quote(last)))
        }
        _ => Some(list(names.into_iter().map(quote), "or")),
    }
}
