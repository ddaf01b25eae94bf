//! Gives the runtime a `World` and a `Policy` of one's own: a lift that serves three floors.

use anyhow::{Result, ensure};
use ltlc_compiler::alphabet::{Cube, Letter};
use ltlc_compiler::formula::LabelId;
use ltlc_compiler::plan::{Costs, Goal, Plan};
use ltlc_compiler::resolve::{Options, Program};
use ltlc_compiler::world::{Point, World as WorldFile};
use ltlc_runtime::episode::{Rig, Trial, run_all};
use ltlc_runtime::{EpisodeRng, Policy, World};
use ltlc_supervisor::{Limits, Subgoal, Summary, Supervisor};
use rand::RngExt;

const WORLD: &str =
    "labels = ['cellar', 'lobby', 'roof']\nexclusive = [['cellar', 'lobby', 'roof']]";
/// The height of each label's floor.
const FLOORS: [f64; 3] = [-4.0, 0.0, 30.0];

struct Shaft {
    height: [f64; 1],
}

impl World for Shaft {
    fn reset(&mut self, rng: &mut EpisodeRng) -> Result<()> {
        self.height = [rng.random_range(-4.0..30.0)];
        Ok(())
    }

    fn action_size(&self) -> usize {
        1
    }

    fn step(&mut self, action: &[f64]) {
        self.height[0] += 0.2 * action[0];
    }

    fn observation(&self) -> &[f64] {
        &self.height
    }

    fn letter(&self) -> Letter {
        let is_here = |&floor: &usize| (FLOORS[floor] - self.height[0]).abs() < 0.3;
        (0..FLOORS.len()).filter(is_here).map(LabelId::new).collect()
    }

    fn position(&self) -> Point {
        [0.0, self.height[0]]
    }

    fn regions(&self) -> Vec<ltlc_compiler::world::Region> {
        Vec::new()
    }
}

struct Winch {
    height: f64,
}

impl Winch {
    /// The height that `cube` asks for; where we are, if it asks for no floor.
    fn height_of(&self, cube: &Cube) -> f64 {
        let floor = cube.literals().iter().find(|literal| literal.holds);
        floor.map_or(self.height, |literal| FLOORS[literal.label.index()])
    }
}

impl Costs for Winch {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        let (from, to) =
            (after.map_or(self.height, |cube| self.height_of(cube)), self.height_of(&goal.reach));
        // A lift cannot go round a floor.
        let is_on_the_way =
            |cube: &Cube| (self.height_of(cube) - from) * (self.height_of(cube) - to) < 0.0;
        (!goal.avoid.iter().any(is_on_the_way)).then_some((to - from).abs())
    }
}

impl Policy for Winch {
    fn observe(&mut self, observation: &[f64]) {
        self.height = observation[0];
    }

    fn act(&mut self, subgoal: &Subgoal) -> Vec<f64> {
        vec![(self.height_of(&subgoal.goal.reach) - self.height).clamp(-1.0, 1.0)]
    }
}

fn main() -> Result<()> {
    let world = Some(WorldFile::parse("lift", WORLD)?);
    let program = Program::from_text(
        "F cellar & F roof & F G lobby",
        Options { world, ..Options::default() },
    );
    ensure!(!program.has_errors(), "{:?}", program.diagnostics);
    let plan = Plan::from(&program);
    let supervisor = Supervisor::new(&plan, &plan.tasks[0])?;
    let trial = Trial { plan: &plan, supervisor, limits: Limits::default(), seed: 0 };

    let rig =
        Rig { world: Box::new(Shaft { height: [0.0] }), policy: Box::new(Winch { height: 0.0 }) };
    let started = std::time::Instant::now();
    let summary =
        Summary::new("lift", &run_all(&trial, 0..100, &mut [rig], || ())?, started.elapsed());
    println!("{summary}");
    ensure!(summary.success() == 1.0, "the lift should never fail");
    Ok(())
}
