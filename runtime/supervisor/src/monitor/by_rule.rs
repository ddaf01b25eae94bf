//! Follows each rule of a spec by itself, so that a step costs no more than their number: which
//! rules a step breaks, and the verdict as far as that shows rule by rule.

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::{FormulaId, LabelId, Node};
use ltlc_compiler::plan::{Plan, Task};

use super::Monitor;
use super::cases::Cases;
use crate::verdict::Verdict;

/// The most demands of one rule, each with its own deadline, whose breaches are told apart.
const MAX_CASES: usize = 1024;

/// A clause, or one conjunct under its `G`.
#[derive(Clone, Debug)]
struct Part {
    clause: usize,
    monitor: Monitor,
    cases: Option<Cases<()>>,
    letter: Option<Letter>,
    /// Whether another step like the last would change nothing, and whether it would be a breach.
    is_still: bool,
    is_broken: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct RuleMonitor {
    parts: Vec<Part>,
    letter: Letter,
    is_still: bool,
    /// The clauses that the last step broke, in order.
    pub broken: Vec<usize>,
    /// Those that it took a step on.
    pub moved: Vec<usize>,
    pub verdict: Verdict,
    /// Whether the run so far, with its last step repeated for ever, satisfies every rule.
    pub holds: bool,
    /// A count that goes up whenever what is left of some rule changes.
    pub changes: u64,
}

impl RuleMonitor {
    /// A monitor of the only task of `plan`.
    pub fn new(plan: &Plan) -> Result<RuleMonitor, OverBudget> {
        let mut plan = Plan { assumptions: Vec::new(), ..plan.clone() };
        let mut parts = Vec::new();
        for (clause, formula) in
            std::mem::take(&mut plan.tasks)[0].clauses.iter().map(|it| it.formula).enumerate()
        {
            let formulas = match *plan.formulas.node(formula) {
                Node::Always(body) => plan
                    .formulas
                    .conjuncts(body)
                    .into_iter()
                    .map(|it| plan.formulas.always(it))
                    .collect(),
                _ => vec![formula],
            };
            for formula in formulas {
                parts.push(Part::new(&plan, clause, formula)?);
            }
        }
        let (letter, verdict) = (Letter::new(), Verdict::Open);
        let mut monitor = RuleMonitor {
            parts,
            letter,
            is_still: false,
            broken: Vec::new(),
            moved: Vec::new(),
            verdict,
            holds: false,
            changes: 0,
        };
        monitor.sum_up();
        Ok(monitor)
    }

    /// The number of parts that it follows.
    pub fn width(&self) -> usize {
        self.parts.len()
    }

    pub fn observe(&mut self, letter: &Letter) -> Result<(), OverBudget> {
        if self.is_still && self.letter == *letter {
            return Ok(());
        }
        (self.letter, self.is_still) = (letter.clone(), true);
        self.broken.clear();
        self.moved.clear();
        for part in &mut self.parts {
            let changes = part.monitor.changes();
            part.observe(letter)?;
            self.is_still &= part.is_still;
            self.broken.extend(part.is_broken.then_some(part.clause));
            self.moved.extend((part.monitor.changes() > changes).then_some(part.clause));
        }
        self.broken.dedup();
        self.moved.dedup();
        self.changes += u64::from(!self.moved.is_empty());
        self.sum_up();
        Ok(())
    }

    fn sum_up(&mut self) {
        let verdicts = || self.parts.iter().map(|part| part.monitor.verdict());
        let can_succeed = verdicts().all(|verdict| verdict != Verdict::Violated);
        self.verdict =
            Verdict::given(can_succeed, verdicts().any(|verdict| verdict != Verdict::Satisfied));
        self.holds = self.parts.iter().all(|part| part.monitor.holds());
    }

    /// The labels that some rule still speaks of, sorted.
    pub fn open_labels(&self) -> Vec<LabelId> {
        let labels: Letter =
            self.parts.iter().flat_map(|part| part.monitor.open_labels()).collect();
        labels.labels().collect()
    }
}

impl Part {
    fn new(plan: &Plan, clause: usize, formula: FormulaId) -> Result<Part, OverBudget> {
        let solo = plan.solo(&Task { name: String::new(), formula, clauses: Vec::new() });
        let mut monitor = Monitor::for_supervisor(&solo)?;
        let cases = match *monitor.follower.formulas().node(solo.task.formula) {
            Node::Always(body) => Some(Cases::new(monitor.follower.start(body)?)),
            _ => None,
        };
        Ok(Part { clause, monitor, cases, letter: None, is_still: false, is_broken: false })
    }

    fn observe(&mut self, letter: &Letter) -> Result<(), OverBudget> {
        let letter = letter.only(&self.monitor.labels);
        if self.is_still && self.letter.as_ref() == Some(&letter) {
            return Ok(());
        }
        let (was_violated, changes) =
            (self.monitor.verdict() == Verdict::Violated, self.monitor.changes());
        let is_first_breach = self.monitor.observe(&letter)? == Verdict::Violated && !was_violated;
        (self.is_broken, self.is_still) = (is_first_breach, self.monitor.changes() == changes);
        if let Some(cases) = &mut self.cases {
            let sum = |cases: &Cases<()>| {
                cases.open.iter().map(|(standing, _)| standing.number()).collect::<Vec<_>>()
            };
            let before = sum(cases);
            self.is_broken |=
                cases.observe(&mut self.monitor.follower, &letter, (), MAX_CASES)?.is_some();
            self.is_still &= before == sum(cases);
        }
        self.letter = Some(letter);
        Ok(())
    }
}
