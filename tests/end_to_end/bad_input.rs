//! Each mistake gets an error that says what to do.

use ltlc_runtime::file::PolicyFile;
use rand::{RngExt, SeedableRng};

use crate::{Folder, ROOT};

const ANT: &[u8] = include_bytes!("../../policies/ant.pt");
const TASK: (&str, &str) = ("task.ltl", "env \"ant16\"; spec go = F room(0, 1);");

#[test]
fn a_task_that_cannot_be_run_is_refused() {
    let folder = Folder::with(&[TASK, ("own.toml", "labels = ['dock']")]);
    folder.refuses("ltlc exec --env zones -f 'F yelow'", 1, &["unknown-name", "`yellow`"]);
    folder.refuses("ltlc exec --env zones -f 'F (red & X white)'", 1, &["no-plan", "fixed step"]);
    folder.refuses("ltlc exec -f 'F a'", 2, &["--env"]);
    folder.refuses("ltlc exec --env own.toml -f 'F dock'", 2, &["nothing to simulate"]);
    folder.refuses("ltlc exec --start 'room(0,9)'", 2, &["did you mean"]);
    folder.refuses("ltlc exec --start 'room(1,0)'", 2, &["no room to start"]);
    folder.refuses("ltlc exec --plot missing/paths.svg", 2, &["folder does not exist"]);
    folder.refuses("ltlc exec --policy ant.pt", 2, &["no file ant.pt", "`builtin`"]);
    folder.refuses("ltlc exec --avoid rule", 2, &["zone worlds"]);
    folder.refuses(
        &format!("ltlc exec '{ROOT}/examples/flat.ltl'"),
        2,
        &["has not learned", "--from"],
    );
    folder.refuses(
        "cp \"$(command -v ltlc)\" . && PATH= ./ltlc exec",
        2,
        &["ltlc-runtime", "neither beside", "pip install"],
    );
}

#[test]
fn a_plan_that_cannot_be_read_is_refused() {
    let folder = Folder::with(&[TASK, ("other.json", "{\"name\": 1}")]);
    folder.ok("ltlc compile");
    let plan = folder.read("task.plan.json");
    folder.write("newer.json", plan.replacen("\"version\": 1", "\"version\": 99", 1));
    folder.write("cut.json", &plan[..plan.len() / 2]);
    folder.refuses("ltlc exec newer.json", 2, &["version 99", "upgrade ltlc"]);
    folder.refuses("ltlc exec cut.json", 2, &["cut off", "compile the source again"]);
    folder.refuses("ltlc exec other.json", 2, &["not an ltlc plan"]);
    folder.refuses("ltlc exec task.plan.json --spec og", 2, &["no spec called"]);
    folder.refuses("ltlc exec task.plan.json --env zones", 2, &["other labels"]);
    folder.write("sudden.ltl", "env \"zones\"; spec jump = F (red & X white);");
    folder.ok("ltlc compile sudden.ltl");
    for command in ["exec", "serve"] {
        folder.refuses(&format!("ltlc {command} sudden.plan.json"), 1, &["`jump` has no plan"]);
    }
    folder.ok("cp task.plan.json plan && ltlc exec plan --episodes 1");
    folder.refuses("ltlc check plan", 2, &["is a plan"]);
}

#[test]
fn no_output_takes_the_place_of_an_input_or_of_another_output() {
    let folder = Folder::with(&[TASK, ("w.toml", "labels = ['a']"), ("mine", "a policy")]);
    for command in [
        "compile -o task.ltl",
        "compile -o w.toml",
        "exec --csv ./task.ltl",
        "exec --policy mine --report mine",
        "train --env zones -o w.toml",
        "train --env zones --from mine --plot mine -o new.pt",
    ] {
        folder.refuses(&format!("ltlc {command}"), 2, &["would overwrite"]);
    }
    folder.refuses("ltlc exec --plot out --csv ./out", 2, &["two outputs"]);
    folder.refuses("ltlc exec --plot paths.png", 2, &["SVG"]);
    assert_eq!([folder.read("task.ltl"), folder.read("mine")], [TASK.1, "a policy"]);
}

#[test]
fn a_policy_that_does_not_fit_is_refused() {
    let folder = Folder::with(&[TASK, ("text.pt", "hello")]);
    folder.write("cut.pt", &ANT[..ANT.len() / 2]);
    folder.write("ant.pt", ANT);
    folder.python(
        "import json, os, torch
class Trap:
    def __reduce__(self): return os.mkdir, ('sprung',)
torch.save(torch.nn.Linear(2, 2).state_dict(), 'state.pt')
torch.save({'weights': torch.ones(3)}, 'flat.pt')
torch.save({'manifest': Trap()}, 'code.pt')
policy = torch.load('ant.pt', weights_only=True)
torch.save(policy, 'resaved.pt')
manifest = json.loads(bytes(policy['manifest'].tolist())) | {'version': 2}
policy['manifest'] = torch.tensor(list(json.dumps(manifest).encode()), dtype=torch.uint8)
torch.save(policy, 'newer.pt')",
    );
    for foreign in ["text", "state", "flat", "code"] {
        folder.refuses(
            &format!("ltlc exec --policy {foreign}.pt"),
            2,
            &["not written by `ltlc train`"],
        );
    }
    assert!(!folder.path("sprung").exists());
    folder.refuses("ltlc exec --policy cut.pt", 2, &["cut off", "copy it again"]);
    folder.refuses("ltlc exec --policy newer.pt", 2, &["version 2", "upgrade ltlc"]);
    folder.refuses(
        "ltlc exec --policy ant.pt --env zones -f 'F red'",
        2,
        &["`ant` robot", "ltlc train --env zones"],
    );
    assert_eq!(
        PolicyFile::open(&folder.path("resaved.pt")).unwrap(),
        PolicyFile::from_bytes(ANT).unwrap()
    );
}

#[test]
fn a_damaged_policy_is_an_error_or_reads_the_same() {
    let (whole, mut rng) =
        (PolicyFile::from_bytes(ANT).unwrap(), ltlc_runtime::EpisodeRng::seed_from_u64(0));
    for _ in 0..2000 {
        let mut bytes = ANT.to_vec();
        // The pickle and the archive's directory are at the end.
        let at = bytes.len() - 1 - rng.random_range(0..5000);
        bytes[at] = rng.random();
        assert!(PolicyFile::from_bytes(&bytes).ok().is_none_or(|file| file == whole), "byte {at}");
    }
}
