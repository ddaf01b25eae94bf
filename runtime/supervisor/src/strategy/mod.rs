//! Picks subgoals. A strategy has no say in a run's verdict or in its score.

mod game;
pub(crate) mod route;

use std::fmt::Debug;

use dyn_clone::DynClone;
use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::plan::Costs;

use ltlc_compiler::plan::Subgoal;

/// Tells the robot of one run what to do. Given the same letters and costs it gives the same
/// subgoals, and so does a clone: resuming, pickling and independent episodes all rest on that.
pub(crate) trait Strategy: Debug + DynClone + Send + Sync {
    /// Reads the next step. `costs` is asked only when there is a choice to make.
    fn observe(&mut self, letter: &Letter, costs: &mut dyn Costs) -> Result<(), OverBudget>;

    /// Chooses afresh, because the costs have changed.
    fn replan(&mut self, costs: &mut dyn Costs) -> Result<(), OverBudget>;

    /// Chooses afresh if need be, because the costs may have changed.
    fn reconsider(&mut self, costs: &mut dyn Costs) -> Result<(), OverBudget> {
        self.replan(costs)
    }

    /// What the robot is to do after the last step.
    fn subgoal(&self) -> &Subgoal;

    /// The subgoals that are left before the task or its next lap is done, if it has a way there.
    fn subgoals_left(&self) -> Option<usize>;

    /// Whether it has found that no run from here satisfies all the rules together.
    fn is_doomed(&mut self) -> bool {
        false
    }
}

dyn_clone::clone_trait_object!(Strategy);
