//! Labels that the robot cannot make true or false.

use ltlc_compiler::alphabet::{Lasso, Letter};
use ltlc_supervisor::{Mode, Subgoal};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::Run;

const DEPOT: &str = "atom shelf; atom desk; atom doorway; exclusive shelf, desk, doorway;
                     input order; input open;";

fn run(formula: &str) -> Run {
    Run::new(&format!("{DEPOT} spec task = {formula};"))
}

#[test]
fn an_order_is_waited_for_and_then_served() {
    let mut run = run("G (order -> F (shelf & F desk))");
    assert_eq!(run.after("-"), "Wait true until order");
    assert_eq!(run.after("order -"), "Reach shelf");
    assert_eq!(run.after("shelf -"), "Reach desk");
    assert_eq!(run.after("desk"), "Wait true until order");
}

#[test]
fn a_shut_door_is_waited_at_or_gone_round() {
    let door = "G (!open -> X !doorway)";
    let mut through = run(&format!("{door} & F (doorway & F desk)"));
    assert_eq!(through.after("-"), "Wait true avoiding doorway until open");
    assert_eq!(through.after("open"), "Reach doorway");
    assert_eq!(through.after("open+doorway doorway"), "Reach desk avoiding doorway");

    let mut round = run(&format!("{door} & F (doorway | shelf & F desk)"));
    assert_eq!(round.after("open"), "Reach doorway");
    assert_eq!(round.after("- -"), "Reach shelf avoiding doorway");
}

#[test]
fn what_can_be_done_is_done_before_waiting() {
    let mut run = run("F shelf & F (desk & open)");
    assert_eq!(run.after("-"), "Reach shelf");
    assert_eq!(run.after("shelf"), "Reach desk");
    assert_eq!(run.after("- desk"), "Wait desk avoiding !desk until open");
}

#[test]
fn a_flickering_input_starves_no_goal() {
    let mut run = run("G F shelf & G F desk & G (order -> F doorway)");
    run.feed("- shelf");
    for steps in ["shelf+order", "shelf", "order", "-"] {
        assert!(run.after(steps).starts_with("Reach desk"), "{steps}");
    }
}

#[test]
fn an_order_that_stays_on_does_not_bar_the_floor() {
    let mut run = run("G (order -> F (shelf & F desk))");
    assert_eq!(run.after("order order+shelf"), "Reach desk");
    assert_eq!(run.after("order order+desk"), "Reach shelf");
}

#[test]
fn an_eventuality_that_needs_no_waiting_is_fulfilled_first() {
    let mut run = run("F (shelf & F desk) & G (order -> X (!desk U doorway))");
    assert_eq!(run.after("- order order+shelf"), "Reach doorway avoiding desk");
    assert_eq!(
        run.after("order order+doorway"),
        "Wait doorway avoiding desk | !doorway until !order"
    );
}

#[test]
fn a_change_of_input_drops_no_sequence_that_is_half_done() {
    let mut run = run("G (order -> F (shelf & (!doorway U desk)))");
    assert_eq!(run.after("order shelf - order"), "Reach desk avoiding doorway");
}

#[test]
fn a_change_of_input_keeps_the_laps() {
    for (rule, avoiding) in
        [("G (order -> !doorway)", " avoiding doorway"), ("G (order -> X !doorway)", "")]
    {
        let mut run = run(&format!("G F shelf & G F desk & {rule}"));
        run.feed("shelf desk shelf order desk+order shelf desk+order -");
        assert_eq!(
            (run.supervisor.laps(), run.after("")),
            (3, format!("Reach shelf{avoiding}")),
            "{rule}"
        );
    }
}

#[test]
fn a_robot_with_only_a_rule_to_keep_waits_for_work() {
    let mut run = run("G (order -> F shelf) & G !desk");
    assert_eq!(run.after("-"), "Wait true avoiding desk until order");
}

