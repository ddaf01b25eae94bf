//! What `check` and `explain` say of specs that it takes a game to steer a robot by.

use ltlc_compiler::analysis::{self, Outcome, run_tests};
use ltlc_compiler::budget::Budget;
use ltlc_compiler::diagnostic::{Code, Diagnostic};
use ltlc_compiler::explain::strategy;

use crate::{budget, check, codes, program, rendered};

const HOSPITAL: &str = include_str!("../../../benchmarks/hospital.ltl");

fn file(declarations: &str) -> String {
    let places = "ward, dock, store, muster, doorway, desk, a, b, d1, d2, d3, d4";
    format!(
        "# allow-file(unused)\natom {places}; exclusive {places};\ninput low, full, order, loaded, \
         fire, open, shut, r1, r2, s1, s2, s3, s4;\n{declarations}"
    )
}

/// Orders for some of `places` places and doors at as many, from the place `first_door` on.
fn building(places: usize, rules: usize, first_door: usize) -> String {
    let places = (0..places).map(|n| format!("p{n}")).collect::<Vec<_>>().join(", ");
    let inputs: String =
        (0..rules).map(|n| format!("input o{n}, s{n}; assume G F !s{n};")).collect();
    let rule = |n| format!("G (o{n} -> F p{n}) & G (s{n} -> X !p{})", first_door + n);
    let rules = (0..rules).map(rule).collect::<Vec<_>>().join(" & ");
    format!("# allow-file(unused)\natom {places}; exclusive {places}; {inputs} spec s = {rules};")
}

/// Pastes the play of a warning into its file: it must be a test that passes, and a run that the
/// assumptions allow.
#[track_caller]
fn assert_play_is_a_test(text: &str, warning: &Diagnostic) {
    let test = warning.notes.iter().find_map(|note| note.split('`').nth(1)).expect(text);
    let pasted = program(&format!("{text}\n{test}"));
    assert!(!pasted.has_errors(), "{}", rendered(&pasted, &pasted.diagnostics));
    let (test, outcome) = run_tests(&pasted).next().unwrap();
    assert_eq!((outcome, test.accepts), (Outcome::Passed, false), "{text}");
    let is_fair =
        pasted.assumptions.iter().all(|it| pasted.formulas.holds_on(it.formula, &test.run));
    assert!(is_fair, "{text}: {:?}", warning.notes);
}

#[test]
fn each_mission_gets_just_its_warnings_with_a_play_and_a_fix_that_works() {
    let alarm = "G (order -> F ward) & G (low -> X (!ward U (dock & full))) & G (fire -> X !ward) \
                 & G (fire -> F (muster | !fire)) & G (s1 -> X !d1) & G (s2 -> X !d2) \
                 & G (s3 -> X !d3) & G (s4 -> X !d4); assume F G !low & F G !fire & G F full";
    let (forced, starved) = ("input-can-force", "unrealizable");
    let rows: [(&str, &[&str], Option<&str>); 18] = [
        ("G F ward & G (low -> F (dock & full))", &[starved], Some("assume G F full;")),
        ("G F ward & G (low -> F (dock & full)); assume G F (!dock | full)", &[], None),
        ("G (order -> F (store & loaded & F ward))", &[starved], Some("assume G F loaded;")),
        ("(patrol(store, ward) | F fire) & G (fire -> F G muster)", &[], None),
        ("G (!open -> !doorway) & patrol(dock, desk)", &[], None),
        (alarm, &[], None),
        ("G F dock & G (order -> F desk) & G (!open -> X !doorway); assume G F open", &[], None),
        ("patrol(store, ward) & G (shut -> F[0,3] (!ward W !shut)); assume G F !shut", &[], None),
        // Together these assumptions rule out `r1`, and with it the danger.
        ("G F a & G (r1 -> X b); assume G (r1 -> X r1) & G F !r1", &["dead-trigger"], None),
        ("G (r1 -> X a) & G (r2 -> X b)", &[forced, forced], None),
        ("G F desk & G (shut -> X !desk)", &[starved], Some("assume G F !shut;")),
        ("G F a & G (r1 -> X b)", &[forced], None),
        ("G F ward & G (fire -> F (muster | !fire)); assume G F !fire", &[], None),
        ("G (fire -> F (muster | !fire)); assume G F !fire", &[], None),
        ("priority(G (fire -> F muster) & G !a, patrol(muster, ward))", &[], None),
        ("G F a & G (a -> X (!a U b))", &["no-plan"], Some("alternate(a, b)")),
        // The assumptions that have nothing to do with the loss are kept by the play all the same.
        ("G F a & G (r1 -> X X X b); assume G F open & G F !open & F G full", &[forced], None),
        ("F desk & G (shut -> X !desk); assume G F open & G F !open", &[starved], Some("!shut;")),
    ];
    for (spec, expected, fix) in rows {
        let text = file(&format!("spec s = {spec};"));
        let found = check(&program(&text));
        assert_eq!(codes(&found), expected, "{spec}");
        for warning in found.iter().filter(|it| [forced, starved].contains(&it.code.name())) {
            assert_play_is_a_test(&text, warning);
        }
        let fixed =
            found.iter().flat_map(|warning| &warning.fixes).next().map(|it| it.apply(&text));
        assert_eq!(fixed.is_some(), fix.is_some(), "{spec}");
        if let Some((fixed, fix)) = fixed.zip(fix) {
            assert!(fixed.contains(fix), "{fixed}");
            assert_eq!(codes(&check(&program(&fixed))), [""; 0], "{fixed}");
        }
    }
}

