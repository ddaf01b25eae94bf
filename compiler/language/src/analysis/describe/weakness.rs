//! The findings that say why a robot cannot be steered so as to keep a spec.

use ltlc_game::Loss;
use ltlc_plan::NoPlan;

use super::{MOST_PARTS, Writer};
use crate::analysis::deadline::Overrun;
use crate::analysis::slips::gap_before;
use crate::analysis::weakness::{Alternation, Condition, Defeat, Remedy, Surprise};
use crate::diagnostic::{Code, Diagnostic, abridge, count, quote};
use crate::explain::{Run, Speller};
use crate::resolve::{Op, Origin, PartId, Rule};
use crate::source::{FileId, Span};
use crate::syntax::ItemKind;

const CANNOT_FOLLOW: &str =
    "a run can be monitored against this, but no robot can be sure to follow it";
const MORE_TIME: &str = "give the robot time, with `F` or `U` in place of `X`";

impl Writer<'_> {
    pub(super) fn no_plan(&self, reason: &NoPlan, alternations: &[Alternation]) -> Diagnostic {
        let warning = self.about(Code::NoPlan, format!("{} has no plan: {reason}", self.name));
        let help = match reason {
            NoPlan::MustStay => "have it come back, as in `G F a` for `F G a`",
            _ => MORE_TIME,
        };
        self.with_alternations(warning.here(CANNOT_FOLLOW).help(help), alternations)
    }

    fn with_alternations(&self, warning: Diagnostic, alternations: &[Alternation]) -> Diagnostic {
        let term = &self.spec.term;
        let edit = |Alternation { rule, places }: &Alternation| {
            let [a, b] = places.map(|place| self.program.sources.text(term[place].span));
            let span = term[*rule].span;
            (span, format!("{}alternate({a}, {b})", gap_before(self.program, span)))
        };
        let mut edits: Vec<_> = alternations.iter().map(edit).collect();
        let Some(call) = edits.first().map(|(_, call)| quote(call)) else { return warning };
        let warning = warning.help(format!(
            "a robot stays in a place for several steps; for \"not again before\", write {call}"
        ));
        edits.sort_by_key(|(span, _)| span.start);
        edits.dedup();
        let is_free = self.program.scope.value("alternate").is_none();
        match is_free && alternations.iter().all(|it| self.can_edit(it.rule)) {
            true => warning.fix(format!("Write {call}"), edits),
            false => warning,
        }
    }

    pub(super) fn late(&self, rule: Rule, overrun: Overrun) -> Diagnostic {
        let Overrun { from, to, needed, allowed } = overrun;
        let world = self.program.world.as_ref().expect("only a world has distances");
        let from = from.map_or("the start".into(), |from| quote(&world.labels[from]));
        let message = format!("this deadline cannot be met in the world {}", quote(&world.name));
        Diagnostic::new(Code::Deadline, self.spec.term[rule.site].span, message)
            .label(
                self.spec.term[rule.words].span,
                format!(
                    "this allows {} from {from} to {}",
                    count(allowed as usize, "step"),
                    quote(&world.labels[to])
                ),
            )
            .note(format!("at top speed and in a straight line, that takes at least {needed}"))
            .help("a step is one action of the robot; allow more of them")
    }

    pub(super) fn defeat(&self, defeat: &Defeat) -> Diagnostic {
        let (term, name) = (&self.spec.term, &self.name);
        let (code, message, remark, help) = match defeat.loss {
            _ if defeat.is_doubtful => (
                Code::TooLarge,
                format!("whether a robot can keep {name} is not known"),
                "the check reads a long bound cautiously, and so finds no way to keep",
                "shorten the bound, or write the rule without it",
            ),
            Loss::Timing => (
                Code::NoPlan,
                format!("{name} has no plan: {}", NoPlan::Timing),
                "no robot can be steered so as to keep",
                MORE_TIME,
            ),
            Loss::Forced => (
                Code::InputCanForce,
                format!("the inputs can force the robot to break {name}"),
                "whatever it does, they can keep it from satisfying",
                "a robot can leave a place by the next step, but needs `F` to get to one; or \
                 `assume` that the inputs never do this",
            ),
            Loss::Starved => (
                Code::Unrealizable,
                format!("the inputs can keep {name} from ever being met"),
                "however fast the robot is, they can for ever keep it from satisfying",
                "`assume` what the inputs are trusted to do, or ask for less",
            ),
        };
        let last = defeat.rules.last().expect("a weakness has a rule");
        let culprit = defeat.surprise.as_ref().map_or(last, |surprise| &surprise.rule);
        let mut warning = Diagnostic::new(code, term[culprit.site].span, message).help(help);

        let mut blamed: Vec<_> = defeat.rules.iter().map(|rule| rule.words).collect();
        blamed.dedup();
        for (index, &part) in blamed.iter().enumerate().take(MOST_PARTS) {
            let text = match &defeat.surprise {
                Some(surprise) if surprise.rule.words == part => self.cause(surprise),
                Some(_) => "this leaves the robot no way to keep clear of that".into(),
                None if index == 0 => format!("{remark} this"),
                None => "together with this".into(),
            };
            warning = warning.label(term[part].span, text);
        }
        if let Some(more @ 1..) = blamed.len().checked_sub(MOST_PARTS) {
            warning = warning.note(format!("{more} more rules are to blame"));
        }
        if let Some([prefix, cycle]) = &defeat.play {
            let speller = Speller::new(self.program, term);
            let [prefix, cycle] = [prefix, cycle].map(|steps| {
                steps.iter().map(|step| speller.step(step.iter().map(String::as_str))).collect()
            });
            let run = Run { prefix, cycle, is_shortest: false };
            let spec = self.program.sources.text(self.spec.name_span);
            warning =
                warning.note(format!("the inputs win like this: `test {spec} rejects {run};`"));
        }
        match &defeat.surprise {
            Some(surprise) => self.with_remedy(warning, surprise),
            None => self.with_cure(warning, &defeat.cure),
        }
    }

    fn cause(&self, Surprise { cause: [inputs, own], .. }: &Surprise) -> String {
        let [event, place] = [inputs, own].map(|condition| quote(&self.condition(condition)));
        match own.is_empty() {
            true => format!("this fails as soon as {event} holds, wherever the robot is"),
            false => format!("this fails if {event} comes while {place} holds"),
        }
    }

    fn with_remedy(&self, warning: Diagnostic, surprise: &Surprise) -> Diagnostic {
        let (term, [inputs, own]) = (&self.spec.term, &surprise.cause);
        let clear = match &own[..] {
            [] => return warning.help("what the inputs are trusted to do belongs in `assume`"),
            [(name, holds)] => self.condition(&vec![(name.clone(), !holds)]),
            _ => format!("!({})", self.condition(own)),
        };
        let Some(remedy) = surprise.remedy else { return warning };
        let patient = format!("({} -> X {clear})", self.condition(inputs));
        let warning = warning.help(format!(
            "give the robot a step to react, as in `G {}`, or `assume` that this never happens",
            abridge(&patient)
        ));
        match remedy {
            _ if !self.can_edit(surprise.part) => warning,
            Remedy::Delay(response) => {
                let response = &term[response];
                let is_loose =
                    matches!(response.op, Op::Infix(_)) && response.outer == response.span;
                let [open, close] = if is_loose { ["X (", ")"] } else { ["X ", ""] };
                let open = format!("{}{open}", gap_before(self.program, response.outer));
                warning.fix(
                    "Give the robot a step, with `X`",
                    [(response.outer.before(), open), (response.outer.after(), close.into())],
                )
            }
            Remedy::Rewrite if self.can_write(&surprise.cause) => {
                let title = format!("Write {}", quote(&patient));
                warning.fix(title, [(term[surprise.part].outer, patient)])
            }
            Remedy::Rewrite => warning,
        }
    }

    fn with_cure(&self, warning: Diagnostic, cure: &[Condition]) -> Diagnostic {
        let recurs = |condition: &Condition| match condition.len() {
            1 => format!("G F {}", self.condition(condition)),
            _ => format!("G F ({})", self.condition(condition)),
        };
        let Some(promise) = cure.iter().map(recurs).reduce(|a, b| format!("{a} & {b}")) else {
            return warning;
        };
        let line = format!("assume {promise};");
        let warning = warning.help(format!("if the inputs can be trusted to, write `{line}`"));
        // After the spec, it does not come between the spec and its comments.
        match self.program.main().tree.item_at(self.spec.span).filter(|_| self.can_write(cure)) {
            Some(item) => {
                let source = self.program.sources[FileId::MAIN].text();
                let rest = source[item.span.range().end..].lines().next().unwrap_or_default();
                let is_last = rest.trim().is_empty() || rest.trim_start().starts_with(['#', '/']);
                let end = item.span.range().end + if is_last { rest.len() } else { 0 };
                let place = Span::new(FileId::MAIN, end..end);
                warning.fix(format!("Add {}", quote(&line)), [(place, format!("\n{line}"))])
            }
            None => warning,
        }
    }

    fn condition(&self, literals: &Condition) -> String {
        let speller = Speller::new(self.program, &self.spec.term);
        let literal = |(name, holds): &(String, bool)| speller.literal(name, *holds);
        literals.iter().map(literal).collect::<Vec<_>>().join(" & ")
    }

    /// Whether a spec can name every label of some conditions.
    fn can_write(&self, conditions: &[Condition]) -> bool {
        let speller = Speller::new(self.program, &self.spec.term);
        conditions.iter().flatten().all(|(name, _)| speller.has_name(name))
    }

    /// Whether a change to a part's text changes just this spec.
    fn can_edit(&self, part: PartId) -> bool {
        let part = &self.spec.term[part];
        let items = self.program.main().tree.items.iter();
        let specs = items.filter(|item| matches!(item.kind, ItemKind::Spec { .. }));
        let is_own = part.span.file == FileId::MAIN && specs.count() == 1;
        part.origin == Origin::Here || part.origin == Origin::Definition && is_own
    }
}
