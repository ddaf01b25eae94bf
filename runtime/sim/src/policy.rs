//! A goal-conditioned policy, as an episode sees it.

use ltlc_compiler::plan::Costs;
use ltlc_supervisor::Subgoal;

/// Moves a robot toward any subgoal, and as [`Costs`] says how hard a goal would be.
pub trait Policy: Costs + Send {
    /// Forgets the last episode.
    fn reset(&mut self) {}
    /// Takes in the observation from which the next costs and the next action are asked for.
    fn observe(&mut self, observation: &[f64]);
    /// The action to take for `subgoal`: what to reach, what to avoid, whether to stay, and what
    /// comes next.
    fn act(&mut self, subgoal: &Subgoal) -> Vec<f64>;
}
