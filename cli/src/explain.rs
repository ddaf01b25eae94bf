//! `ltlc explain`

use std::fmt::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use ltlc_compiler::analysis;
use ltlc_compiler::budget::Budget;
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::explain::{
    Example, Moment, bracketed, differences, examples, plan_in_words, reading,
};
use ltlc_compiler::resolve::{Program, Spec};
use ltlc_compiler::source::Source;

use crate::{check, output};

/// The most of a formula that is written out, in bytes.
const LONGEST_FORMULA: usize = 10_000;

/// Say what a spec means: in English, fully bracketed, by example, and as a plan
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ltlc explain task.ltl --spec patrol
  ltlc explain -f 'G F (a & F b)' --against 'G F a & G F b'")]
pub struct Arguments {
    /// The file [default: the folder's only .ltl file]
    #[arg(id = "input", value_name = "FILE")]
    file: Option<PathBuf>,
    /// Compare with this formula: are the two equivalent, or is one stronger?
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    against: Option<String>,
    #[command(flatten)]
    scope: check::Scope,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let mut program = arguments.scope.load(arguments.file.as_deref())?;
    let other = arguments
        .against
        .as_ref()
        .map(|text| program.add_formula(text, Source::new("<against>", text)));
    let budget = arguments.scope.budget();
    for (position, spec) in program.specs.iter().enumerate() {
        let mut text = String::from(if position > 0 { "\n" } else { "" });
        match &other {
            None => explain(&program, spec, &budget, &mut text)?,
            Some(Some(other)) => compare(&program, [spec, other], &budget, &mut text)?,
            Some(None) => break,
        }
        output::print(text)?;
    }
    output::insist(&program.sources, &analysis::check_reading(&program))?;
    if program.specs.is_empty() {
        output::tell("there is no spec to explain");
    }
    Ok(())
}

fn explain(program: &Program, spec: &Spec, budget: &Budget, out: &mut String) -> fmt::Result {
    let (term, root) = (&spec.term, spec.term.root());
    writeln!(out, "{}", spec.name)?;
    section(out, "In English", reading(program, term, root, Moment::Start))?;
    section(out, "Fully bracketed", bracketed(program, term, root, LONGEST_FORMULA))?;
    for assumption in &program.assumptions {
        section(
            out,
            "Assuming",
            reading(program, &assumption.term, assumption.term.root(), Moment::Start),
        )?;
    }
    let [satisfying, breaking] = examples(program, spec, budget);
    example(out, "satisfies it", &satisfying, "No run satisfies it: it is unsatisfiable.")?;
    example(out, "breaks it", &breaking, "No run breaks it: it is always true.")?;
    section(out, "Plan", plan_in_words(program, spec, budget).join("\n"))
}

fn compare(program: &Program, specs: [&Spec; 2], budget: &Budget, out: &mut String) -> fmt::Result {
    let is_unnamed = specs[0].name_span.range().is_empty();
    let first =
        quote(if is_unnamed { program.sources.text(specs[0].span) } else { &specs[0].name });
    let second = quote(&specs[1].name);
    let runs = differences(program, specs, budget);
    match &runs {
        [Ok(None), Ok(None)] => {
            writeln!(out, "{first} and {second} are equivalent: the same runs satisfy them.")
        }
        [Ok(None), Ok(Some(_))] => writeln!(
            out,
            "{first} is stronger than {second}: every run that satisfies the first satisfies the \
             second."
        ),
        [Ok(Some(_)), Ok(None)] => writeln!(
            out,
            "{second} is stronger than {first}: every run that satisfies the first satisfies the \
             second."
        ),
        [Ok(Some(_)), Ok(Some(_))] => {
            writeln!(out, "{first} and {second} differ, and neither implies the other.")
        }
        _ => writeln!(out, "{first} and {second} are too large to compare in full."),
    }?;
    for (run, [one, other]) in runs.iter().zip([[&first, &second], [&second, &first]]) {
        if *run != Ok(None) {
            example(out, &format!("satisfies {one} but not {other}"), run, "")?;
        }
    }
    Ok(())
}

fn example(out: &mut String, purpose: &str, example: &Example, if_none: &str) -> fmt::Result {
    match example {
        Ok(Some(run)) if run.is_shortest => {
            section(out, &format!("A shortest run that {purpose}"), run)
        }
        Ok(Some(run)) => section(out, &format!("A short run that {purpose}"), run),
        Ok(None) => writeln!(out, "  {if_none}"),
        Err(reason) => writeln!(
            out,
            "  note[too-large]: the search for a run that {purpose} stopped: {reason}"
        ),
    }
}

fn section(out: &mut String, heading: &str, body: impl fmt::Display) -> fmt::Result {
    writeln!(out, "  {heading}:")?;
    body.to_string().lines().try_for_each(|line| writeln!(out, "    {line}"))
}
