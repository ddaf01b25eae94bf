//! A term in plain English.
//!
//! A sentence only ever branches to its right, so it has one reading. Anything else becomes a list.

use std::fmt;

use ltlc_logic::budget::recurse;

use crate::diagnostic::{count, list, quote_in_markdown};
use crate::resolve::{Op, Part, PartId, Program, Term};
use crate::syntax::{Infix, Prefix};

/// Past this many parts the rest is left out.
const MOST_PARTS: usize = 300;
/// A sentence longer than this goes on in a line of its own.
const WIDTH: usize = 92;

/// A sentence, and the list that it introduces. It is displayed as Markdown.
#[derive(Clone, Debug)]
pub struct Reading {
    text: String,
    items: Vec<Reading>,
}

/// When a part is evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// At the first step of the run.
    Start,
    /// At a step that the text around it has named.
    Then,
}

/// A part in English.
pub fn reading(program: &Program, term: &Term, part: PartId, moment: Moment) -> Reading {
    Reader { program, term, parts_left: MOST_PARTS }.read(part, moment)
}

/// What a part asks for, if a few words will say it after "this": "needs `dock` at some time".
pub(crate) fn demand(
    program: &Program,
    term: &Term,
    part: PartId,
    is_nested: bool,
) -> Option<String> {
    const LONGEST: usize = 72;
    simple_demand(program, term, part, is_nested).or_else(|| {
        let Reading { text, items } =
            reading(program, term, part, if is_nested { Moment::Then } else { Moment::Start });
        (items.is_empty() && text.len() <= LONGEST).then(|| format!("says that {text}"))
    })
}

fn simple_demand(
    program: &Program,
    term: &Term,
    mut part: PartId,
    is_nested: bool,
) -> Option<String> {
    let mut prefixes = String::new();
    while let Op::Prefix(operator, None) = term[term.meaning(part)].op {
        prefixes += operator.symbol();
        part = term.under(operator, part)?;
    }
    let name = Reader { program, term, parts_left: 0 }.name(term.meaning(part))?;
    let now = if is_nested { "at that step" } else { "at the first step" };
    Some(match prefixes.as_str() {
        "" => format!("needs {name} {now}"),
        "!" => format!("forbids {name} {now}"),
        "F" => format!("needs {name} at some time"),
        "F!" | "!G" => format!("needs a step without {name}"),
        "G" => format!("needs {name} at every step"),
        "G!" | "!F" => format!("forbids {name} for ever"),
        "GF" => format!("needs {name} again and again"),
        "GF!" => format!("needs a step without {name} again and again"),
        "FG" => format!("needs {name} from some step on"),
        "FG!" => format!("forbids {name} from some step on"),
        _ => return None,
    })
}

struct Reader<'a> {
    program: &'a Program,
    term: &'a Term,
    parts_left: usize,
}

