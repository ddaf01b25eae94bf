//! Policy files: named tensors, and a manifest that says what they are and how they were made.

mod torch;

use std::collections::BTreeMap;
use std::hash::Hasher;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, Serialize};

use torch::Unreadable;
pub use torch::{Array, Arrays, Data};

const FORMAT: &str = "ltlc-policy";
const VERSION: u32 = 1;
const MANIFEST: &str = "manifest";
const MAX_BYTES: u64 = 256 << 20;

/// A trained policy, or a checkpoint on the way to one.
#[derive(Clone, Debug, PartialEq)]
pub struct PolicyFile {
    /// What the tensors are.
    pub manifest: Manifest,
    /// The networks and the learned maps.
    pub arrays: Arrays,
}

/// The description that a policy file carries, as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format: String,
    version: u32,
    /// The robot that the policy drives.
    pub robot: String,
    /// The widths of each network's layers, from input to output.
    pub sizes: BTreeMap<String, Vec<usize>>,
    /// The worlds that it was trained in.
    pub worlds: Vec<KnownWorld>,
    /// The runs of `ltlc train` that made it, oldest first.
    pub training: Vec<Run>,
}

/// A world that a policy was trained in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownWorld {
    /// Its name at the time.
    pub name: String,
    /// A digest of what the policy learned about, to notice that it has changed since.
    pub fingerprint: String,
}

/// One run of `ltlc train`, with its resumptions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// A command that repeats it.
    pub command: String,
    /// A digest of its world's file, so that it is not resumed in another.
    #[serde(default)]
    pub world: String,
    /// Its seed.
    #[serde(default)]
    pub seed: u64,
    /// Its time limit.
    pub minutes: Option<f64>,
    /// The time that it has taken.
    pub seconds: f64,
    /// How far each of its stages has come.
    pub lessons: BTreeMap<String, Progress>,
}

/// How far a stage has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// The share that is done, from 0 to 1.
    pub done: f64,
    /// The steps of experience so far.
    pub steps: u64,
    /// The mean reward a step, against the steps taken by then.
    pub curve: Vec<(u64, f32)>,
}

impl PolicyFile {
    /// A file for `robot` that has learned nothing yet.
    pub fn untrained(robot: &str) -> PolicyFile {
        let manifest = Manifest {
            format: FORMAT.to_owned(),
            version: VERSION,
            robot: robot.to_owned(),
            sizes: BTreeMap::new(),
            worlds: Vec::new(),
            training: Vec::new(),
        };
        PolicyFile { manifest, arrays: Arrays::new() }
    }

    /// Whether its last run of training builds on one before.
    pub fn is_fine_tuning(&self) -> bool {
        self.manifest.training.len() > 1
    }

    /// Reads the file at `path`.
    pub fn open(path: &Path) -> Result<PolicyFile> {
        let read = || {
            if std::fs::metadata(path)?.len() > MAX_BYTES {
                bail!("it is over {} MB, which no ltlc policy is", MAX_BYTES >> 20);
            }
            PolicyFile::from_bytes(&std::fs::read(path)?)
        };
        read().with_context(|| format!("cannot use `{}` as a policy", path.display()))
    }

    /// Reads the contents of a policy file.
    pub fn from_bytes(bytes: &[u8]) -> Result<PolicyFile> {
        let foreign = || {
            anyhow!(
                "it was not written by `ltlc train`; train one with `ltlc train --env WORLD -o \
                 FILE.pt`, or leave out `--policy` for the built-in one. To score a network of \
                 your own, use `ltlc.evaluate` in Python"
            )
        };
        let mut arrays = torch::load(bytes).map_err(|why| match why {
            Unreadable::Foreign => foreign(),
            Unreadable::Damaged(cause) => damaged(cause),
        })?;
        let json = arrays.remove(MANIFEST).and_then(|array| array.bytes()).ok_or_else(foreign)?;
        let json: serde_json::Value = serde_json::from_slice(&json).map_err(|_| foreign())?;
        match json["version"].as_u64() {
            _ if json["format"] != FORMAT => return Err(foreign()),
            Some(version) if version > VERSION.into() => bail!(
                "it has format version {version}, and this ltlc reads up to {VERSION}; upgrade \
                 ltlc"
            ),
            _ => {}
        }
        Ok(PolicyFile { manifest: serde_json::from_value(json).map_err(damaged)?, arrays })
    }

    /// The contents of the file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let json = serde_json::to_vec(&self.manifest)?;
        let mut arrays = self.arrays.clone();
        arrays.insert(
            MANIFEST.to_owned(),
            Array { shape: vec![json.len()], data: Data::Bytes(json) },
        );
        torch::save(&arrays)
    }

    /// Notes that the policy has learned the world `name`.
    pub fn add_world(&mut self, name: &str, fingerprint: String) {
        let name = Path::new(name).file_name().unwrap_or_default().display().to_string();
        let known = KnownWorld { name, fingerprint };
        if !self.manifest.worlds.contains(&known) {
            self.manifest.worlds.push(known);
        }
    }

    /// The shape and elements of the float tensor `name`, all of them finite.
    pub fn floats(&self, name: &str) -> Result<(&[usize], &[f32])> {
        match self.arrays.get(name) {
            Some(Array { shape, data: Data::Floats(floats) })
                if floats.iter().all(|x| x.is_finite()) =>
            {
                Ok((shape, floats))
            }
            _ => Err(damaged(format!("`{name}` is missing, or is not all finite floats"))),
        }
    }

    /// Adds or replaces the float tensor `name`.
    pub fn set_floats(&mut self, name: String, shape: Vec<usize>, floats: Vec<f32>) {
        self.arrays.insert(name, Array { shape, data: Data::Floats(floats) });
    }
}

/// A digest that is the same in every version: 64-bit FNV-1a, in hexadecimal.
pub fn fingerprint(bytes: impl IntoIterator<Item = u8>) -> String {
    let mut hasher = fnv::FnvHasher::default();
    bytes.into_iter().for_each(|byte| hasher.write_u8(byte));
    format!("{:016x}", hasher.finish())
}

/// The error for a policy file that is ours, but not whole.
pub fn damaged(cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("the policy file is cut off or damaged ({cause}); copy it again, or train a new one")
}
