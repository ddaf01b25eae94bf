//! The driver's exercise: errands of one or two legs, drawn at random among random zones. Every
//! step costs, and touching a hazard costs as much as many.

use glam::DVec2;
use ltlc_worlds::Zones;
use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use super::body::{Motion, REPEAT, TOP_SPEED};
use super::driver::{Errand, Leg, STEPS_PER_REWARD, View};
use super::layout::lay_out;
use super::terrain::{Blend, Spot, Terrain, Zone, spots};
use crate::learn::ppo::{Exercise, Feedback, Sequel};

/// What touching a hazard costs, in steps.
const VIOLATION: f64 = 250.0;
/// What slipping out of a spot costs when the errand is to stay.
const SLIP: f64 = 60.0;
/// Nearer to a hazard than this, a step costs up to `GRAZE` more.
const BERTH: f64 = 0.06;
const GRAZE: f64 = 12.0;

struct Stage {
    spot: Spot,
    hazards: Terrain,
}

/// A robot among zones, and its errand.
pub struct Errands {
    worlds: Vec<Zones>,
    rng: SmallRng,
    robot: Motion,
    zones: Vec<Zone>,
    colours: usize,
    /// The legs that are left, the current one last.
    stages: Vec<Stage>,
    stay: bool,
    steps: usize,
    view: View,
}

impl Errands {
    /// An exercise in `worlds`, each of which is known to have a layout.
    pub fn new(worlds: Vec<Zones>, rng: SmallRng) -> Errands {
        let mut errands = Errands {
            worlds,
            rng,
            robot: Motion::default(),
            zones: Vec::new(),
            colours: 0,
            stages: Vec::new(),
            stay: false,
            steps: 0,
            view: View::default(),
        };
        errands.restart(true);
        errands
    }

