//! Tries every input and every obedient move against a scheduler. The runs are checked by the
//! tableau of "the assumptions hold and the spec does not", which shares no code with a game.

use indexmap::IndexSet;
use ltlc_automata::tableau::{StateId, Tableau};
use ltlc_game::{Game, Mission, Scheduler};
use ltlc_logic::alphabet::{Cube, Letter};
use ltlc_logic::budget::Budget;
use ltlc_logic::formula::{FormulaId, LabelId};
use ltlc_plan::{Mode, UniformCosts};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A strategy with more states than this fails the test, as one that never repeats would.
const MAX_STATES: usize = 400_000;

struct Edge {
    ends: (usize, usize),
    letter: usize,
    pending: Vec<FormulaId>,
    /// The goal that the robot was told to reach, and whether it has.
    heading: Option<(Cube, bool)>,
}

fn letters(mission: &Mission) -> Vec<Letter> {
    let count = mission.formulas.labels().len();
    let letter =
        |bits: usize| (0..count).filter(|bit| bits >> bit & 1 == 1).map(LabelId::new).collect();
    (0..1 << count).map(letter).filter(|letter| mission.label_rules.check(letter).is_ok()).collect()
}

/// The tableau, and the spec with its deadlines read as `F`.
fn tableau(mission: &Mission) -> (Tableau, FormulaId) {
    let mut formulas = mission.formulas.clone();
    formulas.labels().for_each(|label| _ = formulas.atom(label));
    let spec = formulas.and(mission.rules.iter().map(|rule| rule.formula));
    let spec = formulas.without_deadlines(spec).unwrap_or(spec);
    (Tableau::new(formulas, &mission.label_rules, Budget::default()), spec)
}

/// Whether a run can satisfy the spec if the robot starts nowhere.
pub fn can_start(mission: &Mission) -> bool {
    let (mut tableau, spec) = tableau(mission);
    let formulas = tableau.formulas_mut();
    let own = formulas.labels().filter(|label| !mission.inputs.contains(label));
    let nowhere: Vec<_> = own.map(|label| !formulas.atom(label)).chain([spec]).collect();
    let start = tableau.state_of(&nowhere).unwrap();
    tableau.is_live(start).unwrap()
}

