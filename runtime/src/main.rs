//! `ltlc-runtime`: the part of `ltlc` that links MuJoCo. `ltlc` starts it.

use std::process::ExitCode;

use ltlc_commands::{Libraries, Request};
use ltlc_runtime::MuJoCo;

fn main() -> ExitCode {
    let libraries = Libraries { physics: Some(&MuJoCo), learners: None };
    ltlc_io::run(|| Request::receive()?.carry_out(libraries))
}
