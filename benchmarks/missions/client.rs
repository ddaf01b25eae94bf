//! Asks the supervisor as `ltlc serve` does, and times each answer.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use ltlc_compiler::plan::Plan;
use ltlc_compiler::resolve::{Options, Program};
use ltlc_logs::Timing;
use ltlc_supervisor::Server;
use serde::Deserialize;

pub type Cube = BTreeMap<String, bool>;

#[derive(Default, Deserialize)]
pub struct Reply {
    pub mode: String,
    pub reach: Cube,
    pub avoid: Vec<Cube>,
    pub broken: Vec<String>,
}

/// How many answers took each number of microseconds.
#[derive(Default)]
pub struct Times(BTreeMap<u128, u64>);

impl Times {
    pub fn percentile(&self, share: f64) -> Duration {
        let mut left = (share * self.0.values().sum::<u64>() as f64).ceil() as u64;
        let reached = self.0.iter().find(|&(_, &count)| {
            left = left.saturating_sub(count);
            left == 0
        });
        Duration::from_micros(reached.map_or(0, |(&micros, _)| micros as u64))
    }

    pub fn summary(&self) -> String {
        let [median, most, all] = [0.5, 0.99, 1.0].map(|share| self.percentile(share));
        format!("median {median:?}, 99% within {most:?}, all within {all:?}")
    }
}

#[derive(Clone)]
pub struct Client {
    server: Server,
    answer: Vec<u8>,
}

impl Client {
    pub fn new(source: &str) -> Client {
        let plan = Plan::from(&Program::from_text(source, Options::default()));
        let server = Server::new(&plan, &plan.tasks[0], &Timing::default()).expect("a plan");
        Client { server, answer: Vec::new() }
    }

    pub fn ask(&mut self, request: &str, times: &mut Times) -> Reply {
        self.answer.clear();
        let began = Instant::now();
        self.server.request(request.as_bytes()).expect("a good request");
        serde_json::to_writer(&mut self.answer, &self.server.reply()).expect("a reply");
        *times.0.entry(began.elapsed().as_micros() + 1).or_default() += 1;
        serde_json::from_slice(&self.answer).expect("a reply")
    }
}
