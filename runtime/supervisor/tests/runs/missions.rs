//! Missions in a world that changes: what the robot is told, and why.

use ltlc_compiler::alphabet::{Cube, Letter};
use ltlc_compiler::plan::{Costs, Goal, Plan};
use ltlc_supervisor::{Mode, Verdict};
use serde_json::json;

use crate::Run;

const PLACES: &str = "dock, ward, store, desk, muster, doorway, stairs, d0, d1, d2, d3";

pub fn source(rest: &str) -> String {
    format!(
        "atom {PLACES}; exclusive {PLACES}; atom box, blood; exclusive box, blood;
         input order, urgent, low, full, loaded, fire, open, quiet, s0, s1, s2, s3; {rest};"
    )
}

pub fn run(spec: &str) -> Run {
    Run::new(&source(&format!("spec task = {spec}")))
}

#[test]
fn the_robot_does_its_part_and_waits_there_for_the_inputs() {
    let mut charging = run("G F ward & G (low -> F (dock & full))");
    assert_eq!(charging.after("low"), "Reach dock");
    assert_eq!(charging.after(&"low+dock ".repeat(500)), "Wait dock avoiding !dock until full");
    assert_eq!(charging.after("dock+full"), "Reach ward");

    let mut loading = run("G (order -> F (store & loaded & F ward))");
    assert_eq!(loading.after("order -"), "Reach store");
    assert_eq!(loading.after("store store"), "Wait store avoiding !store until loaded");
    assert_eq!(loading.after("store+loaded"), "Reach ward");
}

#[test]
fn a_wait_that_nobody_has_promised_to_end_does_not_stop_a_patrol_for_good() {
    let mut run = run("G F ward & G (low -> F (dock & full))");
    assert_eq!(run.after(&"low+dock ".repeat(1100)), "Reach ward");
    assert_eq!(run.after("- ward"), "Reach dock");
}

#[test]
fn it_works_rather_than_waits() {
    let mut patrol = run("(patrol(store, ward) | F fire) & G (fire -> F G muster)");
    assert_eq!(patrol.after("store -"), "Reach ward");
    assert_eq!(patrol.after("ward -"), "Reach store");
    assert_eq!(patrol.after("fire"), "Reach muster");
    assert_eq!(patrol.after("- muster"), "Hold muster avoiding !muster");

    let mut loading = run("G (order -> F (store & loaded)) & G (urgent -> F desk)");
    assert_eq!(loading.after("order store store+urgent"), "Reach desk");
    assert_eq!(loading.after("- desk"), "Reach store");
}

#[test]
fn it_does_nothing_that_nobody_asked_for() {
    assert_eq!(run("G (fire -> F G muster)").after("- -"), "Wait true until fire");
}

#[test]
fn a_place_where_an_input_could_catch_the_robot_is_always_forbidden() {
    let reply = run("G (!open -> !doorway) & patrol(dock, desk)").reply("open");
    assert_eq!(json!([reply["mode"], reply["forbidden"]]), json!(["reach", [{"doorway": true}]]));
}

#[test]
fn what_would_only_add_work_is_avoided_but_not_forbidden() {
    let reply = run("G (order -> F desk) & G (ward -> F dock) & G !stairs").reply("order");
    assert_eq!(reply["avoid"], json!([{"stairs": true}, {"ward": true}]));
    assert_eq!(reply["forbidden"], json!([{"stairs": true}]));
    assert_eq!(reply["for"], json!(["G (order -> F desk)"]));
}

#[test]
fn an_alarm_among_doors_and_a_flat_battery_is_answered() {
    let doors = (0..4).map(|k| format!(" & G (s{k} -> X !d{k})")).collect::<String>();
    let mut run = run(&format!(
        "G (order -> F ward) & G (low -> X (!ward U (dock & full))) & G (fire -> X !ward)
         & G (fire -> F (muster | !fire)){doors}"
    ));
    assert_eq!(run.after("order+low+fire"), "Reach muster avoiding ward");
}

#[test]
fn assumptions_of_every_kind_are_relied_on() {
    let with = |assumed: &str| {
        Run::new(&source(&format!(
            "assume {assumed}; spec s = G (!open -> !doorway) & G F doorway"
        )))
    };
    assert_eq!(with("G F open").reply("open")["mode"], "stuck");
    assert_eq!(with("G (open -> X open) & F open").after("open"), "Reach doorway");
    assert_eq!(
        with("G (open -> X open) & F open").after("-"),
        "Wait true avoiding doorway until open"
    );

    let mut charging = Run::new(&source("assume G (dock -> F full); spec s = G (low -> F full)"));
    assert_eq!(charging.after("low"), "Reach dock");
}

#[test]
fn stuck_comes_with_a_reason_and_the_other_goals_go_on() {
    let mut run = run("G (!open -> !doorway) & F doorway & F desk");
    assert_eq!(run.after("open"), "Reach desk avoiding doorway");
    let reply = run.reply("desk+open");
    assert_eq!(reply["mode"], "stuck");
    assert!(reply["reason"].as_str().unwrap().starts_with("`F doorway` cannot be served"));
}