    fn errand(&self) -> Errand<'_> {
        let mut legs = self.stages.iter().rev().map(|s| Leg { spot: s.spot, hazards: &s.hazards });
        Errand { leg: legs.next().expect("there is a leg"), stay: self.stay, next: legs.next() }
    }

    /// Draws an errand: in a new layout, or from where the last one has left the robot.
    fn restart(&mut self, mut afresh: bool) {
        loop {
            if afresh {
                let world = self.worlds.choose(&mut self.rng).expect("there is a world");
                let Ok(layout) = lay_out(world, &mut self.rng) else { continue };
                (self.robot, self.zones) = layout;
                self.colours = world.colours.len();
                if self.rng.random_bool(0.4) {
                    let heading = self.robot.heading + self.rng.random_range(-1.5..1.5);
                    let speed = TOP_SPEED * self.rng.random_range(-0.8..0.8);
                    self.robot.velocity = DVec2::from_angle(heading) * speed;
                }
            }
            afresh = true;
            let Some(first) = self.stage(self.robot.position, None) else { continue };
            // No errand starts too fast to stop short of a hazard.
            let (course, speed) = self.robot.velocity.normalize_and_length();
            if first.hazards.range(self.robot.position, course) < 0.35 * speed + 0.02 {
                continue;
            }
            let kind = self.rng.random_range(0..10);
            let second =
                (kind < 6).then(|| self.stage(first.spot.centre, Some(first.spot))).flatten();
            self.stages = second.into_iter().chain([first]).collect();
            (self.stay, self.steps) = (kind == 9, 0);
            return;
        }
    }

    /// A leg that starts at `from`, after a leg to the spot `after`.
    fn stage(&mut self, from: DVec2, after: Option<Spot>) -> Option<Stage> {
        let rng = &mut self.rng;
        let only = |colour: usize| Blend { with: 1 << colour, without: 0 };
        let [colour, other] = [0; 2].map(|_| rng.random_range(0..self.colours));
        let reach = match rng.random_range(0..20) {
            0 => Blend { with: 0, without: 1 << colour },
            1..4 => Blend { with: 1 << colour | 1 << other, without: 0 },
            4..7 => Blend { with: 1 << colour, without: 1 << other },
            _ => only(colour),
        };
        let wariness = *[0.0, 0.4, 0.7, 1.0].choose(rng)?;
        let underfoot = |c| self.zones.iter().any(|zone| zone.colour == c && zone.contains(from));
        let shunned = (0..self.colours).filter(|&c| reach.with >> c & 1 == 0 && !underfoot(c));
        let mut avoid: Vec<Blend> =
            shunned.filter(|_| rng.random_bool(wariness)).map(only).collect();
        // Between zones that overlap, it may be asked to cross without stepping out.
        let mut near = f64::INFINITY;
        if let Some(here) =
            self.zones.iter().find(|zone| zone.contains(from) && zone.colour != colour)
            && self
                .zones
                .iter()
                .any(|z| z.colour == colour && z.centre.distance(here.centre) < 1.5 * z.radius)
            && rng.random_bool(0.7)
        {
            avoid.push(Blend { with: 0, without: 1 << here.colour | 1 << colour });
            near = 2.0 * here.radius;
        }
        let hazards = Terrain::new(&self.zones, avoid.iter().copied());
        if after.is_some_and(|spot| hazards.nearest(from).1 < 0.9 * spot.radius) {
            return None;
        }
        let mut spots = spots(&self.zones, reach, &avoid, from);
        spots.retain(|spot| (0.0..near).contains(&spot.gap(from)));
        let [one, another] = [*spots.choose(rng)?, *spots.choose(rng)?];
        Some(Stage { spot: if one.gap(from) < another.gap(from) { one } else { another }, hazards })
    }

    /// One step of the world: what it costs in steps, and how the errand goes on.
    fn tick(&mut self, action: [f64; 2]) -> (f64, Sequel) {
        let Errand { leg: Leg { spot, .. }, stay, .. } = self.errand();
        let was_there = spot.gap(self.robot.position) < 0.0;
        self.robot.act(action);
        self.steps += 1;
        let here = self.robot.position;
        let hazards = self.errand().leg.hazards;
        if hazards.contains(here) {
            return (VIOLATION, Sequel::Ended);
        }
        let cost = 1.0 + GRAZE * (1.0 - hazards.nearest(here).1 / BERTH).max(0.0);
        let overdue = if self.steps > 600 { Sequel::Cut } else { Sequel::Continues };
        match (spot.gap(here) < 0.0, stay) {
            (true, true) => {
                let astray = here.distance(spot.centre) / spot.radius;
                let sequel = if self.rng.random_bool(0.015) { Sequel::Ended } else { overdue };
                (0.5 * astray * astray, sequel)
            }
            (false, true) if was_there => (SLIP, overdue),
            (true, false) if self.stages.len() == 1 => (cost, Sequel::Ended),
            (true, false) => {
                self.stages.pop();
                (cost, Sequel::Continues)
            }
            (false, _) => (cost, overdue),
        }
    }
}

impl Exercise for Errands {
    fn observe(&mut self, features: &mut Vec<f32>) {
        self.view = self.errand().observe(&self.robot, features);
    }

    fn step(&mut self, outputs: &[f32]) -> Feedback {
        let action = self.view.action(outputs);
        let mut gain = self.errand().least_steps(self.robot.position);
        let mut sequel = Sequel::Continues;
        for _ in 0..REPEAT {
            if sequel == Sequel::Continues {
                let cost;
                (cost, sequel) = self.tick(action);
                gain -= cost;
            }
        }
        gain -= self.errand().least_steps(self.robot.position);
        if sequel != Sequel::Continues {
            let afresh = gain < -SLIP || sequel == Sequel::Cut || self.rng.random_bool(0.4);
            self.restart(afresh);
        }
        Feedback { reward: (gain / STEPS_PER_REWARD) as f32, sequel }
    }
}
