//! Labels as the variables of decision diagrams.
//!
//! Labels that exclude each other share one variable, whose value says which of them holds: 300
//! places take 9 bits, and no diagram has to say that the robot is in only one.

use std::cmp::Reverse;

use indexmap::IndexSet;
use ltlc_logic::alphabet::diagram::{Diagram, Diagrams};
use ltlc_logic::alphabet::{Cube, Letter, Rules};
use ltlc_logic::formula::LabelId;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::symbolic::{Bits, Symbolic, Valuation};

/// Labels of which at most one holds. Value `k` stands for label `k - 1`, and any other for none.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub labels: Vec<LabelId>,
    pub bits: Bits,
    pub is_input: bool,
}

/// The variables of a game, and what each level is for.
#[derive(Clone, Debug)]
pub(crate) struct Variables {
    /// By level.
    pub all: Vec<Variable>,
    /// The variable of each label, and the value that stands for it.
    values: FxHashMap<LabelId, (usize, usize)>,
    /// The levels of the robot's own labels.
    pub own: Valuation,
    /// The levels of the inputs.
    pub inputs: Valuation,
    /// The number of levels.
    pub levels: u32,
}

impl Variables {
    /// Variables for automata that read these labels and need this many levels of their own, and
    /// the first of those levels for each. An automaton comes right after the last label that it
    /// reads, since a diagram is small where what belongs together is close together.
    pub fn new(
        readers: &[(Vec<LabelId>, u32)],
        rules: &Rules,
        inputs: &[LabelId],
    ) -> (Variables, Vec<u32>) {
        let used = related(readers.iter().flat_map(|(labels, _)| labels).copied().collect(), rules);
        let groups = grouped(&used, rules, inputs);
        let mut values = FxHashMap::default();
        for (variable, group) in groups.iter().enumerate() {
            values.extend(group.iter().zip(1..).map(|(&label, value)| (label, (variable, value))));
        }
        let mut following = vec![Vec::new(); groups.len() + 1];
        for (reader, (labels, _)) in readers.iter().enumerate() {
            following[labels.iter().map(|label| values[label].0 + 1).max().unwrap_or(0)]
                .push(reader);
        }

        let (mut all, mut firsts, mut levels) = (Vec::new(), vec![0; readers.len()], 0);
        for (group, following) in
            [None].into_iter().chain(groups.into_iter().map(Some)).zip(following)
        {
            if let Some(labels) = group {
                let bits = Bits::holding(levels, labels.len() + 1);
                all.push(Variable {
                    is_input: inputs.binary_search(&labels[0]).is_ok(),
                    labels,
                    bits,
                });
                levels = bits.end();
            }
            for reader in following {
                firsts[reader] = levels;
                levels += readers[reader].1;
            }
        }
        let [own, inputs] = [false, true].map(|is_input| {
            let mut mask = Valuation::new(levels as usize);
            let chosen = all.iter().filter(|variable| variable.is_input == is_input);
            chosen.for_each(|variable| mask.set_number(variable.bits, usize::MAX));
            mask
        });
        (Variables { all, values, own, inputs, levels }, firsts)
    }

    /// The variable that has this level, which must be one of a label.
    pub fn at(&self, level: u32) -> &Variable {
        &self.all[self.all.partition_point(|variable| variable.bits.end() <= level)]
    }

    /// Where a label holds. One that makes no difference to the game never does.
    pub fn label(&self, label: LabelId, diagrams: &mut Diagrams) -> Diagram {
        let value = self.values.get(&label);
        value.map_or(Diagram::FALSE, |&(variable, value)| {
            diagrams.equals(self.all[variable].bits, value)
        })
    }

    pub fn cube(&self, cube: &Cube, diagrams: &mut Diagrams) -> Diagram {
        cube.literals().iter().rev().fold(Diagram::TRUE, |rest, literal| {
            let holds = self.label(literal.label, diagrams);
            diagrams.and(rest, if literal.holds { holds } else { !holds })
        })
    }

    /// Sets every label as `letter` has it.
    pub fn write(&self, letter: &Letter, values: &mut Valuation) {
        values.clear(&self.own);
        values.clear(&self.inputs);
        for &(variable, value) in letter.labels().filter_map(|label| self.values.get(&label)) {
            values.set_number(self.all[variable].bits, value);
        }
    }

    pub fn read(&self, values: &Valuation) -> Letter {
        self.all.iter().filter_map(|variable| variable.label(values)).collect()
    }

