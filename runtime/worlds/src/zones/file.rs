//! A zone world's file: coloured discs that are laid out afresh for each episode.

use std::f64::consts::PI;

use indexmap::IndexMap;
use ltlc_compiler::world::{Floor, Name, Robot, WorldError, WorldFile, mistake};
use serde::Deserialize;
use toml::Spanned;

use super::body::{ACTION_TIME, Border, TOP_SPEED};
use crate::number::length;

const MAX_ZONES: usize = 64;
/// Discs dropped one after another rarely all fit once they would fill more of the floor.
const MAX_CROWDING: f64 = 0.42;

/// How to lay out the zones, and what the robot senses of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Zones {
    /// The colours, in the order of the world's labels.
    pub colours: Vec<Colour>,
    /// The radius of a zone.
    pub radius: f64,
    /// The radius around a zone's centre that is kept clear when the zones are laid out.
    pub keep_out: f64,
    /// The same for the robot.
    pub robot_keep_out: f64,
    /// Everything is laid out with |x| and |y| below this.
    pub half_width: f64,
    /// A zone at distance d reads exp(−d / `lidar_range`).
    pub lidar_range: f64,
    /// What stops the robot from leaving.
    pub border: Border,
    /// Two colours that are made to overlap.
    pub overlap: Option<Overlap>,
    /// The parts of the observation, in order.
    pub observation: Vec<Reading>,
}

/// A label, and the number of zones that carry it.
#[derive(Clone, Debug, PartialEq)]
pub struct Colour {
    /// The label.
    pub label: String,
    /// How many zones have this colour.
    pub count: usize,
}

/// One zone is moved next to a zone of another colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap {
    /// The colour of the zone that is moved.
    pub moved: usize,
    /// The colour of the zone that it is moved to.
    pub fixed: usize,
    /// The distance between their centres.
    pub distance: f64,
}

/// A part of the observation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Acceleration along the body's axes.
    Accelerometer,
    /// Velocity along the body's axes.
    Velocimeter,
    /// Rate of turn about the body's axes.
    Gyro,
    /// The magnetic field along the body's axes.
    Magnetometer,
    /// The lidar for the colour with this index.
    Lidar(usize),
    /// Nearness to each of the four sides of the border.
    Walls,
}

const SENSORS: [(&str, Reading); 4] = [
    ("accelerometer", Reading::Accelerometer),
    ("velocimeter", Reading::Velocimeter),
    ("gyro", Reading::Gyro),
    ("magnetometer", Reading::Magnetometer),
];

