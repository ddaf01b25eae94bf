//! The verdict on a run, from its labels alone.

pub(crate) mod by_rule;
pub(crate) mod cases;
pub(crate) mod standing;
mod whole;

pub(crate) use whole::Monitor;
