//! Puts stops in a cheaper order by local search: drop a stop, move a few (Or 1976), or reverse a
//! stretch (Croes 1958), with kicks to leave local optima (Martin, Otto and Felten 1991).

use crate::cost::Cost;

/// The most orders that the caller is asked about.
const MAX_QUESTIONS: usize = 600;
/// Each question takes time with the square of the stops, so past this many, fewer are asked.
const FEW_STOPS: usize = 64;
/// The work that kicks may take, in candidate changes.
const KICK_WORK: usize = 400_000;

/// Stops `0..n`, visited in some order from a starting point.
pub(crate) struct Tour {
    /// The cost from each stop, and in the last row from the start, to each stop.
    costs: Vec<Vec<Cost>>,
    /// Whether the last stop must stay last.
    ends_fixed: bool,
}

type Accepts<'a> = dyn FnMut(&[usize]) -> bool + 'a;

impl Tour {
    pub fn new(costs: Vec<Vec<Option<Cost>>>, ends_fixed: bool) -> Tour {
        let finite = |cost: Option<Cost>| cost.unwrap_or(Cost::IMPASSABLE);
        Tour {
            costs: costs.into_iter().map(|row| row.into_iter().map(finite).collect()).collect(),
            ends_fixed,
        }
    }

    /// Tries to do without each stop and then to reorder the rest, and goes on from the orders that
    /// the caller `accepts`.
    pub fn shorten(&self, accepts: &mut Accepts) {
        let mut order: Vec<usize> = (0..self.costs.len() - 1).collect();
        let droppable = if order.len() > FEW_STOPS { 0 } else { self.movable(&order) };
        for stop in (0..droppable).rev() {
            let mut without = order.clone();
            without.remove(stop);
            if accepts(&without) {
                order = without;
            }
        }
        self.reorder(order, accepts);
    }

    /// Tries cheaper and cheaper orders of the stops in `order`, likewise.
    pub fn reorder(&self, mut order: Vec<usize>, accepts: &mut Accepts) {
        // Mostly any order will do, and then one question is enough.
        let mut best = order.clone();
        self.descend(&mut best, &mut |_| true);
        let movable = self.movable(&order);
        let kicks = if movable < 4 { 0 } else { (KICK_WORK / (8 * movable * movable)).min(100) };
        for kick in 0..kicks {
            let mut cuts =
                [3, 7, 11].map(|stride| (kick * stride + kick * kick / stride) % movable);
            cuts.sort_unstable();
            let mut kicked = best.clone();
            kicked[cuts[0]..=cuts[2]].rotate_left(cuts[1] - cuts[0]);
            self.descend(&mut kicked, &mut |_| true);
            if self.cost(&kicked) < self.cost(&best) {
                best = kicked;
            }
        }
        if best != order && !accepts(&best) {
            let mut questions =
                0..MAX_QUESTIONS * FEW_STOPS.pow(2) / order.len().max(FEW_STOPS).pow(2);
            self.descend(&mut order, &mut |order| questions.next().is_some() && accepts(order));
        }
    }

    fn movable(&self, order: &[usize]) -> usize {
        order.len() - usize::from(self.ends_fixed)
    }

    /// The cost from the stop at position `from` to that at `to`, counting the start as position 0.
    /// Past the last stop, it is nothing.
    fn leg(&self, order: &[usize], from: usize, to: usize) -> Cost {
        let row = from.checked_sub(1).map_or(self.costs.len() - 1, |index| order[index]);
        order.get(to - 1).map_or(Cost::ZERO, |&stop| self.costs[row][stop])
    }

    fn cost(&self, order: &[usize]) -> Cost {
        (0..order.len()).map(|at| self.leg(order, at, at + 1)).sum()
    }

    /// Makes every change that saves something and that the caller `accepts`, until none is left.
    fn descend(&self, order: &mut Vec<usize>, accepts: &mut Accepts) {
        let last = self.movable(order);
        let (mut first, mut unchanged) = (1, 0);
        while unchanged < last {
            match self.change_at(order, first, accepts) {
                Some(changed) => (*order, unchanged) = (changed, 0),
                None => (first, unchanged) = (first % last + 1, unchanged + 1),
            }
        }
    }

    /// A cheaper order that rearranges the stops from position `first` to some later one.
    fn change_at(
        &self,
        order: &[usize],
        first: usize,
        accepts: &mut Accepts,
    ) -> Option<Vec<usize>> {
        let leg = |from, to| self.leg(order, from, to);
        let mut offer = |last: usize, change: &dyn Fn(&mut [usize])| {
            let mut changed = order.to_vec();
            change(&mut changed[first - 1..last]);
            accepts(&changed).then_some(changed)
        };
        let mut turning_round = Cost::ZERO;
        for last in first + 1..=self.movable(order) {
            let ends = leg(first - 1, first) + leg(last, last + 1);
            turning_round += leg(last, last - 1) - leg(last - 1, last);
            if leg(first - 1, last) + turning_round + leg(first, last + 1) < ends
                && let Some(changed) = offer(last, &<[usize]>::reverse)
            {
                return Some(changed);
            }
            // Up to three stops go from one end of the stretch to the other.
            for cut in (first..last).take(3).chain((first + 3..last).rev().take(3)) {
                if leg(first - 1, cut + 1) + leg(last, first) + leg(cut, last + 1)
                    < ends + leg(cut, cut + 1)
                    && let Some(changed) =
                        offer(last, &|stretch| stretch.rotate_left(cut + 1 - first))
                {
                    return Some(changed);
                }
            }
        }
        None
    }
}
