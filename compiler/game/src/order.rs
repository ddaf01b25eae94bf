//! Puts the goals of several routes in one order: that which misses the fewest deadlines, and
//! among those the cheapest (Held and Karp 1962).

use indexmap::IndexMap;
use ltlc_logic::alphabet::Cube;
use ltlc_plan::Costs;
use rustc_hash::FxBuildHasher;

use crate::position::Clock;
use crate::route::Leg;

const MAX_STOPS: usize = u64::BITS as usize;
/// The most partial orders of one length. Nine goals never have as many.
const MAX_PARTIAL: usize = 3000;
/// Stands in for the cost of a leg that cannot be made.
const IMPASSABLE: f64 = 1e15;
/// Past this share of the time that is left, one miss is as bad as another.
const NARROW_MISS: f64 = 0.3;

/// What an order is to keep small.
#[derive(Clone, Copy)]
pub(crate) enum Measure<'a> {
    /// The cost of it all, and then of the way to this leg's goal, if there is one.
    Total(Option<&'a Leg>),
    /// The sum of the times at which the routes end: the mean wait.
    Waiting,
}

/// A leg, once for all the routes that begin alike up to it.
struct Stop<'a> {
    leg: &'a Leg,
    objective: usize,
    parent: Option<usize>,
    children: u64,
    meets: Vec<Clock>,
    /// The routes that end here.
    ends: u32,
}

#[derive(Clone, Default)]
struct Partial {
    order: Vec<usize>,
    done: u64,
    /// The deadlines missed, and as a small fraction by how much.
    late: f64,
    cost: f64,
    steps: f64,
}

/// The legs of `routes` in their best order, each with an objective that it is for.
pub(crate) fn best_order(
    routes: &[(usize, &[Leg])],
    measure: Measure,
    costs: &mut dyn Costs,
) -> Vec<(usize, Leg)> {
    let stops = stops(routes);
    let mut leg_cost =
        |from: Option<&Cube>, to: &Leg| costs.cost(from, &to.goal).unwrap_or(IMPASSABLE);
    let between = |(index, from): (usize, &Stop)| {
        let cost = |(to, stop): (usize, &Stop)| match stop.parent == Some(index) || to == index {
            true => stop.leg.cost,
            false => leg_cost(Some(&from.leg.goal.reach), stop.leg),
        };
        stops.iter().enumerate().map(cost).collect()
    };
    let table: Vec<Vec<f64>> = stops.iter().enumerate().map(between).collect();
    let pace = costs.pace();

    let mut partials = vec![Partial::default()];
    for _ in &stops {
        let mut longer = IndexMap::<_, Vec<Partial>, FxBuildHasher>::default();
        for partial in &partials {
            let (last, is_left) =
                (partial.order.last().copied(), |stop: usize| partial.done >> stop & 1 == 0);
            let bound =
                last.filter(|&last| stops[last].leg.binds).map_or(0, |last| stops[last].children);
            let waiting: u32 =
                (0..stops.len()).filter(|&stop| is_left(stop)).map(|stop| stops[stop].ends).sum();
            for (index, stop) in stops.iter().enumerate() {
                if !is_left(index)
                    || stop.parent.is_some_and(is_left)
                    || bound != 0 && bound >> index & 1 == 0
                {
                    continue;
                }
                let leg = last.map_or(stop.leg.cost, |last| table[last][index]);
                let weight =
                    if matches!(measure, Measure::Waiting) { f64::from(waiting) } else { 1.0 };
                let steps = partial.steps + leg * pace.unwrap_or(0.0) + f64::from(stop.leg.stay);
                let late =
                    partial.late + stop.meets.iter().map(|clock| miss(steps, clock)).sum::<f64>();
                let (done, cost) = (partial.done | 1 << index, partial.cost + leg * weight);
                let rivals = longer.entry((done, index)).or_default();
                if !rivals.iter().any(|rival| rival.late <= late && rival.cost <= cost) {
                    rivals.retain(|rival| rival.late < late || rival.cost < cost);
                    rivals.push(Partial {
                        order: [&partial.order[..], &[index]].concat(),
                        done,
                        late,
                        cost,
                        steps,
                    });
                }
            }
        }
        partials = longer.into_values().flatten().collect();
        if partials.len() > MAX_PARTIAL {
            partials.sort_by(rank);
            partials.truncate(MAX_PARTIAL);
        }
    }
    if let Measure::Total(Some(home)) = measure {
        for partial in &mut partials {
            let last = partial.order.last().map(|&last| &stops[last].leg.goal.reach);
            partial.cost += costs.cost(last, &home.goal).unwrap_or(0.0);
        }
    }

    let order = partials.into_iter().min_by(rank).unwrap_or_default().order;
    let leg = |(place, &index): (usize, &usize)| {
        let Stop { leg, objective, meets, .. } = &stops[index];
        let cost = place.checked_sub(1).map_or(leg.cost, |before| table[order[before]][index]);
        (*objective, Leg { cost, meets: meets.clone(), ..Leg::clone(leg) })
    };
    order.iter().enumerate().map(leg).collect()
}

/// Whether a goal that takes so many steps comes after a deadline.
pub(crate) fn is_late(steps: f64, clock: &Clock) -> bool {
    // A sum of costs that is the very deadline must not miss it by a rounding.
    clock.left == 0 || steps > f64::from(clock.left) * (1.0 + 1e-9)
}

/// 0 for a deadline that is met, and else 1 and a little. Times are estimates, so a deadline that
/// is narrowly missed by them is still worth trying for.
fn miss(steps: f64, clock: &Clock) -> f64 {
    let excess = (steps / f64::from(clock.left) - 1.0).min(NARROW_MISS);
    if is_late(steps, clock) { 1.0 + excess / MAX_STOPS as f64 } else { 0.0 }
}

fn rank(a: &Partial, b: &Partial) -> std::cmp::Ordering {
    a.late.total_cmp(&b.late).then(a.cost.total_cmp(&b.cost))
}

fn stops<'a>(routes: &[(usize, &'a [Leg])]) -> Vec<Stop<'a>> {
    // A stop that several routes share is for the shortest of them.
    let mut routes = routes.to_vec();
    routes.sort_by_key(|(_, legs)| legs.len());
    let mut stops: Vec<Stop> = Vec::new();
    for (objective, legs) in routes {
        let mut parent = None;
        for leg in legs {
            let same = stops
                .iter()
                .position(|stop| stop.parent == parent && stop.leg.goal.reach == leg.goal.reach);
            let index = same.unwrap_or(stops.len());
            if index == MAX_STOPS {
                break;
            }
            if same.is_none() {
                stops.push(Stop {
                    leg,
                    objective,
                    parent,
                    children: 0,
                    meets: Vec::new(),
                    ends: 0,
                });
            }
            stops[index].meets.extend(&leg.meets);
            parent.into_iter().for_each(|parent: usize| stops[parent].children |= 1 << index);
            parent = Some(index);
        }
        parent.into_iter().for_each(|last| stops[last].ends += 1);
    }
    stops
}
