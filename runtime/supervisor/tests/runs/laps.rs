//! The count of laps, against a search through every way of cutting a run into laps.

use std::ops::Range;

use ltlc_compiler::alphabet::{Lasso, Letter};
use ltlc_compiler::plan::{Plan, UniformCosts};
use ltlc_supervisor::{Supervisor, Verdict};
use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use crate::obedience::random_source;
use crate::{Run, plan};

/// A run, and the goal that each of its steps fulfils.
struct Search<'a> {
    plan: &'a Plan,
    run: &'a [Letter],
    fulfils: &'a [Option<char>],
}

impl Search<'_> {
    fn goals(&self, stretch: Range<usize>) -> impl Iterator<Item = char> {
        self.fulfils[stretch].iter().flatten().copied()
    }

    fn is_lap(&self, stretch: Range<usize>) -> bool {
        let (prefix, cycle) =
            (self.run[..stretch.end].to_vec(), self.run[stretch.clone()].to_vec());
        cycle.iter().any(|letter| *letter != cycle[0])
            && self.goals(stretch).next().is_some()
            && self.plan.formulas.holds_on(self.plan.tasks[0].formula, &Lasso { prefix, cycle })
    }

    /// For each step, the most laps in a row that end there.
    fn most_laps(&self) -> Vec<u64> {
        // Before each step: the order and the number of every series of laps that ends there.
        let mut series: Vec<Vec<(Vec<char>, u64)>> = vec![Vec::new()];
        for end in 1..=self.run.len() {
            let mut here = Vec::new();
            for start in (0..end).filter(|&start| self.is_lap(start..end)) {
                let mut own = Vec::new();
                for goal in self.goals(start..end) {
                    own.extend((!own.contains(&goal)).then_some(goal));
                }
                if start == 0 || self.run[start] != self.run[start - 1] {
                    here.push((own, 1));
                }
                for (order, laps) in &series[start] {
                    let mut goals = self.goals(start..end);
                    if order.iter().all(|&wanted| goals.any(|goal| goal == wanted)) {
                        here.push((order.clone(), laps + 1));
                    }
                }
            }
            here.sort_unstable();
            here.dedup();
            series.push(here);
        }
        series[1..].iter().map(|here| here.iter().map(|it| it.1).max().unwrap_or(0)).collect()
    }
}

/// Specs; the places that they want again and again; and those that they want after a `d`.
const SPECS: [(&str, &str, &str); 10] = [
    ("G F a", "a", ""),
    ("G F a & G F b", "ab", ""),
    ("G F a & G F b & G F c", "abc", ""),
    ("G F a & G F b & G F c & G F d", "abcd", ""),
    ("(G F a & G F b) | (G F c & G F d)", "abcd", ""),
    ("G F a & (G F b | G F c) & F (d & F a)", "abc", ""),
    ("G F (a & X F (b & X F c))", "abc", ""),
    ("G (d -> F a)", "", "a"),
    ("G F b & G (d -> F a)", "b", "a"),
    ("G F b & G F c & G (d -> F a)", "bc", "a"),
];

#[test]
fn the_count_is_the_greatest_that_any_cutting_gives() {
    let (mut rng, mut total) = (SmallRng::seed_from_u64(6), 0);
    for (formula, always, answers) in SPECS {
        let plan = plan(&format!("atom a, b, c, d; exclusive a, b, c, d; spec s = {formula};"));
        let fresh = Supervisor::new(&plan, &plan.tasks[0]).unwrap();
        for _ in 0..25 {
            let places: Vec<char> =
                (0..24).map(|_| *['a', 'b', 'c', 'd', '-'].choose(&mut rng).unwrap()).collect();
            let label = |place: &char| formula.contains(*place).then(|| place.to_string());
            let label = |place| label(place).and_then(|name| plan.formulas.find_label(&name));
            let run: Vec<Letter> =
                places.iter().map(|it| label(it).into_iter().collect()).collect();
            let fulfils = |step: usize| {
                let (place, before) = (places[step], &places[..step]);
                let is_asked = before.iter().rfind(|&&it| it == 'd' || it == place) == Some(&'d');
                let is_wanted = always.contains(place) || answers.contains(place) && is_asked;
                (is_wanted && before.last() != Some(&place)).then_some(place)
            };
            let fulfils: Vec<_> = (0..run.len()).map(fulfils).collect();
            let (mut supervisor, mut most) = (fresh.clone(), 0);
            let ending = Search { plan: &plan, run: &run, fulfils: &fulfils }.most_laps();
            for (step, letter) in run.iter().enumerate() {
                supervisor.observe(letter, &mut UniformCosts).unwrap();
                most = ending[step].max(most);
                assert_eq!(supervisor.laps(), most, "{formula}: {:?}", &places[..=step]);
            }
            total += most;
        }
    }
    assert!(total > 500, "only {total} laps were made");
}

