//! Keeps one document's diagnostics up to date.
//!
//! Findings are kept by each spec's fingerprint, so an edit costs only the specs that it touches.
//! Those are first examined on a small budget, which settles nearly all, and the result is published
//! at once. The rest are then examined in full, one at a time, and that work goes on through later
//! edits for as long as the spec itself stays the same.

use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ltlc_compiler::analysis::{DEFAULT_STATES, Findings, examine, fingerprints, report};
use ltlc_compiler::budget::Budget;
use rustc_hash::{FxHashMap, FxHashSet};
use tokio::sync::watch;
use tokio::task::{JoinHandle, spawn_blocking};
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::Diagnostic;

use super::convert;
use super::documents::Snapshot;

/// A budget that runs out within a few milliseconds.
pub fn quick_budget() -> Budget {
    Budget { max_states: 2_000, max_work: 400_000, cancel: None }
}

/// The findings for each fingerprint, or `None` where the quick budget was not enough.
type Cache = FxHashMap<u64, Option<Findings>>;

/// The full examination of one spec. Dropping it cancels it.
struct Examination {
    fingerprint: u64,
    findings: JoinHandle<Findings>,
    cancel: Arc<AtomicBool>,
}

impl Examination {
    fn start(snapshot: Arc<Snapshot>, (position, fingerprint): (usize, u64)) -> Self {
        let cancel = Arc::<AtomicBool>::default();
        let budget = Budget::states(DEFAULT_STATES).cancelled_by(cancel.clone());
        let findings = spawn_blocking(move || {
            examine(snapshot.program(), &snapshot.program().specs[position], &budget)
        });
        Self { fingerprint, findings, cancel }
    }
}

impl Drop for Examination {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

/// What is known of a snapshot without any full examination more.
struct Survey {
    diagnostics: Vec<Diagnostic>,
    /// The position and the fingerprint of each spec that still needs one.
    unsettled: Vec<(usize, u64)>,
}

/// Publishes diagnostics for each snapshot, until the document is closed.
pub async fn keep_checked(client: Client, mut snapshots: watch::Receiver<Arc<Snapshot>>) {
    let (mut cache, mut running) = (Cache::default(), None::<Examination>);
    loop {
        let snapshot = snapshots.borrow_and_update().clone();
        let subject = snapshot.clone();
        let outcome;
        (outcome, cache) =
            spawn_blocking(move || (survey(&subject, &mut cache), cache)).await.unwrap_or_default();
        match outcome {
            _ if snapshot.is_stale.load(Ordering::Relaxed) => {}
            None => snapshot.set_diagnostics(Arc::default()),
            Some(Survey { diagnostics, unsettled }) => {
                client
                    .publish_diagnostics(
                        snapshot.buffer.uri.clone(),
                        diagnostics,
                        Some(snapshot.buffer.version),
                    )
                    .await;
                running = running
                    .filter(|running| {
                        unsettled.iter().any(|&(_, fingerprint)| fingerprint == running.fingerprint)
                    })
                    .or_else(|| Some(Examination::start(snapshot, *unsettled.first()?)));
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
fn survey(snapshot: &Snapshot, cache: &mut Cache) -> Option<Survey> {
    /// How many findings are kept for specs that are gone, as they come back when a typo is mended.
    const SPARE: usize = 256;
    let program = snapshot.program();
    let fingerprints = fingerprints(program);
    let budget = quick_budget().cancelled_by(snapshot.is_stale.clone());
    for (spec, &fingerprint) in program.specs.iter().zip(&fingerprints) {
        if let Entry::Vacant(entry) = cache.entry(fingerprint) {
            let findings = examine(program, spec, &budget);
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
    Some(Survey {
        diagnostics: found
            .iter()
            .map(|diagnostic| convert::diagnostic(snapshot, diagnostic))
            .collect(),
        unsettled: fingerprints
            .into_iter()
            .enumerate()
            .filter(|(_, fingerprint)| cache[fingerprint].is_none())
            .collect(),
    })
}
