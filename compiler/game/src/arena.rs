//! The game between a robot and its inputs, as decision diagrams.
//!
//! A *position* is the state of every automaton, with the robot's own labels. At each step the
//! robot's next labels are chosen, and then the inputs. Its labels have one set of variables for
//! both roles: a set of positions is over states and present labels, a set of *moves* over states
//! and next labels, and a set of *steps* over those and the next inputs. So the positions from which
//! keeping every label is a move of some set are that very set.

use ltlc_logic::alphabet::Rules;
use ltlc_logic::alphabet::diagram::{Branch, Diagram, Diagrams};
use ltlc_logic::budget::{Budget, Meter, OverBudget, recurse};
use ltlc_logic::formula::{FormulaId, Formulas, LabelId, Node};

use crate::automaton::{self, Acceptance, Automaton, STATE_BITS, Timer, Timers};
use crate::determinize::{Determinizer, timed_parts};
use crate::mission::Mission;
use crate::normal_form::{Normalizer, Player};
use crate::symbolic::{Bits, Memo, Symbolic, Valuation};
use crate::variables::Variables;

/// A Streett condition: if `request` comes again and again, so does `grant`. Both are sets of steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Condition {
    pub request: Diagram,
    pub grant: Diagram,
}

/// An automaton in its place in the game.
#[derive(Clone, Debug)]
pub(crate) struct Component {
    pub automaton: Automaton,
    /// The steps that are no breach.
    pub safe: Diagram,
    /// The steps after which something is pending.
    pub owes: Diagram,
    /// The rule that it follows. One without follows an assumption or a label rule.
    pub rule: Option<usize>,
    pub player: Player,
    pub reads_inputs: bool,
}

/// Something that a rule wants to happen, and not only to be kept from happening.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Objective {
    pub condition: Condition,
    pub rule: usize,
    /// The component whose marks are the grant, or failing that the request.
    pub component: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Arena {
    pub diagrams: Diagrams,
    pub variables: Variables,
    pub components: Vec<Component>,
    pub objectives: Vec<Objective>,
    /// What the assumptions promise in the long run, and that every timer runs out.
    pub fairness: Vec<Condition>,
    /// The priority of each rule.
    pub priorities: Vec<u32>,
    /// The robot's labels that obey the label rules.
    pub own_letters: Diagram,
    /// The whole letters that do.
    pub letters: Diagram,
    /// The steps in which no deadline runs out, and the inputs obey the label rules.
    pub possible: Diagram,
    /// Those of them in which the inputs also keep their assumptions.
    pub legal: Diagram,
    /// The levels that the robot does not choose: the inputs and the timers.
    pub chosen_for_it: Valuation,
    /// Whether some rule was replaced by a stronger one, or an assumption by a weaker.
    pub is_cautious: bool,
    /// The next value of each level of a state.
    next_state: Vec<Option<Diagram>>,
    memos: [Memo; 4],
}

/// A formula that is to get an automaton.
struct Source {
    formula: FormulaId,
    acceptance: Acceptance,
    /// Whether it is half of a pair, so that its failure is no breach.
    has_partner: bool,
    rule: Option<usize>,
    player: Player,
}

impl Arena {
    pub fn new(mission: &Mission, budget: Budget) -> Result<Arena, OverBudget> {
        let mut formulas = mission.formulas.clone();
        let (sources, is_cautious) = sources(mission, &mut formulas)?;
        let timed: Vec<_> =
            sources.iter().map(|source| timed_parts(&formulas, source.formula)).collect();
        if timed.iter().any(|parts| parts.len() > Timers::BITS as usize) {
            return Err(OverBudget::Work);
        }
        let reader = |(source, timed): (&Source, &Vec<_>)| {
            (formulas.labels_in(source.formula), timed.len() as u32 + STATE_BITS)
        };
        let readers: Vec<_> = sources.iter().zip(&timed).map(reader).collect();
        let (variables, firsts) = Variables::new(&readers, &mission.label_rules, &mission.inputs);
        let mut diagrams = Diagrams::new(Meter::new(budget));
        let [own_letters, possible] = variables.constraints(&mission.label_rules, &mut diagrams);
        let mut arena = Arena {
            components: Vec::new(),
            objectives: Vec::new(),
            fairness: Vec::new(),
            priorities: mission.rules.iter().map(|rule| rule.priority).collect(),
            own_letters,
            letters: diagrams.and(own_letters, possible),
            possible,
            legal: Diagram::TRUE,
            chosen_for_it: variables.inputs.clone(),
            is_cautious,
            next_state: vec![None; variables.levels as usize],
            memos: Default::default(),
            diagrams,
            variables,
        };

        let mut partner = None;
        for (((source, timed), first), (labels, _)) in
            sources.iter().zip(timed).zip(firsts).zip(readers)
        {
            let automaton = arena.automaton(&mut formulas, source, &timed, first)?;
            let marks = automaton.steps(&mut arena.diagrams, |edge| edge.is_marked);
            let is_safety =
                automaton.states.iter().flat_map(|state| &state.edges).all(|edge| edge.is_marked);
            let component = arena.components.len();
            arena.add(
                automaton,
                source,
                labels.iter().any(|label| mission.inputs.binary_search(label).is_ok()),
            );
            match source.acceptance {
                Acceptance::Buchi if source.has_partner => partner = Some((marks, component)),
                Acceptance::Buchi if is_safety => {}
                Acceptance::Buchi => arena.demand(source, Diagram::TRUE, (marks, component)),
                Acceptance::CoBuchi => arena.demand(
                    source,
                    marks,
                    partner.take().unwrap_or((Diagram::FALSE, component)),
                ),
            }
        }
        let assumed =
            arena.components.iter().filter(|component| component.player == Player::Inputs);
        arena.legal =
            arena.diagrams.all(assumed.map(|component| component.safe).chain([arena.possible]));
        if arena.legal != arena.possible {
            arena.legal = arena.legal_for_good()?;
        }
        arena.check()?;
        Ok(arena)
    }

