//! Built-in mission patterns, after Menghi, Tsigkanos, Pelliccione, Ghezzi and Berger,
//! "Specification patterns for robotic missions", 2019.
//!
//! The catalogue's formulas take a visit to last one step. A robot stays in a place for several, so
//! here a visit is an unbroken stay, and "again" means after leaving.

use super::builder::{Builder, Built};
use super::{Op, PartId};
use crate::syntax::{Infix, Prefix};

/// A formula with holes, which users call like a definition.
#[derive(Debug)]
pub struct Pattern {
    /// How it is called. A parameter `n` is an integer, and `...` allows more of the last one.
    pub signature: &'static str,
    /// What it asks for, in words.
    pub summary: &'static str,
    /// Writes it out, given its integer, if it takes one, and its formulas.
    pub(super) build: fn(&mut Builder, u32, &[PartId]) -> Built,
}

/// Every pattern.
pub static ALL: [Pattern; 27] = [
    Pattern {
        signature: "visit(place, ...)",
        summary: "Reach every place, in any order.",
        build: |t, _, places| t.visit(places),
    },
    Pattern {
        signature: "sequence(place, ...)",
        summary: "Reach the places one after another. Passing a later one early does no harm.",
        build: |t, _, places| t.sequence(places),
    },
    Pattern {
        signature: "ordered_visit(place, ...)",
        summary: "Reach the places one after another, and none before its turn.",
        build: |t, _, places| t.ordered_visit(places),
    },
    Pattern {
        signature: "strict_order(place, ...)",
        summary: "Like `ordered_visit`, and do not come back to a place before reaching the next.",
        build: |t, _, places| {
            let ordered = t.ordered_visit(places)?;
            t.all(ordered, places.array_windows(), |t, &[place, next]| {
                let onward = t.not_again_before(place, next, Infix::Until)?;
                let first_visit = t.infix(Infix::And, &[place, onward])?;
                t.keep_out(&[place], first_visit)
            })
        },
    },
    Pattern {
        signature: "fair_visit(place, ...)",
        summary: "Reach every place, and between two visits to one, visit the next in the list.",
        build: |t, _, places| {
            let visit = t.visit(places)?;
            t.in_turns(visit, places)
        },
    },
    Pattern {
        signature: "patrol(place, ...)",
        summary: "Reach every place again and again, in any order.",
        build: |t, _, places| t.patrol(places),
    },
    Pattern {
        signature: "ordered_patrol(place, ...)",
        summary: "Go round the places for ever, from the first, and enter none out of turn.",
        build: |t, _, places| t.ordered_patrol(places),
    },
    Pattern {
        signature: "strict_patrol(place, ...)",
        summary: "Like `ordered_patrol`, and do not come back to a place before reaching the next.",
        build: |t, _, places| {
            let ordered = t.ordered_patrol(places)?;
            t.in_turns(ordered, places)
        },
    },
    Pattern {
        signature: "fair_patrol(place, ...)",
        summary: "Like `patrol`, and between two visits to a place, visit the next in the list.",
        build: |t, _, places| {
            let patrol = t.patrol(places)?;
            t.in_turns(patrol, places)
        },
    },
    Pattern {
        signature: "stay(place)",
        summary: "Reach the place and stay there for ever.",
        build: |t, _, place| t.prefixes(&[Prefix::Eventually, Prefix::Always], place[0]),
    },
    Pattern {
        signature: "wait(place, event)",
        summary: "Remain in the place until the event, which must come.",
        build: |t, _, arguments| t.infix(Infix::Until, arguments),
    },
    Pattern {
        signature: "avoid(place, ...)",
        summary: "Never enter any of the places.",
        build: |t, _, places| t.avoid(places),
    },
    Pattern {
        signature: "reach_avoid(goal, hazard, ...)",
        summary: "Reach the goal, and enter no hazard on the way.",
        build: |t, _, arguments| t.keep_out(&arguments[1..], arguments[0]),
    },
    Pattern {
        signature: "avoid_before(event, place, ...)",
        summary: "Enter none of the places before the event, which need not come.",
        build: |t, _, arguments| {
            let outside = t.outside(&arguments[1..])?;
            t.infix(Infix::WeakUntil, &[outside, arguments[0]])
        },
    },
    Pattern {
        signature: "avoid_after(event, place, ...)",
        summary: "Once the event has come, never enter any of the places.",
        build: |t, _, arguments| {
            let avoid = t.avoid(&arguments[1..])?;
            t.whenever(arguments[0], Infix::Implies, avoid)
        },
    },
    Pattern {
        signature: "at_least(n, place)",
        summary: "Visit the place at least n times, leaving it in between.",
        build: |t, n, place| t.at_least(n, place[0]),
    },
    Pattern {
        signature: "at_most(n, place)",
        summary: "Visit the place at most n times.",
        build: |t, n, place| t.at_most(n, place[0]),
    },
    Pattern {
        signature: "exactly(n, place)",
        summary: "Visit the place n times, and no more.",
        build: |t, n, place| {
            let both = [t.at_least(n, place[0])?, t.at_most(n, place[0])?];
            t.infix(Infix::And, &both)
        },
    },
    Pattern {
        signature: "respond(trigger, response)",
        summary: "Whenever the trigger holds, the response holds then or later.",
        build: |t, _, arguments| {
            t.react(arguments, Infix::Implies, Op::Prefix(Prefix::Eventually, None))
        },
    },
    Pattern {
        signature: "respond_within(n, trigger, response)",
        summary: "Whenever the trigger holds, the response holds within n steps.",
        build: |t, n, arguments| {
            t.react(arguments, Infix::Implies, Op::Prefix(Prefix::Eventually, Some((0, n))))
        },
    },
    Pattern {
        signature: "respond_now(trigger, response)",
        summary: "Whenever the trigger holds, so does the response.",
        build: |t, _, arguments| t.whenever(arguments[0], Infix::Implies, arguments[1]),
    },
    Pattern {
        signature: "respond_next(trigger, response)",
        summary: "Whenever the trigger holds, the response holds at the next step.",
        build: |t, _, arguments| t.react(arguments, Infix::Implies, Op::Prefix(Prefix::Next, None)),
    },
    Pattern {
        signature: "mirror(trigger, response)",
        summary: "The response holds when the trigger does, and at no other time.",
        build: |t, _, arguments| t.whenever(arguments[0], Infix::Iff, arguments[1]),
    },
    Pattern {
        signature: "mirror_next(trigger, response)",
        summary: "After the first step, the response holds just when the trigger held one step \
                  before.",
        build: |t, _, arguments| t.react(arguments, Infix::Iff, Op::Prefix(Prefix::Next, None)),
    },
    Pattern {
        signature: "alternate(a, b)",
        summary: "Once `a` has been left, `b` comes, and before `a` does again.",
        build: |t, _, places| t.alternate(places[0], places[1]),
    },
    Pattern {
        signature: "deliver(order, item, from, to)",
        summary: "On each order, fetch the item. Pick it up only at `from`, and carry it until it \
                  is put down at `to`.",
        build: |t, _, arguments| t.deliver(arguments[0], arguments[1], arguments[2], arguments[3]),
    },
    Pattern {
        signature: "priority(rule, ...)",
        summary: "Keep all the rules. What an earlier one wants interrupts what a later one wants.",
        build: |t, _, rules| t.ranked(rules),
    },
];

