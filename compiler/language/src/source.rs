//! Source files, and places in them.

use std::io;
use std::ops::{Index, Range};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ltlc_logic::ids::typed_id;

/// How the compiler reads the files that a source names: its imports and its world.
pub type Loader<'a> = &'a (dyn Fn(&Path) -> io::Result<String> + Sync);

typed_id! {
    /// A file in [`Sources`].
    pub struct FileId;
}

impl FileId {
    /// The file that the user named. Any others are its imports and its world.
    pub const MAIN: Self = Self(0);
}

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The file.
    pub file: FileId,
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// The span of these bytes.
    pub fn new(file: FileId, bytes: Range<usize>) -> Self {
        Self { file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// The bytes, for slicing.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    /// What lies between this span and a later one.
    pub fn between(self, later: Span) -> Span {
        Span { start: self.end, end: later.start, ..self }
    }

    /// The empty span at the start.
    pub fn before(self) -> Span {
        Span { end: self.start, ..self }
    }

    /// The empty span at the end.
    pub fn after(self) -> Span {
        Span { start: self.end, ..self }
    }

    /// Whether the other span lies within this one. It may touch either end.
    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

/// A text and its name.
#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    text: String,
    line_starts: OnceLock<Vec<u32>>,
    /// The lengths before each block of bytes, so that a column on a huge line is quick to find.
    block_totals: OnceLock<Vec<Length>>,
}

/// How long some text is, in the two units that columns are counted in.
#[derive(Clone, Copy, Debug, Default)]
struct Length {
    characters: usize,
    utf16_units: usize,
}

impl Length {
    /// The length after more UTF-8, which may start or end inside a character.
    fn plus(self, bytes: &[u8]) -> Self {
        let starts_character = |byte: &&u8| !matches!(byte, 0x80..=0xbf);
        let starts_surrogate_pair = |byte: &&u8| matches!(byte, 0xf0..);
        let characters = bytes.iter().filter(starts_character).count();
        let pairs = bytes.iter().filter(starts_surrogate_pair).count();
        Self {
            characters: self.characters + characters,
            utf16_units: self.utf16_units + characters + pairs,
        }
    }
}

impl Source {
    /// A source that messages call `path`, and whose imports are relative to it.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            text: text.into(),
            line_starts: OnceLock::new(),
            block_totals: OnceLock::new(),
        }
    }

    /// The name of the source.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line, from 0, that holds a byte.
    pub fn line_of(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of a line, from 0, without its ending. Past the last line, the end of the text.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start_of = |line| self.line_starts().get(line).map_or(self.text.len(), |&n| n as usize);
        let start = start_of(line);
        start..start + self.text[start..start_of(line + 1)].trim_end_matches(['\r', '\n']).len()
    }

    /// The line and column of a byte as people count them: from 1, in characters.
    pub fn position(&self, offset: u32) -> (usize, usize) {
        let line = self.line_of(offset);
        let before = self.length(self.line(line).start..offset as usize).characters;
        let has_byte_order_mark = offset > 0 && line == 0 && self.text.starts_with('\u{feff}');
        (line + 1, before - usize::from(has_byte_order_mark) + 1)
    }

    /// The line and column of a byte as editors count them: from 0, in units of UTF-16.
    pub fn utf16_position(&self, offset: u32) -> (usize, usize) {
        let line = self.line_of(offset);
        (line, self.length(self.line(line).start..offset as usize).utf16_units)
    }

    /// The byte at such a position. Past the end of a line, it is the end of that line.
    pub fn utf16_offset(&self, line: usize, column: usize) -> usize {
        let line = self.line(line);
        let mut units = 0;
        let is_past = |c: char| {
            units += c.len_utf16();
            units > column
        };
        self.text[line.clone()].find(is_past).map_or(line.end, |at| line.start + at)
    }

    fn length(&self, range: Range<usize>) -> Length {
        const BLOCK: usize = 1024;
        let bytes = self.text.as_bytes();
        if range.len() <= BLOCK {
            return Length::default().plus(&bytes[range]);
        }
        let totals = self.block_totals.get_or_init(|| {
            let mut totals = vec![Length::default()];
            bytes.chunks(BLOCK).for_each(|block| totals.push(totals[totals.len() - 1].plus(block)));
            totals
        });
        let up_to = |at: usize| totals[at / BLOCK].plus(&bytes[at - at % BLOCK..at]);
        let (start, end) = (up_to(range.start), up_to(range.end));
        Length {
            characters: end.characters - start.characters,
            utf16_units: end.utf16_units - start.utf16_units,
        }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line = |&at: &usize| {
                bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n')
            };
            let later_starts = (0..bytes.len()).filter(ends_line).map(|at| at as u32 + 1);
            std::iter::once(0).chain(later_starts).collect()
        })
    }
}

/// The files of one program. Cloning does not copy their text.
#[derive(Clone, Debug)]
pub struct Sources(Vec<Arc<Source>>);

impl Sources {
    /// The sources of a program whose [`FileId::MAIN`] is this.
    pub fn new(main: impl Into<Arc<Source>>) -> Self {
        Self(vec![main.into()])
    }

    /// Adds a file.
    pub fn add(&mut self, source: Source) -> FileId {
        self.0.push(Arc::new(source));
        FileId::new(self.0.len() - 1)
    }

    /// Every file, the main one first.
    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Source)> {
        self.0.iter().enumerate().map(|(index, source)| (FileId::new(index), &**source))
    }

    /// A file, to keep.
    pub fn shared(&self, file: FileId) -> Arc<Source> {
        self.0[file.index()].clone()
    }

    /// The text of a span.
    pub fn text(&self, span: Span) -> &str {
        &self[span.file].text[span.range()]
    }
}

impl Index<FileId> for Sources {
    type Output = Source;

    fn index(&self, file: FileId) -> &Source {
        &self.0[file.index()]
    }
}
