//! Turns LTL source into diagnostics, automata and plans.
