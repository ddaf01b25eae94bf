//! `ltlc train`: begins or resumes a course, and writes its result.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use ltlc_compiler::world::World;
use ltlc_handover::{TrainOptions, check_writable, write_file};
use ltlc_worlds::{CATALOGUE, Scene};

use crate::file::{PolicyFile, Run, fingerprint};
use crate::learn::course::Course;
use crate::robot::{check_robot, open_policy};
use crate::{ant, point};

/// Trains a policy for `world`, and returns it once it is written.
pub fn train(world: &World, options: &TrainOptions) -> Result<PolicyFile> {
    let scene = &ltlc_worlds::scene(world)?;
    options.plot.iter().chain([&options.output]).try_for_each(|path| check_writable(path))?;
    let checkpoint = options.output.with_added_extension("checkpoint");
    let file = if options.resume {
        resume(world, &checkpoint)?
    } else {
        begin(world, options, &checkpoint)?
    };
    let mut course = Course::new(file, checkpoint.clone());
    course.save()?;

    // One file serves all the built-in worlds of its robot.
    let builtin = CATALOGUE
        .names()
        .filter_map(|name| Some((name, ltlc_worlds::scene(&CATALOGUE.builtin(name)?).ok()?)));
    let siblings: Vec<_> = builtin.filter(|(_, other)| other != scene).collect();
    let siblings = siblings.iter().map(|(name, scene)| (*name, scene));
    let scenes = [(world.name.as_str(), scene)].into_iter().chain(siblings);
    let pool =
        rayon::ThreadPoolBuilder::new().start_handler(|_| tch::set_num_threads(1)).build()?;
    pool.install(|| match scene {
        Scene::Maze(_) => {
            let mazes = scenes.filter_map(|(name, scene)| Some((name, scene.as_maze()?)));
            ant::train(&mut course, &mazes.collect::<Vec<_>>())
        }
        Scene::Zones(_) => {
            let zones = scenes.filter_map(|(name, scene)| Some((name, scene.as_zones()?)));
            point::train(&mut course, &zones.collect::<Vec<_>>())
        }
    })?;

    write_file(&options.output, course.file.to_bytes()?)?;
    std::fs::remove_file(checkpoint)?;
    if let Some(path) = &options.plot {
        write_file(path, crate::output::curve::draw(&course.file.manifest))?;
    }
    Ok(course.file)
}

fn begin(world: &World, options: &TrainOptions, checkpoint: &Path) -> Result<PolicyFile> {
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
        Some(path) => open_policy(path, &ltlc_worlds::scene(world)?)?,
        None => PolicyFile::untrained(ltlc_worlds::scene(world)?.robot()),
    };
    check_robot(&file, world)?;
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
