//! How far round its cycle a route is. The laps of a score are counted apart from this.

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::formula::FormulaId;
use ltlc_compiler::plan::{Route, SubgoalGraph};

#[derive(Clone, Debug, Default)]
pub(crate) struct Laps {
    pub count: u64,
    /// The moves made in this lap.
    moves: usize,
    /// Whether the labels have changed in it. Holding one place makes no laps.
    pub labels_changed: bool,
}

impl Laps {
    /// Whether the robot is on the cycle. If the route has a prefix all the same, it was chosen in
    /// mid-lap, and its prefix has the cycle's own goals.
    pub fn have_begun(&self) -> bool {
        self.count > 0 || self.moves > 0
    }

    /// The moves that are left before the next lap is done.
    pub fn moves_left(&self, Route { prefix, cycle, .. }: &Route) -> usize {
        if self.have_begun() { cycle.len() - self.moves } else { prefix.len() + cycle.len() }
    }

    /// Takes the next move, which `letter` has made, off the route.
    pub fn pass(
        &mut self,
        route: &mut Route,
        graph: &SubgoalGraph,
        letter: &Letter,
        pursued: &[FormulaId],
    ) {
        let is_on_cycle = self.have_begun() || route.prefix.is_empty();
        route.advance();
        if is_on_cycle {
            self.count_move(route);
        } else {
            self.join(route, graph, letter, pursued);
        }
    }

    /// Starts the count afresh. If the route has come to its cycle, and the robot is in one of the
    /// goals of that already, counts the goal and says so; unless that would take the turn of the
    /// eventualities that are `pursued`.
    pub fn join(
        &mut self,
        route: &mut Route,
        graph: &SubgoalGraph,
        letter: &Letter,
        pursued: &[FormulaId],
    ) -> bool {
        *self = Laps::default();
        let ([], &[_, .., last]) = (&route.prefix[..], &route.cycle[..]) else { return false };
        let is_met = |id| graph.alphabet().contains(graph.get(id).guard, letter);
        // Moves that leave the automaton where it is can as well be made later.
        let mut loops = route.cycle.iter().copied().take_while(|&id| graph.is_loop(id));
        let keeps_turn = |&met: &usize| {
            let then = graph.get(route.cycle[(met + 1) % route.cycle.len()]);
            pursued.is_empty() || met == 0 || then.fulfils_any(pursued)
        };
        if let Some(met) = loops.position(is_met).filter(keeps_turn) {
            route.cycle.rotate_left(met + 1);
        } else if !is_met(last) {
            return false;
        }
        self.count_move(route);
        true
    }

    fn count_move(&mut self, route: &Route) {
        self.moves += 1;
        if self.moves == route.cycle.len() {
            let count = self.count + u64::from(self.labels_changed && route.cycle.len() > 1);
            *self = Laps { count, ..Laps::default() };
        }
    }
}
