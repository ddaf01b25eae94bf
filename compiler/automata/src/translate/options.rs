//! The choice of automaton.

use ltlc_logic::budget::Budget;

/// Which automaton to make. The default is a state-based Büchi automaton.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What it reads, and how much choice it has.
    pub kind: Kind,
    /// Where acceptance is marked.
    pub acceptance: Acceptance,
    /// Whether every state has an edge for every letter that obeys the rules. An automaton for
    /// finite traces always has.
    pub complete: bool,
    /// Whether the jumps of a limit-deterministic automaton stay edges that read no letter.
    pub epsilon: bool,
    /// How large it may grow.
    pub budget: Budget,
}

/// A kind of automaton.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A Büchi automaton with as few states as can be found.
    #[default]
    Nondeterministic,
    /// A Büchi automaton that makes at most one choice in a run, and is good for MDPs.
    LimitDeterministic,
    /// The minimal complete deterministic automaton for the formula's finite traces.
    Finite,
}

/// Where acceptance is marked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Acceptance {
    /// On states: all the edges out of a state are accepting, or none is.
    #[default]
    State,
    /// On edges, which can take fewer states.
    Edge,
}
