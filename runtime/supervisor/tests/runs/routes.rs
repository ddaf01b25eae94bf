//! Which route is taken, by a robot that jumps between places on a plane.

use ltlc_compiler::alphabet::{Cube, Letter};
use ltlc_compiler::plan::{Costs, Goal};
use ltlc_logs::Timing;
use ltlc_supervisor::{Mode, Server, Supervisor, Verdict};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::{Run, plan};

type Point = (f64, f64);

/// Label `i` is at `places[i]`; distance is cost.
struct Plane {
    places: Vec<Option<Point>>,
    here: Point,
}

fn distance(a: Point, b: Point) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

fn place_of(cube: &Cube) -> Option<usize> {
    cube.literals().iter().find(|literal| literal.holds).map(|literal| literal.label.index())
}

impl Costs for Plane {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        let from = after.and_then(place_of).map_or(Some(self.here), |place| self.places[place])?;
        place_of(&goal.reach).map_or(Some(0.0), |place| Some(distance(from, self.places[place]?)))
    }
}

fn on_plane(formula: &str, places: &[Point]) -> Run<Plane> {
    let names: Vec<_> = (0..places.len()).map(|index| format!("p{index}")).collect();
    let atoms: String = names.iter().map(|name| format!("atom {name}; ")).collect();
    let source = format!("{atoms} exclusive {}; spec task = {formula};", names.join(", "));
    Run::with_costs(&source, |plan| {
        let place = |label| Some(places[plan.formulas.name(label)[1..].parse::<usize>().unwrap()]);
        Plane { places: plan.formulas.labels().map(place).collect(), here: (0.0, 0.0) }
    })
}

/// The first `most` places that the robot is sent to, and the length of the way.
fn journey(mut run: Run<Plane>, most: usize) -> (String, f64) {
    let (mut visited, mut length) = (Vec::new(), 0.0);
    run.feed("-");
    while run.supervisor.subgoal().mode == Mode::Reach && visited.len() < most {
        let reach = &run.supervisor.subgoal().goal.reach;
        let Some(place) = place_of(reach) else {
            run.feed("-");
            continue;
        };
        let name = run.plan.formulas.name(ltlc_compiler::formula::LabelId::new(place)).to_owned();
        let there = run.costs.places[place].unwrap();
        length += distance(std::mem::replace(&mut run.costs.here, there), there);
        assert_ne!(run.feed(&format!("{name} {name}")), Verdict::Violated);
        visited.push(name);
    }
    (visited.join(" "), length)
}

const LINE: [Point; 6] =
    [(1.0, 0.0), (2.0, 0.0), (-1.5, 0.0), (-9.0, 0.0), (-9.5, 0.0), (7.0, 0.0)];

#[test]
fn costs_decide_branch_order_and_cycle() {
    for (formula, expected) in [
        ("F (p1 | p2)", "p2"),
        ("F ((p0 | p2) & F p3)", "p2 p3"),
        ("F p0 & F p2 & F p5", "p2 p0 p5"),
        ("(!p0 U p1) & F p0", "p1 p0"),
        ("(G F p0 & G F p5) | (G F p3 & G F p4)", "p3 p4 p3 p4"),
        ("(G F p0 & G F p1) | F G p5", "p5"),
        ("F p2 & G (p2 -> F p1)", "p2 p1"),
        ("G F p0 & G (p0 -> X (!p0 U p1) | X p0)", "p0"),
    ] {
        assert_eq!(journey(on_plane(formula, &LINE), 4).0, expected, "{formula}");
    }
}

#[test]
fn a_goal_out_of_reach_is_given_up_for_another() {
    let mut run = on_plane("F (p0 | p1)", &LINE);
    assert_eq!(run.after("-"), "Reach p0");
    for (blocked, expected) in [("p0", "Reach p1"), ("p1", "Stuck")] {
        run.costs.places[run.plan.formulas.find_label(blocked).unwrap().index()] = None;
        run.supervisor.reconsider(&mut run.costs).unwrap();
        assert_eq!(run.after(""), expected);
    }
}