/// The pattern of this name.
pub fn find(name: &str) -> Option<&'static Pattern> {
    ALL.iter().find(|pattern| pattern.name() == name)
}

impl Pattern {
    /// What it is called.
    pub fn name(&self) -> &'static str {
        self.signature.split_once('(').map_or(self.signature, |(name, _)| name)
    }

    /// The names of the parameters that it must be given.
    pub fn parameters(&self) -> impl Iterator<Item = &'static str> {
        self.signature.split(['(', ',', ')', ' ', '.']).skip(1).filter(|word| !word.is_empty())
    }

    /// Whether the last parameter may be given any number of times.
    pub fn is_variadic(&self) -> bool {
        self.signature.ends_with("...)")
    }

    /// Whether the first parameter is an integer.
    pub(crate) fn takes_count(&self) -> bool {
        self.parameters().next() == Some("n")
    }
}

/// What the patterns are made of.
impl Builder {
    /// `F a & F b`
    fn visit(&mut self, places: &[PartId]) -> Built {
        self.all(None, places, |t, &place| t.prefixes(&[Prefix::Eventually], place))
    }

    /// `F (a & F b)`
    fn sequence(&mut self, places: &[PartId]) -> Built {
        let Some((&last, earlier)) = places.split_last() else {
            return self.add(Op::Constant(true), &[]);
        };
        let end = self.prefixes(&[Prefix::Eventually], last)?;
        earlier.iter().try_rfold(end, |later, &place| {
            let arrival = self.infix(Infix::And, &[place, later])?;
            self.prefixes(&[Prefix::Eventually], arrival)
        })
    }

    /// `F c & (!b U a) & (!c U b)`
    fn ordered_visit(&mut self, places: &[PartId]) -> Built {
        let last = self.visit(&places[places.len() - 1..])?;
        self.all(last, places.array_windows(), |t, &[place, next]| t.keep_out(&[next], place))
    }

    /// `G F a & G F b`
    fn patrol(&mut self, places: &[PartId]) -> Built {
        self.all(None, places, |t, &place| t.prefixes(&[Prefix::Always, Prefix::Eventually], place))
    }

