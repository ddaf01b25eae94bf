//! Gets a plan from a source or from a plan file, for the commands that take either.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ltlc_compiler::analysis;
use ltlc_compiler::budget::Budget;
use ltlc_compiler::diagnostic::{Code, Severity};
use ltlc_compiler::plan::Plan;
use ltlc_compiler::resolve::Program;
use ltlc_io::{read_regular, read_text, rejection};
use ltlc_worlds::CATALOGUE;

use crate::input::{self, Subject};
use crate::{check, output};

/// What a command does with a plan's specs.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// It writes the specs out.
    Meaning,
    /// It only monitors runs, which it can do for a spec that no robot can satisfy.
    Monitor,
    /// It steers a robot, so each spec must have a plan.
    Strategy,
}

/// The plan in the subject's file, or that of its source. Errors and warnings are printed.
pub fn load(subject: Subject, need: Need) -> Result<Plan> {
    match subject.file.filter(|file| is_plan(file)) {
        Some(file) => stored(file, subject),
        None => Ok(Plan::from(&checked(subject, need)?)),
    }
}

/// The subject's source, which has at least one spec and no error.
pub fn checked(subject: Subject, need: Need) -> Result<Program> {
    let program = subject.load()?;
    let mut diagnostics = match need {
        Need::Monitor => analysis::check_reading(&program),
        _ => check::diagnose(&program, &Budget::states(analysis::DEFAULT_STATES)),
    };
    diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Note);
    for diagnostic in &mut diagnostics {
        if diagnostic.code == Code::NoPlan && need == Need::Strategy {
            diagnostic.severity = Severity::Error;
        }
    }
    output::insist(&program.sources, &diagnostics)?;
    if program.specs.is_empty() {
        return Err(rejection(
            "there is no spec in this file; add one, such as `spec task = F goal;`",
        ));
    }
    Ok(program)
}

fn is_plan(file: &Path) -> bool {
    const BEGINNING: usize = 64;
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        || read_regular(file, BEGINNING).is_ok_and(|beginning| Plan::is_meant(&beginning))
}

fn stored(file: &Path, Subject { env, spec, .. }: Subject) -> Result<Plan> {
    let read =
        || anyhow::Ok(Plan::from_json(&read_text(File::open(file)?, usize::MAX)?, CATALOGUE)?);
    let mut plan = read().with_context(|| format!("cannot use {} as a plan", file.display()))?;
    if let Some(name) = spec {
        input::check_spec_name(file, name, plan.tasks.iter().map(|task| task.name.as_str()))?;
        plan.tasks.retain(|task| task.name == name);
    }
    if let Some(world) = env.map(input::world).transpose()? {
        let fits = plan.world.as_ref().is_some_and(|own| {
            (&own.labels, &own.exclusive, &own.one_of, &own.implies)
                == (&world.labels, &world.exclusive, &world.one_of, &world.implies)
        });
        ensure!(
            fits,
            "this plan was compiled for other labels; compile its source with `--env {}`",
            world.name
        );
        plan.world = Some(world);
    }
    Ok(plan)
}