#[derive(Deserialize)]
struct Tables {
    zones: ZonesTable,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ZonesTable {
    colours: Spanned<IndexMap<Name, Spanned<usize>>>,
    radius: Spanned<f64>,
    keep_out: Option<Spanned<f64>>,
    half_width: Option<Spanned<f64>>,
    lidar_range: Option<Spanned<f64>>,
    border: Option<Spanned<Border>>,
    overlap: Option<Spanned<OverlapTable>>,
    observation: Option<Spanned<Vec<Name>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OverlapTable {
    moved: Name,
    fixed: Name,
    distance: Spanned<f64>,
}

pub fn read(file: &mut WorldFile) -> Result<Zones, WorldError> {
    let Tables { zones: table } = &file.tables()?;
    let counts = table.colours.get_ref();
    file.world.labels = file.labels(counts.keys())?;
    // A list would be taken for the table's first values, and the rest of it dropped.
    if let Some(overlap) = &table.overlap
        && file.world.source[overlap.span()].starts_with('[')
        && file.world.source[overlap.span()].contains(',')
    {
        file.slip(overlap, "write `overlap = { moved = \"a\", fixed = \"b\", distance = 0.4 }`");
    }
    let world = &mut file.world;
    if let Some(count) = counts.values().find(|n| !(1..=MAX_ZONES).contains(n.get_ref())) {
        return mistake(count, format!("a colour has from 1 to {MAX_ZONES} zones"));
    }
    let total: usize = counts.values().map(Spanned::get_ref).sum();
    if !(1..=MAX_ZONES).contains(&total) {
        return mistake(&table.colours, format!("a world has from 1 to {MAX_ZONES} zones"));
    }

    let optional = |what, value: &Option<Spanned<f64>>, range, default| {
        value.as_ref().map_or(Ok(default), |value| length(what, value, range))
    };
    let radius = length("`radius`", &table.radius, [0.1, 2.0])?;
    let keep_out = optional("`keep_out`", &table.keep_out, [radius, 5.0], radius.max(0.4) + 0.15)?;
    let half_width = optional("`half_width`", &table.half_width, [1.0, 10.0], 2.5)?;
    let robot_keep_out = 0.4_f64;
    let taken = PI * (total as f64 * keep_out.powi(2) + robot_keep_out.powi(2));
    if taken > MAX_CROWDING * (2.0 * half_width).powi(2) {
        let needed = ((taken / MAX_CROWDING).sqrt() * 5.0).ceil() / 10.0;
        let message = format!("{total} zones do not fit; use fewer, or `half_width = {needed}`");
        return mistake(&table.colours, message);
    }
    let border = match &table.border {
        None => Border::Edge(half_width + 0.8),
        Some(border) => {
            let (Border::Walls(at) | Border::Edge(at)) = *border.get_ref();
            length("`border`", &Spanned::new(border.span(), at), [half_width - 0.2, 20.0])?;
            *border.get_ref()
        }
    };

    let colour = |name: &Name| match counts.get_index_of(name) {
        Some(index) => Ok(index),
        None => mistake(name, format!("`{}` is not one of the `colours`", name.get_ref())),
    };
    let overlap = match table.overlap.as_ref().map(Spanned::get_ref) {
        Some(OverlapTable { moved, fixed, .. }) if moved == fixed => {
            return mistake(fixed, "an overlap is between two different colours");
        }
        Some(OverlapTable { moved, fixed, distance }) => Some(Overlap {
            moved: colour(moved)?,
            fixed: colour(fixed)?,
            distance: length("`distance`", distance, [0.0, 2.0 * radius])?,
        }),
        None => None,
    };

    let apart_from = |left_out: Option<usize>| -> Vec<String> {
        let kept = world.labels.iter().enumerate().filter(|&(i, _)| Some(i) != left_out);
        kept.map(|(_, label)| label.clone()).collect()
    };
    world.exclusive = match overlap {
        Some(overlap) => vec![apart_from(Some(overlap.moved)), apart_from(Some(overlap.fixed))],
        None => vec![apart_from(None)],
    };
    world.exclusive.retain(|group| group.len() > 1);

    let colours = world.labels.iter().zip(counts.values());
    // A zone that is moved onto another keeps no such distances.
    let floor = overlap.is_none().then_some(Floor::Scattered {
        from_start: robot_keep_out + keep_out - radius,
        between: 2.0 * (keep_out - radius),
        stride: TOP_SPEED * ACTION_TIME,
    });
    world.robot = Some(Robot { floor, ..Robot::named("point") });
    Ok(Zones {
        colours: colours.map(|(l, n)| Colour { label: l.clone(), count: *n.get_ref() }).collect(),
        radius,
        keep_out,
        robot_keep_out,
        half_width,
        lidar_range: optional("`lidar_range`", &table.lidar_range, [0.5, 20.0], 2.0)?,
        border,
        overlap,
        observation: observation(table, &world.labels, border)?,
    })
}

/// The four sensors, the lidars, and the wall sensor if there is an edge to fall off; in that
/// order unless the file gives another.
fn observation(
    table: &ZonesTable,
    labels: &[String],
    border: Border,
) -> Result<Vec<Reading>, WorldError> {
    let mut parts = SENSORS.to_vec();
    parts.extend(labels.iter().enumerate().map(|(i, label)| (label.as_str(), Reading::Lidar(i))));
    if let Border::Edge(_) = border {
        parts.push(("walls", Reading::Walls));
    }
    let Some(order) = &table.observation else {
        return Ok(parts.into_iter().map(|(_, reading)| reading).collect());
    };
    let mut readings = Vec::new();
    for name in order.get_ref() {
        match parts.iter().position(|(part, _)| part == name.get_ref()) {
            Some(index) => readings.push(parts.remove(index).1),
            None => return mistake(name, "this is no sensor or colour, or it is listed twice"),
        }
    }
    match parts.first() {
        Some((missing, _)) => mistake(order, format!("`{missing}` is missing from this list")),
        None => Ok(readings),
    }
}