    fn automaton(
        &mut self,
        formulas: &mut Formulas,
        source: &Source,
        timed: &[FormulaId],
        first: u32,
    ) -> Result<Automaton, OverBudget> {
        let timer = |(&formula, level): (&FormulaId, u32)| {
            let (Node::Within(steps, _)
            | Node::Throughout(steps, _)
            | Node::Next(steps, _)
            | Node::WeakNext(steps, _)) = *formulas.node(formula)
            else {
                unreachable!("only bounds are timed")
            };
            Timer {
                formula,
                steps,
                is_deadline: matches!(formulas.node(formula), Node::Within(..)),
                level,
            }
        };
        let timers: Vec<_> = timed.iter().zip(first..).map(timer).collect();
        let determinizer = Determinizer::new(
            formulas,
            &self.variables,
            &mut self.diagrams,
            &timers,
            source.acceptance,
        );
        let mut states = determinizer.states(source.formula, self.letters)?;
        if !source.has_partner {
            automaton::cut_off_hopeless(&mut states, source.acceptance);
        }
        let states = automaton::minimize(&states, &mut self.diagrams);
        Ok(Automaton {
            bits: Bits::holding(first + timers.len() as u32, states.len()),
            states,
            timers,
        })
    }

    fn add(&mut self, automaton: Automaton, source: &Source, reads_inputs: bool) {
        let diagrams = &mut self.diagrams;
        for (bit, level) in (automaton.bits.first..automaton.bits.end()).rev().enumerate() {
            self.next_state[level as usize] =
                Some(automaton.steps(diagrams, |edge| edge.target >> bit & 1 == 1));
        }
        for (index, timer) in automaton.timers.iter().enumerate() {
            self.chosen_for_it.set(timer.level, true);
            let expires = diagrams.variable(timer.level);
            if timer.is_deadline {
                self.possible = diagrams.and(self.possible, !expires);
            } else {
                let goes_on = |edge: &automaton::Edge| {
                    (automaton.states[edge.target].running & !edge.restarts) >> index & 1 == 1
                };
                self.fairness.push(Condition {
                    request: Diagram::TRUE,
                    grant: !automaton.steps(diagrams, goes_on),
                });
            }
        }
        self.components.push(Component {
            safe: automaton.steps(diagrams, |_| true),
            owes: automaton.steps(diagrams, |edge| edge.owes),
            automaton,
            rule: source.rule,
            player: source.player,
            reads_inputs,
        });
    }

    fn demand(&mut self, source: &Source, request: Diagram, (grant, component): (Diagram, usize)) {
        let condition = Condition { request, grant };
        match source.rule {
            Some(rule) => self.objectives.push(Objective { condition, rule, component }),
            None => self.fairness.push(condition),
        }
    }

    /// Fails if the budget has run out, in which case no result since the last check can be used.
    pub fn check(&self) -> Result<(), OverBudget> {
        self.diagrams.meter.allow_work(0)
    }

    /// The steps that break none of the rules that are `kept`.
    pub fn safe(&mut self, kept: &[bool]) -> Diagram {
        let own = self
            .components
            .iter()
            .filter(|it| it.player == Player::Robot && it.rule.is_none_or(|rule| kept[rule]));
        self.diagrams.all(own.map(|component| component.safe))
    }

    /// The steps that lead to one of `positions`.
    pub fn steps_into(&mut self, positions: Diagram) -> Diagram {
        self.diagrams
            .compose(positions, &mut self.memos[0], |level| self.next_state[level as usize])
    }

    /// The moves that some inputs make into one of `steps`.
    pub fn may_take(&mut self, steps: Diagram) -> Diagram {
        self.diagrams.exists(steps, &mut self.memos[1], |level| self.chosen_for_it.get(level))
    }

