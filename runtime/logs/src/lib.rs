//! Reads a robot's own account of its run: lines of JSON, or a CSV table.
//!
//! Whatever a spec needs must be there, and must agree with the rest of its step. Nothing that is
//! missing or unreadable is taken for false: it is an error, and what is merely doubtful a warning.

mod clock;
mod event;
mod file;
mod json;
mod line;
mod names;
mod sampler;
mod step;
mod table;
mod time;
mod vocabulary;
mod warnings;

pub use clock::{Clock, TimeField, Timing};
pub use event::{Event, LogError, Record};
pub use file::read;
pub use json::{Line, Prices};
pub use line::{MAX_LINE, read_line};
pub use sampler::Sampler;
pub use step::{Step, Value};
pub use time::Time;
pub use vocabulary::{Doubts, Vocabulary};
pub use warnings::Warnings;
