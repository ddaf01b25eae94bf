//! `ltlc env --serve`: steps a simulated world for another program, over lines of JSON.

use std::io;

use anyhow::{Context, Result, bail, ensure};
use ltlc_compiler::world::World as WorldFile;
use ltlc_handover::print;
use ltlc_runtime::World;
use ltlc_runtime::episode::randomness;
use ltlc_runtime::output::trace::regions_as_json;
use ltlc_runtime::robot::{Start, simulation};
use ltlc_supervisor::log::read_line;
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
    file: &'a WorldFile,
    start: Start,
    world: Box<dyn World>,
}

impl Server<'_> {
    fn answer(&mut self, line: &[u8]) -> Result<Value> {
        let request: Request = serde_json::from_slice(line).context("this is no request")?;
        match request {
            Request { reset: true, action: None, seed, episode, start } => {
                let start =
                    start.map_or(Ok(Start::Usual), |text| Start::parse(&text, self.file))?;
                if start != self.start {
                    (self.world, self.start) = (simulation(self.file, start)?, start);
                }
                self.world.reset(&mut randomness(seed, episode))?;
                let mut reply = self.state();
                let (discs, areas) = regions_as_json(&self.world.regions());
                (reply["regions"], reply["areas"]) = (discs.into(), areas.into());
                Ok(reply)
            }
            Request { reset: false, action: Some(action), .. } => {
                let size = self.world.action_size();
                ensure!(action.len() == size, "an action has {size} numbers, not {}", action.len());
                self.world
                    .step(&action.iter().map(|number| number.clamp(-1.0, 1.0)).collect::<Vec<_>>());
                Ok(self.state())
            }
            _ => bail!("a request has either `\"reset\": true` or an `action`"),
        }
    }

    fn state(&self) -> Value {
        let (letter, [x, y]) = (self.world.letter(), self.world.position());
        let labels: Vec<_> =
            letter.labels().map(|label| &self.file.labels[label.index()]).collect();
        let (obs, over) = (self.world.observation(), self.world.is_over());
        json!({ "obs": obs, "labels": labels, "x": x, "y": y, "over": over })
    }
}

pub fn run(file: &WorldFile) -> Result<()> {
    let mut server = Server { file, start: Start::Usual, world: simulation(file, Start::Usual)? };
    server.world.reset(&mut randomness(0, 0))?;
    let greeting = json!({
        "format": "ltlc-env", "version": 1, "env": file.name, "labels": file.labels,
        "observation_size": server.world.observation().len(),
        "action_size": server.world.action_size(),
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
