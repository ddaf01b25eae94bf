//! A strategy in words, found by watching the scheduler steer a robot that obeys at once: first
//! with calm inputs, and then with each of them disturbed in turn.

use indexmap::IndexSet;
use ltlc_logic::alphabet::{Cube, Letter, Literal, any_of};
use ltlc_logic::budget::{Budget, OverBudget};
use ltlc_logic::formula::{FormulaId, LabelId, Node};
use ltlc_plan::{Costs, Goal, Mode, Subgoal};

use crate::game::Game;
use crate::mission::Mission;
use crate::scheduler::Scheduler;
use crate::symbolic::Symbolic;

/// The most subgoals of one story that are watched, and that are told.
const MAX_WATCHED: usize = 400;
const MAX_TOLD: usize = 32;
/// The most inputs whose effect is told.
const MAX_REACTIONS: usize = 16;
/// How many subgoals of its usual work a robot may take up before it reacts.
const MAX_DELAY: usize = 8;

impl Mission {
    /// What a robot that starts with the labels of `start` is told to do, as phrases such as
    /// "repeat: reach a, reach b", "always avoid c" and "on low: reach dock, wait there for full".
    pub fn strategy_in_words(
        &self,
        start: &Letter,
        costs: &mut dyn Costs,
        budget: &Budget,
    ) -> Result<Vec<String>, OverBudget> {
        let (calm, events) = self.calm_and_events();
        let scheduler = Scheduler::new(Game::new(self, budget.clone())?, start)?;
        let mut robot = Robot { scheduler, labels: start.clone(), place: None };
        let mut watcher = Watcher { mission: self, costs, calm, always: None };
        watcher.step(&mut robot, &Cube::default())?;
        let first = robot.subgoal().forbidden.clone();
        let usual = watcher.watch(&mut robot, &Cube::default(), None)?;
        let shunned = watcher.always.clone().unwrap_or_default();
        let is_timed = robot.wind_on();
        watcher.step(&mut robot, &Cube::default())?;
        let expired = without(&first, &robot.subgoal().forbidden);
        watcher.step_outside(&mut robot)?;

        let (mut reactions, mut told) = (Vec::new(), Letter::new());
        let mut events = events.into_iter().peekable();
        while let Some(event) = events.next_if(|_| reactions.len() < MAX_REACTIONS) {
            let inputs = || event.literals().iter().map(|literal| literal.label);
            if !inputs().any(|input| told.contains(input)) {
                let phrases = watcher.reaction(&robot, &event, &usual)?;
                inputs().filter(|_| !phrases.is_empty()).for_each(|input| _ = told.insert(input));
                reactions.extend(phrases);
            }
        }

        let idle = (!reactions.is_empty()).then(|| "wait until there is work".to_owned());
        let mut phrases = Vec::from_iter(self.story(&usual, &shunned).or(idle));
        let always = watcher.always.unwrap_or_default();
        let at_first = if is_timed { expired } else { Vec::new() };
        let otherwise = without(&without(&shunned, &always), &at_first);
        for (when, cubes) in
            [("always", always), ("at first", at_first), ("while the inputs are calm,", otherwise)]
        {
            phrases.extend(self.places(&cubes).map(|places| format!("{when} avoid {places}")));
        }
        phrases.extend(reactions);
        let untold = events.filter(|event| event.literals().len() == 1).count();
        phrases.extend((untold > 0).then(|| format!("and so on for {untold} more inputs")));
        Ok(if phrases.is_empty() { vec!["nothing to do".into()] } else { phrases })
    }

