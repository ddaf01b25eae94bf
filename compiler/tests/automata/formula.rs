//! The store, its printed and flat forms, and the meaning of its operators.

use ltlc_compiler::alphabet::{Lasso, Letter};
use ltlc_compiler::formula::{FlatFormulas, FormulaId, Formulas};
use ltlc_compiler::rewrite::simplify;

use crate::on_small_stack;
use crate::random::Case;

fn atoms<const N: usize>(formulas: &mut Formulas, names: [&str; N]) -> [FormulaId; N] {
    names.map(|name| {
        let label = formulas.label(name);
        formulas.atom(label)
    })
}

/// Steps written as words of one-letter labels.
fn steps(formulas: &Formulas, words: &[&str]) -> Vec<Letter> {
    let label = |name: char| formulas.find_label(&name.to_string()).unwrap();
    words.iter().map(|word| word.chars().map(label).collect()).collect()
}

#[test]
fn operators_mean_what_their_definitions_say() {
    let mut f = Formulas::new();
    let [a, b] = atoms(&mut f, ["a", "b"]);
    let run = Lasso { prefix: steps(&f, &["a", "a"]), cycle: steps(&f, &["b", "", "a"]) };
    let (eventually_b, never) = (f.eventually(b), f.and([a, b]));
    let always_a = f.always(a);
    let expected = [
        (f.until(a, b), true),
        (f.until(a, never), false),
        (f.weak_until(!never, never), true),
        (f.release(b, a), false),
        (f.strong_release(b, !never), true),
        (f.always(eventually_b), true),
        (f.eventually(always_a), false),
        (f.next_n(3_000_000_002, b), true),
        (f.eventually_between(3, 4, b), false),
        (f.eventually_between(3, 5, b), true),
        (f.always_between(0, 1, a), true),
        (f.always_between(0, 2, a), false),
    ];
    for (formula, holds) in expected {
        assert_eq!(f.holds_on(formula, &run), holds, "{}", f.display(formula));
    }
}

#[test]
fn on_a_finite_trace_next_needs_a_next_step() {
    let mut f = Formulas::new();
    let [a] = atoms(&mut f, ["a"]);
    let trace = steps(&f, &["a"]);
    let (goes_on, next_not, window) =
        (f.next(FormulaId::TRUE), f.next(!a), f.always_between(0, 5, a));
    assert!(!f.holds_on_finite(goes_on, &trace));
    assert!(f.holds_on_finite(!next_not, &trace));
    assert!(f.holds_on_finite(window, &trace));
}

#[test]
fn negation_flips_the_truth_on_every_run() {
    for seed in 0..300 {
        let mut case = Case::new(seed);
        let (formula, run) = (case.formula(12), case.lasso());
        let f = &case.formulas;
        assert_ne!(f.holds_on(formula, &run), f.holds_on(!formula, &run));
        assert_ne!(f.holds_on_finite(formula, &run.cycle), f.holds_on_finite(!formula, &run.cycle));
    }
}

#[test]
fn simplifying_keeps_the_meaning() {
    for seed in 0..3000 {
        let mut case = Case::new(seed);
        let (formula, mut alphabet) = (case.formula(5 + seed as usize % 12), case.alphabet());
        let simple = simplify(&mut case.formulas, &mut alphabet, formula);
        for _ in 0..8 {
            let (run, f) = (case.lasso(), &case.formulas);
            let agree = f.holds_on(formula, &run) == f.holds_on(simple, &run);
            assert!(agree, "{} is not {} on {run:?}", f.display(formula), f.display(simple));
        }
    }
}

#[test]
fn only_demanded_deadlines_are_lifted() {
    let mut f = Formulas::new();
    let [a, b] = atoms(&mut f, ["a", "b"]);
    let (soon_a, soon_b) = (f.eventually_between(0, 9, a), f.eventually_between(0, 300, b));
    let rule = f.implies(soon_a, soon_b);
    let lifted = f.without_deadlines(rule).unwrap();
    assert_eq!(f.display(lifted).to_string(), "G[0,9] !a | F b");
    assert_eq!(f.without_deadlines(lifted), None);
}

#[test]
fn names_that_could_be_misread_are_quoted() {
    let mut f = Formulas::new();
    let all = atoms(&mut f, ["room(0,2)", "küche", "Goal", "until", "door 3", "a\"b"]);
    let all = f.and(all);
    let text = r#"room(0,2) & küche & "Goal" & "until" & "door 3" & "a\"b""#;
    assert_eq!(f.display(all).to_string(), text);
    assert_eq!(format!("{:.10}", f.display(all)), "room(0,2) & …");
}

#[test]
fn the_flat_form_keeps_the_meaning() {
    for seed in 0..100 {
        let mut case = Case::new(seed);
        let (formula, run) = (case.formula(15), case.lasso());
        let json = serde_json::to_string(&case.formulas.flatten(&[formula])).unwrap();
        let (copy, roots) = serde_json::from_str::<FlatFormulas>(&json).unwrap().restore().unwrap();
        assert_eq!(copy.holds_on(roots[0], &run), case.formulas.holds_on(formula, &run));
    }
}

#[test]
fn a_damaged_flat_form_is_an_error() {
    for json in [
        r#"{"labels": ["a", "a"], "nodes": [], "roots": []}"#,
        r#"{"labels": ["a"], "nodes": [{"label": 1}], "roots": [0]}"#,
        r#"{"labels": ["a"], "nodes": [{"always": 0}], "roots": [0]}"#,
        r#"{"labels": ["a"], "nodes": [{"label": 0}], "roots": [1]}"#,
    ] {
        assert!(serde_json::from_str::<FlatFormulas>(json).unwrap().restore().is_err(), "{json}");
    }
}

#[test]
fn deep_nesting_needs_no_deep_stack() {
    on_small_stack(|| {
        let mut case = Case::new(1);
        let [a, b] = atoms(&mut case.formulas, ["p0", "p1"]);
        let deep = (0..10_000).fold(b, |inner, _| {
            let later = case.formulas.next(inner);
            case.formulas.until(a, later)
        });
        let (run, mut alphabet) = (case.lasso(), case.alphabet());
        let f = &mut case.formulas;
        assert_eq!(f.display(deep).to_string().matches('U').count(), 10_000);
        assert!(f.flatten(&[deep]).restore().is_ok());
        let simple = simplify(f, &mut alphabet, deep);
        assert_eq!(f.holds_on(simple, &run), f.holds_on(deep, &run));
    });
}
