//! `ltlc serve`.

use serde_json::{Value, json};

use crate::{DEPOT, Folder, log, replies};

/// For each request, the mode and the label to reach, or `error`.
fn orders(source: &str, requests: &[Value]) -> Vec<String> {
    let requests: String = requests.iter().map(|request| format!("{request}\n")).collect();
    let order = |reply: Value| {
        let Some(reach) = reply["reach"].as_object() else { return "error".to_owned() };
        let wanted =
            reach.iter().filter(|(_, holds)| **holds == true).map(|(label, _)| format!(" {label}"));
        reply["mode"].as_str().unwrap().to_owned() + &wanted.collect::<String>()
    };
    replies(&Folder::with(&[("task.ltl", source)]), &requests, "").into_iter().map(order).collect()
}

const PLACES: &str = "atom a, b, c; exclusive a, b, c;";

#[test]
fn a_reply_has_the_documented_fields() {
    let folder = Folder::with(&[(
        "task.ltl",
        "atom a, w; exclusive a, w; input go; spec s = !w U (a & go);",
    )]);
    let [waiting, going, done] = &replies(&folder, &log("a go a+go"), "")[..] else { panic!() };
    let expected = json!({"verdict": "open", "laps": 0, "mode": "wait", "reach": {"a": true},
                          "avoid": [{"w": true}, {"a": false}], "until": [{"go": true}], "step": 0,
                          "forbidden": [{"w": true}], "stay": true, "ahead": [],
                          "for": ["!w U (a & go)"], "late": [], "broken": []});
    assert_eq!(*waiting, expected);
    assert_eq!(json!([going["mode"], going["reach"]]), json!(["reach", {"a": true}]));
    assert_eq!(json!([done["mode"], done["verdict"]]), json!(["done", "satisfied"]));
}

#[test]
fn costs_choose_the_route_and_null_changes_it() {
    let requests = [
        json!({"labels": [], "costs": {"a": 5, "b": 2}}),
        json!({"labels": [], "costs": {"a": 5, "b": null}}),
        json!({"labels": []}),
        json!({"costs": {"a": null, "b": null}}),
        json!({"labels": [], "costs": {"a": 1, "b": 2}}),
        json!({"labels": ["b"]}),
        json!({"reset": true}),
        json!({"labels": []}),
    ];
    let expected = ["reach b", "reach a", "reach a", "stuck", "reach a", "done", "wait", "reach a"];
    assert_eq!(orders(&format!("{PLACES} spec s = F (a | b);"), &requests), expected);

    let between =
        json!({"labels": [], "costs": {"a": 1, "b": 2}, "between": {"a": {"c": 9}, "b": {"c": 1}}});
    assert_eq!(orders(&format!("{PLACES} spec s = F ((a | b) & F c);"), &[between]), ["reach b"]);
}

#[test]
fn behind_a_shut_door_the_robot_does_what_else_it_can() {
    let source = format!("{PLACES} input low; spec s = F a & G (low -> F b);");
    let requests = [
        json!({"labels": [], "costs": {"a": null}}),
        json!({"labels": ["low"]}),
        json!({"labels": ["b"]}),
        json!({"labels": [], "costs": {}}),
    ];
    assert_eq!(orders(&source, &requests), ["stuck", "reach b", "stuck", "reach a"]);
}

#[test]
fn news_of_costs_does_not_send_a_patrol_back() {
    let requests = [
        json!({"labels": ["a"], "costs": {"b": 6}}),
        json!({"labels": [], "costs": {"a": 1, "b": 5}}),
        json!({"labels": ["b"], "costs": {"a": 6}}),
    ];
    let source = format!("{PLACES} spec s = patrol(a, b);");
    assert_eq!(orders(&source, &requests), ["reach b", "reach b", "reach a"]);
}

#[test]
fn costs_are_in_any_unit_and_choose_the_way_out_too() {
    for unit in [1e-9, 1.0, 1e9] {
        let request = [json!({"labels": ["i"], "costs": {"a": 5.0 * unit, "b": 2.0 * unit}})];
        for spec in ["F a | F b", "G (i -> X (a | b))"] {
            let source = format!("{PLACES} input i; spec s = {spec};");
            assert_eq!(orders(&source, &request), ["reach b"], "{spec} in units of {unit}");
        }
    }
}

#[test]
fn a_wide_task_with_a_goal_out_of_reach_is_answered() {
    let each = |part: fn(usize) -> String| (0..12).map(part).collect::<Vec<_>>().join(", ");
    let (floors, calls) = (each(|k| format!("f{k}")), each(|k| format!("r{k}")));
    let rules = each(|k| format!("G (r{k} -> F f{k})")).replace(',', " &");
    let places = format!("atom {floors}; exclusive {floors};");
    let requests = [
        json!({"labels": ["r0"], "costs": {"f0": null}}),
        json!({"labels": [], "costs": {"f0": 0.1, "f1": 1}}),
    ];
    for spec in [format!("input {calls}; spec s = {rules};"), format!("spec s = visit({floors});")]
    {
        assert_eq!(orders(&format!("{places} {spec}"), &requests), ["stuck", "reach f0"], "{spec}");
    }
}

