//! What `ltlc explain` says, and whether it is true.

use ltlc_compiler::alphabet::{Lasso, Letter};
use ltlc_compiler::explain::{Moment, Run, bracketed, differences, examples, reading};
use ltlc_compiler::resolve::{Program, Spec};

use crate::random::Writer;
use crate::{are_equivalent, budget, check, program, rendered};

#[test]
fn readings() {
    let program = program(
        "a & !b\na -> F b\nG (order -> F (shelf & F desk))\nG F a & F G !b & G !c\n!(a | b) U \
         c\na W b | a R b | a M b\nX[3] a & F[0,1] b & F[2,5] c & G[0,9] d\nG (a | X G b)\n(F a U \
         b) xor !G F c\nG F a -> G (b <-> X true)\nF (a & G (b -> X !(c & d)))",
    );
    let entry = |spec: &Spec| {
        let root = spec.term.root();
        format!(
            "{}\n{}\n",
            bracketed(&program, &spec.term, root, 200),
            reading(&program, &spec.term, root, Moment::Start)
        )
    };
    insta::assert_snapshot!(program.specs.iter().map(entry).collect::<Vec<_>>().join("\n"));
}

#[test]
fn an_atom_that_is_reached_through_a_parameter_is_shown_with_its_index() {
    let program =
        program("atom x, y; atom slot(1) = x | y; def go(i) = F slot(i); spec s = go(1);");
    let term = &program.specs[0].term;
    assert_eq!(bracketed(&program, term, term.root(), 100), "F slot(1)");
}

#[test]
fn the_bracketed_form_means_the_same() {
    for seed in 0..300 {
        let formula = Writer::new(seed).formula(8);
        let program = program(&formula);
        let term = &program.specs[0].term;
        assert!(
            are_equivalent(&formula, &bracketed(&program, term, term.root(), 10_000)),
            "{formula}"
        );
    }
}

/// Each run is put back into the file as a `test`, which no automaton has a hand in.
#[test]
fn every_example_run_is_what_it_is_said_to_be() {
    let mut runs = 0;
    for seed in 0..300 {
        let mut text = Writer::new(seed).file(9);
        let first = program(&text);
        let [s0, s1] = ["s0", "s1"].map(|name| first.spec(name).unwrap());
        let own_tests = text.len();
        let [satisfying, breaking] = examples(&first, s0, &budget());
        let [only_first, only_second] = differences(&first, [s0, s1], &budget());
        for (example, claims) in [
            (satisfying, &["s0 accepts"][..]),
            (breaking, &["s0 rejects"]),
            (only_first, &["s0 accepts", "s1 rejects"]),
            (only_second, &["s0 rejects", "s1 accepts"]),
        ] {
            for run in example.unwrap().iter() {
                text.extend(claims.iter().map(|claim| format!("\ntest {claim} {run};")));
                runs += 1;
            }
        }
        let tested = program(&text);
        let mut failures = check(&tested);
        failures.retain(|diagnostic| diagnostic.span.range().start >= own_tests);
        assert!(failures.is_empty(), "seed {seed}\n{}", rendered(&tested, &failures));
    }
    assert!(runs > 900);
}

#[test]
fn no_run_is_shorter_than_a_shortest_one() {
    let mut longest = 0;
    for seed in 0..200 {
        let mut writer = Writer::new(seed);
        let formula = format!("({}) & X ({})", writer.formula(6), writer.formula(4))
            .replace("\"the dock\"", "a");
        let program = program(&formula);
        let [Ok(Some(Run { prefix, cycle, is_shortest })), _] =
            examples(&program, &program.specs[0], &budget())
        else {
            continue;
        };
        let length = prefix.len() + cycle.len();
        assert!(is_shortest, "{formula}");
        assert!(!(1..length.min(4)).any(|shorter| has_run_of(&program, shorter)), "{formula}");
        longest = longest.max(length);
    }
    assert!(longest >= 4);
}

/// Whether any run of this many steps satisfies the first spec, by trying them all.
fn has_run_of(program: &Program, length: usize) -> bool {
    let labels = program.formulas.labels().len();
    (0..1_usize << (labels * length)).any(|bits| {
        let letter = |step| {
            program
                .formulas
                .labels()
                .filter(|label| bits >> (step * labels + label.index()) & 1 == 1)
                .collect::<Letter>()
        };
        (0..length).any(|start| {
            let run = Lasso {
                prefix: (0..start).map(letter).collect(),
                cycle: (start..length).map(letter).collect(),
            };
            program.formulas.holds_on(program.specs[0].formula, &run)
        })
    })
}