/// A corridor, with a door that is shut or open.
struct Corridor {
    places: Vec<(Letter, i32)>,
    here: i32,
    is_open: bool,
}

fn corridor(plan: &Plan) -> Corridor {
    let place = |(name, at)| (Letter::from_iter(plan.formulas.find_label(name)), at);
    let places = [("dock", 0), ("doorway", 12), ("desk", 16)].map(place).into();
    Corridor { places, here: 0, is_open: false }
}

impl Corridor {
    fn place(&self, cube: &Cube) -> Option<i32> {
        let is_named = |letter: &Letter| {
            cube.literals().iter().any(|it| it.holds && letter.contains(it.label))
        };
        self.places.iter().find(|(letter, _)| is_named(letter)).map(|&(_, at)| at)
    }
}

impl Costs for Corridor {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        let from = after.and_then(|cube| self.place(cube)).unwrap_or(self.here);
        let to = self.place(&goal.reach).unwrap_or(from);
        (self.is_open || !(from.min(to) < 12 && 12 < from.max(to)))
            .then(|| f64::from((to - from).abs()))
    }
}

#[test]
fn a_robot_that_a_door_keeps_turning_back_comes_to_wait_for_it() {
    let spec = "assume G F open; spec s = G F dock & G (order -> F desk) & G (!open -> X !doorway)";
    let mut run = Run::with_costs(&source(spec), corridor);
    let mut visits = Vec::new();
    for step in 0..800 {
        let was_open = std::mem::replace(&mut run.costs.is_open, step % 40 < 8);
        let place = match run.costs.here {
            0 => "dock",
            12 => "doorway",
            16 => "desk",
            _ => "-",
        };
        visits.push(place);
        let (door, order) =
            (if run.costs.is_open { "open" } else { "-" }, if step == 0 { "order" } else { "-" });
        assert_eq!(run.feed(&format!("{place}+{door}+{order}")), Verdict::Open);
        if was_open != run.costs.is_open {
            run.supervisor.replan(&mut run.costs).unwrap();
        }
        let (subgoal, here) = (run.supervisor.subgoal(), run.costs.here);
        let target = run.costs.place(&subgoal.goal.reach).unwrap_or(here + i32::from(here == 12));
        let next = here + (target - here).signum();
        run.costs.here = if next == 12 && !run.costs.is_open { here } else { next };
    }
    let delivery = visits.iter().position(|&place| place == "desk").unwrap();
    assert!(delivery < 400 && visits[delivery..].contains(&"dock"), "{delivery}");
}

#[test]
fn earlier_work_that_is_out_of_reach_is_waited_for_and_only_then_is_the_robot_stuck() {
    let spec = "spec s = priority(G (urgent -> F desk), G (order -> F dock))";
    let mut run = Run::with_costs(&source(spec), corridor);
    assert_eq!(run.reply("urgent+order")["mode"], "wait");
    let reason = "`G (urgent -> F desk)` needs `desk`, and the costs say that it is out of reach";
    assert_eq!(run.reply("dock")["reason"], reason);
}

fn numbered(count: usize, part: impl Fn(usize) -> String, joint: &str) -> String {
    (0..count).map(part).collect::<Vec<_>>().join(joint)
}

#[test]
fn twenty_doors_may_change_for_ever() {
    let [doors, inputs] = ["d", "s"].map(|name| numbered(20, |k| format!("{name}{k}"), ", "));
    let rules = numbered(20, |k| format!("G (s{k} -> X !d{k})"), " & ");
    let mut run = Run::new(&format!(
        "atom a, b, {doors}; exclusive a, b, {doors}; input {inputs}; spec s = patrol(a, b) & {rules};"
    ));
    let mut shut = [false; 20];
    for step in 0..10_000_usize {
        shut[step * step / 25 % 20] ^= step % 5 == 0;
        let place = ["a", "-", "b", "-"][step % 4];
        let doors = (0..20).filter(|&k| shut[k]).map(|k| format!("+s{k}")).collect::<String>();
        assert_eq!(run.feed(&format!("{place}{doors}")), Verdict::Open);
        let subgoal = run.supervisor.subgoal();
        assert_eq!(
            (subgoal.mode, subgoal.goal.avoid.len()),
            (Mode::Reach, doors.matches('s').count())
        );
    }
}

#[test]
fn thirty_orders_among_fifty_rules_are_all_served() {
    let [places, inputs] = ["p", "o"].map(|name| numbered(50, |k| format!("{name}{k}"), ", "));
    let rules = numbered(50, |k| format!("G (o{k} -> F p{k})"), " & ");
    let mut run =
        Run::new(&format!("atom {places}; exclusive {places}; input {inputs}; spec s = {rules};"));
    let mut told = run.after(&numbered(30, |k| format!("o{k}"), "+"));
    let mut served = Vec::new();
    while let Some(place) = told.strip_prefix("Reach p") {
        served.push(place.parse::<usize>().unwrap());
        told = run.after(&format!("- p{place}"));
    }
    served.sort_unstable();
    assert_eq!((served, run.supervisor.subgoal().mode), (Vec::from_iter(0..30), Mode::Wait));
}

