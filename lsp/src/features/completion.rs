//! What could be typed at a place. This goes by tokens, as the text there seldom parses yet.

use ltlc_compiler::diagnostic::abridge;
use ltlc_compiler::resolve::{Program, SymbolKind, patterns};
use ltlc_compiler::source::Span;
use ltlc_compiler::syntax::Item;
use ltlc_compiler::syntax::token::{Keyword, Kind, Token, spell};
use ltlc_worlds::CATALOGUE;

use super::highlight::Role;
use super::{cursor, declaration, typed_so_far};

/// Something to type.
#[derive(Clone, Debug)]
pub struct Completion {
    /// The text.
    pub text: String,
    /// What it is.
    pub role: Role,
    /// A few words on it.
    pub detail: String,
    /// The names of the arguments that must follow it, if any.
    pub arguments: Vec<String>,
}

const OPERATORS: [(&str, &str); 10] = [
    ("F", "eventually"),
    ("G", "always"),
    ("X", "at the next step"),
    ("U", "until, which must come"),
    ("W", "until, which need not come"),
    ("R", "releases"),
    ("M", "releases, which must come"),
    ("xor", "one or the other"),
    ("true", "always holds"),
    ("false", "never holds"),
];

/// The completions at a place, and the text that one would replace.
pub fn complete(program: &Program, offset: usize) -> (Span, Vec<Completion>) {
    let Some((item, mut typed)) = typed_so_far(program, offset) else {
        return (cursor(offset), Vec::new());
    };

    let replaced = take_unfinished(program, &mut typed, offset);
    let keyword =
        typed.first().and_then(|first| Keyword::from_word(program.sources.text(first.span)));
    let is_past_equals = typed.iter().any(|token| token.kind == Kind::Equals);
    let last_brace =
        typed.iter().rfind(|token| matches!(token.kind, Kind::OpenCurly | Kind::CloseCurly));
    let is_in_step = last_brace.is_some_and(|brace| brace.kind == Kind::OpenCurly);
    let word = Completion::new;
    let keywords = || {
        Keyword::ALL.iter().map(|keyword| word(keyword.word(), Role::Keyword, keyword.example()))
    };
    let completions = match (keyword, typed.len()) {
        (_, 0) if program.main().tree.is_list => {
            keywords().chain(in_formula(program, item)).collect()
        }
        (_, 0) => keywords().collect(),
        (Some(Keyword::Env), 1) => CATALOGUE
            .names()
            .map(|name| word(&format!("\"{name}\""), Role::Text, "a built-in world"))
            .collect(),
        (Some(Keyword::Test), 1) => names(program, |kind| kind == SymbolKind::Spec).collect(),
        (Some(Keyword::Test), 2) => {
            ["accepts", "rejects"].map(|text| word(text, Role::Keyword, "")).into()
        }
        (Some(Keyword::Test), _) if !is_in_step => {
            vec![word("cycle", Role::Keyword, "the steps that repeat for ever")]
        }
        (Some(Keyword::Test | Keyword::Exclusive), _) => labels(program).collect(),
        (Some(Keyword::Atom | Keyword::Input), _) if is_past_equals => labels(program).collect(),
        (None | Some(Keyword::Assume), _) => in_formula(program, item).collect(),
        _ if is_past_equals => in_formula(program, item).collect(),
        _ => Vec::new(),
    };
    (replaced, completions)
}

/// Takes the word or the quote that is being typed off the tokens, and returns its place.
fn take_unfinished(program: &Program, typed: &mut Vec<Token>, offset: usize) -> Span {
    let mut word = cursor(offset);
    let is_wordy = |token: &Token| {
        token.kind == Kind::OpenQuote
            || program.sources.text(token.span).starts_with(|c: char| c.is_alphabetic() || c == '_')
    };
    // `GF` is two tokens, and may be the start of one name.
    while let Some(token) = typed.pop_if(|token| token.span.end == word.start && is_wordy(token)) {
        word = token.span.to(word);
    }
    // An editor closes a quote as soon as it is opened.
    let is_closed = program.sources.text(word).starts_with('"')
        && program.sources[word.file].text()[offset..].starts_with('"');
    Span { end: word.end + u32::from(is_closed), ..word }
}

fn in_formula<'a>(
    program: &'a Program,
    item: Option<&'a Item>,
) -> impl Iterator<Item = Completion> {
    let own = item
        .into_iter()
        .flat_map(Item::parameters)
        .map(|name| Completion::new(&spell(&name.text), Role::Parameter, "parameter"));
    let patterns = patterns::ALL
        .iter()
        .filter(|pattern| program.scope.value(pattern.name()).is_none())
        .map(|pattern| Completion {
            arguments: pattern.parameters().map(String::from).collect(),
            ..Completion::new(pattern.name(), Role::Pattern, pattern.summary)
        });
    let operators =
        OPERATORS.iter().map(|(text, meaning)| Completion::new(text, Role::Operator, meaning));
    own.chain(labels(program))
        .chain(names(program, |kind| kind == SymbolKind::Def))
        .chain(patterns)
        .chain(operators)
}

/// Atoms, inputs, and the labels of the world or of a formula list.
fn labels(program: &Program) -> impl Iterator<Item = Completion> {
    let is_list = program.main().tree.is_list;
    let undeclared = program.formulas.labels().filter(move |&label| {
        let name = program.formulas.name(label);
        program.scope.value(name).is_none() && (is_list || program.scope.is_world_label(name))
    });
    let undeclared = undeclared
        .map(|label| Completion::new(&program.formulas.spelling(label), Role::Label, "label"));
    names(program, |kind| matches!(kind, SymbolKind::Atom | SymbolKind::Input)).chain(undeclared)
}

fn names(program: &Program, is_wanted: fn(SymbolKind) -> bool) -> impl Iterator<Item = Completion> {
    program.scope.symbols().filter(move |(_, symbol)| is_wanted(symbol.kind)).map(|(_, symbol)| {
        let item = declaration(program, symbol);
        let detail = abridge(program.sources.text(item.span));
        Completion {
            arguments: item.parameters().iter().map(|name| name.text.to_string()).collect(),
            ..Completion::new(&spell(&symbol.name.text), symbol.kind.into(), &detail)
        }
    })
}

impl Completion {
    fn new(text: &str, role: Role, detail: &str) -> Self {
        Self { text: text.into(), role, detail: detail.into(), arguments: Vec::new() }
    }
}
