//! What `ltlc exec` and `ltlc train` write: tables, traces, pictures and reports.

mod canvas;
pub mod curve;
pub mod path;
pub mod plot;
pub mod report;
pub mod table;
pub mod trace;
