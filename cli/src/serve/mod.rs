//! `ltlc serve`.

mod log;
mod terms;

use std::io::{self, BufReader, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use ltlc_compiler::diagnostic::{list, quote};
use ltlc_io::rejection;
use ltlc_logs::read_line;
use ltlc_supervisor::Server;
use serde_json::json;

use crate::input::{Subject, Syntax};
use crate::plans::{self, Need};
use crate::{monitor, output};
use log::Log;
use terms::Terms;

/// Steer your own robot: labels in, subgoal out, a line of JSON each
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  echo '{"labels": ["dock"]}' | ltlc serve task.ltl
  ltlc serve task.plan.json --log mission.jsonl --resume"#)]
pub struct Arguments {
    /// A source or a compiled plan [default: the folder's only .ltl file]
    #[arg(value_name = "FILE|PLAN")]
    file: Option<PathBuf>,
    /// The spec to carry out, if there are several
    #[arg(long, value_name = "NAME")]
    spec: Option<String>,
    #[command(flatten)]
    syntax: Syntax,
    /// Record the requests here, for `ltlc monitor` and for --resume
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Carry on the mission in the log, if there is one
    #[arg(long, requires = "log")]
    resume: bool,
    #[command(flatten)]
    timing: monitor::TimeArguments,
}

pub fn run(Arguments { file, spec, syntax, log, resume, timing }: Arguments) -> Result<()> {
    let subject =
        Subject { file: file.as_deref(), spec: spec.as_deref(), syntax, ..Subject::default() };
    let plan = plans::load(subject, Need::Strategy)?;
    let [task] = &plan.tasks[..] else {
        let names = plan.tasks.iter().take(20).map(|task| quote(&task.name));
        bail!("a robot carries out one spec; choose {} with `--spec`", list(names, "or"));
    };
    let timing = timing.timing();
    let mut server = Server::new(&plan, task, &timing).map_err(rejection)?;
    let open = |path| Log::open(path, resume, &Terms::new(&plan, task, &timing), &mut server);
    let mut log = log.map(open).transpose()?;
    let mut told = 0;
    tell_new_warnings(&server, &mut told);

    let mut input = BufReader::with_capacity(1 << 16, io::stdin());
    let (mut line, mut accepted, mut replies) = (Vec::new(), Vec::new(), Vec::new());
    while read_line(&mut input, &mut line).context("cannot read standard input")? {
        if !line.trim_ascii().is_empty() {
            match server.request(&line) {
                Ok(()) => {
                    accepted.extend(line.trim_ascii().iter().chain(b"\n"));
                    serde_json::to_writer(&mut replies, &server.reply())?;
                }
                Err(error) => serde_json::to_writer(&mut replies, &json!({ "error": error }))?,
            }
            if let warnings @ [_, ..] = tell_new_warnings(&server, &mut told) {
                // They are one more field of the object that has just been written.
                replies.pop();
                write!(replies, ",\"warnings\":{}}}", json!(warnings))?;
            }
            replies.push(b'\n');
        }
        // Requests that have come already are answered together. None is answered before it is
        // logged, so a robot never acts on a step that a resumed mission would not know.
        if !input.buffer().contains(&b'\n') {
            if let Some(log) = &mut log {
                log.append(&accepted)?;
            }
            output::print(str::from_utf8(&replies)?)?;
            accepted.clear();
            replies.clear();
        }
    }
    server.finish();
    tell_new_warnings(&server, &mut told);
    Ok(())
}

/// Prints the warnings after the first `told`, and returns them.
fn tell_new_warnings<'a>(server: &'a Server, told: &mut usize) -> &'a [String] {
    let new = &server.warnings()[std::mem::replace(told, server.warnings().len())..];
    new.iter().for_each(|warning| output::tell(format_args!("warning: {warning}")));
    new
}
