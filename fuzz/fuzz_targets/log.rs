//! Any bytes as a log, and as requests to `serve`; with a period and without.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use ltlc_compiler::plan::Plan;
use ltlc_compiler::resolve::{Options, Program};
use ltlc_supervisor::Server;
use ltlc_logs::{Clock, Event, Sampler, Timing, Vocabulary};

/// So long that no time of day is many steps from another.
const PERIOD: f64 = 1e9;

static PLAN: LazyLock<Plan> = LazyLock::new(|| {
    Plan::from(&Program::from_text(include_str!("../../examples/delivery.ltl"), Options::default()))
});

static SERVER: LazyLock<Server> = LazyLock::new(|| {
    Server::new(&PLAN, &PLAN.tasks[0], &Timing::default()).expect("the example has a plan")
});

fuzz_target!(|bytes: &[u8]| {
    for period in [None, Some(PERIOD)] {
        let timing = Timing { period, field: None };
        let mut vocabulary = Vocabulary::timed(&PLAN, &timing);
        let mut clock = Clock::new(&timing);
        let mut sampler = Sampler::new(&PLAN, &PLAN.tasks[0], PERIOD);
        _ = ltlc_logs::read(bytes, &mut vocabulary, |event, vocabulary| {
            let Event::Record(record) = event else { return sampler.finish(|_, _| Ok(())) };
            clock.objection(record.time.as_ref());
            let elapsed = clock.advance(record.time.as_ref(), &mut vocabulary.warnings)?;
            // Times that are many periods apart would take too long.
            sampler.take(record, elapsed, |_, time| {
                let text = time.map(|time| time.to_string()).unwrap_or_default();
                if text.len() > 11 || elapsed > 1 << 70 { Err(text) } else { Ok(()) }
            })
        });
        vocabulary.doubt();
    }
    let mut mission = SERVER.clone();
    for line in bytes.split(|&byte| byte == b'\n') {
        let before = format!("{:?}", mission.reply());
        if mission.request(line).is_err() {
            assert_eq!(format!("{:?}", mission.reply()), before, "a bad request changes nothing");
        }
    }
});
