//! From many marks to one, a component at a time (Babiak et al., 2013).
//!
//! A state is copied once for each *level*: the mark that a run is waiting to fulfil. Only the
//! marks that a component needs are counted in it. And since it does not matter at which level a
//! run enters, only the copies that a run can go on visiting for ever are kept.

use std::cmp::Reverse;

use ltlc_logic::alphabet::Alphabet;
use ltlc_logic::budget::OverBudget;
use ltlc_logic::ids::IdSet;

use crate::automaton::{Automaton, Builder, Components, Edge, State, buchi_mark};

/// Several orders of the marks are tried in components with up to this many edges.
const MAX_EDGES_TO_COMPARE: usize = 2000;

/// A Büchi automaton, with acceptance on edges.
pub fn degeneralize(
    mut automaton: Automaton,
    alphabet: &mut Alphabet,
) -> Result<Automaton, OverBudget> {
    if marks_go_together(&automaton) {
        automaton.remark(|_, edge| buchi_mark(edge.is_accepting()));
        return Ok(automaton);
    }
    let components = Components::new(&automaton);
    let mut levels = Levels {
        automaton: &automaton,
        components: &components,
        entry: vec![0; automaton.state_count()],
    };
    let orders: Result<Vec<_>, _> =
        components.all().map(|component| levels.choose_order(component, alphabet)).collect();
    let orders = orders?;

    let mut builder = Builder::new((0, levels.entry[0]));
    while let Some((state, level)) = builder.next_state(alphabet)? {
        let component = components.of(state);
        for edge in
            automaton.edges(state).iter().filter(|edge| !components.is_recurrent(state, edge))
        {
            builder.edge(edge.guard, (edge.target, levels.entry[edge.target]), buchi_mark(false));
        }
        levels.add_edges(&mut builder, (state, level), &orders[component], alphabet);
    }
    Ok(builder.finish())
}

/// Whether each edge fulfils every mark or none, so that they are as good as one.
fn marks_go_together(automaton: &Automaton) -> bool {
    let mut unfulfilled = automaton.all_edges().filter(|(_, edge)| !edge.is_accepting());
    unfulfilled
        .next()
        .is_none_or(|(_, first)| unfulfilled.all(|(_, edge)| edge.pending == first.pending))
}

struct Levels<'a> {
    automaton: &'a Automaton,
    components: &'a Components,
    /// The level at which each state is entered from another component.
    entry: Vec<usize>,
}

/// What comes of waiting for a component's marks in one order.
#[derive(Default)]
struct Trial {
    order: Vec<usize>,
    /// The copies in a bottom component of the levelled graph, each a state and a level.
    lasting: Vec<(State, usize)>,
    /// An estimate of the states that those will make once acceptance is on states.
    cost: usize,
}