#[test]
fn subgoals_say_what_to_avoid_and_when_to_hold() {
    let places = "atom a; atom b; atom c; exclusive a, b, c;";
    for (formula, steps, expected) in [
        ("!b U a", "-", "Reach a avoiding b"),
        ("F (a & G !b) & F G c", "- a", "Reach c avoiding b"),
        ("F G a", "- a", "Hold a avoiding !a"),
        ("F (a & X X a)", "- a", "Hold a avoiding !a"),
        ("G[0,2] !b & F a", "-", "Reach a avoiding b"),
        ("G[0,2] !a & F a", "-", "Hold !a avoiding a"),
        ("G (a -> X !b) & F (a & F b)", "- a", "Reach !a & !b avoiding b"),
        ("F[0,300] a", "-", "Reach a"),
    ] {
        let mut run = Run::new(&format!("{places} spec task = {formula};"));
        assert_eq!(run.after(steps), expected, "{formula}");
    }
    assert_eq!(Run::new("F (a & X b)").after("-"), "Reach a & b");
}

#[test]
fn a_route_does_not_count_on_leaping_between_places() {
    let places = "atom a, b, c; exclusive a, b, c;";
    let mut run = Run::new(&format!("{places} spec task = patrol(a, b) & G (!a & !b -> F c);"));
    for steps in ["a", "-", "b", "-", "c", "-", "a"] {
        run.feed(steps);
        assert!(!run.supervisor.subgoal().goal.forbids(&Letter::new()), "{}", run.after(""));
    }
}

#[test]
fn a_spec_with_no_plan_says_why() {
    let plan = plan("atom a; atom b; exclusive a, b; spec task = F (a & X b);");
    let refusal = Supervisor::new(&plan, &plan.tasks[0]).unwrap_err().to_string();
    assert!(refusal.contains("`b` at a fixed step after `a`"), "{refusal}");
}

fn each(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect::<Vec<_>>().join(" & ")
}

/// The shortest way from the origin through all the places, by dynamic programming.
fn shortest_tour(places: &[Point]) -> f64 {
    let mut best = vec![vec![f64::INFINITY; places.len()]; 1 << places.len()];
    (0..places.len()).for_each(|i| best[1 << i][i] = distance((0.0, 0.0), places[i]));
    for seen in 1..best.len() {
        for (last, next) in (0..places.len()).flat_map(|i| (0..places.len()).map(move |j| (i, j))) {
            let length = best[seen][last] + distance(places[last], places[next]);
            best[seen | 1 << next][next] = best[seen | 1 << next][next].min(length);
        }
    }
    best.last().unwrap().iter().copied().fold(f64::INFINITY, f64::min)
}

#[test]
fn the_order_of_visits_is_exact_for_a_few_places_and_close_for_many() {
    let mut rng = SmallRng::seed_from_u64(3);
    for (count, slack) in [(4, 1.0001), (7, 1.0001), (12, 1.05), (13, 1.05), (13, 1.05)] {
        let places: Vec<Point> = (0..count).map(|_| (rng.random(), rng.random())).collect();
        let (visited, length) = journey(on_plane(&each(count, |i| format!("F p{i}")), &places), 99);
        assert_eq!(visited.split(' ').count(), count);
        assert!(length <= shortest_tour(&places) * slack, "{count} places");
    }
}

#[test]
fn wide_tasks_are_followed_without_their_automaton() {
    let places = circle(30);
    let (_, length) = journey(on_plane(&each(30, |i| format!("G F p{i}")), &places), 61);
    assert!(length < 1.0 + 2.0 * std::f64::consts::TAU, "{length}");

    let visits = each(29, |i| format!("F p{i}"));
    let (visited, _) = journey(on_plane(&format!("{visits} & (!p3 U p20) & G !p29"), &places), 99);
    let position = |name| visited.split(' ').position(|place| place == name).unwrap();
    assert!(position("p20") < position("p3") && visited.split(' ').count() == 29, "{visited}");

    let responses = each(24, |i| format!("G (r{i} -> F g{i})"));
    assert!(Run::new(&format!("F q & {responses}")).after("r5").starts_with("Reach"));
}

#[test]
fn a_spec_that_speaks_of_the_step_of_departure_has_a_plan() {
    for (formula, expected) in [
        ("F (p1 & X (!p1 U p0))", "p1 p0"),
        ("F (p1 & X (!p1 U (p0 & F p2))) & G !p3", "p1 p0 p2"),
        ("F (p1 & X G !p1) & G F p2", "p1 p2"),
        ("F (p1 & X (!p1 & X !p1))", "p1"),
        ("F (!p0 & X p0)", "p0"),
        ("patrol(p0, p1) & alternate(p0, p1)", "p0 p1 p0 p1"),
        ("patrol(p0, p1) & alternate(p0, p2)", "p0 p1 p2 p0"),
        ("F p0 & F p1 & alternate(p0, p5)", "p1 p0"),
    ] {
        assert_eq!(journey(on_plane(formula, &LINE), 4).0, expected, "{formula}");
    }
    let mut run = on_plane("G F p0 & alternate(p0, p1)", &LINE);
    assert!(run.after("-").starts_with("Reach p0"));
    assert!(run.after("p0").starts_with("Hold p0"));
    assert_eq!(run.after("-"), "Reach p1 avoiding p0");
}

