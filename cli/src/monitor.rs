//! `ltlc monitor`.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::diagnostic::{count, quote};
use ltlc_handover::{is_closed_pipe, rejection};
use ltlc_supervisor::Verdict;
use ltlc_supervisor::log::{self, Event, LogError, Sampler, Time, Vocabulary};
use ltlc_supervisor::monitor::{Monitor, Options, Report};

use crate::input::{Subject, Syntax};
use crate::plans::{self, Need};
use crate::{Rejected, output};

/// Judge a robot's log, from a file or a live pipe
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ltlc monitor task.ltl run.jsonl
  ltlc monitor task.plan.json run.csv --finite --period 0.5
  robot | ltlc monitor task.ltl")]
pub struct Arguments {
    /// A source or a compiled plan [default: the folder's only .ltl file]
    #[arg(value_name = "FILE|PLAN")]
    file: Option<PathBuf>,
    /// Lines of JSON, or a CSV table [default: standard input]
    log: Option<PathBuf>,
    /// Judge only this spec
    #[arg(long, value_name = "NAME")]
    spec: Option<String>,
    #[command(flatten)]
    syntax: Syntax,
    /// Print a line of JSON for each spec
    #[arg(long)]
    json: bool,
    /// The log is the whole run: whatever is still owed at its end is a violation
    #[arg(long)]
    finite: bool,
    /// List every breach of each rule, not only the first violation
    #[arg(long)]
    all: bool,
    /// Make a step of every so many seconds of `time`, not of every line
    #[arg(long, value_name = "SECONDS", value_parser = period)]
    period: Option<f64>,
}

/// Reads the value of `--period`.
pub fn period(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0 && seconds.is_finite());
    seconds.ok_or("give a number of seconds above 0")
}

/// The monitors of all the specs, over one run after another.
struct Audit<'a> {
    arguments: &'a Arguments,
    /// Whether the log may still be growing. A verdict is then told as soon as it is certain.
    is_piped: bool,
    fresh: Vec<Monitor>,
    /// The monitors of the specs that have not been reported on.
    running: Vec<Monitor>,
    steps: u64,
    is_violated: bool,
    /// What went wrong with printing, which is no fault of the log's.
    failure: Option<anyhow::Error>,
}

impl Audit<'_> {
    fn step(&mut self, letter: &Letter, time: Option<Time>) -> Result<(), String> {
        self.steps += 1;
        let mut has_news = false;
        for monitor in &mut self.running {
            has_news |= monitor.verdict()
                != monitor.observe(letter, time).map_err(|error| error.to_string())?;
        }
        if has_news && self.is_piped && !self.arguments.all {
            let decided = self.running.extract_if(.., |monitor| monitor.verdict() != Verdict::Open);
            for report in decided.map(|monitor| monitor.report()).collect::<Vec<_>>() {
                self.print(&report)?;
            }
        }
        Ok(())
    }

    fn end_run(&mut self) -> Result<(), String> {
        for monitor in std::mem::replace(&mut self.running, self.fresh.clone()) {
            self.print(&monitor.finish().map_err(|error| error.to_string())?)?;
        }
        self.steps = 0;
        Ok(())
    }

    fn print(&mut self, report: &Report) -> Result<(), String> {
        self.is_violated |= report.verdict == Verdict::Violated;
        let text = match self.arguments.json {
            true => serde_json::to_string(report).expect("its keys are strings") + "\n",
            false => report.to_string(),
        };
        // A piped log may never end, and so ends with its reader.
        let printed = if self.is_piped { output::print(text) } else { output::print_if_read(text) };
        printed.map_err(|error| self.failure.insert(error).to_string())
    }
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    let is_log = |file: &PathBuf| {
        file == "-" || file.extension().is_some_and(|e| e == "jsonl" || e == "csv")
    };
    if arguments.log.is_none() {
        arguments.log = arguments.file.take_if(|file| is_log(file));
    }
    let Arguments { file, log, spec, finite, all, period, .. } = &arguments;
    let subject = Subject {
        file: file.as_deref(),
        spec: spec.as_deref(),
        syntax: arguments.syntax,
        ..Subject::default()
    };
    let plan = plans::load(subject, Need::Judging)?;
    let options = Options { finite: *finite, all: *all };
    let monitor = |task| {
        Monitor::new(&plan, task, options)
            .with_context(|| format!("cannot follow {}", quote(&task.name)))
    };
    let fresh = plan.tasks.iter().map(monitor).collect::<Result<Vec<_>>>()?;

    let log = log.as_deref().filter(|&path| path != Path::new("-"));
    let name = log.map_or("standard input".into(), Path::to_string_lossy);
    let input: Box<dyn io::Read> = match log {
        Some(path) => Box::new(File::open(path).with_context(|| format!("cannot read {name}"))?),
        None => Box::new(io::stdin()),
    };
    let is_piped = !log.unwrap_or(Path::new("/dev/stdin")).is_file();
    let mut audit = Audit {
        arguments: &arguments,
        is_piped,
        running: fresh.clone(),
        fresh,
        steps: 0,
        is_violated: false,
        failure: None,
    };
    let (mut vocabulary, mut sampler) =
        (Vocabulary::new(&plan, period.is_some()), Sampler::new(*period));
    let outcome =
        follow(BufReader::with_capacity(1 << 16, input), &mut vocabulary, &mut sampler, &mut audit);

    if let Some(doubt) = vocabulary.doubt() {
        output::tell(format_args!("warning: {doubt}"));
    }
    if sampler.missed() > 0 {
        let changes = count(sampler.missed() as usize, "change");
        output::tell(format_args!(
            "warning: {changes} of the labels fell between steps; a shorter `--period` would see \
             them"
        ));
    }
    match (audit.failure, outcome) {
        (Some(failure), _) if is_closed_pipe(&failure) && audit.is_violated => bail!(Rejected),
        (Some(failure), _) => Err(failure),
        (_, Err(LogError::Io(error))) => Err(error).with_context(|| format!("cannot read {name}")),
        (_, Err(error)) => Err(rejection(format_args!("{name}, {error}"))),
        (_, Ok(())) if audit.is_violated => bail!(Rejected),
        (_, Ok(())) => Ok(()),
    }
}

fn follow(
    input: impl BufRead,
    vocabulary: &mut Vocabulary,
    sampler: &mut Sampler,
    audit: &mut Audit,
) -> Result<(), LogError> {
    let mut runs = 0;
    let mut take = |event: Event| match event {
        Event::Record(record) => sampler.take(record, |letter, time| audit.step(letter, time)),
        Event::Reset => {
            sampler.finish(|letter, time| audit.step(letter, time))?;
            runs += u64::from(audit.steps > 0);
            if audit.steps > 0 { audit.end_run() } else { Ok(()) }
        }
    };
    log::read(input, vocabulary, &mut take)?;
    take(Event::Reset).map_err(io::Error::other)?;
    match runs {
        0 => Err(LogError::Line { line: 1, message: "the log has no steps".to_owned() }),
        _ => Ok(()),
    }
}
