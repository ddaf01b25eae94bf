//! The Hanoi Omega-Automata format (Babiak et al., 2015).

use super::{Notation, Page, quoted};
use crate::budget::OverBudget;
use crate::translate::{Acceptance, Translation};

pub(super) fn write(translation: &mut Translation, title: &str) -> Result<String, OverBudget> {
    let names: Vec<_> = translation.names().into_iter().map(quoted).collect();
    let Translation { automaton, acceptance, alphabet, .. } = translation;
    let on_states = *acceptance == Acceptance::State;
    let mark = |is_marked| if is_marked { " {0}" } else { "" };
    let labels = (0..names.len()).map(|index| index.to_string()).collect();
    let notation = Notation { labels, constants: ["f", "t"], and: "&", or: " | ", is_exact: true };
    let mut page = Page::new(notation, alphabet, automaton.edge_count());

    writeln!(page, "HOA: v1\nname: {}", quoted(title));
    write!(page, "States: {}\nStart: 0\nAP: {}", automaton.state_count(), names.len());
    for name in names {
        write!(page, " {name}");
    }
    writeln!(page, "\nacc-name: Buchi\nAcceptance: 1 Inf(0)");
    writeln!(
        page,
        "properties: trans-labels explicit-labels {}-acc",
        if on_states { "state" } else { "trans" }
    );
    writeln!(page, "--BODY--");
    for state in automaton.states() {
        writeln!(page, "State: {state}{}", mark(on_states && automaton.is_accepting(state)));
        for edge in automaton.edges(state) {
            // HOA has no way to write a jump. Rabinizer writes one as an edge with no label.
            if !edge.is_jump() {
                write!(page, "[");
                page.guard(edge.guard)?;
                write!(page, "] ");
            }
            writeln!(page, "{}{}", edge.target, mark(!on_states && edge.is_accepting()));
        }
    }
    writeln!(page, "--END--");
    Ok(page.text)
}
