//! Finds the declarations that lead back to themselves, which could never be written out.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::{Scope, SymbolId};
use crate::diagnostic::{Code, Diagnostic, list, quote};
use crate::source::Span;

/// One declaration's mention of a declared name.
pub(super) struct Mention {
    /// The position of the declaration's file, and its position there.
    pub module: usize,
    pub item: usize,
    pub of: SymbolId,
    pub span: Span,
}

/// Reports each group of declarations that use one another, and marks them as broken.
pub(super) fn break_cycles(mentions: &[Mention], scope: &mut Scope, errors: &mut Vec<Diagnostic>) {
    let owners: FxHashMap<_, _> =
        scope.symbols().map(|(id, symbol)| ((symbol.module, symbol.item), id)).collect();
    let node = |symbol: SymbolId| NodeIndex::new(symbol.index());
    let symbol = |node: &NodeIndex| SymbolId::new(node.index());
    let uses = mentions.iter().filter_map(|&Mention { module, item, of, span }| {
        Some((node(*owners.get(&(module, item))?), node(of), span))
    });
    let graph = DiGraph::<(), Span>::from_edges(uses);
    for mut group in kosaraju_scc(&graph) {
        group.sort_unstable();
        let onward = graph.neighbors(group[0]).find(|next| group.binary_search(next).is_ok());
        let Some(edge) = onward.and_then(|next| graph.find_edge(group[0], next)) else { continue };
        let group: Vec<_> = group.iter().map(symbol).collect();
        errors.push(recursion(&group, graph[edge], scope));
        for member in group {
            scope.symbol_mut(member).is_broken = true;
        }
    }
}

/// The error for a group whose first member mentions one of them at `span`.
fn recursion(group: &[SymbolId], span: Span, scope: &Scope) -> Diagnostic {
    const MOST_NAMED: usize = 3;
    let name = |&id: &SymbolId| quote(&scope[id].name.text);
    let (first, others) = (&group[0], &group[1..]);
    let mut message = format!("{} is defined in terms of itself", name(first));
    if !others.is_empty() {
        let more = (others.len() > MOST_NAMED).then(|| "others".to_owned());
        let through = others.iter().take(MOST_NAMED).map(name).chain(more);
        message += &format!(", through {}", list(through, "and"));
    }
    Diagnostic::new(Code::Recursion, span, message)
        .here("writing this out would never end")
        .help("say what repeats with `G`, `F` or `U`: `b | (a & X itself)` is `a U b`")
}
