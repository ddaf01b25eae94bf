//! A log is read as it was meant, or something is said that names the line and the cause.

use serde_json::json;

use crate::{Folder, audit, json_lines, pick, replies, report, said};

const HAZARD: &str = "G !hazard";
const ESTOP: &str = "atom dock; input estop; spec s = G F dock & G (estop -> X !dock);";
const COLOURS: &str = "atom red, yellow; atom hazard = red | yellow; spec s = G !hazard;";
const LOW: &str = "atom dock; input low = battery < 20; spec s = G (low -> F dock);";
const HOT: &str = "input hot = rpm >= 1000; spec s = G !hot;";

/// A ` / ` parts the lines.
fn lines(log: &str) -> String {
    log.replace(" / ", "\n") + "\n"
}

#[test]
fn a_table_that_cannot_be_trusted_is_refused() {
    for (source, log, words) in [
        (HAZARD, r#"hazard,note / 0,"start / 1,oops"#, "line 2: a quote is opened here"),
        (HAZARD, r#"hazard,"note / 0,start / 1,oops"#, "line 1: a quote is opened here"),
        (HAZARD, "1,oops / hazard,note / 0,", "line 1: this looks like a row"),
        (HOT, "time;rpm / 0;950 / 1;1.200", "line 3: `rpm` is `1.200`, which is ambiguous"),
        (HOT, "time\trpm / 0\t950 / 1\t1.200", "line 3: `rpm` is `1.200`, which is ambiguous"),
        (HOT, "time,rpm / 0,\"1,200\"", "line 2: `rpm` is `1,200`, which is ambiguous"),
        (HOT, "rpm,hot / 950,1", "line 2: `hot` is given as true"),
        (
            "F dock",
            "time,zone / 0,hall / 1,dock / 2,hall",
            "line 1: the column `zone` has place names",
        ),
        ("F dock", "zone / hall / dock / hall", "line 1: the column `zone` has place names"),
        ("F dock & F hall", "zone / hall / dock", "line 1: the column `zone` has place names"),
        (HAZARD, r#"[{"labels": []}]"#, "line 1: this is a JSON array"),
        (HAZARD, r#"[ /   {"labels": []} / ]"#, "line 1: this is a JSON array"),
        (LOW, "dock,battery / 0,80 / 0,", "line 3: `battery` is empty; an empty cell is not taken"),
    ] {
        let error = audit(source, lines(log), "")["error"].to_string();
        assert!(error.contains(words), "{log}\n{error}");
    }
    let latin = audit("F tür", b"time,t\xfcr\n0,1\n", "");
    assert!(said(&latin).contains("line 1: this is not UTF-8 text but perhaps Latin-1"), "{latin}");
}

#[test]
fn a_line_that_cannot_be_trusted_is_refused_by_monitor_and_serve_alike() {
    for (source, line, words) in [
        (ESTOP, r#"{"labels":["dock"],"estop":2}"#, "`estop` is `2`, and must be true or false"),
        (ESTOP, r#"{"labels":["dock"],"estop":"pressed"}"#, "`estop` is `pressed`"),
        (ESTOP, r#"{"labels":["dock"],"estop":null}"#, "`estop` is `null`"),
        (ESTOP, r#"{"labels":["estop"],"estop":false}"#, "`estop` is given as both true and false"),
        (
            ESTOP,
            r#"{"labels":["dock"],"reset":true}"#,
            "`reset` begins a new run only on a line of its own",
        ),
        (ESTOP, r#"{"costs":{},"lables":["estop"]}"#, "`labels` is missing; if `lables` is that"),
        (
            COLOURS,
            r#"{"labels":["hazard"]}"#,
            "`hazard` is given as true, but the spec defines it as `red | yellow`",
        ),
        (
            LOW,
            r#"{"labels":["low"],"battery":50}"#,
            "defines it as `battery < 20`, which is false here",
        ),
        (LOW, r#"{"labels":[],"battery":50,"Battery":5}"#, "`Battery` is given twice"),
        (
            LOW,
            r#"{"labels":[],"power":{"battery":5}}"#,
            "Nested objects, such as `power`, are not read",
        ),
    ] {
        let error = said(&audit(source, line, ""));
        assert!(error.contains("line 1: ") && error.contains(words), "{line}\n{error}");
        let reply = &replies(&Folder::with(&[("task.ltl", source)]), line, "")[0];
        assert!(said(reply).contains(words) && reply["verdict"].is_null(), "{line}\n{reply}");
    }
}

#[test]
fn a_label_that_is_given_as_false_is_not_overwritten_by_one_that_implies_it() {
    let folder = Folder::with(&[
        ("flat.toml", "labels = ['kitchen', 'indoors']\nimplies = [['kitchen', 'indoors']]"),
        ("task.ltl", "env \"flat.toml\"; spec s = G indoors;"),
        ("log.csv", "kitchen,indoors\n1,0\n"),
    ]);
    let outcome = folder.run("ltlc monitor log.csv");
    let expected = "line 2: `indoors` is given as false, but `kitchen` implies it";
    assert!(outcome.status == 1 && outcome.err.contains(expected), "{}", outcome.err);
}

#[test]
fn a_plan_knows_the_defined_names_of_its_source() {
    let source = "atom red, yellow; def hazard = red | yellow; spec s = G !hazard;";
    let folder = Folder::with(&[("task.ltl", source), ("log", r#"{"labels":["hazard"]}"#)]);
    let outcome = folder.run("ltlc compile task.ltl -o plan.json && ltlc monitor plan.json log");
    assert!(outcome.err.contains("`hazard` is given as true"), "{}", outcome.err);
}

#[test]
fn a_doubtful_log_gets_a_warning() {
    for (source, log, words) in [
        (
            HAZARD,
            r#"hazard,note / 0," / 1,oops / 0,""#,
            "line 2: a quoted cell spans lines that look like rows",
        ),
        (HAZARD, "time,hazard,x / 0,0,0 / 1,0", "line 3: the row has 2 cells"),
        (HAZARD, "time,hazard / 1,0 / 0,0", "line 3: time goes back from 1 to 0"),
        (HAZARD, "time,hazard / 31.01.2027 09:30,0", "the day or the month first"),
    ] {
        let report = audit(source, lines(log), "");
        assert!(report["verdict"] == "open" && said(&report).contains(words), "{log}\n{report}");
    }
}

#[test]
fn serve_warns_of_what_monitor_warns_of() {
    let order = "atom dock; input order; spec s = G (order -> F dock);";
    for (source, log, words) in [
        (
            order,
            r#"{"labels":["order"]} / {"labels":["dock"]} / {"labels":["oder"]}"#,
            "`oder`; is it `order`",
        ),
        (order, r#"{"labels":["dock,order"]}"#, "does not know `dock,order`"),
        (order, r#"{"labels":[],"ordre":true}"#, "`ordre`; is it `order`"),
        (order, r#"{"labels":[],"io":{"order":true}}"#, "`io.order` is not read"),
        (order, r#"{"labels":[],"time":2} / {"labels":[],"time":1}"#, "time goes back"),
        ("F shelf_1_12", r#"{"labels":["shelf_11_2"]}"#, "never has `shelf_1_12`"),
        ("F row_a_bc", r#"{"labels":["row_ab_c"]}"#, "`row_ab_c`"),
    ] {
        let report = audit(source, lines(log), "");
        assert!(report["verdict"] == "open" && said(&report).contains(words), "{log}\n{report}");
        let folder = Folder::with(&[("task.ltl", source), ("log", &lines(log))]);
        let served = folder.run("ltlc serve <log");
        assert!(served.err.contains(words), "{log}\n{}", served.err);
        let last = json_lines(&served.out).pop().unwrap();
        assert!(said(&last).contains(words) || words.contains("never has"), "{last}");
    }
}

#[test]
fn a_warning_that_comes_after_the_last_report_is_in_the_json_too() {
    let log = lines(r#"{"labels":["dock"]} / {"labels":["dokc"]}"#);
    let out = Folder::with(&[("task.ltl", "F dock"), ("log", &log)])
        .run("cat log | ltlc monitor --json")
        .out;
    let [report, rest] = &json_lines(&out)[..] else { panic!("{out}") };
    assert!(
        report["verdict"] == "satisfied" && said(rest).contains("line 2: the spec does not know")
    );
}

#[test]
fn an_ordinary_log_is_read_without_a_word() {
    for (source, log, verdict, step) in [
        (ESTOP, r#"{"labels":["dock"],"e-stop":true} / {"labels":["dock"]}"#, "violated", 1),
        (COLOURS, r#"{"labels":[]} / {"labels":["hazard","red"]}"#, "violated", 1),
        ("G !reset", r#"{"labels":[]} / {"labels":[],"reset":true}"#, "violated", 1),
        (
            "F shelf_2",
            r#"{"labels":["shelf_1"],"shelf_2_x":1} / {"labels":["Shelf 2"]}"#,
            "satisfied",
            1,
        ),
        (
            HAZARD,
            r#"# run 3 / // by night / {"labels":[]} / # pause / {"hazard":1}"#,
            "violated",
            1,
        ),
        (HAZARD, "\"Note / (free text)\";hazard / a;0 / \"b; / c\";1", "violated", 1),
        (HAZARD, "# time,hazard / 0,0 / 1,1", "violated", 1),
        (HAZARD, "5\" wheels / hazard,note / 0,\"left, / right\" / 1", "violated", 1),
        ("G on", "Monday / on / yes / no", "violated", 1),
        ("F tür", "time,tu\u{308}r / 0,1", "satisfied", 0),
        ("input near = range < 2; spec s = G !near;", "range / inf / 1.5", "violated", 1),
        (
            "input near = range < 2; spec s = G !near;",
            r#"{"range":"inf"} / {"range":1}"#,
            "violated",
            1,
        ),
        (HOT, "time;rpm / 0.5;1.200 / 1;1200", "violated", 1),
        (HOT, "time;rpm / 0;1,200 / 1;1200", "violated", 1),
    ] {
        let report = report(source, &lines(log), "");
        assert_eq!(pick(&report, &["verdict", "step"]), json!([verdict, step]), "{log}");
    }
}
