//! The Hanoi Omega-Automata format (Babiak et al., 2015).

use ltlc_logic::budget::OverBudget;
use ltlc_logic::spelling::in_quotes;

use super::page::{Notation, Page};
use crate::translate::{Acceptance, Translation};

/// With more labels than this, the label rules are written once, as an alias, and not into every
/// guard. Simple parsers know no aliases, so smaller automata do without.
const MAX_LABELS_WITHOUT_ALIAS: usize = 64;

pub(super) fn write(translation: &mut Translation, title: &str) -> Result<String, OverBudget> {
    let names: Vec<_> = translation.names().into_iter().map(in_quotes).collect();
    let Translation { automaton, acceptance, alphabet, .. } = translation;
    let on_states = *acceptance == Acceptance::State;
    let mark = |is_marked| if is_marked { " {0}" } else { "" };
    let labels = (0..names.len()).map(|index| index.to_string()).collect();
    let has_alias = alphabet.is_restricted() && names.len() > MAX_LABELS_WITHOUT_ALIAS;
    let rules = alphabet.all();
    let notation = Notation { labels, constants: ["f", "t"], and: "&", or: " | ", is_exact: true };
    let mut page = Page::new(notation, alphabet, automaton.edge_count());

    writeln!(page, "HOA: v1\nname: {}", in_quotes(title));
    write!(page, "States: {}\nStart: 0\nAP: {}", automaton.state_count(), names.len());
    for name in names {
        write!(page, " {name}");
    }
    if has_alias {
        write!(page, "\nAlias: @rules ");
        page.guard(rules)?;
        page.notation.is_exact = false;
    }
    let [open, close] = if has_alias { ["[@rules&(", ")] "] } else { ["[", "] "] };
    writeln!(page, "\nacc-name: Buchi\nAcceptance: 1 Inf(0)");
    let marked = if on_states { "state" } else { "trans" };
    writeln!(page, "properties: trans-labels explicit-labels {marked}-acc");
    writeln!(page, "--BODY--");
    for state in automaton.states() {
        writeln!(page, "State: {state}{}", mark(on_states && automaton.is_accepting(state)));
        for edge in automaton.edges(state) {
            // HOA has no way to write a jump. Rabinizer writes one as an edge with no label.
            if !edge.is_jump() {
                page.text.push_str(open);
                page.guard(edge.guard)?;
                page.text.push_str(close);
            }
            writeln!(page, "{}{}", edge.target, mark(!on_states && edge.is_accepting()));
        }
    }
    writeln!(page, "--END--");
    Ok(page.text)
}