impl Levels<'_> {
    fn recurrent_edges(&self, state: State) -> impl Iterator<Item = &Edge> {
        self.automaton
            .edges(state)
            .iter()
            .filter(move |edge| self.components.is_recurrent(state, edge))
    }

    /// The order in which a component waits for its marks. Sets the entry levels of its states.
    fn choose_order(
        &mut self,
        component: usize,
        alphabet: &mut Alphabet,
    ) -> Result<Vec<usize>, OverBudget> {
        let members = self.components.members(component);
        let pending: Vec<_> = members
            .iter()
            .flat_map(|&state| self.recurrent_edges(state))
            .map(|edge| &edge.pending)
            .collect();
        let edges = pending.len();
        let marks = needed_marks(pending, alphabet)?;
        if marks.len() <= 1 {
            return Ok(marks);
        }
        let is_worth_comparing = members.len() > 1 && edges * marks.len() <= MAX_EDGES_TO_COMPARE;
        let orders = if is_worth_comparing { cyclic_orders(&marks) } else { vec![marks] };
        let mut trials = Vec::new();
        for order in orders {
            trials.push(self.try_order(members[0], order, alphabet)?);
        }
        let best = trials.into_iter().min_by_key(|trial| trial.cost).unwrap_or_default();
        for (state, level) in best.lasting {
            self.entry[state] = level;
        }
        Ok(best.order)
    }

    fn try_order(
        &self,
        start: State,
        order: Vec<usize>,
        alphabet: &mut Alphabet,
    ) -> Result<Trial, OverBudget> {
        let mut builder = Builder::new((start, 0));
        while let Some(copy) = builder.next_state(alphabet)? {
            self.add_edges(&mut builder, copy, &order, alphabet);
        }
        let (levelled, copies) = builder.finish_with_keys();
        let components = Components::new(&levelled);
        let lasting = components.members(0);
        let mut entered = vec![[false; 2]; levelled.state_count()];
        for edge in lasting.iter().flat_map(|&copy| levelled.edges(copy)) {
            entered[edge.target][usize::from(edge.is_accepting())] = true;
        }
        let cost = entered.as_flattened().iter().filter(|&&entered| entered).count();
        Ok(Trial { order, lasting: lasting.iter().map(|&copy| copies[copy]).collect(), cost })
    }

    /// Adds the edges that stay in the component. Of those to one state, a letter takes only the
    /// one that gets furthest.
    fn add_edges(
        &self,
        builder: &mut Builder<(State, usize)>,
        (state, level): (State, usize),
        order: &[usize],
        alphabet: &mut Alphabet,
    ) {
        let fulfilled = |edge: &Edge| {
            order[level..].iter().take_while(|&&mark| !edge.pending.contains(mark)).count()
        };
        let edges: Vec<_> = self.recurrent_edges(state).collect();
        alphabet.meter().count(8 * edges.len());
        for parallel in edges.chunk_by(|a, b| a.target == b.target) {
            let mut moves: Vec<_> =
                parallel.iter().map(|edge| (level + fulfilled(edge), edge.guard)).collect();
            moves.sort_by_key(|&(reached, _)| Reverse(reached));
            let mut left = alphabet.or_all(parallel.iter().map(|edge| edge.guard));
            let mut groups = moves.chunk_by(|a, b| a.0 == b.0).peekable();
            while let Some(alike) = groups.next() {
                // The last group, which in a wide patrol is nearly all, takes whatever is left.
                let wanted = if groups.peek().is_some() {
                    alphabet.or_all(alike.iter().map(|&(_, guard)| guard))
                } else {
                    left
                };
                let (reached, _) = alike[0];
                let is_round = reached == order.len();
                let next = (parallel[0].target, if is_round { 0 } else { reached });
                builder.edge(alphabet.and(left, wanted), next, buchi_mark(is_round));
                left = alphabet.minus(left, wanted);
            }
        }
    }
}

/// The marks that are pending on these edges, without any that is fulfilled whenever another one
/// is.
fn needed_marks(
    mut pending: Vec<&IdSet>,
    alphabet: &mut Alphabet,
) -> Result<Vec<usize>, OverBudget> {
    pending.sort_unstable();
    pending.dedup();
    let all = IdSet::union_of(pending.iter().copied());
    alphabet.meter().spend(4 * all.len() * (pending.len() + all.len()))?;
    let fulfilling =
        |mark| (0..pending.len()).filter(|&set| !pending[set].contains(mark)).collect();
    let mut needed: Vec<(usize, IdSet)> = all.iter().map(|mark| (mark, fulfilling(mark))).collect();
    for index in (0..needed.len()).rev() {
        let (mark, fulfilling) = &needed[index];
        if needed.iter().any(|(other, fewer)| other != mark && fewer.is_subset(fulfilling)) {
            needed.remove(index);
        }
    }
    Ok(needed.into_iter().map(|(mark, _)| mark).collect())
}

/// The marks from each one round, forwards and backwards.
fn cyclic_orders(marks: &[usize]) -> Vec<Vec<usize>> {
    let mut orders = Vec::new();
    for start in 0..marks.len() {
        let forwards = [&marks[start..], &marks[..start]].concat();
        orders.push(forwards.iter().rev().copied().collect());
        orders.push(forwards);
    }
    orders.sort_unstable();
    orders.dedup();
    orders
}
