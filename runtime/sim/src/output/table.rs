//! The episodes as CSV.

use std::borrow::Cow;

use anyhow::Result;

use crate::episode::Episode;

/// A CSV table with a row for each episode of each spec.
pub fn csv(seed: u64, specs: &[(&str, Vec<Episode>)]) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["spec", "seed", "episode", "outcome", "steps", "laps", "hold", "cause"])?;
    for (spec, episodes) in specs {
        // A spreadsheet would run a name that begins like a formula.
        let is_formula = spec.starts_with(['=', '+', '-', '@', '\t', '\r']);
        let spec: Cow<str> = if is_formula { format!("'{spec}").into() } else { (*spec).into() };
        for Episode { number, outcome, steps, laps, hold, cause, .. } in episodes {
            table.serialize((&spec, seed, number, outcome, steps, laps, hold, cause))?;
        }
    }
    Ok(table.into_inner()?)
}
