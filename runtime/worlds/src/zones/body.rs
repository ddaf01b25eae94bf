//! The point robot: in MuJoCo, and as its own equations of motion, for training.

use std::f64::consts::PI;
use std::fmt::Write;
use std::sync::Arc;

use glam::DVec2;
use ltlc_sim::physics::{Model, Physics, Simulation, Variable};
use serde::Deserialize;

const TIME_STEP: f64 = 0.002;
const SUBSTEPS: usize = 10;
/// The seconds that an action lasts.
pub const ACTION_TIME: f64 = TIME_STEP * SUBSTEPS as f64;
/// The steps for which an action is kept up in training. At run time, each step has its own.
pub(super) const REPEAT: usize = 4;
/// Both actuators' force stops here; so does the motor's response to its command.
pub const FORCE_LIMIT: f64 = 0.05;
const GEAR: f64 = 0.3;
const SLIDE_DAMPING: f64 = 0.01;
const HINGE_DAMPING: f64 = 0.005;
/// The speed that full thrust tends to.
pub const TOP_SPEED: f64 = GEAR * FORCE_LIMIT / SLIDE_DAMPING;

/// The square around a zone world, by its half-width.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Border {
    /// Solid walls.
    Walls(f64),
    /// A line; the episode ends when the robot crosses it.
    Edge(f64),
}

/// Where the robot is, and how it moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    /// The centre of its sphere.
    pub position: DVec2,
    /// The velocity of that point.
    pub velocity: DVec2,
    /// The way that it faces, counter-clockwise from +x.
    pub heading: f64,
    /// The rate at which that changes.
    pub spin: f64,
}

impl Motion {
    /// Advances by one action as MuJoCo would away from the walls, a hundred times as fast: Euler
    /// steps of a rigid body in the plane, with the joints' damping taken implicitly.
    pub fn act(&mut self, [thrust, turn]: [f64; 2]) {
        const SPHERE: f64 = 4.0 / 3.0 * PI * 1e-3;
        const CUBE: f64 = 1e-3;
        const MASS: f64 = SPHERE + CUBE + TIME_STEP * SLIDE_DAMPING;
        /// The mass times the distance of its centre ahead of the hinge.
        const MOMENT: f64 = CUBE * 0.1;
        const INERTIA: f64 = (0.4 * SPHERE + CUBE * 7.0 / 6.0) * 0.01 + TIME_STEP * HINGE_DAMPING;

        let push = GEAR * thrust.clamp(-FORCE_LIMIT, FORCE_LIMIT);
        for _ in 0..SUBSTEPS {
            let ahead = DVec2::from_angle(self.heading);
            let servo = (turn.clamp(-1.0, 1.0) - GEAR * self.spin).clamp(-FORCE_LIMIT, FORCE_LIMIT);
            let torque = GEAR * servo - HINGE_DAMPING * self.spin;
            let force =
                ahead * (push + MOMENT * self.spin * self.spin) - SLIDE_DAMPING * self.velocity;
            let spin_rate = (torque - MOMENT / MASS * ahead.perp_dot(force))
                / (INERTIA - MOMENT * MOMENT / MASS);
            self.velocity += (force - ahead.perp() * MOMENT * spin_rate) * (TIME_STEP / MASS);
            self.spin += spin_rate * TIME_STEP;
            self.position += self.velocity * TIME_STEP;
            self.heading += self.spin * TIME_STEP;
        }
    }
}

/// The robot's model in a world with this border.
pub fn model(physics: &dyn Physics, border: Border) -> Arc<dyn Model> {
    let mut walls = String::new();
    if let Border::Walls(face) = border {
        let (middle, length) = (face + 0.1, face + 0.2);
        for at in [middle, -middle] {
            let _ = write!(
                walls,
                r#"<geom type="box" pos="{at} 0 0.25" size="0.1 {length} 0.25"/>
                <geom type="box" pos="0 {at} 0.25" size="{length} 0.1 0.25"/>"#
            );
        }
    }
    let mjcf = format!(
        r#"<mujoco>
          <option timestep="{TIME_STEP}" magnetic="0 -0.5 0"/>
          <size memory="1M"/>
          <default>
            <geom condim="6" density="1"/>
            <general ctrlrange="-1 1" forcerange="-{FORCE_LIMIT} {FORCE_LIMIT}"/>
          </default>
          <worldbody>
            <geom type="plane" size="0 0 1"/>
            {walls}
            <body pos="0 0 0.1">
              <joint type="slide" axis="1 0 0" damping="{SLIDE_DAMPING}"/>
              <joint type="slide" axis="0 1 0" damping="{SLIDE_DAMPING}"/>
              <joint name="hinge" axis="0 0 1" damping="{HINGE_DAMPING}"/>
              <geom type="sphere" size="0.1" friction="1 0.01 0.01"/>
              <geom type="box" pos="0.1 0 0" size="0.05 0.05 0.05"/>
              <site name="origin"/>
            </body>
          </worldbody>
          <sensor>
            <accelerometer site="origin"/>
            <velocimeter site="origin"/>
            <gyro site="origin"/>
            <magnetometer site="origin"/>
          </sensor>
          <actuator>
            <motor site="origin" gear="{GEAR} 0 0 0 0 0"/>
            <velocity joint="hinge" gear="{GEAR}"/>
          </actuator>
        </mujoco>"#
    );
    physics.compile(&mjcf)
}

/// The robot in MuJoCo.
pub struct Body(Box<dyn Simulation>);

impl Body {
    /// A robot at the origin.
    pub fn new(model: &dyn Model) -> Body {
        Body(model.simulation())
    }

    /// Puts the robot down, at rest.
    pub fn reset(&mut self, position: DVec2, heading: f64) {
        self.0.reset();
        self.0.set(Variable::Positions, &[position.x, position.y, heading]);
        self.0.forward();
    }

    /// Drives the actuators for one action's time.
    pub fn act(&mut self, action: &[f64]) {
        self.0.set(Variable::Controls, action);
        for _ in 0..SUBSTEPS {
            self.0.step();
        }
        // A step leaves the sensors as they were before it.
        self.0.forward();
    }

    /// Where it is, and how it moves.
    pub fn motion(&self) -> Motion {
        let (q, v) = (self.0.get(Variable::Positions), self.0.get(Variable::Velocities));
        let (position, velocity) = (DVec2::from_slice(q), DVec2::from_slice(v));
        Motion { position, velocity, heading: q[2], spin: v[2] }
    }

    /// The accelerometer, velocimeter, gyro and magnetometer.
    pub fn sensors(&self) -> &[[f64; 3]] {
        self.0.sensors().as_chunks().0
    }
}