impl Reader<'_> {
    fn read(&mut self, id: PartId, moment: Moment) -> Reading {
        let id = self.term.meaning(id);
        if self.parts_left == 0 {
            return Reading::line("…");
        }
        self.parts_left -= 1;
        recurse(|| self.read_part(id, moment))
    }

    fn read_part(&mut self, id: PartId, moment: Moment) -> Reading {
        if let Some(condition) = self.condition(id) {
            return match moment {
                Moment::Start => lead("at the first step, ", Reading::line(condition)),
                Moment::Then => Reading::line(condition),
            };
        }
        let Part { op, operands, .. } = &self.term[id];
        match *op {
            Op::Prefix(operator, bounds) => self.prefix(operator, bounds, operands[0], moment),
            Op::Infix(operator) if operator.is_chain() => self.chain(operator, id, moment),
            Op::Infix(operator) => self.infix(operator, [operands[0], operands[1]], moment),
            Op::Constant(true) => Reading::line("nothing is asked"),
            _ => Reading::line("the impossible holds"),
        }
    }

    fn prefix(
        &mut self,
        operator: Prefix,
        bounds: Option<(u32, u32)>,
        operand: PartId,
        moment: Moment,
    ) -> Reading {
        let term = self.term;
        let say = |at_start: &str, later: &str| {
            if moment == Moment::Start { at_start } else { later }.to_owned()
        };
        let steps = |steps: u32| count(steps as usize, "step");
        let after = say("after the start", "later");
        let inner = &term[term.meaning(operand)];
        let (opening, rest) = match (operator, bounds, inner.op) {
            (Prefix::Not, ..) => return lead("it is not true that ", self.read(operand, moment)),
            (Prefix::Next, None, _) => (say("at the second step, ", "at the next step, "), operand),
            (Prefix::Next, Some((first, _)), _) => (format!("{} {after}, ", steps(first)), operand),
            (Prefix::Eventually, Some((0, last)), _) => {
                (format!("within {}, ", steps(last)), operand)
            }
            (Prefix::Eventually, Some((first, last)), _) => {
                (format!("at some time from {first} to {} {after}, ", steps(last)), operand)
            }
            (Prefix::Always, Some((first, last)), _) => {
                (format!("all the time from {first} to {} {after}, ", steps(last)), operand)
            }
            (Prefix::Eventually, None, Op::Prefix(Prefix::Always, None)) => {
                ("from some step on, ".into(), inner.operands[0])
            }
            (Prefix::Eventually, None, _) => (say("at some step, ", "then or later, "), operand),
            (Prefix::Always, None, Op::Prefix(Prefix::Eventually, None)) => {
                ("again and again, ".into(), inner.operands[0])
            }
            (Prefix::Always, None, Op::Prefix(Prefix::Not, None))
                if let Some(name) = self.name(term.meaning(inner.operands[0])) =>
            {
                return Reading::line(format!("{}{name} never holds", say("", "from then on, ")));
            }
            (Prefix::Always, None, Op::Infix(Infix::Implies))
                if let Some(trigger) = self.condition(inner.operands[0]) =>
            {
                (format!("{}whenever {trigger}, ", say("", "from then on, ")), inner.operands[1])
            }
            (Prefix::Always, None, _) => {
                (say("at every step, ", "at every step from then on, "), operand)
            }
        };
        lead(&opening, self.read(rest, Moment::Then))
    }

    fn chain(&mut self, operator: Infix, id: PartId, moment: Moment) -> Reading {
        let operands = self.operands(operator, id);
        if let (&[first, last], Moment::Then) = (&operands[..], moment)
            && let Some(condition) = self.condition(first)
        {
            let opening = match operator {
                Infix::And => format!("{condition}, and "),
                _ => format!("either {condition}, or "),
            };
            return lead(&opening, self.read(last, moment));
        }
        let text = if operator == Infix::And {
            "all of these are true"
        } else {
            "at least one of these is true"
        };
        self.listing(text, &operands, moment)
    }

    fn infix(&mut self, operator: Infix, [left, right]: [PartId; 2], moment: Moment) -> Reading {
        let both = &[left, right];
        let (kept, limit, event) = match operator {
            Infix::Until => (left, "until a step, which must come,", right),
            Infix::WeakUntil => (left, "for ever, or until a step", right),
            Infix::Release => (right, "for ever, or up to and including a step", left),
            Infix::StrongRelease => (right, "up to and including a step, which must come,", left),
            Infix::Implies => return self.implication([left, right], moment),
            Infix::Iff => return self.listing("these are both true or both false", both, moment),
            _ => return self.listing("exactly one of these is true", both, moment),
        };
        match self.condition(kept) {
            Some(condition) => {
                lead(&format!("{condition} {limit} at which "), self.read(event, Moment::Then))
            }
            None => self.listing(
                &format!("the first of these is true at every step {limit} at which the second is"),
                &[kept, event],
                Moment::Then,
            ),
        }
    }

    fn implication(&mut self, [left, right]: [PartId; 2], moment: Moment) -> Reading {
        let Some(trigger) = self.condition(left) else {
            let text = "if the first of these is true, so is the second";
            return self.listing(text, &[left, right], moment);
        };
        let now = if moment == Moment::Start { " at the first step" } else { "" };
        lead(&format!("if {trigger}{now}, "), self.read(right, Moment::Then))
    }

    fn listing(&mut self, text: &str, operands: &[PartId], moment: Moment) -> Reading {
        let mut items = Vec::new();
        for &operand in operands {
            let is_last = self.parts_left == 0;
            items.push(self.read(operand, moment));
            if is_last {
                break;
            }
        }
        Reading { text: text.into(), items }
    }

    /// A part as a short clause about one step, if it is that simple.
    fn condition(&self, id: PartId) -> Option<String> {
        let negated = self.term.under(Prefix::Not, id);
        let id = self.term.meaning(negated.unwrap_or(id));
        if let Some(name) = self.name(id) {
            let verb = if negated.is_some() { "does not hold" } else { "holds" };
            return Some(format!("{name} {verb}"));
        }
        let Op::Infix(operator @ (Infix::And | Infix::Or)) = self.term[id].op else { return None };
        let names = self.operands(operator, id).into_iter().map(|operand| self.name(operand));
        let names = names.collect::<Option<Vec<_>>>().filter(|names| names.len() <= MOST_PARTS)?;
        let all = if names.len() == 2 { "both" } else { "all" };
        Some(match (operator, negated, &names[..]) {
            (Infix::And, None, _) => format!("{} {all} hold", list(names, "and")),
            (Infix::And, Some(_), _) => format!("{} do not {all} hold", list(names, "and")),
            (_, None, _) => format!("{} holds", list(names, "or")),
            (_, Some(_), [a, b]) => format!("neither {a} nor {b} holds"),
            (_, Some(_), _) => format!("none of {} holds", list(names, "and")),
        })
    }

    /// The operands of a chain and of the chains of the same kind inside it.
    fn operands(&self, operator: Infix, id: PartId) -> Vec<PartId> {
        let (mut found, mut pending) = (Vec::new(), vec![id]);
        while let Some(next) = pending.pop().map(|next| self.term.meaning(next)) {
            match self.term[next].op {
                op if op == Op::Infix(operator) => {
                    pending.extend(self.term[next].operands.iter().rev())
                }
                _ => found.push(next),
            }
        }
        found
    }

    fn name(&self, id: PartId) -> Option<String> {
        super::name(self.program, &self.term[id]).map(|name| quote_in_markdown(&name))
    }
}

/// A reading with some words before it.
fn lead(opening: &str, rest: Reading) -> Reading {
    if opening.chars().count() + rest.text.chars().count() <= WIDTH {
        Reading { text: format!("{opening}{}", rest.text), ..rest }
    } else {
        Reading { text: opening.trim_end_matches([' ', ',']).into(), items: vec![rest] }
    }
}

impl Reading {
    fn line(text: impl Into<String>) -> Self {
        Self { text: text.into(), items: Vec::new() }
    }

    fn write(&self, depth: usize, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)?;
        out.write_str(if self.items.is_empty() { "" } else { ":" })?;
        self.items.iter().try_for_each(|item| {
            write!(out, "\n{}- ", "  ".repeat(depth))?;
            item.write(depth + 1, out)
        })
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(0, out)
    }
}
