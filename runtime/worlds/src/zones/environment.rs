//! A point robot among zones, as an [`Environment`].

use anyhow::Result;
use glam::DVec2;
use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::formula::LabelId;
use ltlc_compiler::world::{Point, Region, Shape};
use ltlc_sim::physics::Model;
use ltlc_sim::{Environment, EpisodeRng, Start};
use ltlc_supervisor::Ending;
use rand::seq::IteratorRandom;

use super::body::{Body, Border};
use super::file::{Reading, Zones};
use super::layout::lay_out;
use super::lidar::scan;
use super::terrain::Zone;

/// A point robot among zones, in MuJoCo.
pub struct ZoneEnvironment {
    world: Zones,
    start: Start,
    body: Body,
    zones: Vec<Zone>,
    observation: Vec<f64>,
}

impl ZoneEnvironment {
    /// The world that `world` describes, whose episodes begin at `start`, with its robot's `model`.
    pub fn new(world: &Zones, start: Start, model: &dyn Model) -> ZoneEnvironment {
        let body = Body::new(model);
        ZoneEnvironment {
            world: world.clone(),
            start,
            body,
            zones: Vec::new(),
            observation: Vec::new(),
        }
    }

    fn sense(&mut self) {
        let (robot, sensors) = (self.body.motion(), self.body.sensors());
        self.observation.clear();
        for &reading in &self.world.observation {
            match reading {
                Reading::Accelerometer => self.observation.extend(sensors[0]),
                Reading::Velocimeter => self.observation.extend(sensors[1]),
                Reading::Gyro => self.observation.extend(sensors[2]),
                Reading::Magnetometer => self.observation.extend(sensors[3]),
                Reading::Lidar(colour) => {
                    let zones = self.zones.iter().filter(|zone| zone.colour == colour);
                    self.observation.extend(scan(&robot, zones, self.world.lidar_range));
                }
                Reading::Walls => {
                    let (Border::Walls(at) | Border::Edge(at)) = self.world.border;
                    let DVec2 { x, y } = robot.position;
                    self.observation
                        .extend([at - x, at + y, at + x, at - y].map(|gap| (-gap.abs()).exp()));
                }
            }
        }
    }
}

impl Environment for ZoneEnvironment {
    fn reset(&mut self, rng: &mut EpisodeRng) -> Result<()> {
        let mut robot;
        (robot, self.zones) = lay_out(&self.world, rng)?;
        if let Start::At(colour) = self.start {
            let zones = self.zones.iter().filter(|zone| zone.colour == colour);
            robot.position = zones.choose(rng).expect("every colour has a zone").centre;
        }
        self.body.reset(robot.position, robot.heading);
        self.sense();
        Ok(())
    }

    fn action_size(&self) -> usize {
        2
    }

    fn step(&mut self, action: &[f64]) {
        self.body.act(action);
        self.sense();
    }

    fn observation(&self) -> &[f64] {
        &self.observation
    }

    fn letter(&self) -> Letter {
        let underfoot = self.zones.iter().filter(|zone| zone.contains(self.position().into()));
        underfoot.map(|zone| LabelId::new(zone.colour)).collect()
    }

    fn is_over(&self) -> bool {
        let farthest = self.body.motion().position.abs().max_element();
        matches!(self.world.border, Border::Edge(at) if farthest >= at)
    }

    fn ending(&self) -> Option<Ending> {
        self.is_over().then_some(Ending::Edge)
    }

    fn position(&self) -> Point {
        self.body.motion().position.to_array()
    }

    fn regions(&self) -> Vec<Region> {
        let region = |&Zone { colour, centre, radius }| Region {
            label: self.world.colours[colour].label.clone(),
            shape: Shape::Disc { centre: centre.to_array(), radius },
        };
        self.zones.iter().map(region).collect()
    }
}
