//! What `ltlc exec` writes: figures, traces and pictures.

pub mod plot;
pub mod summary;
pub mod trace;
