//! What the low-level policy trains on: random commands of one or two legs, among random zones.
//! Every step costs, and touching a hazard costs as much as many.

use glam::DVec2;
use ltlc_sim::training::{Status, TrainingEnvironment, Transition};
use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use super::body::{Motion, REPEAT, TOP_SPEED};
use super::file::Zones;
use super::layout::lay_out;
use super::low_level::{Command, Leg, STEPS_PER_REWARD, View};
use super::terrain::{ColourCube, GoalDisc, Terrain, Zone, discs};

/// What touching a hazard costs, in steps.
const VIOLATION: f64 = 250.0;
/// What slipping out of a disc costs when the command is to stay.
const SLIP: f64 = 60.0;
/// Nearer to a hazard than this, a step costs up to `GRAZE` more.
const BERTH: f64 = 0.06;
const GRAZE: f64 = 12.0;

struct OwnedLeg {
    disc: GoalDisc,
    hazards: Terrain,
}

/// A robot among zones, and its command.
pub struct RandomCommands {
    worlds: Vec<Zones>,
    rng: SmallRng,
    robot: Motion,
    zones: Vec<Zone>,
    colours: usize,
    /// The legs that are left, the current one last.
    legs: Vec<OwnedLeg>,
    stay: bool,
    steps: usize,
    view: View,
}

impl RandomCommands {
    /// Commands in `worlds`, each of which is known to have a layout.
    pub fn new(worlds: Vec<Zones>, rng: SmallRng) -> RandomCommands {
        let mut tasks = RandomCommands {
            worlds,
            rng,
            robot: Motion::default(),
            zones: Vec::new(),
            colours: 0,
            legs: Vec::new(),
            stay: false,
            steps: 0,
            view: View::default(),
        };
        tasks.restart(true);
        tasks
    }

    fn command(&self) -> Command<'_> {
        let mut legs = self.legs.iter().rev().map(|s| Leg { disc: s.disc, hazards: &s.hazards });
        Command { leg: legs.next().expect("there is a leg"), stay: self.stay, next: legs.next() }
    }

    /// Draws a command: in a new layout, or from where the last one has left the robot.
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
            let Some(first) = self.leg(self.robot.position, None) else { continue };
            // No command starts too fast to stop short of a hazard.
            let (direction, speed) = self.robot.velocity.normalize_and_length();
            if first.hazards.range(self.robot.position, direction) < 0.35 * speed + 0.02 {
                continue;
            }
            let kind = self.rng.random_range(0..10);
            let second =
                (kind < 6).then(|| self.leg(first.disc.centre, Some(first.disc))).flatten();
            self.legs = second.into_iter().chain([first]).collect();
            (self.stay, self.steps) = (kind == 9, 0);
            return;
        }
    }

    /// A leg that starts at `from`, after a leg to the disc `after`.
    fn leg(&mut self, from: DVec2, after: Option<GoalDisc>) -> Option<OwnedLeg> {
        let rng = &mut self.rng;
        let only = |colour: usize| ColourCube { with: 1 << colour, without: 0 };
        let [colour, other] = [0; 2].map(|_| rng.random_range(0..self.colours));
        let reach = match rng.random_range(0..20) {
            0 => ColourCube { with: 0, without: 1 << colour },
            1..4 => ColourCube { with: 1 << colour | 1 << other, without: 0 },
            4..7 => ColourCube { with: 1 << colour, without: 1 << other },
            _ => only(colour),
        };
        let wariness = *[0.0, 0.4, 0.7, 1.0].choose(rng)?;
        let underfoot = |c| self.zones.iter().any(|zone| zone.colour == c && zone.contains(from));
        let shunned = (0..self.colours).filter(|&c| reach.with >> c & 1 == 0 && !underfoot(c));
        let mut avoid: Vec<ColourCube> =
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
            avoid.push(ColourCube { with: 0, without: 1 << here.colour | 1 << colour });
            near = 2.0 * here.radius;
        }
        let hazards = Terrain::new(&self.zones, avoid.iter().copied());
        if after.is_some_and(|disc| hazards.nearest(from).1 < 0.9 * disc.radius) {
            return None;
        }
        let mut discs = discs(&self.zones, reach, &avoid, from);
        discs.retain(|disc| (0.0..near).contains(&disc.gap(from)));
        let [one, another] = [*discs.choose(rng)?, *discs.choose(rng)?];
        Some(OwnedLeg {
            disc: if one.gap(from) < another.gap(from) { one } else { another },
            hazards,
        })
    }

    /// One step of the world: what it costs in steps, and how the command goes on.
    fn tick(&mut self, action: [f64; 2]) -> (f64, Status) {
        let Command { leg: Leg { disc, .. }, stay, .. } = self.command();
        let was_there = disc.gap(self.robot.position) < 0.0;
        self.robot.act(action);
        self.steps += 1;
        let here = self.robot.position;
        let hazards = self.command().leg.hazards;
        if hazards.contains(here) {
            return (VIOLATION, Status::Terminated);
        }
        let cost = 1.0 + GRAZE * (1.0 - hazards.nearest(here).1 / BERTH).max(0.0);
        let overdue = if self.steps > 600 { Status::Truncated } else { Status::Running };
        match (disc.gap(here) < 0.0, stay) {
            (true, true) => {
                let astray = here.distance(disc.centre) / disc.radius;
                let status = if self.rng.random_bool(0.015) { Status::Terminated } else { overdue };
                (0.5 * astray * astray, status)
            }
            (false, true) if was_there => (SLIP, overdue),
            (true, false) if self.legs.len() == 1 => (cost, Status::Terminated),
            (true, false) => {
                self.legs.pop();
                (cost, Status::Running)
            }
            (false, _) => (cost, overdue),
        }
    }
}

impl TrainingEnvironment for RandomCommands {
    fn observe(&mut self, features: &mut Vec<f32>) {
        self.view = self.command().observe(&self.robot, features);
    }

    fn step(&mut self, outputs: &[f32]) -> Transition {
        let action = self.view.action(outputs);
        let mut gain = self.command().least_steps(self.robot.position);
        let mut status = Status::Running;
        for _ in 0..REPEAT {
            if status == Status::Running {
                let cost;
                (cost, status) = self.tick(action);
                gain -= cost;
            }
        }
        gain -= self.command().least_steps(self.robot.position);
        if status != Status::Running {
            let afresh = gain < -SLIP || status == Status::Truncated || self.rng.random_bool(0.4);
            self.restart(afresh);
        }
        Transition { reward: (gain / STEPS_PER_REWARD) as f32, status }
    }
}
