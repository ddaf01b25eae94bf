//! Verdicts, laps, holds, and the end of an episode.

use ltlc_supervisor::{Limits, Outcome, Verdict};

use crate::Run;

const PLACES: &str = "atom a; atom b; atom c; exclusive a, b, c;";

fn run(formula: &str) -> Run {
    Run::new(&format!("{PLACES} spec task = {formula};"))
}

/// How the episode ends, and at which step, if `cycle` follows `prefix` for ever.
fn episode(formula: &str, limits: Limits, prefix: &str, cycle: &str) -> (Outcome, u64) {
    let episode = run(formula).episode(limits, prefix, cycle);
    (episode.outcome, episode.steps)
}

#[test]
fn a_verdict_comes_as_soon_as_it_is_certain() {
    for (formula, open, last, verdict) in [
        ("F (a & F b)", "- b a -", "b", Verdict::Satisfied),
        ("!a U b", "- c", "a", Verdict::Violated),
        ("F b & G (a -> G !b)", "- c", "a", Verdict::Violated),
        ("F[0,2] a", "- -", "-", Verdict::Violated),
        ("G F a | F b", "a -", "b", Verdict::Satisfied),
    ] {
        let mut run = run(formula);
        assert_eq!((run.feed(open), run.feed(last)), (Verdict::Open, verdict), "{formula}");
    }
}

#[test]
fn a_lap_meets_its_goals_in_the_order_of_the_one_before() {
    for (steps, laps) in [("a b a b", 2), ("a b b a", 1), ("- b - a - b - a", 2), ("a a a a", 0)] {
        let mut run = run("G F a & G F b");
        run.feed(steps);
        assert_eq!(run.supervisor.laps(), laps, "{steps}");
    }
}

#[test]
fn a_slip_starts_the_laps_again_and_is_no_violation() {
    let mut run = run("G F a & G F b & F G !c");
    run.feed("- a b a b a b");
    assert!(run.supervisor.laps() >= 2);
    assert_eq!((run.feed("c"), run.supervisor.laps()), (Verdict::Open, 0));
}

#[test]
fn episodes_end_by_the_rules() {
    let (usual, success) = (Limits::default(), Outcome::Success);
    assert_eq!(episode("F a", usual, "- -", "a"), (success, 2));
    assert_eq!(episode("F a & G !b", usual, "- a", "-"), (success, 100));
    assert_eq!(episode("F G a", usual, "- a a -", "a"), (success, 103));
    assert_eq!(episode("G F a", usual, "-", "a"), (success, 100));
    assert_eq!(episode("G F a & G F b", usual, "-", "a - b -"), (success, 19));
    assert_eq!(episode("a", usual, "b", "a"), (Outcome::Violation, 0));
    assert_eq!(episode("F (a & F b)", usual, "- - - a", "-"), (Outcome::Timeout, 1003));
    assert_eq!(episode("F G a", usual, "-", "a -"), (Outcome::Timeout, 1001));

    let short = Limits { max_steps: Some(7), ..usual };
    assert_eq!(episode("G F a & G F b", short, "-", "a b"), (Outcome::Timeout, 7));
    let on = Limits { keep_going: true, ..short };
    assert_eq!(episode("G F a & G F b", on, "-", "a b"), (success, 7));
    assert_eq!(episode("F a", on, "-", "a"), (success, 7));
    assert_eq!(episode("F a & G !b", short, "- a - -", "b"), (Outcome::Violation, 4));
    assert_eq!(episode("F a & G !b", on, "- - b", "a"), (Outcome::Violation, 7));
    assert_eq!(episode("F G a", on, "-", "a"), (Outcome::Timeout, 7));
}
