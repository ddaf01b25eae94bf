//! `ltlc-train`: the part of `ltlc` that links libtorch. `ltlc train` starts it when it must.

use std::process::ExitCode;

use ltlc_commands::{Libraries, Request};
use ltlc_runtime::MuJoCo;
use ltlc_train::Torch;

fn main() -> ExitCode {
    let libraries = Libraries { physics: Some(&MuJoCo), learners: Some(&Torch) };
    ltlc_io::run(|| {
        // The networks are small, so the cores are better spent on our threads than on libtorch's.
        let pool = rayon::ThreadPoolBuilder::new().start_handler(|_| tch::set_num_threads(1));
        pool.build()?.install(|| Request::receive()?.carry_out(libraries))
    })
}
