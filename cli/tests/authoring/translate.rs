//! `ltlc translate`

use crate::{Folder, Outcome};

fn run(line: &str) -> Outcome {
    Folder::with(&[]).run(line)
}

fn headers<'a>(hoa: &'a str, name: &str) -> Vec<&'a str> {
    hoa.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).collect()
}

#[test]
fn an_unsatisfiable_formula_gives_the_empty_automaton() {
    for command in [
        "-f 'F a & G !a'",
        "-f 'F (a & b)' --exclusive a,b",
        "-f 'F (room(0,1) & room(2,2))' --env ant16",
    ] {
        let outcome = run(&format!("ltlc translate {command}"));
        assert_eq!((outcome.status, outcome.err.as_str()), (0, ""));
        assert!(outcome.out.ends_with("--BODY--\nState: 0\n--END--\n"), "{}", outcome.out);
    }
}

#[test]
fn a_list_keeps_its_order_on_any_number_of_threads() {
    let list: String = (0..300).map(|n| format!("X[{}] a\n", n * 7 % 50)).collect();
    let folder = Folder::with(&[("list.ltl", &list)]);
    let alone = folder.run("ltlc translate -F list.ltl --jobs 1");
    let sizes: Vec<_> = (0..300).map(|n| (n * 7 % 50 + 2).to_string()).collect();
    assert_eq!(headers(&alone.out, "States"), sizes);
    assert_eq!(folder.run("ltlc translate -F - --jobs 3 < list.ltl"), alone);
}

#[test]
fn one_bad_line_does_not_stop_the_others() {
    let outcome = run("printf 'F a\\n# a comment\\nG (b &\\nG c\\n' | ltlc translate -F -");
    assert_eq!((outcome.status, headers(&outcome.out, "name")), (1, vec!["\"F a\"", "\"G c\""]));
    assert!(outcome.err.contains("<stdin>:3:"), "{}", outcome.err);
}

#[test]
fn a_file_of_specs_brings_its_names_and_rules() {
    let source = "atom a; atom b; exclusive a, b; spec both = F (a & b); spec each = F a & F b;";
    let outcome = Folder::with(&[("task.ltl", source)]).run("ltlc translate -F task.ltl");
    assert_eq!(headers(&outcome.out, "name"), ["\"both\"", "\"each\""]);
    assert_eq!(headers(&outcome.out, "States"), ["1", "4"]);
}

#[test]
fn exclusive_reads_labels_as_formulas_spell_them() {
    let outcome =
        run(r#"ltlc translate -f 'F (at(0,1) & "b, c")' --exclusive 'unused, at(0, 1), "b, c"'"#);
    assert_eq!(headers(&outcome.out, "States"), ["1"]);
}

#[test]
fn too_large_points_at_the_part_to_blame() {
    let outcome = run("ltlc translate --max-states 500 -f 'G F a & (b U G (x -> X[20] y)) & F c'");
    assert_eq!((outcome.status, outcome.out.as_str()), (1, ""));
    assert!(outcome.err.starts_with("error[too-large]: the automaton has more than 500 states"));
    assert!(outcome.err.contains("<formula>:1:14"), "{}", outcome.err);
}

#[test]
fn flags_that_cannot_go_together_are_wrong_usage() {
    for (flags, advice) in [
        ("--epsilon", "--type ldba"),
        ("--emit never --acceptance edge", "drop `--acceptance edge`"),
        ("--emit never --type dfa", "infinite runs"),
        ("--exclusive red", "two or more"),
        ("--env zones --exclusive red,yelow", "did you mean `yellow`?"),
    ] {
        let outcome = run(&format!("ltlc translate -f 'F red' {flags}"));
        assert_eq!((outcome.status, outcome.out.as_str()), (2, ""));
        assert!(outcome.err.contains(advice), "{}", outcome.err);
    }
}

#[test]
fn names_stay_text_in_every_format() {
    let emit =
        |format| run(&format!(r#"ltlc translate --emit {format} -f '"<b>" U "a\"b*/"'"#)).out;
    assert_eq!(headers(&emit("hoa"), "AP"), [r#"2 "<b>" "a\"b*/""#]);
    assert!(emit("dot").contains(r#"0 -> 1 [label="\"a\\\"b*/\""]"#), "{}", emit("dot"));
    assert!(emit("never").contains("/* label1 stands for: a\"b* / */"), "{}", emit("never"));
}

#[test]
fn a_grouping_that_tools_disagree_on_is_warned_of_unless_it_is_settled() {
    let warnings = |command: &str| {
        let outcome = run(command);
        assert_eq!((outcome.status, headers(&outcome.out, "HOA").len()), (0, 1), "{command}");
        outcome.err.matches("warning[unclear-grouping]").count()
    };
    assert_eq!(warnings("ltlc translate -f '<>a || <>b && []c'"), 1);
    assert_eq!(warnings("echo 'atom a, b; spec s = a U b U a;' | ltlc translate -F -"), 1);
    assert_eq!(warnings("ltlc translate --syntax spin -f '<>a || <>b && []c'"), 0);
    let allowed = "printf '# allow(unclear-grouping)\\na U b U c' | ltlc translate -F -";
    assert_eq!(warnings(allowed), 0);
}

#[test]
fn every_command_that_reads_formulas_takes_their_syntax() {
    let folder = Folder::with(&[("task.ltl", "& F a G ! b\n")]);
    folder.write("run.jsonl", "{\"labels\": [\"a\"]}\n");
    for command in [
        "translate -F task.ltl",
        "check",
        "explain --against 'U ! b a'",
        "compile",
        "monitor task.ltl run.jsonl",
        "serve < run.jsonl",
        "fmt",
    ] {
        let plain = folder.run(&format!("ltlc {command}"));
        assert!(plain.status == 1 && plain.err.contains("--syntax prefix"), "{command}: {plain:?}");
        let told = folder.run(&format!("ltlc {command} --syntax prefix"));
        assert_eq!(told.status, 0, "{command}: {told:?}");
    }
    assert_eq!(folder.read("task.ltl"), "F a & G !b\n");
    let unplaced = folder.run("ltlc exec --syntax prefix -f '& F a G ! b'");
    assert!(unplaced.err.contains("there is no world to run in"), "{unplaced:?}");
}