#[test]
fn with_a_pace_the_route_meets_a_deadline_or_says_that_it_will_not() {
    let folder = Folder::with(&[("task.ltl", &format!("{PLACES} spec s = F a & F[0,50] b;"))]);
    let told = |pace: Value| {
        let request = json!({"labels": [], "costs": {"a": 1, "b": 10}, "between": {"a": {"b": 10}}, "pace": pace});
        let reply = &replies(&folder, &format!("{request}\n"), "")[0];
        json!([reply["reach"], reply["late"], reply["error"].is_string()])
    };
    assert_eq!(told(json!(4.5)), json!([{"a": true}, [], false]));
    assert_eq!(told(json!(5)), json!([{"b": true}, [], false]));
    assert_eq!(told(json!(6))[1], json!(["F[0,50] b"]));
    assert_eq!(told(json!(null)), json!([{"b": true}, [], false]));
    for wrong in [json!(0), json!(-1), json!("fast")] {
        assert_eq!(told(wrong), json!([null, null, true]));
    }
}

#[test]
fn a_bad_request_gets_an_error_and_changes_nothing() {
    let requests = [
        json!({"labels": ["a"]}),
        json!({"labels": ["b", "c"]}),
        json!({"labels": "b"}),
        json!({"labels": ["b"], "costs": {"a": -1}}),
        json!([1]),
        json!({"labels": []}),
    ];
    let expected = ["reach b", "error", "error", "error", "error", "reach b"];
    assert_eq!(orders(&format!("{PLACES} spec s = F (a & F b);"), &requests), expected);
}

#[test]
fn a_resumed_mission_answers_as_if_it_had_never_stopped() {
    let folder = Folder::with(&[("task.ltl", DEPOT)]);
    let requests = log("- order - shelf low low desk order");
    let whole = replies(&folder, &requests, "");
    let (before, after) = requests.split_at(requests.match_indices('\n').nth(3).unwrap().0 + 1);
    replies(&folder, &format!("{before}nonsense\n"), "--log log");
    assert!(folder.run("ltlc serve --log log </dev/null").err.contains("--resume"));
    folder.write("log", folder.read("log") + "{\"labels\": [\"de");
    assert_eq!(replies(&folder, after, "--log log --resume"), whole[4..]);
    assert_eq!(folder.read("log"), requests);
}

#[test]
fn a_mission_resumes_only_on_the_terms_that_it_began_with() {
    let folder = Folder::with(&[("task.ltl", DEPOT), ("other.ltl", &DEPOT.replace("20.5", "30"))]);
    replies(&folder, &log("- order"), "task.ltl --log log --period 1");
    for (arguments, words) in [
        ("other.ltl --period 1", "another spec"),
        ("task.ltl --period 2", "begun with `--period 1.0`"),
        ("task.ltl", "begun with `--period 1.0`"),
        ("task.ltl --period 1 --time time:ms", "begun with `--time time:s`"),
    ] {
        let outcome = folder.run(&format!("ltlc serve {arguments} --log log --resume </dev/null"));
        assert!(outcome.status == 2 && outcome.err.contains(words), "{arguments}: {}", outcome.err);
    }
    assert_eq!(folder.read("log"), log("- order"));

    folder.write("longer.ltl", format!("atom first; spec more = F desk & F first;\n{DEPOT}"));
    assert_eq!(folder.run("ltlc compile task.ltl -o plan.json").status, 0);
    for spec in ["plan.json", "longer.ltl --spec deliver"] {
        let reply =
            replies(&folder, "{\"costs\": {}}", &format!("{spec} --period 1 --log log --resume"));
        assert_eq!(reply[0]["reach"], json!({"shelf": true}));
    }
}

#[test]
fn a_log_resumes_after_a_power_cut() {
    let whole = log("- order");
    for kept in [whole.clone(), whole.trim_end().to_owned(), format!("{whole}{{\"labels\": [\"de")]
    {
        let folder = Folder::with(&[("task.ltl", DEPOT), ("log", &(kept + &"\0".repeat(5000)))]);
        assert_eq!(replies(&folder, &log("shelf"), "--log log --resume")[0]["step"], 2);
        assert_eq!(folder.read("log"), whole.clone() + &log("shelf"));
    }
}

#[test]
fn a_request_that_was_once_answered_is_replayed_though_it_would_be_refused_now() {
    let old = r#"{"labels": ["order"], "battery": 80}
{"reset": true, "labels": ["low", "order"], "battery": 80}
{"labels": ["shelf"], "order": 17, "battery": 80}
"#;
    let folder = Folder::with(&[("task.ltl", DEPOT), ("log", old), ("requests", &log("-"))]);
    let outcome = folder.run("ltlc serve --log log --resume <requests");
    assert!(
        outcome.out.contains(r#""reach":{"desk":true}"#) && outcome.out.contains(r#""step":2"#)
    );
    assert!(outcome.err.contains("warning: line 2: `reset`"), "{}", outcome.err);
}

#[test]
fn a_reply_names_a_pattern_as_it_was_called() {
    let source = format!("{PLACES} atom box; input order; spec s = deliver(order, box, a, b);");
    let folder = Folder::with(&[("task.ltl", &source)]);
    let reply = &replies(&folder, r#"{"labels": ["order"]}"#, "")[0];
    assert_eq!(reply["for"], json!(["deliver(order, box, a, b)"]));
}
