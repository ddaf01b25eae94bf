//! The promises of a game, on random missions. `LTLC_SPECS` and `LTLC_SEED` make a longer run,
//! and `LTLC_RULES` says how many rules a mission may have.

mod explore;
mod random;

use ltlc_game::{Loss, Mission};
use ltlc_language::resolve::{Options, Program};
use ltlc_logic::alphabet::Letter;
use ltlc_logic::budget::Budget;
use ltlc_plan::Plan;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rayon::prelude::*;

/// Missions of kinds that few random ones are: pairs that exit each other's regions, goals that lie
/// on the way to others, and a stay that an input can cut short.
const HARD: [&str; 5] = [
    "atom a, b; input i, j; spec s = G (!j -> F G[0,2] b) & G (i -> X (!b U a));",
    "atom a, b, c; input i, j; assume G (!j -> X !j);
     spec s = G (i -> F[0,3] b) & G (!j -> F G a) & G F (b <-> (c U X c));",
    "atom a, b, c; input i, j; exclusive a, b, c; assume G F !i;
     spec s = F (a & !i & F b) & G F (!b R (!a | !i));",
    "atom a, b, c; input j; spec s = G F b & G F (c & (!a U b)) & G (j -> F c);",
    "atom a, b, c; input i; exclusive a, b; spec s = G F (c & (!a U b)) & G (i -> X G[0,6] !a);",
];

fn mission(source: &str) -> Mission {
    let program = Program::from_text(source, Options::default());
    assert!(!program.has_errors(), "{source}: {:?}", program.diagnostics);
    let plan = Plan::from(&program);
    Mission::new(&plan, &plan.tasks[0])
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn sources(usual: u64) -> Vec<String> {
    let mut rng = SmallRng::seed_from_u64(setting("LTLC_SEED", 1));
    (0..setting("LTLC_SPECS", usual))
        .map(|_| random::source(setting("LTLC_RULES", 3), &mut rng))
        .collect()
}

#[test]
fn where_no_weakness_is_found_no_obedient_robot_breaks_a_rule_or_starves_a_goal() {
    let explore = |source: &String| {
        let mission = mission(source);
        let is_sound = mission.weaknesses(&Letter::new(), &Budget::default()).unwrap().is_empty();
        is_sound.then(|| explore::flaw(&mission).map_err(|flaw| format!("{source}\n  {flaw}")))
    };
    let sources = [sources(40), Vec::from(HARD.map(String::from))].concat();
    let results: Vec<_> = sources.par_iter().filter_map(explore).collect();
    let flaws: Vec<_> = results.iter().filter_map(|result| result.clone().err()).collect();
    let sizes: Vec<_> = results.iter().flatten().flatten().collect();
    let states = sizes.iter().copied().sum::<usize>();
    println!(
        "{} specs, {} without a weakness, {} explored in {states} states",
        sources.len(),
        results.len(),
        sizes.len()
    );
    assert!(flaws.is_empty(), "{} flaws:\n{}", flaws.len(), flaws.join("\n"));
    assert!(3 * sizes.len() > sources.len(), "too few were explored");
}

#[test]
fn a_weakness_has_a_winning_play_no_rule_to_spare_and_a_cure_that_works() {
    let check = |source: &String| {
        let (mission, budget) = (mission(source), Budget::default());
        let weaknesses = mission.weaknesses(&Letter::new(), &budget).unwrap();
        let weakness = weaknesses.first().filter(|weakness| weakness.loss != Loss::Timing)?;
        let mut core = mission.part(&weakness.rules, &weakness.assumptions);
        if !explore::can_start(&core) {
            return None;
        }
        for spared in 0..weakness.rules.len() {
            let others: Vec<_> = (0..weakness.rules.len()).filter(|&rule| rule != spared).collect();
            let left = core.part(&others, &Vec::from_iter(0..core.assumptions.len()));
            let losses = left.weaknesses(&Letter::new(), &budget).unwrap();
            assert!(
                losses.iter().all(|it| it.loss == Loss::Starved && weakness.loss == Loss::Forced)
                    || !explore::can_start(&mission),
                "{source}"
            );
        }
        if let Some(play) = &weakness.play {
            assert!(
                core.rules.iter().any(|rule| !core.formulas.holds_on(rule.formula, play)),
                "{source}: {play:?}"
            );
            let is_fair =
                core.assumptions.iter().all(|&assumed| core.formulas.holds_on(assumed, play));
            assert!(is_fair || weakness.loss == Loss::Forced, "{source}: {play:?}");
        }
        for cube in &weakness.cure {
            let condition = cube.formula(&mut core.formulas);
            let comes = core.formulas.eventually(condition);
            core.assumptions.push(core.formulas.always(comes));
        }
        assert!(
            weakness.cure.is_empty()
                || core.weaknesses(&Letter::new(), &budget).unwrap().is_empty(),
            "{source}"
        );
        Some((source.clone(), weakness.play.is_some()))
    };
    let found: Vec<_> = sources(200).par_iter().filter_map(check).collect();
    let unshown: Vec<_> =
        found.iter().filter(|(_, has_play)| !has_play).map(|(source, _)| &source[..]).collect();
    println!(
        "{} weaknesses, {} without a play:\n{}",
        found.len(),
        unshown.len(),
        unshown.join("\n")
    );
    assert!(found.len() > 20 && 20 * unshown.len() < found.len());
}
