//! Whole translations.

use ltlc_compiler::alphabet::{Lasso, Rules};
use ltlc_compiler::formula::FormulaId;
use ltlc_compiler::translate::{Acceptance, Options, Translation, translate};

use crate::on_small_stack;
use crate::oracle::{accepts, parse, relabel};
use crate::random::Case;

pub fn check_on_lassos(case: &mut Case, formula: FormulaId, options: &Options) -> Translation {
    let translation = translate(&case.formulas, formula, &case.rules, options).unwrap();
    let automaton = &translation.automaton;
    let is_state_based = automaton
        .all_edges()
        .all(|(state, edge)| edge.is_accepting() == automaton.is_accepting(state));
    assert!(is_state_based || options.acceptance == Acceptance::Edge);
    for _ in 0..12 {
        let (run, formulas) = (case.lasso(), &case.formulas);
        let [prefix, cycle] =
            [&run.prefix, &run.cycle].map(|part| relabel(part, formulas, &translation));
        let accepted =
            accepts(&translation.automaton, &translation.alphabet, &Lasso { prefix, cycle });
        assert_eq!(
            accepted,
            formulas.holds_on(formula, &run),
            "{} on {run:?}",
            formulas.display(formula)
        );
    }
    translation
}

#[test]
fn automata_accept_the_runs_that_satisfy_their_formulas() {
    for seed in 0..1000 {
        let mut case = Case::new(seed);
        let formula = case.formula(4 + seed as usize % 11);
        let acceptance = if seed % 5 == 0 { Acceptance::Edge } else { Acceptance::State };
        check_on_lassos(
            &mut case,
            formula,
            &Options { acceptance, complete: seed % 7 == 0, ..Options::default() },
        );
    }
}

#[test]
fn so_do_those_of_patrols_with_many_goals() {
    for seed in 0..100 {
        let mut case = Case::new(seed);
        let mut parts = vec![case.formula(4)];
        for size in [3, 3, 2, 2, 1, 1] {
            let goal = if seed % 2 == 0 { case.boolean(size) } else { case.formula(size) };
            let visit = case.formulas.eventually(goal);
            parts.push(case.formulas.always(visit));
        }
        let formula = case.formulas.and(parts);
        check_on_lassos(&mut case, formula, &Options::default());
    }
}

fn states(text: &str) -> usize {
    let (formulas, formula) = parse(text);
    translate(&formulas, formula, &Rules::default(), &Options::default())
        .unwrap()
        .automaton
        .state_count()
}

#[test]
fn small_formulas_get_their_smallest_automata() {
    for (text, smallest) in [
        ("a & !a", 1),
        ("G a | F !a", 1),
        ("a U b", 2),
        ("F G a", 2),
        ("G (a -> F b)", 2),
        ("G F a & G F b", 3),
        ("F a & F b & G !c", 4),
        ("G (a -> F b) & ((X a U b) | !X (a U (a & b)))", 2),
        ("G (a -> F[0,300] b)", 301),
    ] {
        assert_eq!(states(text), smallest, "{text}");
    }
}

#[test]
fn wide_tasks_take_a_state_for_each_place() {
    let nested =
        |step: fn(usize, &str) -> String| (0..64).fold("true".to_owned(), |rest, n| step(n, &rest));
    assert_eq!(states(&nested(|n, rest| format!("F (a{n} & {rest})"))), 65);
    assert_eq!(states(&nested(|n, rest| format!("!b{n} U (a{n} & {rest})"))), 65);
    assert_eq!(states(&nested(|n, rest| format!("G F a{n} & G !w & {rest}"))), 65);
    assert_eq!(states(&format!("G {}", nested(|n, rest| format!("X F (a{n} & {rest})")))), 65);
}

#[test]
fn deep_and_wide_formulas_need_no_deep_stack() {
    on_small_stack(|| {
        assert_eq!(states(&format!("{}a{}", "X (b & ".repeat(1500), ")".repeat(1500))), 1502);
        let hazards: Vec<_> = (0..20_000).map(|n| format!("h{n}")).collect();
        assert_eq!(states(&format!("!({}) U goal", hazards.join(" | "))), 2);
    });
}

#[test]
fn printed_formulas_parse_back() {
    for seed in 0..300 {
        let mut case = Case::new(seed);
        let (formula, run) = (case.formula(15), case.lasso());
        let labels = "p0 | p1 | p2 | p3 | p4 | p5 | p6 | p7 | p8 | true";
        let (copy, parsed) = parse(&format!("({labels}) & ({})", case.formulas.display(formula)));
        assert_eq!(copy.holds_on(parsed, &run), case.formulas.holds_on(formula, &run));
        assert_eq!(
            copy.holds_on_finite(parsed, &run.cycle),
            case.formulas.holds_on_finite(formula, &run.cycle)
        );
    }
}
