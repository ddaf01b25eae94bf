//! Diagnostics as text for a terminal, drawn by ariadne.
//!
//! ariadne prints every line that it points at in full. So a diagnostic about a long line is drawn
//! from an excerpt, which keeps only the text near the ends of each label.

use std::cmp::Reverse;
use std::fmt::{Debug, Display};
use std::ops::Range;

use ariadne::{Color, Config, Fmt, IndexType, Report, ReportKind};
use rustc_hash::FxHashMap;

use super::{Diagnostic, Label, Severity};
use crate::source::{FileId, Source, Sources, Span};

/// Lines of more bytes than this are cut.
const LONGEST_LINE: usize = 160;
/// The bytes kept on either side of a label's end when a line is cut.
const CONTEXT: usize = 24;

/// Draws the diagnostics of one set of sources.
pub struct Renderer<'a> {
    sources: &'a Sources,
    color: bool,
    whole_files: FxHashMap<FileId, ariadne::Source>,
    /// What stands in for a whole file in the diagnostic that is being drawn.
    excerpts: FxHashMap<FileId, Excerpt>,
}

impl<'a> Renderer<'a> {
    /// A renderer that uses terminal colours, or not.
    pub fn new(sources: &'a Sources, color: bool) -> Self {
        Self { sources, color, whole_files: FxHashMap::default(), excerpts: FxHashMap::default() }
    }

    /// The diagnostic with the source that it points at, ending in a newline.
    pub fn render(&mut self, diagnostic: &Diagnostic) -> String {
        let mut labels = diagnostic.labels.clone();
        if !labels.iter().any(|label| diagnostic.span.contains(label.span)) {
            labels.push(Label { span: diagnostic.span, text: "here".into() });
        }
        // Along a line the last label is drawn first, so that no two arrows cross.
        labels.sort_by_key(|&Label { span, .. }| {
            let line = self.sources[span.file].line_of(span.end);
            (span.file != diagnostic.span.file, span.file, line, Reverse(span.start + span.end))
        });
        let spans: Vec<_> =
            labels.iter().map(|label| label.span).chain([diagnostic.span]).collect();
        self.excerpts = (self.sources.iter())
            .filter_map(|(file, source)| Some((file, Excerpt::of(file, source, &spans)?)))
            .collect();

        let accent = match diagnostic.severity {
            Severity::Error => Color::Red,
            Severity::Warning => Color::Yellow,
            Severity::Note => Color::Cyan,
        };
        let config = Config::new().with_index_type(IndexType::Byte).with_color(self.color);
        let mut report =
            Report::build(ReportKind::Error, self.shown(diagnostic.span)).with_config(config);
        for (order, label) in (0..).zip(&labels) {
            let color = if diagnostic.span.contains(label.span) { accent } else { Color::Blue };
            let drawn = ariadne::Label::new(self.shown(label.span)).with_color(color);
            report.add_label(drawn.with_order(order).with_message(&label.text));
        }
        report.with_notes(&diagnostic.notes);
        report.with_helps(&diagnostic.help);
        let mut drawing = Vec::new();
        report.finish().write(&mut *self, &mut drawing).expect("a vector takes any write");

        // ariadne's own heading has another form, so it is replaced.
        let heading = format!("{}[{}]", diagnostic.severity, diagnostic.code);
        let mut text =
            format!("{}: {}\n", heading.fg(self.color.then_some(accent)), diagnostic.message);
        let drawing = String::from_utf8_lossy(&drawing);
        let mut lines = drawing.lines().skip(1);
        let place = lines.next().map(|place| self.with_true_column(place, diagnostic.span));
        for line in place.as_deref().into_iter().chain(lines) {
            text.extend([line.trim_end(), "\n"]);
        }
        text
    }

    /// Where a span lies in the text that ariadne is given.
    fn shown(&self, span: Span) -> (FileId, Range<usize>) {
        let Range { start, end } = span.range();
        match self.excerpts.get(&span.file) {
            Some(excerpt) => (span.file, excerpt.offset_of(start)..excerpt.offset_of(end)),
            None => (span.file, start..end),
        }
    }

    /// Corrects the line `╭─[ file:line:column ]`, where ariadne counts the characters of an
    /// excerpt, and takes a byte-order mark for one.
    fn with_true_column(&self, place: &str, span: Span) -> String {
        let Some((before, after)) = place.rsplit_once(':') else { return place.to_owned() };
        let (_, column) = self.sources[span.file].position(span.start);
        format!("{before}:{column}{}", after.trim_start_matches(|c: char| c.is_ascii_digit()))
    }
}

impl ariadne::Cache<FileId> for Renderer<'_> {
    type Storage = String;

    fn fetch(&mut self, file: &FileId) -> Result<&ariadne::Source, impl Debug> {
        Ok::<_, ()>(match self.excerpts.get(file) {
            Some(excerpt) => &excerpt.source,
            // The space gives a label at the very end something to point at.
            None => (self.whole_files.entry(*file))
                .or_insert_with(|| (printable(self.sources[*file].text()) + " ").into()),
        })
    }

    fn display<'a>(&self, file: &'a FileId) -> Option<impl Display + 'a> {
        Some(printable(&self.sources[*file].path().display().to_string()))
    }
}

/// The parts of a file that one diagnostic points at, on their own line numbers.
struct Excerpt {
    source: ariadne::Source,
    /// For each piece that was kept, where it starts in the file and in the excerpt.
    pieces: Vec<(usize, usize)>,
}

impl Excerpt {
    /// The excerpt for these spans, if any of them starts or ends on a long line of this file.
    fn of(file: FileId, source: &Source, spans: &[Span]) -> Option<Self> {
        let in_file = spans.iter().filter(|span| span.file == file);
        let mut ends: Vec<_> = in_file.flat_map(|span| [span.start, span.end]).collect();
        if ends.iter().all(|&end| source.line(source.line_of(end)).len() <= LONGEST_LINE) {
            return None;
        }
        ends.sort_unstable();

        let (mut text, mut pieces, mut lines_done) = (String::new(), Vec::new(), 0);
        for ends in ends.chunk_by(|&a, &b| source.line_of(a) == source.line_of(b)) {
            let number = source.line_of(ends[0]);
            text.extend(std::iter::repeat_n('\n', number - lines_done));
            lines_done = number;
            let line = source.line(number);
            let context = if line.len() <= LONGEST_LINE { line.len() } else { CONTEXT };
            let mut done = line.start;
            for &end in ends {
                let from =
                    source.text().floor_char_boundary((end as usize).saturating_sub(context));
                let to = source.text().ceil_char_boundary(end as usize + context).min(line.end);
                if from > done {
                    text.push('…');
                    done = from;
                }
                pieces.push((done, text.len()));
                text += &printable(&source.text()[done..to]);
                done = to;
            }
            text.push(if done < line.end { '…' } else { ' ' });
        }
        Some(Self { source: text.into(), pieces })
    }

    fn offset_of(&self, in_file: usize) -> usize {
        let after = self.pieces.partition_point(|&(start, _)| start <= in_file);
        let (start, in_excerpt) = self.pieces[after - 1];
        in_excerpt + in_file - start
    }
}

/// The text with spaces, byte for byte, in place of what a terminal would obey and of what only
/// ariadne takes for the end of a line.
fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && !matches!(c, '\n' | '\r' | '\t')
            || matches!(c, '\u{2028}' | '\u{2029}')
        {
            safe.extend(std::iter::repeat_n(' ', c.len_utf8()));
        } else {
            safe.push(c);
        }
    }
    safe
}
