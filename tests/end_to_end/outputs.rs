//! What `exec` writes.

use serde_json::json;

use crate::{Folder, json_lines};

const TASKS: &str =
    "env \"zones\"; spec one = F red & F white; spec two = !red U (black & F yellow);";

#[test]
fn an_episode_depends_on_its_seed_and_number_alone() {
    let maze = "env \"ant16_open\"; spec one = F room(1,0); spec two = F room(0,1) & F room(1,0);";
    for tasks in [TASKS, maze] {
        let folder = Folder::with(&[("tasks.ltl", tasks)]);
        folder.ok("ltlc exec --seed 7 --episodes 5 --jobs 3 --trace all");
        let third = "ltlc exec --spec two --first-episode 3 --episodes 1";
        folder.ok(&format!("{third} --seed 7 --jobs 1 --trace alone"));
        folder.ok(&format!("{third} --seed 8 --trace other"));
        let states = |run| json_lines(&folder.read(&format!("{run}/two-3.jsonl"))).split_off(1);
        assert!(states("all") == states("alone") && states("all") != states("other"));
    }
}

#[test]
fn the_figures_the_table_and_the_traces_agree() {
    let folder = Folder::with(&[("tasks.ltl", TASKS)]);
    let figures = folder.figures("--spec one --episodes 3 --csv runs.csv --trace traces").remove(0);
    let traces = [0, 1, 2].map(|k| json_lines(&folder.read(&format!("traces/one-{k}.jsonl"))));
    let steps = traces.each_ref().map(|trace| trace.len() - 3);
    let rows: String = (0..3).map(|k| format!("one,0,{k},success,{},0,1,\n", steps[k])).collect();
    assert_eq!(
        folder.read("runs.csv"),
        format!("spec,seed,episode,outcome,steps,laps,hold,cause\n{rows}")
    );
    assert_eq!(figures["total_steps"], steps.iter().sum::<usize>());

    let [header, first, .., last, end] = &traces[2][..] else { panic!("too short") };
    assert_eq!(
        json!([header["format"], header["env"], header["episode"]]),
        json!(["ltlc-trace", "zones", 2])
    );
    assert_eq!(
        (first["obs"].as_array().unwrap().len(), first["action"].as_array().unwrap().len()),
        (76, 2)
    );
    assert_eq!((&last["t"], end), (&json!(steps[2]), &json!({"outcome": "success"})));
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    let underfoot = header["regions"].as_array().unwrap().iter().filter(|zone| {
        let [x, y] = ["x", "y"].map(|axis| number(&zone[axis]) - number(&last[axis]));
        x.hypot(y) <= number(&zone["radius"])
    });
    assert_eq!(
        last["labels"],
        underfoot.map(|zone| zone["label"].clone()).collect::<serde_json::Value>()
    );
}

#[test]
fn names_stay_text_in_pictures_tables_and_file_names() {
    let source = r#"env "zones"; spec "../<b>&a\"b" = F red; spec "=1+1" = F white;"#;
    let folder = Folder::with(&[("tasks.ltl", source)]);
    folder.ok("ltlc exec --episodes 1 --plot paths.svg --csv runs.csv --trace traces");
    assert_eq!(
        folder.ok("LC_ALL=C ls traces"),
        "%2E%2E%2F%3Cb%3E%26a%22b-0.jsonl\n%3D1%2B1-0.jsonl\n"
    );
    assert!(folder.read("runs.csv").contains("\n'=1+1,"));
    let texts = "import xml.etree.ElementTree as xml
print(''.join(xml.parse('paths.svg').getroot().itertext()))";
    assert!(folder.python(texts).contains("../<b>&a\"b"));
}

#[test]
fn too_few_successes_fail_the_command() {
    let folder = Folder::with(&[("tasks.ltl", TASKS)]);
    folder.ok("ltlc exec --episodes 2 --min-success 1");
    folder.refuses(
        "ltlc exec --episodes 2 --max-steps 3 --min-success 0.5",
        1,
        &["under --min-success"],
    );
}
