//! What `ltlc check` says about sources that have a meaning.

use std::collections::BTreeSet;

use ltlc_compiler::analysis::{self, allowing, fingerprints};
use ltlc_compiler::budget::Budget;
use ltlc_compiler::diagnostic::{Code, Severity};
use ltlc_compiler::explain::differences;
use ltlc_compiler::source::{FileId, Source};

use crate::random::Writer;
use crate::{budget, check, codes, program, rendered, rows};

/// What is said with one code about each source.
fn transcript(code: Code, sources: &[&str]) -> String {
    let entry = |text: &&str| {
        let program = program(text);
        let mut found = check(&program);
        found.retain(|diagnostic| diagnostic.code == code);
        assert!(!found.is_empty(), "{text}: {:?}", codes(&check(&program)));
        let fixes = found.iter().flat_map(|diagnostic| &diagnostic.fixes);
        rendered(&program, &found)
            + &fixes.map(|fix| format!("{}: {}\n", fix.title, fix.apply(text))).collect::<String>()
    };
    sources.iter().map(entry).collect::<Vec<_>>().join("\n")
}

fn warnings(text: &str) -> Vec<&'static str> {
    let mut found = check(&program(text));
    found.retain(|diagnostic| diagnostic.severity != Severity::Note);
    codes(&found)
}

#[test]
fn the_table_of_verdicts() {
    for (formula, verdict) in rows(include_str!("../../../tests/cases/verdicts.tsv")) {
        let found = codes(&check(&program(formula)));
        let said =
            found.iter().find(|code| ["unsatisfiable", "always-true", "too-large"].contains(code));
        assert_eq!(*said.unwrap_or(&"contingent"), verdict, "{formula}");
    }
}

#[test]
fn unsatisfiable() {
    insta::assert_snapshot!(transcript(
        Code::Unsatisfiable,
        &[
            "atom dock, hall;\nspec deliver = F dock & G !dock & G F hall;",
            "env \"ant16\";\nspec s = G F room(3,3) & F (room(0,1) & !room(1,1) & room(2,2));",
            "env \"ant16\";\nspec s = F room(1,1) & G !inside(1,1);",
            "atom dock, desk;\nexclusive dock, desk;\nspec s = G dock & visit(desk);",
            "atom low = battery < 20; atom full = battery > 90;\nspec s = F (low & full);",
            "input low; atom a;\nassume G F !low;\nspec s = F a & F G low;",
            "input low;\nassume G low; assume F !low;\nspec s = F low; spec t = G low;",
            "F a & G (a -> b) & G (b -> c) & G !c & G !a & (d U e)",
            "X !(a -> a)",
        ]
    ));
}

#[test]
fn always_true() {
    let sources = [
        "G (a -> F a)",
        "env \"zones\"; spec s = G !(red & white);",
        "input a; assume G F a; spec s = F a;",
    ];
    insta::assert_snapshot!(transcript(Code::AlwaysTrue, &sources));
}

#[test]
fn no_effect() {
    let sources = [
        "F a & G F a & F b & F b",
        "F (a | a & b)",
        "G !a & (!a U b)",
        "env \"zones\"; spec s = F (red & !white);",
    ];
    insta::assert_snapshot!(transcript(Code::NoEffect, &sources));
}

#[test]
fn dead_trigger() {
    let sources = [
        "G !a & G (a -> F b) & F c",
        "env \"zones\"; spec s = G F white & respond_now(red, yellow);",
    ];
    insta::assert_snapshot!(transcript(Code::DeadTrigger, &sources));
    assert_eq!(warnings(sources[0]), ["dead-trigger"]);
}

#[test]
fn no_plan() {
    let sources = [
        "env \"ant16_open\"; spec s = F (room(0,1) & X room(0,2));",
        "atom a, b; exclusive a, b; spec s = G F a & G (a -> X (!a U b));",
        "atom a, b; exclusive a, b; spec s = F[0,90] a & G (a -> X b);",
    ];
    insta::assert_snapshot!(transcript(Code::NoPlan, &sources));
}

