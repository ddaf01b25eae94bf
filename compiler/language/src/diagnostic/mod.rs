//! What the compiler has to say about a source: one type for the terminal and the editor alike.

mod code;
mod json;
mod render;

pub use code::{Code, Severity};
pub use ltlc_logic::wording::{abridge, count, list, quote, quote_in_markdown};
pub use render::Renderer;

use crate::source::Span;

/// An error, a warning or a note about a place in a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The stable name of this kind of diagnostic.
    pub code: Code,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// Where.
    pub span: Span,
    /// Remarks on that place and on related ones.
    pub labels: Vec<Label>,
    /// Facts that have no place in the source.
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// The same, as changes to the text.
    pub fixes: Vec<Fix>,
}

/// A remark on a place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The place.
    pub span: Span,
    /// The remark.
    pub text: String,
}

/// A change to one file that puts a diagnostic right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What a menu calls it.
    pub title: String,
    /// Spans that do not overlap, in order, each with its new text.
    pub edits: Vec<(Span, String)>,
}

impl Diagnostic {
    /// A diagnostic with the usual severity of its code.
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: code.severity(),
            message: message.into(),
            span,
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            fixes: Vec::new(),
        }
    }

    /// Adds a remark on the diagnostic's own place.
    pub fn here(self, text: impl Into<String>) -> Self {
        let span = self.span;
        self.label(span, text)
    }

    /// Adds a remark on any place.
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    /// Adds a fact that has no place in the source.
    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    /// Says what to do.
    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.help = Some(text.into());
        self
    }

    /// Offers a change to the text.
    pub fn fix<T: Into<String>>(
        mut self,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = (Span, T)>,
    ) -> Self {
        let edits = edits.into_iter().map(|(span, text)| (span, text.into())).collect();
        self.fixes.push(Fix { title: title.into(), edits });
        self
    }

    /// Offers other text for the diagnostic's own place.
    pub(crate) fn replace_with(self, text: &str) -> Self {
        let span = self.span;
        self.fix(format!("Write {}", quote(text)), [(span, text)])
    }

    /// Whether this is an error.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl Fix {
    /// The text of the file with this fix made.
    pub fn apply(&self, text: &str) -> String {
        let (mut fixed, mut copied) = (String::with_capacity(text.len()), 0);
        for (span, replacement) in &self.edits {
            fixed.extend([&text[copied..span.start as usize], replacement]);
            copied = span.end as usize;
        }
        fixed += &text[copied..];
        fixed
    }
}
