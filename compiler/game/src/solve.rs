//! Solves the game: where the robot can win, and how near each position is to each objective.
//!
//! The robot wins a run if it breaks no rule, and meets every objective or the inputs break an
//! assumption. The fixpoints follow the Zielonka tree of that condition (Hausmann, Lehaut and
//! Piterman, "Symbolic solution of Emerson-Lei games for reactive synthesis", 2024). With only
//! `G F` on both sides they are those of GR(1) (Bloem, Jobstmann, Piterman, Pnueli and Sa'ar 2012).
//!
//! A robot takes time. It can be asked to keep or drop labels at the next step, so a region must
//! leave it such a move; any other move is only made in the end, if it is asked for again and again.

use ltlc_logic::alphabet::diagram::Diagram;
use ltlc_logic::budget::{OverBudget, recurse};

use crate::arena::{Arena, Condition};
use crate::symbolic::Symbolic;

/// The work that one node of the tree counts for: about the bytes that its solution takes.
const NODE_WORK: usize = 400;

/// What a solution is for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Terms {
    /// The rules that must never be broken.
    pub kept: Vec<bool>,
    /// The rules whose objectives must stay within reach.
    pub required: Vec<bool>,
    pub outlook: Outlook,
}

/// What is expected of the inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Outlook {
    /// Nothing but the assumptions. Only the required objectives count.
    Certain,
    /// The same as far as safety goes; but what an objective waits for may come.
    Hopeful,
    /// The same, and the objectives that are not required get layers too.
    Opportunistic,
}

/// Positions that the robot can keep to, and from which it can meet each of some objectives.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    pub positions: Diagram,
    /// The moves that keep to it, or that make progress for the layer that it is in.
    pub moves: Diagram,
    pub attractors: Vec<Attractor>,
}

/// The way to one objective.
#[derive(Clone, Debug)]
pub(crate) struct Attractor {
    pub objective: usize,
    /// The steps that meet it.
    pub arrival: Diagram,
    /// From the nearest positions to the farthest.
    pub layers: Vec<Layer>,
}

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    /// Its positions, with those of the layers before it.
    pub positions: Diagram,
    /// The steps that lead to an earlier layer, or meet the objective.
    pub progress: Diagram,
    /// Those, and the steps that stay in this layer.
    pub no_setback: Diagram,
    pub tactic: Tactic,
}

/// What the robot does in a layer.
#[derive(Clone, Debug)]
pub(crate) enum Tactic {
    /// It heads for one of these moves, which all make progress.
    Advance(Diagram),
    /// It keeps to a region in which an assumption is not fulfilled, so that in the end the inputs
    /// have to let it make progress.
    Wait(Region),
    /// It keeps to these moves, and the inputs may let it make progress.
    Hope(Diagram),
    /// It keeps to a region in which the objective's request never comes, as in a dock under
    /// `F G dock`, and serves the other objectives there.
    Settle(Region),
}

/// A node of the Zielonka tree: the conditions whose requests can still come.
#[derive(Clone)]
struct Node {
    /// The objectives, each with its number.
    objectives: Vec<(usize, Condition)>,
    fairness: Vec<Condition>,
    /// The objective whose grant does not come, and the assumption whose grant does not.
    unmet: Option<usize>,
    unfulfilled: Option<usize>,
}

/// What the nodes above one have settled.
#[derive(Clone, Copy)]
struct Context {
    positions: Diagram,
    moves: Diagram,
    /// The steps that make progress for one of them.
    exit: Diagram,
}

struct Solver<'a> {
    arena: &'a mut Arena,
    is_hopeful: bool,
}

