//! `ltlc monitor`.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ltlc_compiler::diagnostic::quote;
use ltlc_io::{is_closed_pipe, rejection};
use ltlc_logs::{Clock, Event, LogError, Record, Sampler, TimeField, Timing, Vocabulary, Warnings};
use ltlc_supervisor::Verdict;
use ltlc_supervisor::audit::{Audit, Options, Report};
use serde_json::{Value, json};

use crate::input::{Subject, Syntax};
use crate::plans::{self, Need};
use crate::{Rejected, output};

/// Audit a robot's log, from a file or a live pipe
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ltlc monitor task.ltl run.jsonl
  ltlc monitor task.plan.json run.csv --finite --period 0.5
  ltlc monitor task.ltl run.csv --period 1 --time stamp:ms
  robot | ltlc monitor task.ltl")]
pub struct Arguments {
    /// A source or a compiled plan [default: the folder's only .ltl file]
    #[arg(value_name = "FILE|PLAN")]
    file: Option<PathBuf>,
    /// Lines of JSON, or a CSV table [default: standard input]
    log: Option<PathBuf>,
    /// Audit only this spec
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
    #[command(flatten)]
    timing: TimeArguments,
}

/// The options on time, which `serve` has too.
#[derive(clap::Args)]
pub struct TimeArguments {
    /// Make a step of every so many seconds, not of every line
    #[arg(long, value_name = "SECONDS", value_parser = period)]
    period: Option<f64>,
    /// The field with the time, and its unit: ns, us, ms, s, min, h or d [default: time, in seconds]
    #[arg(long, value_name = "FIELD[:UNIT]")]
    time: Option<TimeField>,
}

impl TimeArguments {
    pub fn timing(&self) -> Timing {
        Timing { period: self.period, field: self.time.clone() }
    }
}

fn period(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0 && seconds.is_finite());
    seconds.ok_or("give a number of seconds above 0")
}

/// The audit of one spec, and what makes its steps if they are not the log's lines.
#[derive(Clone)]
struct Watch<'a> {
    name: &'a str,
    audit: Audit,
    sampler: Option<Sampler>,
}

impl Watch<'_> {
    /// Reads a record, which comes so many nanoseconds into the run; or with none, the run's end.
    fn read(
        &mut self,
        record: Option<(&Record, i128)>,
        warnings: &mut Warnings,
    ) -> Result<(), String> {
        let mut step = |letter: &_, time| {
            self.audit.observe(letter, time).map(drop).map_err(|e| e.to_string())
        };
        let Some(sampler) = &mut self.sampler else {
            return record.map_or(Ok(()), |(record, _)| step(&record.letter, record.time));
        };
        match record {
            Some((record, elapsed)) => sampler.take(record, elapsed, step)?,
            None => sampler.finish(step)?,
        }
        sampler.warn(self.name, warnings);
        Ok(())
    }
}

/// The audits of all the specs, over one run after another.
struct Watches<'a> {
    arguments: &'a Arguments,
    /// Whether the log may still be growing. A verdict is then told as soon as it is certain.
    is_piped: bool,
    fresh: Vec<Watch<'a>>,
    /// Those of the specs that have not been reported on.
    running: Vec<Watch<'a>>,
    clock: Clock,
    is_in_run: bool,
    has_steps: bool,
    is_violated: bool,
    /// How many of the warnings have gone to standard error, and how many into JSON.
    told: usize,
    reported: usize,
    /// What went wrong with printing, which is no fault of the log's.
    failure: Option<anyhow::Error>,
}

