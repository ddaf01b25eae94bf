//! A command that is killed, cannot write, or loses its reader leaves no file half written.

use std::collections::BTreeMap;
use std::fs;

use rand::{RngExt, SeedableRng};

use crate::Folder;

const ROOM: &str = r#"[maze]
cell = 2
start = "dock"
walls = """
    #####
    #...#
    #.D.#
    #...#
    #####
"""
[regions]
dock = { mark = "D" }
"#;

/// Each command, with the file that it writes.
const WRITERS: [(&str, &str); 6] = [
    ("ltlc fmt many.ltl", "many.ltl"),
    ("ltlc compile many.ltl -o old", "old"),
    ("ltlc exec task.ltl --episodes 9 --max-steps 300 --keep-going --plot old", "old"),
    ("ltlc exec task.ltl --episodes 9 --report old", "old"),
    ("ltlc exec task.ltl --episodes 1 --trace .", "go-0.jsonl"),
    ("ltlc train --env room.toml --from builtin -o old", "old"),
];

fn folder() -> Folder {
    let many: String = (0..1500).map(|k| format!("atom a{k};spec s{k}=F a{k};\n")).collect();
    Folder::with(&[
        ("many.ltl", &many),
        ("task.ltl", "env \"zones\"; spec go = G F red & G F white;"),
        ("room.toml", ROOM),
        ("old", "what was here before"),
    ])
}

fn files(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder.path(".")).unwrap().map(Result::unwrap);
    let read = |entry: fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())
    };
    entries.map(read).collect()
}

#[test]
fn a_write_past_the_limit_on_size_names_its_cause_and_changes_nothing() {
    for (command, file) in WRITERS {
        let folder = folder();
        let before = files(&folder);
        let line = format!("export TMPDIR=.; ulimit -f 16; {command}");
        folder.refuses(&line, 2, &["cannot write", file, "File too large"]);
        assert!(files(&folder) == before, "{command}");
    }
}

#[test]
fn a_log_that_cannot_grow_keeps_whole_lines() {
    let folder = folder();
    let requests = "yes '{\"labels\": []}' | head -n 100000";
    let line = format!("ulimit -f 301; {requests} | ltlc serve task.ltl --log log >/dev/null");
    folder.refuses(&line, 2, &["cannot write log", "File too large"]);
    let log = folder.read("log");
    assert!(log.ends_with('\n') && log.lines().all(|line| line == "{\"labels\": []}"));
}

#[test]
fn a_killed_command_leaves_each_file_as_it_was_or_whole() {
    let mut rng = ltlc_runtime::EpisodeRng::seed_from_u64(0);
    for (command, file) in WRITERS {
        let (finished, started) = (folder(), std::time::Instant::now());
        finished.ok(command);
        let (seconds, whole) = (started.elapsed().as_secs_f64(), files(&finished));
        for _ in 0..4 {
            let (folder, delay) = (folder(), rng.random_range(0.3..1.1) * seconds);
            let before = files(&folder);
            folder.run(&format!("TMPDIR=. {command} & sleep {delay:.4}; kill -KILL $!; wait"));
            for (name, contents) in files(&folder) {
                // A policy records how long it took, so no two are the same bytes.
                let is_policy = || ltlc_runtime::file::PolicyFile::from_bytes(&contents).is_ok();
                // Killed just before the renaming, it leaves the whole file under a hidden name.
                let is_whole = name.contains(file) && contents == whole[file] || is_policy();
                assert!(before.get(&name) == Some(&contents) || is_whole, "{command}: {name}");
            }
        }
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_loses_neither_files_nor_the_status() {
    let folder = folder();
    folder.write("log.jsonl", "{\"labels\": [\"red\"]}\n");
    folder.write("two.ltl", "env \"zones\"; spec fine = F red; spec broken = G !red;");
    let unread = |command: &str| {
        let line = format!("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; rm pipe; {command} >&4");
        folder.run(&line)
    };
    for (command, status) in [
        ("ltlc translate -F many.ltl", 0),
        ("ltlc explain many.ltl", 0),
        ("ltlc compile task.ltl", 0),
        ("ltlc exec task.ltl --episodes 1", 0),
        ("ltlc exec task.ltl --episodes 1 --csv runs.csv", 0),
        ("ltlc serve task.ltl <log.jsonl", 0),
        ("ltlc fmt --check many.ltl", 1),
        ("ltlc monitor two.ltl log.jsonl", 1),
    ] {
        let outcome = unread(command);
        assert_eq!((outcome.status, outcome.err.as_str()), (status, ""), "{command}");
    }
    assert_eq!(folder.read("runs.csv").lines().count(), 2);
    assert!(folder.path("task.plan.json").exists());
    assert_eq!(unread("ltlc exec task.ltl --episodes 1 --max-steps 1 --min-success 1").status, 1);
}
