//! The method of GCRL-LTL (Qiu, Mao and Zhu 2023) as published, to compare against.
//!
//! Four *skills* move the robot along ±x and ±y. A *picker*, trained to reach one colour, chooses
//! among them. It has never heard of hazards: they are avoided by a rule on its values.

mod picker;
mod skills;
mod values;

use anyhow::Result;
use ltlc_compiler::alphabet::Cube;
use ltlc_compiler::plan::{Costs, Goal};
use ltlc_sim::Network;
use ltlc_sim::Policy;
use ltlc_sim::file::PolicyFile;
use ltlc_sim::training::Curriculum;
use ltlc_supervisor::Subgoal;

use super::body::Motion;
use super::lidar::{Scan, proprioception, read_scan};
use crate::zones::file::Zones;
use picker::{FEATURES, SKILLS, features, ranked};
use skills::Skills;

/// Trains the skills, the picker with its V, and then Q and W.
pub fn train(curriculum: &mut Curriculum, worlds: &[Zones]) -> Result<()> {
    skills::train(curriculum)?;
    picker::train(curriculum, worlds)?;
    values::train(curriculum, worlds)
}

/// The colours that `cube` needs to hold, or not to.
fn colours(cube: &Cube, holding: bool) -> Vec<usize> {
    let literals = cube.literals().iter().filter(|literal| literal.holds == holding);
    literals.map(|literal| literal.label.index()).collect()
}

/// Steers the point robot by the published rule.
pub struct RulePolicy {
    world: Zones,
    /// A hazard whose value is at least this is near enough to turn away from.
    sigma: f32,
    skills: Skills,
    v: Network,
    q: Network,
    w: Network,
    robot: Motion,
    scans: Vec<Scan>,
}

impl RulePolicy {
    /// The skills and values in `file`, for the sensors of `world`, with the threshold `sigma`.
    pub fn new(file: &PolicyFile, world: &Zones, sigma: f64) -> Result<RulePolicy> {
        Ok(RulePolicy {
            world: world.clone(),
            sigma: sigma as f32,
            skills: Skills::load(file)?,
            v: Network::load(file, picker::V, FEATURES, 1)?,
            q: Network::load(file, values::Q, FEATURES, SKILLS)?,
            w: Network::load(file, values::W, 2 * FEATURES, 1)?,
            robot: Motion::default(),
            scans: Vec::new(),
        })
    }

    fn features(&self, colour: usize) -> Vec<f32> {
        features(&self.world, &self.robot, &self.scans[colour])
    }

    /// The outputs of `network` for being in all of `colours` at once: the least for any of them.
    fn least(&self, network: &Network, colours: &[usize]) -> Option<Vec<f32>> {
        let each = colours.iter().map(|&colour| network.run(&self.features(colour)));
        each.reduce(|a, b| a.iter().zip(b).map(|(a, b)| a.min(b)).collect())
    }
}

impl Costs for RulePolicy {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        let first = after.and_then(|after| colours(after, true).first().copied());
        let value = |colour: usize| match first {
            Some(first) if first == colour => 1.0,
            Some(first) => self.w.run(&[self.features(first), self.features(colour)].concat())[0],
            None => self.v.run(&self.features(colour))[0],
        };
        let value = colours(&goal.reach, true).into_iter().map(value).fold(1.0, f32::min);
        Some(-f64::from(value.max(1e-3)).ln())
    }
}

impl Policy for RulePolicy {
    fn observe(&mut self, observation: &[f64]) {
        self.robot = proprioception(&self.world, observation);
        let scan = |colour| read_scan(&self.world, observation, colour);
        self.scans = (0..self.world.colours.len()).map(scan).collect();
    }

    fn act(&mut self, Subgoal { goal, .. }: &Subgoal) -> Vec<f64> {
        let toward_goal = self.least(&self.q, &colours(&goal.reach, true)).map(|q| ranked(&q));
        let unwanted = colours(&goal.reach, false).into_iter().map(|colour| vec![colour]);
        let hazards = goal.avoid.iter().map(|cube| colours(cube, true)).chain(unwanted);
        let valued = hazards.filter_map(|hazard| Some((self.least(&self.v, &hazard)?[0], hazard)));
        let danger = valued.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(v, _)| *v >= self.sigma);

        let chosen = match danger.and_then(|(_, hazard)| self.least(&self.q, &hazard)) {
            None => [toward_goal.map(|skills| skills[0]), None],
            Some(q) => {
                let [dangerous, .., evasive] = ranked(&q);
                let safe =
                    toward_goal.and_then(|skills| skills.into_iter().find(|&s| s != dangerous));
                [Some(evasive), safe]
            }
        };
        let actions = chosen.into_iter().flatten().map(|skill| self.skills.act(&self.robot, skill));
        let sum = actions.fold([0.0; 2], |sum, action| [sum[0] + action[0], sum[1] + action[1]]);
        sum.map(|command| command.clamp(-1.0, 1.0)).to_vec()
    }
}
