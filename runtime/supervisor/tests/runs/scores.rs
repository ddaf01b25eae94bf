//! How an episode is scored, and that the route has no say in it.

use ltlc_compiler::alphabet::{Cube, Letter};
use ltlc_compiler::formula::LabelId;
use ltlc_compiler::plan::{Costs, Goal, UniformCosts};
use ltlc_supervisor::{Cause, Episode, Limits, Outcome, Session, Supervisor};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::obedience::random_source;
use crate::{Run, plan};

/// Steps as in `Run::episode`, where a `|` sets off what repeats for ever.
fn play(formula: &str, limits: Limits, steps: &str, costs: impl Costs) -> Episode {
    let source = format!("atom a, b, c, d; exclusive a, b, c, d; spec task = {formula};");
    let (prefix, cycle) = steps.split_once('|').unwrap_or((steps, "-"));
    Run::with_costs(&source, |_| costs).episode(limits, prefix, cycle)
}

fn told(formula: &str, limits: Limits, steps: &str) -> String {
    let Episode { steps, laps, cause, .. } = play(formula, limits, steps, UniformCosts);
    let how = cause.map_or("success".to_owned(), |cause| cause.to_string());
    format!("{how} at {steps}, {laps} laps")
}

fn until(step: u64) -> Limits {
    Limits { max_steps: Some(step), ..Limits::default() }
}

fn going_on(step: u64) -> Limits {
    Limits { keep_going: true, ..until(step) }
}

#[test]
fn the_table_of_scores() {
    let usual = Limits::default();
    let runs = [
        (usual, "| a - b -", "success at 18, 5 laps"),
        (usual, "| c - d -", "success at 18, 5 laps"),
        (usual, "| a -", "success at 9, 5 laps"),
        (going_on(995), "| a - b - c -", "success at 995, 166 laps"),
        (going_on(1000), "a - b - a", "step limit at 1000, 1 laps"),
        (usual, "-*151 b", "broke G[0,300] !b at 151, 0 laps"),
        (usual, "- a*100", "no progress at 1100, 0 laps"),
        (usual, "- - a.", "success at 2, 0 laps"),
        (until(75), "-*20 a", "success at 75, 0 laps"),
        (usual, "-*5 -.", "environment terminated at 5, 0 laps"),
    ];
    let rows: Vec<_> = include_str!("../../../../tests/cases/scores.tsv").lines().skip(1).collect();
    assert_eq!(rows.len(), runs.len());
    for (row, (limits, steps, expected)) in rows.into_iter().zip(runs) {
        assert_eq!(told(row.split('\t').next().unwrap(), limits, steps), expected, "{row}");
    }
}

#[test]
fn neither_the_branch_nor_the_order_matters() {
    let either = "(G F a & G F b) | (G F c & G F d)";
    assert_eq!(told(either, Limits::default(), "| c - d -"), "success at 18, 5 laps");
    let three = "G F a & G F b & G F c";
    assert_eq!(told(three, going_on(995), "| a - c - b -"), "success at 995, 166 laps");
    assert_eq!(told(three, going_on(998), "a c b | a b c"), "success at 998, 332 laps");
}

#[test]
fn a_hold_waits_for_the_bounds_that_are_running() {
    for (formula, steps, expected) in [
        ("G[0,300] !b", "", "success at 300, 0 laps"),
        ("F G[0,300] a", "- | a", "success at 301, 0 laps"),
        ("F G a & G (c -> G[0,300] !b)", "c a*250 b", "broke G (c -> G[0,300] !b) at 251, 0 laps"),
        ("F G a & G (c -> G[0,300] !b)", "c | a", "success at 300, 0 laps"),
        ("F G a & G (a -> G[0,5] !b)", "- | a", "success at 100, 0 laps"),
        ("G F G[0,300] a", "- | a", "success at 301, 1 laps"),
        ("G !a & X[200] !b", "-*200 b", "broke X[200] !b at 200, 0 laps"),
    ] {
        assert_eq!(told(formula, Limits::default(), steps), expected, "{formula}");
    }
}

