//! The point robot and its zones.
//!
//! Its policy reads the zones' places back from the lidar, turns the subgoal's conditions into
//! spots to reach and ground to keep off, and hands those to the *driver*, a network whose critic
//! also chooses among the spots.

pub mod body;
mod driver;
mod errands;
mod layout;
mod lidar;
mod pilot;
mod rule;
mod survey;
mod terrain;
mod training;
mod zones;

pub use pilot::Pilot;
pub use rule::RulePilot;
pub(crate) use training::train;
pub use zones::ZoneWorld;