    /// `(!(b | c) U a) & G (a -> (!c U b)) & G (b -> (!a U c)) & G (c -> (!b U a))`
    fn ordered_patrol(&mut self, places: &[PartId]) -> Built {
        let start = self.keep_out(&places[1..], places[0])?;
        if places.len() == 1 {
            return self.patrol(places);
        }
        self.all(start, 0..places.len(), |t, turn| {
            let round = [&places[turn..], &places[..turn]].concat();
            let onward = t.keep_out(&round[2..], round[1])?;
            t.whenever(round[0], Infix::Implies, onward)
        })
    }

    /// `first & G (a -> (a W (!a W b))) & G (b -> (b W (!b W a)))`
    fn in_turns(&mut self, first: PartId, places: &[PartId]) -> Built {
        self.all(first, places.iter().zip(places.iter().cycle().skip(1)), |t, (&place, &next)| {
            let onward = t.not_again_before(place, next, Infix::WeakUntil)?;
            t.whenever(place, Infix::Implies, onward)
        })
    }

    /// `place U (!place U next)`, or the same with `W`.
    fn not_again_before(&mut self, place: PartId, next: PartId, until: Infix) -> Built {
        let outside = self.outside(&[place])?;
        let away = self.infix(until, &[outside, next])?;
        self.infix(until, &[place, away])
    }

    /// `G (a & X !a -> X (!a U b))`
    fn alternate(&mut self, place: PartId, next: PartId) -> Built {
        let then_outside = self.prefixes(&[Prefix::Next, Prefix::Not], place)?;
        let leaves = self.infix(Infix::And, &[place, then_outside])?;
        let away = self.keep_out(&[place], next)?;
        self.react(&[leaves, away], Infix::Implies, Op::Prefix(Prefix::Next, None))
    }

    /// `G (order -> F (from & !item & F item)) & G (!item -> (!item W (item & from)))
    /// & G (item -> (item U (to & !item)))`
    fn deliver(&mut self, order: PartId, item: PartId, from: PartId, to: PartId) -> Built {
        let (without, loads) = (self.outside(&[item])?, self.visit(&[item])?);
        let fetches = self.infix(Infix::And, &[from, without, loads])?;
        let fetches = self.visit(&[fetches])?;
        let picks_up = self.infix(Infix::And, &[item, from])?;
        let stays_without = self.infix(Infix::WeakUntil, &[without, picks_up])?;
        let puts_down = self.infix(Infix::And, &[to, without])?;
        let carries = self.infix(Infix::Until, &[item, puts_down])?;
        let rules = [(order, fetches), (without, stays_without), (item, carries)];
        self.all(None, rules, |t, (trigger, duty)| t.whenever(trigger, Infix::Implies, duty))
    }

    /// `F (a & F (!a & F a))`, for two.
    fn at_least(&mut self, visits: u32, place: PartId) -> Built {
        let outside = self.outside(&[place])?;
        let in_and_out = [place, outside].into_iter().cycle();
        self.sequence(&in_and_out.take((2 * visits as usize).saturating_sub(1)).collect::<Vec<_>>())
    }

    fn at_most(&mut self, visits: u32, place: PartId) -> Built {
        let too_many = self.at_least(visits + 1, place)?;
        self.prefixes(&[Prefix::Not], too_many)
    }

    /// `G !(a | b)`
    fn avoid(&mut self, places: &[PartId]) -> Built {
        let outside = self.outside(places)?;
        self.prefixes(&[Prefix::Always], outside)
    }

    /// `!(a | b) U goal`, or `F goal` if there is nothing to keep out of.
    fn keep_out(&mut self, hazards: &[PartId], goal: PartId) -> Built {
        if hazards.is_empty() {
            return self.visit(&[goal]);
        }
        let outside = self.outside(hazards)?;
        self.infix(Infix::Until, &[outside, goal])
    }

    /// `!(a | b)`
    fn outside(&mut self, places: &[PartId]) -> Built {
        let inside = self.infix(Infix::Or, places)?;
        self.prefixes(&[Prefix::Not], inside)
    }

    /// `G (trigger -> F response)`, with other operators in place of `->` and `F`.
    fn react(&mut self, arguments: &[PartId], arrow: Infix, delay: Op) -> Built {
        let response = self.add(delay, &[arguments[1]])?;
        self.whenever(arguments[0], arrow, response)
    }

    fn whenever(&mut self, trigger: PartId, arrow: Infix, response: PartId) -> Built {
        let rule = self.infix(arrow, &[trigger, response])?;
        self.prefixes(&[Prefix::Always], rule)
    }

    /// The conjunction of `first`, if any, and of one part for each item.
    fn all<T>(
        &mut self,
        first: impl Into<Option<PartId>>,
        items: impl IntoIterator<Item = T>,
        mut build: impl FnMut(&mut Self, T) -> Built,
    ) -> Built {
        let first = first.into().map(Ok);
        let parts = first.into_iter().chain(items.into_iter().map(|item| build(self, item)));
        let parts = parts.collect::<Result<Vec<_>, _>>()?;
        self.infix(Infix::And, &parts)
    }
}
