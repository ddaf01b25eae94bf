//! The point robot's low-level policy: a network that takes it to a goal disc as fast as is safe,
//! arriving as suits what comes next. Its critic is the value V, from which the cost of a route is
//! read.
//!
//! It sees everything along the line from the robot to the disc. The robot drives as well backward
//! as forward, and as well in a mirror, so those cases are folded into one.

use std::sync::LazyLock;

use glam::DVec2;
use ltlc_sim::training::{Actions, Settings};

use super::body::{ACTION_TIME, FORCE_LIMIT, Motion, TOP_SPEED};
use super::terrain::{GoalDisc, Terrain};

/// The names of the actor and of its critic in a policy file.
pub const NAMES: [&str; 2] = ["driver", "driver_critic"];
/// The width of their input.
pub const FEATURES: usize = 18 + RAYS.len() + SWEEP.len() + RAYS_BEYOND.len();
/// A reward of −1 is the loss of this many steps.
pub const STEPS_PER_REWARD: f64 = 100.0;

/// How they are trained from nothing. The other networks of this robot start from these settings.
pub const DRIVING: Settings = Settings {
    actions: Actions::Controls([0.6, 0.25]),
    discount: 0.995,
    gae_lambda: 0.85,
    horizon: 32,
    epochs: 2,
    minibatch: 1024,
    rate: [1e-3, 2e-5],
};

/// The bearings, in degrees from the disc, along which the robot looks for hazards.
const RAYS: [f64; 18] = [
    0.0, 9.0, -9.0, 19.0, -19.0, 30.0, -30.0, 43.0, -43.0, 59.0, -59.0, 80.0, -80.0, 107.0, -107.0,
    140.0, -140.0, 180.0,
];
/// The same, from the way that it is moving.
const SWEEP: [f64; 5] = [0.0, 12.0, -12.0, 28.0, -28.0];
/// The same from the disc, for the hazards that apply once it is reached.
const RAYS_BEYOND: [f64; 9] = [0.0, 25.0, -25.0, 52.0, -52.0, 85.0, -85.0, 135.0, -135.0];

static BEARINGS: LazyLock<[Vec<DVec2>; 3]> = LazyLock::new(|| {
    let unit = |degrees: &f64| DVec2::from_angle(degrees.to_radians());
    [&RAYS[..], &SWEEP, &RAYS_BEYOND].map(|fan| fan.iter().map(unit).collect())
});

/// A disc to get to, and the ground to keep off on the way.
#[derive(Clone, Copy)]
pub struct Leg<'a> {
    /// Where to go.
    pub disc: GoalDisc,
    /// Where not to.
    pub hazards: &'a Terrain,
}

/// What the network is asked to do.
#[derive(Clone, Copy)]
pub struct Command<'a> {
    /// What to reach and to avoid.
    pub leg: Leg<'a>,
    /// Whether to stay there.
    pub stay: bool,
    /// What comes next.
    pub next: Option<Leg<'a>>,
}

/// A frame along some direction, folded so that the robot faces ahead and to the left in it.
#[derive(Clone, Copy, Default)]
pub struct View {
    forward: DVec2,
    /// The way that the robot faces in it, or the opposite way.
    pub facing: DVec2,
    backward: bool,
    mirrored: bool,
}

impl View {
    /// The view of `robot` along the unit vector `forward`.
    pub fn along(forward: DVec2, robot: &Motion) -> View {
        let facing = DVec2::from_angle(robot.heading);
        let (ahead, left) = (forward.dot(facing), forward.perp_dot(facing));
        let backward = ahead < 0.0;
        View {
            forward,
            facing: DVec2::new(ahead, left).abs(),
            backward,
            mirrored: (left < 0.0) != backward,
        }
    }

    fn flip(self) -> DVec2 {
        DVec2::new(1.0, if self.mirrored { -1.0 } else { 1.0 })
    }

    /// A vector of the world, in this view.
    pub fn seen(self, vector: DVec2) -> DVec2 {
        DVec2::new(self.forward.dot(vector), self.forward.perp_dot(vector)) * self.flip()
    }

    /// The robot's action for the network's `outputs` in this view.
    pub fn action(self, outputs: &[f32]) -> [f64; 2] {
        let signed =
            |output: f32, flip| f64::from(if flip { -output } else { output }).clamp(-1.0, 1.0);
        [signed(outputs[0], self.backward) * FORCE_LIMIT, signed(outputs[1], self.mirrored)]
    }
}

impl Command<'_> {
    /// The steps that the command would take from `position`, in straight lines at top speed. The
    /// critic learns only what it takes beyond them.
    pub fn least_steps(&self, position: DVec2) -> f64 {
        let Command { leg: Leg { disc, .. }, next, .. } = self;
        let onward = next.map_or(0.0, |next| next.disc.gap(disc.centre).max(0.0));
        (disc.gap(position).max(0.0) + onward) / (TOP_SPEED * ACTION_TIME)
    }

    /// Appends the network's input, and returns the view in which it is given.
    pub fn observe(&self, robot: &Motion, features: &mut Vec<f32>) -> View {
        let Command { leg: Leg { disc, hazards }, stay, next } = *self;
        let (forward, distance) = (disc.centre - robot.position).normalize_and_length();
        let view = View::along(forward, robot);
        let seen = |vector| view.seen(vector);
        let nearness = |range: f64, scale: f64| 2.0 / (1.0 + range / scale).powi(2);

        let mut push = |values: &[f64]| features.extend(values.iter().map(|&value| value as f32));
        let gap = distance - disc.radius;
        push(&[gap.min(4.0) * 0.6 - 0.7, gap.min(0.8) * 3.0 - 1.5, disc.radius * 5.0 - 1.7]);
        push(&(seen(robot.velocity) * 1.5).to_array());
        push(&(view.facing * 2.0 - 1.0).to_array());
        push(&[f64::from(view.backward) - 0.5, f64::from(stay), f64::from(next.is_some())]);
        let (bearing, onward) = match next {
            Some(next) => (seen(next.disc.centre - disc.centre), next.disc.gap(disc.centre)),
            None => (DVec2::ZERO, 0.0),
        };
        push(&bearing.normalize_or_zero().to_array());
        push(&[onward.min(4.0) * 0.5]);

        // Once it is to stay and is there, the disc's rim is all that matters.
        let nothing = Terrain::default();
        let hazards = if stay && gap < 0.0 { &nothing } else { hazards };
        let (toward, range) = hazards.nearest(robot.position);
        push(&(seen(toward) * nearness(range, 1.0)).to_array());
        push(&[nearness(range, 0.3), toward.dot(robot.velocity) * nearness(range, 1.0)]);
        let beyond = next.map_or(&nothing, |next| next.hazards);
        push(&[next.map_or(0.0, |next| {
            let onward = (next.disc.centre - disc.centre).normalize_or(forward);
            f64::from(beyond.range(disc.centre, onward) < next.disc.gap(disc.centre))
        })]);
        let fans = [
            (hazards, robot.position, forward),
            (hazards, robot.position, robot.velocity.normalize_or(forward)),
            (beyond, disc.centre, forward),
        ];
        for ((terrain, from, axis), bearings) in fans.into_iter().zip(&*BEARINGS) {
            for &bearing in bearings {
                push(&[nearness(terrain.range(from, axis.rotate(bearing * view.flip())), 2.0)]);
            }
        }
        view
    }
}
