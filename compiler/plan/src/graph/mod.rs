//! The automaton read as a graph of subgoals, built as far as a search looks.
//!
//! A robot takes many steps to get anywhere and stays for several, so only some edges are of use
//! to it. A node of this graph is a state that can *wait*: it survives any number of repeats of
//! the letter that led to it. A [`Move`] is a letter that the robot brings about, followed by as
//! many of its repeats as it takes to come to such a state again.

mod breach;
mod departure;
mod goals;
mod letters;
mod stutter;

use std::sync::Arc;

use indexmap::IndexSet;
use ltlc_automata::tableau::{StateId, Successor, Tableau, Transitions};
use ltlc_logic::alphabet::{Alphabet, Cube, Guard, Letter};
use ltlc_logic::budget::OverBudget;
use ltlc_logic::formula::{FormulaId, Formulas};
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use self::letters::Breadth;
use self::stutter::Closure;
pub use self::stutter::Stutter;
use crate::Goal;

/// Names a [`Move`] of one [`SubgoalGraph`].
pub type MoveId = EdgeIndex;

/// One subgoal, and what meeting it does to the automaton.
#[derive(Clone, Debug)]
pub struct Move {
    /// What to reach, and what to keep out of until then.
    pub goal: Arc<Goal>,
    /// The state in which it is waited for.
    pub source: StateId,
    /// Every letter that makes the move; the goal's `reach` is a part of it.
    pub guard: Guard,
    /// The letters through which it can be waited for.
    pub waiting: Guard,
    /// The repeats of its letter that must follow it.
    pub stutter: Stutter,
    /// Whether it needs the robot to get there without crossing open floor, though the spec has no
    /// rule against that. Under `G (!a -> F b)`, any step off `a` makes `F b` pending.
    pub(crate) shuns_floor: bool,
    /// The letter from which it was found.
    pub letter: Letter,
    /// The eventualities that it leaves pending, sorted.
    pub pending: Arc<[FormulaId]>,
    /// Equal goals, and equal `reach` cubes, have equal numbers.
    pub(crate) goal_id: usize,
    pub(crate) reach_id: usize,
}

impl Move {
    /// Whether the move fulfils an eventuality that is pending before it.
    pub fn fulfils(&self, eventuality: &FormulaId) -> bool {
        self.pending.binary_search(eventuality).is_err()
    }

    /// Whether it fulfils any of these.
    pub fn fulfils_any(&self, eventualities: &[FormulaId]) -> bool {
        eventualities.iter().any(|eventuality| self.fulfils(eventuality))
    }
}

/// The graph of subgoals of every formula in a tableau.
#[derive(Clone, Debug)]
pub struct SubgoalGraph {
    pub(crate) tableau: Tableau,
    /// Whether the robot can keep a label true by staying where it is.
    pub(crate) can_stand_still: bool,
    /// The tableau's work before the present search.
    work_before: u64,
    pub(crate) graph: DiGraph<StateId, Arc<Move>>,
    nodes: FxHashMap<StateId, NodeIndex>,
    pub(crate) waiting: FxHashMap<StateId, Guard>,
    /// For each state that waits for the robot to depart, the letter that it is at.
    departures: FxHashMap<StateId, Letter>,
    on_letter: FxHashMap<(NodeIndex, Letter), Arc<[MoveId]>>,
    of_node: FxHashMap<(NodeIndex, Breadth), Arc<[MoveId]>>,
    pub(crate) covers: FxHashMap<Guard, Arc<[Cube]>>,
    goals: IndexSet<Arc<Goal>, FxBuildHasher>,
    reaches: IndexSet<Cube, FxBuildHasher>,
    /// The first letter seen to lead to a live state that cannot take it again, with the letters
    /// that it can take: the usual reason why there is no plan.
    pub(crate) dead_end: Option<(Guard, Guard)>,
}

impl SubgoalGraph {
    /// A graph with no node yet. It takes every label for the robot's own.
    pub fn new(tableau: Tableau) -> SubgoalGraph {
        SubgoalGraph {
            can_stand_still: true,
            work_before: 0,
            tableau,
            graph: DiGraph::default(),
            nodes: FxHashMap::default(),
            waiting: FxHashMap::default(),
            departures: FxHashMap::default(),
            on_letter: FxHashMap::default(),
            of_node: FxHashMap::default(),
            covers: FxHashMap::default(),
            goals: IndexSet::default(),
            reaches: IndexSet::default(),
            dead_end: None,
        }
    }

    /// Begins a search, whose many questions to the tableau share one budget.
    pub(crate) fn begin(&mut self) {
        self.work_before = self.tableau.meter().total();
    }

    /// Fails if `moves` moves are more than the budget allows, or if the search has used it up. One
    /// move costs as much as several states.
    pub(crate) fn afford(&mut self, moves: usize) -> Result<(), OverBudget> {
        let meter = self.tableau.meter();
        meter.check(meter.total() - self.work_before)?;
        meter.allow_states(5 * moves).or(Err(OverBudget::Work))
    }

    /// The store of the formulas that its states speak of.
    pub fn formulas(&self) -> &Formulas {
        self.tableau.formulas()
    }

    /// The alphabet of its guards.
    pub fn alphabet(&self) -> &Alphabet {
        self.tableau.alphabet()
    }

