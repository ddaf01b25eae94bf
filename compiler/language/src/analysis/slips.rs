//! The known slips: formulas that have a meaning, but seldom the one that their author had in mind.

use ltlc_logic::formula::LabelId;
use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, abridge, quote};
use crate::resolve::{Op, Origin, PartId, Program, Spec, Term};
use crate::source::Span;
use crate::syntax::{Infix, Prefix};

/// The labels that are places to go to: they exclude others, are no input and no threshold, and do
/// not hold a smaller place, as a room holds its centre.
pub(super) fn places(program: &Program) -> FxHashSet<LabelId> {
    let mut places: FxHashSet<_> = program.rules.exclusive.iter().flatten().copied().collect();
    places.extend(program.rules.implies.iter().map(|&(inner, _)| inner));
    let thresholds = program.comparisons.iter().map(|comparison| comparison.label);
    let regions = program.rules.implies.iter().map(|&(_, outer)| outer);
    for label in regions.chain(thresholds).chain(program.inputs.iter().copied()) {
        places.remove(&label);
    }
    places
}

pub(super) fn find(program: &Program, spec: &Spec, places: &FxHashSet<LabelId>) -> Vec<Diagnostic> {
    let term = &spec.term;
    let slips = Slips { program, term, booleans: term.booleans() };
    let mut found = Vec::new();
    for (conjunct, site) in term.conjuncts(term.root()) {
        found.extend(slips.missing_always(conjunct, site));
        found.extend(slips.never_leaves(conjunct, site, places));
    }
    // Parts come after their operands, so going backwards finds each one's site before the part.
    let mut sites = vec![None; term.parts().len()];
    sites[term.root().index()] = Some(term.root());
    for (id, part) in term.parts().rev() {
        let Some(site) =
            sites[id.index()].map(|site| if part.origin == Origin::Here { id } else { site })
        else {
            continue;
        };
        part.operands.iter().for_each(|operand| sites[operand.index()] = Some(site));
        if part.origin != Origin::BuiltIn {
            found.extend(
                slips.eventually_implies(id, site).or_else(|| slips.unordered_patrol(id, site)),
            );
        }
    }
    for id in term.buried_priorities() {
        let warning = sites[id.index()]
            .map(|site| slips.at(Code::MisplacedPriority, site, "this `priority` ranks nothing"));
        found.extend(warning.map(|warning| {
            warning.label(term[id].span, "under another operator, this is only `&`").help(
                "rank whole rules, as in `priority(G (fire -> F muster), G F ward)`, and join that \
                 to the rest with `&`",
            )
        }));
    }
    let mut seen = FxHashSet::default();
    found.retain(|slip| seen.insert((slip.span, slip.code)));
    found
}

struct Slips<'a> {
    program: &'a Program,
    term: &'a Term,
    booleans: Vec<bool>,
}

