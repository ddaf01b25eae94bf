//! The features' plain data as the protocol's types.

use std::collections::HashMap;

use ltlc_compiler::analysis::{Outcome, allowing};
use ltlc_compiler::diagnostic::{self, Code, Fix, Severity};
use ltlc_compiler::source::{FileId, Source, Span};
use tower_lsp_server::ls_types::*;

use super::files::Files;
use super::position::{bytes, range};
use super::snapshot::Snapshot;
use crate::features::completion::Completion;
use crate::features::highlight::Role;
use crate::features::navigation::{Place, mention_of};
use crate::features::outline::{Entry, Fold, Lens};
use crate::features::signature::Signature;

/// The kinds of token that the server declares. A token names its kind by its position here, so
/// they are in the order of [`Role`].
pub const TOKEN_TYPES: [SemanticTokenType; Role::Comment as usize + 1] = [
    SemanticTokenType::KEYWORD,
    SemanticTokenType::OPERATOR,
    SemanticTokenType::VARIABLE,
    SemanticTokenType::EVENT,
    SemanticTokenType::ENUM_MEMBER,
    SemanticTokenType::PROPERTY,
    SemanticTokenType::FUNCTION,
    SemanticTokenType::METHOD,
    SemanticTokenType::PARAMETER,
    SemanticTokenType::CLASS,
    SemanticTokenType::NUMBER,
    SemanticTokenType::STRING,
    SemanticTokenType::COMMENT,
];

pub fn location(files: &Files, Place { source, span }: &Place) -> Option<Location> {
    Some(Location::new(files.uri(source.path())?, range(source, *span)))
}

pub fn diagnostic(snapshot: &Snapshot, found: &diagnostic::Diagnostic) -> Diagnostic {
    let program = snapshot.program();
    let mut related: Vec<_> = found.labels.iter().map(|label| (label.span, &label.text)).collect();
    let (mut span, mut message) = (found.span, found.message.clone());
    if span.file != FileId::MAIN {
        related.insert(0, (span, &found.message));
        let name = program.sources[span.file].path().file_name().unwrap_or_default();
        (span, message) =
            (mention_of(program, span.file), format!("in {}: {message}", name.display()));
    }
    message.extend(found.notes.iter().map(|note| format!("\nnote: {note}")));
    message.extend(found.help.iter().map(|help| format!("\nhelp: {help}")));
    let related = related.into_iter().filter_map(|(span, message)| {
        let location = location(&snapshot.files, &Place::new(program, span))?;
        Some(DiagnosticRelatedInformation { location, message: message.clone() })
    });
    Diagnostic {
        range: snapshot.range(span),
        severity: Some(match found.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(found.code.name().into())),
        source: Some("ltlc".into()),
        message,
        related_information: Some(related.collect()),
        tags: matches!(found.code, Code::Unused | Code::NoEffect)
            .then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..Diagnostic::default()
    }
}

/// The quick fixes for the diagnostics that touch a range: first the cures, then the `allow`s.
pub fn code_actions(
    snapshot: &Snapshot,
    diagnostics: &[diagnostic::Diagnostic],
    asked: Range,
) -> CodeActionResponse {
    let asked = bytes(&snapshot.buffer.source, asked);
    let is_touched = |span: Span| {
        let Span { file, start, end } = span;
        file == FileId::MAIN && start as usize <= asked.end && asked.start <= end as usize
    };
    let (mut cures, mut allowances) = (Vec::new(), Vec::new());
    for found in diagnostics.iter().filter(|found| is_touched(found.span)) {
        let is_only_cure = found.fixes.len() == 1;
        cures.extend(found.fixes.iter().map(|fix| code_action(snapshot, found, fix, is_only_cure)));
        if let Some(fix) = allowing(snapshot.program(), found) {
            allowances.push(code_action(snapshot, found, &fix, false));
        }
    }
    cures.append(&mut allowances);
    cures
}

fn code_action(
    snapshot: &Snapshot,
    found: &diagnostic::Diagnostic,
    fix: &Fix,
    is_preferred: bool,
) -> CodeActionOrCommand {
    let place = |span| Place::new(snapshot.program(), span);
    let edits = fix.edits.iter().map(|(span, text)| (place(*span), text.clone()));
    CodeActionOrCommand::CodeAction(CodeAction {
        title: fix.title.clone(),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![diagnostic(snapshot, found)]),
        edit: Some(workspace_edit(&snapshot.files, edits)),
        is_preferred: Some(is_preferred),
        ..CodeAction::default()
    })
}

pub fn workspace_edit(
    files: &Files,
    edits: impl IntoIterator<Item = (Place, String)>,
) -> WorkspaceEdit {
    let mut changes = HashMap::<_, Vec<_>>::new();
    for (place, text) in edits {
        if let Some(Location { uri, range }) = location(files, &place) {
            changes.entry(uri).or_default().push(TextEdit::new(range, text));
        }
    }
    WorkspaceEdit::new(changes)
}

