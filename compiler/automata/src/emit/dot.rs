//! Graphs for Graphviz. They are for people, so guards leave out what the label rules say.

use ltlc_logic::budget::OverBudget;
use ltlc_logic::spelling::in_quotes;

use super::page::{Notation, Page};
use crate::translate::{Acceptance, Translation};

const DOUBLE_LINE: &str = ", color=\"black:invis:black\"";

pub(super) fn write(translation: &mut Translation, title: &str) -> Result<String, OverBudget> {
    let Translation { automaton, acceptance, alphabet, formulas } = translation;
    let on_states = *acceptance == Acceptance::State;
    let labels =
        alphabet.labels().into_iter().map(|label| escaped(&formulas.spelling(label))).collect();
    let notation =
        Notation { labels, constants: ["false", "true"], and: " & ", or: " | ", is_exact: false };
    let mut page = Page::new(notation, alphabet, automaton.edge_count());

    writeln!(page, "digraph {} {{", in_quotes(title));
    writeln!(page, "  rankdir=LR\n  node [shape=circle]");
    writeln!(page, "  start [shape=point, style=invis]\n  start -> 0");
    for state in automaton.states() {
        let is_marked = on_states && automaton.is_accepting(state);
        writeln!(page, "  {state}{}", if is_marked { " [shape=doublecircle]" } else { "" });
        for edge in automaton.edges(state) {
            write!(page, "  {state} -> {} [label=\"", edge.target);
            if edge.is_jump() {
                writeln!(page, "ε\", style=dashed]");
            } else {
                page.guard(edge.guard)?;
                let is_marked = !on_states && edge.is_accepting();
                writeln!(page, "\"{}]", if is_marked { DOUBLE_LINE } else { "" });
            }
        }
    }
    writeln!(page, "}}");
    Ok(page.text)
}

/// Text for the inside of a quoted label, where Graphviz also reads entities such as `&lt;`.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('\\', "\\\\").replace('"', "\\\"")
}
