//! Keeps one document's diagnostics up to date.
//!
//! Findings are kept by each spec's fingerprint, so an edit costs only the specs that it touches.
//! Those are first examined on a small budget, which settles nearly all, and the result is
//! published at once. The rest, and all that have a game to solve, are then examined in full,
//! one at a time, and that work goes on
//! through later edits for as long as the spec itself stays the same.

use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use ltlc_compiler::analysis::{
    DEFAULT_STATES, Findings, examine, examine_without_games, fingerprints, report,
};
use ltlc_compiler::budget::Budget;
use rustc_hash::{FxHashMap, FxHashSet};
use tokio::sync::watch;
use tokio::task::{JoinHandle, spawn_blocking};
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::Diagnostic;

use super::budgets::{CancelOnDrop, quick_budget};
use super::convert;
use super::files::Buffer;
use super::snapshot::Snapshot;

/// The findings for each fingerprint, or `None` where the quick budget was not enough.
type Cache = FxHashMap<u64, Option<Findings>>;

/// The full examination of one spec. Dropping it cancels it.
struct Examination {
    fingerprint: u64,
    findings: JoinHandle<Findings>,
    _cancel: CancelOnDrop,
}

impl Examination {
    fn start(snapshot: Arc<Snapshot>, Unfinished { position, fingerprint }: Unfinished) -> Self {
        let cancel = CancelOnDrop::default();
        let budget = cancel.bind(Budget::states(DEFAULT_STATES));
        let findings = spawn_blocking(move || {
            examine(snapshot.program(), &snapshot.program().specs[position], &budget)
        });
        Self { fingerprint, findings, _cancel: cancel }
    }
}

/// A spec that still needs a full examination.
#[derive(Clone, Copy)]
struct Unfinished {
    position: usize,
    fingerprint: u64,
}

/// What is known of a snapshot without any full examination more.
struct QuickPass {
    diagnostics: Vec<Diagnostic>,
    unfinished: Vec<Unfinished>,
}

/// Publishes diagnostics for each snapshot, until the document is closed.
pub async fn keep_checked(client: Client, mut snapshots: watch::Receiver<Arc<Snapshot>>) {
    let (mut cache, mut running) = (Cache::default(), None::<Examination>);
    loop {
        let snapshot = snapshots.borrow_and_update().clone();
        let subject = snapshot.clone();
        let outcome;
        (outcome, cache) = spawn_blocking(move || (quick_pass(&subject, &mut cache), cache))
            .await
            .unwrap_or_default();
        match outcome {
            _ if snapshot.is_stale.load(Ordering::Relaxed) => {}
            None => snapshot.set_diagnostics(Arc::default()),
            Some(QuickPass { diagnostics, unfinished }) => {
                let Buffer { uri, version, .. } = &snapshot.buffer;
                client.publish_diagnostics(uri.clone(), diagnostics, Some(*version)).await;
                let is_wanted = |running: &Examination| {
                    unfinished.iter().any(|spec| spec.fingerprint == running.fingerprint)
                };
                running = running
                    .filter(is_wanted)
                    .or_else(|| Some(Examination::start(snapshot, *unfinished.first()?)));
            }
        }
        tokio::select! {
            changed = snapshots.changed() => if changed.is_err() { return },
            Some((fingerprint, findings)) = finished(&mut running) => {
                cache.insert(fingerprint, Some(findings));
            }
        }
    }
}

async fn finished(running: &mut Option<Examination>) -> Option<(u64, Findings)> {
    let findings = (&mut running.as_mut()?.findings).await.unwrap_or_default();
    running.take().map(|done| (done.fingerprint, findings))
}

/// Examines the new specs of a snapshot quickly, unless it goes stale first.
fn quick_pass(snapshot: &Snapshot, cache: &mut Cache) -> Option<QuickPass> {
    /// How many findings are kept for specs that are gone, as they come back when a typo is mended.
    const SPARE: usize = 256;
    let program = snapshot.program();
    let fingerprints = fingerprints(program);
    let budget = quick_budget().cancelled_by(snapshot.is_stale.clone());
    for (spec, &fingerprint) in program.specs.iter().zip(&fingerprints) {
        if let Entry::Vacant(entry) = cache.entry(fingerprint) {
            let findings = examine_without_games(program, spec, &budget);
            if snapshot.is_stale.load(Ordering::Relaxed) {
                return None;
            }
            entry.insert(findings.is_complete.then_some(findings));
        }
    }
    if cache.len() > 2 * program.main().tree.items.len() + SPARE {
        let current: FxHashSet<_> = fingerprints.iter().collect();
        cache.retain(|fingerprint, _| current.contains(fingerprint));
    }

    let found: Arc<[_]> =
        report(program, fingerprints.iter().map(|fingerprint| cache[fingerprint].as_ref())).into();
    snapshot.set_diagnostics(found.clone());
    let specs =
        (0..).zip(fingerprints).map(|(position, fingerprint)| Unfinished { position, fingerprint });
    let is_unfinished = |spec: &Unfinished| {
        cache[&spec.fingerprint].as_ref().is_none_or(|findings| findings.awaits_game)
    };
    Some(QuickPass {
        diagnostics: found.iter().map(|found| convert::diagnostic(snapshot, found)).collect(),
        unfinished: specs.filter(is_unfinished).collect(),
    })
}