fn words(source: &str) -> String {
    let plan = plan(source);
    let solo = plan.solo(&plan.tasks[0]);
    let mut graph = solo.graph();
    match graph.outline(solo.task.formula).unwrap() {
        Ok(outline) => graph.words(&outline.route),
        Err(reason) => reason.to_string(),
    }
}

#[test]
fn the_last_visit_is_as_good_as_any() {
    let places = "atom sample, dock; exclusive sample, dock;";
    let last = words(&format!("{places} spec task = F (sample & X (!sample U dock));"));
    assert_eq!(last, "reach sample, then reach dock");
    let each = format!("{places} spec task = G F sample & G (sample -> X (!sample U dock));");
    assert!(words(&each).contains("at a fixed step"));
}

#[test]
fn rules_about_other_labels_do_not_hide_a_plan() {
    let spec = "G F (p & r) & G (p -> X (!p U q)) & G (r -> X (!r U s))";
    let places = |words: String| {
        words
            .split([',', ';'])
            .map(|it| it.split(" avoid").next().unwrap().to_owned())
            .take(4)
            .collect::<Vec<_>>()
    };
    for rule in ["G !(a# & b#)", "G (a# -> F b#)", "G (a# -> X !b#)"] {
        let rules = each(4, |i| rule.replace('#', &i.to_string()));
        let wider = words(&format!("{spec} & {rules}"));
        assert!(wider.contains("stay in p & r & q & s"), "{wider}");
        assert_eq!(places(wider).len(), places(words(spec)).len());
    }
}

/// Places in a shuffled order round a circle, whose circumference is the shortest lap.
fn circle(count: usize) -> Vec<Point> {
    (0..count).map(|i| ((i * 7) as f64 * std::f64::consts::TAU / count as f64).sin_cos()).collect()
}

fn names(count: usize) -> String {
    (0..count).map(|i| format!("p{i}")).collect::<Vec<_>>().join(", ")
}

#[test]
fn three_hundred_places_are_visited_by_a_short_way() {
    let run = on_plane(&format!("visit({})", names(300)), &circle(300));
    let (visited, length) = journey(run, 20);
    assert_eq!(visited.split(' ').count(), 20);
    assert!(length < 1.0 + 19.0 * std::f64::consts::TAU / 300.0, "{length}");
}

#[test]
fn a_long_fair_patrol_goes_round_by_its_costs() {
    let (names, places) = (names(25), circle(25));
    let plan = plan(&format!("atom {names}; exclusive {names}; spec task = fair_patrol({names});"));
    let mut mission = Server::new(&plan, &plan.tasks[0], &Timing::default()).unwrap();
    let from = |here| -> Value {
        (0..25).map(|i| (format!("p{i}"), json!(distance(here, places[i])))).collect()
    };
    let between: Value = (0..25).map(|i| (format!("p{i}"), from(places[i]))).collect();
    let mut request = json!({"labels": [], "costs": from((0.0, 0.0)), "between": between});
    let (mut here, mut length, mut visits) = ((0.0, 0.0), 0.0, [0; 25]);
    while visits.iter().sum::<usize>() < 75 {
        mission.request(request.to_string().as_bytes()).unwrap();
        let reply = json!(mission.reply());
        assert_eq!([&reply["verdict"], &reply["mode"]], ["open", "reach"]);
        let mut wanted =
            reply["reach"].as_object().unwrap().iter().filter(|(_, holds)| **holds == true);
        let place = wanted.next().map(|(name, _)| name);
        if let Some(index) = place.map(|name| name[1..].parse::<usize>().unwrap()) {
            length += distance(std::mem::replace(&mut here, places[index]), places[index]);
            visits[index] += 1;
        }
        request = json!({"labels": Vec::from_iter(place), "costs": from(here)});
    }
    assert_eq!(visits, [3; 25]);
    assert!(length < 1.0 + 3.0 * std::f64::consts::TAU, "{length}");
}