    /// The inputs that set off no rule and grant nothing that a rule waits for; and the changes to
    /// them that may set one off, each input alone and then those of one rule together.
    fn calm_and_events(&self) -> (Letter, Vec<Cube>) {
        let (mut triggers, mut awaited, mut joint) = (IndexSet::new(), Vec::new(), Vec::new());
        for rule in &self.rules {
            let (mut own, mut seen) = (Vec::new(), IndexSet::from([(rule.formula, false)]));
            let mut next = 0;
            while let Some(&(part, is_awaited)) = seen.get_index(next) {
                next += 1;
                let node = self.formulas.node(part);
                if let Some(label) = node.label().filter(|&label| self.is_input(label)) {
                    let unhelpful = Literal { label, holds: matches!(node, Node::NotLabel(_)) };
                    if is_awaited { awaited.push(unhelpful) } else { own.push(unhelpful) }
                }
                let awaits = |operand: FormulaId| match *node {
                    Node::Eventually(_) | Node::Within(..) => true,
                    Node::Until(_, goal) | Node::StrongRelease(goal, _) => operand == goal,
                    _ => false,
                };
                seen.extend(node.operands().map(|it| (it, is_awaited || awaits(it))));
            }
            triggers.extend(own.iter().copied());
            joint.extend((own.len() > 1).then(|| Cube::from(own)));
        }
        let at_rest = triggers.iter().map(|it| Literal { holds: !it.holds, ..*it });
        let mut calm = Letter::new();
        for literal in awaited.iter().copied().chain(at_rest.rev()) {
            self.set(&mut calm, literal);
        }
        let named = triggers.iter().chain(&awaited).map(|it| it.label).collect::<IndexSet<_>>();
        // What is only waited for may end a rule, as `fire` does `patrol(a, b) | F fire`.
        let single = named.into_iter().map(|label| Literal { label, holds: !calm.contains(label) });
        let events = single.map(|literal| Cube::from_iter([literal])).chain(joint).collect();
        (calm, events)
    }

    fn is_input(&self, label: LabelId) -> bool {
        self.inputs.binary_search(&label).is_ok()
    }

    /// Makes a literal true of a letter, with what the label rules then ask of the other labels.
    fn set(&self, letter: &mut Letter, Literal { label, holds }: Literal) {
        let rules = &self.label_rules;
        let mut wanted = Letter::from_iter(holds.then_some(label));
        rules.fill_in(&mut wanted);
        let can_stay = |other: &LabelId| {
            let mut both = wanted.clone();
            both.insert(*other);
            rules.fill_in(&mut both);
            let is_single =
                |group: &Vec<_>| group.iter().filter(|&&it| both.contains(it)).count() < 2;
            both.contains(label) == holds
                && rules.exclusive.iter().chain(&rules.one_of).all(is_single)
        };
        *letter = letter.labels().filter(can_stay).chain(wanted.labels()).collect();
    }

    /// Subgoals as a phrase, unless there are none. What is `unsaid` is avoided anyway.
    fn story(&self, story: &Story, unsaid: &[Cube]) -> Option<String> {
        let (once, cycle) = story.subgoals.split_at(story.cycle_start);
        let told = if cycle.iter().any(|subgoal| subgoal.mode == Mode::Reach) {
            let [once, lap] =
                [(once, ", then "), (cycle, ", ")].map(|(it, joint)| self.list(it, joint, unsaid));
            format!("{once}{}repeat: {lap}", if once.is_empty() { "" } else { ", then " })
        } else {
            self.list(&story.subgoals, ", then ", unsaid)
        };
        (!told.is_empty()).then_some(told)
    }

