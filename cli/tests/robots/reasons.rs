//! A report gives the right reason for its verdict.

use serde_json::json;

use crate::{log, pick, report};

const PLACES: &str = "atom a, b, h; exclusive a, b, h; spec s =";

#[test]
fn a_breach_is_blamed_before_a_patrol_that_no_finite_log_satisfies() {
    let source = format!("{PLACES} G !h & patrol(a, b);");
    let report = report(&source, &log("a b a h b"), "--finite --all");
    let expected = json!(["violated", 3, ["G !h"], null]);
    assert_eq!(pick(&report, &["verdict", "step", "broken", "cause"]), expected);
    assert_eq!(pick(&report["breaches"], &["rule", "step"]), json!([["G !h", 3], ["G F a", 4]]));
}

#[test]
fn what_only_the_end_of_the_log_breaks_is_blamed_on_that() {
    let patrol = report(&format!("{PLACES} ordered_patrol(a, b);"), &log("- a b a b"), "--finite");
    assert_eq!(pick(&patrol, &["verdict", "step"]), json!(["violated", 4]));
    let cause = patrol["cause"].as_str().unwrap();
    assert!(cause.starts_with("the log ended") && cause.contains("a patrol is never finished"));
    assert_eq!(pick(&patrol["pending"], &["owed", "since"]), json!([["F a", 4]]));

    let cause = |formula, steps| report(formula, &log(steps), "--finite")["cause"].clone();
    assert_eq!(cause("ordered_patrol(a, b)", "- a b a b"), patrol["cause"]);
    for steps in ["order -", "order desk order"] {
        assert_eq!(cause("G (order -> F desk)", steps), "the log ended");
    }

    let on = report("G (on -> X on)", &log("on on on"), "--finite");
    assert_eq!(pick(&on, &["verdict", "step"]), json!(["violated", 2]));
    assert!(on["cause"].as_str().unwrap().starts_with("the log ended"));
    let off = report("G (on -> X on)", &log("on - on"), "--finite");
    assert_eq!(pick(&off, &["step", "cause"]), json!([1, null]));
}

#[test]
fn what_is_owed_is_what_is_left_and_is_dated_by_its_trigger() {
    let beats = "beat - - - - ".repeat(500) + "beat - -";
    for (formula, steps, arguments, owed, since) in [
        ("G (a -> F[0,50] b)", "a a a", "--finite", "F[0,47] b", 0),
        ("G (a -> F[0,50] b)", "a a a", "", "F[0,47] b", 0),
        ("G (beat -> F[1,1500] beat)", &beats, "", "F[0,1497] beat", 2500),
        ("G (beat -> F[1,3] beat)", "beat beat beat", "", "F[0,2] beat", 2),
        ("G (a -> X F b)", "a - a+b -", "", "F b", 2),
        ("G (a -> (F[0,2] b | F c))", "- a - - - -", "", "F c", 1),
        ("!g U (b & (!g U y))", "- b -", "", "!g U y", 0),
        ("!g U (b & (!g U y))", "- b -", "--finite", "!g U y", 0),
    ] {
        let pending = &report(formula, &log(steps), arguments)["pending"];
        assert_eq!(pick(pending, &["owed", "since"]), json!([[owed, since]]), "{formula}");
    }
}
