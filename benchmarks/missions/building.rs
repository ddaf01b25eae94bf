//! A large building: 300 places on a grid, orders for 50 of them, and 50 doors.

use std::collections::BTreeMap;
use std::time::Instant;

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::client::{Client, Times};

const PLACES: usize = 300;
const RULES: usize = 50;

fn source() -> String {
    let each = |count, joint, part: fn(usize) -> String| {
        (0..count).map(part).collect::<Vec<_>>().join(joint)
    };
    let places = each(PLACES, ", ", |k| format!("p{k}"));
    format!(
        "atom {places}; exclusive {places}; input {}; assume {}; spec building = {};",
        each(RULES, ", ", |k| format!("order{k}, shut{k}")),
        each(RULES, " & ", |k| format!("G F !shut{k}")),
        // Every other door is that of a place to which orders go.
        each(RULES, " & ", |k| format!(
            "G (order{k} -> F p{}) & G (shut{k} -> X !p{})",
            6 * k,
            6 * k + k % 2
        )),
    )
}

fn distance(a: usize, b: usize) -> usize {
    (a / 20).abs_diff(b / 20) + (a % 20).abs_diff(b % 20)
}

/// The resident memory of this process.
fn memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))
        .unwrap_or("unknown")
        .trim()
        .to_owned()
}

pub fn run(requests: u64) {
    let began = Instant::now();
    let (mut client, mut times, mut rng) =
        (Client::new(&source()), Times::default(), SmallRng::seed_from_u64(0));
    println!("solved in {:?}", began.elapsed());
    let costs = |from: usize| {
        BTreeMap::from_iter((0..RULES).map(|k| (format!("p{}", 6 * k), distance(from, 6 * k))))
    };
    let between = BTreeMap::from_iter((0..RULES).map(|k| (format!("p{}", 6 * k), costs(6 * k))));
    client.ask(&json!({ "between": between }).to_string(), &mut times);

    // The robot needs a step for each unit of distance, and sets out afresh if it is sent elsewhere.
    let (mut here, mut trip, mut shut, mut served) = (7, None::<(usize, usize)>, [false; RULES], 0);
    let mut waits = 0;
    for step in 1..=requests {
        shut[rng.random_range(0..RULES)] ^= step % 5 == 0;
        let mut labels: Vec<_> =
            (0..RULES).filter(|&k| shut[k]).map(|k| format!("shut{k}")).collect();
        labels
            .extend(rng.random_bool(0.25).then(|| format!("order{}", rng.random_range(0..RULES))));
        if let Some((place, _)) = trip.take_if(|&mut (_, left)| left == 0) {
            labels.push(format!("p{place}"));
            (here, served) = (place, served + 1);
        }
        let reply =
            client.ask(&json!({"labels": labels, "costs": costs(here)}).to_string(), &mut times);
        assert!(reply.mode != "stuck" && reply.broken.is_empty(), "at request {step}");
        waits += u64::from(reply.mode == "wait");
        let wanted = reply.reach.iter().find(|&(_, &holds)| holds).map(|(name, _)| name);
        assert!(wanted.is_none_or(|name| reply.avoid.iter().all(|cube| !cube.contains_key(name))));
        trip = wanted.and_then(|name| name[1..].parse().ok()).map(|place| match trip {
            Some((old, left)) if old == place => (place, left - 1),
            _ => (place, distance(here, place)),
        });
        if step == requests / 10 || step == requests {
            println!(
                "{step} requests, {served} arrivals, {waits} waits: {}; memory {}",
                times.summary(),
                memory()
            );
        }
    }
}
