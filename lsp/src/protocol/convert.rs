//! The features' plain data as the protocol's types. Columns are in units of UTF-16.

use std::collections::HashMap;

use ltlc_compiler::analysis::Outcome;
use ltlc_compiler::diagnostic::{self, Code, Fix, Severity};
use ltlc_compiler::source::{FileId, Source, Span};
use tower_lsp_server::ls_types::*;

use super::documents::{Files, Snapshot};
use crate::features::completion::Completion;
use crate::features::highlight::Role;
use crate::features::navigation::{Place, mention_of};
use crate::features::outline::{Entry, Fold, Lens};
use crate::features::signature::Signature;

/// For each [`Role`], in its order, what it is called in highlighting, completion and outlines.
pub const ROLES: [(SemanticTokenType, CompletionItemKind, SymbolKind); 13] = [
    (SemanticTokenType::KEYWORD, CompletionItemKind::KEYWORD, SymbolKind::KEY),
    (SemanticTokenType::OPERATOR, CompletionItemKind::OPERATOR, SymbolKind::OPERATOR),
    (SemanticTokenType::VARIABLE, CompletionItemKind::VARIABLE, SymbolKind::VARIABLE),
    (SemanticTokenType::EVENT, CompletionItemKind::EVENT, SymbolKind::EVENT),
    (SemanticTokenType::ENUM_MEMBER, CompletionItemKind::ENUM_MEMBER, SymbolKind::ENUM_MEMBER),
    (SemanticTokenType::PROPERTY, CompletionItemKind::FIELD, SymbolKind::FIELD),
    (SemanticTokenType::FUNCTION, CompletionItemKind::FUNCTION, SymbolKind::FUNCTION),
    (SemanticTokenType::METHOD, CompletionItemKind::FUNCTION, SymbolKind::FUNCTION),
    (SemanticTokenType::PARAMETER, CompletionItemKind::VARIABLE, SymbolKind::VARIABLE),
    (SemanticTokenType::CLASS, CompletionItemKind::CLASS, SymbolKind::CLASS),
    (SemanticTokenType::NUMBER, CompletionItemKind::VALUE, SymbolKind::NUMBER),
    (SemanticTokenType::STRING, CompletionItemKind::MODULE, SymbolKind::STRING),
    (SemanticTokenType::COMMENT, CompletionItemKind::TEXT, SymbolKind::STRING),
];

pub fn offset(source: &Source, position: Position) -> usize {
    source.utf16_offset(position.line as usize, position.character as usize)
}

pub fn bytes(source: &Source, range: Range) -> std::ops::Range<usize> {
    let [start, end] = [range.start, range.end].map(|position| offset(source, position));
    start.min(end)..start.max(end)
}

pub fn range(source: &Source, span: Span) -> Range {
    let position = |offset| {
        let (line, column) = source.utf16_position(offset);
        Position::new(line as u32, column as u32)
    };
    Range::new(position(span.start), position(span.end))
}

pub fn location(files: &Files, source: &Source, span: Span) -> Option<Location> {
    Some(Location::new(files.uri(source.path())?, range(source, span)))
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
        let location = location(&snapshot.files, &program.sources[span.file], span)?;
        Some(DiagnosticRelatedInformation { location, message: message.clone() })
    });
    Diagnostic {
        range: range(&snapshot.buffer.source, span),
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

pub fn code_action(
    snapshot: &Snapshot,
    found: &diagnostic::Diagnostic,
    fix: &Fix,
    is_preferred: bool,
) -> CodeActionOrCommand {
    let edits = fix.edits.iter().map(|(span, text)| {
        (Place { source: snapshot.buffer.source.clone(), span: *span }, text.clone())
    });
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
    for (Place { source, span }, text) in edits {
        if let Some(Location { uri, range }) = location(files, &source, span) {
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
        kind: Some(ROLES[role as usize].1),
        detail: Some(detail),
        sort_text: Some(format!("{position:06}")),
        insert_text_format: snippet.is_some().then_some(InsertTextFormat::SNIPPET),
        text_edit: Some(TextEdit::new(replaced, snippet.unwrap_or_else(|| text.clone())).into()),
        label: text,
        ..CompletionItem::default()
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
        kind: ROLES[entry.role as usize].2,
        range: range(source, entry.span),
        selection_range: range(source, entry.name_span),
        tags: None,
        deprecated: None,
        children: None,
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
    let (uri, range) =
        (LSPAny::from(snapshot.buffer.uri.as_str()), range(&snapshot.buffer.source, span));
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
