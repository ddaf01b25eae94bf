//! A world without physics runs in `ltlc` alone.

use serde_json::{Value, json};

use crate::folder::{Folder, Outcome};

const TASKS: [(&str, &str); 2] = [
    ("finite.ltl", include_str!("../../../benchmarks/letters.ltl")),
    ("endless.ltl", include_str!("../../../benchmarks/letters_endless.ltl")),
];

/// Runs `ltlc ARGUMENTS` where no other program of ours is to be found.
fn alone(folder: &Folder, arguments: &str) -> Outcome {
    folder.run(&format!("cp \"$(command -v ltlc)\" . && PATH= ./ltlc {arguments}"))
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn all_succeed(folder: &Folder, arguments: &str) -> Vec<Value> {
    let Outcome { status, out, err } =
        alone(folder, &format!("exec {arguments} --json --min-success 1"));
    assert_eq!(status, 0, "{arguments}\n{out}{err}");
    lines(&out)
}

#[test]
fn the_published_tasks_always_succeed_by_short_paths() {
    let folder = Folder::with(&TASKS);
    let finite = all_succeed(&folder, "finite.ltl --episodes 60 --max-steps 75");
    let steps: f64 = finite.iter().map(|spec| spec["mean_steps"].as_f64().unwrap()).sum();
    assert!(finite.len() == 5 && steps / 5.0 < 7.2, "{steps}");
    let endless = all_succeed(&folder, "endless.ltl --episodes 20 --max-steps 75 --keep-going");
    assert!(endless[0]["mean_laps"].as_f64().unwrap() > 17.0, "{endless:?}");
    assert!(endless[1]["mean_laps"].as_f64().unwrap() > 6.0, "{endless:?}");
}

#[test]
fn a_robot_that_cannot_stand_still_comes_back() {
    let folder = Folder::with(&[("task.ltl", "env \"letters\"; spec back = G F a;")]);
    let compiled = alone(&folder, "compile").out;
    assert!(compiled.contains("reach !a") && !compiled.contains("hold"), "{compiled}");
    all_succeed(&folder, "task.plan.json --episodes 1 --trace .");
    let trace = lines(&folder.read("back-0.jsonl"));
    let states = &trace[1..trace.len() - 1];
    assert!(states.iter().filter(|state| state["labels"] == json!(["a"])).count() >= 5);
    assert!(states.windows(2).all(|s| (&s[0]["x"], &s[0]["y"]) != (&s[1]["x"], &s[1]["y"])));

    for formula in ["G F (a | b) & G !c", "F a & G !b", "G (a -> F b) & F a", "F G !a"] {
        all_succeed(&folder, &format!("--env letters -f '{formula}' --episodes 5"));
    }
    for formula in ["F G a", "F G[0,3] a"] {
        let refused = alone(&folder, &format!("exec --env letters -f '{formula}'"));
        assert!(refused.status == 1 && refused.err.contains("cannot stand still"), "{refused:?}");
    }
}

#[test]
fn another_program_can_step_it_with_discrete_actions() {
    let requests =
        ["[3]", "[4]", "[1.5]", "[]"].map(|action| format!("{{\"action\": {action}}}\n"));
    let folder = Folder::with(&[("requests", &requests.concat())]);
    let replies = lines(&alone(&folder, "env letters --serve <requests").out);
    let sizes = ["observation_size", "action_size", "choices"].map(|key| &replies[0][key]);
    assert_eq!(sizes, [637, 0, 4]);
    assert_eq!([&replies[1]["x"], &replies[1]["y"]], [1.0, 6.0]);
    for (reply, words) in replies[2..].iter().zip(["0 to 3, not 4", "not 1.5", "1 number, not 0"]) {
        assert!(reply["error"].as_str().unwrap().contains(words), "{reply}");
    }
    assert_eq!(replies.len(), 5);
}

#[test]
fn there_is_nothing_to_train() {
    let folder = Folder::with(&[]);
    let refused = alone(&folder, "train --env letters -o mine.pt");
    assert!(refused.status == 2 && refused.err.contains("nothing to learn"), "{refused:?}");
    assert!(!folder.path("mine.pt.checkpoint").exists());
}
