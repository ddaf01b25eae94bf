//! Graphs for Graphviz. They are for people, so guards leave out what the label rules say.

use super::{Notation, Page, quoted};
use crate::budget::OverBudget;
use crate::translate::{Acceptance, Translation};

pub(super) fn write(translation: &mut Translation, title: &str) -> Result<String, OverBudget> {
    let Translation { automaton, acceptance, alphabet, formulas } = translation;
    let on_states = *acceptance == Acceptance::State;
    let labels =
        alphabet.labels().into_iter().map(|label| escaped(&formulas.spelling(label))).collect();
    let notation =
        Notation { labels, constants: ["false", "true"], and: " & ", or: " | ", is_exact: false };
    let mut page = Page::new(notation, alphabet, automaton.edge_count());

    writeln!(page, "digraph {} {{", quoted(title));
    writeln!(
        page,
        "  rankdir=LR\n  node [shape=circle]\n  start [shape=point, style=invis]\n  start -> 0"
    );
    for state in automaton.states() {
        writeln!(
            page,
            "  {state}{}",
            if on_states && automaton.is_accepting(state) { " [shape=doublecircle]" } else { "" }
        );
        for edge in automaton.edges(state) {
            write!(page, "  {state} -> {} [label=\"", edge.target);
            if edge.is_jump() {
                writeln!(page, "ε\", style=dashed]");
            } else {
                page.guard(edge.guard)?;
                writeln!(
                    page,
                    "\"{}]",
                    if !on_states && edge.is_accepting() {
                        ", color=\"black:invis:black\""
                    } else {
                        ""
                    }
                );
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
