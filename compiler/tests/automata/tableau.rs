//! The automaton that is built on demand.

use std::sync::Arc;

use ltlc_compiler::alphabet::{Letter, Rules};
use ltlc_compiler::budget::{Budget, OverBudget};
use ltlc_compiler::formula::{FormulaId, Formulas, LabelId};
use ltlc_compiler::tableau::{Successor, Tableau};

use crate::random::Case;

#[test]
fn a_state_is_live_if_a_run_satisfies_it_and_then_has_a_witness() {
    for seed in 0..1000 {
        let mut case = Case::new(seed);
        let parts: Vec<_> = (0..1 + seed % 9).map(|_| case.formula(6)).collect();
        let formula = case.formulas.and(parts);
        let mut tableau = Tableau::new(case.formulas.clone(), &case.rules, Budget::default());
        for formula in [formula, !formula] {
            let state = tableau.state(formula).unwrap();
            let text = case.formulas.display(formula).to_string();
            if tableau.is_live(state).unwrap() {
                let run = tableau.lasso(state).unwrap().unwrap();
                assert!(case.formulas.holds_on(formula, &run), "{text} fails on {run:?}");
                // A letter says nothing of the labels that no formula has.
                let used = tableau.alphabet().labels();
                for mut letter in run.prefix.into_iter().chain(run.cycle) {
                    let given = letter.clone();
                    case.rules.fill_in(&mut letter);
                    assert_eq!(case.rules.complete(&mut letter, &used), Ok(()));
                    assert_eq!(letter.only(&used.iter().copied().collect()), given);
                }
            } else {
                assert_eq!(tableau.lasso(state), Ok(None));
                for run in (0..20).map(|_| case.lasso()).collect::<Vec<_>>() {
                    assert!(!case.formulas.holds_on(formula, &run), "{text} holds on {run:?}");
                }
            }
        }
    }
}

#[test]
fn a_step_takes_the_edges_that_hold_its_letter_and_loses_no_run() {
    for seed in 0..500 {
        let mut case = Case::new(seed);
        let (formula, mut run) = (case.formula(12), case.lasso());
        let holds = case.formulas.holds_on(formula, &run);
        let mut tableau = Tableau::new(case.formulas.clone(), &case.rules, Budget::default());
        let state = tableau.state_of(&[formula]).unwrap();
        run.prefix.extend(run.cycle.clone());
        let letter = run.prefix.remove(0);

        let successors = tableau.step(state, &letter).unwrap();
        let edges = tableau.edges(state).unwrap();
        let taken: Vec<_> =
            edges.iter().filter(|e| tableau.alphabet().contains(e.guard, &letter)).collect();
        assert_eq!(taken.len(), successors.len());
        for edge in taken {
            assert!(
                successors
                    .contains(&Successor { target: edge.target, pending: edge.pending.clone() })
            );
        }
        let accepts_rest = |next: &Successor| {
            tableau
                .obligations(next.target)
                .iter()
                .all(|&part| tableau.formulas().holds_on(part, &run))
        };
        assert_eq!(successors.iter().any(accepts_rest), holds);
    }
}

/// `count` places and one hazard, with the formula that `task` makes of each place.
fn wide(
    count: usize,
    task: fn(&mut Formulas, FormulaId) -> FormulaId,
) -> (Formulas, Vec<FormulaId>, FormulaId) {
    let mut formulas = Formulas::new();
    let labels: Vec<_> = (0..=count).map(|n| formulas.label(&format!("p{n}"))).collect();
    let atoms: Vec<_> = labels.into_iter().map(|label| formulas.atom(label)).collect();
    let mut parts: Vec<_> =
        atoms[..count].iter().map(|&place| task(&mut formulas, place)).collect();
    parts.push(formulas.always(!atoms[count]));
    let all = formulas.and(parts);
    (formulas, atoms, all)
}

fn visit(formulas: &mut Formulas, place: FormulaId) -> FormulaId {
    formulas.eventually(place)
}

fn patrol(formulas: &mut Formulas, place: FormulaId) -> FormulaId {
    let visit = formulas.eventually(place);
    formulas.always(visit)
}

#[test]
fn waiting_in_a_wide_task_is_a_self_loop() {
    for (task, count) in [(visit as fn(&mut _, _) -> _, 30), (patrol, 64)] {
        let (formulas, _, all) = wide(count, task);
        let mut tableau = Tableau::new(formulas, &Rules::default(), Budget::states(10));
        let state = tableau.state(all).unwrap();
        let [waiting] = &tableau.step(state, &Letter::new()).unwrap()[..] else { panic!() };
        assert_eq!((waiting.target, waiting.pending.len()), (state, count));
        let [arrived] = &tableau.step(state, &Letter::from_iter([LabelId::new(7)])).unwrap()[..]
        else {
            panic!()
        };
        assert_eq!(arrived.pending.len(), count - 1);
    }
}

#[test]
fn wide_tasks_are_decided_in_few_states() {
    for (task, count) in [(visit as fn(&mut _, _) -> _, 30), (patrol, 64)] {
        for exclusive in [false, true] {
            let (mut f, atoms, all) = wide(count, task);
            let (place, other, hazard) = (atoms[17], atoms[4], atoms[count]);
            let (harm, trap, leave) = (f.next(hazard), f.always(place), f.next(!place));
            let (harmful, settle) = (f.implies(place, harm), f.eventually(trap));
            let (brief, ordered) = (f.implies(place, leave), f.until(!place, other));
            let (harmful, brief, shun) =
                (f.always(harmful), f.always(brief), f.until(!other, place));
            let extras = [
                (vec![], true),
                (vec![brief, ordered], true),
                (vec![harmful], false),
                (vec![brief, settle], false),
                (vec![ordered, shun], !exclusive),
            ];
            let rules = Rules {
                exclusive: Vec::from_iter(exclusive.then(|| f.labels().collect())),
                ..Rules::default()
            };
            for (extra, live) in extras {
                let mut tableau = Tableau::new(f.clone(), &rules, Budget::states(20_000));
                let state = tableau.state_of(&[&extra[..], &[all]].concat()).unwrap();
                assert_eq!(tableau.is_live(state), Ok(live));
                assert!(tableau.state_count() < 10 * count, "{} states", tableau.state_count());
            }
        }
    }
}

#[test]
fn a_deadline_costs_one_state_a_step() {
    let (mut f, atoms, _) = wide(1, visit);
    let soon = f.eventually_between(0, 300, atoms[1]);
    let response = f.implies(atoms[0], soon);
    let rule = f.always(response);
    let mut tableau = Tableau::new(f, &Rules::default(), Budget::states(400));
    let mut state = tableau.state(rule).unwrap();
    let request = Letter::from_iter([LabelId::new(0)]);
    for _ in 0..300 {
        state = tableau.step(state, &request).unwrap()[0].target;
    }
    assert_eq!(tableau.step(state, &request), Ok(vec![]));
}

#[test]
fn running_out_of_budget_is_an_error_that_leaves_the_tableau_usable() {
    let (formulas, _, all) = wide(30, visit);
    let mut tableau = Tableau::new(formulas.clone(), &Rules::default(), Budget::states(100));
    let state = tableau.state(all).unwrap();
    assert_eq!(tableau.edges(state), Err(OverBudget::Work));
    assert_eq!(tableau.is_live(state), Ok(true));

    let cancelled = Budget::default().cancelled_by(Arc::new(true.into()));
    let mut tableau = Tableau::new(formulas, &Rules::default(), cancelled);
    assert_eq!(
        std::thread::spawn(move || tableau.state(all)).join().unwrap(),
        Err(OverBudget::Cancelled)
    );
}