    /// What the label rules ask beyond the variables' own meaning: of the robot alone, and of the
    /// inputs.
    pub fn constraints(&self, rules: &Rules, diagrams: &mut Diagrams) -> [Diagram; 2] {
        let mut parts = [Vec::new(), Vec::new()];
        let mut add = |labels: &[LabelId], constraint| {
            let is_input =
                |label| self.values.get(label).is_some_and(|&(it, _)| self.all[it].is_input);
            parts[usize::from(labels.iter().any(is_input))].push(constraint);
        };
        let groups = rules.exclusive.iter().map(|group| (group, false));
        for (group, needs_one) in groups.chain(rules.one_of.iter().map(|group| (group, true))) {
            let mut known: Vec<_> =
                group.iter().filter_map(|it| Some((*self.values.get(it)?, *it))).collect();
            known.sort_unstable();
            let (mut none, mut at_most_one) = (Diagram::TRUE, Diagram::TRUE);
            for shared in known.chunk_by(|a, b| a.0.0 == b.0.0).rev() {
                let each: Vec<_> =
                    shared.iter().map(|&(_, label)| self.label(label, diagrams)).collect();
                let here = diagrams.any(each);
                at_most_one = diagrams.ite(here, none, at_most_one);
                none = diagrams.and(none, !here);
            }
            add(
                group,
                if needs_one && !known.is_empty() {
                    diagrams.and(at_most_one, !none)
                } else {
                    at_most_one
                },
            );
        }
        for &(a, b) in &rules.implies {
            let [premise, consequence] = [a, b].map(|label| self.label(label, diagrams));
            add(&[a, b], diagrams.or(!premise, consequence));
        }
        parts.map(|parts| diagrams.all(parts))
    }
}

impl Variable {
    /// Where none of its labels holds.
    pub fn none(&self, diagrams: &mut Diagrams) -> Diagram {
        let beyond =
            self.bits.of(self.labels.len()).rev().fold(Diagram::FALSE, |rest, (level, bit)| {
                match bit {
                    true => diagrams.branch(level, Diagram::FALSE, rest),
                    false => diagrams.branch(level, rest, Diagram::TRUE),
                }
            });
        let zero = diagrams.equals(self.bits, 0);
        diagrams.or(zero, beyond)
    }

    /// The label that holds, if any does.
    pub fn label(&self, values: &Valuation) -> Option<LabelId> {
        self.labels.get(values.number(self.bits).checked_sub(1)?).copied()
    }
}

type Labels = IndexSet<LabelId, FxBuildHasher>;

/// The labels, each followed by those whose value it can force: `inside(1,1)` excludes `room(2,2)`
/// only by way of `room(1,1)`.
fn related(used: Vec<LabelId>, rules: &Rules) -> Labels {
    let mut forced: FxHashMap<LabelId, Vec<&[LabelId]>> = FxHashMap::default();
    for (a, b) in &rules.implies {
        forced.entry(*a).or_default().push(std::slice::from_ref(b));
    }
    for group in &rules.one_of {
        group.iter().for_each(|&label| forced.entry(label).or_default().push(group));
    }
    let mut all = Labels::default();
    let mut pending: Vec<_> = used.into_iter().rev().collect();
    while let Some(label) = pending.pop() {
        if all.insert(label) {
            let more = forced.get(&label).into_iter().flatten().copied().flatten();
            pending.extend(more.filter(|&label| !all.contains(label)));
        }
    }
    all
}

/// The labels of each variable, in the order of their first use; but the robot's groups, which
/// many rules read, come first.
fn grouped(used: &Labels, rules: &Rules, inputs: &[LabelId]) -> Vec<Vec<LabelId>> {
    let is_input = |label: &LabelId| inputs.binary_search(label).is_ok();
    let mut declared: Vec<_> = rules.one_of.iter().chain(&rules.exclusive).collect();
    declared.sort_by_key(|group| Reverse(group.len()));
    let (mut groups, mut taken) = (Vec::new(), FxHashSet::default());
    for group in declared {
        let free = group.iter().filter(|&label| used.contains(label) && taken.insert(*label));
        let (of_inputs, own): (Vec<_>, Vec<_>) = free.copied().partition(is_input);
        groups.extend([of_inputs, own].into_iter().filter(|group| !group.is_empty()));
    }
    groups.extend(used.iter().filter(|&label| !taken.contains(label)).map(|&label| vec![label]));
    groups.sort_by_cached_key(|group| {
        let is_shared = group.len() > 2 && !is_input(&group[0]);
        (!is_shared, group.iter().map(|label| used.get_index_of(label)).min())
    });
    groups
}
