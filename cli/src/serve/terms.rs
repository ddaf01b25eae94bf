//! What a mission was begun with. It is kept beside the log, which stays a plain list of requests.

use std::collections::HashMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::formula::{FormulaId, Node};
use ltlc_compiler::plan::{Plan, Task};
use ltlc_logs::Timing;
use serde_json::{Value, json};

use crate::output;

/// The spec and the options that give a log's requests their meaning.
pub struct Terms(Value);

fn path_beside(log: &Path) -> PathBuf {
    log.with_added_extension("mission")
}

impl Terms {
    pub fn new(plan: &Plan, task: &Task, timing: &Timing) -> Terms {
        Terms(json!({
            "spec": task.name,
            "digest": format!("{:016x}", digest(plan, task)),
            "period": timing.period,
            "time": timing.field.as_ref().map_or("time:s".to_owned(), ToString::to_string),
        }))
    }

    pub fn record(&self, log: &Path) -> Result<()> {
        output::write_file(&path_beside(log), format!("{}\n", self.0))
    }

    /// Fails if `log` was begun on other terms, and says whether its terms are known.
    pub fn check(&self, log: &Path) -> Result<bool> {
        let path = path_beside(log);
        let (name, text) = (path.display(), fs::read(&path));
        if text.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            output::tell(format_args!(
                "note: there is no {name}, so the spec and the period are taken to be the same"
            ));
            return Ok(false);
        }
        let read = || anyhow::Ok(serde_json::from_slice::<Value>(&text?)?);
        let old = read().with_context(|| format!("cannot read {name}; remove it to do without"))?;
        ensure!(
            old["digest"] == self.0["digest"],
            "it was begun with another spec, {} as that was then; resume with that one, or name \
             another log",
            quote(old["spec"].as_str().unwrap_or_default())
        );
        if let Some(option) = ["period", "time"].into_iter().find(|&key| old[key] != self.0[key]) {
            match &old[option] {
                Value::Null => bail!("it was begun without `--{option}`; resume it so"),
                value => bail!(
                    "it was begun with `--{option} {}`; resume it so",
                    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
                ),
            }
        }
        Ok(true)
    }
}

/// FNV-1a, which unlike the standard library's hashes is the same in every build.
fn hash(text: &str) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// A hash of what the task and the assumptions say. It does not depend on how labels and formulas
/// are numbered, so a source, its plan and the source with other specs added all have the same.
fn digest(plan: &Plan, task: &Task) -> u64 {
    let assumed = || plan.assumptions.iter().map(|clause| clause.formula);
    let mut hashes = HashMap::<FormulaId, u64>::new();
    for part in plan.formulas.subformulas(assumed().chain([task.formula])) {
        let node = plan.formulas.node(part);
        let mut operands: Vec<_> = node.operands().map(|operand| hashes[&operand]).collect();
        if matches!(node, Node::And(_) | Node::Or(_) | Node::Iff(..) | Node::Xor(..)) {
            operands.sort_unstable();
        }
        let top = match node.label() {
            None => json!(node.map(|_| FormulaId::TRUE)),
            Some(label) => {
                let test = plan.comparisons.iter().find(|test| test.label == label);
                json!([
                    plan.formulas.name(label),
                    matches!(node, Node::Label(_)),
                    plan.inputs.contains(&label),
                    test.map(|test| json!([test.field, test.relation, test.value])),
                ])
            }
        };
        hashes.insert(part, hash(&json!([top, operands]).to_string()));
    }
    let mut assumed: Vec<_> = assumed().map(|formula| hashes[&formula]).collect();
    assumed.sort_unstable();
    hash(&json!([hashes[&task.formula], assumed]).to_string())
}
