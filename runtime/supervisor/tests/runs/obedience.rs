//! The guarantee: a robot that keeps out of `avoid` until `reach` holds satisfies the spec.

use ltlc_compiler::alphabet::{Lasso, Letter};
use ltlc_compiler::formula::LabelId;
use ltlc_compiler::plan::{NoPlan, Plan, UniformCosts};
use ltlc_supervisor::{Mode, Refusal, Supervisor, Verdict};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::plan;

fn formula(size: u32, prefixes: &[&str], rng: &mut SmallRng) -> String {
    if size <= 1 {
        return ["a", "b", "c", "!a", "!b"].choose(rng).unwrap().to_string();
    }
    if size == 2 || rng.random_bool(0.45) {
        return format!("{} {}", prefixes.choose(rng).unwrap(), formula(size - 1, prefixes, rng));
    }
    let left = rng.random_range(1..size - 1);
    let operator = ["&", "&", "&", "|", "->", "<->", "U", "W", "R", "M"].choose(rng).unwrap();
    format!(
        "({} {operator} {})",
        formula(left, prefixes, rng),
        formula(size - 1 - left, prefixes, rng)
    )
}

pub fn random_source(prefixes: &[&str], rng: &mut SmallRng) -> String {
    let rule = ["", "exclusive a, b;", "exclusive a, b, c;"].choose(rng).unwrap();
    let formula = formula(rng.random_range(3..16), prefixes, rng);
    format!("atom a; atom b; atom c; {rule} spec task = {formula};")
}

/// Obeys: erratically at first, and then by habit, so that the run becomes a lasso. Returns `None`
/// if the first letter, which is not the robot's doing, leaves no route.
fn obey(plan: &Plan, mut supervisor: Supervisor, rng: &mut SmallRng) -> Option<Lasso> {
    let letter =
        |bits: usize| (0..3).filter(|bit| bits >> bit & 1 == 1).map(LabelId::new).collect();
    let letters: Vec<Letter> = (0..8).map(letter).filter(|l| plan.rules.check(l).is_ok()).collect();
    let (habit, haste) = (rng.random_range(0..8), rng.random_range(1..4));
    let mut run = vec![letters.choose(rng).unwrap().clone()];
    for step in 0..400 {
        let now = &run[step];
        let verdict = supervisor.observe(now, &mut UniformCosts).unwrap();
        let subgoal = supervisor.subgoal();
        if step == 0
            && (verdict == Verdict::Violated || subgoal.mode == Mode::Stuck || subgoal.is_urgent)
        {
            return None;
        }
        assert!(verdict != Verdict::Violated && subgoal.mode != Mode::Stuck, "{run:?}");
        assert!(!subgoal.goal.forbids(now) && !subgoal.is_urgent, "no time to leave: {run:?}");
        let must_arrive =
            subgoal.mode == Mode::Hold || step % haste == 0 && (step > 40 || rng.random_bool(0.3));
        let is_allowed = |letter: &&Letter| match must_arrive {
            true => subgoal.goal.reach.contains(letter),
            false => !subgoal.goal.forbids(letter),
        };
        let allowed: Vec<_> = letters.iter().filter(is_allowed).collect();
        let pick = if step > 40 { habit + step % haste } else { rng.random_range(0..8) };
        run.push(allowed[pick % allowed.len()].clone());
    }
    let period = (1..100).find(|period| (250..400).all(|i| run[i] == run[i - period])).unwrap();
    Some(Lasso { prefix: run[..250].to_vec(), cycle: run[250..250 + period].to_vec() })
}

#[test]
fn an_obedient_robot_satisfies_the_spec() {
    let (mut rng, mut followed) = (SmallRng::seed_from_u64(1), 0);
    for _ in 0..1500 {
        let source = random_source(&["F", "G", "G F", "F G", "X", "!", "G[0,2]"], &mut rng);
        let mut plan = plan(&source);
        let task = plan.tasks[0].clone();
        let has_deadline = plan.formulas.without_deadlines(task.formula).is_some();
        let (false, Ok(supervisor)) = (has_deadline, Supervisor::new(&plan, &task)) else {
            continue;
        };
        println!("{source}");
        for lasso in (0..2).filter_map(|_| obey(&plan, supervisor.clone(), &mut rng)) {
            assert!(plan.formulas.holds_on(task.formula, &lasso), "{source}: {:?}", lasso.cycle);
            followed += 1;
        }
    }
    assert!(followed > 1500, "only {followed} runs were followed");
}

#[test]
fn a_satisfiable_spec_that_counts_no_steps_has_a_plan() {
    let mut rng = SmallRng::seed_from_u64(2);
    for _ in 0..1500 {
        let source = random_source(&["F", "G", "G F", "F G", "!"], &mut rng);
        let plan = plan(&source);
        let refusal = Supervisor::new(&plan, &plan.tasks[0]).err();
        assert!(
            matches!(refusal, None | Some(Refusal::NoPlan(_, NoPlan::Unsatisfiable))),
            "{source}"
        );
    }
}

/// A run through some `places` once and then round the others, with open floor between them, at a pace
/// that no formula of these tests can count.
fn leisurely(places: &[Letter], prefix: usize, rng: &mut SmallRng) -> Lasso {
    let mut stays = |places: &[Letter]| {
        let between = places.iter().flat_map(|place| [place.clone(), Letter::new()]);
        between.flat_map(|letter| vec![letter; rng.random_range(8..11)]).collect()
    };
    Lasso { prefix: stays(&places[..prefix]), cycle: stays(&places[prefix..]) }
}

#[test]
fn a_spec_has_a_plan_if_a_robot_that_takes_its_time_satisfies_it() {
    let (mut rng, mut refused) = (SmallRng::seed_from_u64(3), 0);
    let place = |label: usize| Letter::from_iter((label < 3).then(|| LabelId::new(label)));
    for _ in 0..6000 {
        let formula = formula(rng.random_range(4..14), &["F", "G", "G F", "X", "X"], &mut rng);
        let formula = format!("{} {formula}", ["F", "G F", "G F a & G"].choose(&mut rng).unwrap());
        let plan = plan(&format!("atom a, b, c; exclusive a, b, c; spec task = {formula};"));
        let solo = plan.solo(&plan.tasks[0]);
        let Err(NoPlan::TooSudden { .. } | NoPlan::Timing) =
            solo.graph().outline(solo.task.formula).unwrap()
        else {
            continue;
        };
        refused += 1;
        for _ in 0..40 {
            let places: Vec<_> = (0..4).map(|_| place(rng.random_range(0..4))).collect();
            let lasso = leisurely(&places, rng.random_range(2..4), &mut rng);
            assert!(
                !plan.formulas.holds_on(plan.tasks[0].formula, &lasso),
                "{formula}: {places:?}"
            );
        }
    }
    assert!(refused > 20, "only {refused} had no plan");
}