#[test]
fn input_can_force() {
    let file = |rest: &str| {
        format!(
            "atom doorway, dock; exclusive doorway, dock; input open, order; # \
             allow-file(unused)\n{rest}"
        )
    };
    let forced = [
        "spec s = G (!open -> !doorway) & G F doorway;",
        "spec s = G (doorway -> open) & respond(order, doorway);",
        "spec s = (!doorway U dock) & F doorway & G (order -> !doorway U open);",
        "spec s = F dock & G !order;",
    ]
    .map(file);
    insta::assert_snapshot!(transcript(
        Code::InputCanForce,
        &forced.each_ref().map(String::as_str)
    ));
    for safe in [
        "spec s = G (!open -> X !doorway) & G F doorway; assume G F open;",
        "spec s = G (!open -> !doorway) & G F dock;",
        "spec s = G (!open -> !doorway) & G F doorway; assume G (open -> X open) & F open;",
    ] {
        assert_eq!(warnings(&file(safe)), [""; 0], "{safe}");
    }
}

#[test]
fn unrealizable() {
    let sources = [
        "atom desk; input shut;\nspec s = G F desk & G (shut -> X !desk); # by day\n",
        "atom dock; input low = battery < 30; input full = battery >= 90;\ndef charge = G (low -> F \
         (dock & full));\nspec s = charge;",
    ];
    insta::assert_snapshot!(transcript(Code::Unrealizable, &sources));
}

#[test]
fn deadline() {
    let sources = [
        "env \"ant16_open\"; spec s = F[0,20] room(3,3);",
        "env \"ant16_open\"; spec s = G F room(0,1) & respond_within(10, room(0,1), room(0,3));",
        "env \"zones_wide\"; spec s = F[0,5] (blue | green);",
    ];
    insta::assert_snapshot!(transcript(Code::Deadline, &sources));
    for in_time in [
        "env \"ant16_open\"; spec s = F[0,170] room(0,3) & F room(1,0);",
        "env \"ant16_open\"; spec s = F[0,30] (room(3,3) | room(0,1));",
        "env \"ant16_open\"; input call; spec s = G (call -> F[1,5] room(3,3)) & F room(0,1);",
        "env \"ant16_open\"; spec s = F[0,20] room(3,3); # allow(deadline)",
        "env \"zones_wide\"; spec s = F[0,150] blue & F green;",
        "F[0,1] a",
    ] {
        assert_eq!(codes(&check(&program(in_time))), [""; 0], "{in_time}");
    }
}

#[test]
fn the_known_slips() {
    let transcripts = [
        transcript(Code::MissingAlways, &["a -> F b", "F c & (a -> X b)", "G a -> F b"]),
        transcript(Code::EventuallyImplies, &["F (a -> b)"]),
        transcript(Code::NeverLeaves, &["env \"zones\"; spec s = G red;"]),
        transcript(Code::UnorderedPatrol, &["G F (a & F (b & F c))"]),
        transcript(Code::MisplacedPriority, &["G priority(F a, F b)"]),
        transcript(Code::UnclearGrouping, &["a U b U c W d", "a -> b <-> c", "a xor b | c"]),
    ];
    insta::assert_snapshot!(transcripts.join("\n"));
}

#[test]
fn unused_names_notes_and_tests() {
    let tested = "atom a, b;\nspec s = F a & G !b;\ntest s accepts [{a}, {b}];\ntest s rejects \
                  [cycle [{a}, {}]];\ntest s rejects [{}];";
    let transcripts = [
        transcript(Code::Unused, &["atom a, b;\ndef once(p) = F p;\nspec s = F a;"]),
        transcript(Code::NothingToDo, &["G (a -> F b)", "env \"ant16\"; spec s = F room(0,0);"]),
        transcript(Code::TestFailed, &[tested]),
        transcript(Code::UnknownCode, &["F a  # allow(no-efect)"]),
    ];
    insta::assert_snapshot!(transcripts.join("\n"));
}

#[test]
fn right_specs_get_no_word() {
    for text in [
        "atom a, b; input order; spec s = G (order -> F (a & F b));",
        "env \"ant16\"; spec s = G inside(0,0) & G F !room(0,0) & G F room(0,0);",
        "atom safe, goal; spec s = G safe & F goal;",
        "F c & (G F a -> G F b)\nF c & G (true U a)\nF c & ((G a) -> F b)",
        "atom a; def once(p) = F p;",
    ] {
        assert_eq!(codes(&check(&program(text))), [""; 0], "{text}");
    }
}

#[test]
fn the_benchmarks_have_only_their_known_warnings() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../benchmarks")).unwrap() {
        let path = entry.unwrap().path();
        let expected: &[_] = match path.file_name().unwrap().to_str().unwrap() {
            "ant16_loops.ltl" => &["no-effect", "unordered-patrol"],
            "letters.ltl" => &["no-effect"],
            "zones.ltl" => &["unordered-patrol"],
            name if name.ends_with(".ltl") => &[],
            _ => continue,
        };
        let found = BTreeSet::from_iter(warnings(&std::fs::read_to_string(&path).unwrap()));
        assert_eq!(Vec::from_iter(found), expected, "{path:?}");
    }
}

