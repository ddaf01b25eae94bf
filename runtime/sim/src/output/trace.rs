//! Traces: every state of one episode, a line of JSON each.

use std::fmt::Write as _;
use std::path::Path;

use anyhow::Result;
use ltlc_compiler::world::{Region, Shape, World};
use ltlc_supervisor::{Cause, NamedSubgoal, Outcome};
use serde::Serialize;
use serde_json::{Value, json};

use crate::episode::{Episode, Moment, Recorder};

const FORMAT: &str = "ltlc-trace";
const VERSION: u32 = 1;
/// A longer name would not fit in a file's.
const MAX_STEM: usize = 180;

/// Writes a trace file for each episode that it records.
pub struct Tracer<'a> {
    /// The folder for the files.
    pub folder: &'a Path,
    /// The spec's name.
    pub spec: &'a str,
    /// The world.
    pub world: &'a World,
    /// The run's seed.
    pub seed: u64,
    /// The lines of the episode so far.
    pub text: Vec<u8>,
}

/// A name as a part of a file's name: what a path or a shell might act on is escaped as in a URL.
pub fn file_stem(name: &str) -> String {
    let mut stem = String::new();
    for character in name.chars() {
        if stem.len() > MAX_STEM {
            return format!("{stem}~{}", crate::file::fingerprint(name.bytes()));
        } else if character.is_alphanumeric() || character == '_' {
            stem.push(character);
        } else {
            character
                .encode_utf8(&mut [0; 4])
                .bytes()
                .for_each(|byte| _ = write!(stem, "%{byte:02X}"));
        }
    }
    stem
}

/// The discs among `regions`, and the rectangles.
pub fn regions_as_json(regions: &[Region]) -> (Vec<Value>, Vec<Value>) {
    let (mut discs, mut areas) = (Vec::new(), Vec::new());
    for Region { label, shape } in regions {
        match shape {
            Shape::Disc { centre: [x, y], radius } => {
                discs.push(json!({ "label": label, "x": x, "y": y, "radius": radius }));
            }
            Shape::Tiles(tiles) => areas.extend(tiles.iter().map(|tile| {
                let [x, y] = [0, 1].map(|axis| [tile.low[axis], tile.high[axis]]);
                json!({ "label": label, "x": x, "y": y })
            })),
        }
    }
    (discs, areas)
}

impl Tracer<'_> {
    fn line(&mut self, value: impl Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.text, &value)?;
        self.text.push(b'\n');
        Ok(())
    }
}

impl Recorder for Tracer<'_> {
    fn begin(&mut self, episode: u64, regions: &[Region]) -> Result<()> {
        let (discs, areas) = regions_as_json(regions);
        self.text.clear();
        self.line(json!({
            "format": FORMAT, "version": VERSION, "spec": self.spec, "env": self.world.name,
            "seed": self.seed, "episode": episode, "regions": discs, "areas": areas,
        }))
    }

    fn record(&mut self, moment: &Moment) -> Result<()> {
        #[derive(Serialize)]
        struct State<'a> {
            t: u64,
            x: f64,
            y: f64,
            labels: Vec<&'a str>,
            obs: &'a [f64],
            action: Option<&'a [f64]>,
            subgoal: NamedSubgoal<'a>,
        }
        let Moment { step: t, position: [x, y], letter, observation: obs, action, .. } = *moment;
        let labels =
            letter.labels().map(|label| self.world.labels[label.index()].as_str()).collect();
        self.line(State {
            t,
            x,
            y,
            labels,
            obs,
            action,
            subgoal: moment.supervisor.named_subgoal(),
        })
    }

    fn end(&mut self, episode: &Episode) -> Result<()> {
        #[derive(Serialize)]
        struct End<'a> {
            outcome: Outcome,
            #[serde(skip_serializing_if = "Option::is_none")]
            cause: Option<&'a Cause>,
        }
        self.line(End { outcome: episode.outcome, cause: episode.cause.as_ref() })?;
        let name = format!("{}-{}.jsonl", file_stem(self.spec), episode.number);
        ltlc_io::write_file(&self.folder.join(name), &self.text)
    }
}
