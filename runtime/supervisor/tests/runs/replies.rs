//! How a route explains itself, and how it goes on after a violation.

use ltlc_compiler::alphabet::any_of;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::plan::{Costs, Goal};
use ltlc_supervisor::Verdict;
use serde_json::json;

use crate::Run;

fn source(formula: &str) -> String {
    format!("atom a, b, c, d; exclusive a, b, c, d; spec task = {formula};")
}

#[test]
fn a_subgoal_names_the_rules_that_it_serves() {
    for (formula, steps, expected) in [
        ("G F a & G F b & G !c", "a", &["G F b"][..]),
        ("G (a -> F c) & G (b -> F c) & G !d", "b", &["G (b -> F c)"]),
        ("G (a -> F c) & G (b -> F c) & G !d", "b a", &["G (a -> F c)", "G (b -> F c)"]),
        ("F (a & F b) & F G !c", "-", &["F (a & F b)"]),
        ("F a & (!a W b)", "-", &["!a W b"]),
        ("F G a & G !b", "a", &["F G a"]),
        ("F a & G !b", "a -", &[]),
    ] {
        let mut run = Run::new(&source(formula));
        run.feed(steps);
        let clauses = &run.plan.tasks[0].clauses;
        let serves = run.supervisor.subgoal().serves.iter();
        let texts: Vec<_> = serves.map(|&it| clauses[it].text.trim_matches(['(', ')'])).collect();
        let expected: Vec<_> = expected.iter().map(|it| it.trim_matches(['(', ')'])).collect();
        assert_eq!(texts, expected, "{formula}");
    }
}

#[test]
fn only_what_would_break_the_spec_is_forbidden() {
    for (formula, steps, avoid, forbidden) in [
        ("F a & G (b -> F c) & G !d", "-", "b | d", "d"),
        ("F a & G (b -> G !a)", "-", "b", "b"),
        ("F G a & G !c", "a", "!a | c", "c"),
    ] {
        let mut run = Run::new(&source(formula));
        run.feed(steps);
        let subgoal = run.supervisor.subgoal();
        let words =
            [&subgoal.goal.avoid, &subgoal.forbidden].map(|it| any_of(&run.plan.formulas, it));
        assert_eq!(words, [avoid, forbidden], "{formula}");
    }
}

#[test]
fn a_patrol_is_told_of_its_next_round_under_a_long_bound_too() {
    for rule in ["G !d", "G[0,1100] !d"] {
        let mut run = Run::new(&source(&format!("patrol(a, b) & {rule}")));
        run.feed("- a - b - a");
        let subgoal = run.supervisor.subgoal();
        let goals = [&subgoal.goal].into_iter().chain(&subgoal.ahead);
        let goals: Vec<_> = goals.map(|goal| goal.reach.clone()).collect();
        assert_eq!(any_of(&run.plan.formulas, &goals), "b | a | b | a | b | a", "{rule}");
        assert!(!subgoal.stay, "{rule}");
    }
}

/// The label of this number is out of reach.
struct Barring(usize);

impl Costs for Barring {
    fn cost(&mut self, _: Option<&ltlc_compiler::alphabet::Cube>, goal: &Goal) -> Option<f64> {
        let mut wanted = goal.reach.literals().iter().filter(|literal| literal.holds);
        wanted.all(|literal| literal.label.index() != self.0).then_some(1.0)
    }
}

#[test]
fn a_robot_that_is_stuck_is_told_which_goal_is_out_of_reach() {
    let barring = |plan: &crate::Plan| Barring(plan.formulas.find_label("c").unwrap().index());
    let mut run = Run::with_costs(&source("G !d & F a & F (b & F c)"), barring);
    assert_eq!(run.after("-"), "Stuck");
    let reply = json!(run.supervisor.named_subgoal());
    assert!(reply["reason"].as_str().unwrap().starts_with("`F (b & F c)` needs `c`"), "{reply}");
    assert_eq!(reply["forbidden"], json!([{"d": true}]));
}

#[test]
fn after_a_violation_the_goals_and_the_rules_stay() {
    for (formula, steps, expected) in [
        ("F a & G !c & G !d", "- c c", "Reach !c & !d avoiding c | d"),
        ("F a & G !c & G !d", "- c c -", "Reach a avoiding c | d"),
        ("F (a & F b) & G !c", "a c -", "Reach b avoiding c"),
        ("G (a -> F b) & G !c", "a c - c -", "Reach b avoiding c"),
        ("patrol(a, b) & G !c", "a b a c -", "Reach b avoiding c"),
        ("(!c U a) & F b", "- c", "Reach b"),
        ("(!c U a) & F a", "- c", "Reach a"),
        ("F a & F c & G (b -> G !a)", "- b", "Reach c avoiding a"),
        ("G F b & G (a -> X a)", "a -", "Reach b avoiding a"),
    ] {
        let mut run = Run::new(&source(formula));
        assert_eq!(run.feed(steps), Verdict::Violated, "{formula}");
        assert_eq!(run.after(""), expected, "{formula}");
    }
}

#[test]
fn a_search_that_passes_its_budget_is_an_error_and_not_stuck() {
    // After `go` there is no route, but to show that takes over 4,000 letters.
    let labels = (0..10).map(|i| format!("x{i}")).collect::<Vec<_>>().join(" | ");
    let mut run = Run::new(&format!("G (go -> F (a & !b & X (b & !a) & F ({labels})))"));
    run.feed("-");
    let outcome = run.supervisor.observe(&run.letter("go"), &mut run.costs);
    assert_eq!(outcome, Err(OverBudget::Work));
}