    fn list(&self, subgoals: &[Subgoal], joint: &str, unsaid: &[Cube]) -> String {
        let (mut text, mut last) = (String::new(), None::<&Subgoal>);
        let known: Letter = unsaid.iter().flat_map(named).collect();
        for subgoal in subgoals.iter().take(MAX_TOLD) {
            let reach = &subgoal.goal.reach;
            let is_there = last.is_some_and(|last| last.goal.reach == *reach);
            let cube = any_of(&self.formulas, std::slice::from_ref(reach));
            let place = match subgoal.goal.names_no_place() {
                true => String::new(),
                false if is_there => " there".into(),
                false => format!(" in {cube}"),
            };
            let phrase = match subgoal.mode {
                Mode::Reach if is_there && last.is_some_and(|it| it.mode == Mode::Reach) => {
                    continue;
                }
                Mode::Reach => {
                    let mut avoided = subgoal.forbidden.clone();
                    avoided.retain(|cube| !named(cube).all(|label| known.contains(label)));
                    let avoiding = self.places(&avoided).map(|it| format!(" avoiding {it}"));
                    format!("reach {cube}{}", avoiding.unwrap_or_default())
                }
                Mode::Wait if is_awaiting(subgoal) => {
                    format!("wait{place} for {}", any_of(&self.formulas, &subgoal.until))
                }
                Mode::Stuck => "get stuck".into(),
                _ if place.is_empty() || is_there && last.is_some_and(is_holding) => continue,
                _ => format!("stay{place}"),
            };
            let joint = if is_there && subgoal.mode != Mode::Reach { ", " } else { joint };
            text.extend([if text.is_empty() { "" } else { joint }, &phrase]);
            last = Some(subgoal);
        }
        if let Some(more @ 1..) = subgoals.len().checked_sub(MAX_TOLD) {
            text += &format!("{joint}{more} more");
        }
        text
    }

    /// Those of some cubes that name a place, unless none does.
    fn places(&self, cubes: &[Cube]) -> Option<String> {
        let places: Vec<_> =
            cubes.iter().filter(|it| named(it).next().is_some()).cloned().collect();
        (!places.is_empty()).then(|| any_of(&self.formulas, &places))
    }
}

/// The labels that a cube needs to hold.
fn named(cube: &Cube) -> impl Iterator<Item = LabelId> {
    cube.literals().iter().filter(|literal| literal.holds).map(|literal| literal.label)
}

fn without(cubes: &[Cube], others: &[Cube]) -> Vec<Cube> {
    cubes.iter().filter(|cube| !others.contains(cube)).cloned().collect()
}

/// Whether the robot waits for something that a rule needs, and not merely for work.
fn is_awaiting(subgoal: &Subgoal) -> bool {
    subgoal.mode == Mode::Wait && !subgoal.serves.is_empty() && !subgoal.until.is_empty()
}

fn is_holding(subgoal: &Subgoal) -> bool {
    subgoal.mode != Mode::Reach && !is_awaiting(subgoal)
}

/// The subgoals of a run.
struct Story {
    subgoals: Vec<Subgoal>,
    /// From here on they repeat for ever.
    cycle_start: usize,
}

impl Story {
    /// The same story with its cycle begun as early as can be.
    fn rolled_back(mut self) -> Story {
        let words = |it: &Subgoal| (it.mode, it.goal.reach.clone(), it.forbidden.clone());
        while let Some(before) = self.cycle_start.checked_sub(1)
            && self.subgoals.last().map(words) == Some(words(&self.subgoals[before]))
        {
            self.subgoals.pop();
            self.cycle_start = before;
        }
        self
    }

    /// Whether a subgoal would be nothing new in this story.
    fn has_the_like_of(&self, subgoal: &Subgoal) -> bool {
        let is_served = |rule| self.subgoals.iter().any(|known| known.serves.contains(rule));
        let is_known = |known: &Subgoal| known.goal.reach == subgoal.goal.reach;
        subgoal.serves.iter().all(is_served)
            && (subgoal.goal.names_no_place() || self.subgoals.iter().any(is_known))
    }
}

#[derive(Clone)]
struct Robot {
    scheduler: Scheduler,
    /// Its own labels.
    labels: Letter,
    /// The goal that it reached last.
    place: Option<Cube>,
}

impl Robot {
    fn subgoal(&self) -> &Subgoal {
        self.scheduler.subgoal()
    }

    fn may_have(&self, labels: &Letter) -> bool {
        !self.subgoal().forbidden.iter().any(|cube| cube.contains(labels))
    }