impl Arena {
    /// The largest region for these terms.
    pub fn solve(&mut self, terms: &Terms) -> Result<Region, OverBudget> {
        let safe = self.safe(&terms.kept);
        let safe = self.must_take(safe);
        let context = Context {
            positions: self.own_letters,
            moves: self.diagrams.and(safe, self.own_letters),
            exit: Diagram::FALSE,
        };
        let objectives = self.objectives_of(&terms.required);
        let root =
            Node { objectives, fairness: self.fairness.clone(), unmet: None, unfulfilled: None };
        let mut solver = Solver { arena: self, is_hopeful: terms.outlook != Outlook::Certain };
        let mut region = solver.region(&root, Diagram::FALSE, context, true)?;
        if terms.outlook == Outlook::Opportunistic {
            let others: Vec<_> = terms.required.iter().map(|is_required| !is_required).collect();
            for other in solver.arena.objectives_of(&others) {
                let node = Node {
                    objectives: [&root.objectives[..], &[other]].concat(),
                    unmet: Some(root.objectives.len()),
                    ..root.clone()
                };
                let within = Context {
                    positions: region.positions,
                    moves: region.moves,
                    exit: other.1.grant,
                };
                region.attractors.push(solver.attractor(&node, within)?);
            }
        }
        self.check()?;
        Ok(region)
    }

    /// The objectives of some rules. Those with no grant are one: each has to stop being requested.
    fn objectives_of(&mut self, rules: &[bool]) -> Vec<(usize, Condition)> {
        let all = self.objectives.iter().enumerate().filter(|(_, objective)| rules[objective.rule]);
        let (mut lasting, mut objectives): (Vec<_>, Vec<_>) = all
            .map(|(index, objective)| (index, objective.condition))
            .partition(|(_, it)| it.grant == Diagram::FALSE);
        lasting.sort_by_key(|&(index, _)| self.priorities[self.objectives[index].rule]);
        if let Some(&(index, condition)) = lasting.last() {
            let request = self.diagrams.any(lasting.iter().map(|(_, condition)| condition.request));
            objectives.push((index, Condition { request, ..condition }));
        }
        objectives
    }

    /// The positions from which some run satisfies these rules, whatever is assumed and however
    /// fast the robot has to be (Emerson and Lei 1986).
    pub fn satisfiable(&mut self, rules: &[bool]) -> Result<Diagram, OverBudget> {
        let own = self.components.iter().filter(|it| it.rule.is_some_and(|rule| rules[rule]));
        let safe = self
            .diagrams
            .all(own.map(|component| component.safe).chain([self.own_letters, self.possible]));
        let objectives: Vec<_> = self.objectives_of(rules).into_iter().map(|(_, it)| it).collect();
        self.viable(safe, &objectives)
    }

    /// The legal steps, less those after which the inputs could not keep their assumptions in the
    /// long run: under `G (p -> X p) & G F !p` they may never have `p`. Where they have no other
    /// step, they are still expected to take one.
    pub fn legal_for_good(&mut self) -> Result<Diagram, OverBudget> {
        let steps = self.diagrams.and(self.legal, self.own_letters);
        let viable = self.viable(steps, &self.fairness.clone())?;
        let onward = self.steps_into(viable);
        let good = self.diagrams.and(self.legal, onward);
        let has_choice = self.may_take(good);
        Ok(self.diagrams.ite(has_choice, good, self.legal))
    }

    /// The positions from which some run of `safe` steps meets every condition.
    fn viable(&mut self, safe: Diagram, conditions: &[Condition]) -> Result<Diagram, OverBudget> {
        let (mut recurrent, mut before) = (safe, Diagram::FALSE);
        while recurrent != before {
            before = recurrent;
            for &Condition { request, grant } in conditions {
                let granted = self.reaching(recurrent, grant)?;
                let onward = self.steps_into(granted);
                let answered = self.diagrams.any([!request, grant, onward]);
                recurrent = self.diagrams.and(recurrent, answered);
            }
            let going_on = self.sources(recurrent);
            let onward = self.steps_into(going_on);
            recurrent = self.diagrams.and(recurrent, onward);
            self.check()?;
        }
        self.reaching(safe, recurrent)
    }

    fn sources(&mut self, steps: Diagram) -> Diagram {
        let moves = self.may_take(steps);
        self.with_move(moves)
    }

    /// The positions from which some of `steps` lead to one that is also a `goal`.
    fn reaching(&mut self, steps: Diagram, goal: Diagram) -> Result<Diagram, OverBudget> {
        let mut positions = Diagram::FALSE;
        loop {
            let onward = self.steps_into(positions);
            let useful = self.diagrams.or(goal, onward);
            let useful = self.diagrams.and(steps, useful);
            let more = self.sources(useful);
            self.check()?;
            if std::mem::replace(&mut positions, more) == more {
                return Ok(positions);
            }
        }
    }
}

