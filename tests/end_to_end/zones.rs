//! What the point robot does.

use crate::{Folder, ROOT};

#[test]
fn the_published_tasks_succeed() {
    let folder = Folder::with(&[]);
    let finite = folder.all_succeed(&format!("'{ROOT}/benchmarks/zones_wide.ltl' --episodes 30"));
    let steps: f64 = finite[..6].iter().map(|spec| spec["mean_steps"].as_f64().unwrap()).sum();
    assert!(steps / 6.0 <= 170.0);
    folder.all_succeed(&format!("'{ROOT}/benchmarks/zones.ltl' --episodes 10"));
    let endless = folder.all_succeed(&format!(
        "'{ROOT}/benchmarks/zones_wide_endless.ltl' --episodes 10 --keep-going --max-steps 1000"
    ));
    assert!(endless[0]["mean_laps"].as_f64().unwrap() >= 6.0);
    assert!(endless[1]["mean_hold"].as_f64().unwrap() >= 850.0);
}

#[test]
fn any_boolean_condition_is_a_goal() {
    let tasks = "F (black & red)\nF (black & !red)\nF (white & F !white)\nF G (black & red)";
    Folder::with(&[("tasks.ltl", tasks)]).all_succeed("--env zones_overlap --episodes 20");
}

#[test]
fn a_users_own_zones_need_no_training() {
    Folder::with(&[]).all_succeed(&format!("'{ROOT}/examples/meadow.ltl' --episodes 20"));
}

#[test]
fn the_published_rule_mostly_works_and_its_threshold_matters() {
    let folder = Folder::with(&[("task.ltl", "!(red | white) U black")]);
    let run = |sigma| {
        folder.figures(&format!("--env zones --episodes 60 --avoid rule --sigma {sigma}")).remove(0)
    };
    let (wary, blind) = (run("0.92"), run("1"));
    assert!(wary["successes"].as_u64().unwrap() >= 40, "{wary}");
    assert!(wary["violations"].as_u64() < blind["violations"].as_u64(), "{wary} {blind}");
}
