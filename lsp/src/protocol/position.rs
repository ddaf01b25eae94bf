//! Between bytes and the protocol's positions, whose columns are in units of UTF-16.

use ltlc_compiler::source::{Source, Span};
use tower_lsp_server::ls_types::{Position, Range};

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
