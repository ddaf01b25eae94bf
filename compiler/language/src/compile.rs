//! From a program to a plan, which stands without its source.

use std::collections::BTreeMap;
use std::sync::Arc;

use ltlc_logic::formula::Formulas;
use ltlc_plan::{Aliases, Clause, Plan, Task};

use crate::resolve::{Op, Program, Rule, Spec};

/// The clauses of `spec`. One that comes out of a call along with others has no words of its own,
/// and is written out.
pub(crate) fn clauses(program: &Program, spec: &Spec, formulas: &mut Formulas) -> Vec<Clause> {
    let rules = spec.term.rules();
    let meanings = spec.term.formulas(rules.iter().map(|rule| rule.part), formulas);
    let text = |part| program.sources.text(spec.term[part].span);
    let mut calls = BTreeMap::new();
    let clause = |(rule, formula): (Rule, _)| {
        let clause = match rule.name {
            Some(name) => Clause::new(text(name), formula),
            None => {
                let words = || Clause::new(text(rule.words), formula).text.into();
                let call = Some(Arc::clone(calls.entry(rule.words).or_insert_with(words)));
                Clause { call, ..Clause::written_out(formula, formulas) }
            }
        };
        Clause { priority: rule.priority, ..clause }
    };
    rules.into_iter().zip(meanings).map(clause).collect()
}

/// The defined names that the specs and assumptions use for conditions on one step.
fn aliases(program: &Program, formulas: &mut Formulas) -> Aliases {
    let mut found = BTreeMap::new();
    let specs = program.specs.iter().map(|spec| &spec.term);
    for term in specs.chain(program.assumptions.iter().map(|assumed| &assumed.term)) {
        let uses = term.parts().filter(|(_, part)| matches!(part.op, Op::Name | Op::Call));
        let (names, parts): (Vec<_>, Vec<_>) = uses
            .filter_map(|(id, part)| {
                let name = program.sources.text(part.span).trim_matches('"');
                let is_defined = program.scope[program.scope.value(name)?].body.is_some();
                (is_defined && !found.contains_key(name)).then_some((name, id))
            })
            .unzip();
        if !parts.is_empty() {
            found.extend(names.into_iter().zip(term.formulas(parts, formulas)));
        }
    }
    found.retain(|name, id| formulas.is_boolean(*id) && formulas.find_label(name).is_none());
    Aliases::new(found, formulas)
}

impl From<&Program> for Plan {
    fn from(program: &Program) -> Plan {
        let mut formulas = program.formulas.clone();
        let task = |spec: &Spec| Task {
            name: spec.name.clone(),
            formula: spec.formula,
            clauses: clauses(program, spec, &mut formulas),
        };
        let assumed = program.assumptions.iter();
        Plan {
            tasks: program.specs.iter().map(task).collect(),
            aliases: aliases(program, &mut formulas).into(),
            formulas,
            rules: program.rules.clone(),
            world: program.world.clone(),
            inputs: program.inputs.clone(),
            comparisons: program.comparisons.clone(),
            assumptions: assumed
                .map(|a| Clause::new(program.sources.text(a.span), a.formula))
                .collect(),
        }
    }
}
