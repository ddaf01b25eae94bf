//! Whether the inputs can beat the robot; and if so, because of which rules, how, and what would
//! stop them.

use ltlc_logic::alphabet::{Cube, Lasso, Letter, Literal};
use ltlc_logic::budget::{Budget, OverBudget};
use ltlc_logic::formula::{FormulaId, LabelId};

use crate::contest::{Contest, Loss};
use crate::game::Game;
use crate::mission::{Mission, Rule};
use crate::normal_form::Player;
use crate::play::winning_play;
use crate::solve::{Outlook, Terms};

/// The most weaknesses that are looked for in one mission.
const MAX_WEAKNESSES: usize = 6;
/// The most assumptions that are tried as a cure for one of them.
const MAX_CURES: usize = 200;

/// Some rules that no robot can be sure to keep together.
#[derive(Clone, Debug)]
pub struct Weakness {
    /// How it loses.
    pub loss: Loss,
    /// The rules, in order. Without any one of them, it would not lose so.
    pub rules: Vec<usize>,
    /// The assumptions that bear on them.
    pub assumptions: Vec<usize>,
    /// A run in which the inputs win, within those assumptions, if a short one was found.
    pub play: Option<Lasso>,
    /// Conditions on the inputs. If each is assumed to come again and again, the robot can keep
    /// these rules. Empty if there are none such.
    pub cure: Vec<Cube>,
    /// Whether the loss might be one only of a cautious reading of some bound.
    pub is_doubtful: bool,
}

impl Mission {
    /// The ways in which a robot that has the labels of `start` at the first step can lose. If no
    /// run can begin so, it may begin anywhere.
    pub fn weaknesses(&self, start: &Letter, budget: &Budget) -> Result<Vec<Weakness>, OverBudget> {
        let mut contest = self.contest(start, budget)?;
        let (mut rules, mut found) = (contest.game.every_rule(), Vec::new());
        while found.len() < MAX_WEAKNESSES
            && !contest.wins(&Game::terms(rules.clone(), Outlook::Certain))?
        {
            let weakness = self.weakness(&mut contest, &rules, budget)?;
            let Some(&last) = weakness.rules.last() else { break };
            let arena = &contest.game.arena;
            let reads_inputs = |&&rule: &&usize| {
                arena.components.iter().any(|it| it.rule == Some(rule) && it.reads_inputs)
            };
            rules[*weakness.rules.iter().rev().find(reads_inputs).unwrap_or(&last)] = false;
            found.push(weakness);
        }
        Ok(found)
    }

    /// Whether the inputs cannot bring such a robot to where no run satisfies the mission.
    pub fn is_safe(&self, start: &Letter, budget: &Budget) -> Result<bool, OverBudget> {
        let mut contest = self.contest(start, budget)?;
        contest.wins(&Game::terms(contest.game.every_rule(), Outlook::Hopeful))
    }

    fn contest(&self, start: &Letter, budget: &Budget) -> Result<Contest, OverBudget> {
        let mut contest =
            Contest { game: Game::new(self, budget.clone())?, start: Some(start.clone()) };
        if !contest.wins(&Game::terms(contest.game.every_rule(), Outlook::Certain))? {
            contest.start = contest.opening()?.and(contest.start);
        }
        Ok(contest)
    }

    fn weakness(
        &self,
        contest: &mut Contest,
        rules: &[bool],
        budget: &Budget,
    ) -> Result<Weakness, OverBudget> {
        let demands: [fn(Vec<bool>) -> Terms; 3] = [
            |kept| Terms { required: vec![false; kept.len()], kept, outlook: Outlook::Hopeful },
            |rules| Game::terms(rules, Outlook::Hopeful),
            |rules| Game::terms(rules, Outlook::Certain),
        ];
        let mut level = 0;
        while level < 2 && contest.wins(&demands[level](rules.to_vec()))? {
            level += 1;
        }
        let mut blamed = rules.to_vec();
        let suspects: Vec<_> = (0..rules.len()).rev().filter(|&rule| rules[rule]).collect();
        acquit(&mut blamed, &suspects, &mut |rules| contest.wins(&demands[level](rules.to_vec())))?;
        let rules: Vec<_> = (0..blamed.len()).filter(|&rule| blamed[rule]).collect();

        let assumptions = self.bearing_on(&rules);
        let core = self.part(&rules, &assumptions);
        let core_contest =
            Contest { game: Game::new(&core, budget.clone())?, start: contest.start.clone() };
        let arena = core_contest.game.arena.clone();
        let loss = match level {
            _ if !arena
                .components
                .iter()
                .any(|it| it.player == Player::Robot && it.reads_inputs) =>
            {
                Loss::Timing
            }
            2 => Loss::Starved,
            _ => Loss::Forced,
        };
        let inputs =
            arena.variables.all.iter().filter(|it| it.is_input).flat_map(|it| it.labels.clone());
        let cure = if loss == Loss::Starved {
            core.cure(&Vec::from_iter(inputs), &contest.start, budget)?
        } else {
            Vec::new()
        };
        let has_timer = arena
            .components
            .iter()
            .flat_map(|it| &it.automaton.timers)
            .any(|timer| !timer.is_deadline);
        let play = if loss == Loss::Timing { None } else { winning_play(core_contest, loss)? };
        let is_doubtful = arena.is_cautious || has_timer;
        Ok(Weakness { loss, rules, assumptions, play, cure, is_doubtful })
    }

