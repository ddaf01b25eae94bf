//! Times in logs, and the steps that `--period` makes of them.

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::{Folder, audit, pick, replies, report, said};

/// A table in which `dock` holds at the last of `times`.
fn docking(column: &str, times: &[&str]) -> String {
    let row = |(at, time)| format!("{time},{}\n", u8::from(at + 1 == times.len()));
    format!("{column},dock\n{}", times.iter().enumerate().map(row).collect::<String>())
}

/// Lines of JSON for steps written as `0:- 0.3:a+b`.
fn timed(steps: &str) -> String {
    let line = |step: &str| {
        let (time, labels) = step.split_once(':').unwrap();
        let labels: Vec<_> = labels.split('+').filter(|&label| label != "-").collect();
        format!("{{\"time\": {time}, \"labels\": {}}}\n", json!(labels))
    };
    steps.split_whitespace().map(line).collect()
}

fn served(source: &str, steps: &str) -> Vec<Value> {
    replies(&Folder::with(&[("task.ltl", source)]), &timed(steps), "--period 1")
}

#[test]
fn a_time_is_shown_as_it_was_written() {
    for time in [
        "09:30:01",
        "09:30:01+02:00",
        "9:30:00",
        "9:30:00 PM",
        "2027-01-31 9:30",
        "2027/01/31 09:30:01.250",
        "2027-01-31T09:30:01+02:00",
    ] {
        for arguments in ["", "--period 1"] {
            assert_eq!(report("F dock", &docking("time", &[time]), arguments)["time"], time);
        }
    }
    let between = report(
        "F[0,2] dock",
        &docking("time", &["09:30:01+02:00", "08:30:09+01:00"]),
        "--period 1",
    );
    assert_eq!(between["time"], "09:30:03+02:00");
    let stamp = report("F dock", &docking("t", &["1700000000123456789"]), "--time t:ns");
    assert_eq!(stamp["time"], 1700000000123456789_i64);
}

#[test]
fn two_seconds_are_two_steps_however_they_are_written() {
    for (column, times, option) in [
        ("time", ["23:59:59", "0:00:00", "0:00:01"], ""),
        ("time", ["11:59:59 AM", "12:00:00 PM", "12:00:01 PM"], ""),
        ("time", ["1700000000000", "1700000001000", "1700000002000"], "--time time:ms"),
        ("t", ["1700000000000000000", "1700000001000000000", "1700000002000000000"], "--time t:ns"),
        ("time", ["46418.5", "46418.5000115741", "46418.5000231481"], "--time time:d"),
        ("time", ["46418.5", "46419.5", "46420.5"], ""),
        ("__time", ["0.00", "1.00", "2.00"], "--time __time"),
    ] {
        let report =
            report("F[0,3] dock", &docking(column, &times), &format!("--period 1 {option}"));
        assert_eq!(pick(&report, &["verdict", "step"]), json!(["satisfied", 2]), "{times:?}");
    }
}

#[test]
fn times_that_cannot_be_seconds_are_refused() {
    for (times, period, words) in [
        (
            ["1700000000000", "1700000001000"],
            1,
            "line 2: `time` is 1700000000000, which is too large",
        ),
        (["1700000000000", "1700000001000"], 1, "`--time time:ms`"),
        (["1700000000000000000", "1700000001000000000"], 1, "`--time time:ns`"),
        (["0", "1000000000"], 1, "line 3: over 10000000 periods"),
        (["46418.5", "46418.5000115741"], 1, "line 3: `time` begins at 46418.5"),
        (["46418.5", "46418.75"], 3600, "`--time time:d`"),
        (
            ["31/01/2027 09:30:00", "31/01/2027 09:30:01"],
            1,
            "line 2: `time` is `31/01/2027 09:30:00`, a date with the day",
        ),
        (["09:30:00", "34201"], 1, "line 3: the times 09:30:00 and 34201 cannot be compared"),
        (["00:00:01", "23:59:59"], 1, "line 3: time goes back"),
    ] {
        let outcome = audit("F[0,3] dock", docking("time", &times), &format!("--period {period}"));
        assert!(outcome["error"].to_string().contains(words), "{times:?}\n{outcome}");
    }
    assert!(said(&served("F dock", "1700000000000:-")[0]).contains("--time time:ms"));
}

