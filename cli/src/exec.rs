//! `ltlc exec`: all that can be found wrong without a simulator is found here.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use ltlc_commands::{Command, ExecOptions, Libraries, Request};
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::formula::LabelId;

use crate::input::{Subject, Syntax};
use crate::output;
use crate::plans::{self, Need};

/// Run specs on a policy in a simulated world
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ltlc exec task.ltl --policy ant.pt --plot paths.svg
  ltlc exec --env ant16 -f 'F room(0,2) & F room(2,0)' --episodes 100")]
pub struct Arguments {
    /// A source or a compiled plan [default: the folder's only .ltl file]
    #[arg(value_name = "FILE|PLAN")]
    file: Option<PathBuf>,
    /// Run this formula instead of a file
    #[arg(short, long, conflicts_with = "file")]
    formula: Option<String>,
    /// The world, in place of the file's `env`
    #[arg(long, value_name = "WORLD")]
    env: Option<String>,
    /// Run only this spec
    #[arg(long, value_name = "NAME")]
    spec: Option<String>,
    #[command(flatten)]
    syntax: Syntax,
    #[command(flatten)]
    options: ExecOptions,
}

pub fn run(Arguments { file, formula, env, spec, syntax, options }: Arguments) -> Result<()> {
    let [formula, env, spec] = [&formula, &env, &spec].map(Option::as_deref);
    let plan =
        plans::load(Subject { file: file.as_deref(), formula, env, spec, syntax }, Need::Strategy)?;

    let inputs = file.iter().chain(&options.policy).map(PathBuf::as_path).chain(env.map(Path::new));
    output::check_harmless(options.files(), inputs)?;
    let Some(world) = &plan.world else {
        bail!(
            "there is no world to run in; add `--env ant16`, or `env \"ant16\";` to the source \
             (`ltlc env` lists the worlds)"
        );
    };
    ltlc_worlds::scene(world)?;
    for task in &plan.tasks {
        let is_foreign = |label: &LabelId| label.index() >= world.labels.len();
        if let Some(label) = plan.formulas.labels_in(task.formula).into_iter().find(is_foreign) {
            bail!(
                "{} uses {}, which {} never makes true; bind it to that world's labels, as in \
                 `atom {} = {};`",
                quote(&task.name),
                quote(plan.formulas.name(label)),
                quote(&world.name),
                plan.formulas.spelling(label),
                world.labels[0],
            );
        }
    }
    let command = Command::Exec { plan: plan.to_json(Vec::new()), options: Box::new(options) };
    Request::new(world, command).carry_out(Libraries::default())
}
