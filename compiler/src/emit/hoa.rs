//! The Hanoi Omega-Automata format (Babiak et al., 2015).

use super::{Notation, Page, quoted};
use crate::alphabet::Conditions;
use crate::budget::OverBudget;
use crate::translate::Translation;

pub(super) fn write(translation: &mut Translation, title: &str) -> Result<String, OverBudget> {
    let names: Vec<_> = translation.names().into_iter().map(quoted).collect();
    let Translation { automaton, alphabet, .. } = translation;
    let labels = (0..names.len()).map(|index| index.to_string()).collect();
    let notation = Notation { labels, constants: ["f", "t"], and: "&", or: " | ", is_exact: true };
    let mut page = Page::new(notation, Conditions::new(alphabet));

    writeln!(page, "HOA: v1\nname: {}", quoted(title));
    write!(page, "States: {}\nStart: 0\nAP: {}", automaton.state_count(), names.len());
    for name in names {
        write!(page, " {name}");
    }
    writeln!(page, "\nacc-name: Buchi\nAcceptance: 1 Inf(0)");
    writeln!(page, "properties: trans-labels explicit-labels state-acc");
    writeln!(page, "--BODY--");
    for state in automaton.states() {
        writeln!(page, "State: {state}{}", if automaton.is_accepting(state) { " {0}" } else { "" });
        for edge in automaton.edges(state) {
            write!(page, "[");
            page.guard(edge.guard)?;
            writeln!(page, "] {}", edge.target);
        }
    }
    writeln!(page, "--END--");
    Ok(page.text)
}
