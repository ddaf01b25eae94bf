//! `ltlc serve` and `ltlc monitor`, through the binary.

mod damage;
#[path = "../../../tests/folder.rs"]
mod folder;
mod letters;
mod monitor;
mod reading;
mod reasons;
mod serve;
mod timing;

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

/// What `ltlc monitor --json ARGUMENTS` says last of `log`: a report, or an error. All that goes to
/// standard error must be in it, and the status must agree with it.
fn audit(source: &str, log: impl AsRef<[u8]>, arguments: &str) -> Value {
    let folder = Folder::with(&[("task.ltl", source)]);
    folder.write("log", log);
    let Outcome { status, out, err } =
        folder.run(&format!("ltlc monitor task.ltl log --json {arguments}"));
    let last = json_lines(&out).pop().unwrap_or_else(|| panic!("{err}"));
    let told = err.lines().map(|line| line.split_once(": ").unwrap().1);
    assert_eq!(told.collect::<Vec<_>>().join("\n"), said(&last));
    assert_eq!(
        status,
        i32::from(last["verdict"] == "violated" || last["error"].is_string()),
        "{err}"
    );
    last
}

/// The warnings and the error of a report or a reply, a line each.
fn said(json: &Value) -> String {
    let all = json["warnings"].as_array().into_iter().flatten().chain([&json["error"]]);
    all.filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
}

/// The report on a log of which nothing is said.
fn report(source: &str, log: &str, arguments: &str) -> Value {
    let report = audit(source, log, arguments);
    assert_eq!(said(&report), "", "{source} on {log}");
    report
}

fn pick(value: &Value, keys: &[&str]) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| pick(item, keys)).collect(),
        _ => keys.iter().map(|&key| value[key].clone()).collect(),
    }
}

fn replies(folder: &Folder, requests: &str, arguments: &str) -> Vec<Value> {
    folder.write("requests", requests);
    let outcome = folder.run(&format!("ltlc serve {arguments} <requests"));
    assert_eq!(outcome.status, 0, "{}", outcome.err);
    json_lines(&outcome.out)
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
    let expected = "courier: violated at step 46 (time 46), because the log ended
  broken: G (order -> F (shelf & F desk))
  owed since step 2 (time 2): F desk, for G (order -> F (shelf & F desk))\n";
    assert_eq!((cut.status, cut.out.as_str()), (1, expected));
}
