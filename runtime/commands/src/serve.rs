//! `ltlc env --serve`: steps a simulated world for another program, over lines of JSON.

use std::io;

use anyhow::{Context, Result, bail, ensure};
use ltlc_compiler::diagnostic::count;
use ltlc_compiler::world::World;
use ltlc_io::print;
use ltlc_logs::read_line;
use ltlc_sim::episode::randomness;
use ltlc_sim::output::trace::regions_as_json;
use ltlc_sim::{Environment, Libraries, Scene, Start};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    #[serde(default)]
    reset: bool,
    #[serde(default)]
    seed: u64,
    #[serde(default)]
    episode: u64,
    start: Option<String>,
    action: Option<Vec<f64>>,
}

struct Server<'a> {
    world: &'a World,
    scene: &'a dyn Scene,
    libraries: Libraries,
    start: Start,
    environment: Box<dyn Environment>,
}

impl Server<'_> {
    fn answer(&mut self, line: &[u8]) -> Result<Value> {
        let request: Request = serde_json::from_slice(line).context("this is no request")?;
        match request {
            Request { reset: true, action: None, seed, episode, start } => {
                let start =
                    start.map_or(Ok(Start::Usual), |text| Start::parse(&text, self.world))?;
                if start != self.start {
                    (self.environment, self.start) =
                        (self.scene.environments(1, start, self.libraries)?.remove(0), start);
                }
                self.environment.reset(&mut randomness(seed, episode))?;
                let mut reply = self.state();
                let (discs, areas) = regions_as_json(&self.environment.regions());
                (reply["regions"], reply["areas"]) = (discs.into(), areas.into());
                Ok(reply)
            }
            Request { reset: false, action: Some(mut action), .. } => {
                let (controls, choices) =
                    (self.environment.action_size(), self.environment.choices());
                let size = controls + usize::from(choices > 0);
                ensure!(
                    action.len() == size,
                    "an action has {}, not {}",
                    count(size, "number"),
                    action.len()
                );
                if let Some(choice) = action.get(controls) {
                    ensure!(
                        choice.fract() == 0.0 && (0.0..choices as f64).contains(choice),
                        "a choice is a whole number from 0 to {}, not {choice}",
                        choices - 1
                    );
                }
                action[..controls].iter_mut().for_each(|number| *number = number.clamp(-1.0, 1.0));
                self.environment.step(&action);
                Ok(self.state())
            }
            _ => bail!("a request has either `\"reset\": true` or an `action`"),
        }
    }

    fn state(&self) -> Value {
        let (letter, [x, y]) = (self.environment.letter(), self.environment.position());
        let labels: Vec<_> =
            letter.labels().map(|label| &self.world.labels[label.index()]).collect();
        let (obs, over) = (self.environment.observation(), self.environment.is_over());
        json!({ "obs": obs, "labels": labels, "x": x, "y": y, "over": over })
    }
}

pub fn run(world: &World, scene: &dyn Scene, libraries: Libraries) -> Result<()> {
    let environment = scene.environments(1, Start::Usual, libraries)?.remove(0);
    let mut server = Server { world, scene, libraries, start: Start::Usual, environment };
    server.environment.reset(&mut randomness(0, 0))?;
    let greeting = json!({
        "format": "ltlc-env", "version": 1, "env": world.name, "labels": world.labels,
        "observation_size": server.environment.observation().len(),
        "action_size": server.environment.action_size(), "choices": server.environment.choices(),
    });
    print(format_args!("{greeting}\n"))?;
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    while read_line(&mut input, &mut line)? {
        if !line.trim_ascii().is_empty() {
            let reply = server
                .answer(&line)
                .unwrap_or_else(|error| json!({ "error": format!("{error:#}") }));
            print(format_args!("{reply}\n"))?;
        }
    }
    Ok(())
}
