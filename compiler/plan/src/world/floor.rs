//! The fewest steps that a robot could take from one place to another.

use std::sync::Arc;

use ltlc_draw::shape::{Point, Shape};

/// How far apart a world's places are at least, and how fast its robot is at most. A `stride` is
/// the most that it covers in one step.
#[derive(Clone, Debug, PartialEq)]
pub enum Floor {
    /// Each label has a fixed region.
    Fixed {
        /// In the order of the labels.
        regions: Arc<[Shape]>,
        /// Where the robot begins.
        start: Point,
        /// Its stride.
        stride: f64,
    },
    /// The places are laid out afresh for each episode.
    Scattered {
        /// The least gap between the start and any place.
        from_start: f64,
        /// The least gap between places with different labels.
        between: f64,
        /// The robot's stride.
        stride: f64,
    },
}

impl Floor {
    /// No robot gets in fewer steps to the label `to` from the label `from`, or else from the start.
    /// Labels are named by their position in the world's list, and walls are not counted.
    pub fn fewest_steps(&self, from: Option<usize>, to: usize) -> u64 {
        let steps = match *self {
            _ if from == Some(to) => 0.0,
            Floor::Fixed { ref regions, start, stride } => {
                let start = Shape::Disc { centre: start, radius: 0.0 };
                from.map_or(&start, |from| &regions[from]).gap(&regions[to]) / stride
            }
            Floor::Scattered { from_start, between, stride } => {
                from.map_or(from_start, |_| between) / stride
            }
        };
        steps as u64
    }
}
