//! The point robot's high-level policy: it sends the low level to the discs that its critic thinks
//! best.

use anyhow::Result;
use glam::DVec2;
use ltlc_compiler::alphabet::Cube;
use ltlc_compiler::plan::{Costs, Goal};
use ltlc_sim::Network;
use ltlc_sim::Policy;
use ltlc_sim::file::PolicyFile;
use ltlc_supervisor::{Mode, Subgoal};

use super::body::Motion;
use super::estimate::StateEstimate;
use super::file::Zones;
use super::low_level::{Command, FEATURES, Leg, NAMES, STEPS_PER_REWARD};
use super::terrain::{ColourCube, GoalDisc, Terrain, discs};

/// The steps between two choices of discs.
const CHOOSE_EVERY: u32 = 10;
/// Another disc is taken only if it saves this many steps.
const LOYALTY: f64 = 6.0;
/// After this many steps at a standstill short of its disc, the robot takes the way to be barred.
const STALLED: u32 = 40;
/// The most discs of one goal that are compared.
const MAX_DISCS: usize = 6;

/// A goal as geometry.
struct Target {
    discs: Vec<GoalDisc>,
    hazards: Terrain,
}

impl Target {
    fn legs(&self) -> impl Iterator<Item = Leg<'_>> + Clone {
        self.discs.iter().map(|&disc| Leg { disc, hazards: &self.hazards })
    }
}

/// The discs that the robot is on its way to.
struct Choice {
    subgoal: Subgoal,
    disc: GoalDisc,
    next: Option<GoalDisc>,
    /// The zones that had been placed when it was made, and the steps since.
    placed: usize,
    age: u32,
}

/// Steers the point robot in one kind of zone world.
pub struct HighLevelPolicy {
    actor: Network,
    critic: Network,
    estimate: StateEstimate,
    choice: Option<Choice>,
    /// The discs that it has failed to get to, as when one lies behind a wall that it cannot see.
    barred: Vec<DVec2>,
    stalled: u32,
}

impl HighLevelPolicy {
    /// The networks in `file`, for the sensors of `world`.
    pub fn new(file: &PolicyFile, world: &Zones) -> Result<HighLevelPolicy> {
        Ok(HighLevelPolicy {
            actor: Network::load(file, NAMES[0], FEATURES, 2)?,
            critic: Network::load(file, NAMES[1], FEATURES, 1)?,
            estimate: StateEstimate::new(world),
            choice: None,
            barred: Vec::new(),
            stalled: 0,
        })
    }

    fn hazards(&self, goal: &Goal) -> Terrain {
        Terrain::new(&self.estimate.zones, goal.avoid.iter().map(ColourCube::from))
    }

    /// `goal` for a robot that comes from `near`.
    fn target(&self, goal: &Goal, near: DVec2) -> Target {
        let avoid: Vec<_> = goal.avoid.iter().map(ColourCube::from).collect();
        let mut discs = discs(&self.estimate.zones, ColourCube::from(&goal.reach), &avoid, near);
        let is_open = |disc: &GoalDisc| self.barred.iter().all(|&centre| disc.gap(centre) > 0.0);
        if discs.iter().any(is_open) {
            discs.retain(is_open);
        }
        discs.sort_by(|a, b| a.gap(near).total_cmp(&b.gap(near)));
        discs.truncate(MAX_DISCS);
        Target { discs, hazards: self.hazards(goal) }
    }

