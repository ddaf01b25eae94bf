//! From labels and their rules to the representation of an alphabet.

use indexmap::IndexSet;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Rules;
use super::diagram::{Branch, Diagram, Diagrams};
use crate::budget::recurse;
use crate::formula::LabelId;

/// The labels of an alphabet. A label's position is its level in a diagram.
pub(super) type Levels = IndexSet<LabelId, FxBuildHasher>;

/// Orders the labels, and returns with them the letters that the rules allow. A label that only
/// the rules mention is quantified away: a letter is allowed if it can be completed.
pub(super) fn encode(
    labels: &[LabelId],
    rules: &Rules,
    diagrams: &mut Diagrams,
) -> (Levels, Diagram) {
    // Formulas are built from the inside out, and testing the latest label first lets each new
    // diagram sit on top of the old ones.
    let mut visible: Levels = labels.iter().copied().collect();
    visible.reverse();
    if rules.is_empty() {
        return (visible, Diagram::TRUE);
    }
    let rules = &without_bystanders(rules, &visible);
    let every = keep_related_together(visible.clone(), rules);
    let allowed =
        obeying(&rules.map(|label| every.get_index_of(label).unwrap_or(0) as u32), diagrams);
    let levels: Levels = every.iter().copied().filter(|label| visible.contains(label)).collect();
    let new_level: Vec<_> = every.iter().map(|label| levels.get_index_of(label)).collect();
    (levels, project(allowed, &new_level, diagrams, &mut FxHashMap::default()))
}

/// The rules without the labels that only exclude others and are not `visible`. Those can always be
/// false, and are most of a large world's.
fn without_bystanders(rules: &Rules, visible: &Levels) -> Rules {
    let implied = rules.implies.iter().flat_map(|(a, b)| [a, b]);
    let bound: FxHashSet<_> = rules.one_of.iter().flatten().chain(implied).collect();
    let mut rules = rules.clone();
    for group in &mut rules.exclusive {
        group.retain(|label| visible.contains(label) || bound.contains(label));
    }
    rules
}

/// Adds the labels of the rules, and moves those that a rule relates side by side. Interleaved,
/// `n` unrelated groups would take a diagram of size `2^n`.
fn keep_related_together(mut labels: Levels, rules: &Rules) -> Levels {
    let rules = rules.map(|&label| labels.insert_full(label).0);
    let mut related = UnionFind::new(labels.len());
    let groups = rules.exclusive.iter().chain(&rules.one_of);
    let neighbours = groups.flat_map(|group| group.windows(2)).map(|pair| (pair[0], pair[1]));
    for (a, b) in neighbours.chain(rules.implies.iter().copied()) {
        related.union(a, b);
    }
    let mut first_of_family = FxHashMap::default();
    let mut keyed: Vec<_> = (0..labels.len())
        .map(|index| (*first_of_family.entry(related.find_mut(index)).or_insert(index), index))
        .collect();
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, index)| labels[index]).collect()
}

fn obeying(rules: &Rules<u32>, diagrams: &mut Diagrams) -> Diagram {
    let mut parts = Vec::new();
    let groups = rules.exclusive.iter().map(|group| (group, Diagram::TRUE));
    for (group, if_none) in groups.chain(rules.one_of.iter().map(|group| (group, Diagram::FALSE))) {
        let mut levels = group.clone();
        levels.sort_unstable();
        levels.dedup();
        let (mut none, mut allowed) = (Diagram::TRUE, if_none);
        for &level in levels.iter().rev() {
            allowed = diagrams.branch(level, allowed, none);
            none = diagrams.branch(level, none, Diagram::FALSE);
        }
        parts.push(allowed);
    }
    for &(a, b) in &rules.implies {
        let (a, b) = (diagrams.variable(a), diagrams.variable(b));
        parts.push(diagrams.or(!a, b));
    }
    parts.into_iter().fold(Diagram::TRUE, |all, part| diagrams.and(all, part))
}

fn project(
    f: Diagram,
    new_level: &[Option<usize>],
    diagrams: &mut Diagrams,
    done: &mut FxHashMap<Diagram, Diagram>,
) -> Diagram {
    if f.is_constant() {
        return f;
    }
    if let Some(&projected) = done.get(&f) {
        return projected;
    }
    let Branch { level, low, high } = diagrams.top(f);
    let [low, high] = recurse(|| [low, high].map(|half| project(half, new_level, diagrams, done)));
    let projected = match new_level[level as usize] {
        Some(level) => diagrams.branch(level as u32, low, high),
        None => diagrams.or(low, high),
    };
    done.insert(f, projected);
    projected
}

/// Numbers the allowed letters, if there are at most 64. Returns the set of them all and, for each
/// level, the set in which its label holds. A letter comes after those that it includes.
pub(super) fn tabulate(
    allowed: Diagram,
    levels: usize,
    diagrams: &Diagrams,
) -> Option<(u64, Vec<u64>)> {
    let mut columns = vec![0; levels];
    let count = number_letters(allowed, 0, 0, &mut columns, diagrams)?;
    Some((first_bits(count), columns))
}

/// Gives the letters of `f` the numbers from `next` on, and returns the first that is left.
fn number_letters(
    f: Diagram,
    level: usize,
    next: u32,
    columns: &mut [u64],
    diagrams: &Diagrams,
) -> Option<u32> {
    if f == Diagram::FALSE {
        return Some(next);
    }
    if level == columns.len() {
        return (next < u64::BITS).then_some(next + 1);
    }
    let (low, high) = diagrams.cofactors(f, level as u32);
    recurse(|| {
        let middle = number_letters(low, level + 1, next, columns, diagrams)?;
        let end = number_letters(high, level + 1, middle, columns, diagrams)?;
        columns[level] |= first_bits(end) & !first_bits(middle);
        Some(end)
    })
}

fn first_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}
