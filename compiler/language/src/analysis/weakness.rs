//! How the inputs can beat a robot, in the terms of a spec's own text, and the changes to that text
//! that are known to help.

use ltlc_game::{Loss, Mission, Weakness};
use ltlc_logic::alphabet::{Cube, Lasso, Letter, Literal};
use ltlc_logic::budget::OverBudget;
use ltlc_logic::formula::{FormulaId, LabelId};

use crate::resolve::{Op, PartId, Rule, Term};
use crate::solver::Solver;
use crate::syntax::{Infix, Prefix};

/// Labels by name, each with whether it holds.
pub(super) type Condition = Vec<(String, bool)>;

/// Some rules that no robot can be sure to keep together.
#[derive(Debug)]
pub(super) struct Defeat {
    pub loss: Loss,
    pub rules: Vec<Rule>,
    /// A run in which the inputs win: the labels of each step before its cycle, and in it.
    pub play: Option<[Vec<Vec<String>>; 2]>,
    /// What would have to come again and again for the robot to keep them.
    pub cure: Vec<Condition>,
    pub surprise: Option<Surprise>,
    /// Whether it might be no defeat at all.
    pub is_doubtful: bool,
}

/// A rule that an input breaks at the very step at which it changes.
#[derive(Debug)]
pub(super) struct Surprise {
    /// The rule, and the conjunct under its `G` that breaks.
    pub rule: Rule,
    pub part: PartId,
    /// What breaks it: the inputs, then the robot's labels.
    pub cause: [Condition; 2],
    /// The change after which the inputs can force none of the blamed rules.
    pub remedy: Option<Remedy>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Remedy {
    /// `X` before this part, which is the response to a trigger.
    Delay(PartId),
    /// The whole part becomes "the inputs of the cause -> X not the labels of the cause".
    Rewrite,
}

/// A rule `G (a -> X (!a U b))`, for which `alternate(a, b)` is meant.
#[derive(Clone, Copy, Debug)]
pub(super) struct Alternation {
    pub rule: PartId,
    pub places: [PartId; 2],
}

/// The defeats of a robot that starts with the labels of `start`. `mission` is that of `term`.
pub(super) fn find(
    solver: &mut Solver,
    term: &Term,
    mission: &Mission,
    start: &Letter,
) -> Result<Vec<Defeat>, OverBudget> {
    let weaknesses = mission.weaknesses(start, &solver.game_budget())?;
    let mut inquiry = Inquiry { solver, term, rules: term.rules(), mission, start };
    Ok(weaknesses.iter().map(|weakness| inquiry.defeat(weakness)).collect())
}

/// The rules of a term that are written `G (a -> X (!a U b))`, and the term's formula with
/// `alternate(a, b)` in place of each.
pub(super) fn alternations(solver: &mut Solver, term: &Term) -> (Vec<Alternation>, FormulaId) {
    let (mut found, mut changes) = (Vec::new(), Vec::new());
    let operands = |id: PartId, operator| match &term[term.meaning(id)] {
        part if part.op == Op::Infix(operator) => Some([part.operands[0], part.operands[1]]),
        _ => None,
    };
    let shape = |rule| {
        let [place, response] = operands(term.under(Prefix::Always, rule)?, Infix::Implies)?;
        let [outside, next] = operands(term.under(Prefix::Next, response)?, Infix::Until)?;
        Some((rule, [place, outside, next]))
    };
    for (rule, parts) in term.rules().into_iter().filter_map(|rule| shape(rule.part)) {
        let formulas = solver.formulas();
        let [place, outside, _] = term.formulas(parts, formulas)[..] else { continue };
        if outside == !place && formulas.is_boolean(place) {
            let then_outside = formulas.next(outside);
            changes.push((parts[0], formulas.and([place, then_outside])));
            found.push(Alternation { rule, places: [parts[0], parts[2]] });
        }
    }
    (found, solver.lower(term, term.root(), &changes))
}

struct Inquiry<'a> {
    solver: &'a mut Solver,
    term: &'a Term,
    rules: Vec<Rule>,
    mission: &'a Mission,
    start: &'a Letter,
}

