//! Runs the `test` declarations, straight from the meaning of their specs.

use ltlc_logic::formula::Formulas;

use crate::diagnostic::{Code, Diagnostic, quote};
use crate::resolve::{Program, Test};

/// How many parts may be evaluated at how many steps, for all the tests of a program.
const EFFORT: usize = 200_000_000;

/// How a test went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The spec accepts or rejects the run as the test says.
    Passed,
    /// It does not.
    Failed,
    /// The spec and the run are too large to try.
    Skipped,
}

/// The outcome of each test of a program.
pub fn run_tests(program: &Program) -> impl Iterator<Item = (&Test, Outcome)> {
    let mut effort = 0;
    program.tests.iter().map(move |test| {
        effort += test.term.parts().len() * (test.run.prefix.len() + test.run.cycle.len());
        let outcome = match effort {
            ..=EFFORT if program.formulas.holds_on(test.formula, &test.run) == test.accepts => {
                Outcome::Passed
            }
            ..=EFFORT => Outcome::Failed,
            _ => Outcome::Skipped,
        };
        (test, outcome)
    })
}

pub(super) fn failures(program: &Program) -> impl Iterator<Item = Diagnostic> {
    run_tests(program).filter_map(|(test, outcome)| match outcome {
        Outcome::Passed => None,
        Outcome::Failed => Some(failure(program, test)),
        Outcome::Skipped => Some(
            Diagnostic::new(
                Code::TooLarge,
                test.span,
                "this test went unchecked: the tests of this file are too large",
            )
            .help("shorten the runs, or move some tests to a file that imports this one"),
        ),
    })
}

fn failure(program: &Program, test: &Test) -> Diagnostic {
    const MOST_PARTS: usize = 5;
    const MOST_TRIES: usize = 100;
    let (does, should) = if test.accepts { ("rejects", "accept") } else { ("accepts", "reject") };
    let mut error = Diagnostic::new(
        Code::TestFailed,
        test.span,
        format!("{} {does} this run", quote(&test.spec)),
    )
    .label(test.verdict_span, format!("the test expects it to {should} it"));
    if test.accepts {
        // Only the numbers of labels matter here, and those are the program's.
        let mut formulas = Formulas::new();
        let conjuncts = test.term.conjuncts(test.term.root());
        let parts = test
            .term
            .formulas(conjuncts.iter().map(|&(part, _)| part).take(MOST_TRIES), &mut formulas);
        let failing =
            conjuncts.iter().zip(parts).filter(|&(_, part)| !formulas.holds_on(part, &test.run));
        let mut sites: Vec<_> =
            failing.map(|(&(_, site), _)| test.term[site].span).take(MOST_PARTS).collect();
        sites.dedup();
        error = sites
            .into_iter()
            .fold(error, |error, site| error.label(site, "the run breaks this part"));
    }
    let has_cycle = program.sources.text(test.span).contains("cycle");
    error.help(if has_cycle {
        "correct the spec or the test; `ltlc explain` shows runs of both kinds"
    } else {
        "correct the spec or the test; without `cycle`, the last step repeats for ever"
    })
}