    /// The steps that the critic expects each command to take from its state: −log V, to scale.
    fn steps<'a>(&self, commands: impl Iterator<Item = (Motion, Command<'a>)>) -> Vec<f64> {
        let mut features = Vec::new();
        let least = commands.map(|(robot, command)| {
            command.observe(&robot, &mut features);
            command.least_steps(robot.position)
        });
        let least: Vec<f64> = least.collect();
        let values = if least.is_empty() { Vec::new() } else { self.critic.run(&features) };
        let steps =
            |(least, value): (f64, f32)| least + (-f64::from(value) * STEPS_PER_REWARD).max(0.0);
        least.into_iter().zip(values).map(steps).collect()
    }

    /// For each of `from`, the least that it takes to go on to a disc of `to` and then do what
    /// `onward` says is left from there: −log W, to scale.
    fn hops(&self, from: &[GoalDisc], to: &Target, onward: &[f64]) -> Vec<f64> {
        let commands = from.iter().flat_map(|start| {
            to.legs().map(|leg| {
                let heading = (leg.disc.centre - start.centre).to_angle();
                (
                    Motion { position: start.centre, heading, ..Motion::default() },
                    Command { leg, stay: false, next: None },
                )
            })
        });
        let mut steps = self.steps(commands).into_iter();
        let mut least = |start: &GoalDisc| {
            let each = to.discs.iter().zip(onward).zip(&mut steps);
            let total = each.map(|((end, rest), hop)| {
                rest + if end.gap(start.centre) < 0.0 { 0.0 } else { hop }
            });
            total.fold(f64::INFINITY, f64::min)
        };
        from.iter().map(&mut least).collect()
    }

    /// The disc to head for and the one after it, with the goals beyond those in mind too.
    fn choose(&self, subgoal: &Subgoal, old: Option<&Choice>) -> (GoalDisc, Option<GoalDisc>) {
        let robot = self.estimate.robot;
        let mut first = self.target(&subgoal.goal, robot.position);
        // What seems not to be there may be hidden behind a nearer zone.
        if (subgoal.mode == Mode::Stuck || first.discs.is_empty())
            && let Some(vantage) = self.estimate.vantage()
        {
            first = self
                .target(&Goal { reach: Cube::default(), ..Goal::clone(&subgoal.goal) }, vantage);
            first.discs.truncate(1);
        }
        let Some(near) = first.discs.first().map(|disc| disc.centre) else {
            return (
                old.map_or(GoalDisc { centre: robot.position, radius: 0.2 }, |old| old.disc),
                None,
            );
        };
        let later = subgoal.worth_a_detour().iter().map(|goal| self.target(goal, near));
        let later: Vec<_> =
            later.take_while(|target| !target.discs.is_empty() && !subgoal.stay).collect();
        let mut onward = vec![0.0; MAX_DISCS];
        for pair in later.windows(2).rev() {
            onward = self.hops(&pair[0].discs, &pair[1], &onward);
        }

        let nexts: Vec<(Option<Leg>, f64)> = match later.first() {
            Some(second) => second.legs().map(Some).zip(onward).collect(),
            None => vec![(None, 0.0)],
        };
        let options = first.legs().flat_map(|leg| {
            // A goal that is met in the same place as this one is no second leg.
            let apart = move |next: &Leg| next.disc.gap(leg.disc.centre) > 0.0;
            nexts.iter().map(move |&(next, rest)| {
                (Command { leg, stay: subgoal.stay, next: next.filter(apart) }, rest)
            })
        });
        let steps = self.steps(options.clone().map(|(command, _)| (robot, command)));
        let is_old =
            |disc: GoalDisc| old.is_some_and(|old| old.disc.centre.distance(disc.centre) < 0.2);
        let totals = options.zip(steps).map(|((command, rest), steps)| {
            (steps + rest - if is_old(command.leg.disc) { LOYALTY } else { 0.0 }, command)
        });
        let (_, best) = totals.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a disc");
        (best.leg.disc, best.next.map(|next| next.disc))
    }
}

impl Costs for HighLevelPolicy {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        let robot = self.estimate.robot;
        let first = after
            .map_or_else(|| goal.clone(), |reach| Goal { reach: reach.clone(), avoid: Vec::new() });
        let first = self.target(&first, robot.position);
        let steps =
            self.steps(first.legs().map(|leg| (robot, Command { leg, stay: false, next: None })));
        let least = steps.iter().copied().reduce(f64::min)?;
        if after.is_none() {
            return Some(least);
        }
        // What the second goal adds, if the first is met wherever suits both.
        let hops =
            self.hops(&first.discs, &self.target(goal, first.discs[0].centre), &[0.0; MAX_DISCS]);
        let both = steps.iter().zip(hops).map(|(steps, hop)| steps + hop).reduce(f64::min)?;
        both.is_finite().then_some(both - least)
    }

    /// A cost is the steps that the critic expects, and the robot seldom takes a tenth more.
    fn pace(&self) -> Option<f64> {
        Some(1.15)
    }
}

impl Policy for HighLevelPolicy {
    fn reset(&mut self) {
        self.estimate.reset();
        (self.choice, self.stalled) = (None, 0);
        self.barred.clear();
    }

    fn observe(&mut self, observation: &[f64]) {
        self.estimate.update(observation);
    }

    fn act(&mut self, subgoal: &Subgoal) -> Vec<f64> {
        let StateEstimate { robot, placed, .. } = self.estimate;
        let old = self.choice.take().filter(|old| old.subgoal.goal == subgoal.goal);
        let short_of =
            old.as_ref().map(|old| old.disc).filter(|disc| disc.gap(robot.position) > 0.0);
        self.stalled =
            if short_of.is_some() && robot.velocity.length() < 0.15 { self.stalled + 1 } else { 0 };
        self.barred.extend(short_of.filter(|_| self.stalled == STALLED).map(|disc| disc.centre));
        let is_settled =
            self.stalled == 0 && subgoal.mode != Mode::Reach && self.estimate.is_complete();
        let choice = match old {
            Some(old)
                if old.subgoal == *subgoal
                    && old.placed == placed
                    && (is_settled || old.age < CHOOSE_EVERY) =>
            {
                Choice { age: old.age.saturating_add(1), ..old }
            }
            old => {
                let (disc, next) = self.choose(subgoal, old.as_ref());
                Choice { subgoal: subgoal.clone(), disc, next, placed, age: 1 }
            }
        };
        let hazards = self.hazards(&subgoal.goal);
        let beyond = subgoal.ahead.first().map(|goal| self.hazards(goal)).unwrap_or_default();
        let command = Command {
            leg: Leg { disc: choice.disc, hazards: &hazards },
            stay: subgoal.stay || subgoal.mode != Mode::Reach,
            next: choice.next.map(|disc| Leg { disc, hazards: &beyond }),
        };
        self.choice = Some(choice);
        let mut features = Vec::with_capacity(FEATURES);
        let view = command.observe(&robot, &mut features);
        view.action(&self.actor.run(&features)).to_vec()
    }
}
