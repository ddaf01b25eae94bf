//! The only link to MuJoCo. Worlds see it through [`Physics`], so `ltlc` can hold them without it.

use std::sync::Arc;

use ltlc_sim::physics::{Model, Physics, Simulation, Variable};
use mujoco_rs::prelude::{MjData, MjModel};

/// The MuJoCo engine.
pub struct MuJoCo;

struct Compiled(Arc<MjModel>);

struct Data(MjData<Arc<MjModel>>);

impl Physics for MuJoCo {
    fn compile(&self, mjcf: &str) -> Arc<dyn Model> {
        let model = MjModel::from_xml_string(mjcf).expect("a robot's model is well formed");
        Arc::new(Compiled(Arc::new(model)))
    }
}

impl Model for Compiled {
    fn simulation(&self) -> Box<dyn Simulation> {
        Box::new(Data(MjData::new(self.0.clone())))
    }
}

impl Simulation for Data {
    fn get(&self, variable: Variable) -> &[f64] {
        match variable {
            Variable::Positions => self.0.qpos(),
            Variable::Velocities => self.0.qvel(),
            Variable::Controls => self.0.ctrl(),
            Variable::WarmStart => self.0.qacc_warmstart(),
        }
    }

    fn set(&mut self, variable: Variable, values: &[f64]) {
        let slot = match variable {
            Variable::Positions => self.0.qpos_mut(),
            Variable::Velocities => self.0.qvel_mut(),
            Variable::Controls => self.0.ctrl_mut(),
            Variable::WarmStart => self.0.qacc_warmstart_mut(),
        };
        slot.copy_from_slice(values);
    }

    fn sensors(&self) -> &[f64] {
        self.0.sensordata()
    }

    fn reset(&mut self) {
        self.0.reset();
    }

    fn forward(&mut self) {
        self.0.forward();
    }

    fn step(&mut self) {
        self.0.step();
    }
}