    /// Makes the next step the last of every bound that has to be sat out, and says if there is any.
    fn wind_on(&mut self) -> bool {
        let clocks = self.scheduler.position.clocks.iter_mut();
        clocks.filter(|clock| !clock.is_deadline).map(|clock| clock.left = 1).count() > 0
    }
}

/// Costs that are counted from the goal that a robot has reached.
struct Onward<'a>(&'a mut dyn Costs, Option<&'a Cube>);

impl Costs for Onward<'_> {
    fn cost(&mut self, after: Option<&Cube>, goal: &Goal) -> Option<f64> {
        self.0.cost(after.or(self.1), goal)
    }
}

struct Watcher<'a> {
    mission: &'a Mission,
    costs: &'a mut dyn Costs,
    calm: Letter,
    /// What has been forbidden at every step so far.
    always: Option<Vec<Cube>>,
}

impl Watcher<'_> {
    /// Takes a step with calm inputs but for `event`, or else with the nearest that the assumptions
    /// allow. Says whether there are such.
    fn step(&mut self, robot: &mut Robot, event: &Cube) -> Result<bool, OverBudget> {
        let (mission, arena) = (self.mission, robot.scheduler.game.arena.clone());
        let mut wanted = self.calm.clone();
        event.literals().iter().for_each(|&literal| mission.set(&mut wanted, literal));
        let changed = |&label: &LabelId| {
            let mut letter = wanted.clone();
            mission.set(&mut letter, Literal { label, holds: !wanted.contains(label) });
            letter
        };
        let is_allowed = |letter: &Letter| {
            let mut values = robot.scheduler.position.values.clone();
            arena.variables.write(letter, &mut values);
            event.contains(letter) && arena.diagrams.holds(arena.legal, &values)
        };
        let near = std::iter::once(wanted.clone()).chain(mission.inputs.iter().map(changed));
        let mut letters = near.map(|inputs| robot.labels.labels().chain(inputs.labels()).collect());
        let Some(letter) = letters.find(is_allowed) else { return Ok(false) };
        robot.scheduler.observe(&letter, &mut Onward(self.costs, robot.place.as_ref()))?;
        let forbidden = &robot.subgoal().forbidden;
        self.always.get_or_insert_with(|| forbidden.clone()).retain(|it| forbidden.contains(it));
        Ok(true)
    }

    /// Puts the robot on open floor, where it may be, so that a rule has somewhere to send it.
    fn step_outside(&mut self, robot: &mut Robot) -> Result<(), OverBudget> {
        let floor = Letter::new();
        let own = |group: &Vec<LabelId>| !group.iter().any(|&it| self.mission.is_input(it));
        let has_floor = !self.mission.label_rules.one_of.iter().any(own);
        if has_floor && !robot.labels.is_empty() && robot.may_have(&floor) {
            robot.labels = floor;
            self.step(robot, &Cube::default())?;
        }
        Ok(())
    }

    /// Gives the robot the labels of its goal. As a real one does, it comes to a place before it
    /// picks anything up or puts it down there.
    fn go(&mut self, robot: &mut Robot, event: &Cube) -> Result<(), OverBudget> {
        let mission = self.mission;
        let own = |it: &Letter| it.labels().filter(|&label| !mission.is_input(label)).collect();
        let (goal, arrival): (_, Letter) =
            (robot.subgoal().goal.clone(), own(robot.scheduler.arrival()));
        let partway = |label| {
            let mut labels = robot.labels.clone();
            mission.set(&mut labels, Literal { label, holds: true });
            labels
        };
        let mut ways = named(&goal.reach).filter(|&it| !robot.labels.contains(it)).map(partway);
        let way = ways.find(|way| !goal.reach.contains(way) && !goal.forbids(way));
        robot.place = Some(goal.reach.clone());
        if let Some(labels) = way.filter(|_| !robot.subgoal().is_urgent) {
            robot.labels = labels;
            self.step(robot, event)?;
            if robot.subgoal().goal.reach == goal.reach {
                robot.labels = own(robot.scheduler.arrival());
            }
        } else {
            robot.labels = arrival;
        }
        Ok(())
    }

    /// Lets the robot obey while `event` lasts, until it has nothing left to do or repeats itself;
    /// or, if its `usual` work is known, until it is back at that.
    fn watch(
        &mut self,
        robot: &mut Robot,
        event: &Cube,
        usual: Option<&Story>,
    ) -> Result<Story, OverBudget> {
        let (mut subgoals, mut seen, mut delay) = (Vec::new(), IndexSet::new(), 0);
        while subgoals.len() < MAX_WATCHED && delay < MAX_DELAY {
            let subgoal = robot.subgoal().clone();
            let is_usual = usual.is_some_and(|usual| usual.has_the_like_of(&subgoal));
            if is_usual {
                delay += 1;
            } else {
                let situation =
                    (robot.scheduler.position.values.clone(), subgoal.goal.reach.clone());
                let (index, is_new) = seen.insert_full(situation);
                if !is_new {
                    return Ok(Story { cycle_start: index, subgoals }.rolled_back());
                }
                subgoals.push(subgoal.clone());
            }
            let mut inputs = event.clone();
            if subgoal.mode == Mode::Reach {
                self.go(robot, event)?;
            } else if is_awaiting(&subgoal) {
                let lasts =
                    |it: &Literal| !event.literals().contains(&Literal { holds: !it.holds, ..*it });
                let Some(grant) = subgoal.until.iter().find(|it| it.literals().iter().all(lasts))
                else {
                    break;
                };
                inputs = grant.literals().iter().chain(event.literals()).copied().collect();
            } else if !subgoal.serves.is_empty() {
                robot.wind_on();
            }
            if !self.step(robot, &inputs)? {
                break;
            }
        }
        Ok(Story { cycle_start: subgoals.len(), subgoals })
    }

    /// What `event` sets off if it lasts for one step, or else while it lasts; and what it forbids.
    fn reaction(
        &mut self,
        before: &Robot,
        event: &Cube,
        usual: &Story,
    ) -> Result<Vec<String>, OverBudget> {
        let (mission, calm) = (self.mission, Cube::default());
        let (mut during, known) = (before.clone(), &before.subgoal().forbidden);
        if !self.step(&mut during, event)? {
            return Ok(Vec::new());
        }
        let mut after = during.clone();
        if !after.may_have(&after.labels) {
            after.labels = Letter::new();
        }
        let forbidden = without(&during.subgoal().forbidden, known);
        let (mut lasting, mut once) = (Vec::new(), None);
        if self.step(&mut after, &calm)? {
            lasting = without(&after.subgoal().forbidden, known);
            let unsaid = if after.subgoal().mode == Mode::Reach { known } else { &lasting };
            let unsaid = unsaid.clone();
            once = mission.story(&self.watch(&mut after, &calm, Some(usual))?, &unsaid);
        }
        let mut meanwhile = None;
        if once.is_none() {
            let unsaid = during.subgoal().forbidden.clone();
            meanwhile = mission.story(&self.watch(&mut during, event, Some(usual))?, &unsaid);
        }
        let avoid = |cubes: &[Cube]| mission.places(cubes).map(|places| format!("avoid {places}"));
        let on = once.or_else(|| avoid(&lasting));
        let passing = avoid(&without(&forbidden, &lasting));
        let meanwhile = meanwhile.into_iter().chain(passing).reduce(|a, b| format!("{a}, and {b}"));
        let event = any_of(&mission.formulas, std::slice::from_ref(event));
        let told = [("on", on), ("while", meanwhile)].into_iter();
        Ok(told.filter_map(|(when, what)| Some(format!("{when} {event}: {}", what?))).collect())
    }
}