#[test]
fn a_goal_that_is_blocked_for_a_moment_keeps_its_turn() {
    let door = "G (!open -> X !desk)";
    let mut patrol = run(&format!("G F shelf & G F desk & {door}"));
    assert_eq!(patrol.after("shelf+open open - open"), "Reach desk");
    let mut sequence = run(&format!("G (order -> F (shelf & F desk)) & {door}"));
    assert_eq!(sequence.after("order+open shelf+open open order open"), "Reach desk");
}

#[test]
fn a_goal_that_is_passed_on_the_way_does_not_take_the_turn() {
    let mut run = run("G F shelf & G F desk & G F doorway & G (order -> !open)");
    run.feed("-");
    let mut goals = ["shelf", "desk", "doorway"];
    for first in 0..2 {
        let told = run.after("");
        goals[first..].sort_by_key(|goal| !told.ends_with(goal));
        run.feed(goals[first]);
    }
    let last = format!("Reach {}", goals[2]);
    assert_eq!(run.after(&format!("order {0}+order {0}", goals[1])), last);
    assert_eq!(run.after(&format!("{0}+order {0}", goals[0])), last);
}

#[test]
fn an_input_that_only_an_assumption_names_changes_nothing() {
    let mut run =
        Run::new(&format!("{DEPOT} assume G !(order & open); spec s = patrol(shelf, desk);"));
    run.feed("shelf desk order shelf+open desk order");
    assert_eq!((run.supervisor.laps(), run.after("")), (2, "Reach shelf".into()));
}

#[test]
fn an_input_that_a_rule_ties_to_a_place_is_waited_for() {
    let dock = "atom dock; input blocked; exclusive dock, blocked;";
    let mut run = Run::new(&format!("{dock} spec s = F dock;"));
    assert_eq!(run.after("blocked"), "Wait true avoiding dock until !blocked");
    assert_eq!(run.after("-"), "Reach dock");
    assert_eq!(
        Run::new(&format!("{dock} spec s = G F !dock;")).after("- blocked"),
        "Hold true avoiding dock"
    );
}

/// Rules that a robot can keep whatever the inputs `i` and `j` do. `p` stands for one of those, and
/// `x` and `y` for places. Nothing sends it to `pit`.
const RULES: [&str; 22] = [
    "F x",
    "G F x",
    "G F (x & F y)",
    "G F (x & (!pit U y))",
    "G (p -> F x)",
    "G (p -> F (x & F y))",
    "G (p -> F (x & (!pit U y)))",
    "G (p -> F G[0,2] x)",
    "G (p -> X !pit)",
    "G F p -> G F x",
    "F (x | y)",
    "G F (x | y)",
    "G (p -> F (x | y))",
    "G (i -> F (x | !i))",
    "G F x | G F y",
    "G (p -> F x | F y)",
    "G (p -> F ((x | y) & F c))",
    "G (p -> F (c & F (x | y)))",
    "G (p -> X F x)",
    "G (x -> F y)",
    "G (p & x -> X (!pit U y))",
    "G (p -> F (x & F y) | F c)",
];
const PLACES: [&str; 3] = ["a", "b", "c"];

/// The run of a robot that takes three steps over open floor from a place to any other, and starts
/// afresh whenever it is sent elsewhere. Each input is on for a part of its period.
fn cross_floor(run: &mut Run, periods: [(usize, usize); 2]) -> Vec<Letter> {
    let label = |name| run.plan.formulas.find_label(name).unwrap();
    let (inputs, places) = (["i", "j"].map(label), PLACES.map(label));
    let (mut letters, mut heading, mut way_left) = (Vec::new(), None, 0);
    for step in 0..1800 {
        let here = heading.filter(|_| way_left == 0);
        let on = inputs.iter().zip(periods).filter(|(_, (on, period))| step % period < *on);
        let letter: Letter = on.map(|(&input, _)| input).chain(here).collect();
        run.supervisor.observe(&letter, &mut run.costs).unwrap();
        letters.push(letter);

        let Subgoal { mode, goal, .. } = run.supervisor.subgoal();
        assert_ne!(*mode, Mode::Stuck);
        let target = places.into_iter().find(|&place| {
            !goal.names_no_place() && goal.reach.contains(&Letter::from_iter([place]))
        });
        if target.is_some() && target != heading {
            (heading, way_left) = (target, 3);
        } else if target.is_some() {
            way_left -= usize::from(way_left > 0);
        }
        assert!(way_left == 0 || !goal.forbids(&Letter::new()), "the floor is barred");
    }
    letters
}

