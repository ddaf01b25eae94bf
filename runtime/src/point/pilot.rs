//! The point robot's policy: the driver, sent to the spots that its critic thinks best.

use anyhow::Result;
use glam::DVec2;
use ltlc_compiler::alphabet::Cube;
use ltlc_compiler::plan::{Costs, Goal};
use ltlc_supervisor::{Mode, Subgoal};
use ltlc_worlds::Zones;

use super::body::Motion;
use super::driver::{Errand, FEATURES, Leg, NAMES, STEPS_PER_REWARD};
use super::survey::Survey;
use super::terrain::{Blend, Spot, Terrain, spots};
use crate::Policy;
use crate::file::PolicyFile;
use crate::learn::network::Network;

/// The steps between two choices of spots.
const CHOOSE_EVERY: u32 = 10;
/// Another spot is taken only if it saves this many steps.
const LOYALTY: f64 = 6.0;
/// After this many steps at a standstill short of its spot, the robot takes the way to be barred.
const STALLED: u32 = 40;
/// The most spots of one goal that are compared.
const MAX_SPOTS: usize = 6;

/// A goal as geometry.
struct Target {
    spots: Vec<Spot>,
    hazards: Terrain,
}

impl Target {
    fn legs(&self) -> impl Iterator<Item = Leg<'_>> + Clone {
        self.spots.iter().map(|&spot| Leg { spot, hazards: &self.hazards })
    }
}

/// The spots that the robot is on its way to.
struct Choice {
    subgoal: Subgoal,
    spot: Spot,
    next: Option<Spot>,
    /// The zones that had been placed when it was made, and the steps since.
    placed: usize,
    age: u32,
}

/// Steers the point robot in one kind of zone world.
pub struct Pilot {
    driver: Network,
    critic: Network,
    survey: Survey,
    choice: Option<Choice>,
    /// The spots that it has failed to get to, as when one lies behind a wall that it cannot see.
    barred: Vec<DVec2>,
    stalled: u32,
}

impl Pilot {
    /// The driver in `file`, for the sensors of `world`.
    pub fn new(file: &PolicyFile, world: &Zones) -> Result<Pilot> {
        Ok(Pilot {
            driver: Network::load(file, NAMES[0], FEATURES, 2)?,
            critic: Network::load(file, NAMES[1], FEATURES, 1)?,
            survey: Survey::new(world),
            choice: None,
            barred: Vec::new(),
            stalled: 0,
        })
    }

    fn hazards(&self, goal: &Goal) -> Terrain {
        Terrain::new(&self.survey.zones, goal.avoid.iter().map(Blend::from))
    }

    /// `goal` for a robot that comes from `near`.
    fn target(&self, goal: &Goal, near: DVec2) -> Target {
        let avoid: Vec<_> = goal.avoid.iter().map(Blend::from).collect();
        let mut spots = spots(&self.survey.zones, Blend::from(&goal.reach), &avoid, near);
        let is_open = |spot: &Spot| self.barred.iter().all(|&centre| spot.gap(centre) > 0.0);
        if spots.iter().any(is_open) {
            spots.retain(is_open);
        }
        spots.sort_by(|a, b| a.gap(near).total_cmp(&b.gap(near)));
        spots.truncate(MAX_SPOTS);
        Target { spots, hazards: self.hazards(goal) }
    }

