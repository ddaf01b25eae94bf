//! What the training of every robot shares, short of the gradients: the curriculum, and the traits
//! through which it reaches the learners of `ltlc-train`.

mod curriculum;
mod learners;
mod meter;

pub use curriculum::{ActorCritic, Curriculum, Stage};
pub use learners::{
    Actions, Learners, PolicyLearner, Regression, Settings, Status, TrainingEnvironment, Transition,
};
pub use meter::Meter;
