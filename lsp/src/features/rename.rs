//! Renames a name wherever it is used, unless that would change some meaning.

use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::resolve::{Program, Symbol, SymbolKind};
use ltlc_compiler::source::Span;
use ltlc_compiler::syntax::token::{in_quotes, is_word, name_text};
use rustc_hash::FxHashSet;

use super::navigation::{
    Occurrence, Place, Referent, occurrence_at, occurrences, references, users,
};

/// The name at a place, if it can be renamed; or else why not.
pub fn renamable(program: &Program, offset: usize) -> Result<Occurrence, String> {
    let name = occurrence_at(program, offset).ok_or("there is no name here")?;
    let written = program.sources.text(name.span);
    let (full_name, is_the_worlds) = match &name.referent {
        Referent::Pattern(_) => return Err(format!("{} is built in", quote(written))),
        Referent::Parameter(_) | Referent::Field(_) => return Ok(name),
        Referent::Label(label) => (label.as_str(), program.world.is_some()),
        Referent::Symbol(id) => {
            let Symbol { name, body, .. } = &program.scope[*id];
            (&*name.text, body.is_none() && program.scope.is_world_label(&name.text))
        }
    };
    if is_the_worlds {
        Err(format!(
            "{} is a label of the world; give it another name with `atom`",
            quote(full_name)
        ))
    } else if full_name.contains('(') {
        Err(format!("{} is one of a family of labels", quote(full_name)))
    } else {
        Ok(name)
    }
}

/// The edits that rename what is at a place, in this program and in some others.
pub fn rename(
    program: &Program,
    offset: usize,
    new_name: &str,
    others: &[Program],
) -> Result<Vec<(Place, String)>, String> {
    let old = renamable(program, offset)?.referent;
    let new_name = new_name.trim();
    let new_name =
        new_name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(new_name);
    if new_name.is_empty() || new_name.contains(char::is_control) {
        return Err("a name is some text on one line".into());
    }
    if users(program, &old, others)
        .iter()
        .any(|(user, referent)| is_taken(user, referent, new_name))
    {
        return Err(format!("the name {} is already in use", quote(new_name)));
    }
    // Undeclared, a name that starts like an operator would be read as one.
    let looks_glued = matches!(old, Referent::Label(_)) && new_name.starts_with(['F', 'G', 'X']);
    let spelled =
        if is_word(new_name) && !looks_glued { new_name.to_owned() } else { in_quotes(new_name) };
    let edit = |(place, _): (Place, _)| {
        let text = set_apart(&spelled, &place);
        (place, text)
    };
    Ok(references(program, offset, others).into_iter().map(edit).collect())
}

/// A name for a place, with a space on each side where it would run into a word: `GF dock`.
fn set_apart(name: &str, place: &Place) -> String {
    let (text, bytes) = (place.source.text(), place.span.range());
    let gap = |touches: bool| if touches { " " } else { "" };
    let before = gap(text[..bytes.start].ends_with(char::is_alphanumeric));
    let after = gap(text[bytes.end..].starts_with(char::is_alphanumeric));
    format!("{before}{name}{after}")
}

/// Whether a new name for something would hide another thing, or be hidden by one.
fn is_taken(program: &Program, renamed: &Referent, new_name: &str) -> bool {
    let item_of = |span: Span| program.module(span.file)?.tree.item_at(span).map(|item| item.span);
    let own: Vec<_> = occurrences(program).filter(|name| name.referent == *renamed).collect();
    let own_items: FxHashSet<_> = own.iter().map(|name| item_of(name.span)).collect();
    // Specs have names of their own, which only matter to the rest where a formula uses them.
    let meets_values = !is_spec(program, renamed) || own.iter().any(|name| name.is_in_formula);
    let can_meet = |other: &Occurrence| match (renamed, &other.referent) {
        (Referent::Field(_), Referent::Field(_)) => true,
        (Referent::Field(_), _) | (_, Referent::Field(_)) => false,
        (Referent::Parameter(_), _) | (_, Referent::Parameter(_)) => {
            own_items.contains(&item_of(other.span))
        }
        (_, theirs) if is_spec(program, theirs) => is_spec(program, renamed) || other.is_in_formula,
        _ => meets_values,
    };
    let is_namesake = |other: &Occurrence| {
        let with_operators = Span { start: other.span.start - other.glued, ..other.span };
        [other.span, with_operators]
            .iter()
            .any(|&span| name_text(program.sources.text(span)) == new_name)
    };
    let hides_labels = matches!(renamed, Referent::Symbol(_)) && meets_values;
    hides_labels && program.scope.is_world_label(new_name)
        || occurrences(program)
            .any(|other| other.referent != *renamed && is_namesake(&other) && can_meet(&other))
}

fn is_spec(program: &Program, referent: &Referent) -> bool {
    matches!(*referent, Referent::Symbol(id) if program.scope[id].kind == SymbolKind::Spec)
}