    /// The moves that take one of `steps` whatever the inputs do, within their assumptions.
    pub fn must_take(&mut self, steps: Diagram) -> Diagram {
        let others = self.diagrams.and(self.legal, !steps);
        !self.may_take(others)
    }

    /// The positions that have one of `moves`.
    pub fn with_move(&mut self, moves: Diagram) -> Diagram {
        self.diagrams.exists(moves, &mut self.memos[2], |level| self.variables.own.get(level))
    }

    /// The positions that have one of `moves` in which no label becomes true: only such a move can
    /// be asked for at the very next step.
    pub fn with_prompt_move(&mut self, moves: Diagram) -> Diagram {
        if moves.is_constant() {
            return moves;
        }
        if let Some(&known) = self.memos[3].get(&moves) {
            return known;
        }
        let level = self.diagrams.top(moves).level;
        let end = if self.variables.own.get(level) {
            self.variables.at(level).bits.end()
        } else {
            level + 1
        };
        let mut positions = recurse(|| self.prompt_below(moves, end));
        if self.variables.own.get(level) {
            let mut dropped = moves;
            while self.diagrams.top(dropped).level < end {
                dropped = self.diagrams.top(dropped).low;
            }
            let dropped = self.with_prompt_move(dropped);
            positions = self.diagrams.or(positions, dropped);
        }
        self.memos[3].insert(moves, positions);
        positions
    }

    /// The same, if the labels at the levels before `end` are kept.
    fn prompt_below(&mut self, moves: Diagram, end: u32) -> Diagram {
        let Branch { level, low, high } = self.diagrams.top(moves);
        if level >= end {
            return self.with_prompt_move(moves);
        }
        let [low, high] = [low, high].map(|half| self.prompt_below(half, end));
        self.diagrams.branch(level, low, high)
    }
}

/// The formulas that get automata, and whether they are more cautious than the mission.
fn sources(mission: &Mission, formulas: &mut Formulas) -> Result<(Vec<Source>, bool), OverBudget> {
    let rules = mission
        .rules
        .iter()
        .enumerate()
        .map(|(index, rule)| (rule.formula, Some(index), Player::Robot));
    let mut wholes: Vec<_> = rules.collect();
    wholes.extend(
        barriers(mission, formulas).into_iter().map(|formula| (formula, None, Player::Robot)),
    );
    wholes.extend(mission.assumptions.iter().map(|&formula| (formula, None, Player::Inputs)));

    let (mut sources, mut is_cautious) = (Vec::new(), false);
    for (whole, rule, player) in wholes {
        let mut normalizer = Normalizer::new(formulas, &mission.inputs, player);
        for pair in normalizer.pairs(whole)? {
            let mut halves =
                vec![(pair.recurrence, Acceptance::Buchi), (pair.persistence, Acceptance::CoBuchi)];
            match halves.iter().rposition(|&(formula, _)| formula == FormulaId::FALSE) {
                Some(absent) => drop(halves.remove(absent)),
                None if halves.iter().any(|&(formula, _)| formula == FormulaId::TRUE) => continue,
                None => {}
            }
            let has_partner = halves.len() == 2;
            let source =
                |(formula, acceptance)| Source { formula, acceptance, has_partner, rule, player };
            sources.extend(halves.into_iter().map(source));
        }
        is_cautious |= normalizer.is_cautious;
    }
    Ok((sources, is_cautious))
}

/// Where a label rule ties one of the robot's labels to an input, the input comes first: under
/// `exclusive dock, blocked` the robot cannot enter the dock while it is blocked.
fn barriers(mission: &Mission, formulas: &mut Formulas) -> Vec<FormulaId> {
    let is_input = |label: &LabelId| mission.inputs.binary_search(label).is_ok();
    let used = formulas.subformulas(mission.rules.iter().map(|rule| rule.formula));
    let used: Vec<_> = used.into_iter().filter_map(|part| formulas.node(part).label()).collect();
    let Rules { exclusive, one_of, implies } = &mission.label_rules;
    let mut barred = Vec::new();
    for group in exclusive.iter().chain(one_of) {
        for &input in group.iter().filter(|label| is_input(label)) {
            barred.extend(group.iter().map(|&place| (formulas.atom(input), place)));
        }
    }
    barred.extend(
        implies
            .iter()
            .filter(|(_, b)| is_input(b))
            .map(|&(place, input)| (!formulas.atom(input), place)),
    );
    barred.retain(|(_, place)| !is_input(place) && used.contains(place));
    let barrier = |(barring, place)| {
        let inside = formulas.atom(place);
        let stays_out = formulas.next(!inside);
        let rule = formulas.implies(barring, stays_out);
        formulas.always(rule)
    };
    barred.into_iter().map(barrier).collect()
}
