//! What each word of a file is, for colouring.

use ltlc_compiler::resolve::{Program, SymbolKind};
use ltlc_compiler::source::{FileId, Span};
use ltlc_compiler::syntax::ItemKind;
use ltlc_compiler::syntax::token::{Kind, tokens};
use rustc_hash::FxHashMap;

use super::navigation::{Referent, occurrences_in};

/// A kind of word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A word that starts a declaration, or `accepts`, `rejects` or `cycle`.
    Keyword,
    /// An operator or a constant, however it is spelled.
    Operator,
    /// An atom.
    Atom,
    /// An input.
    Input,
    /// A label that the source does not declare.
    Label,
    /// A numeric field.
    Field,
    /// A definition.
    Def,
    /// A built-in pattern.
    Pattern,
    /// A parameter.
    Parameter,
    /// A spec.
    Spec,
    /// A number.
    Number,
    /// The name of a world or a file.
    Text,
    /// A comment.
    Comment,
}

impl From<SymbolKind> for Role {
    fn from(kind: SymbolKind) -> Self {
        match kind {
            SymbolKind::Atom => Self::Atom,
            SymbolKind::Input => Self::Input,
            SymbolKind::Def => Self::Def,
            SymbolKind::Spec => Self::Spec,
        }
    }
}

/// The words of the main file that have a role, in order. None crosses a line or another.
pub fn highlight(program: &Program) -> Vec<(Span, Role)> {
    let (text, names) = (program.sources[FileId::MAIN].text(), name_roles(program));
    let mut words = Vec::new();
    for token in tokens(FileId::MAIN, text, 0..text.len()) {
        let (role, glued) = match token.kind {
            Kind::Name | Kind::Quoted if let Some(&known) = names.get(&token.span.start) => known,
            Kind::Name if &text[token.span.range()] == "cycle" => (Role::Keyword, 0),
            Kind::Prefix(_) | Kind::Infix(_) | Kind::Relation(_) | Kind::Constant(_) => {
                (Role::Operator, 0)
            }
            Kind::Number => (Role::Number, 0),
            Kind::Comment => (Role::Comment, 0),
            _ => continue,
        };
        let name = Span { start: token.span.start + glued, ..token.span };
        words.extend((glued > 0).then(|| (token.span.before().between(name), Role::Operator)));
        words.push((name, role));
    }
    words
}

/// By where its token starts, each name's role and the number of operators glued to it.
fn name_roles(program: &Program) -> FxHashMap<u32, (Role, u32)> {
    let module = program.main();
    let mut names = FxHashMap::default();
    for item in module.tree.items.iter().filter(|item| !matches!(item.kind, ItemKind::Error)) {
        names.extend((!module.tree.is_list).then_some((item.span.start, (Role::Keyword, 0))));
        match &item.kind {
            ItemKind::Env(name) | ItemKind::Import(name) => {
                _ = names.insert(name.span.start, (Role::Text, 0))
            }
            ItemKind::Test(test) => _ = names.insert(test.verdict.span.start, (Role::Keyword, 0)),
            _ => {}
        }
        for name in occurrences_in(program, module, item) {
            let role = match name.referent {
                Referent::Symbol(id) => program.scope[id].kind.into(),
                Referent::Parameter(_) => Role::Parameter,
                Referent::Label(_) => Role::Label,
                Referent::Field(_) => Role::Field,
                Referent::Pattern(_) => Role::Pattern,
            };
            names.insert(name.span.start - name.glued, (role, name.glued));
        }
    }
    names
}
