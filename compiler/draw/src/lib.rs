//! Pictures as SVG, with no outside program. This crate knows graphs and figures, and not what
//! they stand for.

mod graph;
mod layout;
mod panel;
pub mod shape;
pub mod svg;

pub use graph::{Edge, Graph, Node, Outline};
pub use panel::{Panel, document};
