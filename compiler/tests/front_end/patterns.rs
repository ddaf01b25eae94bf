//! The built-in patterns, by the runs that they accept.

use ltlc_compiler::diagnostic::Severity;
use ltlc_compiler::plan::Plan;
use ltlc_compiler::resolve::patterns;

use crate::{check, program, rendered};

/// A call, runs that it accepts and runs that it rejects. A letter is a step in that place, `-` is
/// a step in none, `T` and `B` are the trigger alone and with `a`, and a cycle follows the `/`.
const CASES: [(&str, &[&str], &[&str]); 27] = [
    ("visit(a, b, c)", &["cba/-"], &["ab/-"]),
    ("sequence(a, b, c)", &["cbabc/-"], &["cba/-", "acb/-"]),
    ("ordered_visit(a, b, c)", &["aa-ab-ac/-"], &["babc/-", "acbc/-", "ab/-"]),
    ("strict_order(a, b, c)", &["-aa-bb-c/a", "abac/-"], &["a-abc/-", "ab-bc/-", "babc/-"]),
    ("fair_visit(a, b)", &["bb-aa/-", "abab/-"], &["a-ab/-", "a/-"]),
    ("patrol(a, b, c)", &["/cba"], &["c/ab"]),
    ("ordered_patrol(a, b, c)", &["-/aa-a-bc"], &["/acb", "/bca", "/abac", "abc/-"]),
    ("strict_patrol(a, b, c)", &["-/aa-bbc-"], &["/a-abc", "/acb"]),
    ("fair_patrol(a, b)", &["/bb-a"], &["/a-ab", "ab/-"]),
    ("stay(a)", &["ab/a"], &["/a-"]),
    ("wait(a, t)", &["aaT/-"], &["a-T/-", "/a"]),
    ("avoid(a, b)", &["/c-"], &["cb/-"]),
    ("reach_avoid(a, b, c)", &["-ab/c"], &["ca/-", "/-"]),
    ("avoid_before(t, a, b)", &["-Ta/b", "/-"], &["bT/-"]),
    ("avoid_after(t, a, b)", &["abT/c"], &["T-b/-"]),
    ("at_least(2, a)", &["a-a/-", "/a-"], &["aa/-", "/a"]),
    ("at_most(2, a)", &["aa-aa/-", "/-"], &["a-a-a/-"]),
    ("exactly(2, a)", &["aa-/a"], &["a/-", "a-a-a/-"]),
    ("respond(t, a)", &["T--a/-", "/-"], &["aT/-"]),
    ("respond_within(2, t, a)", &["T-a/-"], &["T--a/-"]),
    ("respond_now(t, a)", &["Ba/-"], &["Ta/-"]),
    ("respond_next(t, a)", &["Taa/-"], &["B-/a"]),
    ("mirror(t, a)", &["B/-"], &["a/-", "T/-"]),
    ("mirror_next(t, a)", &["aTa/-"], &["Taa/-", "T/-"]),
    ("alternate(a, b)", &["aa-ba/b", "/a", "/-"], &["a-ab/-", "a/-"]),
    ("deliver(c, t, a, b)", &["caBTb/-", "/-"], &["c/-", "cTb/-", "caBT-b/-", "caB/T"]),
    ("priority(F a, F b)", &["ba/-"], &["a/-", "b/-"]),
];

fn run(code: &str) -> String {
    let step = |letter| match letter {
        '-' => "{}".into(),
        'T' => "{t}".into(),
        'B' => "{t, a}".into(),
        place => format!("{{{place}}}"),
    };
    let (prefix, cycle) = code.split_once('/').unwrap();
    let cycle = format!("cycle [{}]", cycle.chars().map(step).collect::<Vec<_>>().join(", "));
    prefix.chars().map(step).chain([cycle]).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn assert_clean(text: &str) {
    let program =
        program(&format!("# allow-file(unused)\natom a, b, c, t; exclusive a, b, c;\n{text}"));
    let mut found = check(&program);
    found.retain(|diagnostic| diagnostic.severity != Severity::Note);
    assert!(found.is_empty(), "{}", rendered(&program, &found));
}

#[test]
fn each_pattern_accepts_and_rejects_what_it_should_and_gets_no_warning() {
    for ((call, accepted, rejected), pattern) in CASES.iter().zip(&patterns::ALL) {
        assert!(call.starts_with(&format!("{}(", pattern.name())));
        let claims = accepted
            .iter()
            .map(|code| ("accepts", code))
            .chain(rejected.iter().map(|code| ("rejects", code)));
        let tests: String =
            claims.map(|(verdict, code)| format!("test s {verdict} [{}];\n", run(code))).collect();
        assert_clean(&format!("spec s = {call};\n{tests}"));
    }
}

#[test]
fn patterns_take_any_number_of_places() {
    let of_places = patterns::ALL.iter().filter(|pattern| pattern.is_variadic());
    for pattern in of_places.filter(|pattern| pattern.name() != "priority") {
        for places in pattern.parameters().count()..=3 {
            assert_clean(&format!(
                "spec s = {}({});",
                pattern.name(),
                ["a", "b", "c"][..places].join(", ")
            ));
        }
    }
}

/// The rules of a spec as its plan file has them, each after its priority.
fn ranked(text: &str) -> (u64, Vec<String>) {
    let plan = Plan::from(&program(&format!("atom a, b, c, d, e;\n{text}")));
    let file = plan.to_json(Vec::new());
    let version = serde_json::from_str::<serde_json::Value>(&file).unwrap()["version"].as_u64();
    let clauses = Plan::from_json(&file, Default::default()).unwrap().tasks.remove(0).clauses;
    (version.unwrap(), clauses.iter().map(|it| format!("{} {}", it.priority, it.rule())).collect())
}

#[test]
fn priorities_count_from_the_last_argument_through_definitions() {
    let (version, rules) =
        ranked("def mid = priority(F b, F c & F d); spec s = G !e & priority(F a, mid, F e);");
    assert_eq!(rules, ["0 G !e", "3 F a", "2 F b", "1 F c", "1 F d", "0 F e"]);
    assert_eq!(version, 2, "an ltlc that knows no priorities must refuse it");
}

#[test]
fn a_rule_keeps_the_words_of_its_author() {
    let (version, rules) = ranked(
        "def one = G (a -> F b); def two = G (a -> X !c) & respond(c, d); def go(x) = F x & G !e;
         spec s = one & two & patrol(a, b) & go(d);",
    );
    let words = ["one", "G (a -> X !c)", "respond(c, d)", "patrol(a, b)", "patrol(a, b)"];
    let words = words.iter().chain(&["go(d)"; 2]).map(|words| format!("0 {words}"));
    assert_eq!((version, rules), (1, words.collect()));
}

#[test]
fn a_stored_plan_of_version_2_keeps_its_priorities() {
    let stored = include_str!("../../../tests/stored/v2/urgent.plan.json");
    let plan = Plan::from_json(stored, Default::default()).unwrap();
    let rules = plan.tasks[0].clauses.iter().map(|clause| (clause.priority, clause.rule()));
    let expected = [(1, "evacuate"), (0, "patrol(store, ward)"), (0, "patrol(store, ward)")];
    assert_eq!(Vec::from_iter(rules), expected);
}
