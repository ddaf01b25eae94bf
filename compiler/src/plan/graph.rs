//! The automaton read as a graph of subgoals, built as far as a search looks.
//!
//! A robot takes many steps to get anywhere and stays for several, so only some edges are of use
//! to it. A node of this graph is a state that can *wait*: it survives any number of repeats of
//! the letter that led to it. A [`Move`] is a letter that the robot brings about, followed by as
//! many of its repeats as it takes to come to such a state again.
//!
//! Inputs are taken to stay as they are. A move that needs them otherwise is one to wait for, and
//! is made only when nothing else will do.

use std::collections::VecDeque;
use std::sync::Arc;

use indexmap::IndexSet;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Goal;
use crate::alphabet::{Cube, Guard, Letter, Literal};
use crate::budget::OverBudget;
use crate::formula::{FormulaId, LabelId, Node};
use crate::tableau::{StateId, Tableau};

/// The most letters that a [`Breadth::Every`] search tries from one state.
const MAX_LETTERS: usize = 1024;

/// Names a [`Move`] of one [`Subgoals`].
pub type MoveId = EdgeIndex;

/// Which letters a search tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Breadth {
    /// For each condition that a state tests, the least that makes it true. Nearly always enough.
    Plain,
    /// Every combination of the labels that it still speaks of.
    Every,
}

/// The steps after a letter that the automaton needs to come to a state that can wait.
#[derive(Clone, Copy, Debug)]
pub struct Settling {
    /// How many; mostly none.
    pub steps: usize,
    /// The letters that may occur in them.
    pub allowed: Guard,
}

/// One subgoal, and what meeting it does to the automaton.
#[derive(Clone, Debug)]
pub struct Move {
    /// What to reach, and what to keep out of until then.
    pub goal: Arc<Goal>,
    /// Every letter that makes the move; the goal's `reach` is a part of it.
    pub guard: Guard,
    /// The letters through which it can be waited for.
    pub waiting: Guard,
    /// What must follow it.
    pub settling: Settling,
    /// Whether the inputs must change first.
    pub needs_inputs: bool,
    /// The letter from which it was found.
    pub letter: Letter,
    /// The eventualities that it does nothing for, sorted.
    pub postponed: Arc<[FormulaId]>,
    /// Equal goals, and equal `reach` cubes, have equal numbers.
    pub(super) goal_id: usize,
    pub(super) reach_id: usize,
}

/// A way for a state to come to rest on one letter.
pub(super) struct Landing {
    state: StateId,
    /// The letters that could stand in for it at the first step, and at all later ones.
    first: Guard,
    settling: Settling,
    postponed: Option<Vec<FormulaId>>,
}

/// The graph of subgoals of every formula in a tableau.
#[derive(Clone, Debug)]
pub struct Subgoals {
    /// The automaton underneath.
    pub tableau: Tableau,
    /// The labels that the robot cannot make true or false, sorted.
    pub inputs: Vec<LabelId>,
    /// The letters that the assumptions allow.
    pub(super) trusted: Guard,
    /// The letters in which the inputs are as they are now.
    pub(super) scope: Guard,
    pub(super) graph: DiGraph<StateId, Arc<Move>>,
    nodes: FxHashMap<StateId, NodeIndex>,
    waiting: FxHashMap<StateId, Guard>,
    on_letter: FxHashMap<(NodeIndex, Guard, Letter), Arc<[MoveId]>>,
    of_node: FxHashMap<(NodeIndex, Guard, Breadth), Arc<[MoveId]>>,
    covers: FxHashMap<Guard, Arc<[Cube]>>,
    goals: IndexSet<Arc<Goal>, FxBuildHasher>,
    reaches: IndexSet<Cube, FxBuildHasher>,
    /// The first letter seen to lead to a live state that cannot take it again, with the letters
    /// that it can take: the usual reason why there is no plan.
    pub(super) cliff: Option<(Guard, Guard)>,
}

