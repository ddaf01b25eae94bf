//! `ltlc serve`.

use std::fs::File;
use std::io::{self, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ltlc_compiler::diagnostic::{count, list, quote};
use ltlc_supervisor::Mission;
use ltlc_supervisor::log::read_line;
use serde_json::json;

use crate::plans::{self, Need};
use crate::{monitor, output};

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
    /// Record the requests here, for `ltlc monitor` and for --resume
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Carry on the mission in the log, if there is one
    #[arg(long, requires = "log")]
    resume: bool,
    /// Make a step of every so many seconds of `time`, not of every request
    #[arg(long, value_name = "SECONDS", value_parser = monitor::period)]
    period: Option<f64>,
}

pub fn run(Arguments { file, spec, log, resume, period }: Arguments) -> Result<()> {
    let plan = plans::load(file.as_deref(), None, None, spec.as_deref(), Need::Steering)?;
    let [task] = &plan.tasks[..] else {
        let names = plan.tasks.iter().take(20).map(|task| quote(&task.name));
        bail!("a robot carries out one spec; choose {} with `--spec`", list(names, "or"));
    };
    let mut mission = Mission::new(&plan, task, period)?;
    let open = |path: &PathBuf| {
        open_log(path, resume, &mut mission)
            .with_context(|| format!("cannot use {} as the log", path.display()))
    };
    let mut log = log.as_ref().map(open).transpose()?;

    let mut input = BufReader::with_capacity(1 << 16, io::stdin());
    let (mut line, mut accepted, mut replies) = (Vec::new(), Vec::new(), Vec::new());
    let mut warned = None;
    while read_line(&mut input, &mut line).context("cannot read standard input")? {
        if !line.trim_ascii().is_empty() {
            match mission.request(&line) {
                Ok(()) => {
                    accepted.extend(line.trim_ascii().iter().chain(b"\n"));
                    serde_json::to_writer(&mut replies, &mission.reply())?;
                }
                Err(error) => serde_json::to_writer(&mut replies, &json!({ "error": error }))?,
            }
            replies.push(b'\n');
        }
        // Requests that have come already are answered together. None is answered before it is
        // logged, so a robot never acts on a step that a resumed mission would not know.
        if !input.buffer().contains(&b'\n') {
            if let Some(log) = &mut log {
                log.write_all(&accepted).context("cannot write the log")?;
            }
            output::print(String::from_utf8_lossy(&replies))?;
            accepted.clear();
            replies.clear();
            if warned.is_none() {
                warned = mission
                    .vocabulary()
                    .misspelling()
                    .inspect(|doubt| output::tell(format_args!("warning: {doubt}")));
            }
        }
    }
    Ok(())
}

/// Opens the log for appending, after replaying it into `mission` if that is asked for.
fn open_log(path: &Path, resume: bool, mission: &mut Mission) -> Result<File> {
    let mut file =
        File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    if !file.metadata()?.is_file() {
        return Ok(file);
    }
    file.try_lock().or(Err(anyhow!("another `ltlc serve` is writing to it")))?;
    ensure!(
        resume || file.metadata()?.len() == 0,
        "it holds a mission already; add `--resume` to carry that on, or name another file"
    );
    let (mut input, mut line, mut lines, mut whole) = (BufReader::new(&file), Vec::new(), 0, 0);
    let mut is_ended = true;
    while read_line(&mut input, &mut line)? {
        lines += 1;
        match if line.trim_ascii().is_empty() { Ok(()) } else { mission.request(&line) } {
            Ok(()) => (whole, is_ended) = (whole + line.len() as u64, line.ends_with(b"\n")),
            // A crash cut this request short, and it was never answered.
            Err(_)
                if !line.ends_with(b"\n")
                    && line.starts_with(b"{")
                    && serde_json::from_slice::<serde_json::Value>(&line).is_err() =>
            {
                lines -= 1
            }
            Err(error) => bail!("line {lines}: {error}"),
        }
    }
    file.set_len(whole)?;
    file.seek(SeekFrom::End(0))?;
    if !is_ended {
        file.write_all(b"\n")?;
    }
    if lines > 0 {
        output::tell(format_args!(
            "carrying on after {} of {}",
            count(lines, "request"),
            path.display()
        ));
    }
    Ok(file)
}