pub fn completion(
    completion: Completion,
    position: usize,
    replaced: Range,
    has_snippets: bool,
) -> CompletionItem {
    let Completion { text, role, detail, arguments } = completion;
    let escape = |text: &str| text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}");
    let holes: Vec<_> = (1..)
        .zip(&arguments)
        .map(|(number, name)| format!("${{{number}:{}}}", escape(name)))
        .collect();
    let snippet = (has_snippets && !holes.is_empty())
        .then(|| format!("{}({})", escape(&text), holes.join(", ")));
    CompletionItem {
        kind: Some(completion_kind(role)),
        detail: Some(detail),
        sort_text: Some(format!("{position:06}")),
        insert_text_format: snippet.is_some().then_some(InsertTextFormat::SNIPPET),
        text_edit: Some(TextEdit::new(replaced, snippet.unwrap_or_else(|| text.clone())).into()),
        label: text,
        ..CompletionItem::default()
    }
}

fn completion_kind(role: Role) -> CompletionItemKind {
    match role {
        Role::Keyword => CompletionItemKind::KEYWORD,
        Role::Operator => CompletionItemKind::OPERATOR,
        Role::Atom | Role::Parameter => CompletionItemKind::VARIABLE,
        Role::Input => CompletionItemKind::EVENT,
        Role::Label => CompletionItemKind::ENUM_MEMBER,
        Role::Def | Role::Pattern => CompletionItemKind::FUNCTION,
        Role::Spec => CompletionItemKind::CLASS,
        Role::Text => CompletionItemKind::MODULE,
        Role::Field | Role::Number | Role::Comment => CompletionItemKind::TEXT,
    }
}

pub fn signature(Signature { name, parameters, active, summary }: Signature) -> SignatureHelp {
    let units = |text: &str| text.encode_utf16().count() as u32;
    let mut start = units(&name) + 1;
    let parameter = |name: &String| {
        let label = ParameterLabel::LabelOffsets([start, start + units(name)]);
        start += units(name) + 2;
        ParameterInformation { label, documentation: None }
    };
    let signature = SignatureInformation {
        label: format!("{name}({})", parameters.join(", ")),
        documentation: Some(Documentation::String(summary)),
        parameters: Some(parameters.iter().map(parameter).collect()),
        active_parameter: None,
    };
    SignatureHelp {
        signatures: vec![signature],
        active_signature: Some(0),
        active_parameter: Some(active as u32),
    }
}

pub fn symbol(source: &Source, entry: Entry) -> DocumentSymbol {
    #[expect(deprecated, reason = "the field has no default")]
    DocumentSymbol {
        name: entry.name,
        detail: Some(entry.detail),
        kind: symbol_kind(entry.role),
        range: range(source, entry.span),
        selection_range: range(source, entry.name_span),
        tags: None,
        deprecated: None,
        children: None,
    }
}

fn symbol_kind(role: Role) -> SymbolKind {
    match role {
        Role::Input => SymbolKind::EVENT,
        Role::Def => SymbolKind::FUNCTION,
        Role::Spec => SymbolKind::CLASS,
        _ => SymbolKind::VARIABLE,
    }
}

pub fn semantic_tokens(source: &Source, words: Vec<(Span, Role)>) -> SemanticTokens {
    let mut last = Position::default();
    let token = |(span, role)| {
        let Range { start, end } = range(source, span);
        let Position { line, character } = std::mem::replace(&mut last, start);
        SemanticToken {
            delta_line: start.line - line,
            delta_start: start.character - if start.line == line { character } else { 0 },
            length: end.character - start.character,
            token_type: role as u32,
            token_modifiers_bitset: 0,
        }
    };
    SemanticTokens { result_id: None, data: words.into_iter().map(token).collect() }
}

pub fn fold(Fold { lines, is_comment }: Fold) -> FoldingRange {
    FoldingRange {
        start_line: *lines.start() as u32,
        end_line: *lines.end() as u32,
        kind: is_comment.then_some(FoldingRangeKind::Comment),
        ..FoldingRange::default()
    }
}

pub fn bracket_hint(source: &Source, (span, bracket): (Span, &str)) -> InlayHint {
    InlayHint {
        position: range(source, span).start,
        label: bracket.to_owned().into(),
        tooltip: Some("How ltlc groups this".to_owned().into()),
        kind: None,
        text_edits: None,
        padding_left: None,
        padding_right: None,
        data: None,
    }
}

/// The commands are the editor's to carry out: the server itself never runs anything.
pub fn lens(snapshot: &Snapshot, (span, lens): (Span, Lens)) -> CodeLens {
    let (uri, range) = (LSPAny::from(snapshot.buffer.uri.as_str()), snapshot.range(span));
    let (title, command, arguments) = match lens {
        Lens::Run(spec) => ("Run", "ltlc.run", Some(vec![uri, spec.into()])),
        Lens::ShowAutomaton => (
            "Show automaton",
            "ltlc.showAutomaton",
            Some(vec![uri, range.start.line.into(), range.start.character.into()]),
        ),
        Lens::Test(Outcome::Passed) => ("✓ Test passed", "", None),
        Lens::Test(Outcome::Failed) => ("✗ Test failed", "", None),
        Lens::Test(Outcome::Skipped) => ("Test too large to run", "", None),
    };
    CodeLens {
        range,
        command: Some(Command::new(title.into(), command.into(), arguments)),
        data: None,
    }
}
