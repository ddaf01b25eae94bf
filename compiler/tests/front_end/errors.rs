//! What is said about sources with errors. The messages are reviewed as snapshots.

use crate::{program, project, rendered, rows};

fn transcript<'a>(sources: impl IntoIterator<Item = &'a str>) -> String {
    let entry = |text| {
        let program = program(text);
        assert!(program.has_errors(), "{text}");
        rendered(&program, &program.diagnostics)
    };
    sources.into_iter().map(entry).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_table_of_errors() {
    let table = include_str!("../../../tests/cases/errors.tsv");
    insta::assert_snapshot!(transcript(rows(table).map(|(formula, _)| formula)));
}

#[test]
fn slips_in_formulas() {
    insta::assert_snapshot!(transcript([
        "H a & Y b & (a S b)",
        "AG(a)",
        "Goal",
        "& a | () -> next",
        "G [a -> F b]",
        "a U[0,5] b & F[2,] c & X[1,2] d",
        "F 'door 3'",
        "F (\"door 3 & b)",
        "F door-a & 7",
        "a, b ? c",
        "\\Boxx a",
        "env \"zones\"",
        "vist(a, b) & respond(a) & at_most(a, b)",
    ]));
}

#[test]
fn every_error_of_a_file_is_reported_and_the_rest_is_kept() {
    let text = "\
env \"ant16\"
atom home = room(0, 0);
atom U;
atom home = room(4, 0);
atom later = F home;
def go(i, j, i) = F room(i, j);
def both(a b) = a & b;
def loop = X again; def again = loop;
sepc typo = F home;
bare = F home;
spec one = F hom & go(1, 2);
spec two = G (home -> ) & both(home, home) & loop;
spec fine = F home;
test fin accepts [{}];
test fine accept [{}];
test fine rejects [{home, room(1,1)}, {speed = 3}];
exclusive home, room(0,0);
";
    insta::assert_snapshot!(transcript([text]));
    let names: Vec<_> = program(text).specs.into_iter().map(|spec| spec.name).collect();
    assert_eq!(names, ["fine"]);
}

#[test]
fn trouble_with_other_files() {
    let files = [
        ("a.ltl", "import \"task.ltl\";"),
        ("zones.ltl", "env \"zones\";\natom home = white;"),
        ("bad.toml", "labels = [\"dock\"]\nexclusive = [[\"dock\", \"hall\"]]"),
    ];
    let entries = [
        "import \"a.ltl\";",
        "import \"missing.ltl\"; spec s = F unknown;",
        "env \"zone\"; spec s = F red;",
        "env \"bad.toml\";",
        "env \"ant16\"; import \"zones.ltl\"; atom home;",
    ]
    .map(|text| project(text, &files))
    .map(|program| rendered(&program, &program.diagnostics));
    insta::assert_snapshot!(entries.join("\n"));
}

#[test]
fn a_message_about_a_huge_line_shows_only_what_matters() {
    let filler = "F größe & ".repeat(50_000);
    insta::assert_snapshot!(transcript(
        [format!("a\n\n{filler}(a \u{1b} b) & {filler}a").as_str()]
    ));
}

#[test]
fn a_byte_order_mark_takes_no_column() {
    assert!(transcript(["\u{feff}F a &"]).contains("[ task.ltl:1:5 ]"));
}
