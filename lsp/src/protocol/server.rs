//! The requests and notifications, each a few lines around one feature.
//!
//! Handlers run concurrently on one thread. So each makes its edit, or takes its snapshot, before
//! its first `await`, and leaves all work on a program to other threads.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use ltlc_compiler::analysis::allowing;
use ltlc_compiler::budget::Budget;
use ltlc_compiler::source::{FileId, Span};
use ltlc_compiler::{drawing, format, translate};
use serde::Serialize;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use super::checking::{keep_checked, quick_budget};
use super::documents::{Documents, Snapshot, path_of};
use super::{Disk, convert};
use crate::features::{self, completion, highlight, hover, navigation, outline, rename, signature};

/// How often the files that open sources use are looked at, as not every editor reports changes.
const DISK_INTERVAL: Duration = Duration::from_millis(500);
/// The most states that are explored for a preview.
const PREVIEW_STATES: usize = 10_000;

pub struct Backend {
    client: Client,
    documents: Arc<Mutex<Documents>>,
    editor: OnceLock<Editor>,
}

/// What the editor said of itself.
#[derive(Default)]
struct Editor {
    folders: Vec<PathBuf>,
    has_snippets: bool,
}

/// The answer to `ltlc/preview`.
#[derive(Serialize)]
pub struct Preview {
    spec: String,
    /// Null if the spec has an error.
    svg: Option<String>,
}

/// Sets a flag when the request that holds it is answered or cancelled.
#[derive(Default)]
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Backend {
    pub fn new(client: Client, disk: Disk) -> Self {
        Self {
            client,
            documents: Arc::new(Mutex::new(Documents::new(disk))),
            editor: OnceLock::new(),
        }
    }

    /// The picture of the spec at a position.
    pub async fn preview(&self, params: TextDocumentPositionParams) -> Result<Option<Preview>> {
        let request = CancelOnDrop::default();
        let budget = Budget::states(PREVIEW_STATES).cancelled_by(request.0.clone());
        self.at(params, |snapshot, offset| {
            let (name, spec) = features::spec_near(snapshot.program(), offset)?;
            let options = translate::Options { budget, ..Default::default() };
            Some(Preview {
                spec: name.into(),
                svg: spec.map(|spec| drawing::spec(snapshot.program(), spec, &options).svg),
            })
        })
        .await
    }

    fn documents(&self) -> MutexGuard<'_, Documents> {
        lock(&self.documents)
    }

    fn editor(&self) -> &Editor {
        self.editor.get_or_init(Editor::default)
    }

    /// Where to look for the files that import a document.
    fn folders_around(&self, uri: &Uri) -> Vec<PathBuf> {
        let (path, folders) = (path_of(uri), &self.editor().folders);
        let own = path.parent().filter(|own| !folders.iter().any(|folder| own.starts_with(folder)));
        folders.iter().cloned().chain(own.map(PathBuf::from)).collect()
    }

    /// Answers a question about a document, if it is an open source.
    async fn about<T: Send + 'static>(
        &self,
        document: &TextDocumentIdentifier,
        answer: impl FnOnce(&Snapshot) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(snapshot) = self.documents().snapshot(&document.uri) else { return Ok(None) };
        in_background(move || answer(&snapshot)).await
    }

    /// Answers a question about a position.
    async fn at<T: Send + 'static>(
        &self,
        TextDocumentPositionParams { text_document, position }: TextDocumentPositionParams,
        answer: impl FnOnce(&Snapshot, usize) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.about(&text_document, move |snapshot| {
            answer(snapshot, convert::offset(&snapshot.buffer.source, position))
        })
        .await
    }
}

fn lock(documents: &Mutex<Documents>) -> MutexGuard<'_, Documents> {
    documents.lock().expect("a panic on the protocol's thread ends the server")
}

async fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::internal_error())
}

fn refusal(reason: String) -> Error {
    const REQUEST_FAILED: i64 = -32803;
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: reason.into(), data: None }
}

fn capabilities() -> ServerCapabilities {
    let characters = |all: &str| Some(all.chars().map(String::from).collect());
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let highlighting = SemanticTokensOptions {
        legend: SemanticTokensLegend {
            token_types: convert::ROLES.map(|role| role.0).into(),
            token_modifiers: Vec::new(),
        },
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: characters("\"{"),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: characters("(,"),
            ..Default::default()
        }),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        document_symbol_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(highlighting.into()),
        folding_range_provider: Some(true.into()),
        document_formatting_provider: Some(OneOf::Left(true)),
        inlay_hint_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(true.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        ..Default::default()
    }
}

impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        #[expect(deprecated, reason = "some editors give no folders")]
        let roots = params
            .workspace_folders
            .into_iter()
            .flatten()
            .map(|folder| folder.uri)
            .chain(params.root_uri);
        let mut folders: Vec<_> = roots.map(|uri| path_of(&uri)).collect();
        folders.dedup();
        let snippets = params
            .capabilities
            .text_document
            .and_then(|can| can.completion?.completion_item?.snippet_support);
        _ = self.editor.set(Editor { folders, has_snippets: snippets == Some(true) });

        let documents = self.documents.clone();
        tokio::spawn(async move {
            loop {
                tokio::time::sleep(DISK_INTERVAL).await;
                lock(&documents).catch_up_with_disk();
            }
        });
        let server_info = Some(ServerInfo {
            name: "ltlc".into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        });
        Ok(InitializeResult { capabilities: capabilities(), server_info, ..Default::default() })
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        if let Some(snapshots) = self.documents().open(params.text_document) {
            tokio::spawn(keep_checked(self.client.clone(), snapshots));
        }
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        self.documents().change(&uri, version, params.content_changes);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.documents().close(&params.text_document.uri);
        self.client.publish_diagnostics(params.text_document.uri, Vec::new(), None).await;
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.documents().catch_up_with_disk();
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.documents().catch_up_with_disk();
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let request = CancelOnDrop::default();
        let budget = quick_budget().cancelled_by(request.0.clone());
        self.at(params.text_document_position_params, move |snapshot, offset| {
            let hover::Hover { span, text } = hover::hover(snapshot.program(), offset, &budget)?;
            let contents =
                HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value: text });
            Some(Hover { contents, range: Some(convert::range(&snapshot.buffer.source, span)) })
        })
        .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let has_snippets = self.editor().has_snippets;
        self.at(params.text_document_position, move |snapshot, offset| {
            let (replaced, completions) = completion::complete(snapshot.program(), offset);
            let replaced = convert::range(&snapshot.buffer.source, replaced);
            let item = |(position, completion)| {
                convert::completion(completion, position, replaced, has_snippets)
            };
            Some(CompletionResponse::Array(completions.into_iter().enumerate().map(item).collect()))
        })
        .await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.at(params.text_document_position_params, |snapshot, offset| {
            signature::signature(snapshot.program(), offset).map(convert::signature)
        })
        .await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.at(params.text_document_position_params, |snapshot, offset| {
            let place = navigation::definition(snapshot.program(), offset)?;
            convert::location(&snapshot.files, &place.source, place.span).map(Into::into)
        })
        .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let folders = self.folders_around(&params.text_document_position.text_document.uri);
        self.at(params.text_document_position, move |snapshot, offset| {
            let found = navigation::references(
                snapshot.program(),
                offset,
                &snapshot.files.importers(&folders),
            );
            let wanted = found
                .iter()
                .filter(|(_, name)| params.context.include_declaration || !name.is_declaration);
            Some(
                wanted
                    .filter_map(|(place, _)| {
                        convert::location(&snapshot.files, &place.source, place.span)
                    })
                    .collect(),
            )
        })
        .await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        self.at(params.text_document_position_params, |snapshot, offset| {
            let found = navigation::references(snapshot.program(), offset, &[]).into_iter();
            let here = found.map(|(_, name)| name.span).filter(|span| span.file == FileId::MAIN);
            Some(
                here.map(|span| DocumentHighlight {
                    range: convert::range(&snapshot.buffer.source, span),
                    kind: None,
                })
                .collect(),
            )
        })
        .await
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        let answer = self.at(params, |snapshot, offset| {
            let name = rename::renamable(snapshot.program(), offset);
            Some(name.map(|name| {
                PrepareRenameResponse::Range(convert::range(&snapshot.buffer.source, name.span))
            }))
        });
        answer.await?.transpose().map_err(refusal)
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let folders = self.folders_around(&params.text_document_position.text_document.uri);
        let answer = self.at(params.text_document_position, move |snapshot, offset| {
            let edits = rename::rename(
                snapshot.program(),
                offset,
                &params.new_name,
                &snapshot.files.importers(&folders),
            );
            Some(edits.map(|edits| convert::workspace_edit(&snapshot.files, edits)))
        });
        answer.await?.transpose().map_err(refusal)
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.about(&params.text_document, |snapshot| {
            let entries = outline::symbols(snapshot.program()).into_iter();
            Some(DocumentSymbolResponse::Nested(
                entries.map(|entry| convert::symbol(&snapshot.buffer.source, entry)).collect(),
            ))
        })
        .await
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.about(&params.text_document, |snapshot| {
            Some(
                convert::semantic_tokens(
                    &snapshot.buffer.source,
                    highlight::highlight(snapshot.program()),
                )
                .into(),
            )
        })
        .await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.about(&params.text_document, |snapshot| {
            Some(outline::folds(snapshot.program()).into_iter().map(convert::fold).collect())
        })
        .await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.about(&params.text_document, |snapshot| {
            let (source, formatted) =
                (&snapshot.buffer.source, format::format(snapshot.program())?);
            let whole = convert::range(source, Span::new(FileId::MAIN, 0..source.text().len()));
            Some(Vec::from_iter(
                (formatted != source.text()).then(|| TextEdit::new(whole, formatted)),
            ))
        })
        .await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.about(&params.text_document, move |snapshot| {
            let source = &snapshot.buffer.source;
            let in_view = Span::new(FileId::MAIN, convert::bytes(source, params.range));
            let brackets = outline::implied_brackets(snapshot.program())
                .into_iter()
                .filter(|(span, _)| in_view.contains(*span));
            Some(brackets.map(|bracket| convert::bracket_hint(source, bracket)).collect())
        })
        .await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.about(&params.text_document, |snapshot| {
            Some(
                outline::lenses(snapshot.program())
                    .into_iter()
                    .map(|lens| convert::lens(snapshot, lens))
                    .collect(),
            )
        })
        .await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let Some(snapshot) = self.documents().snapshot(&params.text_document.uri) else {
            return Ok(None);
        };
        let diagnostics = snapshot.diagnostics().await;
        in_background(move || {
            let asked = convert::bytes(&snapshot.buffer.source, params.range);
            let is_touched = |span: Span| {
                span.file == FileId::MAIN
                    && span.range().start <= asked.end
                    && asked.start <= span.range().end
            };
            let (mut cures, mut allowances) = (Vec::new(), Vec::new());
            for found in diagnostics.iter().filter(|found| is_touched(found.span)) {
                cures.extend(found.fixes.iter().map(|fix| {
                    convert::code_action(&snapshot, found, fix, found.fixes.len() == 1)
                }));
                allowances.extend(
                    allowing(snapshot.program(), found)
                        .map(|fix| convert::code_action(&snapshot, found, &fix, false)),
                );
            }
            Some([cures, allowances].concat())
        })
        .await
    }
}
