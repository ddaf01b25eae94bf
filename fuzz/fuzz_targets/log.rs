//! Any bytes as a log, and as requests to `serve`; with a period and without.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use ltlc_compiler::plan::Plan;
use ltlc_compiler::resolve::{Options, Program};
use ltlc_supervisor::Mission;
use ltlc_supervisor::log::{self, Event, Sampler, Vocabulary};

/// So long that no time of day is many steps from another.
const PERIOD: f64 = 1e9;

static PLAN: LazyLock<Plan> = LazyLock::new(|| {
    Plan::from(&Program::from_text(include_str!("../../examples/delivery.ltl"), Options::default()))
});

static MISSION: LazyLock<Mission> =
    LazyLock::new(|| Mission::new(&PLAN, &PLAN.tasks[0], None).expect("the example has a plan"));

fuzz_target!(|bytes: &[u8]| {
    for period in [None, Some(PERIOD)] {
        let mut vocabulary = Vocabulary::new(&PLAN, period.is_some());
        let mut sampler = Sampler::new(period);
        _ = log::read(bytes, &mut vocabulary, |event| match event {
            Event::Record(record) => sampler.take(record, |_, time| {
                time.map(|time| time.to_string()).filter(|text| text.len() > 14).map_or(Ok(()), Err)
            }),
            Event::Reset => sampler.finish(|_, _| Ok(())),
        });
        vocabulary.doubt();
    }
    let mut mission = MISSION.clone();
    for line in bytes.split(|&byte| byte == b'\n') {
        let before = format!("{:?}", mission.reply());
        if mission.request(line).is_err() {
            assert_eq!(format!("{:?}", mission.reply()), before, "a bad request changes nothing");
        }
    }
});
