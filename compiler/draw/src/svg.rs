//! The one writer of SVG. Every picture is a [`page`] with elements of the `svg` crate on it.

pub use ::svg::node::element::{Circle, Element, Group, Line, Path, Polyline, Rectangle, Text};
pub use ::svg::{Document, Node};

use crate::shape::Point;

/// A white page of this width and height. A viewer can recolour its rectangle of class `paper`.
pub fn page([width, height]: Point) -> Document {
    let paper = Rectangle::new().set("class", "paper").set("fill", "white");
    Document::new()
        .set("width", width)
        .set("height", height)
        .set("viewBox", (0, 0, width, height))
        .set("role", "img")
        .add(paper.set("width", "100%").set("height", "100%"))
}

/// A line of text whose baseline starts at this point. Whatever it holds, it stays text.
pub fn text(content: &str, [x, y]: Point) -> Text {
    Text::new(printable(content)).set("x", tenths(x)).set("y", tenths(y))
}

/// A user's text without the characters that XML cannot hold. Elements escape the rest.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

/// A length in pixels, rounded so that it is short to write.
pub fn tenths(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}