/// The number of the strategy's states, unless the robot cannot start; or what is wrong with it.
pub fn flaw(mission: &Mission) -> Result<Option<usize>, String> {
    if !can_start(mission) {
        return Ok(None);
    }
    let (letters, (mut tableau, spec)) = (letters(mission), tableau(mission));
    let own = |letter: &Letter| {
        letter.labels().filter(|label| !mission.inputs.contains(label)).collect::<Letter>()
    };
    let text = |letter: usize| {
        letters[letter]
            .labels()
            .map(|label| mission.formulas.name(label))
            .collect::<Vec<_>>()
            .join("+")
    };
    let bad = tableau.formulas_mut().and(mission.assumptions.iter().copied().chain([!spec]));
    let scheduler =
        Scheduler::new(Game::new(mission, Budget::default()).unwrap(), &Letter::new()).unwrap();
    let mut robots = IndexSet::<_, FxBuildHasher>::from_iter([(scheduler, Letter::new())]);
    let mut nodes =
        IndexSet::<(usize, StateId), FxBuildHasher>::from_iter([(0, tableau.state(bad).unwrap())]);
    let (mut edges, mut came_by) = (Vec::<Edge>::new(), vec![(0, 0)]);
    let (mut answers, mut steps) = (FxHashMap::default(), FxHashMap::default());
    let run_to = |mut node: usize, came_by: &[(usize, usize)]| {
        let mut run = Vec::new();
        while node != 0 {
            run.insert(0, format!("{{{}}}", text(came_by[node].1)));
            node = came_by[node].0;
        }
        run.join(" ")
    };

    for source in 0.. {
        let Some(&(robot, state)) = nodes.get_index(source) else { break };
        let (subgoal, here) = (robots[robot].0.subgoal().clone(), robots[robot].1.clone());
        let obeys = |letter: &Letter| {
            if robot == 0 { own(letter).is_empty() } else { !subgoal.goal.forbids(letter) }
        };
        let is_prompt = |letter: &Letter| own(letter).only(&here) == own(letter);
        let can_arrive =
            letters.iter().any(|letter| obeys(letter) && subgoal.goal.reach.contains(letter));
        if robots.len() > MAX_STATES {
            return Err(format!("its strategy has over {MAX_STATES} states"));
        }
        if !can_arrive || !letters.iter().any(|letter| obeys(letter) && is_prompt(letter)) {
            return Err(format!("{subgoal:?} cannot be obeyed after {}", run_to(source, &came_by)));
        }
        for (index, letter) in letters.iter().enumerate().filter(|(_, letter)| obeys(letter)) {
            let onward = steps.entry((state, index)).or_insert_with(|| {
                let mut onward = tableau.step(state, letter).unwrap();
                onward.retain(|step| tableau.is_live(step.target).unwrap());
                onward
            });
            for step in &*onward {
                let next = *answers.entry((robot, index)).or_insert_with(|| {
                    let mut next = robots[robot].0.clone();
                    next.observe(letter, &mut UniformCosts).unwrap();
                    // A clone leaves its working memory behind.
                    robots.insert_full((next.clone(), own(letter))).0
                });
                let (target, is_new) = nodes.insert_full((next, step.target));
                came_by.extend(is_new.then_some((source, index)));
                let heading = (subgoal.mode == Mode::Reach)
                    .then(|| (subgoal.goal.reach.clone(), subgoal.goal.reach.contains(letter)));
                edges.push(Edge {
                    ends: (source, target),
                    letter: index,
                    pending: step.pending.clone(),
                    heading,
                });
            }
        }
    }
    match fair_cycles(edges.iter().collect()) {
        None => Ok(Some(robots.len())),
        Some(edges) => {
            let entry = edges.iter().map(|edge| edge.ends.0).min().unwrap();
            let told = |node: usize| robots[nodes[node].0].0.subgoal();
            let words = |edge: &&Edge| {
                let subgoal = told(edge.ends.0);
                format!(
                    "{} -{{{}}}",
                    subgoal.goal.words(&format!("{:?}", subgoal.mode), &mission.formulas),
                    text(edge.letter)
                )
            };
            let cycle: Vec<_> =
                edges.iter().map(words).collect::<IndexSet<_>>().into_iter().take(12).collect();
            Err(format!("fails after {}, among {cycle:?}", run_to(entry, &came_by)))
        }
    }
}

/// Edges on which a run can stay for ever, and be accepted, while the robot makes headway: it
/// reaches each goal that it is given again and again.
fn fair_cycles(edges: Vec<&Edge>) -> Option<Vec<&Edge>> {
    let graph =
        DiGraphMap::<usize, (), FxBuildHasher>::from_edges(edges.iter().map(|edge| edge.ends));
    let components = kosaraju_scc(&graph).into_iter().enumerate();
    let component: FxHashMap<_, _> = components
        .flat_map(|(index, nodes)| nodes.into_iter().map(move |node| (node, index)))
        .collect();
    let mut inside = FxHashMap::<usize, Vec<&Edge>>::default();
    for edge in edges.into_iter().filter(|edge| component[&edge.ends.0] == component[&edge.ends.1])
    {
        inside.entry(component[&edge.ends.0]).or_default().push(edge);
    }
    inside.into_values().find_map(|mut edges| {
        if edges[0].pending.iter().any(|it| edges.iter().all(|edge| edge.pending.contains(it))) {
            return None;
        }
        let reached: IndexSet<_> = edges
            .iter()
            .filter_map(|edge| edge.heading.as_ref())
            .filter(|it| it.1)
            .map(|it| &it.0)
            .collect();
        let count = edges.len();
        edges.retain(|edge| edge.heading.as_ref().is_none_or(|(goal, _)| reached.contains(goal)));
        if edges.len() == count { Some(edges) } else { fair_cycles(edges) }
    })
}
