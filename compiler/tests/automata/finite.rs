//! The reading on finite traces: whole automata, and a step at a time.

use ltlc_compiler::alphabet::{Letter, Rules};
use ltlc_compiler::budget::Budget;
use ltlc_compiler::tableau::FiniteTableau;
use ltlc_compiler::translate::{Acceptance, Kind, Options, translate};

use crate::oracle::{parse, relabel};
use crate::random::Case;

fn options(acceptance: Acceptance) -> Options {
    Options { kind: Kind::Finite, acceptance, ..Options::default() }
}

#[test]
fn every_prefix_of_a_trace_gets_the_verdict_of_its_formula() {
    for seed in 0..600 {
        let mut case = Case::new(seed);
        let (formula, trace) = (case.formula(4 + seed as usize % 9), case.trace(7));
        let Case { formulas, rules, .. } = &case;
        let expected: Vec<_> =
            (1..=trace.len()).map(|n| formulas.holds_on_finite(formula, &trace[..n])).collect();
        let text = formulas.display(formula).to_string();

        let mut tableau = FiniteTableau::new(formulas.clone(), rules, Budget::default());
        let mut progress = tableau.start(formula).unwrap();
        for (letter, &holds) in trace.iter().zip(&expected) {
            progress = tableau.step(&progress, letter).unwrap();
            assert_eq!(progress.is_satisfied(), holds, "{text} on {trace:?}");
        }

        for acceptance in [Acceptance::State, Acceptance::Edge] {
            let dfa = translate(formulas, formula, rules, &options(acceptance)).unwrap();
            let mut state = 0;
            for (letter, &holds) in relabel(&trace, formulas, &dfa).iter().zip(&expected) {
                let taken = dfa
                    .automaton
                    .edges(state)
                    .iter()
                    .filter(|edge| dfa.alphabet.contains(edge.guard, letter));
                let [edge] = taken.collect::<Vec<_>>()[..] else {
                    panic!("{text} has no single edge")
                };
                state = edge.target;
                let accepted = match acceptance {
                    Acceptance::State => dfa.automaton.is_accepting(state),
                    Acceptance::Edge => edge.is_accepting(),
                };
                assert_eq!(accepted, holds, "{text} on {trace:?}");
            }
        }
    }
}

#[test]
fn a_trace_can_succeed_until_it_reaches_the_sink() {
    for seed in 0..300 {
        let mut case = Case::new(seed);
        let parts = [case.formula(5), case.formula(6)];
        let (formula, trace) = (case.formulas.and(parts), case.trace(4));
        let Case { formulas, rules, .. } = &case;
        let dfa = translate(formulas, formula, rules, &options(Acceptance::State)).unwrap();
        let mut tableau = FiniteTableau::new(formulas.clone(), rules, Budget::default());
        let (mut progress, mut state) = (tableau.start(formula).unwrap(), 0);
        for (letter, its_letter) in trace.iter().zip(relabel(&trace, formulas, &dfa)) {
            progress = tableau.step(&progress, letter).unwrap();
            let mut edges = dfa.automaton.edges(state).iter();
            state =
                edges.find(|edge| dfa.alphabet.contains(edge.guard, &its_letter)).unwrap().target;
            let is_sink = dfa
                .automaton
                .edges(state)
                .iter()
                .all(|edge| edge.target == state && !edge.is_accepting());
            assert_eq!(
                tableau.can_succeed(&progress),
                Ok(!is_sink),
                "{}",
                formulas.display(formula)
            );
        }
    }
}

#[test]
fn the_automata_are_minimal() {
    for (text, on_states, on_edges) in [
        ("false", 1, 1),
        ("true", 2, 1),
        ("G a", 3, 2),
        ("G F a", 2, 1),
        ("F a & F b", 4, 4),
        ("X a | !X true", 4, 4),
        ("(a U b) | (a U (b & c))", 3, 3),
    ] {
        let (formulas, formula) = parse(text);
        let states = |acceptance| {
            translate(&formulas, formula, &Rules::default(), &options(acceptance))
                .unwrap()
                .automaton
                .state_count()
        };
        assert_eq!(
            (states(Acceptance::State), states(Acceptance::Edge)),
            (on_states, on_edges),
            "{text}"
        );
    }
}

#[test]
fn a_trace_that_ends_too_soon_names_what_is_unmet() {
    let (formulas, formula) = parse("G (order -> F delivered) & G !spill");
    let [order, spill] =
        ["order", "spill"].map(|name| Letter::from_iter(formulas.find_label(name)));
    let mut tableau = FiniteTableau::new(formulas, &Rules::default(), Budget::default());
    let mut progress = tableau.start(formula).unwrap();
    for (letter, unmet) in [(order, "F delivered"), (spill, "false")] {
        progress = tableau.step(&progress, &letter).unwrap();
        let [only] = *progress.unmet() else { panic!() };
        assert_eq!(tableau.formulas().display(only).to_string(), unmet);
    }
}