    /// The assumptions that share a label with these rules, or with another that does.
    fn bearing_on(&self, rules: &[usize]) -> Vec<usize> {
        let mut labels: Letter = rules
            .iter()
            .flat_map(|&rule| self.formulas.labels_in(self.rules[rule].formula))
            .collect();
        let tied = self.label_rules.implies.iter().map(|&(a, b)| vec![a, b]);
        let groups = self.label_rules.exclusive.iter().chain(&self.label_rules.one_of).cloned();
        let is_input = |label: &LabelId| self.inputs.binary_search(label).is_ok();
        let mut pending: Vec<_> = groups
            .chain(tied)
            .filter(|group| group.iter().any(is_input))
            .map(|group| (None, group))
            .collect();
        pending.extend(
            self.assumptions
                .iter()
                .enumerate()
                .map(|(index, &it)| (Some(index), self.formulas.labels_in(it))),
        );
        let mut found = Vec::new();
        while let Some(at) =
            pending.iter().position(|(_, own)| own.iter().any(|&label| labels.contains(label)))
        {
            let (index, own) = pending.swap_remove(at);
            own.into_iter().for_each(|label| _ = labels.insert(label));
            found.extend(index);
        }
        found.sort_unstable();
        found
    }

    /// The least that the inputs could promise to do again and again, so that the robot wins.
    fn cure(
        &self,
        inputs: &[LabelId],
        start: &Option<Letter>,
        budget: &Budget,
    ) -> Result<Vec<Cube>, OverBudget> {
        let literals: Vec<_> = inputs
            .iter()
            .flat_map(|&label| [true, false].map(|holds| Literal { label, holds }))
            .collect();
        let mut choices: Vec<Vec<Literal>> = vec![Vec::new()];
        let mut next = 0;
        while let Some(shorter) = choices.get(next).filter(|_| choices.len() < MAX_CURES).cloned() {
            let later =
                literals.iter().filter(|&literal| shorter.last().is_none_or(|last| last < literal));
            choices.extend(later.map(|&literal| [&shorter[..], &[literal]].concat()));
            next += 1;
        }
        // Each condition by itself asks less than all of them at once.
        let apart = |literals: &Vec<Literal>| {
            literals.iter().map(|&literal| Cube::from_iter([literal])).collect()
        };
        let together = |literals: &Vec<Literal>| {
            (literals.len() > 1).then(|| vec![Cube::from(literals.clone())])
        };
        let cures = choices[1..]
            .iter()
            .flat_map(|literals| [Some(apart(literals)), together(literals)])
            .flatten();
        for cure in cures.take(MAX_CURES) {
            let mut cured = self.clone();
            for cube in &cure {
                let condition = cube.formula(&mut cured.formulas);
                let comes = cured.formulas.eventually(condition);
                let recurs = cured.formulas.always(comes);
                cured.assumptions.push(recurs);
            }
            let mut contest =
                Contest { game: Game::new(&cured, budget.clone())?, start: start.clone() };
            if contest.wins(&Game::terms(contest.game.every_rule(), Outlook::Certain))?
                && cured.can_be_assumed(budget)?
            {
                return Ok(cure);
            }
        }
        Ok(Vec::new())
    }

    /// Whether some run satisfies the assumptions.
    fn can_be_assumed(&self, budget: &Budget) -> Result<bool, OverBudget> {
        let rule = |&formula: &FormulaId| Rule { formula, priority: 0 };
        let promises = Mission {
            rules: self.assumptions.iter().map(rule).collect(),
            assumptions: Vec::new(),
            ..self.clone()
        };
        let mut contest = Contest { game: Game::new(&promises, budget.clone())?, start: None };
        Ok(contest.opening()?.is_some())
    }
}

/// Takes out of `blamed` each of `suspects` without which the robot still loses.
fn acquit(
    blamed: &mut [bool],
    suspects: &[usize],
    wins: &mut impl FnMut(&[bool]) -> Result<bool, OverBudget>,
) -> Result<(), OverBudget> {
    suspects.iter().for_each(|&rule| blamed[rule] = false);
    if wins(blamed)? {
        suspects.iter().for_each(|&rule| blamed[rule] = true);
        if suspects.len() > 1 {
            let (first, last) = suspects.split_at(suspects.len() / 2);
            acquit(blamed, first, wins)?;
            acquit(blamed, last, wins)?;
        }
    }
    Ok(())
}
