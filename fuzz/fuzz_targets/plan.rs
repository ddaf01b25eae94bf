//! Any text as a plan file; and a plan that opens, through all that takes one.

#![no_main]

use libfuzzer_sys::fuzz_target;
use ltlc_compiler::plan::Plan;
use ltlc_supervisor::Server;
use ltlc_logs::{Timing, Vocabulary};
use ltlc_supervisor::audit::{Audit, Options};
use ltlc_worlds::CATALOGUE;

const STEPS: [&[u8]; 2] =
    [br#"{"labels": ["order"], "battery": 9}"#, br#"{"labels": ["shelf"], "battery": 90}"#];

fuzz_target!(|text: &str| {
    let Ok(plan) = Plan::from_json(text, CATALOGUE) else { return };
    Plan::from_json(&plan.to_json(Vec::new()), CATALOGUE).expect("what was written opens");
    let mut vocabulary = Vocabulary::new(&plan);
    let records = STEPS.map(|step| vocabulary.parse(step).ok().and_then(|line| line.record));
    for task in &plan.tasks {
        if let Ok(mut mission) = Server::new(&plan, task, &Timing::default()) {
            STEPS.iter().for_each(|step| _ = mission.request(step));
            mission.reply();
        }
        for finite in [false, true] {
            let Ok(mut audit) = Audit::new(&plan, task, Options { finite, all: true }) else {
                continue;
            };
            records.iter().flatten().for_each(|record| _ = audit.observe(&record.letter, None));
            _ = audit.finish().map(|report| report.to_string());
        }
    }
});
