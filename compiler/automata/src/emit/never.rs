//! Never claims, which Spin checks a Promela model against.

use ltlc_logic::budget::OverBudget;

use super::page::{Notation, Page};
use crate::automaton::State;
use crate::translate::Translation;

/// The words that Promela reserves.
const KEYWORDS: &str = "D_proctype active assert atomic bit bool break byte c_code c_decl c_expr \
                        c_state c_track chan d_step do else empty enabled eval false fi for full \
                        get_priority goto hidden if init inline int len local ltl mtype nempty \
                        never nfull notrace od of pc_value pid printf printm priority proctype \
                        provided return run select set_priority short show skip timeout trace \
                        true typedef unless unsigned xr xs";

pub(super) fn write(translation: &mut Translation, title: &str) -> Result<String, OverBudget> {
    let names: Vec<_> = translation.names().into_iter().map(str::to_owned).collect();
    let labels = expressions(&names);
    let Translation { automaton, alphabet, .. } = translation;
    let notation = Notation {
        labels: labels.clone(),
        constants: ["false", "true"],
        and: " && ",
        or: " || ",
        is_exact: true,
    };
    let mut page = Page::new(notation, alphabet, automaton.edge_count());
    let label = |state: State| {
        format!("{}_S{state}", if automaton.is_accepting(state) { "accept" } else { "T0" })
    };

    writeln!(page, "never {{ /* {} */", commented(title));
    for (name, stand_in) in names.iter().zip(&labels).filter(|(name, _)| !is_expression(name)) {
        writeln!(page, "/* {stand_in} stands for: {} */", commented(name));
    }
    for state in automaton.states() {
        writeln!(page, "{}:", label(state));
        if automaton.edges(state).is_empty() {
            writeln!(page, "  false;");
            continue;
        }
        writeln!(page, "  if");
        for edge in automaton.edges(state) {
            write!(page, "  :: (");
            page.guard(edge.guard)?;
            writeln!(page, ") -> goto {}", label(edge.target));
        }
        writeln!(page, "  fi;");
    }
    writeln!(page, "}}");
    Ok(page.text)
}

/// Each name as a Promela expression. One that Promela cannot read gets a fresh identifier.
fn expressions(names: &[String]) -> Vec<String> {
    let mut prefix = "label".to_owned();
    while names.iter().any(|name| name.starts_with(&prefix)) {
        prefix.push('_');
    }
    let expression = |(index, name): (usize, &String)| match name {
        _ if is_identifier(name) => name.clone(),
        _ if is_expression(name) => format!("({name})"),
        _ => format!("{prefix}{index}"),
    };
    names.iter().enumerate().map(expression).collect()
}

/// Whether a name is an identifier, the call of a macro such as `room(0,2)`, or a comparison such
/// as `battery < 20`.
fn is_expression(name: &str) -> bool {
    let is_operand = |text: &str| is_identifier(text.trim()) || text.trim().parse::<i32>().is_ok();
    let call = name.strip_suffix(')').and_then(|call| call.split_once('('));
    let comparison =
        ["<=", ">=", "==", "!=", "<", ">"].iter().find_map(|relation| name.split_once(relation));
    is_identifier(name)
        || call.is_some_and(|(callee, arguments)| {
            is_identifier(callee) && arguments.split(',').all(is_operand)
        })
        || comparison.is_some_and(|(left, right)| is_operand(left) && is_operand(right))
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !KEYWORDS.split(' ').any(|keyword| keyword == name)
}

/// Text that cannot end the comment that it is put in.
fn commented(text: &str) -> String {
    text.replace("*/", "* /").replace(char::is_control, " ")
}
