//! The requests and notifications, each a few lines around one feature.
//!
//! Handlers run concurrently on one thread. So each makes its edit, or takes its snapshot, before
//! its first `await`, and leaves all work on a program to other threads.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use ltlc_compiler::budget::Budget;
use ltlc_compiler::resolve::Dialect;
use ltlc_compiler::source::{FileId, Span};
use ltlc_compiler::{drawing, format, translate};
use serde::Serialize;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use super::budgets::{CancelOnDrop, quick_budget};
use super::capabilities::capabilities;
use super::checking::keep_checked;
use super::documents::Documents;
use super::files::path_of;
use super::snapshot::Snapshot;
use super::{Disk, convert, position};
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

impl Editor {
    fn new(params: InitializeParams) -> Self {
        let workspace = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
        #[expect(deprecated, reason = "some editors give no folders")]
        let roots = workspace.chain(params.root_uri);
        let mut folders: Vec<_> = roots.map(|uri| path_of(&uri)).collect();
        folders.dedup();
        let abilities = params.capabilities.text_document;
        let snippets = abilities.and_then(|can| can.completion?.completion_item?.snippet_support);
        Self { folders, has_snippets: snippets == Some(true) }
    }
}

/// The answer to `ltlc/preview`.
#[derive(Serialize)]
pub struct Preview {
    spec: String,
    /// Null if the spec has an error.
    svg: Option<String>,
}

impl Backend {
    pub fn new(client: Client, disk: Disk, syntax: Dialect) -> Self {
        Self {
            client,
            documents: Arc::new(Mutex::new(Documents::new(disk, syntax))),
            editor: OnceLock::new(),
        }
    }

    /// The picture of the spec at a position.
    pub async fn preview(&self, params: TextDocumentPositionParams) -> Result<Option<Preview>> {
        let request = CancelOnDrop::default();
        let budget = request.bind(Budget::states(PREVIEW_STATES));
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
            answer(snapshot, position::offset(&snapshot.buffer.source, position))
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

impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        _ = self.editor.set(Editor::new(params));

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
        let budget = request.bind(quick_budget());
        self.at(params.text_document_position_params, move |snapshot, offset| {
            let hover::Hover { span, text } = hover::hover(snapshot.program(), offset, &budget)?;
            let contents =
                HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value: text });
            Some(Hover { contents, range: Some(snapshot.range(span)) })
        })
        .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let has_snippets = self.editor().has_snippets;
        self.at(params.text_document_position, move |snapshot, offset| {
            let (replaced, completions) = completion::complete(snapshot.program(), offset);
            let replaced = snapshot.range(replaced);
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
            convert::location(&snapshot.files, &place).map(Into::into)
        })
        .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let folders = self.folders_around(&params.text_document_position.text_document.uri);
        self.at(params.text_document_position, move |snapshot, offset| {
            let importers = snapshot.files.importers(&folders);
            let mut found = navigation::references(snapshot.program(), offset, &importers);
            found.retain(|(_, name)| params.context.include_declaration || !name.is_declaration);
            let location = |(place, _): &(_, _)| convert::location(&snapshot.files, place);
            Some(found.iter().filter_map(location).collect())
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
            let highlight = |span| DocumentHighlight { range: snapshot.range(span), kind: None };
            Some(here.map(highlight).collect())
        })
        .await
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        let answer = self.at(params, |snapshot, offset| {
            let name = rename::renamable(snapshot.program(), offset);
            Some(name.map(|name| PrepareRenameResponse::Range(snapshot.range(name.span))))
        });
        answer.await?.transpose().map_err(refusal)
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let folders = self.folders_around(&params.text_document_position.text_document.uri);
        let answer = self.at(params.text_document_position, move |snapshot, offset| {
            let importers = snapshot.files.importers(&folders);
            let edits = rename::rename(snapshot.program(), offset, &params.new_name, &importers);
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
            let words = highlight::highlight(snapshot.program());
            Some(convert::semantic_tokens(&snapshot.buffer.source, words).into())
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
            // The standard layout is in our own syntax, which this server would not read back.
            (snapshot.files.syntax == Dialect::Ltlc).then_some(())?;
            let (old, new) = (snapshot.buffer.source.text(), format::format(snapshot.program())?);
            let whole = snapshot.range(Span::new(FileId::MAIN, 0..old.len()));
            Some(if new == old { Vec::new() } else { vec![TextEdit::new(whole, new)] })
        })
        .await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.about(&params.text_document, move |snapshot| {
            let source = &snapshot.buffer.source;
            let in_view = Span::new(FileId::MAIN, position::bytes(source, params.range));
            let brackets = outline::implied_brackets(snapshot.program())
                .into_iter()
                .filter(|(span, _)| in_view.contains(*span));
            Some(brackets.map(|bracket| convert::bracket_hint(source, bracket)).collect())
        })
        .await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.about(&params.text_document, |snapshot| {
            let lenses = outline::lenses(snapshot.program()).into_iter();
            Some(lenses.map(|lens| convert::lens(snapshot, lens)).collect())
        })
        .await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let Some(snapshot) = self.documents().snapshot(&params.text_document.uri) else {
            return Ok(None);
        };
        let diagnostics = snapshot.diagnostics().await;
        in_background(move || Some(convert::code_actions(&snapshot, &diagnostics, params.range)))
            .await
    }
}
