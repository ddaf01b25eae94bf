//! Whether specs mean what their authors think: the findings of `ltlc check` and of the editor.
//!
//! The costly part is [`examine`], which asks an automaton about one spec, and solves its game.
//! Its [`Findings`] name
//! parts and not places, so they stay true while the text around the spec changes, for as long as
//! the spec's [fingerprint](fingerprints) stays the same. [`report`] turns them into diagnostics,
//! and adds those that need only a look at the syntax.

mod allow;
mod clash;
mod constants;
mod context;
mod deadline;
mod describe;
mod examine;
mod grouping;
mod idle;
mod slips;
mod testing;
mod unused;
mod weakness;

use std::hash::{DefaultHasher, Hash, Hasher};

pub use allow::allowing;
pub use examine::{Findings, examine, examine_without_games};
pub use grouping::{Grouping, unbracketed_groups};
use ltlc_logic::alphabet::Rules;
use ltlc_logic::budget::Budget;
pub use testing::{Outcome, run_tests};

use crate::diagnostic::{Code, Diagnostic};
use crate::resolve::{Dialect, Op, Program, Term};

/// The default limit on the states that are explored for one spec.
pub const DEFAULT_STATES: usize = 100_000;

/// Every diagnostic of a program, in order.
pub fn check(program: &Program, budget: &Budget) -> Vec<Diagnostic> {
    let findings: Vec<_> =
        program.specs.iter().map(|spec| examine(program, spec, budget)).collect();
    report(program, findings.iter().map(Some))
}

/// Every diagnostic of a program, in order, given for each spec its findings if they are known.
pub fn report<'a>(
    program: &Program,
    findings: impl IntoIterator<Item = Option<&'a Findings>>,
) -> Vec<Diagnostic> {
    let mut diagnostics = program.diagnostics.clone();
    let places = slips::places(program);
    for (spec, findings) in program.specs.iter().zip(findings) {
        diagnostics.extend(
            findings.into_iter().flat_map(|findings| describe::findings(program, spec, findings)),
        );
        diagnostics.extend(slips::find(program, spec, &places));
    }
    if !matches!(program.main().tree.dialect, Dialect::Ltlc | Dialect::Spot) {
        // These fixes are written in our syntax, and could group otherwise in another.
        diagnostics[program.diagnostics.len()..].iter_mut().for_each(|found| found.fixes.clear());
    }
    diagnostics.extend(misreadings(program));
    diagnostics.extend(testing::failures(program));
    diagnostics.extend(unused::find(program));
    allow::apply(program, &mut diagnostics);
    diagnostics
        .sort_by_key(|diagnostic| (diagnostic.span.file, diagnostic.span.start, diagnostic.code));
    diagnostics.dedup();
    diagnostics
}

/// The errors of a program, and the warnings that a formula may not have been read as it was meant.
/// This builds no automaton, so commands that run no analysis can afford it.
pub fn check_reading(program: &Program) -> Vec<Diagnostic> {
    let mut diagnostics = misreadings(program);
    drop_allowed(program, &mut diagnostics);
    diagnostics.extend_from_slice(&program.diagnostics);
    diagnostics.sort_by_key(|diagnostic| (diagnostic.span.file, diagnostic.span.start));
    diagnostics
}

/// Removes the diagnostics that a comment of the program allows.
pub fn drop_allowed(program: &Program, diagnostics: &mut Vec<Diagnostic>) {
    if !diagnostics.is_empty() {
        allow::apply(program, diagnostics);
        diagnostics.retain(|diagnostic| diagnostic.code != Code::UnknownCode);
    }
}

fn misreadings(program: &Program) -> Vec<Diagnostic> {
    let mut warnings = grouping::disputed(program);
    warnings.extend(constants::taken_for_labels(program));
    warnings
}

/// For each spec, a hash of all that its findings depend on.
pub fn fingerprints(program: &Program) -> Vec<u64> {
    let name = |&label: &_| program.formulas.name(label);
    let mut shared = DefaultHasher::new();
    let Rules { exclusive, one_of, implies } = program.rules.map(name);
    (exclusive, one_of, implies, program.world.as_ref().map(|world| &world.source))
        .hash(&mut shared);
    program.inputs.iter().map(name).collect::<Vec<_>>().hash(&mut shared);
    for assumption in &program.assumptions {
        hash_term(program, &assumption.term, &mut shared);
    }
    let fingerprint = |term| {
        let mut hasher = shared.clone();
        hash_term(program, term, &mut hasher);
        hasher.finish()
    };
    program.specs.iter().map(|spec| fingerprint(&spec.term)).collect()
}

fn hash_term(program: &Program, term: &Term, hasher: &mut impl Hasher) {
    term.parts().len().hash(hasher);
    for (id, part) in term.parts() {
        (&part.operands, part.origin, term.is_ranked(id)).hash(hasher);
        match part.op {
            Op::Label(label) => program.formulas.name(label).hash(hasher),
            op => op.hash(hasher),
        }
    }
}
