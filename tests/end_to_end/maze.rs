//! What the ant does.

use serde_json::Value;

use crate::{Folder, ROOT, json_lines};

/// The trace of one episode of `formula` in the open maze.
struct Trace(Vec<Value>);

impl Trace {
    fn of(folder: &Folder, arguments: &str, spec: &str) -> Trace {
        folder.ok(&format!("ltlc exec {arguments} --episodes 1 --trace traces"));
        Trace(json_lines(&folder.read(&format!("traces/{spec}-0.jsonl"))))
    }

    fn outcome(&self) -> (&str, usize) {
        (self.0.last().unwrap()["outcome"].as_str().unwrap(), self.0.len() - 3)
    }

    /// The `room` labels that it passes, as in `00 01 02`.
    fn rooms(&self) -> String {
        let room = |state: &Value| {
            let mut labels = state["labels"].as_array()?.iter().filter_map(Value::as_str);
            Some(labels.find_map(|label| label.strip_prefix("room"))?.replace(['(', ',', ')'], ""))
        };
        let mut rooms: Vec<_> = self.0.iter().map(room).collect();
        rooms.dedup();
        rooms.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn every_planning_case_holds() {
    let folder = Folder::with(&[]);
    for row in include_str!("../cases/plans.tsv").lines().skip(1) {
        let (formula, expected) = row.split_once('\t').unwrap();
        let arguments = format!("--env ant16_open -f '{formula}'");
        if let Some((kind @ ("error" | "no-plan"), _)) = expected.split_once(':') {
            let code = if kind == "error" { "error[unsatisfiable]" } else { "error[no-plan]" };
            folder.refuses(&format!("ltlc exec {arguments}"), 1, &[code]);
            continue;
        }
        let trace = Trace::of(&folder, &arguments, "line1");
        let (rooms, (outcome, steps)) = (trace.rooms(), trace.outcome());
        let visits = |room| rooms.matches(room).count();
        let holds = match expected {
            "a violation at step 0" => (outcome, steps) == ("violation", 0),
            _ if outcome != "success" => false,
            "leaves the start" => (1..30).contains(&steps),
            "succeeds by holding" => steps == 100,
            "goes there and stays" => rooms == "00 01" && steps > 100,
            "takes room(1,0), the nearer" => rooms == "00 10",
            "visits room(0,1), then room(0,2), then room(0,3)" => rooms == "00 01 02 03",
            "crossing room(0,1) on the way out does not count; comes back for it" => {
                rooms.ends_with("02 01 02")
            }
            "goes in and out" => visits("01") >= 5,
            "shuttles between the two" => {
                rooms.contains("01 11 01 11 01 11 01 11") && visits("00") == 1
            }
            "comes home without touching room(0,1) again" => rooms.ends_with("02 00"),
            _ => panic!("no check for: {expected}"),
        };
        assert!(holds, "{formula} should be: {expected}; it is a {outcome} at {steps} by {rooms}");
    }
}

#[test]
fn the_published_tasks_and_those_with_avoidance_succeed() {
    let folder = Folder::with(&[]);
    let finite = folder.all_succeed(&format!("'{ROOT}/benchmarks/ant16.ltl' --episodes 3"));
    assert!(finite[1]["mean_steps"].as_f64().unwrap() <= 250.0);
    folder.all_succeed(&format!("'{ROOT}/benchmarks/ant16_avoid.ltl' --episodes 2 --laps 2"));
}

#[test]
fn the_shorter_loop_is_taken_although_it_is_farther() {
    let arguments = format!("'{ROOT}/benchmarks/ant16_loops.ltl' --spec phi8");
    let trace = Trace::of(&Folder::with(&[]), &arguments, "phi8");
    assert_eq!(trace.outcome().0, "success");
    assert!(trace.rooms().matches("33").count() >= 5 && !trace.rooms().contains("30"));
}

#[test]
fn all_sixteen_rooms_are_visited_by_a_short_tour() {
    let rooms = (0..16).map(|room| format!("F room({},{})", room / 4, room % 4));
    let arguments = format!("--env ant16_open -f '{}'", rooms.collect::<Vec<_>>().join(" & "));
    let trace = Trace::of(&Folder::with(&[]), &arguments, "line1");
    let places: Vec<Vec<i32>> =
        trace.rooms().split(' ').map(|r| r.bytes().map(i32::from).collect()).collect();
    let doors: i32 =
        places.windows(2).map(|p| (p[0][0] - p[1][0]).abs() + (p[0][1] - p[1][1]).abs()).sum();
    assert_eq!(trace.outcome().0, "success");
    assert!(doors <= 16, "{}", trace.rooms());
}

#[test]
fn plain_commands_work_in_a_folder_with_one_source() {
    let folder = Folder::with(&[("task.ltl", "env \"ant16\"; spec go = F room(0, 1);")]);
    folder.ok(&format!("cp '{ROOT}/policies/ant.pt' ."));
    assert_eq!(
        folder.ok("ltlc compile"),
        "go: 2 states, 3 edges\n  reach room(0,1)\nwrote task.plan.json\n"
    );
    assert!(
        folder.ok("ltlc exec --policy ant.pt --episodes 2").starts_with("go  2 of 2 succeeded")
    );
    folder.ok("rm task.ltl");
    folder.all_succeed("task.plan.json --episodes 2 --start random");
    let trace = Trace::of(&folder, "task.plan.json --env ant16_open --start 'room(1, 1)'", "go");
    assert_eq!(trace.rooms(), "11 01");
}
