//! Bounds, deadlines and violations in the simulators.

use serde_json::json;

use crate::{Folder, json_lines};

fn all_succeed(world: &str, formula: &str, options: &str) -> serde_json::Value {
    Folder::with(&[]).all_succeed(&format!("--env {world} -f '{formula}' {options}")).remove(0)
}

#[test]
fn a_long_bound_is_a_hazard_and_no_reason_to_stand_still() {
    let options = "--episodes 3 --max-steps 1200 --keep-going";
    let figures = all_succeed("zones_wide", "patrol(blue, green) & G[0,1100] !yellow", options);
    assert!(figures["mean_laps"].as_f64().unwrap() >= 5.0, "{figures}");
}

#[test]
fn a_deadline_is_met_while_a_bound_runs() {
    all_succeed("zones_wide", "F[0,300] blue & G[0,300] !green", "--episodes 10");
}

#[test]
fn a_deadline_orders_the_zones() {
    all_succeed("zones_wide", "F[0,150] blue & F green & F yellow & F magenta", "--episodes 15");
}

#[test]
fn a_deadline_sends_the_ant_to_the_far_room_first() {
    all_succeed("ant16_open", "F[0,170] room(0,3) & F room(1,0)", "--episodes 4");
}

#[test]
fn a_late_goal_is_still_reached_if_the_episode_keeps_going() {
    let folder = Folder::with(&[("task.ltl", "spec late = F[0,2] blue & G !green;")]);
    let run = |options| {
        folder.ok(&format!("ltlc exec --env zones_wide --episodes 1 --trace . {options}"));
        json_lines(&folder.read("late-0.jsonl"))
    };
    let end = json!({"outcome": "violation", "cause": "broke F[0,2] blue"});
    let (short, long) = (run(""), run("--keep-going --max-steps 200 --report report.html"));
    assert_eq!((short.len(), short.last()), (5, Some(&end)));
    assert_eq!((long.len(), long.last()), (203, Some(&end)));

    let subgoal = |step: usize| &long[step + 1]["subgoal"];
    assert_eq!([&subgoal(0)["for"], &subgoal(0)["late"]], [&json!(["F[0,2] blue"]); 2]);
    assert_eq!(
        [&subgoal(2)["broken"], &subgoal(3)["broken"]],
        [&json!(["F[0,2] blue"]), &json!([])]
    );
    assert_eq!(subgoal(3)["forbidden"], json!([{"green": true}]));
    assert!(long.iter().any(|state| state["labels"] == json!(["blue"])));
    folder.write("rules.ltl", "env \"zones_wide\"; spec rules = F blue & G !green;");
    let audit = folder.run("ltlc monitor rules.ltl late-0.jsonl");
    assert_eq!((audit.status, &audit.err[..]), (0, ""));
    assert!(folder.read("report.html").contains("Step 2 broke F[0,2] blue"));
}
