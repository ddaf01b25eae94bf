//! `ltlc lsp`, as an editor meets it.

mod client;

use client::{Editor, range};
use rand::prelude::*;
use serde_json::{Value, json};

#[test]
fn positions_are_right_after_emoji_and_with_crlf() {
    let mut editor = Editor::new(&[]);
    editor.open("a b.ltl", "# 😀\r\natom \"😀😀\", dock;\r\nspec s = F \"😀😀\" & G F dok;\r\n");
    let [typo] = &editor.diagnostics("a b.ltl", 1)[..] else { panic!() };
    assert_eq!((&typo["code"], &typo["range"]), (&json!("unknown-name"), &range([2, 24], [2, 27])));

    let asked = json!({ "range": typo["range"], "context": { "diagnostics": [] } });
    let actions = editor.ask("codeAction", "a b.ltl", [0, 0], asked);
    let edit = &actions[0]["edit"]["changes"][editor.uri("a b.ltl")][0];
    editor.change("a b.ltl", 2, json!({ "range": edit["range"], "text": edit["newText"] }));
    assert_eq!(editor.codes("a b.ltl", 2), [""; 0]);
    assert_eq!(
        editor.ask("definition", "a b.ltl", [2, 25], json!({}))["range"],
        range([1, 13], [1, 17])
    );
    assert_eq!(
        editor.ask("hover", "a b.ltl", [2, 13], json!({}))["range"],
        range([2, 11], [2, 17])
    );
}

#[test]
fn a_contradiction_comes_with_its_parts() {
    let mut editor = Editor::new(&[]);
    editor.open("task.ltl", "F a & G F b & G !a");
    let [clash] = &editor.diagnostics("task.ltl", 1)[..] else { panic!() };
    let parts: Vec<_> = clash["relatedInformation"]
        .as_array()
        .unwrap()
        .iter()
        .map(|part| &part["location"]["range"])
        .collect();
    assert_eq!(parts, [&range([0, 0], [0, 3]), &range([0, 14], [0, 18])]);
}

#[test]
fn a_game_is_solved_in_the_background_and_its_fix_cures_the_warning() {
    let mut editor = Editor::new(&[]);
    let text = "atom desk; input shut;\nspec s = G F desk & G (shut -> X !desk) & F desk;\n";
    editor.open("task.ltl", text);
    assert_eq!(editor.codes("task.ltl", 1), ["no-effect"]);
    let [starved, _] = &editor.diagnostics("task.ltl", 1)[..] else { panic!() };
    assert_eq!(starved["code"], "unrealizable");

    let asked = json!({ "range": starved["range"], "context": { "diagnostics": [] } });
    let actions = editor.ask("codeAction", "task.ltl", [0, 0], asked);
    let edit = &actions[0]["edit"]["changes"][editor.uri("task.ltl")][0];
    editor.change("task.ltl", 2, json!({ "range": edit["range"], "text": edit["newText"] }));
    for _before_and_after_the_game in 0..2 {
        assert_eq!(editor.codes("task.ltl", 2), ["no-effect"]);
    }
    let hover = editor.ask("hover", "task.ltl", [1, 5], json!({}));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("- while shut: avoid desk"));
}

#[test]
fn changes_to_imports_and_worlds_reach_their_users_saved_or_not() {
    let mut editor = Editor::new(&[
        ("lib.ltl", "atom home = dock;"),
        ("depot.toml", "labels = [\"dock\", \"hall\"]"),
    ]);
    editor.open("task.ltl", "env \"depot.toml\";\nimport \"lib.ltl\";\nspec s = F (home & hall);");
    assert_eq!(editor.codes("task.ltl", 1), [""; 0]);

    editor.open("depot.toml", "labels = [\"dock\", \"hall\"]\nexclusive = [[\"dock\", \"hall\"]]");
    assert_eq!(editor.codes("task.ltl", 1), ["unsatisfiable"]);
    editor.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri("depot.toml") } }),
    );
    assert_eq!(editor.codes("task.ltl", 1), [""; 0]);

    editor.save("lib.ltl", "atom home = dock & ;");
    let [broken] = &editor.diagnostics("task.ltl", 1)[..] else { panic!() };
    assert_eq!(broken["range"], range([1, 7], [1, 16]));
    assert_eq!(broken["relatedInformation"][0]["location"]["uri"], editor.uri("lib.ltl"));

    editor.open("lib.ltl", "atom home = !hall;");
    assert_eq!(editor.codes("task.ltl", 1), ["unsatisfiable"]);
}