#[test]
fn a_play_gives_a_value_for_a_threshold_that_has_no_name() {
    let text = "atom a; input warm = heat > 20 & heat < 30; spec s = G F a & G (warm -> X !a);";
    let found = check(&program(text));
    assert_eq!(codes(&found), ["unrealizable"]);
    assert_play_is_a_test(text, &found[0]);
}

#[test]
fn a_mission_that_lacks_one_assumption_is_told_which() {
    let text = HOSPITAL.replace(" & G F (!dock | full)", "");
    let (program, found) = (program(&text), check(&program(&text)));
    assert_eq!(codes(&found), ["unrealizable"]);
    let blamed: Vec<_> = found[0].labels.iter().map(|it| program.sources.text(it.span)).collect();
    assert_eq!(blamed, ["G (low -> F (dock & full))"]);
    assert_play_is_a_test(&text, &found[0]);
}

#[test]
fn large_missions_are_checked_in_full() {
    for text in [HOSPITAL.to_owned(), building(50, 50, 0), building(300, 50, 50)] {
        assert_eq!(codes(&check(&program(&text))), [""; 0]);
    }
    let twice = building(50, 50, 0).replace("spec s =", "spec s = G (o7 & o8 -> F p7) &");
    assert_eq!(codes(&check(&program(&twice))), ["no-effect"]);
}

#[test]
fn a_game_that_is_over_the_budget_is_not_passed_over_in_silence() {
    let scant = Budget { max_work: 20_000, ..budget() };
    let found = analysis::check(&program(&building(50, 50, 0)), &scant);
    assert!(found.iter().any(|it| it.code == Code::TooLarge && it.message.contains("its inputs")));
}

fn told(text: &str) -> String {
    let program = program(text);
    strategy(&program, &program.specs[0], &budget()).unwrap().unwrap().join("; ")
}

#[test]
fn a_strategy_is_told_in_words() {
    for (spec, words) in [
        (
            "G F ward & G (low -> F (dock & full))",
            "reach ward, stay there; on low: reach dock, wait there for full",
        ),
        (
            "G (order -> F (store & F desk)) & G (!open -> X !doorway) & G !a",
            "wait until there is work; always avoid a; on order: reach store, then reach desk; \
             while !open: avoid doorway",
        ),
        (
            "(patrol(store, ward) | F fire) & G (fire -> F G muster)",
            "repeat: reach store, reach ward; on fire: reach muster, stay there",
        ),
        (
            "priority(G (fire -> F (muster | !fire)), patrol(a, b)) & G (r1 & r2 -> F desk)",
            "repeat: reach a, reach b; while fire: reach muster, stay there; on r1 & r2: reach desk",
        ),
        ("G F desk & G (shut -> X !desk)", "reach desk, stay there; while shut: avoid desk"),
        ("patrol(a, b) & G[0,1100] !dock", "repeat: reach a, reach b; at first avoid dock"),
        ("F a & F[0,50] b", "reach b, then reach a"),
    ] {
        assert_eq!(told(&file(&format!("spec s = {spec};"))), words);
    }
    let hospital = told(HOSPITAL);
    assert!(hospital.contains("on low: reach dock, wait there for full;"), "{hospital}");
    assert!(hospital.contains("while !door_open: avoid doorway;"), "{hospital}");
}
