//! Bounds, deadlines, and carrying on after a breach.

use ltlc_compiler::alphabet::Cube;
use ltlc_compiler::plan::{Costs, Goal};
use ltlc_supervisor::{Mode, Verdict};
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::Run;
use crate::missions::run;

#[test]
fn a_bounded_ban_is_a_hazard_for_that_long() {
    let mut patrol = run("patrol(store, ward) & G[0,1100] !desk");
    assert_eq!(patrol.after("store"), "Reach ward avoiding desk");
    assert_eq!(patrol.after(&"- ".repeat(1099)), "Reach ward avoiding desk");
    assert_eq!(patrol.after("-"), "Reach ward");

    let mut later = run("F desk & F ward & G[0,50] !desk");
    assert_eq!(later.after("-"), "Reach ward avoiding desk");
    assert_eq!(later.after("ward"), "Wait true avoiding desk");
    assert_eq!(later.after(&"ward ".repeat(49)), "Reach desk");
}

#[test]
fn a_bounded_stay_is_held_for_that_long() {
    let mut run = run("G (order -> F G[0,40] dock) & G F ward");
    assert_eq!(run.reply("order")["stay"], true);
    assert_eq!(run.after(&"dock ".repeat(40)), "Hold dock avoiding !dock");
    assert_eq!(run.after("dock"), "Reach ward");
}

#[test]
fn a_safety_rule_with_a_deadline_is_obeyed_from_now_on() {
    let mut run = run("patrol(store, ward) & G (quiet -> F[0,3] (!ward W !quiet))");
    assert_eq!(run.reply("store+quiet")["forbidden"], json!([{"ward": true}]));
    assert_eq!(
        run.reply("store+quiet store+quiet store+quiet")["forbidden"],
        json!([{"ward": true}])
    );
    assert_eq!(run.after("store"), "Reach ward");
}

#[test]
fn without_times_the_earliest_deadline_goes_first() {
    let mut alarm = run("G (order -> F (store & F ward)) & G (fire -> F[0,120] muster)");
    assert_eq!(alarm.after("order -"), "Reach store");
    assert_eq!(alarm.after("fire"), "Reach muster");
    assert_eq!(alarm.after("- muster"), "Reach store");
    assert_eq!(run("F[0,90] desk & F[0,50] ward & F dock").after("-"), "Reach ward");
}

#[test]
fn after_a_breach_the_late_goal_is_delivered_and_every_rule_is_kept() {
    let late = "G (order -> F[0,2] ward)";
    let mut run = run(&format!("{late} & G (fire -> F muster) & G !stairs"));
    assert_eq!(run.reply("order -")["broken"], json!([]));
    let reply = run.reply("-");
    assert_eq!(json!([reply["broken"], reply["late"]]), json!([[late], [late]]));
    assert_eq!(
        (run.supervisor.verdict(), run.after("")),
        (Verdict::Violated, "Reach ward avoiding stairs".into())
    );
    let reply = run.reply("fire");
    assert_eq!(json!([reply["reach"], reply["broken"]]), json!([{"muster": true}, []]));
    assert_eq!(run.reply("stairs")["broken"], json!(["G !stairs"]));
    assert_eq!(run.after("muster"), "Reach ward avoiding stairs");
    assert_eq!(run.after("ward"), "Wait true avoiding stairs until order until fire");
    assert_eq!(run.supervisor.verdict(), Verdict::Violated);
}

#[test]
fn each_of_two_overlapping_deadlines_is_a_breach_of_its_own() {
    let mut run = run("G (order -> F[0,6] ward)");
    let breaches = "order - - order - - - - - - - -"
        .split(' ')
        .map(|step| run.reply(step)["broken"] != json!([]));
    assert_eq!(Vec::from_iter(breaches.enumerate().filter(|it| it.1).map(|it| it.0)), [6, 9]);
}

#[test]
fn an_item_that_is_dropped_is_written_off_and_the_next_order_is_served() {
    let mut run = run("deliver(order, box, store, ward)");
    assert_eq!(run.reply("order+store store+box box -")["broken"].as_array().unwrap().len(), 1);
    assert_eq!(run.reply("-")["mode"], "wait");
    assert_eq!(run.reply("order")["reach"]["store"], true);
}

/// Places on a grid, where a step is one unit along either axis. Label `k` is at `places[k]`.
struct Grid {
    places: Vec<[i32; 2]>,
    here: [i32; 2],
}

fn distance(a: [i32; 2], b: [i32; 2]) -> i32 {
    (a[0] - b[0]).abs() + (a[1] - b[1]).abs()
}

