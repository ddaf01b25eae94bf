//! How the regions of a maze lie to each other, and the label rules that follow from it.

use ltlc_compiler::world::{Point, Rect, Region, Shape, World};

/// Less than this much area, or length, is a rounding error.
const NEGLIGIBLE: f64 = 1e-9;

pub fn distance(a: Point, b: Point) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

/// How far two rectangles overlap along each axis; negative where there is a gap.
fn overlap(a: &Rect, b: &Rect) -> [f64; 2] {
    [0, 1].map(|axis| a.high[axis].min(b.high[axis]) - a.low[axis].max(b.low[axis]))
}

fn shared_area(a: &Rect, b: &Rect) -> f64 {
    overlap(a, b).map(|side| side.max(0.0)).iter().product()
}

/// Whether `tiles`, which do not overlap, leave nothing of `rect` bare.
fn is_covered<'a>(rect: &Rect, tiles: impl IntoIterator<Item = &'a Rect>) -> bool {
    let covered: f64 = tiles.into_iter().map(|tile| shared_area(rect, tile)).sum();
    covered >= shared_area(rect, rect) * (1.0 - NEGLIGIBLE)
}

/// Whether `tiles` touch each other so as to make one patch.
pub fn is_one_patch(tiles: &[Rect]) -> bool {
    let mut apart = tiles.to_vec();
    let mut joined = Vec::from_iter(apart.pop());
    while let Some(tile) = joined.pop() {
        let touches = |other: &mut Rect| overlap(&tile, other).iter().all(|&by| by > -NEGLIGIBLE);
        joined.extend(apart.extract_if(.., touches));
    }
    apart.is_empty()
}

pub fn meet(a: &Shape, b: &Shape) -> bool {
    match (a, b) {
        (Shape::Disc { centre: a, radius: r }, Shape::Disc { centre: b, radius: s }) => {
            distance(*a, *b) <= r + s
        }
        (Shape::Disc { centre, radius }, Shape::Tiles(tiles))
        | (Shape::Tiles(tiles), Shape::Disc { centre, radius }) => {
            tiles.iter().any(|tile| tile.distance(*centre) < *radius)
        }
        (Shape::Tiles(ours), Shape::Tiles(theirs)) => {
            ours.iter().any(|a| theirs.iter().any(|b| shared_area(a, b) > NEGLIGIBLE))
        }
    }
}

/// Whether `inner` certainly lies within `outer`.
fn is_within(inner: &Shape, outer: &Shape) -> bool {
    match (inner, outer) {
        (Shape::Disc { centre: a, radius: r }, Shape::Disc { centre: b, radius: s }) => {
            distance(*a, *b) + r <= *s
        }
        (Shape::Disc { centre, radius }, Shape::Tiles(tiles)) => {
            is_covered(&Rect::around(*centre, *radius), tiles)
        }
        (Shape::Tiles(tiles), Shape::Disc { .. }) => tiles.iter().all(|&Rect { low, high }| {
            [low, high, [low[0], high[1]], [high[0], low[1]]].iter().all(|&p| outer.contains(p))
        }),
        (Shape::Tiles(ours), Shape::Tiles(theirs)) => {
            ours.iter().all(|tile| is_covered(tile, theirs))
        }
    }
}

/// A region implies those that hold it. Regions that do not meet are gathered into exclusive
/// groups, and a group that covers the floor always has a member that holds.
pub fn entail_rules(world: &mut World, regions: &[Region], floor: &[Rect]) {
    let all = || 0..regions.len();
    let relation = |holds: fn(&Shape, &Shape) -> bool| -> Vec<Vec<bool>> {
        let row = |a: &Region| regions.iter().map(|b| holds(&a.shape, &b.shape)).collect();
        regions.iter().map(row).collect()
    };
    let (within, meets) = (relation(is_within), relation(meet));
    let label = |i: usize| regions[i].label.clone();
    for a in all() {
        let holders = all().filter(|&b| a != b && within[a][b]);
        world.implies.extend(holders.map(|b| (label(a), label(b))));
    }

    // `unsaid[a][b]`: the two are apart, and no rule says so yet. Outer regions go first, as
    // their rules also speak for what lies in them.
    let mut unsaid: Vec<Vec<bool>> = all().map(|a| all().map(|b| !meets[a][b]).collect()).collect();
    let mut order: Vec<usize> = all().collect();
    order.sort_by_key(|&a| within[a].iter().filter(|&&is| is).count());
    for &first in &order {
        while unsaid[first].contains(&true) {
            let mut group = vec![first];
            for &next in &order {
                if unsaid[first][next] && group.iter().all(|&member| !meets[member][next]) {
                    group.push(next);
                }
            }
            for &a in &group {
                for inner in all().filter(|&inner| inner == a || within[inner][a]) {
                    for &b in &group {
                        (unsaid[inner][b], unsaid[b][inner]) = (false, false);
                    }
                }
            }
            group.sort_unstable();
            let tiles = group.iter().flat_map(|&member| match &regions[member].shape {
                Shape::Tiles(tiles) => tiles.as_slice(),
                Shape::Disc { .. } => &[],
            });
            let covers = floor.iter().all(|part| is_covered(part, tiles.clone()));
            let groups = if covers { &mut world.one_of } else { &mut world.exclusive };
            groups.push(group.iter().map(|&member| label(member)).collect());
        }
    }
}