#[test]
fn wide_tasks_are_checked_in_full() {
    let each = |form: &str, join| {
        (0..30).map(|n| form.replace('#', &n.to_string())).collect::<Vec<_>>().join(join)
    };
    let places = format!("atom {0}; exclusive {0};", each("p#", ", "));
    for text in [
        each("F p#", " & "),
        format!("{places} spec s = {};", each("F p#", " & ")),
        format!("{places} spec s = {};", each("G F p#", " & ")),
        format!("{places} spec s = ordered_patrol({});", each("p#", ", ")),
    ] {
        assert_eq!(codes(&check(&program(&text))), [""; 0], "{text}");
    }
    let found = check(&program(&format!("{places} spec s = {} & G !p17;", each("F p#", " & "))));
    assert_eq!((found[0].code, found[0].labels.len()), (Code::Unsatisfiable, 2));
}

#[test]
fn a_spec_that_is_too_large_says_so_and_stops_no_other() {
    let program = program("X[500] a & F b\nF a & G !a\nX[500] a & F[0,900] !c & G[0,900] c");
    let found = analysis::check(&program, &Budget::states(100));
    insta::assert_snapshot!(rendered(&program, &found));
}

#[test]
fn findings_are_allowed_in_place() {
    assert_eq!(
        warnings("# allow(always-true, missing-always)\na -> F a\nG a | true"),
        ["always-true"]
    );
    assert_eq!(warnings("a & !a // allow(unsatisfiable): on purpose\nb & !b"), ["unsatisfiable"]);
    assert_eq!(warnings("atom a; spec s = F a & # allow(no-effect)\n F a; atom b;"), ["unused"]);
    assert_eq!(warnings("# allow-file(unused)\natom a; atom b; spec s = F a; atom c;"), [""; 0]);
    assert_eq!(warnings("F ( # allow(syntax)"), ["syntax", "syntax", "unknown-code"]);
}

#[test]
fn a_fingerprint_changes_only_with_what_a_spec_depends_on() {
    let prints = |text: &str| fingerprints(&program(text));
    let before = prints("atom a, b; def d = F a; spec s = d; spec t = F b;");
    assert_eq!(
        before,
        prints("# moved\natom c, b, a;\nspec s = (d);\nspec t = <> b; def d = F a;")
    );
    let after = prints("atom a, b; def d = G a; spec s = d; spec t = F b;");
    assert!(before[0] != after[0] && before[1] == after[1]);
    assert_ne!(
        before[1],
        prints("atom a, b; exclusive a, b; def d = F a; spec s = d; spec t = F b;")[1]
    );
}

#[test]
fn every_fix_gives_a_file_that_parses() {
    let mut fixed = BTreeSet::new();
    for seed in 0..1_500 {
        let mut writer = Writer::new(seed);
        let text = writer.file(7);
        let text = if seed % 3 == 0 { text } else { writer.damaged(&text) };
        let before = program(&text);
        // A fix mends one error, so with several the file is not yet whole.
        if before.diagnostics.len() > 1 {
            continue;
        }
        for diagnostic in check(&before) {
            for fix in diagnostic.fixes.iter().chain(&allowing(&before, &diagnostic)) {
                let mut after = program(&fix.apply(&text));
                let is_its_cure = diagnostic.is_error() && !fix.title.starts_with("Allow");
                if before.main().is_well_formed || is_its_cure {
                    assert!(
                        after.main().is_well_formed,
                        "seed {seed}: {}\n{}",
                        fix.title,
                        rendered(&after, &after.diagnostics)
                    );
                }
                if diagnostic.code == Code::NoEffect || diagnostic.code == Code::UnclearGrouping {
                    let Some(index) =
                        before.specs.iter().position(|spec| spec.span.contains(diagnostic.span))
                    else {
                        continue;
                    };
                    let written = before.sources[FileId::MAIN].text()
                        [before.specs[index].span.range()]
                    .to_owned();
                    let old = after.add_formula("old", Source::new("old", written)).unwrap();
                    assert_eq!(
                        differences(&after, [&old, &after.specs[index]], &budget()),
                        [Ok(None), Ok(None)],
                        "seed {seed}"
                    );
                }
                fixed.insert(diagnostic.code.name());
            }
        }
    }
    assert!(fixed.len() >= 10, "{fixed:?}");
}
