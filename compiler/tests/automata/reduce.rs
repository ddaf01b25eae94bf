//! Each pass by itself, on the tableaux of random formulas: the language is unchanged.

use ltlc_compiler::alphabet::Alphabet;
use ltlc_compiler::automaton::Automaton;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::determinize::weak_deterministic;
use ltlc_compiler::formula::FormulaId;
use ltlc_compiler::reduce::*;
use ltlc_compiler::tableau::Explorer;

use crate::oracle::accepts;
use crate::random::Case;

type Outcome = Result<Automaton, OverBudget>;

/// Returns the states that the pass made, as a share of the states of the tableaux.
fn keeps_the_language(pass: impl Fn(Automaton, FormulaId, &mut Explorer) -> Outcome) -> f64 {
    let (mut before, mut after) = (0, 0);
    for seed in 0..250 {
        let mut case = Case::new(seed);
        let formula = case.formula(6 + seed as usize % 6);
        let mut explorer = Explorer::new(case.formulas.clone(), case.alphabet());
        let tableau = explorer.automaton(formula).unwrap();
        before += tableau.state_count();
        let result = pass(tableau, formula, &mut explorer).unwrap();
        after += result.state_count();
        for _ in 0..8 {
            let (run, text) = (case.lasso(), case.formulas.display(formula).to_string());
            let holds = case.formulas.holds_on(formula, &run);
            assert_eq!(accepts(&result, explorer.alphabet(), &run), holds, "{text} on {run:?}");
        }
    }
    after as f64 / before as f64
}

fn state_based(automaton: Automaton, alphabet: &mut Alphabet) -> Outcome {
    accept_on_states(degeneralize(automaton, alphabet)?, alphabet)
}

#[test]
fn trimming() {
    assert!(
        keeps_the_language(|automaton, _, explorer| trim(automaton, explorer.alphabet())) < 1.0
    );
}

#[test]
fn simplifying_marks() {
    keeps_the_language(|automaton, _, explorer| simplify_marks(automaton, explorer.alphabet()));
}

#[test]
fn forward_simulation() {
    assert!(
        keeps_the_language(|automaton, _, explorer| reduce_forward(
            &automaton,
            explorer.alphabet()
        )) < 1.0
    );
}

#[test]
fn backward_simulation() {
    assert!(
        keeps_the_language(|automaton, _, explorer| reduce_backward(
            &automaton,
            explorer.alphabet()
        )) < 1.0
    );
}

#[test]
fn inclusion() {
    assert!(
        keeps_the_language(|automaton, _, explorer| reduce_by_inclusion(
            &automaton,
            explorer.alphabet()
        )) < 1.0
    );
}

#[test]
fn degeneralizing() {
    keeps_the_language(|automaton, _, explorer| {
        let buchi = degeneralize(automaton, explorer.alphabet())?;
        assert!(buchi.all_edges().all(|(_, edge)| edge.pending().all(|mark| mark == 0)));
        Ok(buchi)
    });
}

#[test]
fn moving_acceptance_to_states() {
    keeps_the_language(|automaton, _, explorer| {
        let buchi = state_based(automaton, explorer.alphabet())?;
        assert!(
            buchi.all_edges().all(|(state, edge)| edge.is_accepting() == buchi.is_accepting(state))
        );
        Ok(buchi)
    });
}

#[test]
fn determinizing_obligations() {
    let share = keeps_the_language(|automaton, formula, explorer| {
        if !explorer.formulas().is_obligation(formula) {
            return Ok(automaton);
        }
        let alphabet = explorer.alphabet();
        let weak = weak_deterministic(&trim(automaton, alphabet)?, usize::MAX, alphabet)?;
        assert!(weak.is_deterministic(alphabet));
        Ok(weak)
    });
    assert!(share < 1.0);
}

#[test]
fn merging_against_the_complement() {
    let share = keeps_the_language(|automaton, formula, explorer| {
        let complement = Complement::new(&explorer.automaton(!formula)?);
        let alphabet = explorer.alphabet();
        complement.merge_states(&state_based(automaton, alphabet)?, alphabet)
    });
    assert!(share < 1.0);
}