impl Slips<'_> {
    /// `a -> F b`, or `G a -> F b`.
    fn missing_always(&self, id: PartId, site: PartId) -> Option<Diagnostic> {
        let (term, rule) = (self.term, &self.term[id]);
        let (Op::Infix(Infix::Implies), &[trigger, response]) = (rule.op, &rule.operands[..])
        else {
            return None;
        };
        let is_response = |&(part, _): &(PartId, PartId)| {
            matches!(
                term[part].op,
                Op::Prefix(Prefix::Eventually | Prefix::Next, _) | Op::Infix(Infix::Until)
            )
        };
        term.conjuncts(response).iter().find(|part| is_response(part))?;
        let warning = self.at(Code::MissingAlways, site, "this rule looks only at the first step");
        if self.booleans[trigger.index()] {
            let brackets = if rule.outer == rule.span { ["G (", ")"] } else { ["G ", ""] };
            let warning = warning
                .label(term[trigger].span, "if this is false at the first step, nothing is asked")
                .help(format!("for \"whenever\", write `G ({})`", self.text(rule.span)));
            let start = format!("{}{}", gap_before(self.program, rule.outer), brackets[0]);
            let edits = [(rule.outer.before(), start), (rule.outer.after(), brackets[1].into())];
            return Some(self.with_fix(warning, id, "Add `G` around the rule", edits));
        }
        let always = &term[trigger];
        let is_bare = always.op == Op::Prefix(Prefix::Always, None) && always.outer == always.span;
        let condition = *always.operands.first().filter(|_| is_bare)?;
        matches!(term[condition].op, Op::Label(_) | Op::Name).then(|| {
            let inside = term[condition].outer.to(rule.span);
            let warning = self
                .at(Code::MissingAlways, site, "this `G` covers the trigger, and not the rule")
                .label(always.span, "unless this holds, nothing is asked")
                .help(format!(
                    "for \"whenever\", write `G ({})`; if this is meant, put it in brackets",
                    self.text(inside)
                ));
            self.with_fix(
                warning,
                id,
                "Put the rule in brackets",
                [(inside.before(), "(".into()), (inside.after(), ")".into())],
            )
        })
    }

    /// `G dock`, where `dock` is a place.
    fn never_leaves(
        &self,
        id: PartId,
        site: PartId,
        places: &FxHashSet<LabelId>,
    ) -> Option<Diagnostic> {
        let body = self
            .term
            .under(Prefix::Always, id)
            .filter(|_| self.term[id].origin != Origin::BuiltIn)?;
        let mut inner = body;
        while let (Op::Name | Op::Call, &[meaning]) =
            (self.term[inner].op, &self.term[inner].operands[..])
        {
            inner = meaning;
        }
        matches!(self.term[inner].op, Op::Label(label) if places.contains(&label)).then(|| {
            let (span, place) = (self.term[body].outer, self.text(self.term[body].span));
            let warning = self
                .at(
                    Code::NeverLeaves,
                    site,
                    &format!("this needs the robot to start at {} and never leave", quote(&place)),
                )
                .here("`G` is every step, the first included")
                .help(format!(
                    "to come back again and again, write `G F {place}`; to go there and stay, `F \
                     G {place}`"
                ));
            let edits = [(span.before(), format!("{}F ", gap_before(self.program, span)))];
            self.with_fix(warning, id, &format!("Write `G F {place}`"), edits)
        })
    }

    /// `F (a -> b)`
    fn eventually_implies(&self, id: PartId, site: PartId) -> Option<Diagnostic> {
        let (term, whole) = (self.term, &self.term[id]);
        let rule = &term[*whole
            .operands
            .first()
            .filter(|_| matches!(whole.op, Op::Prefix(Prefix::Eventually, _)))?];
        let (Op::Infix(Infix::Implies), &[trigger, response]) = (rule.op, &rule.operands[..])
        else {
            return None;
        };
        let [a, b] = [trigger, response].map(|part| self.text(term[part].outer));
        let warning = self
            .at(
                Code::EventuallyImplies,
                site,
                &format!("this is satisfied by any step at which {} is false", quote(&a)),
            )
            .label(rule.span, "an implication holds whenever its left side does not")
            .help(format!(
                "for both at once, write `F ({a} & {b})`; for a rule that always applies, `G ({a} \
                 -> F {b})`"
            ));
        let is_tight = |part: PartId| {
            !matches!(term[part].op, Op::Infix(_)) || term[part].outer != term[part].span
        };
        let arrow = term[trigger].outer.between(term[response].outer);
        if !is_tight(trigger)
            || !is_tight(response)
            || self.program.sources.text(arrow).contains(['#', '/'])
        {
            return Some(warning);
        }
        Some(self.with_fix(warning, id, "Write `&` in place of `->`", [(arrow, " & ".into())]))
    }

    /// `G F (a & F b)`, or the same with `X F b`.
    fn unordered_patrol(&self, id: PartId, site: PartId) -> Option<Diagnostic> {
        let term = self.term;
        let lap = term.under(Prefix::Always, id).filter(|_| term[id].op != Op::Call)?;
        let stops = term.conjuncts(term.under(Prefix::Eventually, lap)?);
        let is_later = |&(part, _): &(PartId, PartId)| {
            term.under(Prefix::Eventually, term.under(Prefix::Next, part).unwrap_or(part)).is_some()
        };
        (stops.len() > 1 && stops.iter().any(is_later)).then(|| {
            self.at(
                Code::UnorderedPatrol,
                site,
                "this patrol looks ordered, but any order satisfies it",
            )
            .here("over enough laps, each place follows every other")
            .help(
                "to enforce the order, write `ordered_patrol(a, b, ...)`; if any will do, \
                 `patrol(a, b, ...)`",
            )
        })
    }

    fn at(&self, code: Code, site: PartId, message: &str) -> Diagnostic {
        Diagnostic::new(code, self.term[site].span, message)
    }

    /// Offers edits to a part, unless it is in a definition, which has other users.
    fn with_fix<const N: usize>(
        &self,
        warning: Diagnostic,
        id: PartId,
        title: &str,
        edits: [(Span, String); N],
    ) -> Diagnostic {
        if self.term[id].origin == Origin::Here { warning.fix(title, edits) } else { warning }
    }

    fn text(&self, span: Span) -> String {
        abridge(self.program.sources.text(span))
    }
}

/// A space, if a word that is put before this place would run into what precedes it.
pub(super) fn gap_before(program: &Program, span: Span) -> &'static str {
    let before = &program.sources[span.file].text()[..span.range().start];
    if before.ends_with(char::is_alphanumeric) { " " } else { "" }
}