#[test]
fn an_error_in_another_file_is_shown_at_the_import_that_leads_to_it() {
    let mut editor = Editor::new(&[
        ("a.ltl", "import \"b.ltl\"; import \"c.ltl\"; env \"depot.toml\";"),
        ("b.ltl", ""),
        ("c.ltl", "atom ;"),
        ("depot.toml", "labels = 3"),
    ]);
    editor.open("task.ltl", "import \"a.ltl\";\nimport \"b.ltl\";");
    let [in_import, in_world] = &editor.diagnostics("task.ltl", 1)[..] else { panic!() };
    assert_eq!([&in_import["range"], &in_world["range"]], [&range([0, 7], [0, 14]); 2]);
}

#[test]
fn rename_reaches_importers_that_are_not_open() {
    let user = "import \"lib.ltl\"; spec s = F home;";
    let mut editor = Editor::new(&[
        ("one.ltl", user),
        ("two.ltl", user),
        ("own.ltl", "import \"none.ltl\"; atom home;"),
    ]);
    editor.open("lib.ltl", "atom home;");
    let changes =
        &editor.ask("rename", "lib.ltl", [0, 6], json!({ "newName": "the dock" }))["changes"];
    let edit =
        |start| json!([{ "range": range([0, start], [0, start + 4]), "newText": "\"the dock\"" }]);
    assert_eq!(
        *changes,
        json!({
            editor.uri("lib.ltl"): edit(5),
            editor.uri("one.ltl"): edit(29),
            editor.uri("two.ltl"): edit(29),
        })
    );

    let uses = editor.ask(
        "references",
        "lib.ltl",
        [0, 6],
        json!({ "context": { "includeDeclaration": false } }),
    );
    assert_eq!(uses.as_array().unwrap().len(), 2);
}

#[test]
fn every_request_is_answered() {
    let mut editor = Editor::new(&[]);
    editor.open(
        "task.ltl",
        "env \"zones\";\nspec s = visit(red,\n white) | F black & F yellow;\ntest s accepts \
         [{red}, {white}];",
    );
    let options = json!({ "tabSize": 4, "insertSpaces": true });
    let everything = json!({ "range": range([0, 0], [9, 0]), "options": options });
    for (method, pointer, expected) in [
        ("hover", "/contents/value", "A label of the world `zones`"),
        ("completion", "/0/label", "black"),
        ("signatureHelp", "/signatures/0/label", "visit(place, ...)"),
        ("documentHighlight", "/1/range/start/line", "3"),
        ("prepareRename", "/message", "label of the world"),
        ("documentSymbol", "/0/name", "s"),
        ("semanticTokens/full", "/data/2", "3"),
        ("foldingRange", "/0/endLine", "2"),
        ("formatting", "/0/newText", "visit(red, white)"),
        ("inlayHint", "/0/label", "("),
        ("codeLens", "/2/command/title", "passed"),
        ("ltlc/preview", "/svg", "<svg"),
    ] {
        let answer = editor.ask(method, "task.ltl", [1, 16], everything.clone());
        assert!(
            answer.pointer(pointer).is_some_and(|part| part.to_string().contains(expected)),
            "{method}: {answer}"
        );
    }
    assert_eq!(editor.ask("hover", "closed.ltl", [0, 0], json!({})), Value::Null);
}

#[test]
fn a_huge_spec_holds_nothing_else_up_and_then_says_so() {
    let mut editor = Editor::new(&[]);
    editor.open("task.ltl", "X[900000] a\nF b & G !b");
    assert_eq!(editor.codes("task.ltl", 1), ["unsatisfiable"]);
    assert_eq!(editor.codes("task.ltl", 1), ["too-large", "unsatisfiable"]);

    // Were the huge spec examined again, the first answer would lack its note.
    editor.change("task.ltl", 2, json!({ "range": range([1, 3], [1, 10]), "text": "" }));
    assert_eq!(editor.codes("task.ltl", 2), ["too-large"]);
}

