//! A diagnostic for programs to read.

use serde_json::{Value, json};

use super::Diagnostic;
use crate::source::Sources;

impl Diagnostic {
    /// The diagnostic as `ltlc check --json` prints it.
    pub fn to_json(&self, sources: &Sources) -> Value {
        let source = &sources[self.span.file];
        let (line, column) = source.position(self.span.start);
        let (end_line, end_column) = source.position(self.span.end);
        let related = self.labels.iter().map(|label| {
            let source = &sources[label.span.file];
            let (line, column) = source.position(label.span.start);
            let file = source.path().to_string_lossy();
            json!({ "file": file, "line": line, "column": column, "message": label.text })
        });
        json!({
            "file": source.path().to_string_lossy(),
            "line": line,
            "column": column,
            "end_line": end_line,
            "end_column": end_column,
            "severity": self.severity.to_string(),
            "code": self.code.name(),
            "message": self.message,
            "labels": related.collect::<Vec<_>>(),
            "notes": self.notes,
            "help": self.help,
        })
    }
}
