//! `ltlc compile`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ValueEnum;
use ltlc_compiler::budget::Budget;
use ltlc_compiler::diagnostic::{abridge, count, quote};
use ltlc_compiler::emit::Format;
use ltlc_compiler::plan::{Plan, Summary, Task};
use ltlc_compiler::resolve::{Program, Spec};
use ltlc_compiler::source::FileId;
use ltlc_compiler::translate::{Options, too_large, translate};
use ltlc_compiler::{analysis, drawing, explain};
use rayon::prelude::*;

use crate::input::{self, Subject};
use crate::plans::{self, Need};
use crate::translate::AutomatonArguments;
use crate::{Rejected, output};

/// A plan file leaves out an automaton with more states than this, or with more text.
const MAX_STORED_STATES: usize = 10_000;
const MAX_STORED_BYTES: usize = 1 << 20;

/// Turn a source into a plan, or into automata
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ltlc compile task.ltl
  ltlc compile task.ltl --spec patrol --emit svg -o patrol.svg")]
pub struct Arguments {
    /// The source [default: the folder's only .ltl file]
    file: Option<PathBuf>,
    /// Compile only this spec
    #[arg(long, value_name = "NAME")]
    spec: Option<String>,
    /// The world, in place of the file's `env`
    #[arg(long, value_name = "WORLD")]
    env: Option<String>,
    /// What to write
    #[arg(long, value_enum, default_value = "plan")]
    emit: Emit,
    /// Where to write it, or `-` [default: FILE.plan.json for a plan, else standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    syntax: input::Syntax,
    #[command(flatten)]
    automaton: AutomatonArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum Emit {
    /// A plan file, which `exec` runs without its source
    Plan,
    /// The Hanoi Omega-Automata format
    Hoa,
    /// A never claim for Spin
    Never,
    /// A graph for Graphviz
    Dot,
    /// A picture of one spec's plan and automaton
    Svg,
}

pub fn run(
    Arguments { file, spec, env, emit, output, syntax, automaton }: Arguments,
) -> Result<()> {
    let subject = Subject {
        file: file.as_deref(),
        formula: None,
        env: env.as_deref(),
        spec: spec.as_deref(),
        syntax,
    };
    let program = plans::checked(subject, Need::Meaning)?;
    let source = program.sources[FileId::MAIN].path();
    output::check_harmless(
        output.as_deref(),
        [source].into_iter().chain(env.as_deref().map(Path::new)),
    )?;
    let options = automaton.options();
    let format = match emit {
        Emit::Hoa => Format::Hoa,
        Emit::Never => Format::Never,
        Emit::Dot => Format::Dot,
        Emit::Svg => {
            return write(output.as_deref().unwrap_or(Path::new("-")), &draw(&program, &options)?);
        }
        Emit::Plan => {
            options.check(Format::Hoa).map_err(anyhow::Error::msg)?;
            let is_stdin = file.as_deref() == Some(Path::new("-"));
            let beside = || if is_stdin { "-".into() } else { source.with_extension("plan.json") };
            return write_plan(&program, &options, &output.unwrap_or_else(beside));
        }
    };
    options.check(format).map_err(anyhow::Error::msg)?;
    let automaton = |spec: &Spec| {
        translate(&program.formulas, spec.formula, &program.rules, &options)
            .and_then(|mut translation| translation.emit(format, &spec.name))
            .map_err(|reason| {
                output::report(&program.sources, &[too_large(&program, spec, &options, reason)])
            })
    };
    let text: String =
        program.specs.iter().map(automaton).collect::<Result<_, ()>>().or(Err(Rejected))?;
    write(output.as_deref().unwrap_or(Path::new("-")), &text)
}

fn draw(program: &Program, options: &Options) -> Result<String> {
    let [spec] = &program.specs[..] else {
        let names = input::some_of(program.specs.iter().map(|spec| quote(&spec.name)));
        bail!("a picture is of one spec; choose among {names} with `--spec`");
    };
    let picture = drawing::spec(program, spec, options);
    output::insist(
        &program.sources,
        picture.omission.map(|reason| drawing::too_large(spec, reason)).as_slice(),
    )?;
    Ok(picture.svg)
}

fn write(path: &Path, text: &str) -> Result<()> {
    if path == Path::new("-") { output::print(text) } else { output::write_file(path, text) }
}

fn write_plan(program: &Program, options: &Options, path: &Path) -> Result<()> {
    let plan = Plan::from(program);
    let stored = Options {
        budget: Budget::states(options.budget.max_states.min(MAX_STORED_STATES)),
        ..options.clone()
    };
    let budget = Budget::states(analysis::DEFAULT_STATES);
    let summarise = |(task, spec)| {
        let mut summary = Summary::default();
        let size = size(&plan, task, &stored, &mut summary);
        let route = match explain::strategy(program, spec, &budget) {
            Some(Ok(phrases)) => {
                summary.route = Some(phrases.join("; "));
                phrases.join("\n  ")
            }
            Some(Err(reason)) => format!("no plan was found, as {reason}"),
            None => route(&plan, task, &mut summary),
        };
        (format!("{}: {size}\n  {route}\n", abridge(&task.name)), summary)
    };
    let (lines, summaries): (Vec<String>, Vec<Summary>) =
        plan.tasks.par_iter().zip(&program.specs).map(summarise).unzip();
    write(path, &plan.to_json(summaries))?;
    if path != Path::new("-") {
        output::print(format_args!("{}wrote {}\n", lines.concat(), path.display()))?;
    }
    Ok(())
}

/// The size of a spec's automaton in words. The automaton goes into `summary`.
fn size(plan: &Plan, task: &Task, options: &Options, summary: &mut Summary) -> String {
    match translate(&plan.formulas, task.formula, &plan.rules, options) {
        Ok(mut translation) => {
            let hoa = translation.emit(Format::Hoa, &task.name);
            summary.automaton = hoa.ok().filter(|hoa| hoa.len() <= MAX_STORED_BYTES);
            let automaton = &translation.automaton;
            format!(
                "{}, {}",
                count(automaton.state_count(), "state"),
                count(automaton.edge_count(), "edge")
            )
        }
        Err(_) => "a large automaton, which is built as far as a run needs".to_owned(),
    }
}

/// The route of a spec that needs no game, in words. It goes into `summary`, with its subgoals.
fn route(plan: &Plan, task: &Task, summary: &mut Summary) -> String {
    let solo = plan.solo(task);
    let mut subgoals = solo.graph();
    match subgoals.outline_in(plan.world.as_ref(), solo.task.formula) {
        Ok(Ok(outline)) => {
            summary.subgoals = subgoals.to_json(&outline);
            summary.route.insert(subgoals.words(&outline.route)).clone()
        }
        Ok(Err(reason)) => format!("no plan, as {reason}"),
        Err(reason) => format!("no plan was found, as {reason}"),
    }
}