#[test]
fn an_obedient_robot_keeps_its_rules_however_the_inputs_flicker() {
    let mut rng = SmallRng::seed_from_u64(4);
    for _ in 0..60 {
        let count = rng.random_range(1..5);
        let rule = |_| {
            let [x, y] = PLACES.sample_array(&mut rng).unwrap();
            let p = ["i", "j", "!i"].choose(&mut rng).unwrap();
            let rule = RULES.choose(&mut rng).unwrap().replace("p ", &format!("{p} "));
            format!("({})", rule.replace('x', x).replace('y', y))
        };
        let spec = (0..count).map(rule).collect::<Vec<_>>().join(" & ");
        let periods = [(); 2].map(|()| {
            let period = *[2, 3, 4, 6, 12].choose(&mut rng).unwrap();
            (rng.random_range(0..=period), period)
        });
        assert_is_kept(&spec, periods);
    }
}

#[test]
fn so_it_does_where_sequences_overlap_and_an_input_changes_at_every_step() {
    for spec in [
        "G F (c & (!pit U a)) & G (i -> F G[0,2] c)",
        "(G F i -> G F a) & G (i -> F b) & F c & G (i -> X !pit)",
        "G (i -> F (a & (!pit U b))) & G (i -> F G[0,2] c) & G (!i -> F G[0,2] b)",
        "(G F !i -> G F c) & G (!i -> F (c & (!pit U b))) & (G F i -> G F b)",
        "G (!i -> X !pit) & G (!i -> F (c & F b)) & G F c & G (i -> F G[0,2] c)",
        "G (!i -> F (b & F c) & F G[0,2] b) & G (i -> X !pit) & G F (b & (!pit U a))",
    ] {
        for period in [(1, 2), (2, 4), (1, 6)] {
            assert_is_kept(spec, [period, (0, 2)]);
        }
    }
}

#[test]
fn where_either_of_two_places_will_do_it_keeps_to_one() {
    assert_is_kept("G (j -> F (a & F c)) & F (b | c)", [(9, 12), (1, 3)]);
    assert_is_kept("G (i -> F (c | !i)) & F (b | a) & G (i -> F (a | c))", [(2, 3), (0, 2)]);
}

#[test]
fn the_floor_is_not_barred_by_an_order_that_the_next_goal_serves_too() {
    assert_is_kept("G (i -> F (a & F c)) & G (j -> F (c | a))", [(4, 6), (1, 2)]);
}

fn assert_is_kept(spec: &str, periods: [(usize, usize); 2]) {
    println!("{spec} with {periods:?}");
    let declarations = "atom a, b, c, pit; exclusive a, b, c, pit; input i, j;";
    let mut run = Run::new(&format!("{declarations} spec task = {spec};"));
    let steps = cross_floor(&mut run, periods);
    let repeats = |period: &usize| (900..1800).all(|at| steps[at] == steps[at - period]);
    let period = (12..900).step_by(12).find(repeats).unwrap();
    let lasso = Lasso { prefix: steps[..900].to_vec(), cycle: steps[900..][..period].to_vec() };
    assert!(run.plan.formulas.holds_on(run.plan.tasks[0].formula, &lasso), "{:?}", lasso.cycle);
}