    /// The steps that the critic expects each errand to take from its state: −log V, to scale.
    fn steps<'a>(&self, errands: impl Iterator<Item = (Motion, Errand<'a>)>) -> Vec<f64> {
        let mut features = Vec::new();
        let least = errands.map(|(robot, errand)| {
            errand.observe(&robot, &mut features);
            errand.least_steps(robot.position)
        });
        let least: Vec<f64> = least.collect();
        let values = if least.is_empty() { Vec::new() } else { self.critic.run(&features) };
        let steps =
            |(least, value): (f64, f32)| least + (-f64::from(value) * STEPS_PER_REWARD).max(0.0);
        least.into_iter().zip(values).map(steps).collect()
    }

    /// For each of `from`, the least that it takes to go on to a spot of `to` and then do what
    /// `onward` says is left from there: −log W, to scale.
    fn hops(&self, from: &[Spot], to: &Target, onward: &[f64]) -> Vec<f64> {
        let errands = from.iter().flat_map(|start| {
            to.legs().map(|leg| {
                let heading = (leg.spot.centre - start.centre).to_angle();
                (
                    Motion { position: start.centre, heading, ..Motion::default() },
                    Errand { leg, stay: false, next: None },
                )
            })
        });
        let mut steps = self.steps(errands).into_iter();
        let mut least = |start: &Spot| {
            let each = to.spots.iter().zip(onward).zip(&mut steps);
            let total = each.map(|((end, rest), hop)| {
                rest + if end.gap(start.centre) < 0.0 { 0.0 } else { hop }
            });
            total.fold(f64::INFINITY, f64::min)
        };
        from.iter().map(&mut least).collect()
    }

    /// The spot to head for and the one after it, with the goals beyond those in mind too.
    fn choose(&self, subgoal: &Subgoal, old: Option<&Choice>) -> (Spot, Option<Spot>) {
        let robot = self.survey.robot;
        let mut first = self.target(&subgoal.goal, robot.position);
        // What seems not to be there may be hidden behind a nearer zone.
        if (subgoal.mode == Mode::Stuck || first.spots.is_empty())
            && let Some(vantage) = self.survey.vantage()
        {
            first = self
                .target(&Goal { reach: Cube::default(), ..Goal::clone(&subgoal.goal) }, vantage);
            first.spots.truncate(1);
        }
        let Some(near) = first.spots.first().map(|spot| spot.centre) else {
            return (
                old.map_or(Spot { centre: robot.position, radius: 0.2 }, |old| old.spot),
                None,
            );
        };
        let later = subgoal.ahead.iter().map(|goal| self.target(goal, near));
        let later: Vec<_> =
            later.take_while(|target| !target.spots.is_empty() && !subgoal.stay).collect();
        let mut onward = vec![0.0; MAX_SPOTS];
        for pair in later.windows(2).rev() {
            onward = self.hops(&pair[0].spots, &pair[1], &onward);
        }

        let nexts: Vec<(Option<Leg>, f64)> = match later.first() {
            Some(second) => second.legs().map(Some).zip(onward).collect(),
            None => vec![(None, 0.0)],
        };
        let options = first.legs().flat_map(|leg| {
            // A goal that is met in the same place as this one is no second leg.
            let apart = move |next: &Leg| next.spot.gap(leg.spot.centre) > 0.0;
            nexts.iter().map(move |&(next, rest)| {
                (Errand { leg, stay: subgoal.stay, next: next.filter(apart) }, rest)
            })
        });
        let steps = self.steps(options.clone().map(|(errand, _)| (robot, errand)));
        let is_old =
            |spot: Spot| old.is_some_and(|old| old.spot.centre.distance(spot.centre) < 0.2);
        let totals = options.zip(steps).map(|((errand, rest), steps)| {
            (steps + rest - if is_old(errand.leg.spot) { LOYALTY } else { 0.0 }, errand)
        });
        let (_, best) = totals.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a spot");
        (best.leg.spot, best.next.map(|next| next.spot))
    }
}

impl Costs for Pilot {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        let robot = self.survey.robot;
        let first = after
            .map_or_else(|| goal.clone(), |reach| Goal { reach: reach.clone(), avoid: Vec::new() });
        let first = self.target(&first, robot.position);
        let steps =
            self.steps(first.legs().map(|leg| (robot, Errand { leg, stay: false, next: None })));
        let least = steps.iter().copied().reduce(f64::min)?;
        if after.is_none() {
            return Some(least);
        }
        // What the second goal adds, if the first is met wherever suits both.
        let hops =
            self.hops(&first.spots, &self.target(goal, first.spots[0].centre), &[0.0; MAX_SPOTS]);
        let both = steps.iter().zip(hops).map(|(steps, hop)| steps + hop).reduce(f64::min)?;
        both.is_finite().then_some(both - least)
    }
}

impl Policy for Pilot {
    fn reset(&mut self) {
        self.survey.reset();
        (self.choice, self.stalled) = (None, 0);
        self.barred.clear();
    }

    fn observe(&mut self, observation: &[f64]) {
        self.survey.update(observation);
    }

    fn act(&mut self, subgoal: &Subgoal) -> Vec<f64> {
        let Survey { robot, placed, .. } = self.survey;
        let old = self.choice.take().filter(|old| old.subgoal.goal == subgoal.goal);
        let short_of =
            old.as_ref().map(|old| old.spot).filter(|spot| spot.gap(robot.position) > 0.0);
        self.stalled =
            if short_of.is_some() && robot.velocity.length() < 0.15 { self.stalled + 1 } else { 0 };
        self.barred.extend(short_of.filter(|_| self.stalled == STALLED).map(|spot| spot.centre));
        let is_settled =
            self.stalled == 0 && subgoal.mode != Mode::Reach && self.survey.is_complete();
        let choice = match old {
            Some(old)
                if old.subgoal == *subgoal
                    && old.placed == placed
                    && (is_settled || old.age < CHOOSE_EVERY) =>
            {
                Choice { age: old.age.saturating_add(1), ..old }
            }
            old => {
                let (spot, next) = self.choose(subgoal, old.as_ref());
                Choice { subgoal: subgoal.clone(), spot, next, placed, age: 1 }
            }
        };
        let hazards = self.hazards(&subgoal.goal);
        let beyond = subgoal.ahead.first().map(|goal| self.hazards(goal)).unwrap_or_default();
        let errand = Errand {
            leg: Leg { spot: choice.spot, hazards: &hazards },
            stay: subgoal.stay || subgoal.mode != Mode::Reach,
            next: choice.next.map(|spot| Leg { spot, hazards: &beyond }),
        };
        self.choice = Some(choice);
        let mut features = Vec::with_capacity(FEATURES);
        let view = errand.observe(&robot, &mut features);
        view.action(&self.driver.run(&features)).to_vec()
    }
}