impl Solver<'_> {
    /// The greatest fixpoint of a winning node, in which no step is `shunned` but to exit.
    fn region(
        &mut self,
        node: &Node,
        shunned: Diagram,
        outer: Context,
        is_root: bool,
    ) -> Result<Region, OverBudget> {
        let children = self.losing_children(node);
        let mut positions = outer.positions;
        loop {
            let moves =
                self.shrink(&mut positions, shunned, outer, is_root || !children.is_empty())?;
            let (before, mut attractors) = (positions, Vec::new());
            for (child, marks) in &children {
                let exit = self.arena.diagrams.or(outer.exit, *marks);
                let attractor =
                    recurse(|| self.attractor(child, Context { positions, moves, exit }))?;
                positions = attractor.layers.last().map_or(Diagram::FALSE, |layer| layer.positions);
                attractors.push(attractor);
            }
            if positions == before {
                return Ok(Region { positions, moves, attractors });
            }
        }
    }

    /// Cuts `positions` down to those that the robot can keep to, and returns the moves that do. A
    /// robot that only waits drops a label in a hurry only if it has to in any case, as in a doorway
    /// that shuts. Otherwise it can do so before it waits.
    fn shrink(
        &mut self,
        positions: &mut Diagram,
        shunned: Diagram,
        outer: Context,
        may_drop: bool,
    ) -> Result<Diagram, OverBudget> {
        let arena = &mut *self.arena;
        loop {
            let inside = arena.steps_into(*positions);
            let staying = arena.diagrams.and(inside, !shunned);
            let steps = arena.diagrams.or(outer.exit, staying);
            let moves = arena.must_take(steps);
            let moves = arena.diagrams.and(outer.moves, moves);
            let prompt = arena.with_prompt_move(moves);
            let able =
                if may_drop { prompt } else { arena.diagrams.ite(outer.moves, moves, prompt) };
            arena.check()?;
            if arena.diagrams.implies(*positions, able) {
                return Ok(moves);
            }
            *positions = arena.diagrams.and(*positions, able);
        }
    }

    /// The greatest losing nodes under a winning one, each with the marks that it lacks.
    fn losing_children(&mut self, node: &Node) -> Vec<(Node, Diagram)> {
        let mut fairness = node.fairness.clone();
        let excused =
            node.unfulfilled.map_or(Diagram::FALSE, |index| fairness.remove(index).request);
        if excused == Diagram::TRUE {
            return Vec::new();
        }
        let child = |unmet| Node {
            objectives: node.objectives.clone(),
            fairness: fairness.clone(),
            unmet: Some(unmet),
            unfulfilled: None,
        };
        match node.unmet {
            Some(unmet) => vec![(child(unmet), excused)],
            None => node
                .objectives
                .iter()
                .enumerate()
                .map(|(index, (_, it))| (child(index), it.grant))
                .collect(),
        }
    }

    /// The least fixpoint of a losing node. Each round adds the first kind of layer that gains
    /// anything, so the order of the kinds is the robot's order of preference.
    fn attractor(&mut self, node: &Node, outer: Context) -> Result<Attractor, OverBudget> {
        let unmet = node.unmet.expect("a losing node has an unmet objective");
        let (objective, Condition { request, grant }) = node.objectives[unmet];
        // The tree can have very many nodes even where every diagram is at hand already.
        self.arena.diagrams.meter.spend(NODE_WORK)?;
        let mut settled = Node { unmet: None, ..node.clone() };
        settled.objectives.remove(unmet);
        // Under `G (fire -> F G muster)` the robot stays away from the muster point until it must.
        let at_leisure = if grant == Diagram::FALSE {
            let pressing = self.arena.must_take(request);
            !self.arena.with_move(pressing)
        } else {
            Diagram::FALSE
        };

        let mut attractor = Attractor { objective, arrival: outer.exit, layers: Vec::new() };
        let (mut reached, mut progress) = (Diagram::FALSE, outer.exit);
        while reached != outer.positions {
            let context = Context { exit: progress, ..outer };
            let Some((more, tactic)) =
                self.layer(node, &settled, request, reached, at_leisure, context)?
            else {
                break;
            };
            reached = self.arena.diagrams.or(reached, more);
            let inside = self.arena.steps_into(reached);
            let no_setback = self.arena.diagrams.or(outer.exit, inside);
            attractor.layers.push(Layer { positions: reached, progress, no_setback, tactic });
            progress = no_setback;
        }
        self.arena.check()?;
        Ok(attractor)
    }

    fn layer(
        &mut self,
        node: &Node,
        settled: &Node,
        request: Diagram,
        reached: Diagram,
        at_leisure: Diagram,
        context: Context,
    ) -> Result<Option<(Diagram, Tactic)>, OverBudget> {
        let gains =
            |solver: &mut Self, positions| !solver.arena.diagrams.implies(positions, reached);
        if request != Diagram::TRUE {
            let region = self.region(settled, request, context, false)?;
            if gains(self, region.positions) {
                return Ok(Some((region.positions, Tactic::Settle(region))));
            }
        }
        let moves = self.arena.must_take(context.exit);
        let moves = self.arena.diagrams.and(context.moves, moves);
        let able = self.arena.with_move(moves);
        let able = self.arena.diagrams.and(context.positions, able);
        let pressed = self.arena.diagrams.and(able, !at_leisure);
        if gains(self, pressed) {
            let steady = self.steady(pressed, context);
            let positions = if gains(self, steady) { steady } else { pressed };
            return Ok(Some((positions, Tactic::Advance(moves))));
        }
        for index in self.by_relevance(&node.fairness, context.exit) {
            let waiting = Node { unfulfilled: Some(index), ..node.clone() };
            let region = self.region(&waiting, node.fairness[index].grant, context, false)?;
            if gains(self, region.positions) {
                return Ok(Some((region.positions, Tactic::Wait(region))));
            }
        }
        if gains(self, able) {
            return Ok(Some((able, Tactic::Advance(moves))));
        }
        if !self.is_hopeful {
            return Ok(None);
        }
        let lucky = self.arena.diagrams.and(self.arena.legal, context.exit);
        let moves = self.arena.may_take(lucky);
        let moves = self.arena.diagrams.and(context.moves, moves);
        let waiting = self.arena.diagrams.and(context.positions, moves);
        if gains(self, waiting) {
            return Ok(Some((waiting, Tactic::Hope(moves))));
        }
        if request == Diagram::TRUE {
            return Ok(None);
        }
        // Under `F G (dock & calm)` the robot stays in the dock, and the rest is up to the inputs.
        let unavoidable = self.arena.must_take(request);
        let region = self.region(settled, unavoidable, context, false)?;
        Ok(gains(self, region.positions).then_some((region.positions, Tactic::Settle(region))))
    }

    /// Those of `positions` where the robot loses nothing by taking its time. Under
    /// `F G[0,2] b & G (i -> X (!b U a))` it should come to `b` with `a`, and not count on fetching
    /// `a` in the middle of its stay.
    fn steady(&mut self, positions: Diagram, context: Context) -> Diagram {
        let arena = &mut *self.arena;
        let inside = arena.steps_into(positions);
        let no_setback = arena.diagrams.or(context.exit, inside);
        let moves = arena.must_take(no_setback);
        let moves = arena.diagrams.and(context.moves, moves);
        let able = arena.with_prompt_move(moves);
        arena.diagrams.and(positions, able)
    }

    /// The assumptions, first those about something that `progress` depends on.
    fn by_relevance(&self, fairness: &[Condition], progress: Diagram) -> Vec<usize> {
        let diagrams = &self.arena.diagrams;
        let mut levels = diagrams.support(progress);
        levels.retain(|&level| self.arena.chosen_for_it.get(level));
        let mut order: Vec<_> = (0..fairness.len()).collect();
        order.sort_by_cached_key(|&index| {
            !diagrams
                .support(fairness[index].grant)
                .iter()
                .any(|level| levels.binary_search(level).is_ok())
        });
        order
    }
}