#[test]
fn a_step_that_holds_is_enough_at_a_cut_off_only_for_a_task_that_ends() {
    for (formula, steps, outcome) in [
        ("F (a & G !b)", "- a", Outcome::Success),
        ("F a & G (b -> F c)", "- b c a", Outcome::Success),
        ("F a & G (b -> F c)", "- a b c b c", Outcome::Timeout),
        ("F a & G[0,50] !b", "- a", Outcome::Timeout),
        ("F G a", "- | a", Outcome::Timeout),
        ("!b U G a", "- | a", Outcome::Timeout),
        ("G F a", "- | a", Outcome::Timeout),
    ] {
        assert_eq!(play(formula, until(20), steps, UniformCosts).outcome, outcome, "{formula}");
    }
    assert_eq!(told("F G a", until(20), "- a."), "success at 1, 0 laps");
    assert_eq!(told("F a & G !b", until(20), "- a -!"), "off the edge at 2, 0 laps");
    assert_eq!(told("G F a", going_on(99), "a - a - | a"), "success at 99, 2 laps");
}

/// Costs that are asked of a function.
struct Asking<F>(F);

impl<F: FnMut(&Goal) -> Option<f64>> Costs for Asking<F> {
    fn cost(&mut self, _: Option<&Cube>, goal: &Goal) -> Option<f64> {
        self.0(goal)
    }
}

#[test]
fn getting_nearer_is_progress() {
    let (usual, mut left) = (Limits::default(), 1e3);
    let nearing = Asking(|_: &Goal| {
        left -= 1.0;
        Some(left)
    });
    assert_eq!(play("F a", usual, "-*5000 a", nearing).outcome, Outcome::Success);
    assert_eq!(told("F a", usual, "-*5000 a"), "no progress at 1000, 0 laps");
    assert_eq!(play("F a", usual, "", Asking(|_: &Goal| None)).cause, Some(Cause::NoRoute));
}

#[test]
fn the_score_is_the_same_whatever_the_costs() {
    let (mut rng, mut lapped, mut steered_apart) = (SmallRng::seed_from_u64(5), 0, 0);
    for _ in 0..600 {
        let source = random_source(&["F", "G", "G F", "G F", "F G", "X", "G[0,2]"], &mut rng);
        let plan = plan(&source);
        let Ok(fresh) = Supervisor::new(&plan, &plan.tasks[0]) else { continue };
        let letter = |bits: usize| (0..3).filter(move |bit| bits >> bit & 1 == 1).map(LabelId::new);
        let letters = (0..8).map(|bits| letter(bits).collect());
        let letters: Vec<Letter> = letters.filter(|it| plan.rules.check(it).is_ok()).collect();
        let run: Vec<_> = (0..=40).map(|_| letters.choose(&mut rng).unwrap()).collect();
        let limits = Limits { laps: 3, hold: 4, keep_going: rng.random(), ..until(40) };

        let [first, second] = [(); 2].map(|()| {
            let mut costs =
                Asking(|_: &Goal| rng.random_bool(0.9).then(|| rng.random_range(1.0..50.0)));
            let mut session = Session::new(fresh.clone(), Some(limits));
            let (mut scores, mut subgoals) = (Vec::new(), Vec::new());
            for letter in &run {
                session.step(letter, None, Some(&mut costs)).unwrap();
                let (supervisor, end) = (session.supervisor(), session.episode());
                let end = end.map(|episode| (episode.outcome, episode.laps, episode.hold));
                scores.push((supervisor.laps(), supervisor.hold(), end));
                subgoals.push(supervisor.subgoal().clone());
            }
            (scores, subgoals)
        });
        assert_eq!(first.0, second.0, "{source}");
        lapped += usize::from(first.0.iter().any(|score| score.0 > 1));
        steered_apart += usize::from(first.1 != second.1);
    }
    assert!(lapped > 50 && steered_apart > 50, "{lapped} lapped, {steered_apart} steered apart");
}
