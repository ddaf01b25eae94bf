//! Runs automata on lassos, with none of the code that builds them.

use ltlc_compiler::alphabet::{Alphabet, Lasso, Letter};
use ltlc_compiler::automaton::{Automaton, Edge};
use ltlc_compiler::formula::{FormulaId, Formulas};
use ltlc_compiler::resolve::{Form, Options, Program};
use ltlc_compiler::translate::Translation;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, EdgeRef, Walker};

/// Whether some run of the automaton on the lasso leaves no mark pending for ever.
pub fn accepts(automaton: &Automaton, alphabet: &Alphabet, lasso: &Lasso) -> bool {
    let letters: Vec<_> = lasso.prefix.iter().chain(&lasso.cycle).collect();
    let node = |state, step| NodeIndex::new(state * letters.len() + step);
    let mut runs = DiGraph::<(), &Edge>::new();
    runs.add_node(());
    for (step, letter) in letters.iter().enumerate() {
        let next = if step + 1 == letters.len() { lasso.prefix.len() } else { step + 1 };
        let taken = automaton.all_edges().filter(|(_, edge)| alphabet.contains(edge.guard, letter));
        runs.extend_with_edges(
            taken.map(|(state, edge)| (node(state, step), node(edge.target, next), edge)),
        );
    }
    let reachable: Vec<_> = Dfs::new(&runs, node(0, 0)).iter(&runs).collect();
    kosaraju_scc(&runs).iter().filter(|component| reachable.contains(&component[0])).any(
        |component| {
            let leaving = component.iter().flat_map(|&node| runs.edges(node));
            let inside: Vec<_> = leaving
                .filter(|edge| component.contains(&edge.target()))
                .map(|edge| *edge.weight())
                .collect();
            let is_fulfilled =
                |mark| inside.iter().any(|edge| edge.pending().all(|pending| pending != mark));
            inside.first().is_some_and(|edge| edge.pending().all(is_fulfilled))
        },
    )
}

/// Letters over the labels of `source`, in the labels of a translation.
pub fn relabel(letters: &[Letter], source: &Formulas, translation: &Translation) -> Vec<Letter> {
    let label = |label| translation.formulas.find_label(source.name(label));
    letters.iter().map(|letter| letter.labels().filter_map(label).collect()).collect()
}

pub fn parse(text: &str) -> (Formulas, FormulaId) {
    let program = Program::from_text(text, Options { form: Form::Formula, ..Options::default() });
    assert_eq!(program.diagnostics, [], "{text}");
    (program.formulas, program.specs[0].formula)
}
