//! Labels as the author of a spec can write them.

use rustc_hash::FxHashMap;

use super::spell_label;
use crate::resolve::{Comparison, Op, Part, Program, Term};
use crate::syntax::Prefix;
use crate::syntax::token::{name_text, spell};

pub(crate) struct Speller<'a> {
    program: &'a Program,
    /// For each literal that the spec calls by the name of an atom, that name as it is written.
    aliases: FxHashMap<(&'a str, bool), &'a str>,
}

impl<'a> Speller<'a> {
    pub fn new(program: &'a Program, term: &Term) -> Self {
        let alias = |(_, part): (_, &Part)| {
            let body = *part.operands.first().filter(|_| part.op == Op::Name)?;
            let negated = term.under(Prefix::Not, body);
            let Op::Label(label) = term[negated.unwrap_or(body)].op else { return None };
            let written = program.sources.text(part.span);
            let literal = (program.formulas.name(label), negated.is_none());
            program.scope.value(&name_text(written)).map(|_| (literal, written))
        };
        Self { program, aliases: term.parts().filter_map(alias).collect() }
    }

    /// Whether a formula can speak of this label.
    pub fn has_name(&self, label: &str) -> bool {
        self.can_list(label) || self.aliases.contains_key(&(label, false))
    }

    /// A formula that says whether a label holds.
    pub fn literal(&self, label: &str, holds: bool) -> String {
        match [holds, !holds].map(|holds| self.aliases.get(&(label, holds))) {
            [Some(alias), _] => (*alias).to_owned(),
            [_, Some(opposite)] => format!("!{opposite}"),
            _ => format!("{}{}", if holds { "" } else { "!" }, spell_label(self.program, label)),
        }
    }

    /// The facts of a `test`'s step at which just these labels hold. A threshold that has no name
    /// is given by a value of its field.
    pub fn step<'b>(&self, labels: impl Iterator<Item = &'b str>) -> Vec<String> {
        let labels: Vec<_> = labels.collect();
        let mut facts = Vec::new();
        for &label in &labels {
            let value = (!self.can_list(label)).then(|| self.value_for(label, &labels)).flatten();
            let fact = value.unwrap_or_else(|| self.literal(label, true));
            facts.extend((!facts.contains(&fact)).then_some(fact));
        }
        facts
    }

    /// Whether a step of a test can list this label.
    fn can_list(&self, label: &str) -> bool {
        let scope = &self.program.scope;
        self.aliases.contains_key(&(label, true))
            || scope.value(label).is_some()
            || scope.is_world_label(label)
    }

    /// `field = value` for the field that `label` tests, so that `holding` are its labels that hold.
    fn value_for(&self, label: &str, holding: &[&str]) -> Option<String> {
        let (all, formulas) = (&self.program.comparisons, &self.program.formulas);
        let field = &all.iter().find(|it| formulas.name(it.label) == label)?.field;
        let tests: Vec<_> = all.iter().filter(|it| it.field == *field).collect();
        let is_wanted = |test: &Comparison| holding.contains(&formulas.name(test.label));
        let near = tests.iter().flat_map(|test| [test.value, test.value - 1.0, test.value + 1.0]);
        let between = tests.windows(2).map(|pair| pair[0].value.midpoint(pair[1].value));
        let value = near
            .chain(between)
            .filter(|&value| tests.iter().all(|test| test.holds(value) || !is_wanted(test)))
            .min_by_key(|&value| tests.iter().filter(|test| test.holds(value)).count())?;
        Some(format!("{} = {value}", spell(field)))
    }
}
