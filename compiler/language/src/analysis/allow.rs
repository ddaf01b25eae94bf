//! Comments that allow a finding in place: `# allow(code, ...)` and `# allow-file(code, ...)`.
//!
//! `allow` is for the declaration that it is in or that ends on its line, or else for the next one.

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, Fix, quote};
use crate::limits;
use crate::resolve::{Program, closest};
use crate::source::{FileId, Source, Span};
use crate::syntax::{Item, Tree};

/// Removes the diagnostics that are allowed, and reports the codes that cannot be.
pub(super) fn apply(program: &Program, diagnostics: &mut Vec<Diagnostic>) {
    let (tree, source) = (&program.main().tree, &program.sources[FileId::MAIN]);
    // Each code with the declaration that allows it, or `None` for the whole file.
    let mut allowed = FxHashSet::default();
    let mut unknown = Vec::new();
    for &comment in &tree.comments {
        let Some((is_for_file, codes)) = directive(source.text(), comment) else { continue };
        let scope = owner(tree, source, comment).map_or(comment, |item| item.span);
        for (name, span) in codes {
            match Code::from_name(name).filter(|code| code.can_be_allowed()) {
                Some(code) => _ = allowed.insert((code, (!is_for_file).then_some(scope))),
                None => unknown.push((name, span)),
            }
        }
    }
    diagnostics.extend(
        unknown.into_iter().take(limits::ERRORS).map(|(name, span)| unknown_code(name, span)),
    );
    diagnostics.retain(|Diagnostic { code, span, .. }| {
        let scope = tree.item_at(*span).map(|item| item.span);
        !allowed.contains(&(*code, None)) && !allowed.contains(&(*code, scope))
    });
}

/// The fix that allows a diagnostic of the main file in place, if it can be allowed.
pub fn allowing(program: &Program, diagnostic: &Diagnostic) -> Option<Fix> {
    let item = program
        .main()
        .tree
        .item_at(diagnostic.span)
        .filter(|_| diagnostic.code.can_be_allowed())?;
    let source = &program.sources[FileId::MAIN];
    let starts_line = source.position(item.span.start).1 == 1;
    let comment = format!("{}# allow({})\n", if starts_line { "" } else { "\n" }, diagnostic.code);
    Some(Fix {
        title: format!("Allow `{}` here", diagnostic.code),
        edits: vec![(item.span.before(), comment)],
    })
}

/// Whether a comment is for the whole file, and its codes with their places.
fn directive(text: &str, comment: Span) -> Option<(bool, impl Iterator<Item = (&str, Span)>)> {
    let (word, rest) = text[comment.range()].trim_start_matches(['#', '/']).split_once('(')?;
    let is_for_file = match word.trim_start() {
        "allow" => false,
        "allow-file" => true,
        _ => return None,
    };
    let codes = rest.split_once(')')?.0.split(',').map(str::trim).map(move |code| {
        let start = code.as_ptr().addr() - text.as_ptr().addr();
        (code, Span::new(comment.file, start..start + code.len()))
    });
    Some((is_for_file, codes))
}

fn owner<'a>(tree: &'a Tree, source: &Source, comment: Span) -> Option<&'a Item> {
    let (before, after) =
        tree.items.split_at(tree.items.partition_point(|item| item.span.start < comment.start));
    let reaches = |item: &&Item| source.line_of(item.span.end) >= source.line_of(comment.start);
    before.last().filter(reaches).or(after.first())
}

fn unknown_code(name: &str, span: Span) -> Diagnostic {
    let allowable = Code::ALL.iter().filter(|code| code.can_be_allowed()).map(|code| code.name());
    let warning = Diagnostic::new(
        Code::UnknownCode,
        span,
        format!("{} is not a finding that can be allowed", quote(name)),
    );
    match closest(name, allowable) {
        Some(close) => warning.help(format!("did you mean `{close}`?")).replace_with(close),
        None => {
            warning.help("use the code in the heading of a warning or a note, such as `no-effect`")
        }
    }
}
