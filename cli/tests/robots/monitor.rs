//! `ltlc monitor`.

use serde_json::json;

use crate::{DEPOT, Folder, audit, log, pick, report};

#[test]
fn an_open_verdict_says_what_is_owed_and_since_when() {
    let owed = |steps| pick(&report(DEPOT, &log(steps), "")["pending"], &["owed", "since"]);
    assert_eq!(owed("- order - shelf -"), json!([["F desk", 1]]));
    assert_eq!(owed("order shelf order desk"), json!([["F (shelf & F desk)", 2]]));
    assert_eq!(owed("order shelf desk"), json!([]));
    let patrol = report("G F a & G F b", &log("a b b a -"), "");
    assert_eq!(pick(&patrol["pending"], &["owed", "since"]), json!([["F b", 3], ["F a", 4]]));
}

#[test]
fn a_violation_names_its_step_and_the_parts_to_blame() {
    let keys = ["verdict", "step", "time", "broken"];
    let alone = report(DEPOT, &log("- low shelf -"), "");
    assert_eq!(pick(&alone, &keys), json!(["violated", 2, 2.0, ["G (low -> X !shelf)"]]));
    let together = report("F b & G F c & G (a -> G !b)", &log("- a"), "");
    assert_eq!(pick(&together, &keys), json!(["violated", 1, 1.0, ["F b", "G (a -> G !b)"]]));
}

#[test]
fn a_broken_assumption_is_no_broken_spec() {
    let report = audit(DEPOT, log("- order+low"), "");
    assert_eq!(report["verdict"], "open");
    assert_eq!(
        pick(&report["broken_assumptions"], &["rule", "step"]),
        json!([["G (order -> !low)", 1]])
    );
}

#[test]
fn a_finite_log_is_judged_as_a_whole() {
    for (formula, steps, verdict, step) in [
        ("G F a", "- a", "satisfied", 1),
        ("G F a", "a -", "violated", 1),
        ("G (a -> X b)", "a b a", "violated", 2),
        ("F a", "- a -", "satisfied", 1),
        ("F b & G (a -> G !b)", "- a - -", "violated", 1),
    ] {
        let report = report(formula, &log(steps), "--finite");
        assert_eq!(pick(&report, &["verdict", "step"]), json!([verdict, step]), "{formula}");
    }
}

#[test]
fn every_breach_is_listed_on_request() {
    let report = report("G !w & G (a -> F[0,3] b)", &log("w w a - a - - - w a"), "--all --finite");
    let breaches = pick(&report["breaches"], &["step", "until", "since"]);
    assert_eq!(breaches, json!([[0, 1, 0], [5, 5, 2], [7, 7, 4], [8, 8, 8], [9, 9, 9]]));
}

#[test]
fn a_period_makes_a_deadline_a_time() {
    let table = |late| {
        format!(
            "time,a,b\n2027-01-31 09:00:00,1,0\n2027-01-31 09:00:01,0,0\n2027-01-31 \
             09:{late},0,1\n"
        )
    };
    let verdict = |late| {
        pick(&report("G (a -> F[0,120] b)", &table(late), "--period 1"), &["verdict", "time"])
    };
    assert_eq!(verdict("02:00"), json!(["open", null]));
    assert_eq!(verdict("02:01"), json!(["violated", "2027-01-31T09:02:00"]));
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = "time,order,shelf,desk,battery\n0,1,0,0,80\n0.5,0,0,0,20.25\n1,0,1,0,20.75\n";
    let expected = report(DEPOT, clean, "");
    assert_eq!(pick(&expected, &["verdict", "step"]), json!(["violated", 2]));
    for saved in [
        "\u{feff}Run of Monday;;;\r\n\r\nTime;Order; Shelf \
         ;Desk;Note;Battery\r\n0;TRUE;FALSE;FALSE;\"a;\nb\";80\r\n;;;;;\r\n0,5;FALSE;FALSE;FALSE;;\
         20,25\r\n1;FALSE;TRUE;FALSE;;20,75",
        "\torder\tshelf\tdesk\tbattery\ttime\n0\tTrue\tFalse\tFalse\t80.0\t0\n1\tFalse\tFalse\
         \tFalse\t20.25\t0.5\n2\tFalse\tTrue\tFalse\t20.75\t1\n",
        "sep=,\ntime, order, shelf, desk, battery\n0, yes, no, no, 80\n\n\"0,5\", no, no, \
         no,\"20,25\"\n1, no, yes, no, 20.75,\n",
    ] {
        assert_eq!(report(DEPOT, saved, ""), expected, "{saved}");
    }
}

#[test]
fn nothing_missing_is_read_as_false() {
    let (header, good) = ("order,shelf,desk,battery\n", log("-"));
    for (log, words) in [
        (
            "order,shelff,desk,battery\n0,0,0,1".to_owned(),
            "line 1: the header has no column for `shelf`; if `shelff`",
        ),
        (format!("title\n{header}0,0,0,1\n\n0,,0,1"), "line 5: `shelf` is empty"),
        (format!("{header}0,0,0,1\r\n0,0,0\r\n"), "line 3: `battery` is empty"),
        (format!("{header}0,0,0,20,5\n"), "line 2: the row has 5 cells"),
        (format!("{header}0,1,1,20\n"), "line 2: `shelf` and `desk` cannot hold together"),
        (format!("run 3\n{good}"), "line 2: this is JSON, but a line above it is neither"),
        ("time,labels\n0,order\n".into(), "a table has a column for each label"),
        (
            "order;shelf;desk;battery\n0;0;0;21.234\n0;0;0;9,5\n".into(),
            "line 3: `battery` is `9,5`",
        ),
        (format!("{good}{{\"labels\": []}}"), "line 2: the field `battery` is missing"),
        (format!("{good}\n{{\"label\": [], \"battery\": 1}}"), "line 3: `labels` is missing"),
        (
            format!("{good}{{\"labels\": [], \"battery\": null}}"),
            "line 2: `battery` is `null`, and must be a number",
        ),
        (format!("{good}{{\"labels\": [\"sh"), "line 2: this is not one whole JSON object"),
        (String::new(), "no steps"),
    ] {
        let outcome =
            Folder::with(&[("task.ltl", DEPOT), ("log", &log)]).run("ltlc monitor task.ltl log");
        assert!(outcome.status == 1 && outcome.err.contains(words), "{log}\n{}", outcome.err);
    }
    assert_eq!(report("F dock", &log("Dock"), "")["verdict"], "satisfied");
    let typo = Folder::with(&[("task.ltl", "F kitchen"), ("log.jsonl", &log("kitchn"))])
        .run("ltlc monitor log.jsonl");
    assert!(typo.err.contains("`kitchn`; is it `kitchen`"), "{}", typo.err);
}

#[test]
fn a_live_pipe_gets_its_verdict_before_it_ends() {
    let folder = Folder::with(&[("task.ltl", "G !a"), ("log", "a\n0\n1\n")]);
    let robot =
        "cat log; for i in $(seq 500); do [ -s out ] && touch heard && break; sleep 0.02; done";
    assert_eq!(folder.run(&format!("({robot}) | ltlc monitor >out")).status, 1);
    assert!(folder.path("heard").exists());
}

#[test]
fn a_label_is_read_as_a_field_in_any_spelling_of_truth() {
    for (value, verdict) in [("1", "violated"), ("\"True\"", "violated"), ("\"false\"", "open")] {
        let log = format!("{{\"labels\": [], \"hazard\": {value}}}\n");
        assert_eq!(report("G !hazard", &log, "")["verdict"], verdict, "{value}");
    }
}
