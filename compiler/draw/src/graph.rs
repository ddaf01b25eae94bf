//! What there is to draw, and how large each part of it is.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::shape::Point;

/// The advance of one character of the monospaced font, and the height of one line of it.
pub(crate) const CHARACTER: Point = [7.3, 15.0];
const CIRCLE_RADIUS: f64 = 17.0;
/// The space between a box and its text, at each side and at the top and the bottom.
const PADDING: Point = [12.0, 9.0];

/// A directed graph to draw.
pub struct Graph {
    /// Node 0 is the start.
    pub nodes: Vec<Node>,
    /// They may be loops, and may be parallel.
    pub edges: Vec<Edge>,
}

/// A text in an outline.
pub struct Node {
    pub(crate) text: Text,
    pub(crate) shape: Outline,
}

/// How a node is framed. A double outline shows that it is accepting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outline {
    /// For a number.
    Circle,
    /// The same, twice.
    DoubleCircle,
    /// For a phrase.
    Box,
    /// The same, twice.
    DoubleBox,
}

/// An arrow with a label.
pub struct Edge {
    pub(crate) source: usize,
    pub(crate) target: usize,
    pub(crate) label: Text,
}

/// A text in lines that are short enough to draw.
pub(crate) struct Text {
    pub lines: Vec<String>,
}

impl Text {
    pub fn new(text: &str) -> Self {
        const COLUMNS: usize = 26;
        const MOST_LINES: usize = 8;
        let mut lines: Vec<String> = Vec::new();
        let is_long = text.width() > COLUMNS && text.contains('&');
        // An operator stays with the word after it, and in a long sum each product starts a line.
        let joined = text.replace("& ", "&\u{a0}").replace("| ", "|\u{a0}");
        for word in joined.split(' ').filter(|word| !word.is_empty()) {
            let word = shorten(word, 2 * COLUMNS);
            let starts_product = is_long && word.starts_with('|');
            let is_full = lines.len() == MOST_LINES;
            match lines.last_mut() {
                Some(line) if !starts_product && line.width() + 1 + word.width() <= COLUMNS => {
                    line.extend([" ", &word]);
                }
                _ if is_full => {
                    lines.push("…".into());
                    break;
                }
                _ => lines.push(word),
            }
        }
        Self { lines }
    }

    pub fn size(&self) -> Point {
        let columns = self.lines.iter().map(|line| line.width()).max().unwrap_or(0);
        [columns as f64 * CHARACTER[0], self.lines.len() as f64 * CHARACTER[1]]
    }
}

/// A word of at most so many characters, with plain spaces for those that cannot be drawn.
fn shorten(word: &str, most: usize) -> String {
    let mut characters =
        word.chars().map(|c| if c == '\u{a0}' || c.width().is_none() { ' ' } else { c });
    let short: String = characters.by_ref().take(most).collect();
    if characters.next().is_some() { short + "…" } else { short }
}

impl Node {
    /// A node whose text is broken into lines as needed.
    pub fn new(text: &str, shape: Outline) -> Self {
        Self { text: Text::new(text), shape }
    }

    pub(crate) fn is_round(&self) -> bool {
        matches!(self.shape, Outline::Circle | Outline::DoubleCircle)
    }

    /// Half its width and half its height.
    pub(crate) fn radii(&self) -> Point {
        if self.is_round() {
            return [CIRCLE_RADIUS; 2];
        }
        let [width, height] = self.text.size();
        [width / 2.0 + PADDING[0], height / 2.0 + PADDING[1]]
    }
}

impl Edge {
    /// An edge between the nodes at these positions.
    pub fn new(source: usize, target: usize, label: &str) -> Self {
        Self { source, target, label: Text::new(label) }
    }
}
