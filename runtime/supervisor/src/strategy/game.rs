//! The strategy for a spec with inputs, priorities or long bounds: a scheduler in a solved game.

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::game::Scheduler;
use ltlc_compiler::plan::{Costs, Subgoal};

use super::Strategy;

impl Strategy for Scheduler {
    fn observe(&mut self, letter: &Letter, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        Scheduler::observe(self, letter, costs)
    }

    fn replan(&mut self, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        Scheduler::replan(self, costs);
        Ok(())
    }

    fn subgoal(&self) -> &Subgoal {
        Scheduler::subgoal(self)
    }

    fn subgoals_left(&self) -> Option<usize> {
        Scheduler::subgoals_left(self)
    }

    fn is_doomed(&mut self) -> bool {
        Scheduler::is_doomed(self)
    }
}
