//! Automata and plans as SVG pictures, with no outside program.
//!
//! A picture is drawn in `currentColor` on a rectangle of class `paper`, and holds no style sheet
//! and no script. A page that shows it can give it its own theme.

mod graph;
mod layout;
mod svg;

use graph::{Edge, Graph, Node, Shape};
use svg::Panel;

use crate::budget::OverBudget;
use crate::diagnostic::{Code, Diagnostic, Severity, count};
use crate::explain;
use crate::plan::{Route, Subgoals, any_of};
use crate::resolve::{Program, Spec};
use crate::translate::{Acceptance, Options, Translation, translate};

/// Nobody could read a picture of more states than this.
const MOST_STATES: usize = 100;
const MOST_EDGES: usize = 1_000;

/// A picture of a spec.
#[derive(Clone, Debug)]
pub struct Picture {
    /// Its plan and its automaton, side by side.
    pub svg: String,
    /// Why the picture has a remark in place of the automaton, if it has.
    pub omission: Option<OverBudget>,
}

/// Draws the plan and the automaton of a spec.
pub fn spec(program: &Program, spec: &Spec, options: &Options) -> Picture {
    let plan = match explain::plan(program, spec, &options.budget) {
        Ok(Ok((mut subgoals, outline))) => plan_panel(&mut subgoals, &outline.route),
        Ok(Err(reason)) => Panel::remark("No plan", &reason.to_string()),
        Err(reason) => Panel::remark("The plan is not known", &reason.to_string()),
    };
    let automaton = translate(&program.formulas, spec.formula, &program.rules, options)
        .and_then(|mut translation| automaton_panel(&mut translation));
    let omission = automaton.as_ref().err().copied();
    let automaton =
        automaton.unwrap_or_else(|reason| Panel::remark("Too large to draw", &reason.to_string()));
    Picture { svg: svg::document(&spec.name, &[plan, automaton]), omission }
}

/// Draws an automaton.
pub(crate) fn automaton(translation: &mut Translation, title: &str) -> Result<String, OverBudget> {
    Ok(svg::document(title, &[automaton_panel(translation)?]))
}

/// The `too-large` error for a spec whose automaton could not be drawn.
pub fn too_large(spec: &Spec, reason: OverBudget) -> Diagnostic {
    let message = format!("this is too large to draw: {reason}");
    let error = Diagnostic::new(Code::TooLarge, spec.span, message).help(format!(
        "a picture holds up to {MOST_STATES} states and {MOST_EDGES} edges; for more, use \
         `--emit dot`"
    ));
    Diagnostic { severity: Severity::Error, ..error }
}

fn automaton_panel(
    Translation { automaton, acceptance, alphabet, formulas }: &mut Translation,
) -> Result<Panel, OverBudget> {
    if automaton.state_count() > MOST_STATES {
        return Err(OverBudget::States(MOST_STATES));
    }
    if automaton.edge_count() > MOST_EDGES {
        return Err(OverBudget::Work);
    }
    let on_states = *acceptance == Acceptance::State;
    let is_accepting = |state| on_states && automaton.is_accepting(state);
    let node = |state: usize| {
        let shape = if is_accepting(state) { Shape::DoubleCircle } else { Shape::Circle };
        Node::new(&state.to_string(), shape)
    };
    let mut graph = Graph { nodes: automaton.states().map(node).collect(), edges: Vec::new() };
    for (source, edge) in automaton.all_edges() {
        let mark = if edge.is_accepting() && !on_states { "● " } else { "" };
        let guard = if edge.is_jump() {
            "ε".into()
        } else {
            any_of(formulas, &alphabet.cover(edge.guard)?)
        };
        graph.edges.push(Edge::new(source, edge.target, &format!("{mark}{guard}")));
    }
    Ok(Panel::graph(&format!("Automaton: {}", count(automaton.state_count(), "state")), graph))
}

fn plan_panel(subgoals: &mut Subgoals, route: &Route) -> Panel {
    let is_held = matches!(route.cycle[..], [only] if subgoals.is_rest(only));
    let moves = route.prefix.iter().chain(if is_held { &[][..] } else { &route.cycle });
    if moves.clone().count() > MOST_STATES {
        return Panel::remark("Plan", &subgoals.words(route));
    }
    let mut nodes: Vec<_> =
        moves.map(|&id| Node::new(&subgoals.move_words(id), Shape::Box)).collect();
    if is_held {
        let ending = subgoals.ending(route, &[]);
        let idle = if subgoals.inputs.is_empty() { "done" } else { "wait" };
        nodes.push(Node::new(if ending.is_empty() { idle } else { &ending }, Shape::DoubleBox));
    }
    let mut edges: Vec<_> = (1..nodes.len()).map(|next| Edge::new(next - 1, next, "")).collect();
    edges.extend((!is_held).then(|| Edge::new(nodes.len() - 1, route.prefix.len(), "repeat")));
    Panel::graph("Plan", Graph { nodes, edges })
}
