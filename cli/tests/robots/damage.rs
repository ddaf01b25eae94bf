//! However a log with a violation is damaged, it does not pass in silence.

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::{audit, said};

const DECLARATIONS: &str = "atom dock, hazard; input order, estop; input hot = rpm >= 1000;";
const RULES: [&str; 6] = [
    "G !hazard",
    "G !hot",
    "G (estop -> X !dock)",
    "G (order -> F[0,2] dock)",
    "!dock W order",
    "G (hazard -> G[0,2] !hot)",
];
const LABELS: [&str; 4] = ["dock", "hazard", "order", "estop"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    Table(char),
    /// JSON with the labels as a list, as fields, or as fields beside an empty list.
    List,
    Fields,
    Both,
}

/// A line of a log: each name, and its value as JSON.
type Row = Vec<(String, String)>;

fn rows(rng: &mut SmallRng) -> Vec<Row> {
    let row = |time: u32| {
        let mut row = vec![("time".to_owned(), (1_700_000_000 + time).to_string())];
        row.extend(LABELS.map(|label| (label.to_owned(), rng.random_bool(0.2).to_string())));
        row.push(("rpm".to_owned(), [950, 950, 950, 1200].choose(rng).unwrap().to_string()));
        row.push(("note".to_owned(), "\"fine\"".to_owned()));
        row
    };
    (0..6).map(row).collect()
}

fn write(rows: &[Row], layout: Layout) -> String {
    if let Layout::Table(delimiter) = layout {
        let line = |cells: Vec<&str>| cells.join(&delimiter.to_string()) + "\n";
        let body =
            rows.iter().map(|row| line(row.iter().map(|(_, v)| v.trim_matches('"')).collect()));
        return line(rows[0].iter().map(|(name, _)| &**name).collect()) + &body.collect::<String>();
    }
    let line = |row: &Row| {
        let (mut listed, mut fields) = (Vec::new(), Vec::new());
        for (name, value) in row {
            match (layout, &**value) {
                (Layout::List, "true") if name != "reset" => listed.push(format!("{name:?}")),
                (Layout::List, "false") => {}
                _ => fields.push(format!("{name:?}:{value}")),
            }
        }
        fields.extend(
            (layout != Layout::Fields).then(|| format!("\"labels\":[{}]", listed.join(","))),
        );
        format!("{{{}}}\n", fields.join(","))
    };
    rows.iter().map(line).collect()
}

fn misspell(name: &str, rng: &mut SmallRng) -> String {
    let (head, tail) = name.split_at(rng.random_range(1..name.len() - 1));
    match rng.random_range(0..7) {
        0 => format!("{head}{}", &tail[1..]),
        1 => format!("{head}{}{tail}", &tail[..1]),
        2 => format!("{head}{}{}{}", &tail[1..2], &tail[..1], &tail[2..]),
        3 => format!("{head}-{tail}"),
        4 => format!("'{name}'"),
        5 => format!("/robot/{name}"),
        _ => format!(" {}", name.to_uppercase()),
    }
}

/// Damages the names, types, units or order of `rows`, around the `row` that breaks `rule`.
/// Each kind leaves some trace: a value that turns into another plain value is beyond any reader.
fn damage_rows(rows: &mut [Row], rule: &str, row: usize, rng: &mut SmallRng) {
    let is_of_rule = |&column: &usize| rule.replace("hot", "rpm").contains(&rows[0][column].0);
    let columns: Vec<_> = (0..6).filter(is_of_rule).collect();
    let other = rng.random_range(0..rows.len());
    let (column, from) = (*columns.choose(rng).unwrap(), if rng.random() { 0 } else { row });
    let stretch = if rng.random() { from..rows.len() } else { row..row + 1 };
    let (kind, name) = (rng.random_range(0..7), misspell(&rows[row][column].0, rng));
    let odd = *["2", "\"pressed\"", "null", "\"\"", "[true]", "{\"data\":true}", "\"x\"", "-1"]
        .choose(rng)
        .unwrap();
    let rpm = *["\"1.200\"", "\"1 200\"", "\"1200 rpm\"", "\"1.2k\"", "null", "\"NaN\""]
        .choose(rng)
        .unwrap();
    let zeros = "000".repeat(rng.random_range(1..4));
    for row in &mut rows[stretch] {
        match kind {
            0 | 1 => row[column].0.clone_from(&name),
            2 => row.iter_mut().filter(|(_, v)| v == "true").for_each(|(_, v)| *v = odd.to_owned()),
            3 if row[5].1 == "1200" => row[5].1 = rpm.to_owned(),
            4 => row[0].1 += &zeros,
            5 => row[6] = ("reset".to_owned(), "true".to_owned()),
            _ => {}
        }
    }
    match kind {
        6 if rng.random() => rows.swap(row, other),
        6 => rows.reverse(),
        _ => {}
    }
}

/// Adds or removes a quote, or moves a line.
fn damage_text(text: &mut String, rng: &mut SmallRng) {
    let starts: Vec<_> = text.match_indices([',', ';', '\n', '"']).map(|(at, _)| at).collect();
    let at = *starts.choose(rng).unwrap();
    if rng.random_ratio(1, 6) {
        let mut lines: Vec<_> = text.lines().collect();
        let line = lines.remove(rng.random_range(0..lines.len()));
        lines.insert(rng.random_range(0..=lines.len()), line);
        *text = lines.join("\n") + "\n";
    } else if text[at..].starts_with('"') {
        text.remove(at);
    } else {
        text.insert(at + 1, '"');
    }
}

#[test]
fn no_damaged_log_with_a_violation_passes_in_silence() {
    let seeds = std::env::var("SEEDS").map_or(400, |seeds| seeds.parse().unwrap());
    let (mut violations, mut passes) = (0, 0);
    for seed in 0..seeds {
        let rng = &mut SmallRng::seed_from_u64(seed);
        let rule = RULES.choose(rng).unwrap();
        let source = format!("{DECLARATIONS} spec s = {rule};");
        let layouts =
            [Layout::Table(','), Layout::Table(';'), Layout::List, Layout::Fields, Layout::Both];
        let (layout, arguments) =
            (*layouts.choose(rng).unwrap(), ["", "--period 1"].choose(rng).unwrap());
        let mut rows = rows(rng);
        let clean = audit(&source, write(&rows, layout), arguments);
        assert_eq!(said(&clean), "", "seed {seed}");
        if clean["verdict"] != "violated" {
            continue;
        }
        let faults = *[0, 0, 0, 1, 2, 2, 3].choose(rng).unwrap();
        if faults < 2 {
            damage_rows(&mut rows, rule, clean["step"].as_u64().unwrap() as usize, rng);
        }
        let mut log = write(&rows, layout);
        // Where points mark decimals, nobody writes a thousand as 1.200.
        if layout != Layout::Table(';') {
            log = log.replace("1.200", "1'200");
        }
        (0..faults).for_each(|_| damage_text(&mut log, rng));
        let damaged: Value = audit(&source, &log, arguments);
        let is_noticed = damaged["verdict"] == "violated" || !said(&damaged).is_empty();
        assert!(is_noticed, "seed {seed}: {source} {arguments}\n{log}");
        violations += 1;
        passes += u64::from(damaged["verdict"] == "open");
    }
    assert!(violations > seeds / 4 && passes > 0, "{violations} violations, {passes} hidden");
}
