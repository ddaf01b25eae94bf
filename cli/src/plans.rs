//! Gets a plan from a source or from a plan file, for the commands that take either.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ltlc_compiler::analysis;
use ltlc_compiler::budget::Budget;
use ltlc_compiler::diagnostic::{Code, Severity, quote};
use ltlc_compiler::plan::Plan;
use ltlc_compiler::resolve::Program;
use ltlc_handover::Rejected;
use ltlc_supervisor::Supervisor;

use crate::{check, input, output};

/// What a command does with a plan's specs.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// It writes the specs out.
    Meaning,
    /// It only judges runs, which it can do for a spec that no robot can satisfy.
    Judging,
    /// It steers a robot, so each spec must have a plan.
    Steering,
}

/// The plan in `file`, or that of the source there or of `formula`, with just `spec` if one is
/// named. Errors and warnings are printed.
pub fn load(
    file: Option<&Path>,
    formula: Option<&str>,
    env: Option<&str>,
    spec: Option<&str>,
    need: Need,
) -> Result<Plan> {
    let plan =
        match file.filter(|file| file.extension().is_some_and(|extension| extension == "json")) {
            Some(file) => stored(file, env, spec)?,
            None => Plan::from(&checked(file, formula, env, spec, need)?),
        };
    if need == Need::Steering {
        let refusals =
            plan.tasks.iter().filter_map(|task| Some((task, Supervisor::new(&plan, task).err()?)));
        let complaints: Vec<_> = refusals.collect();
        for (task, refusal) in &complaints {
            let name = quote(&task.name);
            output::complain(&anyhow::anyhow!(
                "{name} has no plan: {refusal}; `ltlc check` on its source says what to change"
            ));
        }
        ensure!(complaints.is_empty(), Rejected);
    }
    Ok(plan)
}

/// The source in `file` or `formula`, which has at least one spec and no error.
pub fn checked(
    file: Option<&Path>,
    formula: Option<&str>,
    env: Option<&str>,
    spec: Option<&str>,
    need: Need,
) -> Result<Program> {
    let mut program = input::load(file, formula, env)?;
    input::select(&mut program, spec)?;
    let mut diagnostics = match need {
        Need::Judging => program.diagnostics.clone(),
        _ => check::diagnose(&program, &Budget::states(analysis::DEFAULT_STATES)),
    };
    diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Note);
    for diagnostic in
        diagnostics.iter_mut().filter(|d| d.code == Code::NoPlan && need == Need::Steering)
    {
        diagnostic.severity = Severity::Error;
    }
    output::insist(&program.sources, &diagnostics)?;
    if program.specs.is_empty() {
        output::complain(&anyhow::anyhow!(
            "there is no spec in this file; add one, such as `spec task = F goal;`"
        ));
        bail!(Rejected);
    }
    Ok(program)
}

fn stored(file: &Path, env: Option<&str>, spec: Option<&str>) -> Result<Plan> {
    let read = || anyhow::Ok(Plan::from_json(&fs::read_to_string(file)?)?);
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
