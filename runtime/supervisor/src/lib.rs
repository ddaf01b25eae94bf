//! Follows one run of a task: labels in, verdict and subgoal out. Nothing else in ltlc gives a
//! verdict or a score, or picks a subgoal.
//!
//! A [`Supervisor`] shows each step to a monitor, a strategy and a score. A [`Session`] adds where
//! costs come from and when an episode ends; `exec`, `serve` and Python all step one.
//!
//! ```
//! use ltlc_compiler::alphabet::Letter;
//! use ltlc_compiler::plan::{Plan, UniformCosts};
//! use ltlc_compiler::resolve::{Options, Program};
//! use ltlc_supervisor::{Mode, Supervisor, Verdict};
//!
//! let plan = Plan::from(&Program::from_text("!puddle U dock", Options::default()));
//! let dock = plan.formulas.find_label("dock").unwrap();
//! let mut supervisor = Supervisor::new(&plan, &plan.tasks[0])?;
//!
//! supervisor.observe(&Letter::new(), &mut UniformCosts)?;
//! let words = supervisor.subgoal().goal.words("reach", &plan.formulas);
//! assert_eq!(words, "reach dock avoiding puddle & !dock");
//! supervisor.observe(&Letter::from_iter([dock]), &mut UniformCosts)?;
//! assert_eq!((supervisor.verdict(), supervisor.subgoal().mode), (Verdict::Satisfied, Mode::Done));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod audit;
mod cost_table;
mod frontier;
mod history;
mod memo;
mod monitor;
mod progress;
mod score;
mod server;
mod session;
mod strategy;
mod subgoal;
mod summary;
mod supervisor;
mod termination;
mod verdict;

pub use cost_table::CostTable;
pub use history::History;
pub use ltlc_compiler::plan::{Mode, Subgoal};
pub use score::{Cause, Ending, Limits, Outcome};
pub use server::{Reply, Server};
pub use session::Session;
pub use subgoal::{NamedGoal, NamedSubgoal};
pub use summary::{Episode, Summary};
pub use supervisor::{Refusal, Supervisor};
pub use verdict::Verdict;