    /// The same, to compute with guards.
    pub fn alphabet_mut(&mut self) -> &mut Alphabet {
        self.tableau.alphabet_mut()
    }

    /// The eventualities that can be pending in a state.
    pub fn eventualities(&self, state: StateId) -> Vec<FormulaId> {
        self.tableau.eventualities(state)
    }

    /// The letters that a state can read.
    pub fn viable(&mut self, state: StateId) -> Guard {
        self.tableau.viable(state)
    }

    /// A move of this graph.
    pub fn get(&self, id: MoveId) -> &Move {
        &self.graph[id]
    }

    pub(crate) fn ends(&self, id: MoveId) -> (NodeIndex, NodeIndex) {
        self.graph.edge_endpoints(id).expect("moves are never removed")
    }

    /// Whether the move leaves the automaton where it was.
    pub fn is_loop(&self, id: MoveId) -> bool {
        self.ends(id).0 == self.ends(id).1
    }

    /// Whether keeping the move's goal true for ever satisfies the spec.
    pub(crate) fn is_rest(&self, id: MoveId) -> bool {
        self.is_loop(id) && self.get(id).pending.is_empty()
    }

    pub(crate) fn node(&mut self, state: StateId) -> NodeIndex {
        *self.nodes.entry(state).or_insert_with(|| self.graph.add_node(state))
    }

    /// The moves from `node` that `letter` makes.
    pub(crate) fn moves_on(
        &mut self,
        node: NodeIndex,
        letter: &Letter,
    ) -> Result<Arc<[MoveId]>, OverBudget> {
        let key = (node, letter.clone());
        if let Some(moves) = self.on_letter.get(&key) {
            return Ok(moves.clone());
        }
        let (source, mut moves) = (self.graph[node], Vec::new());
        if self.is_leap(source, letter) {
            return Ok(moves.into());
        }
        for closure in self.stutter_closure(source, letter)? {
            let (source, closure) = self.widened(source, closure, letter)?;
            moves.extend(self.add_move(node, source, closure, letter)?);
        }
        self.tableau.alphabet().check()?;
        Ok(self.on_letter.entry(key).or_insert(moves.into()).clone())
    }

    /// The move from `node` that waits in `source` for `letter`, unless it is no better than
    /// waiting.
    fn add_move(
        &mut self,
        node: NodeIndex,
        source: StateId,
        Closure { state, first, stutter, pending }: Closure,
        letter: &Letter,
    ) -> Result<Option<MoveId>, OverBudget> {
        let waiting = self.waiting(source);
        let guard = self.tableau.alphabet_mut().and(first, stutter.allowed);
        if state == self.graph[node] && guard == waiting && !pending.is_empty() {
            return Ok(None);
        }
        let allowed = self.tableau.alphabet_mut().or(waiting, guard);
        let goal = Arc::new(self.goal(guard, letter, allowed)?);
        let reach_id = self.reaches.insert_full(goal.reach.clone()).0;
        let goal_id = self.goals.insert_full(goal).0;
        let new = Move {
            goal: self.goals[goal_id].clone(),
            source,
            guard,
            waiting,
            stutter,
            shuns_floor: self.shuns_open_floor(source, allowed),
            letter: letter.clone(),
            pending: pending.into(),
            goal_id,
            reach_id,
        };
        let target = self.node(state);
        let twin = self.graph.edges_connecting(node, target).find(|edge| {
            let old = edge.weight();
            (old.goal_id, old.guard, old.waiting, &old.pending)
                == (goal_id, guard, waiting, &new.pending)
        });
        let twin = twin.map(|edge| edge.id());
        Ok(Some(twin.unwrap_or_else(|| self.graph.add_edge(node, target, Arc::new(new)))))
    }

    /// Whether the floor is left out of `allowed` only because it would give a run in `state` more
    /// to do.
    pub(crate) fn shuns_open_floor(&mut self, state: StateId, allowed: Guard) -> bool {
        let floor = Letter::new();
        !self.tableau.alphabet().contains(allowed, &floor) && {
            let viable = self.tableau.viable(state);
            self.tableau.alphabet().contains(viable, &floor)
        }
    }

    /// The moves from `node`.
    pub(crate) fn moves(
        &mut self,
        node: NodeIndex,
        breadth: Breadth,
    ) -> Result<Arc<[MoveId]>, OverBudget> {
        if let Some(moves) = self.of_node.get(&(node, breadth)) {
            return Ok(moves.clone());
        }
        let mut moves = IndexSet::<MoveId, FxBuildHasher>::default();
        for letter in self.letters(self.graph[node], breadth)? {
            moves.extend(self.moves_on(node, &letter)?.iter());
        }
        Ok(self.of_node.entry((node, breadth)).or_insert(moves.into_iter().collect()).clone())
    }
}

impl Transitions for SubgoalGraph {
    fn step(&mut self, state: StateId, letter: &Letter) -> Result<Vec<Successor>, OverBudget> {
        self.tableau.step(state, letter)
    }

    fn is_live(&mut self, state: StateId) -> Result<bool, OverBudget> {
        self.tableau.is_live(state)
    }

    fn asks_no_more(&self, state: StateId, other: StateId) -> bool {
        self.tableau.asks_no_more(state, other)
    }
}