impl Subgoals {
    /// A graph with no node yet. It never waits for inputs that `assumptions` rule out for good.
    pub fn new(mut tableau: Tableau, inputs: &[LabelId], assumptions: &[FormulaId]) -> Subgoals {
        let mut trusted = tableau.alphabet().all();
        let all = tableau.formulas_mut().and(assumptions.iter().copied());
        for assumption in tableau.formulas().conjuncts(all) {
            if let Node::Always(invariant) = *tableau.formulas().node(assumption)
                && tableau.formulas().is_boolean(invariant)
            {
                let guard = tableau.guard(invariant);
                trusted = tableau.alphabet_mut().and(trusted, guard);
            }
        }
        Subgoals {
            trusted,
            inputs: inputs.to_vec(),
            scope: tableau.alphabet().all(),
            tableau,
            graph: DiGraph::default(),
            nodes: FxHashMap::default(),
            waiting: FxHashMap::default(),
            on_letter: FxHashMap::default(),
            of_node: FxHashMap::default(),
            covers: FxHashMap::default(),
            goals: IndexSet::default(),
            reaches: IndexSet::default(),
            cliff: None,
        }
    }

    /// Fails if `moves` moves are more than the budget allows. One costs as much as several states.
    pub(super) fn afford(&mut self, moves: usize) -> Result<(), OverBudget> {
        self.tableau.alphabet_mut().meter().allow_states(5 * moves).or(Err(OverBudget::Work))
    }

    /// A move of this graph.
    pub fn get(&self, id: MoveId) -> &Move {
        &self.graph[id]
    }

    pub(super) fn ends(&self, id: MoveId) -> (NodeIndex, NodeIndex) {
        self.graph.edge_endpoints(id).expect("moves are never removed")
    }

    /// Whether the move leaves the automaton where it was.
    pub fn is_loop(&self, id: MoveId) -> bool {
        self.ends(id).0 == self.ends(id).1
    }

    /// Whether keeping the move's goal true for ever satisfies the spec.
    pub(crate) fn is_rest(&self, id: MoveId) -> bool {
        self.is_loop(id) && self.get(id).postponed.is_empty() && !self.get(id).needs_inputs
    }

    /// A guard as a few cubes.
    pub fn cover(&mut self, guard: Guard) -> Result<Arc<[Cube]>, OverBudget> {
        if !self.covers.contains_key(&guard) {
            self.covers.insert(guard, self.tableau.alphabet_mut().cover(guard)?.into());
        }
        Ok(self.covers[&guard].clone())
    }

    /// The goal of making `guard` true in the way that `letter` does, without leaving `allowed`.
    pub fn goal(
        &mut self,
        guard: Guard,
        letter: &Letter,
        allowed: Guard,
    ) -> Result<Goal, OverBudget> {
        let scope = self.scope_of(letter);
        let alphabet = self.tableau.alphabet_mut();
        let (wanted, forbidden) = (alphabet.and(scope, guard), alphabet.minus(self.scope, allowed));
        let reach = alphabet
            .contains(wanted, letter)
            .then(|| alphabet.cube_around(wanted, letter))
            .transpose()?;
        let forbidden = self.cover(forbidden)?;
        Ok(Goal {
            reach: reach.map(|cube| self.part(&cube, false)).unwrap_or_default(),
            avoid: forbidden.iter().map(|cube| self.part(cube, false)).collect(),
        })
    }

    /// The cubes over the inputs alone under which some letter is in `guard`.
    pub fn input_cubes(&mut self, guard: Guard) -> Result<Vec<Cube>, OverBudget> {
        let cubes: Vec<_> = self.cover(guard)?.iter().map(|cube| self.part(cube, true)).collect();
        let alphabet = self.tableau.alphabet_mut();
        let guards: Vec<_> = cubes.iter().map(|cube| alphabet.of_cube(cube)).collect();
        let any = alphabet.or_all(guards);
        Ok(self.cover(any)?.iter().map(|cube| self.part(cube, true)).collect())
    }

    /// The literals of `cube` that are inputs, or those that are not.
    fn part(&self, cube: &Cube, inputs: bool) -> Cube {
        let is_input = |literal: &Literal| self.inputs.binary_search(&literal.label).is_ok();
        cube.literals().iter().copied().filter(|literal| is_input(literal) == inputs).collect()
    }

