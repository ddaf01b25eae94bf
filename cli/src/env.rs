//! `ltlc env`.

use std::fmt::Write;

use anyhow::Result;
use ltlc_commands::{Command, Libraries, Request};
use ltlc_compiler::world::World;
use ltlc_worlds::CATALOGUE;

use crate::{input, output};

/// List the built-in worlds, or describe one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ltlc env ant16
  ltlc env zones --source > my.toml")]
pub struct Arguments {
    /// A built-in world, or a world file
    world: Option<String>,
    /// Print the world's file, to start your own from
    #[arg(long, requires = "world")]
    source: bool,
    /// Simulate the world for another program: a line of JSON in, a line out
    #[arg(long, requires = "world", conflicts_with = "source")]
    serve: bool,
}

pub fn run(Arguments { world, source, serve }: Arguments) -> Result<()> {
    match world.as_deref().map(input::world).transpose()? {
        Some(world) if serve => {
            Request::new(&world, Command::Serve).carry_out(Libraries::default())
        }
        Some(world) if source => output::print(world.source),
        Some(world) => output::print(describe(&world)?),
        None => {
            let worlds = CATALOGUE.names().filter_map(|name| CATALOGUE.builtin(name));
            let line = |World { name, description, .. }| format!("{name:14} {description}\n");
            output::print(worlds.map(line).collect::<String>())
        }
    }
}

fn describe(world: &World) -> Result<String> {
    let (mut text, scene) = (world.name.clone(), ltlc_worlds::scene(world).ok());
    if !world.description.is_empty() {
        write!(text, ": {}", world.description)?;
    }
    writeln!(
        text,
        "\nrobot: {}\n\nlabels:",
        world.robot.as_ref().map_or("your own", |robot| robot.name)
    )?;
    let width = world.labels.iter().map(|label| label.chars().count()).max().unwrap_or(0).min(40);
    for (index, label) in world.labels.iter().enumerate() {
        let place = scene.as_ref().map(|scene| scene.describe(index)).unwrap_or_default();
        let implied = world.implies.iter().filter(|(from, _)| from == label);
        let implied: String = implied.map(|(_, to)| format!("; implies {to}")).collect();
        let about = format!("{place}{implied}");
        writeln!(
            text,
            "  {}",
            format!("{label:width$}  {}", about.trim_start_matches("; ")).trim_end()
        )?;
    }
    for (heading, groups) in
        [("at most one of", &world.exclusive), ("exactly one of", &world.one_of)]
    {
        for group in groups {
            write!(text, "\n{heading}: {}\n", group.join(", "))?;
        }
    }
    if let Some([x, y]) = scene.and_then(|scene| scene.start()) {
        writeln!(text, "\nstart: ({x}, {y})")?;
    }
    Ok(text)
}
