//! The parameters of the call that is being typed.

use ltlc_compiler::resolve::{Program, patterns};
use ltlc_compiler::syntax::token::{Kind, name_text};

use super::{declaration, documentation, typed_so_far};

/// A definition or a pattern, and how far its call has come.
#[derive(Clone, Debug)]
pub struct Signature {
    /// What is called.
    pub name: String,
    /// Its parameters. The last is `...` if the one before may be repeated.
    pub parameters: Vec<String>,
    /// The position of the one that is being given.
    pub active: usize,
    /// What it is for, as plain text.
    pub summary: String,
}

/// The innermost call that is open at a place, and is of something with parameters.
pub fn signature(program: &Program, offset: usize) -> Option<Signature> {
    let (_, typed) = typed_so_far(program, offset)?;
    // For each open bracket, the token before it and the commas since.
    let mut open = Vec::new();
    for [before, token] in typed.array_windows() {
        match (token.kind, open.last_mut()) {
            (Kind::Open | Kind::OpenSquare, _) => open.push((before, 0)),
            (Kind::Close | Kind::CloseSquare, _) => _ = open.pop(),
            (Kind::Comma, Some((_, commas))) => *commas += 1,
            _ => {}
        }
    }
    let mut calls = open.into_iter().rev().filter(|(callee, _)| callee.kind.is_name());
    calls.find_map(|(callee, active)| {
        signature_of(program, &name_text(program.sources.text(callee.span)), active)
    })
}

fn signature_of(program: &Program, name: &str, active: usize) -> Option<Signature> {
    if let Some(symbol) = program.scope.value(name).map(|id| &program.scope[id]) {
        let parameters = declaration(program, symbol).parameters();
        return (symbol.arity > 0).then(|| Signature {
            name: name.into(),
            parameters: parameters.iter().map(|name| name.text.to_string()).collect(),
            active,
            summary: documentation(program, symbol),
        });
    }
    let pattern = patterns::find(name)?;
    let parameters: Vec<_> = pattern
        .parameters()
        .chain(pattern.is_variadic().then_some("..."))
        .map(String::from)
        .collect();
    let active = if pattern.is_variadic() { active.min(parameters.len() - 1) } else { active };
    Some(Signature { name: name.into(), parameters, active, summary: pattern.summary.into() })
}
