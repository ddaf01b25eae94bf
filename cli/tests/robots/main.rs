//! `ltlc serve` and `ltlc monitor`, through the binary.

#[path = "../../../tests/folder.rs"]
mod folder;
mod monitor;
mod serve;

use folder::{Folder, Outcome};
use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_ltlc");
const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples");

const DEPOT: &str = "atom shelf, desk, dock; exclusive shelf, desk, dock;
input order; input low = battery < 20.5;
assume G (order -> !low);
spec deliver = G (order -> F (shelf & F desk)) & G (low -> X !shelf);";

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A log of steps written as `a b+c -`, each with a full battery unless it says `low`.
fn log(steps: &str) -> String {
    let line = |(time, step): (usize, &str)| {
        let labels: Vec<_> = step.split('+').filter(|name| !["-", "low"].contains(name)).collect();
        let battery = if step.contains("low") { 20.25 } else { 80.0 };
        format!("{}\n", serde_json::json!({ "labels": labels, "battery": battery, "time": time }))
    };
    steps.split_whitespace().enumerate().map(line).collect()
}

#[test]
fn the_courier_delivers_from_the_plan_alone_and_its_log_bears_that_out() {
    let folder = Folder::with(&[]);
    let Outcome { status, out, err } = folder.run(&format!(
        "ltlc compile '{EXAMPLES}/courier.ltl' -o plan.json && python3 '{EXAMPLES}/courier.py' \
         plan.json log.jsonl"
    ));
    assert_eq!(status, 0, "{err}");
    assert!(out.contains("killed") && err.contains("carrying on after 13 requests"), "{out}{err}");
    let steps = json_lines(&folder.read("log.jsonl"));
    let mut places: Vec<_> = steps.iter().filter_map(|step| step["labels"][0].as_str()).collect();
    places.retain(|&label| label != "open");
    places.dedup();
    assert_eq!(places, ["dock", "shelf", "dock", "shelf", "doorway", "desk"]);

    assert_eq!(folder.run("ltlc monitor plan.json log.jsonl --finite").status, 0);
    let cut = folder.run("head -n 47 log.jsonl | ltlc monitor plan.json --finite");
    let expected = "courier: violated at step 46 (time 46)
  broken: G (order -> F (shelf & F desk))
  owed since step 2 (time 2): F desk, for G (order -> F (shelf & F desk))\n";
    assert_eq!((cut.status, cut.out.as_str()), (1, expected));
}
