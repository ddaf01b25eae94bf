//! The ant in MuJoCo.
//!
//! Checking every wall for contact would cost a third of the time. Each action is therefore
//! simulated in a model that has only the walls within reach, which leaves the trajectory the same
//! to the last bit.

use std::fmt::Write;
use std::sync::{Arc, Mutex};

use ltlc_compiler::world::{Point, Rect};
use ltlc_sim::physics::{Model, Physics, Simulation, Variable};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use rustc_hash::FxHashMap;

/// The number of motors: the hip and the ankle of each leg.
pub const MOTORS: usize = 8;
/// The seconds that an action lasts.
pub const ACTION_TIME: f64 = TIME_STEP * SUBSTEPS as f64;
/// The way that each leg points.
pub const LEGS: [[f64; 2]; 4] = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
/// For each leg, the sign of an ankle angle that lowers the foot.
pub const ANKLE_DOWN: [f64; 4] = [1.0, -1.0, -1.0, 1.0];
/// The length of `qpos`.
pub const POSITIONS: usize = 15;

const TIME_STEP: f64 = 0.02;
const SUBSTEPS: usize = 5;
/// A leg at full stretch, with its thickness and both contact margins.
const LEG_REACH: f64 = 1.25;

/// `qpos`, then `qvel`: the whole state of the ant, and its observation.
pub type State = [f64; 29];

/// How the equations of motion are integrated.
#[derive(Clone, Copy)]
pub enum Integrator {
    /// The world's own.
    Rk4,
    /// Four times as fast, and near enough for a first stage.
    ImplicitFast,
}

