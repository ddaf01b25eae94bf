//! Findings as diagnostics.

mod weakness;

use ltlc_logic::alphabet::Rules;

use super::clash::Clash;
use super::examine::{Finding, Findings, Ground, Question};
use super::idle::IdlePart;
use crate::diagnostic::{Code, Diagnostic, abridge, list, quote};
use crate::explain::demand;
use crate::resolve::{Op, Origin, PartId, Program, Spec};
use crate::source::Span;
use crate::syntax::{Infix, Prefix};

/// More labels than this would bury a message.
const MOST_PARTS: usize = 12;

pub(super) fn findings(program: &Program, spec: &Spec, findings: &Findings) -> Vec<Diagnostic> {
    let writer = Writer { program, spec, name: title(spec) };
    let unanswered = findings.unanswered.iter().map(|&(question, reason)| {
        let unchecked = match question {
            Question::Satisfiable => {
                "its meaning, and even whether any run satisfies it, went unchecked"
            }
            Question::AlwaysTrue => {
                "whether it and each of its parts ask for anything went unchecked"
            }
            Question::Plan => "whether it has a plan went unchecked",
            Question::Game => "whether a robot can keep it, whatever its inputs do, went unchecked",
            Question::Parts => "whether each of its parts has an effect went unchecked",
        };
        writer
            .about(
                Code::TooLarge,
                format!("{} is too large to check in full: {unchecked}", writer.name),
            )
            .here(match question {
                Question::Game => "its game takes more work than the budget allows".into(),
                _ => reason.to_string(),
            })
            .help(
                "split it into several specs, declare its places `exclusive`, or raise \
                 `--max-states`",
            )
    });
    findings.found.iter().map(|finding| writer.finding(finding)).chain(unanswered).collect()
}

/// What a message calls a spec.
fn title(spec: &Spec) -> String {
    if spec.name_span.range().is_empty() { "this formula".into() } else { quote(&spec.name) }
}

struct Writer<'a> {
    program: &'a Program,
    spec: &'a Spec,
    name: String,
}

