//! What a world asks of a physics engine.

use std::sync::Arc;

/// An engine that simulates models written in MuJoCo's modelling language.
pub trait Physics: Send + Sync {
    /// Compiles a model, which must be well formed.
    fn compile(&self, mjcf: &str) -> Arc<dyn Model>;
}

/// A compiled model, which any number of simulations can share.
pub trait Model: Send + Sync {
    /// A new simulation of it, in its initial state.
    fn simulation(&self) -> Box<dyn Simulation>;
}

/// A part of a simulation's state.
#[derive(Clone, Copy, Debug)]
pub enum Variable {
    /// `qpos`.
    Positions,
    /// `qvel`.
    Velocities,
    /// `ctrl`.
    Controls,
    /// `qacc_warmstart`, the solver's first guess.
    WarmStart,
}

/// The state of one model as time passes.
pub trait Simulation: Send {
    /// The values of `variable`.
    fn get(&self, variable: Variable) -> &[f64];
    /// Replaces all the values of `variable`.
    fn set(&mut self, variable: Variable, values: &[f64]);
    /// What the model's sensors read, end to end.
    fn sensors(&self) -> &[f64];
    /// Goes back to the initial state.
    fn reset(&mut self);
    /// Brings the sensors up to date, with no time passing.
    fn forward(&mut self);
    /// Advances by the model's time step.
    fn step(&mut self);
}
