//! The supervisor on hospital.ltl against the dispatcher, in the same shifts.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::json;

use crate::client::{Client, Times};
use crate::dispatcher::dispatcher;
use crate::ward::{Command, JOBS, PLACES, SHIFT, Tally, Ward, at};

pub fn compare(seeds: Range<u64>) {
    let (client, mut times) = (Client::new(include_str!("../hospital.ltl")), Times::default());
    println!(
        "| orders a shift | inputs | who | deliveries an hour | mean wait | urgent late | slow starts, flat, breaches |"
    );
    for (orders, is_unkind) in [(60, false), (60, true), (140, false), (140, true)] {
        let ward = |seed| Ward::new(seed, orders, is_unkind);
        let by_hand: Vec<_> = seeds.clone().map(|seed| shift(ward(seed), dispatcher())).collect();
        let ours: Vec<_> = seeds
            .clone()
            .map(|seed| shift(ward(seed), obedient(client.clone(), &mut times)))
            .collect();
        for (who, tallies) in [("dispatcher", by_hand), ("ltlc", ours)] {
            let sum = |count: fn(&Tally) -> u32| tallies.iter().map(count).sum::<u32>();
            let waited = tallies.iter().map(|tally| tally.waited).sum::<u64>() as f64;
            println!(
                "| {orders} | {} | {who} | {:.2} | {:.0} s | {} of {} | {}, {}, {} |",
                if is_unkind { "unkind" } else { "random" },
                f64::from(sum(|it| it.deliveries)) / 8.0 / tallies.len() as f64,
                waited / f64::from(sum(|it| it.orders)),
                sum(|it| it.late),
                sum(|it| it.urgent),
                sum(|it| it.slow_starts),
                sum(|it| it.flat),
                sum(|it| it.breaches),
            );
        }
    }
    println!("replies: {}", times.summary());
}

fn shift(mut ward: Ward, mut driver: impl FnMut(&mut Ward) -> Command) -> Tally {
    while ward.now < SHIFT {
        let command = driver(&mut ward);
        let is_mustering = command.target == Some(at("muster"));
        ward.tally.slow_starts += u32::from(ward.alarm_begins() && !is_mustering);
        ward.step(command);
    }
    ward.finish()
}

/// A robot that tells the supervisor what holds and how far each place is, and does as it says.
fn obedient(mut client: Client, times: &mut Times) -> impl FnMut(&mut Ward) -> Command {
    let distances = |from: i32| BTreeMap::from(PLACES.map(|(name, to)| (name, (to - from).abs())));
    let between = BTreeMap::from(PLACES.map(|(name, from)| (name, distances(from))));
    client.ask(&json!({"between": between, "pace": 1}).to_string(), times);
    move |ward| {
        let carried = ward.carried.map(|(job, _)| job);
        let mut labels: Vec<_> = ward
            .place()
            .into_iter()
            .chain(carried.map(|job| JOBS[job].0))
            .map(String::from)
            .collect();
        let wanted = JOBS.iter().zip(&ward.queues).filter(|(_, queue)| !queue.is_empty());
        labels.extend(wanted.map(|(job, _)| format!("want_{}", job.0)));
        let signals = [
            ("door_open", !ward.is_shut(0)),
            ("lift_open", !ward.is_shut(1)),
            ("quiet", ward.is_shut(2)),
            ("fire", ward.has_fire()),
        ];
        labels.extend(signals.iter().filter(|signal| signal.1).map(|signal| signal.0.to_owned()));
        let request =
            json!({"labels": labels, "battery": ward.battery, "costs": distances(ward.here)});
        let reply = client.ask(&request.to_string(), times);

        ward.tally.breaches +=
            reply.broken.iter().filter(|rule| !rule.contains("F[0,300]")).count() as u32;
        let is_asked = |label: &str| reply.reach.get(label).copied();
        let target =
            PLACES.iter().find(|place| is_asked(place.0) == Some(true)).map(|place| place.1);
        let fetched = (0..JOBS.len()).find(|&job| is_asked(JOBS[job].0) == Some(true));
        Command {
            target,
            item: carried.filter(|&job| is_asked(JOBS[job].0) != Some(false)).or(fetched),
        }
    }
}