impl Writer<'_> {
    fn finding(&self, finding: &Finding) -> Diagnostic {
        let name = &self.name;
        match *finding {
            Finding::Unsatisfiable(ref clash) => self.unsatisfiable(clash),
            Finding::AlwaysTrue(ground) => self
                .about(Code::AlwaysTrue, format!("every run satisfies {name}"))
                .here(match ground {
                    Ground::Logic => "this is true whatever the robot does",
                    Ground::Rules => "the label rules already guarantee this",
                    Ground::Assumptions => "the assumptions already guarantee this",
                })
                .help(
                    "it asks for nothing: look for `|` or `->` where `&` was meant; `F`, `U` and \
                     `W` count the present step",
                ),
            Finding::DeadTrigger(trigger, site) => {
                let (trigger, site) = (&self.spec.term[trigger], self.spec.term[site].span);
                let message =
                    format!("this rule never applies: no run that satisfies {name} triggers it");
                Diagnostic::new(Code::DeadTrigger, site, message)
                    .label(trigger.span, "this can never hold")
                    .help(
                        "the spec is kept only by avoiding the trigger: look for a part that \
                         forbids it or its response",
                    )
            }
            Finding::Idle(part) => self.idle(part),
            Finding::NoPlan(ref reason, ref alternations) => self.no_plan(reason, alternations),
            Finding::Defeat(ref defeat) => self.defeat(defeat),
            Finding::Late(rule, overrun) => self.late(rule, overrun),
            Finding::NothingToDo => self
                .about(Code::NothingToDo, format!("a robot satisfies {name} by doing nothing"))
                .here("this holds if the robot stays where it starts")
                .help("if it should move, add a goal such as `F goal` or `G F place`"),
        }
    }

    fn unsatisfiable(&self, clash: &Clash) -> Diagnostic {
        let assumptions =
            clash.assumptions.iter().map(|&index| self.program.assumptions[index].span);
        let mut error = match assumptions.clone().next() {
            Some(first) if clash.parts.is_empty() => {
                Diagnostic::new(Code::Unsatisfiable, first, "no run can satisfy the assumptions")
            }
            _ => self.about(Code::Unsatisfiable, format!("no run can satisfy {}", self.name)),
        };
        let is_alone =
            clash.parts.len() == 1 && clash.assumptions.is_empty() && clash.rules.is_none();
        for (index, &(part, site)) in clash.parts.iter().enumerate().take(MOST_PARTS) {
            let link = match index {
                0 => "",
                _ if index + 1 == clash.parts.len() => "but ",
                _ => "and ",
            };
            let text = match demand(self.program, &self.spec.term, part, clash.is_nested) {
                _ if is_alone => "this can never hold".into(),
                Some(demand) => format!("{link}this {demand}"),
                None if index == 0 => "this part must hold".into(),
                None => format!("{link}so must this"),
            };
            error = error.label(self.spec.term[site].span, text);
        }
        if let Some(more @ 1..) = clash.parts.len().checked_sub(MOST_PARTS) {
            error = error.note(format!("{more} more parts are in the clash"));
        }
        error = assumptions
            .take(MOST_PARTS)
            .fold(error, |error, span| error.label(span, "this is assumed"));
        if !clash.is_smallest {
            error = error.note("the search for a smaller clash ran out of its budget");
        }
        if let Some(rules) = &clash.rules {
            error = self.blame_rules(error, rules);
        }
        error.help(self.way_out(clash))
    }

    fn blame_rules(&self, mut error: Diagnostic, rules: &Rules<String>) -> Diagnostic {
        if rules.is_empty() {
            return error.note("the clash comes from the rules on which labels can hold together");
        }
        let names =
            |group: &[String], conjunction| list(group.iter().map(|name| quote(name)), conjunction);
        let facts = (rules
            .exclusive
            .iter()
            .map(|pair| (pair.clone(), format!("{} never hold together", names(pair, "and")))))
        .chain(
            rules.one_of.iter().map(|group| {
                (group.clone(), format!("one of {} always holds", names(group, "and")))
            }),
        )
        .chain(rules.implies.iter().map(|(a, b)| {
            (vec![a.clone(), b.clone()], format!("{} holds wherever {} does", quote(b), quote(a)))
        }));
        for (labels, fact) in facts.take(MOST_PARTS) {
            let labels: Vec<_> =
                labels.iter().filter_map(|name| self.program.formulas.find_label(name)).collect();
            let declared = self
                .program
                .exclusives
                .iter()
                .find(|(group, _)| labels.iter().all(|label| group.contains(label)));
            let field = self
                .program
                .comparisons
                .iter()
                .find(|comparison| labels.contains(&comparison.label));
            error = match (declared, field, &self.program.world) {
                (Some(&(_, span)), ..) => error.label(span, fact),
                (_, Some(comparison), _) => error
                    .note(format!("by their thresholds on {}, {fact}", quote(&comparison.field))),
                (_, _, Some(world)) => {
                    error.note(format!("in the world {}, {fact}", quote(&world.name)))
                }
                _ => error.note(fact),
            };
        }
        error
    }

    fn way_out(&self, clash: &Clash) -> String {
        let term = &self.spec.term;
        let text = |part: PartId| abridge(self.program.sources.text(term[part].outer));
        let is_plain = |&part: &PartId| {
            matches!(term[part].op, Op::Label(_) | Op::Name) && term[part].origin == Origin::Here
        };
        let parts = || clash.parts.iter().map(|&(part, _)| part);
        let invariants = || parts().filter_map(|part| term.under(Prefix::Always, part));
        let are_apart = clash.rules.as_ref().is_some_and(|rules| !rules.exclusive.is_empty());
        if let Some(place) =
            invariants().filter_map(|body| term.under(Prefix::Not, body)).find(is_plain)
        {
            return format!(
                "to stay away only until some goal is reached, write `!{} U goal`",
                text(place)
            );
        }
        if let Some(place) = invariants().find(is_plain).filter(|_| are_apart) {
            return format!(
                "`G {0}` never leaves; to come back again and again, write `G F {0}`",
                text(place)
            );
        }
        match parts().collect::<Vec<_>>()[..] {
            [a, b] if are_apart && is_plain(&a) && is_plain(&b) => {
                format!("for one and then the other, write `{} & F {}`", text(a), text(b))
            }
            _ if clash.parts.len() + clash.assumptions.len() == 1 => "change or remove it".into(),
            _ => "change or remove one of these".into(),
        }
    }

    fn idle(&self, IdlePart { parent, position }: IdlePart) -> Diagnostic {
        let term = &self.spec.term;
        let operands = &term[parent].operands;
        let span = term[operands[position]].outer;
        let written = quote(self.program.sources.text(span));
        let warning = Diagnostic::new(
            Code::NoEffect,
            span,
            format!("{written} has no effect on {}", self.name),
        );
        if term[parent].op == Op::Infix(Infix::Until) {
            return warning
                .here("the spec means the same with `F` in place of this and its `U`")
                .help("write that, or look for what you meant it to rule out");
        }
        let with_operator = match position {
            0 => span.before().between(term[operands[1]].outer),
            _ => term[operands[position - 1]].outer.between(span.after()),
        };
        warning
            .here("the spec means the same without this")
            .help("remove it, or look for what you meant it to add")
            .fix(format!("Remove {written}"), [(with_operator, self.filler(with_operator))])
    }

    /// What takes the place of removed text: its comments, or a space that keeps two words apart.
    fn filler(&self, removed: Span) -> String {
        let sources = &self.program.sources;
        let comments = &self.program.main().tree.comments;
        let first = comments.partition_point(|comment| comment.start < removed.start);
        let inside = comments[first..].iter().take_while(|&&comment| removed.contains(comment));
        let kept: String = inside.map(|&comment| format!(" {}\n", sources.text(comment))).collect();
        let text = sources[removed.file].text();
        let is_wordy = |c: char| !c.is_whitespace() && !"();,".contains(c);
        let joins = text[..removed.range().start].ends_with(is_wordy)
            && text[removed.range().end..].starts_with(is_wordy);
        if kept.is_empty() && joins { " ".into() } else { kept }
    }

    fn about(&self, code: Code, message: String) -> Diagnostic {
        Diagnostic::new(code, self.spec.span, message)
    }
}
