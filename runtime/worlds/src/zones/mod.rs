//! A point robot among coloured zones.

mod file;

pub(crate) use file::read;
pub use file::{Border, Colour, Overlap, Reading, Zones};
