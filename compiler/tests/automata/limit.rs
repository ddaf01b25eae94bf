//! Limit-deterministic automata. That they are good for MDPs is checked in tests/outside.

use ltlc_compiler::alphabet::{Guard, Rules};
use ltlc_compiler::emit::Format;
use ltlc_compiler::translate::{Acceptance, Kind, Options, Translation, translate};

use crate::oracle::parse;
use crate::random::Case;
use crate::translate::check_on_lassos;

#[test]
fn they_accept_the_right_runs_and_make_no_choice_after_accepting() {
    for seed in 0..500 {
        let mut case = Case::new(seed);
        let formula = case.formula(4 + seed as usize % 7);
        let acceptance = if seed % 5 < 2 { Acceptance::Edge } else { Acceptance::State };
        let options = Options {
            kind: Kind::LimitDeterministic,
            acceptance,
            complete: true,
            ..Options::default()
        };
        let Translation { automaton, mut alphabet, .. } =
            check_on_lassos(&mut case, formula, &options);

        let mut settled: Vec<_> = automaton
            .all_edges()
            .filter(|(_, edge)| edge.is_accepting())
            .map(|(_, edge)| edge.target)
            .collect();
        let mut seen = vec![false; automaton.state_count()];
        while let Some(state) = settled.pop() {
            let mut taken = Guard::NONE;
            for edge in automaton.edges(state) {
                assert!(
                    !alphabet.intersects(taken, edge.guard),
                    "{}",
                    case.formulas.display(formula)
                );
                taken = alphabet.or(taken, edge.guard);
                settled.extend(
                    (!std::mem::replace(&mut seen[edge.target], true)).then_some(edge.target),
                );
            }
            assert_eq!(taken, alphabet.all());
        }
    }
}

fn with_jumps(text: &str, exclusive: bool) -> Translation {
    let (formulas, formula) = parse(text);
    let rules = Rules {
        exclusive: Vec::from_iter(exclusive.then(|| formulas.labels().collect())),
        ..Rules::default()
    };
    let options = Options {
        kind: Kind::LimitDeterministic,
        acceptance: Acceptance::Edge,
        epsilon: true,
        ..Options::default()
    };
    translate(&formulas, formula, &rules, &options).unwrap()
}

#[test]
fn safety_rules_finite_tasks_and_patrols_need_no_jump() {
    for text in [
        "G (a -> X b | X X c)",
        "!b U (a & (!d U c))",
        "F (a & X b) | G c",
        "X G a | F ((F c -> a) M (a U c))",
        "G F a & G F b & G F c & G F d & G F e & G !w",
        "G F (a & X F (b & X F c))",
        "G F (a & X b) & G F (c & X X d)",
        "G (a -> X F b) & G (c -> F (d & F e))",
        "(!b U (a & (!d U c))) & G F e & G F f & (g W h)",
        "F (a & X b) & G F c & G F d",
    ] {
        for exclusive in [false, true] {
            let Translation { automaton, mut alphabet, .. } = with_jumps(text, exclusive);
            assert!(automaton.all_edges().all(|(_, edge)| !edge.is_jump()), "{text}");
            assert!(automaton.is_deterministic(&mut alphabet), "{text}");
        }
    }
}

#[test]
fn a_jump_is_written_as_an_edge_with_no_label() {
    let text = with_jumps("F G a", false).emit(Format::Hoa, "settle").unwrap();
    let body = text.split_once("--BODY--\n").unwrap().1;
    assert_eq!(body, "State: 0\n[t] 0\n1\nState: 1\n[0] 1 {0}\n--END--\n");
}

#[test]
fn over_exclusive_places_tasks_take_a_state_a_place() {
    let nested =
        |step: fn(usize, &str) -> String| (0..40).fold("true".to_owned(), |rest, n| step(n, &rest));
    let states = |text: String| with_jumps(&text, true).automaton.state_count();
    assert_eq!(states(nested(|n, rest| format!("F (a{n} & {rest})"))), 41);
    assert_eq!(states(nested(|n, rest| format!("F ((a{n} | b{n}) & {rest})"))), 41);
    assert_eq!(states(nested(|n, rest| format!("G F a{n} & {rest}"))), 40);
}

#[test]
fn a_finite_task_is_done_at_its_first_accepting_edge() {
    let text = with_jumps("!b U a", false).emit(Format::Hoa, "reach").unwrap();
    let body = text.split_once("--BODY--\n").unwrap().1;
    assert_eq!(body, "State: 0\n[!0&!1] 0\n[1] 1 {0}\nState: 1\n[t] 1 {0}\n--END--\n");
}

#[test]
fn every_edge_into_an_accepting_sink_is_marked() {
    let mut entries = 0;
    for seed in 0..300 {
        let mut case = Case::new(seed);
        let formula = case.formula(4 + seed as usize % 7);
        let options = Options {
            kind: Kind::LimitDeterministic,
            acceptance: Acceptance::Edge,
            epsilon: seed % 2 == 0,
            ..Options::default()
        };
        let Translation { automaton, alphabet, .. } =
            translate(&case.formulas, formula, &case.rules, &options).unwrap();
        let is_sink = |state| {
            matches!(automaton.edges(state), [edge]
                if edge.target == state && edge.is_accepting() && edge.guard == alphabet.all())
        };
        for (source, edge) in automaton.all_edges().filter(|(_, edge)| is_sink(edge.target)) {
            assert!(edge.is_accepting(), "{}", case.formulas.display(formula));
            entries += usize::from(source != edge.target);
        }
    }
    assert!(entries > 100);
}
