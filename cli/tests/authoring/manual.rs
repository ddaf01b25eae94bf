//! Runs the snippets of the manual.
//!
//! An `ltl` block must get what its fence lists, as in `ltl warning=unused`, and no other warning. A
//! block whose fence has `file=NAME` is saved under that name for the rest of its page. In the pages
//! on writing specs, a `console` block must show just what its commands print.

use std::collections::BTreeSet;
use std::fs;

use ltlc_compiler::diagnostic::Code;
use ltlc_compiler::resolve::patterns;
use serde_json::Value;

use crate::{Folder, files_in};

/// The pages whose commands need no MuJoCo.
const TRANSCRIBED: [&str; 7] = [
    "architecture.md",
    "diagnostics.md",
    "editor.md",
    "language.md",
    "switching.md",
    "translation.md",
    "tutorial.md",
];

#[test]
fn every_snippet_does_what_the_manual_says() {
    let mut checked = 0;
    for page in files_in("docs", "md").into_iter().chain(files_in(".", "md")) {
        let (folder, text) = (Folder::with(&[]), fs::read_to_string(&page).unwrap());
        for block in text.split("\n```").skip(1).step_by(2) {
            let (fence, body) = block.split_once('\n').unwrap();
            let mut words = fence.split(' ');
            let language = words.next().unwrap();
            let (files, expected): (BTreeSet<_>, _) =
                words.map(str::to_owned).partition(|word| word.starts_with("file="));
            files.iter().for_each(|file| folder.write(&file["file=".len()..], format!("{body}\n")));
            match language {
                "ltl" => {
                    let mut found = diagnostics(&folder, body);
                    found.retain(|name| !name.starts_with("note=") || expected.contains(name));
                    assert_eq!(found, expected, "{page:?}:\n{body}");
                }
                "console" if TRANSCRIBED.iter().any(|name| page.ends_with(name)) => {
                    assert_eq!(transcript(&folder, body).trim_end(), body, "{page:?}");
                }
                _ => continue,
            }
            checked += 1;
        }
    }
    assert!(checked > 40);
}

fn diagnostics(folder: &Folder, source: &str) -> BTreeSet<String> {
    folder.write("snippet", source);
    let name = |line| {
        let found: Value = serde_json::from_str(line).unwrap();
        format!("{}={}", found["severity"].as_str().unwrap(), found["code"].as_str().unwrap())
    };
    folder.run("ltlc check --json snippet").out.lines().map(name).collect()
}

fn transcript(folder: &Folder, shown: &str) -> String {
    let commands = shown.lines().filter_map(|line| line.strip_prefix("$ "));
    commands
        .map(|command| format!("$ {command}\n{}", folder.run(&format!("{command} 2>&1")).out))
        .collect()
}

#[test]
fn every_code_and_every_pattern_is_in_the_manual() {
    for code in Code::ALL {
        let (_, section) = include_str!("../../../docs/diagnostics.md")
            .split_once(&format!("### {code}\n"))
            .unwrap();
        assert!(
            section.split("###").next().unwrap().contains(&format!("{}={code}", code.severity())),
            "{code}"
        );
    }
    for pattern in &patterns::ALL {
        let row = format!("| `{}` | {} |", pattern.signature, pattern.summary);
        assert!(include_str!("../../../docs/language.md").contains(&row), "{row}");
    }
}