#[test]
fn one_order_may_ask_for_twenty_places_in_any_order() {
    let places = numbered(20, |k| format!("p{k}"), ", ");
    let declared = format!("atom store, {places}; exclusive store, {places}; input order;");
    let mut run =
        Run::new(&format!("{declared} spec s = G (order -> F (store & visit({places})));"));
    assert_eq!(run.after("order p3"), "Reach store");
    let (mut told, mut visits) = (run.after("store"), 0);
    while let Some(place) = told.strip_prefix("Reach ") {
        (told, visits) = (run.after(&format!("- {place}")), visits + 1);
    }
    assert_eq!((visits, &told[..]), (20, "Wait true until order"));
}

#[test]
fn a_wide_mission_is_violated_as_soon_as_its_rules_clash() {
    let doors =
        (0..4).map(|k| format!(" & G (s{k} -> X !d{k}) & G (s{k} -> F dock)")).collect::<String>();
    let mut run = run(&format!("G (order -> F desk) & G (fire -> G !desk){doors}"));
    assert_eq!(run.feed("order -"), Verdict::Open);
    assert_eq!(run.feed("fire"), Verdict::Violated);
    assert_eq!(run.after("s0"), "Reach dock avoiding desk | d0");
}

#[test]
fn an_item_is_fetched_carried_and_put_down() {
    let mut run = run("deliver(order, box, store, ward)");
    assert_eq!(run.reply("order")["reach"], json!({"store": true, "box": false}));
    assert_eq!(run.reply("order+store")["reach"], json!({"store": true, "box": true}));
    let carrying = run.reply("store+box box");
    assert_eq!(carrying["reach"], json!({"ward": true, "box": false}));
    assert_eq!(carrying["forbidden"], json!([{"ward": false, "box": false}]));
    assert_eq!(run.reply("ward+box ward")["mode"], "wait");
}

#[test]
fn earlier_work_interrupts_later_work_which_goes_on_afterwards() {
    let mut run = run(
        "priority(G (fire -> F (muster | !fire)), G (low -> F (dock & full)), G (order -> F (store & F ward)))",
    );
    assert_eq!(run.after("order store"), "Reach ward");
    assert_eq!(run.after("low"), "Reach dock");
    assert_eq!(run.after("low+dock dock+order"), "Wait dock avoiding !dock until full");
    assert_eq!(run.after("dock+fire"), "Reach muster");
    assert_eq!(run.after("fire muster+fire muster+fire"), "Hold muster avoiding !muster");
    assert_eq!(run.after("muster"), "Reach dock");
    assert_eq!(run.after("- dock+full"), "Reach ward");
}

#[test]
fn an_item_in_hand_takes_the_rank_of_the_work_that_it_blocks() {
    let mut run = run(
        "priority(deliver(urgent, blood, desk, dock), G (fire -> F muster), deliver(order, box, store, ward))",
    );
    let reply = run.reply("order+store store+box box+urgent+fire");
    assert_eq!(reply["reach"], json!({"ward": true, "box": false}));
    assert_eq!(run.reply("ward")["reach"]["desk"], true);
}

#[test]
fn one_item_is_put_down_before_the_next_is_asked_for_in_the_same_place() {
    let urgent = "deliver(urgent, blood, ward, dock) & G (urgent -> F[0,99] (dock & blood))";
    let mut run = run(&format!("priority({urgent}, deliver(order, box, store, ward))"));
    for steps in ["order+store store+box box+urgent", "ward+box+urgent"] {
        assert_eq!(run.reply(steps)["reach"], json!({"ward": true, "box": false}));
    }
    assert_eq!(run.reply("ward+urgent")["reach"], json!({"ward": true, "blood": true}));
    run.feed("ward+blood blood dock+blood dock");
    assert_eq!(run.reply("urgent")["reach"], json!({"ward": true, "blood": false}));
}

#[test]
fn earlier_work_that_recurs_by_itself_takes_turns_with_later_work() {
    let mut run = run("priority(patrol(store, ward), G (order -> F desk))");
    let mut visits = vec![run.after("order")];
    for _ in 0..8 {
        let place = visits[visits.len() - 1].replace("Reach ", "");
        visits.push(run.after(&format!("order {place}+order order")));
    }
    assert_eq!(
        visits.join(" ").replace("Reach ", ""),
        "store ward desk store ward desk store ward desk"
    );
}

#[test]
fn where_not_all_can_be_kept_the_later_argument_gives_way() {
    let rules = ["G (fire -> F G muster)", "G F ward"];
    assert_eq!(
        run(&format!("priority({})", rules.join(", "))).after("fire - muster"),
        "Hold muster avoiding !muster"
    );
    assert_eq!(
        run(&format!("priority({}, {})", rules[1], rules[0])).after("fire - muster"),
        "Reach ward"
    );
}
