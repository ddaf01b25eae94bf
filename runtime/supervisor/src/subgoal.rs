//! What a robot is told to do, and the one form in which programs are given that.

use std::sync::Arc;

use ltlc_compiler::alphabet::Cube;
use ltlc_compiler::formula::Formulas;
use ltlc_compiler::plan::Goal;
use serde::Serialize;
use serde_json::Value;

/// What kind of thing the robot is asked to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Keep out of `avoid` until `reach` holds.
    Reach,
    /// Keep `reach` true.
    Hold,
    /// Keep out of `avoid` until the inputs change.
    Wait,
    /// Nothing more: the spec is satisfied.
    Done,
    /// There is no route from here. Keeping out of `avoid` at least makes nothing worse.
    #[default]
    Stuck,
}

/// What the robot is to do now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subgoal {
    /// What kind of thing.
    pub mode: Mode,
    /// What to reach and what to avoid.
    pub goal: Arc<Goal>,
    /// Whether it will have to stay there, and so should arrive slowly.
    pub stay: bool,
    /// Whether `reach` has to hold at the very next step, because the world has left no time.
    pub is_urgent: bool,
    /// The goals that come next, as far as they are planned.
    pub ahead: Vec<Arc<Goal>>,
    /// In [`Mode::Wait`], the inputs that are waited for.
    pub until: Vec<Cube>,
}

impl Subgoal {
    pub(crate) fn new(mode: Mode, goal: Goal) -> Subgoal {
        let stay = matches!(mode, Mode::Hold | Mode::Stuck);
        Subgoal { mode, goal: Arc::new(goal), stay, ..Subgoal::default() }
    }

    /// The subgoal with the names that `formulas` has for its labels.
    pub fn named(&self, formulas: &Formulas) -> NamedSubgoal {
        let ahead = self.ahead.iter().map(|goal| NamedGoal::new(goal, formulas)).collect();
        NamedSubgoal { stay: Some(self.stay), ahead: Some(ahead), ..self.named_briefly(formulas) }
    }

    /// The same without `stay` and `ahead`.
    pub(crate) fn named_briefly(&self, formulas: &Formulas) -> NamedSubgoal {
        NamedSubgoal {
            mode: self.mode,
            goal: NamedGoal::new(&self.goal, formulas),
            until: Cube::list_to_json(&self.until, formulas),
            stay: None,
            ahead: None,
        }
    }
}

/// A [`Subgoal`] as `ltlc serve` and Python give it.
#[derive(Debug, Serialize)]
pub struct NamedSubgoal {
    mode: Mode,
    #[serde(flatten)]
    goal: NamedGoal,
    until: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    stay: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ahead: Option<Vec<NamedGoal>>,
}

/// A [`Goal`], likewise.
#[derive(Debug, Serialize)]
pub struct NamedGoal {
    reach: Value,
    avoid: Value,
}

impl NamedGoal {
    /// `goal` with the names that `formulas` has for its labels.
    pub fn new(goal: &Goal, formulas: &Formulas) -> NamedGoal {
        let avoid = Cube::list_to_json(&goal.avoid, formulas);
        NamedGoal { reach: goal.reach.to_json(formulas), avoid }
    }
}
