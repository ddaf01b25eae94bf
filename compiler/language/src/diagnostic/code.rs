//! The stable codes. Each has a section in `docs/diagnostics.md`.

use std::fmt;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The input cannot be used as it stands.
    Error,
    /// The input probably does not mean what its author thinks.
    Warning,
    /// Worth knowing.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

macro_rules! codes {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $severity:ident;)*) => {
        /// A kind of diagnostic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code {
            $($(#[$doc])* $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Code] = &[$(Self::$variant,)*];

            /// The name that users see and that scripts rely on.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The usual severity.
            pub fn severity(self) -> Severity {
                match self {
                    $(Self::$variant => Severity::$severity,)*
                }
            }
        }
    };
}

codes! {
    /// The text is not in the language.
    Syntax = "syntax", Error;
    /// A name is not declared.
    UnknownName = "unknown-name", Error;
    /// A name is declared twice.
    DuplicateName = "duplicate-name", Error;
    /// A call has the wrong number or kind of arguments.
    WrongArguments = "wrong-arguments", Error;
    /// A temporal formula or an alias stands where only a label can.
    NotALabel = "not-a-label", Error;
    /// A definition uses itself.
    Recursion = "recursion", Error;
    /// An imported file cannot be read, or imports its importer.
    BadImport = "bad-import", Error;
    /// A world cannot be found or read.
    BadWorld = "bad-world", Error;
    /// A step of a test breaks the label rules.
    ImpossibleStep = "impossible-step", Error;
    /// The input is past a fixed limit on size or nesting.
    PastLimit = "past-limit", Error;
    /// A spec does not accept or reject a run as its test says.
    TestFailed = "test-failed", Error;
    /// No run satisfies a spec.
    Unsatisfiable = "unsatisfiable", Error;
    /// Every run satisfies a spec.
    AlwaysTrue = "always-true", Warning;
    /// A spec means the same without one of its parts.
    NoEffect = "no-effect", Warning;
    /// No run that satisfies a spec ever triggers one of its rules.
    DeadTrigger = "dead-trigger", Warning;
    /// A robot cannot be steered so as to satisfy a spec.
    NoPlan = "no-plan", Warning;
    /// The inputs can bring any robot to where no run satisfies a spec.
    InputCanForce = "input-can-force", Warning;
    /// The inputs can keep a spec from being met for ever.
    Unrealizable = "unrealizable", Warning;
    /// A deadline is too short for the distances of its world.
    Deadline = "deadline", Warning;
    /// A `priority` that ranks no rules.
    MisplacedPriority = "misplaced-priority", Warning;
    /// `a -> F b` without its `G`.
    MissingAlways = "missing-always", Warning;
    /// `F (a -> b)`.
    EventuallyImplies = "eventually-implies", Warning;
    /// `G a` for a place, where `G F a` was probably meant.
    NeverLeaves = "never-leaves", Warning;
    /// A patrol that looks ordered and is not.
    UnorderedPatrol = "unordered-patrol", Warning;
    /// A grouping on which tools disagree.
    UnclearGrouping = "unclear-grouping", Warning;
    /// A constant of another tool, such as `tt`, is read as a label.
    TakenForLabel = "taken-for-label", Warning;
    /// An atom, input or definition that nothing uses.
    Unused = "unused", Warning;
    /// An `allow` comment names no finding.
    UnknownCode = "unknown-code", Warning;
    /// A robot satisfies a spec by doing nothing.
    NothingToDo = "nothing-to-do", Note;
    /// An automaton is over its budget. An error where the whole automaton was asked for.
    TooLarge = "too-large", Note;
}

impl Code {
    /// The code of this name.
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }

    /// Whether an `allow` comment can silence it: it is about a source that has a meaning.
    pub(crate) fn can_be_allowed(self) -> bool {
        self == Self::Unsatisfiable || self.severity() != Severity::Error
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}
