//! `ltlc exec`, `ltlc train` and `ltlc env --serve`, from the point where the source is compiled.
//!
//! Linking a native library would slow down every start of `ltlc`, and make it hard to install. So
//! three programs hold this crate: `ltlc` links none, `ltlc-runtime` links MuJoCo, and `ltlc-train`
//! links libtorch too. Each carries out a [`Request`] itself if it can, and otherwise becomes the
//! next one.

mod exec;
mod options;
mod policy;
mod programs;
mod request;
mod serve;
mod train;

pub use ltlc_sim::Libraries;
pub use options::{ExecOptions, TrainOptions};
pub use request::{Command, Request};