impl Watches<'_> {
    fn take(&mut self, event: Event, vocabulary: &mut Vocabulary) -> Result<(), String> {
        match event {
            Event::Record(record) => self.read(record, &mut vocabulary.warnings),
            Event::Reset => self.end_run(&mut vocabulary.warnings),
            Event::End if !self.has_steps => Err("the log has no steps".to_owned()),
            Event::End => {
                if let Some(doubt) = vocabulary.doubt() {
                    vocabulary.warnings.add("labels never seen", || doubt);
                }
                self.end_run(&mut vocabulary.warnings)
            }
        }
    }

    fn read(&mut self, record: &Record, warnings: &mut Warnings) -> Result<(), String> {
        self.clock.objection(record.time.as_ref()).map_or(Ok(()), Err)?;
        let elapsed = self.clock.advance(record.time.as_ref(), warnings)?;
        (self.is_in_run, self.has_steps) = (true, true);
        let is_decided = |watch: &mut Watch| watch.audit.verdict() != Verdict::Open;
        let mut has_news = false;
        for watch in &mut self.running {
            watch.read(Some((record, elapsed)), warnings)?;
            has_news |= is_decided(watch);
        }
        self.tell(warnings);
        if has_news && self.is_piped && !self.arguments.all {
            for watch in self.running.extract_if(.., is_decided).collect::<Vec<_>>() {
                self.print(watch.audit.report(), warnings)?;
            }
        }
        Ok(())
    }

    fn end_run(&mut self, warnings: &mut Warnings) -> Result<(), String> {
        if !std::mem::take(&mut self.is_in_run) {
            return Ok(());
        }
        self.clock.finish(warnings)?;
        self.clock = Clock::new(&self.arguments.timing.timing());
        self.running.iter_mut().try_for_each(|watch| watch.read(None, warnings))?;
        for watch in std::mem::replace(&mut self.running, self.fresh.clone()) {
            self.print(watch.audit.finish().map_err(|error| error.to_string())?, warnings)?;
        }
        Ok(())
    }

    fn tell(&mut self, warnings: &Warnings) {
        for warning in &warnings.all()[self.told..] {
            output::tell(format_args!("warning: {warning}"));
            self.told += 1;
        }
    }

    fn print(&mut self, report: Report, warnings: &Warnings) -> Result<(), String> {
        self.is_violated |= report.verdict == Verdict::Violated;
        self.reported = warnings.all().len();
        let report = Report { warnings: warnings.all().to_vec(), ..report };
        let text = match self.arguments.json {
            true => serde_json::to_string(&report).expect("its keys are strings") + "\n",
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
    // What goes to standard error, and is in no report, makes a last line of JSON.
    let mut remarks = Value::Null;
    let outcome = audit(&arguments, &mut remarks);
    if let Err(error) = &outcome
        && remarks["error"].is_null()
    {
        remarks["error"] = format!("{error:#}").into();
    }
    if arguments.json && !remarks.is_null() {
        _ = output::print_if_read(format!("{remarks}\n"));
    }
    if outcome? { Ok(()) } else { bail!(Rejected) }
}

/// Says whether the log is in order and violates no spec.
fn audit(arguments: &Arguments, remarks: &mut Value) -> Result<bool> {
    let Arguments { file, log, spec, finite, all, .. } = arguments;
    let subject = Subject {
        file: file.as_deref(),
        spec: spec.as_deref(),
        syntax: arguments.syntax,
        ..Subject::default()
    };
    let plan = plans::load(subject, Need::Monitor)?;
    let (options, timing) = (Options { finite: *finite, all: *all }, arguments.timing.timing());
    let mut fresh = Vec::new();
    for task in &plan.tasks {
        let audit = Audit::new(&plan, task, options)
            .with_context(|| format!("cannot follow {}", quote(&task.name)))?;
        let sampler = timing.period.map(|period| Sampler::new(&plan, task, period));
        fresh.push(Watch { name: &task.name, audit, sampler });
    }

    let log = log.as_deref().filter(|&path| path != Path::new("-"));
    let name = log.map_or("standard input".into(), Path::to_string_lossy);
    let input: Box<dyn io::Read> = match log {
        Some(path) => Box::new(File::open(path).with_context(|| format!("cannot read {name}"))?),
        None => Box::new(io::stdin()),
    };
    let is_piped = !log.unwrap_or(Path::new("/dev/stdin")).is_file();
    let mut watches = Watches {
        arguments,
        is_piped,
        running: fresh.clone(),
        fresh,
        clock: Clock::new(&timing),
        is_in_run: false,
        has_steps: false,
        is_violated: false,
        told: 0,
        reported: 0,
        failure: None,
    };
    let (input, mut vocabulary) =
        (BufReader::with_capacity(1 << 16, input), Vocabulary::timed(&plan, &timing));
    let outcome =
        ltlc_logs::read(input, &mut vocabulary, |event, names| watches.take(event, names));

    watches.tell(&vocabulary.warnings);
    if watches.reported < watches.told {
        remarks["warnings"] = json!(vocabulary.warnings.all());
    }
    match (watches.failure, outcome) {
        (Some(failure), _) if is_closed_pipe(&failure) && watches.is_violated => Ok(false),
        (Some(failure), _) => Err(failure),
        (_, Err(LogError::Io(error))) => Err(error).with_context(|| format!("cannot read {name}")),
        (_, Err(error @ LogError::Line { line, .. })) => {
            let message = format!("{name}, {error}");
            (remarks["error"], remarks["line"]) = (json!(message), json!(line));
            Err(rejection(message))
        }
        (_, Ok(())) => Ok(!watches.is_violated),
    }
}
