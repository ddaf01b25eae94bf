//! What `ltlc exec` writes: tables, traces and pictures.

pub mod plot;
pub mod table;
pub mod trace;