    /// The letters whose inputs are those of `letter`.
    pub fn scope_of(&mut self, letter: &Letter) -> Guard {
        let literal = |&label| Literal { label, holds: letter.contains(label) };
        self.tableau.alphabet_mut().of_cube(&self.inputs.iter().map(literal).collect())
    }

    fn node(&mut self, state: StateId) -> NodeIndex {
        *self.nodes.entry(state).or_insert_with(|| self.graph.add_node(state))
    }

    fn waiting(&mut self, state: StateId) -> Guard {
        *self.waiting.entry(state).or_insert_with(|| self.tableau.guard_into(state, state, None))
    }

    fn can_wait(&mut self, state: StateId, letter: &Letter) -> Result<bool, OverBudget> {
        let waiting = self.waiting(state);
        if !self.tableau.alphabet().contains(waiting, letter) {
            return Ok(false);
        }
        // `G[0,9] a` could be kept up for ever, but is better left to run out.
        let is_window =
            |&part: &FormulaId| matches!(self.tableau.formulas().node(part), Node::Throughout(..));
        Ok(!self.tableau.obligations(state).iter().any(is_window)
            || self
                .tableau
                .step(state, letter)?
                .iter()
                .any(|step| self.tableau.asks_no_more(state, step.target)))
    }

    /// The nodes that a run in `state`, having just read `letter`, comes to by reading it again.
    pub(super) fn entries(
        &mut self,
        state: StateId,
        letter: &Letter,
    ) -> Result<Vec<(NodeIndex, Settling)>, OverBudget> {
        if self.can_wait(state, letter)? {
            let allowed = self.tableau.alphabet().all();
            return Ok(vec![(self.node(state), Settling { steps: 0, allowed })]);
        }
        let landings = self.landings(state, letter)?;
        let entry = |Landing { state, first, settling, .. }| {
            let allowed = self.tableau.alphabet_mut().and(first, settling.allowed);
            (self.node(state), Settling { steps: settling.steps + 1, allowed })
        };
        Ok(landings.into_iter().map(entry).collect())
    }

