//! Turns a Boolean condition over colours into geometry: the ground on which it holds, how far
//! that is in any direction, and discs that lie well inside it. What the network sees is therefore
//! the same whatever the colours are called, and however a condition combines them.

use std::f64::consts::TAU;

use glam::DVec2;
use ltlc_compiler::alphabet::Cube;
use smallvec::SmallVec;

/// A coloured disc.
#[derive(Clone, Copy, Debug)]
pub struct Zone {
    /// The index of its label; there are at most 64.
    pub colour: usize,
    /// Its middle.
    pub centre: DVec2,
    /// Its radius.
    pub radius: f64,
}

impl Zone {
    /// Whether `point` is in the zone.
    pub fn contains(&self, point: DVec2) -> bool {
        self.centre.distance_squared(point) <= self.radius * self.radius
    }
}

/// A conjunction of colours, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ColourCube {
    /// The colours that must hold.
    pub with: u64,
    /// The colours that must not.
    pub without: u64,
}

impl From<&Cube> for ColourCube {
    fn from(cube: &Cube) -> ColourCube {
        let bits = |holds: bool| {
            let literals = cube.literals().iter().filter(|literal| literal.holds == holds);
            literals.map(|literal| 1 << literal.label.index()).sum()
        };
        ColourCube { with: bits(true), without: bits(false) }
    }
}

/// A disc to aim for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GoalDisc {
    /// Its middle.
    pub centre: DVec2,
    /// Its radius.
    pub radius: f64,
}

impl GoalDisc {
    /// How far `point` is outside the disc; negative inside it.
    pub fn gap(&self, point: DVec2) -> f64 {
        self.centre.distance(point) - self.radius
    }
}

/// The widest disc that the network is trained on; a part of a wider zone will do.
const WIDEST_DISC: f64 = 0.8;

/// The ground on which any of some cubes holds.
#[derive(Clone, Default)]
pub struct Terrain {
    cubes: SmallVec<[ColourCube; 4]>,
    /// The zones whose colours the cubes speak of.
    zones: SmallVec<[Zone; 8]>,
}

impl Terrain {
    /// The ground among `zones` on which any of `cubes` holds.
    pub fn new(zones: &[Zone], cubes: impl IntoIterator<Item = ColourCube>) -> Terrain {
        let cubes: SmallVec<_> = cubes.into_iter().collect();
        let spoken =
            cubes.iter().fold(0, |bits, cube: &ColourCube| bits | cube.with | cube.without);
        let zones = zones.iter().filter(|zone| spoken >> zone.colour & 1 == 1).copied().collect();
        Terrain { cubes, zones }
    }

    /// Whether the condition holds inside just the zones whose bits are set in `within`.
    fn holds(&self, mut within: u64) -> bool {
        let mut colours = 0_u64;
        while within != 0 {
            colours |= 1 << self.zones[within.trailing_zeros() as usize].colour;
            within &= within - 1;
        }
        self.cubes.iter().any(|cube| cube.with & !colours == 0 && cube.without & colours == 0)
    }

    fn within(&self, point: DVec2) -> u64 {
        self.zones.iter().rev().fold(0, |bits, zone| bits << 1 | u64::from(zone.contains(point)))
    }

    /// Whether `point` is on this ground.
    pub fn contains(&self, point: DVec2) -> bool {
        self.holds(self.within(point))
    }

    /// How far this ground is from `point` along the unit vector `direction`.
    pub fn range(&self, point: DVec2, direction: DVec2) -> f64 {
        let mut within = 0;
        let mut crossings = SmallVec::<[(f64, usize); 8]>::new();
        for (index, zone) in self.zones.iter().enumerate() {
            let offset = zone.centre - point;
            let half_chord = zone.radius.powi(2) - direction.perp_dot(offset).powi(2);
            if half_chord > 0.0 {
                let (along, half_chord) = (direction.dot(offset), half_chord.sqrt());
                match (along - half_chord, along + half_chord) {
                    (_, ..0.0) => {}
                    (..=0.0, exit) => {
                        within |= 1 << index;
                        crossings.push((exit, index));
                    }
                    (entry, exit) => crossings.extend([(entry, index), (exit, index)]),
                }
            }
        }
        if self.holds(within) {
            return 0.0;
        }
        crossings.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let onto = |&(_, index): &(f64, usize)| {
            within ^= 1 << index;
            self.holds(within)
        };
        crossings.into_iter().find(onto).map_or(f64::INFINITY, |(distance, _)| distance)
    }

    /// The direction of the nearest of this ground straight across a zone's rim, and its range.
    pub fn nearest(&self, point: DVec2) -> (DVec2, f64) {
        let mut nearest = (DVec2::ZERO, f64::INFINITY);
        for zone in &self.zones {
            let (inward, distance) = (zone.centre - point).normalize_and_length();
            if (distance - zone.radius).abs() < nearest.1 {
                let direction = if distance < zone.radius { -inward } else { inward };
                let range = self.range(point, direction);
                if range < nearest.1 {
                    nearest = (direction, range);
                }
            }
        }
        nearest
    }
}

/// Discs in which `reach` holds and none of `avoid` does: one for each zone, overlap and crescent
/// that qualifies and, if bare floor does, a few near `robot`.
pub fn discs(
    zones: &[Zone],
    reach: ColourCube,
    avoid: &[ColourCube],
    robot: DVec2,
) -> Vec<GoalDisc> {
    let each = |bits: u64| (0..64).map(|bit| 1_u64 << bit).filter(move |bit| bits & bit != 0);
    let missing = each(reach.with).map(|without| ColourCube { with: 0, without });
    let unwanted = each(reach.without).map(|with| ColourCube { with, without: 0 });
    let outside = Terrain::new(zones, missing.chain(unwanted).chain(avoid.iter().copied()));

    let mut centres = Vec::new();
    for (index, zone) in outside.zones.iter().enumerate() {
        centres.push(zone.centre);
        for other in outside.zones.iter().enumerate().filter(|(i, _)| *i != index).map(|(_, z)| z) {
            let (away, distance) = (zone.centre - other.centre).normalize_and_length();
            if distance < zone.radius + other.radius {
                centres.push(zone.centre.midpoint(other.centre));
                centres.push(zone.centre + away * (zone.radius - distance / 2.0));
            }
        }
    }
    let around = |count: u8| {
        (0..count).map(move |i| DVec2::from_angle(TAU * f64::from(i) / f64::from(count)))
    };
    let mut widest = WIDEST_DISC;
    if !outside.holds(0) {
        // Among the zones, the robot is also well within the border.
        let (low, high) =
            zones.iter().fold((robot, robot), |(l, h), z| (l.min(z.centre), h.max(z.centre)));
        let rings =
            [0.0, 0.4, 0.8, 1.2].into_iter().flat_map(|r| around(8).map(move |d| robot + d * r));
        (centres, widest) = (rings.map(|centre| centre.clamp(low, high)).collect(), 0.3);
    }

    let mut discs: Vec<GoalDisc> = centres
        .into_iter()
        .filter(|&centre| !outside.contains(centre))
        .map(|centre| {
            let ranges = around(16).map(|direction| outside.range(centre, direction));
            GoalDisc {
                centre,
                radius: ranges.fold(outside.nearest(centre).1.min(widest), f64::min),
            }
        })
        .filter(|disc| disc.radius > 0.04)
        .collect();
    discs.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    let mut apart: Vec<GoalDisc> = Vec::new();
    for disc in discs {
        if apart.iter().all(|wider| wider.gap(disc.centre) > 1e-6) {
            apart.push(disc);
        }
    }
    apart
}
