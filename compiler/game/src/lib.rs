//! A mission as a game between a robot and its inputs: whether the robot can win, and a strategy.
//!
//! Each rule gets a small deterministic automaton (`normal_form`, `determinize`), and their product
//! is only ever a decision diagram (`arena`). Solving the game (`solve`) gives a region from which
//! the robot can keep every rule, and for each objective the layers that lead to it. A
//! [`Scheduler`] keeps the robot inside that region, and chooses among the objectives that are owed
//! by priority, deadline and cost (`choice`), within bounds that starve none (`turns`).

mod arena;
mod automaton;
mod choice;
mod contest;
mod cover;
mod decision;
mod determinize;
mod forecast;
mod game;
mod mission;
mod normal_form;
mod order;
mod patrol;
mod play;
mod position;
mod realizability;
mod reply;
mod route;
mod scheduler;
mod solve;
mod symbolic;
mod turns;
mod variables;
mod view;
mod words;

pub use contest::Loss;
pub use game::Game;
pub use mission::{Mission, Rule};
pub use realizability::Weakness;
pub use scheduler::Scheduler;
