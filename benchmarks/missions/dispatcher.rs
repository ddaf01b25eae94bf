//! The peer: what one would write by hand for the hospital.

use crate::ward::{Command, JOBS, Ward, at};

/// Fire, then charge, then the item in hand, then the urgent order, then the nearest. When idle it
/// stands still.
pub fn dispatcher() -> impl FnMut(&mut Ward) -> Command {
    let mut is_charging = false;
    move |ward| {
        is_charging = ward.battery < 30.0 || is_charging && ward.battery < 90.0;
        let carried = ward.carried.map(|(job, _)| job);
        let waiting = (0..JOBS.len()).filter(|&job| !ward.queues[job].is_empty());
        let next = waiting.min_by_key(|&job| (job != 0, (at(JOBS[job].1) - ward.here).abs()));
        match carried {
            _ if ward.has_fire() => Command { target: Some(at("muster")), item: carried },
            _ if is_charging => Command { target: Some(at("dock")), item: carried },
            Some(job) => Command { target: Some(at(JOBS[job].2)), item: None },
            None => Command { target: next.map(|job| at(JOBS[job].1)), item: next },
        }
    }
}
