//! `ltlc train`: begins or resumes a curriculum, and writes its result.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::world::World;
use ltlc_io::{check_writable, print, write_file};
use ltlc_sim::file::{PolicyFile, Run, fingerprint};
use ltlc_sim::output::curve;
use ltlc_sim::training::Curriculum;
use ltlc_sim::{Libraries, Scene, Training};

use crate::options::TrainOptions;
use crate::policy;

fn checkpoint(options: &TrainOptions) -> PathBuf {
    options.output.with_added_extension("checkpoint")
}

/// The policy to train, whose last run is the one that is asked for. This writes nothing.
pub fn prepare(world: &World, scene: &dyn Scene, options: &TrainOptions) -> Result<PolicyFile> {
    ensure!(
        scene.training(false) != Training::Nothing,
        "the policy for {} has nothing to learn; `ltlc exec` runs it as it is",
        quote(&world.name)
    );
    options.plot.iter().chain([&options.output]).try_for_each(|path| check_writable(path))?;
    match options.resume {
        true => resume(world, &checkpoint(options)),
        false => begin(world, scene, options),
    }
}

/// Takes the last run of `file` to its end, and writes the result.
pub fn run(
    world: &World,
    scene: &dyn Scene,
    file: PolicyFile,
    options: &TrainOptions,
    libraries: Libraries,
) -> Result<()> {
    let mut curriculum = Curriculum::new(file, checkpoint(options), libraries.learners);
    curriculum.save()?;
    scene.train(&world.name, &mut curriculum, libraries)?;

    let file = curriculum.file;
    write_file(&options.output, file.to_bytes()?)?;
    std::fs::remove_file(checkpoint(options))?;
    if let Some(path) = &options.plot {
        write_file(path, curve::draw(&file.manifest))?;
    }
    let minutes = file.manifest.training.last().map_or(0.0, |run| run.seconds / 60.0);
    print(format_args!(
        "wrote {} after {minutes:.1} minutes of training\n",
        options.output.display()
    ))
}

fn begin(world: &World, scene: &dyn Scene, options: &TrainOptions) -> Result<PolicyFile> {
    let checkpoint = checkpoint(options);
    if checkpoint.exists() {
        bail!(
            "an earlier run was interrupted; add `--resume` to go on with it, or delete {} to \
             start again",
            checkpoint.display()
        );
    }
    let mut command =
        format!("ltlc train --env {} --seed {}", file_name(world.name.as_ref()), options.seed);
    command.extend(options.minutes.map(|minutes| format!(" --minutes {minutes}")));
    command.extend(options.from.as_ref().map(|from| format!(" --from {}", file_name(from))));
    let mut file = match &options.from {
        Some(path) => policy::open(path, world, scene)?,
        None => PolicyFile::untrained(policy::robot(world)?),
    };
    file.manifest.training.push(Run {
        command: format!("{command} -o {}", file_name(&options.output)),
        world: fingerprint(world.source.bytes()),
        seed: options.seed,
        minutes: options.minutes,
        seconds: 0.0,
        lessons: Default::default(),
    });
    Ok(file)
}

/// A policy file is passed around, so it does not record its maker's folders.
fn file_name(path: &Path) -> impl std::fmt::Display {
    path.file_name().unwrap_or_default().display()
}

fn resume(world: &World, checkpoint: &Path) -> Result<PolicyFile> {
    let name = checkpoint.display();
    ensure!(checkpoint.exists(), "there is no {name} to resume; leave out `--resume` to start");
    let file = PolicyFile::open(checkpoint)?;
    match file.manifest.training.last() {
        Some(run) if run.world == fingerprint(world.source.bytes()) => Ok(file),
        _ => bail!("{name} is from training in another world; resume with that one, or delete it"),
    }
}
