//! A run that shows how the inputs win: the shortest that a search finds against our own strategy.

use indexmap::IndexSet;
use ltlc_logic::alphabet::diagram::Diagram;
use ltlc_logic::alphabet::{Lasso, Letter};
use ltlc_logic::budget::OverBudget;
use ltlc_plan::UniformCosts;
use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graph::{DiGraph, EdgeIndex, EdgeReference, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::arena::{Arena, Condition};
use crate::contest::{Contest, Loss};
use crate::game::Solution;
use crate::scheduler::Scheduler;
use crate::solve::{Outlook, Terms};
use crate::symbolic::Symbolic;

/// The most steps that one search tries.
const MAX_STEPS: usize = 20_000;
/// The most combinations of inputs that it tries at a step.
const MAX_LETTERS: usize = 256;

/// A step of some run, with whether it has the request and the grant of each condition: first the
/// robot's headway, then the assumptions, then the objectives.
struct Step {
    letter: Letter,
    marks: Vec<[bool; 2]>,
}

type Runs = DiGraph<(), Step>;

pub(crate) fn winning_play(mut contest: Contest, loss: Loss) -> Result<Option<Lasso>, OverBudget> {
    let start = contest.opening()?.or(contest.start).unwrap_or_default();
    let mut game = contest.game;
    let rules = game.every_rule();
    let satisfiable = game.compute(|arena| arena.satisfiable(&rules))?;
    let careful = Scheduler::new(game.clone(), &start)?;
    let mut robots = vec![careful.clone()];
    if loss == Loss::Forced {
        // One that puts safety first may never go where the danger is, and so would not show it.
        let mut kept = rules.clone();
        game.arena
            .components
            .iter()
            .filter(|it| it.reads_inputs)
            .filter_map(|it| it.rule)
            .for_each(|rule| kept[rule] = false);
        let terms =
            Terms { kept, required: vec![false; rules.len()], outlook: Outlook::Opportunistic };
        let solution = Solution { region: game.region(&terms)?, terms };
        let mut daring = careful;
        (daring.game, daring.solution, daring.is_fixed) = (game.clone(), solution, true);
        robots.insert(0, daring);
    }
    for may_dawdle in [false, true] {
        for robot in &robots {
            if let Some(play) = search(robot, satisfiable, loss, may_dawdle)? {
                return Ok(Some(play));
            }
        }
    }
    Ok(None)
}

fn search(
    robot: &Scheduler,
    satisfiable: Diagram,
    loss: Loss,
    may_dawdle: bool,
) -> Result<Option<Lasso>, OverBudget> {
    let arena = robot.game.arena.clone();
    let conditions: Vec<_> = arena
        .fairness
        .iter()
        .copied()
        .chain(arena.objectives.iter().map(|it| it.condition))
        .collect();
    let Some(inputs) = every_input(&arena) else { return Ok(None) };
    let mut nodes = IndexSet::<Scheduler, FxBuildHasher>::from_iter([robot.clone()]);
    let mut runs = Runs::new();
    runs.add_node(());
    for source in (0..).map(NodeIndex::new) {
        let Some(robot) =
            nodes.get_index(source.index()).filter(|_| runs.edge_count() < MAX_STEPS).cloned()
        else {
            break;
        };
        for (own, is_dawdling) in moves(&robot, may_dawdle) {
            for inputs in &inputs {
                let letter: Letter = own.labels().chain(inputs.labels()).collect();
                let mut values = robot.position.values.clone();
                arena.variables.write(&letter, &mut values);
                if !arena.diagrams.holds(arena.legal, &values) {
                    continue;
                }
                let mut next = robot.clone();
                let outcome = next.step(&letter, &mut UniformCosts)?;
                if loss == Loss::Forced
                    && (outcome.is_breach
                        || !arena.diagrams.holds(satisfiable, &next.position.values))
                {
                    let prefix = path(&runs, |_| true, NodeIndex::new(0), source);
                    return Ok(Some(Lasso {
                        prefix: letters(&runs, &prefix),
                        cycle: vec![letter],
                    }));
                }
                // The game knows no deadline, and no end to the robot's patience.
                next.position
                    .clocks
                    .iter_mut()
                    .filter(|clock| clock.is_deadline)
                    .for_each(|clock| clock.left = 0);
                next.turns.claims.iter_mut().for_each(|claim| claim.waited = 0);
                let (target, is_new) = nodes.insert_full(next);
                if is_new {
                    runs.add_node(());
                }
                let holds = |it: &Condition| {
                    [it.request, it.grant].map(|steps| arena.diagrams.holds(steps, &values))
                };
                let headway = [is_dawdling, !is_dawdling && moves(&robot, true).len() > 1];
                let marks = [headway].into_iter().chain(conditions.iter().map(holds)).collect();
                runs.add_edge(source, NodeIndex::new(target), Step { letter, marks });
            }
        }
    }
    let fair = 1 + arena.fairness.len();
    let starving = (fair..=conditions.len()).filter_map(|objective| {
        let edges = runs.edge_indices().filter(|&edge| !runs[edge].marks[objective][1]).collect();
        lasso(&runs, edges, fair, objective)
    });
    Ok(starving.min_by_key(|lasso| lasso.prefix.len() + lasso.cycle.len()))
}

/// The labels that the robot may have next, each with whether it is then still on its way.
fn moves(robot: &Scheduler, may_dawdle: bool) -> Vec<(Letter, bool)> {
    let variables = &robot.game.arena.variables;
    let own = |letter: &Letter| {
        let mut values = robot.position.values.clone();
        variables.write(letter, &mut values);
        values.clear(&variables.inputs);
        variables.read(&values)
    };
    let (here, there) = (own(&variables.read(&robot.position.values)), own(robot.arrival()));
    let on_the_way = [here.clone(), here.only(&there)]
        .into_iter()
        .find(|letter| !robot.subgoal().goal.forbids(letter));
    match on_the_way.filter(|letter| *letter != there) {
        Some(letter) if robot.subgoal().is_urgent => vec![(letter, false)],
        Some(letter) if may_dawdle => vec![(there, false), (letter, true)],
        _ => vec![(there, false)],
    }
}

fn every_input(arena: &Arena) -> Option<Vec<Letter>> {
    let mut letters = vec![Letter::new()];
    for variable in arena.variables.all.iter().filter(|variable| variable.is_input) {
        let with = |label| letters.iter().map(move |letter| letter.flipped(label));
        letters =
            letters.iter().cloned().chain(variable.labels.iter().copied().flat_map(with)).collect();
        if letters.len() > MAX_LETTERS {
            return None;
        }
    }
    Some(letters)
}

/// A run that ends on some of `edges`, keeps the first `fair` conditions, and has the request of
/// `objective` again and again.
fn lasso(runs: &Runs, edges: FxHashSet<EdgeIndex>, fair: usize, objective: usize) -> Option<Lasso> {
    let kept = runs.filter_map(|_, _| Some(()), |edge, _| edges.contains(&edge).then_some(()));
    let mut components = kosaraju_scc(&kept);
    components.sort_by_key(|nodes| nodes.iter().min().copied());
    let component: FxHashMap<_, _> = components
        .iter()
        .enumerate()
        .flat_map(|(index, nodes)| nodes.iter().map(move |&node| (node, index)))
        .collect();
    let mut inside = vec![Vec::new(); components.len()];
    for edge in runs.edge_references().filter(|edge| edges.contains(&edge.id())) {
        if component[&edge.source()] == component[&edge.target()] {
            inside[component[&edge.source()]].push(edge.id());
        }
    }
    inside.into_iter().find_map(|edges| {
        let with = |condition: usize, side: usize| {
            edges.iter().copied().find(|&edge| runs[edge].marks[condition][side])
        };
        let first = with(objective, 0)?;
        if let Some(unfair) = (0..fair)
            .find(|&condition| with(condition, 0).is_some() && with(condition, 1).is_none())
        {
            return lasso(
                runs,
                edges.iter().copied().filter(|&edge| !runs[edge].marks[unfair][0]).collect(),
                fair,
                objective,
            );
        }
        let (set, ends) = (FxHashSet::from_iter(edges.iter().copied()), |edge| {
            runs.edge_endpoints(edge).unwrap_or_default()
        });
        let (mut cycle, entry) = (vec![first], ends(first).0);
        for condition in 0..fair {
            if let Some(grant) = with(condition, 1)
                .filter(|_| !cycle.iter().any(|&edge| runs[edge].marks[condition][1]))
            {
                cycle.extend(path(
                    runs,
                    |edge| set.contains(&edge),
                    ends(cycle[cycle.len() - 1]).1,
                    ends(grant).0,
                ));
                cycle.push(grant);
            }
        }
        cycle.extend(path(runs, |edge| set.contains(&edge), ends(cycle[cycle.len() - 1]).1, entry));
        let prefix = path(runs, |_| true, NodeIndex::new(0), entry);
        let mut lasso = Lasso { prefix: letters(runs, &prefix), cycle: letters(runs, &cycle) };
        while lasso.prefix.pop_if(|last| Some(&*last) == lasso.cycle.last()).is_some() {
            lasso.cycle.rotate_right(1);
        }
        Some(lasso)
    })
}

/// A shortest path, of which there must be one.
fn path(
    runs: &Runs,
    may_take: impl Fn(EdgeIndex) -> bool,
    from: NodeIndex,
    to: NodeIndex,
) -> Vec<EdgeIndex> {
    let usable = EdgeFiltered::from_fn(runs, |edge| may_take(edge.id()));
    // Of paths with as many steps, the one with the fewest labels is the easiest to read.
    let length = |edge: EdgeReference<Step>| MAX_STEPS + edge.weight().letter.labels().count();
    let nodes = astar(&usable, from, |node| node == to, length, |_| 0)
        .map_or(Vec::new(), |(_, nodes)| nodes);
    let edge = |pair: &[NodeIndex]| {
        runs.edges_connecting(pair[0], pair[1])
            .map(|edge| edge.id())
            .filter(|&edge| may_take(edge))
            .min()
    };
    nodes.windows(2).filter_map(edge).collect()
}

fn letters(runs: &Runs, edges: &[EdgeIndex]) -> Vec<Letter> {
    edges.iter().map(|&edge| runs[edge].letter.clone()).collect()
}