impl Grid {
    fn place(&self, cube: &Cube) -> Option<[i32; 2]> {
        cube.literals()
            .iter()
            .find(|literal| literal.holds)
            .map(|literal| self.places[literal.label.index()])
    }
}

impl Costs for Grid {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        let from = after.and_then(|cube| self.place(cube)).unwrap_or(self.here);
        Some(f64::from(distance(from, self.place(&goal.reach).unwrap_or(from))) / 4.0)
    }

    fn pace(&self) -> Option<f64> {
        Some(4.0)
    }
}

/// The least time in which some order of the goals that are `left` meets every deadline.
fn search(goals: &[([i32; 2], Option<i32>)], left: u32, here: [i32; 2], now: i32) -> Option<i32> {
    let via = |next: usize| {
        let (place, deadline) = goals[next];
        let then = now + distance(here, place);
        deadline
            .is_none_or(|deadline| then <= deadline)
            .then(|| search(goals, left & !(1 << next), place, then))?
    };
    if left == 0 {
        Some(now)
    } else {
        (0..goals.len()).filter(|next| left >> next & 1 == 1).filter_map(via).min()
    }
}

fn on_grid(goals: &[([i32; 2], Option<i32>)]) -> Run<Grid> {
    let names = (0..goals.len()).map(|k| format!("p{k}")).collect::<Vec<_>>().join(", ");
    let rule = |(k, (_, deadline)): (usize, &(_, Option<i32>))| match deadline {
        Some(deadline) => format!("F[0,{deadline}] p{k}"),
        None => format!("F p{k}"),
    };
    let rules: Vec<_> = goals.iter().enumerate().map(rule).collect();
    let source = format!("atom {names}; exclusive {names}; spec s = {};", rules.join(" & "));
    Run::with_costs(&source, |_| Grid {
        places: goals.iter().map(|goal| goal.0).collect(),
        here: [0, 0],
    })
}

/// Reads the step at which the robot is, and moves it one unit toward its goal.
fn walk(run: &mut Run<Grid>) -> Verdict {
    let at = run.costs.places.iter().position(|&place| place == run.costs.here);
    let verdict = run.feed(&at.map_or("-".to_owned(), |k| format!("p{k}")));
    if let Some(target) = run.costs.place(&run.supervisor.subgoal().goal.reach) {
        let axis = usize::from(target[0] == run.costs.here[0]);
        run.costs.here[axis] += (target[axis] - run.costs.here[axis]).signum();
    }
    verdict
}

#[test]
fn every_deadline_is_met_whenever_some_order_meets_them_all() {
    let tasks = std::env::var("LTLC_SPECS").map_or(60, |count| count.parse().unwrap());
    let (mut rng, mut feasible) = (SmallRng::seed_from_u64(5), 0);
    for task in 0..tasks {
        let mut cells: Vec<_> = (-12..=12)
            .flat_map(|x| (-12..=12).map(move |y| [x, y]))
            .filter(|&cell| cell != [0, 0])
            .collect();
        cells.shuffle(&mut rng);
        // The deadlines are near the times of one order, so that few others will do.
        let (mut goals, mut now, mut here) = (Vec::new(), 0, [0, 0]);
        for &place in &cells[..2 + task % 8] {
            (now, here) = (now + distance(here, place), place);
            let is_timed = goals.is_empty() || rng.random_bool(0.7);
            goals.push((place, is_timed.then(|| (now + rng.random_range(-now / 12..=12)).max(2))));
        }
        goals.shuffle(&mut rng);
        let (least, mut run) = (search(&goals, (1 << goals.len()) - 1, [0, 0], 0), on_grid(&goals));
        walk(&mut run);
        assert_eq!(run.supervisor.subgoal().late.is_empty(), least.is_some(), "{goals:?}");
        if let Some(least) = least {
            let end = (1..).find(|_| walk(&mut run) != Verdict::Open).unwrap();
            assert_eq!((run.supervisor.verdict(), end), (Verdict::Satisfied, least), "{goals:?}");
            feasible += 1;
        }
    }
    println!("{feasible} of {tasks} tasks could be met");
    assert!(3 * feasible > tasks && feasible < tasks);
}

#[test]
fn late_is_said_at_the_first_step_at_which_a_deadline_cannot_be_met() {
    let mut run = on_grid(&[([10, 0], Some(14))]);
    let standing_still: Vec<_> = (0..7).map(|_| run.reply("-")["late"] != json!([])).collect();
    assert_eq!(standing_still, [false, false, false, false, false, true, true]);
    assert_eq!(
        (run.supervisor.verdict(), run.supervisor.subgoal().mode),
        (Verdict::Open, Mode::Reach)
    );
}
