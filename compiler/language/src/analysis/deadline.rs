//! Deadlines that a world's robot would miss even at top speed and with nothing else to do.

use ltlc_logic::budget::recurse;
use ltlc_logic::formula::{FormulaId, Formulas, LabelId, Node};
use ltlc_plan::world::Floor;
use rustc_hash::FxHashSet;

/// A way that is longer than the time that a rule allows for it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overrun {
    /// Positions among the world's labels. `None` is the start.
    pub from: Option<usize>,
    pub to: usize,
    pub needed: u64,
    pub allowed: u64,
}

/// Why a rule must be late, if it must. The first `places` labels of the store are the world's.
pub(super) fn overrun(
    formulas: &Formulas,
    rule: FormulaId,
    floor: &Floor,
    places: usize,
) -> Option<Overrun> {
    let mut search = Search { formulas, floor, places, in_time: FxHashSet::default() };
    search.overrun(rule, &Past { visits: vec![(None, 0)], has_deadline: false })
}

/// What is known at the step at which a formula has to hold.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Past {
    /// Where the robot has been, and at most how many steps ago.
    visits: Vec<(Option<usize>, u64)>,
    has_deadline: bool,
}

struct Search<'a> {
    formulas: &'a Formulas,
    floor: &'a Floor,
    places: usize,
    in_time: FxHashSet<(FormulaId, Past)>,
}

impl Search<'_> {
    /// Past this many questions about one rule, the rest are taken to be in time.
    const MOST_QUESTIONS: usize = 10_000;

    fn overrun(&mut self, id: FormulaId, past: &Past) -> Option<Overrun> {
        let question = (id, past.clone());
        if self.in_time.len() > Self::MOST_QUESTIONS || self.in_time.contains(&question) {
            return None;
        }
        let overrun = recurse(|| self.by_operator(id, past));
        self.in_time.extend(overrun.is_none().then_some(question));
        overrun
    }

    fn by_operator(&mut self, id: FormulaId, past: &Past) -> Option<Overrun> {
        let formulas = self.formulas;
        match *formulas.node(id) {
            Node::Label(label) if past.has_deadline => {
                let to = self.place(label)?;
                let way = |&(from, allowed): &(_, u64)| Overrun {
                    from,
                    to,
                    needed: self.floor.fewest_steps(from, to),
                    allowed,
                };
                past.visits.iter().map(way).find(|way| way.needed > way.allowed)
            }
            Node::And(ref operands) => {
                let past = self.standing_in(operands.iter().copied(), past);
                operands.iter().find_map(|&operand| self.overrun(operand, &past))
            }
            Node::Or(ref operands) => self.least(operands.iter().copied(), past),
            Node::Within(steps, a) | Node::Next(steps, a) | Node::WeakNext(steps, a) => {
                let later = |&(place, ago): &(_, u64)| (place, ago + u64::from(steps));
                let is_deadline = matches!(formulas.node(id), Node::Within(..));
                let visits = past.visits.iter().map(later).collect();
                self.overrun(a, &Past { visits, has_deadline: past.has_deadline || is_deadline })
            }
            Node::Always(a) | Node::Throughout(_, a) => {
                self.overrun(a, past).or_else(|| self.when_triggered(a))
            }
            Node::Eventually(a) | Node::Until(_, a) => self.overrun(a, &Past::default()),
            _ => None,
        }
    }

    /// The overrun of `trigger -> response` at every step at which the trigger holds.
    fn when_triggered(&mut self, id: FormulaId) -> Option<Overrun> {
        let formulas = self.formulas;
        formulas.conjuncts(id).into_iter().find_map(|rule| {
            let Node::Or(operands) = formulas.node(rule) else { return None };
            let (excuses, responses): (Vec<_>, Vec<_>) =
                operands.iter().partition(|&&operand| formulas.is_boolean(operand));
            let past =
                self.standing_in(excuses.into_iter().map(|it: FormulaId| !it), &Past::default());
            self.least(responses.into_iter(), &past)
        })
    }

    /// The least overrun among some choices, if each has one.
    fn least(&mut self, choices: impl Iterator<Item = FormulaId>, past: &Past) -> Option<Overrun> {
        let each: Option<Vec<_>> = choices.map(|choice| self.overrun(choice, past)).collect();
        each?.into_iter().min_by_key(|way| way.needed - way.allowed)
    }

    /// The past with the places among some formulas that hold now.
    fn standing_in(&self, holding: impl Iterator<Item = FormulaId>, past: &Past) -> Past {
        let visit = |id| match *self.formulas.node(id) {
            Node::Label(label) => Some((Some(self.place(label)?), 0)),
            _ => None,
        };
        let visits = past.visits.iter().copied().chain(holding.filter_map(visit)).collect();
        Past { visits, ..*past }
    }

    fn place(&self, label: LabelId) -> Option<usize> {
        Some(label.index()).filter(|&index| index < self.places)
    }
}
