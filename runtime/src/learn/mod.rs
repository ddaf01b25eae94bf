//! What the training of every robot shares: networks, PPO, and the course of lessons.

pub mod course;
pub mod network;
pub mod ppo;