/// The ant among `walls`, in MuJoCo's modelling language.
pub fn mjcf(walls: &[Rect], integrator: Integrator) -> String {
    let integrator = match integrator {
        Integrator::Rk4 => "RK4",
        Integrator::ImplicitFast => "implicitfast",
    };
    let (mut boxes, mut legs, mut motors) = (String::new(), String::new(), String::new());
    for wall in walls {
        let ([x, y], [width, depth]) = (wall.centre(), wall.size().map(|side| side / 2.0));
        let _ = write!(boxes, r#"<geom type="box" pos="{x} {y} 2" size="{width} {depth} 2"/>"#);
    }
    for (leg, ([x, y], down)) in LEGS.into_iter().zip(ANKLE_DOWN).enumerate() {
        let along = |length: f64| format!("{} {} 0", length * x, length * y);
        let (thigh, shin, tilt) = (along(0.2), along(0.4), -x * y);
        let range = if down > 0.0 { "30 70" } else { "-70 -30" };
        let _ = write!(
            legs,
            r#"<geom fromto="0 0 0 {thigh}"/>
            <body pos="{thigh}">
              <joint name="hip{leg}" axis="0 0 1" range="-30 30"/>
              <geom fromto="0 0 0 {thigh}"/>
              <body pos="{thigh}">
                <joint name="ankle{leg}" axis="{tilt} 1 0" range="{range}"/>
                <geom fromto="0 0 0 {shin}"/>
              </body>
            </body>"#
        );
        let _ = write!(motors, r#"<motor joint="hip{leg}"/><motor joint="ankle{leg}"/>"#);
    }
    format!(
        r#"<mujoco>
          <option timestep="{TIME_STEP}" integrator="{integrator}"/>
          <size memory="1M"/>
          <default>
            <geom condim="3" friction="1 0.5 0.5" margin="0.01" solref="0.02 1"
                  solimp="0.8 0.8 0.01"/>
            <motor gear="30" ctrlrange="-1 1"/>
            <default class="ant">
              <geom type="capsule" size="0.08" density="5" conaffinity="0"/>
              <joint armature="1" damping="1"/>
            </default>
          </default>
          <worldbody>
            <geom type="plane" size="0 0 1"/>
            {boxes}
            <body pos="0 0 0.75" childclass="ant">
              <freejoint/>
              <geom type="sphere" size="0.25"/>
              {legs}
            </body>
          </worldbody>
          <actuator>{motors}</actuator>
        </mujoco>"#
    )
}

/// A floor with walls on it, which any number of ants can share without meeting.
pub struct Floor {
    physics: &'static dyn Physics,
    walls: Vec<Rect>,
    integrator: Integrator,
    /// A model for each set of nearby walls that has come up.
    models: Mutex<FxHashMap<Vec<usize>, Arc<dyn Model>>>,
}

impl Floor {
    /// A floor with these walls.
    pub fn new(
        physics: &'static dyn Physics,
        walls: &[Rect],
        integrator: Integrator,
    ) -> Arc<Floor> {
        Arc::new(Floor { physics, walls: walls.to_vec(), integrator, models: Mutex::default() })
    }

    fn simulation(&self, near: &[usize]) -> Box<dyn Simulation> {
        let mut models = self.models.lock().expect("no thread panics with the lock");
        let model = models.entry(near.to_vec()).or_insert_with(|| {
            let walls: Vec<Rect> = near.iter().map(|&wall| self.walls[wall]).collect();
            self.physics.compile(&mjcf(&walls, self.integrator))
        });
        model.simulation()
    }
}

/// One ant on a [`Floor`].
pub struct Body {
    floor: Arc<Floor>,
    near: Vec<usize>,
    simulation: Box<dyn Simulation>,
    /// Where it is and how it moves; set it to put the ant elsewhere.
    pub state: State,
    /// The solver's first guess, carried from step to step.
    warm_start: [f64; 14],
}

impl Clone for Body {
    fn clone(&self) -> Body {
        Body { state: self.state, warm_start: self.warm_start, ..Body::new(self.floor.clone()) }
    }
}

impl Body {
    /// An ant that has yet to be put down.
    pub fn new(floor: Arc<Floor>) -> Body {
        let simulation = floor.simulation(&[]);
        Body { floor, near: Vec::new(), simulation, state: [0.0; 29], warm_start: [0.0; 14] }
    }

    /// Puts the ant down at `[x, y]`, a little shaken.
    pub fn reset(&mut self, [x, y]: Point, rng: &mut impl Rng) {
        self.state = [0.0; 29];
        self.state[..4].copy_from_slice(&[x, y, 0.75, 1.0]);
        let (positions, velocities) = self.state.split_at_mut(POSITIONS);
        positions.iter_mut().for_each(|q| *q += rng.random_range(-0.1..0.1));
        velocities.fill_with(|| 0.1 * rng.sample::<f64, _>(StandardNormal));
        self.warm_start = [0.0; 14];
    }

    /// Where the torso is.
    pub fn position(&self) -> Point {
        [self.state[0], self.state[1]]
    }

    /// Drives the motors for one action's time.
    pub fn act(&mut self, action: &[f64]) {
        // Nothing in the ant's power changes its speed by 4 m/s within an action.
        let speed = self.state[POSITIONS].hypot(self.state[POSITIONS + 1]) + 4.0;
        let (position, reach) = (self.position(), LEG_REACH + speed * ACTION_TIME);
        let walls = &self.floor.walls;
        let near = (0..walls.len()).filter(|&wall| walls[wall].distance(position) < reach);
        if !near.clone().eq(self.near.iter().copied()) {
            self.near = near.collect();
            self.simulation = self.floor.simulation(&self.near);
        }

        let (simulation, (positions, velocities)) =
            (&mut self.simulation, self.state.split_at_mut(POSITIONS));
        simulation.set(Variable::Positions, positions);
        simulation.set(Variable::Velocities, velocities);
        simulation.set(Variable::WarmStart, &self.warm_start);
        simulation.set(Variable::Controls, action);
        for _ in 0..SUBSTEPS {
            simulation.step();
        }
        positions.copy_from_slice(simulation.get(Variable::Positions));
        velocities.copy_from_slice(simulation.get(Variable::Velocities));
        self.warm_start.copy_from_slice(simulation.get(Variable::WarmStart));
    }
}
