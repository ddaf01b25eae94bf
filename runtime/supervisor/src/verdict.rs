//! The three things that a run so far can say about a spec.

use serde::Serialize;

/// What a run so far says about a spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Every continuation satisfies it.
    Satisfied,
    /// No continuation does.
    Violated,
    /// It depends on what follows.
    Open,
}

impl Verdict {
    /// The word for it in every format.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Satisfied => "satisfied",
            Verdict::Violated => "violated",
            Verdict::Open => "open",
        }
    }

    pub(crate) fn given(can_succeed: bool, can_fail: bool) -> Verdict {
        match (can_succeed, can_fail) {
            (false, _) => Verdict::Violated,
            (true, false) => Verdict::Satisfied,
            (true, true) => Verdict::Open,
        }
    }
}