    /// The first states that can wait, on each way of reading `letter` once or more from `source`.
    pub(super) fn landings(
        &mut self,
        source: StateId,
        letter: &Letter,
    ) -> Result<Vec<Landing>, OverBudget> {
        let all = self.tableau.alphabet().all();
        let settling = Settling { steps: 0, allowed: all };
        let mut queue =
            VecDeque::from([Landing { state: source, first: all, settling, postponed: None }]);
        let (mut landings, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(from) = queue.pop_front() {
            let mut stranded = true;
            for step in self.tableau.step(from.state, letter)? {
                if !self.tableau.is_live(step.target)? {
                    continue;
                }
                stranded = false;
                let guard = self.tableau.guard_into(from.state, step.target, Some(&step.postponed));
                let mut to = Landing { state: step.target, postponed: None, ..from };
                let mut postponed = step.postponed;
                match &from.postponed {
                    None => to.first = guard,
                    Some(earlier) => {
                        postponed.retain(|eventuality| earlier.contains(eventuality));
                        to.settling.steps += 1;
                        to.settling.allowed =
                            self.tableau.alphabet_mut().and(to.settling.allowed, guard);
                    }
                }
                if !seen.insert((to.state, postponed.clone())) {
                    continue;
                }
                to.postponed = Some(postponed);
                if self.can_wait(to.state, letter)? {
                    let waiting = self.waiting(to.state);
                    to.settling.allowed =
                        self.tableau.alphabet_mut().and(to.settling.allowed, waiting);
                    landings.push(to);
                } else {
                    queue.push_back(to);
                }
            }
            if stranded && from.postponed.is_some() && self.cliff.is_none() {
                self.cliff = Some((from.first, self.tableau.viable(from.state)));
            }
        }
        Ok(landings)
    }

    /// The moves from `node` that `letter` makes.
    pub(super) fn moves_on(
        &mut self,
        node: NodeIndex,
        letter: &Letter,
    ) -> Result<Arc<[MoveId]>, OverBudget> {
        if let Some(moves) = self.on_letter.get(&(node, self.scope, letter.clone())) {
            return Ok(moves.clone());
        }
        let source = self.graph[node];
        let waiting = self.waiting(source);
        let mut moves = Vec::new();
        for Landing { state, first, settling, postponed } in self.landings(source, letter)? {
            let postponed: Arc<[_]> = postponed.unwrap_or_default().into();
            let guard = self.tableau.alphabet_mut().and(first, settling.allowed);
            if state == source && guard == waiting && !postponed.is_empty() {
                continue; // No better than waiting.
            }
            let allowed = self.tableau.alphabet_mut().or(waiting, guard);
            let goal = Arc::new(self.goal(guard, letter, allowed)?);
            let reach_id = self.reaches.insert_full(goal.reach.clone()).0;
            let goal_id = self.goals.insert_full(goal).0;
            let target = self.node(state);
            let needs_inputs = !self.tableau.alphabet().contains(self.scope, letter);
            let twin = self.graph.edges_connecting(node, target).find(|edge| {
                let old = edge.weight();
                (old.goal_id, old.guard, old.needs_inputs, &old.postponed)
                    == (goal_id, guard, needs_inputs, &postponed)
            });
            moves.push(match twin {
                Some(edge) => petgraph::visit::EdgeRef::id(&edge),
                None => {
                    let (goal, letter) = (self.goals[goal_id].clone(), letter.clone());
                    let new = Move {
                        goal,
                        guard,
                        waiting,
                        settling,
                        needs_inputs,
                        letter,
                        postponed,
                        goal_id,
                        reach_id,
                    };
                    self.graph.add_edge(node, target, Arc::new(new))
                }
            });
        }
        self.tableau.alphabet().check()?;
        Ok(self.on_letter.entry((node, self.scope, letter.clone())).or_insert(moves.into()).clone())
    }

    /// The moves from `node`.
    pub(super) fn moves(
        &mut self,
        node: NodeIndex,
        breadth: Breadth,
    ) -> Result<Arc<[MoveId]>, OverBudget> {
        if let Some(moves) = self.of_node.get(&(node, self.scope, breadth)) {
            return Ok(moves.clone());
        }
        let mut moves = IndexSet::<MoveId, FxBuildHasher>::default();
        for letter in self.letters(self.graph[node], breadth)? {
            moves.extend(self.moves_on(node, &letter)?.iter());
        }
        Ok(self
            .of_node
            .entry((node, self.scope, breadth))
            .or_insert(moves.into_iter().collect())
            .clone())
    }

    /// The letters that are worth trying from `state`.
    pub(super) fn letters(
        &mut self,
        state: StateId,
        breadth: Breadth,
    ) -> Result<Vec<Letter>, OverBudget> {
        // Each obligation brings a letter, and each letter is tried on every obligation.
        self.afford(self.tableau.obligations(state).len().pow(2) / 100)?;
        let viable = self.tableau.viable(state);
        let mut classes = vec![viable];
        match breadth {
            Breadth::Plain => {
                for test in self.tableau.tests(state) {
                    for cube in self.cover(test)?.iter() {
                        let alphabet = self.tableau.alphabet_mut();
                        let cube = alphabet.of_cube(cube);
                        classes.push(alphabet.and(viable, cube));
                    }
                }
            }
            Breadth::Every => {
                let (formulas, obligations) =
                    (self.tableau.formulas(), self.tableau.obligations(state));
                let parts = formulas.subformulas(obligations.iter().copied());
                let labels: IndexSet<_> =
                    parts.iter().filter_map(|&p| formulas.node(p).label()).collect();
                let alphabet = self.tableau.alphabet_mut();
                for label in labels {
                    let holding = alphabet.of_literal(Literal { label, holds: true });
                    let split =
                        |&class| [alphabet.minus(class, holding), alphabet.and(class, holding)];
                    classes = classes.iter().flat_map(split).filter(|c| !c.is_empty()).collect();
                    if classes.len() > MAX_LETTERS {
                        return Err(OverBudget::Work);
                    }
                }
            }
        }
        let (alphabet, scope, trusted) = (self.tableau.alphabet_mut(), self.scope, self.trusted);
        let letters = classes.into_iter().filter_map(|class| {
            let choices = [alphabet.and(class, scope), alphabet.and(class, trusted)];
            choices.into_iter().find_map(|choice| alphabet.pick(choice))
        });
        Ok(letters.collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect())
    }
}