#[test]
fn a_label_that_comes_and_goes_between_two_steps_is_seen() {
    for owed in ["F desk", "F[0,9] desk"] {
        let source =
            format!("atom desk, hazard; input order; spec s = G (order -> {owed}) & G !hazard;");
        let ordered = audit(&source, timed("0:- 0.3:order 0.4:- 3:-"), "--period 1 --finite");
        assert_eq!(pick(&ordered["pending"], &["since", "time"]), json!([[1, 0.3]]));
        let steps = "0:- 0.3:order 0.4:- 1.1:hazard 1.9:- 3:-";
        let both = audit(&source, timed(steps), "--period 1 --finite");
        assert_eq!(
            pick(&both, &["verdict", "broken", "time"]),
            json!(["violated", ["G !hazard"], 1.1])
        );
        let replies = served(&source, steps);
        assert_eq!(replies[2]["reach"]["desk"], true);
        assert_eq!(replies[5]["verdict"], "violated");
    }
}

#[test]
fn of_lines_with_one_time_the_last_makes_the_step_and_none_is_lost() {
    for steps in ["0:- 1:- 1:a", "0:- 1:a 1:-", "0:- 1:- 1:- 1:a"] {
        let report = report("F[0,1] a", &timed(steps), "--period 1");
        assert_eq!(pick(&report, &["verdict", "step"]), json!(["satisfied", 1]), "{steps}");
        assert_eq!(served("F[0,1] a", steps).pop().unwrap()["verdict"], "satisfied", "{steps}");
    }
    let long: String = (0..3000).map(|time| format!("{time}:- ")).collect();
    let last = served("G F[0,2999] a", &(long + "2999:a")).pop().unwrap();
    assert_eq!(pick(&last, &["verdict", "step"]), json!(["open", 2999]));
}

#[test]
fn a_flickering_label_does_not_shorten_a_deadline() {
    let flicker: String = (1..300)
        .map(|tenth| format!("{}:{} ", tenth as f64 / 10.0, ["-", "x"][tenth % 2]))
        .collect();
    let source = "G (a -> F[0,33] b) & G F x";
    let report = audit(source, timed(&format!("0:a {flicker} 30:b 40:-")), "--period 1");
    assert_eq!(pick(&report, &["verdict", "steps"]), json!(["open", 41]));
    assert!(said(&report).contains("shorter `--period`"));
}

#[test]
fn a_period_does_not_change_the_verdict_of_a_spec_that_counts_no_steps() {
    let source = "atom a, b, c; exclusive a, b;
        spec s = F (a & F (b & F a)); spec t = G (a -> c); spec u = !c U b; spec v = G (c -> F b);";
    let mut rng = SmallRng::seed_from_u64(1);
    for _ in 0..40 {
        let mut tenths = 0;
        let mut step = |_| {
            tenths += [0, 1, 3, 5, 22].choose(&mut rng).unwrap();
            let labels = ["-", "a", "b", "c", "a+c", "b+c"][rng.random_range(0..6)];
            format!("{}:{labels} ", f64::from(tenths) / 10.0)
        };
        let log = timed(&(0..8).map(&mut step).collect::<String>());
        let folder = Folder::with(&[("task.ltl", source), ("log.jsonl", &log)]);
        let verdicts = |period| {
            let out = folder.run(&format!("ltlc monitor log.jsonl --finite --json {period}")).out;
            pick(&crate::json_lines(&out).into(), &["spec", "verdict"])
        };
        assert_eq!(verdicts("--period 1"), verdicts(""), "{log}");
    }
}
