//! `ltlc train`, in short runs.

use ltlc_runtime::file::PolicyFile;

use crate::{Folder, ROOT};

const CORNER: &str = r#"[maze]
cell = 2
start = "dock"
walls = """
    #######
    #D.#.K#
    #..#..#
    #.....#
    #.....#
    #######
"""
[regions]
dock = { at = [4, 8], radius = 1 }
home = { mark = "D" }
kitchen = { mark = "K" }
"#;

#[test]
fn a_new_maze_is_learned_and_the_walker_is_kept() {
    let task = "env \"corner.toml\"; spec rounds = G F kitchen & G F dock;";
    let folder = Folder::with(&[("corner.toml", CORNER), ("task.ltl", task)]);
    folder.ok("ltlc train --env corner.toml --from builtin -o mine.pt");
    folder.all_succeed("--policy mine.pt --episodes 4 --laps 2");
    folder.all_succeed("--policy mine.pt --episodes 1 --env ant16 -f 'F room(0,1)'");
    let compare = format!(
        "import torch
old, new = (torch.load(path, weights_only=True) for path in ['{ROOT}/policies/ant.pt', 'mine.pt'])
is_kept = all(torch.equal(old[name], new[name]) for name in old if name != 'manifest')
print(is_kept, len(new) - len(old))"
    );
    assert_eq!(folder.python(&compare), "True 2\n");

    folder.write("corner.toml", CORNER.replace("#..#..#", "#.....#"));
    folder.refuses("ltlc exec --policy mine.pt", 2, &["has not learned the walls"]);
}

#[test]
fn only_training_networks_needs_libtorch() {
    let folder = Folder::with(&[("corner.toml", CORNER)]);
    folder.ok("cp \"$(command -v ltlc)\" \"$(command -v ltlc-runtime)\" .");
    assert!(!folder.ok("ldd ltlc").contains("mujoco"));
    let linked = folder.ok("ldd ltlc-runtime");
    assert!(linked.contains("mujoco") && !linked.contains("torch"), "{linked}");
    folder.ok("PATH= ./ltlc train --env corner.toml --from builtin -o mine.pt");
    folder.ok("PATH= ./ltlc exec --env corner.toml -f 'F kitchen' --policy mine.pt --episodes 1");
    for world in ["corner.toml", "zones --from builtin"] {
        folder.refuses(
            &format!("PATH= ./ltlc train --env {world} -o new.pt"),
            2,
            &["`make train`"],
        );
    }
    assert!(!folder.path("new.pt.checkpoint").exists());
}

#[test]
fn exploring_names_the_regions_that_it_missed() {
    let folder = Folder::with(&[
        ("open.toml", CORNER),
        ("shut.toml", &CORNER.replace("#.....#", "#..#..#")),
    ]);
    let train = |world| folder.run(&format!("ltlc train --env {world} --from builtin -o mine.pt"));
    let (open, shut) = (train("open.toml").err, train("shut.toml").err);
    assert!(open.contains("100%") && open.contains("3 of 3 regions") && !open.contains("warning"));
    assert!(shut.contains("never reached `kitchen`,") && shut.contains("2 of 3 regions"), "{shut}");
    assert!(!shut.contains("100%"), "{shut}");
}

#[test]
fn an_interrupted_run_harms_nothing_and_goes_on_from_its_checkpoint() {
    let folder = Folder::with(&[("point.pt", "an older policy")]);
    let train = "ltlc train --env zones_wide -o point.pt";
    // The run is stopped once its first stage is over, which always leaves a checkpoint.
    folder.run(&format!(
        "{train} --minutes 0.3 2>log & until grep -q skills log || ! kill -0 $!; do sleep 0.02; \
         done; kill -KILL $!; wait"
    ));
    assert_eq!(folder.read("point.pt"), "an older policy");
    let checkpoint = PolicyFile::open(&folder.path("point.pt.checkpoint")).unwrap();

    folder.refuses(train, 2, &["--resume"]);
    folder.refuses("ltlc train --env zones -o point.pt --resume", 2, &["another world"]);
    folder.ok(&format!("{train} --resume --plot curve.svg"));
    assert_eq!(folder.read("curve.svg").matches("<polyline").count(), 4);
    let trained = PolicyFile::open(&folder.path("point.pt")).unwrap();
    assert_eq!(trained.arrays["driver.0.weight"], checkpoint.arrays["driver.0.weight"]);
    assert!(trained.manifest.training[0].lessons.values().all(|lesson| lesson.done == 1.0));
    folder.refuses(&format!("{train} --resume"), 2, &["no point.pt.checkpoint to resume"]);

    let figures = folder.figures("--policy point.pt --env zones_wide -f 'F blue' --episodes 20");
    assert!(figures[0]["successes"].as_u64().unwrap() >= 10, "it has learned nothing");
}