#[test]
fn the_server_ends_as_the_protocol_says() {
    for (messages, status) in [(&["shutdown", "exit"][..], 0), (&["exit"], 1), (&[], 0)] {
        let mut editor = Editor::new(&[]);
        editor.open("task.ltl", "X[900000] a");
        for &method in messages {
            match method {
                "shutdown" => assert_eq!(editor.request(method, Value::Null), Value::Null),
                _ => editor.notify(method, Value::Null),
            }
        }
        // `wait` would close the input, which must not be what ends a server that was told to exit.
        let _input = editor.server.stdin.take().filter(|_| !messages.is_empty());
        assert_eq!(editor.server.wait().unwrap().code(), Some(status), "{messages:?}");
    }
}

#[test]
fn after_ten_thousand_edits_the_diagnostics_are_those_of_check_and_memory_is_level() {
    const PIECES: [&str; 16] = [
        "",
        "",
        " & F dock",
        " | desk",
        " G ",
        "!",
        "(",
        ")",
        ";",
        "\r\n",
        "\n",
        "😀",
        "# é",
        "\"",
        " -> X low",
        "\nspec t = F shelf;",
    ];
    let original = include_str!("../../../examples/delivery.ltl").replace('\n', "\r\n");
    let (mut editor, mut rng, mut text) =
        (Editor::new(&[]), StdRng::seed_from_u64(1), original.clone());
    editor.open("task.ltl", &text);
    let mut memory = Vec::new();
    for version in 2..=10_001 {
        // Between the two halves of a CRLF there is no position.
        let snap = |at: usize| {
            let at = text.floor_char_boundary(at);
            at - usize::from(text[..at].ends_with('\r'))
        };
        let start = snap(rng.random_range(0..=text.len()));
        let (bytes, new) = match version % 10 {
            2 => (0..text.len(), original.as_str()),
            _ => (
                start..snap(start + rng.random_range(0..4)).max(start),
                *PIECES.choose(&mut rng).unwrap(),
            ),
        };
        let replaced = range(position(&text, bytes.start), position(&text, bytes.end));
        editor.change("task.ltl", version, json!({ "range": replaced, "text": new }));
        text.replace_range(bytes, new);
        if version % 7 == 0 || version == 10_001 {
            let published = editor.diagnostics("task.ltl", version);
            if version % 49 == 0 || version == 10_001 {
                let published: Vec<_> = published.iter().map(gist).collect();
                assert_eq!(published, fresh_check(&editor, &text), "{text}");
                memory.push(resident_pages(&editor));
            }
        }
    }
    let (early, late) = (memory[memory.len() / 4], memory[memory.len() - 1]);
    assert!(late < early + early / 4, "{memory:?}");
}

fn position(text: &str, offset: usize) -> [u64; 2] {
    let line = text[..offset].rsplit('\n').next().unwrap();
    [text[..offset].matches('\n').count() as u64, line.encode_utf16().count() as u64]
}

/// The line, the column in UTF-16, the code and the message of a published diagnostic.
fn gist(found: &Value) -> Value {
    let start = &found["range"]["start"];
    let message = found["message"].as_str().unwrap().lines().next();
    json!([start["line"], start["character"], found["code"], message])
}

/// The same for all that `ltlc check` says.
fn fresh_check(editor: &Editor, text: &str) -> Vec<Value> {
    let mut check = assert_cmd::Command::new(env!("CARGO_BIN_EXE_ltlc"));
    let output = check
        .args(["check", "--json", "-"])
        .current_dir(&editor.folder)
        .write_stdin(text)
        .output()
        .unwrap();
    let place = |found: Value| {
        let [line, column] =
            ["line", "column"].map(|field| found[field].as_u64().unwrap() as usize - 1);
        let before = text.split('\n').nth(line).unwrap().chars().take(column);
        json!([line, before.map(char::len_utf16).sum::<usize>(), found["code"], found["message"]])
    };
    serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter()
        .map(|found| place(found.unwrap()))
        .collect()
}

fn resident_pages(editor: &Editor) -> u64 {
    let sizes = std::fs::read_to_string(format!("/proc/{}/statm", editor.server.id())).unwrap();
    sizes.split(' ').nth(1).unwrap().parse().unwrap()
}

#[test]
fn formulas_are_read_in_the_syntax_that_the_server_was_started_with() {
    let mut editor = Editor::with_flags(&["--syntax", "prefix"], &[]);
    editor.open("task.ltl", "&  F a G ! a");
    assert_eq!(editor.codes("task.ltl", 1), ["unsatisfiable"]);
    let options = json!({ "options": { "tabSize": 4, "insertSpaces": true } });
    assert_eq!(editor.ask("formatting", "task.ltl", [0, 0], options), Value::Null);
}
