//! Arguments, streams and exit statuses.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::{Folder, files_in};

#[test]
fn the_folders_only_file_is_taken_and_several_are_listed() {
    let folder = Folder::with(&[("notes.txt", "")]);
    let none = folder.run("ltlc check");
    assert!(none.status == 2 && none.err.contains("no .ltl file"), "{none:?}");

    folder.write("a.ltl", "F a");
    assert_eq!(folder.run("ltlc check").out, "a.ltl: checked 1 spec: no errors or warnings\n");

    folder.write("b.ltl", "F b");
    let several = folder.run("ltlc explain");
    assert!(several.status == 2 && several.err.contains("a.ltl and b.ltl"), "{several:?}");
}

#[test]
fn exit_statuses() {
    let folder = Folder::with(&[
        ("good.ltl", "F a\n"),
        ("odd.ltl", "F a & F a\n"),
        ("bad.ltl", "F (a\n"),
        ("bad.toml", "labels = 3"),
    ]);
    folder.write("utf16.ltl", b"\xff\xfeF\0 \0a\0");
    for (arguments, status, says) in [
        ("check good.ltl --deny-warnings", 0, ""),
        ("check odd.ltl", 0, "warning[no-effect]"),
        ("check odd.ltl --deny-warnings", 1, "warning[no-effect]"),
        ("check bad.ltl good.ltl", 1, "error[syntax]"),
        ("check missing.ltl bad.ltl", 2, "error[syntax]"),
        ("check utf16.ltl", 2, "save it as UTF-8"),
        ("check good.ltl --spec lin1", 2, "did you mean `line1`?"),
        ("check good.ltl --env zones", 1, "error[unknown-name]"),
        ("check good.ltl --env zoens", 2, "did you mean `zones`?"),
        ("check good.ltl --env bad.toml", 1, "bad.toml:1:10"),
        ("check good.ltl -f a", 2, "cannot be used with"),
        ("explain -f 'a & !a'", 0, ""),
        ("explain good.ltl --against 'F ('", 1, "<against>:1:3"),
        ("fmt bad.ltl", 1, "never closed"),
        ("fmt --check good.ltl odd.ltl", 0, ""),
    ] {
        let outcome = folder.run(&format!("ltlc {arguments}"));
        assert!(outcome.status == status && outcome.err.contains(says), "{arguments}: {outcome:?}");
        assert!(!outcome.err.contains('\x1b'), "{arguments} is in colour");
    }
}

#[test]
fn json_counts_columns_in_characters_and_names_the_file_at_fault() {
    let folder = Folder::with(&[
        ("task.ltl", "\u{feff}import \"lib.ltl\"; spec s = ◇ b;"),
        ("lib.ltl", "\r\natom a = ;"),
    ]);
    let outcome = folder.run("ltlc check --json task.ltl");
    let place = |line| {
        let found: Value = serde_json::from_str(line).unwrap();
        ["file", "line", "column", "severity", "code"]
            .map(|field| found[field].to_string().replace('"', ""))
            .join(" ")
    };
    let places: Vec<_> = outcome.out.lines().map(place).collect();
    assert_eq!(places, ["task.ltl 1 30 error unknown-name", "lib.ltl 2 8 error syntax"]);
    assert_eq!((outcome.status, outcome.err.as_str()), (1, ""));
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let folder = Folder::with(&[("many.ltl", &"F a & G !a\n".repeat(2_000))]);
    for command in ["check --json", "explain"] {
        let outcome = folder.run(&format!("ltlc {command} | head -n 1"));
        assert_eq!((outcome.out.lines().count(), outcome.err.as_str()), (1, ""));
    }
}

#[test]
fn an_import_of_a_pipe_is_refused_and_not_waited_for() {
    let outcome =
        Folder::with(&[("task.ltl", "import \"pipe\";")]).run("mkfifo pipe && ltlc check");
    assert!(outcome.err.contains("not a regular file"), "{outcome:?}");
}

#[test]
fn fmt_rewrites_through_a_link_and_keeps_permissions() {
    let folder = Folder::with(&[("real.txt", "[]<>a")]);
    let unformatted =
        folder.run("chmod 640 real.txt && ln -s real.txt task.ltl && ltlc fmt --check");
    assert_eq!((unformatted.status, folder.read("real.txt").as_str()), (1, "[]<>a"));
    assert_eq!(folder.run("ltlc fmt - < real.txt").out, "G F a\n");

    assert_eq!(
        folder.run("ltlc fmt && ltlc fmt --check && test -L task.ltl && ls -A").out,
        "real.txt\ntask.ltl\n"
    );
    assert_eq!(folder.read("real.txt"), "G F a\n");
    assert_eq!(fs::metadata(folder.path("real.txt")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn against_tells_the_four_cases_apart() {
    let folder = Folder::with(&[]);
    for (other, verdict, runs) in [
        ("!G !a", "`F a` and `!G !a` are equivalent", 0),
        ("F (a | b)", "`F a` is stronger than `F (a | b)`", 1),
        ("G a", "`G a` is stronger than `F a`", 1),
        ("F b", "neither implies the other", 2),
    ] {
        let said = folder.run(&format!("ltlc explain -f 'F a' --against '{other}'")).out;
        assert!(said.contains(verdict) && said.matches("cycle").count() == runs, "{said}");
    }
}

#[test]
fn the_examples_are_clean_and_in_the_standard_layout() {
    for path in files_in("examples", "ltl") {
        let outcome = Folder::with(&[])
            .run(&format!("ltlc check --deny-warnings {path:?} && ltlc fmt --check {path:?}"));
        assert_eq!(outcome.status, 0, "{}{}", outcome.out, outcome.err);
    }
}

#[test]
fn every_subcommand_has_an_example_and_completes() {
    let folder = Folder::with(&[]);
    let help = folder.run("ltlc --help").out;
    let rows = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|row| !row.is_empty());
    let names = rows.filter_map(|row| row.strip_prefix("  ")?.split(' ').next());
    for name in names.filter(|name| !["", "help"].contains(name)) {
        assert!(folder.run(&format!("ltlc {name} --help")).out.contains("Example"), "{name}");
    }
    let complete = "source <(ltlc completions bash); COMP_WORDS=(ltlc check --de); COMP_CWORD=2; \
                    _ltlc ltlc --de check; echo $COMPREPLY";
    assert_eq!(folder.run(&format!("bash -c '{complete}'")).out, "--deny-warnings\n");
}
