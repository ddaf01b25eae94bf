//! The supervisor, driven by robots that only produce labels.

mod deadlines;
mod inputs;
mod laps;
mod missions;
mod obedience;
mod replies;
mod routes;
mod scores;
mod verdicts;

use ltlc_compiler::alphabet::{Cube, Letter};
use ltlc_compiler::plan::{Costs, Goal, Plan, UniformCosts};
use ltlc_compiler::resolve::{Options, Program};
use ltlc_supervisor::{Ending, Episode, Limits, Mode, Session, Supervisor, Verdict};

fn plan(source: &str) -> Plan {
    let program = Program::from_text(source, Options::default());
    assert!(!program.has_errors(), "{source}: {:?}", program.diagnostics);
    Plan::from(&program)
}

/// The first spec of a source, fed with labels by name.
struct Run<C = UniformCosts> {
    plan: Plan,
    supervisor: Supervisor,
    costs: C,
}

impl Run {
    fn new(source: &str) -> Run {
        Run::with_costs(source, |_| UniformCosts)
    }
}

impl<C: Costs> Run<C> {
    fn with_costs(source: &str, costs: impl FnOnce(&Plan) -> C) -> Run<C> {
        let plan = plan(source);
        Run {
            supervisor: Supervisor::new(&plan, &plan.tasks[0]).unwrap(),
            costs: costs(&plan),
            plan,
        }
    }

    fn letter(&self, step: &str) -> Letter {
        let names = step.split('+').filter(|name| *name != "-");
        let mut letter = names.map(|name| self.plan.formulas.find_label(name).unwrap()).collect();
        self.plan.rules.fill_in(&mut letter);
        letter
    }

    /// The episode in which `cycle` follows `prefix` for ever. `a*3` is `a a a`. A step that ends in
    /// `.` terminates the environment, and one that ends in `!` is off its edge.
    fn episode(mut self, limits: Limits, prefix: &str, cycle: &str) -> Episode {
        let mut session = Session::new(self.supervisor.clone(), Some(limits));
        let words = prefix.split_whitespace().chain(cycle.split_whitespace().cycle());
        let mut steps = words.flat_map(|word| {
            let (step, count) = word.split_once('*').unwrap_or((word, "1"));
            std::iter::repeat_n(step, count.parse().unwrap())
        });
        let episode = steps.find_map(|step| {
            let letter = self.letter(step.trim_end_matches(['.', '!']));
            let ending = step.ends_with('.').then_some(Ending::Terminated);
            let ending = ending.or(step.ends_with('!').then_some(Ending::Edge));
            session.step(&letter, ending, Some(&mut self.costs)).unwrap();
            session.episode().cloned()
        });
        episode.unwrap()
    }

    /// Takes steps written as `a b+c -`: a word a step, and `-` for one with no label.
    fn feed(&mut self, steps: &str) -> Verdict {
        for step in steps.split_whitespace() {
            self.supervisor.observe(&self.letter(step), &mut self.costs).unwrap();
        }
        self.supervisor.verdict()
    }

    /// The reply after `steps`, as programs are given it.
    fn reply(&mut self, steps: &str) -> serde_json::Value {
        self.feed(steps);
        serde_json::to_value(self.supervisor.named_subgoal()).unwrap()
    }

    /// The subgoal after `steps`, in words.
    fn after(&mut self, steps: &str) -> String {
        self.feed(steps);
        let (subgoal, formulas) = (self.supervisor.subgoal(), &self.plan.formulas);
        let until = subgoal.until.iter().map(|cube: &Cube| {
            Goal { reach: cube.clone(), avoid: Vec::new() }.words(" until", formulas)
        });
        match subgoal.mode {
            Mode::Done | Mode::Stuck => format!("{:?}", subgoal.mode),
            mode => subgoal.goal.words(&format!("{mode:?}"), formulas) + &until.collect::<String>(),
        }
    }
}