#[test]
fn the_first_lap_ends_as_soon_as_some_stretch_satisfies_any_spec_if_repeated() {
    let (mut rng, mut lapped) = (SmallRng::seed_from_u64(7), 0);
    for _ in 0..800 {
        let source = random_source(&["F", "G", "G F", "F G", "X", "!", "G[0,2]"], &mut rng);
        // The label `z` comes and goes at every step, so that any two steps fulfil a goal.
        let plan = plan(&source.replace("spec task =", "atom z; spec task = G F z & G F !z &"));
        let Ok(mut supervisor) = Supervisor::new(&plan, &plan.tasks[0]) else { continue };
        let (z, mut run) = (plan.formulas.find_label("z").unwrap(), Vec::new());
        while run.len() < 12 {
            let holds = |&label: &_| if label == z { run.len() % 2 == 0 } else { rng.random() };
            let letter: Letter = plan.formulas.labels().filter(holds).collect();
            run.extend(plan.rules.check(&letter).is_ok().then_some(letter));
        }
        let search = Search { plan: &plan, run: &run, fulfils: &[Some('z'); 12] };
        for (step, letter) in run.iter().enumerate() {
            if supervisor.observe(letter, &mut UniformCosts).unwrap() != Verdict::Open {
                break;
            }
            let ends_lap = (0..step).any(|start| search.is_lap(start..step + 1));
            assert_eq!(supervisor.laps(), u64::from(ends_lap), "{source}: {:?}", &run[..=step]);
            if ends_lap {
                lapped += 1;
                break;
            }
        }
    }
    assert!(lapped > 200, "only {lapped} runs made a lap");
}

#[test]
fn a_long_patrol_that_changes_its_order_is_counted_in_the_new_one() {
    let mut places: Vec<_> = (0..40).map(|index| format!("p{index}")).collect();
    let all = places.join(", ");
    let mut run = Run::new(&format!("atom {all}; exclusive {all}; spec s = patrol({all});"));
    let mut rng = SmallRng::seed_from_u64(8);
    for (laps, least) in [(4, 4), (9, 8)] {
        places.shuffle(&mut rng);
        for _ in 0..laps {
            run.feed(&(places.join(" - ") + " -"));
        }
        assert!((least..=laps + 1).contains(&run.supervisor.laps()), "{}", run.supervisor.laps());
    }
}

#[test]
fn a_spec_has_laps_only_while_its_goals_come_up() {
    for (formula, steps, laps) in [
        ("G (a -> F b)", "- b - b - b", 0),
        ("G (a -> F b)", "a b - a - b", 2),
        ("G (a -> F[0,30] b)", "a b - a - b", 2),
        ("G F a", "- a a a -", 1),
        ("F G (a | b)", "a b a b a b", 0),
        ("G F (a & F[0,2] b)", "a - b a - b", 2),
        ("G F (a & F[0,2] b)", "- a - - - b -", 0),
    ] {
        let mut run = Run::new(&format!("atom a, b; exclusive a, b; spec s = {formula};"));
        run.feed(steps);
        assert_eq!(run.supervisor.laps(), laps, "{formula}: {steps}");
    }
}
