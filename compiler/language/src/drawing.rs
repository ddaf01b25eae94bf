//! The picture of a spec: its plan beside its automaton.

use ltlc_automata::emit::{MOST_EDGES, MOST_STATES};
use ltlc_automata::translate::{Options, translate};
use ltlc_draw::{Panel, document};
use ltlc_logic::budget::OverBudget;

use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::explain;
use crate::resolve::{Program, Spec};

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
    let plan = match explain::strategy(program, spec, &options.budget) {
        Some(phrases) => phrases.map(|phrases| Panel::remarks("Plan", &phrases)),
        None => explain::plan(program, spec, &options.budget).map(|plan| match plan {
            Ok((mut subgoals, outline)) => subgoals.panel(&outline.route),
            Err(reason) => Panel::remark("No plan", &reason.to_string()),
        }),
    };
    let plan =
        plan.unwrap_or_else(|reason| Panel::remark("The plan is not known", &reason.to_string()));
    let automaton = translate(&program.formulas, spec.formula, &program.rules, options)
        .and_then(|mut translation| translation.panel());
    let omission = automaton.as_ref().err().copied();
    let automaton =
        automaton.unwrap_or_else(|reason| Panel::remark("Too large to draw", &reason.to_string()));
    Picture { svg: document(&spec.name, vec![plan, automaton]), omission }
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