impl Inquiry<'_> {
    fn defeat(&mut self, weakness: &Weakness) -> Defeat {
        let play = weakness.play.as_ref().and_then(|play| self.shown(weakness, play));
        let is_forced = weakness.loss == Loss::Forced;
        let last = weakness.play.as_ref().filter(|_| is_forced).map(|play| &play.cycle[0]);
        let surprise = last.and_then(|last| self.surprise(weakness, last));
        let names = |steps: &[Letter]| {
            let name = |label| self.solver.name(label).to_owned();
            steps.iter().map(|letter| letter.labels().map(name).collect()).collect()
        };
        Defeat {
            loss: weakness.loss,
            rules: weakness.rules.iter().map(|&rule| self.rules[rule]).collect(),
            is_doubtful: weakness.is_doubtful && play.is_none(),
            play: play.map(|play| [names(&play.prefix), names(&play.cycle)]),
            cure: weakness.cure.iter().map(|cube| self.condition(cube)).collect(),
            surprise,
        }
    }

    /// The play as a run that breaks the blamed rules and, if it can, keeps every assumption.
    fn shown(&mut self, weakness: &Weakness, play: &Lasso) -> Option<Lasso> {
        let (mission, formulas) = (self.mission, &self.mission.formulas);
        let rules: Vec<_> = weakness.rules.iter().map(|&it| mission.rules[it].formula).collect();
        let breaks = |run: &Lasso| rules.iter().any(|&rule| !formulas.holds_on(rule, run));
        let is_fair = |run: &Lasso| {
            let is_letter =
                |letter: &Letter| mission.label_rules.complete(&mut letter.clone(), &[]).is_ok();
            mission.assumptions.iter().all(|&assumed| formulas.holds_on(assumed, run))
                && run.prefix.iter().chain(&run.cycle).all(is_letter)
        };
        let is_good = |run: &Lasso| breaks(run) && is_fair(run);
        if is_good(play) {
            return Some(play.clone());
        }
        let all = mission.assumptions.iter().enumerate();
        let others = all.filter(|(index, _)| !weakness.assumptions.contains(index));
        let others: Vec<_> = others.map(|(_, &assumed)| assumed).collect();
        let beside = self.solver.run(&others).ok().flatten().map(|run| merged(play, &run));
        beside
            .filter(is_good)
            .or_else(|| self.continued(&rules, play).filter(is_good))
            .or_else(|| Some(play.clone()).filter(breaks))
    }

    /// A run that keeps the assumptions, and to `rules` looks like `play` up to its last step.
    fn continued(&mut self, rules: &[FormulaId], play: &Lasso) -> Option<Lasso> {
        let formulas = self.solver.formulas();
        let whole = formulas.and(rules.iter().copied());
        let labels = formulas.labels_in(whole);
        let begun = play.prefix.iter().chain(&play.cycle).rfold(FormulaId::TRUE, |rest, letter| {
            let literal = |&label: &LabelId| Literal { label, holds: letter.contains(label) };
            let step = labels.iter().map(literal).collect::<Cube>().formula(formulas);
            let later = formulas.next(rest);
            formulas.and([step, later])
        });
        self.solver.run(&[&[begun, !whole], &self.mission.assumptions[..]].concat()).ok()?
    }

    /// The blamed rule, if any, that the inputs of `last` break at once.
    fn surprise(&mut self, weakness: &Weakness, last: &Letter) -> Option<Surprise> {
        let term = self.term;
        for &index in &weakness.rules {
            let rule = self.rules[index];
            let body = term.under(Prefix::Always, rule.part);
            for (part, _) in body.into_iter().flat_map(|body| term.conjuncts(body)) {
                let formula = self.solver.lower(term, part, &[]);
                let fatal = self.solver.fatal_steps(formula).ok()?;
                let Some(cube) = fatal.iter().find(|cube| cube.contains(last)) else { continue };
                let [inputs, own] = [true, false].map(|is_wanted| -> Cube {
                    let literals = cube.literals().iter().copied();
                    literals.filter(|it| self.is_input(it.label) == is_wanted).collect()
                });
                if inputs.literals().is_empty() {
                    continue;
                }
                let change = self.change(part, [&inputs, &own], fatal.len() == 1);
                let remedy = change.filter(|&(_, change)| self.is_safe_with(weakness, change));
                return Some(Surprise {
                    rule,
                    part,
                    cause: [self.condition(&inputs), self.condition(&own)],
                    remedy: remedy.map(|(remedy, _)| remedy),
                });
            }
        }
        None
    }

    /// A way to give the robot a step to react, with the part that changes and its new meaning.
    fn change(
        &mut self,
        part: PartId,
        [inputs, own]: [&Cube; 2],
        is_only_cause: bool,
    ) -> Option<(Remedy, (PartId, FormulaId))> {
        let term = self.term;
        if own.literals().is_empty() {
            return None;
        }
        if let (Op::Infix(Infix::Implies), &[trigger, response]) =
            (term[part].op, &term[part].operands[..])
        {
            let [fires, meaning] = [trigger, response].map(|it| self.solver.lower(term, it, &[]));
            if self.solver.formulas().labels_in(fires).into_iter().all(|it| self.is_input(it)) {
                let delayed = self.solver.formulas().next(meaning);
                return Some((Remedy::Delay(response), (response, delayed)));
            }
        }
        (is_only_cause && term.booleans()[part.index()]).then(|| {
            let formulas = self.solver.formulas();
            let [inputs, own] = [inputs, own].map(|cube| cube.formula(formulas));
            let clear = formulas.next(!own);
            (Remedy::Rewrite, (part, formulas.implies(inputs, clear)))
        })
    }

    fn is_safe_with(&mut self, weakness: &Weakness, change: (PartId, FormulaId)) -> bool {
        let mut core = self.mission.part(&weakness.rules, &weakness.assumptions);
        for (rule, &index) in core.rules.iter_mut().zip(&weakness.rules) {
            rule.formula = self.solver.lower(self.term, self.rules[index].part, &[change]);
        }
        core.formulas = self.solver.formulas().clone();
        core.is_safe(self.start, &self.solver.game_budget()) == Ok(true)
    }

    fn is_input(&self, label: LabelId) -> bool {
        self.mission.inputs.binary_search(&label).is_ok()
    }

    fn condition(&self, cube: &Cube) -> Condition {
        cube.literals().iter().map(|it| (self.solver.name(it.label).to_owned(), it.holds)).collect()
    }
}

/// The run that has at each step the labels of both.
fn merged(a: &Lasso, b: &Lasso) -> Lasso {
    fn steps(run: &Lasso) -> impl Iterator<Item = &Letter> {
        run.prefix.iter().chain(run.cycle.iter().cycle())
    }
    let lap = (1..).map(|laps| laps * a.cycle.len()).find(|lap| lap % b.cycle.len() == 0);
    let mut both = steps(a).zip(steps(b)).map(|(a, b)| a.labels().chain(b.labels()).collect());
    let prefix = both.by_ref().take(a.prefix.len().max(b.prefix.len())).collect();
    Lasso { prefix, cycle: both.take(lap.unwrap_or(1)).collect() }
}
