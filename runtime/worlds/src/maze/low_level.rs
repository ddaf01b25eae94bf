//! The ant's low-level policy: a network that moves the ant toward a target, and stays there. It
//! knows nothing of any world.
//!
//! The ant looks the same after a quarter turn, and in a mirror. The network is shown whichever of
//! those eight views has the target ahead and to the left, so it learns one eighth as much.

use anyhow::Result;
use glam::{DQuat, DVec2, DVec3};
use ltlc_sim::Network;
use ltlc_sim::file::PolicyFile;

use super::body::{ANKLE_DOWN, MOTORS, POSITIONS, State};

/// Its name in a policy file.
pub const NAME: &str = "walker";
/// The width of its input.
pub const FEATURES: usize = 28;
/// It walks at full speed to a target this far or farther, and slows down for a nearer one.
pub const FAR: f64 = 1.5;

fn attitude(state: &State) -> DQuat {
    DQuat::from_xyzw(state[4], state[5], state[6], state[3]).normalize()
}

/// The cosine of the torso's tilt: 1 upright, −1 on its back.
pub fn uprightness(state: &State) -> f64 {
    (attitude(state) * DVec3::Z).z
}

/// Where the torso is.
pub fn position(state: &[f64]) -> DVec2 {
    DVec2::new(state[0], state[1])
}

/// One of the ant's eight symmetries.
#[derive(Clone, Copy, Default)]
pub struct View {
    quarter_turns: usize,
    mirrored: bool,
}

impl View {
    /// Appends the network's input for an ant in `state` that heads for `target`, and returns the
    /// view in which that input is given.
    pub fn observe(state: &State, target: DVec2, features: &mut Vec<f32>) -> View {
        let to_body = attitude(state).inverse();
        let offset = to_body * ((target - position(state)).clamp_length_max(FAR) / FAR).extend(0.0);
        let quarter_turns = match offset.x.abs() >= offset.y.abs() {
            true => 2 * usize::from(offset.x < 0.0),
            false => 1 + 2 * usize::from(offset.y < 0.0),
        };
        let turned = View { quarter_turns, mirrored: false };
        let view = View { mirrored: turned.vector(offset).y < 0.0, ..turned };

        let (positions, velocities) = state.split_at(POSITIONS);
        let velocity = view.vector(to_body * DVec3::from_slice(velocities));
        let spin = view.vector(DVec3::from_slice(&velocities[3..])) * view.handedness();
        let up = view.vector(to_body * DVec3::Z) - DVec3::Z;
        let mut push = |values: &[f64]| features.extend(values.iter().map(|&value| value as f32));
        push(&(view.vector(offset).truncate() * 2.0).to_array());
        push(&[(positions[2] - 0.6) * 6.0]);
        push(&(up * 4.0).to_array());
        push(&velocity.to_array());
        push(&(spin * 0.7).to_array());
        for seen in 0..4 {
            let (hip, ankle) = (2 * view.leg(seen), 2 * view.leg(seen) + 1);
            let (side, down) = (view.handedness(), ANKLE_DOWN[view.leg(seen)]);
            push(&[side * positions[7 + hip] * 2.5, (down * positions[7 + ankle] - 0.87) * 3.5]);
            push(&[side * velocities[6 + hip] * 0.4, down * velocities[6 + ankle] * 0.5]);
        }
        view
    }

    /// The real motors' commands for the network's `outputs` in this view.
    pub fn action(self, outputs: &[f32]) -> [f64; MOTORS] {
        let mut action = [0.0; MOTORS];
        for (seen, pair) in outputs.chunks(2).enumerate() {
            let leg = self.leg(seen);
            action[2 * leg] = f64::from(pair[0]) * self.handedness();
            action[2 * leg + 1] = f64::from(pair[1]) * ANKLE_DOWN[leg];
        }
        action.map(|command| command.clamp(-1.0, 1.0))
    }

    fn handedness(self) -> f64 {
        if self.mirrored { -1.0 } else { 1.0 }
    }

    fn vector(self, body: DVec3) -> DVec3 {
        let turned = (0..self.quarter_turns).fold(body, |v, _| DVec3::new(v.y, -v.x, v.z));
        turned.with_y(turned.y * self.handedness())
    }

    /// The real leg that this view shows as leg `seen`.
    fn leg(self, seen: usize) -> usize {
        (if self.mirrored { 3 - seen } else { seen } + self.quarter_turns) % 4
    }
}

/// The trained network.
pub struct LowLevelPolicy {
    network: Network,
    features: Vec<f32>,
}

impl LowLevelPolicy {
    /// The network in `file`.
    pub fn load(file: &PolicyFile) -> Result<LowLevelPolicy> {
        Ok(LowLevelPolicy {
            network: Network::load(file, NAME, FEATURES, MOTORS)?,
            features: Vec::new(),
        })
    }

    /// The action that takes an ant in `state` toward `target`.
    pub fn act(&mut self, state: &State, target: DVec2) -> [f64; MOTORS] {
        self.features.clear();
        let view = View::observe(state, target, &mut self.features);
        view.action(&self.network.run(&self.features))
    }
}
