//! How much work the server spends on a question, and stopping it when nobody waits for the answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ltlc_compiler::budget::Budget;

/// A budget that runs out within a few milliseconds.
pub fn quick_budget() -> Budget {
    Budget { max_states: 2_000, max_work: 400_000, cancel: None }
}

/// A flag that is set when its holder is dropped, as a request is when it is answered or cancelled.
#[derive(Default)]
pub struct CancelOnDrop(Arc<AtomicBool>);

impl CancelOnDrop {
    /// A budget that also ends when this is dropped.
    pub fn bind(&self, budget: Budget) -> Budget {
        budget.cancelled_by(self.0.clone())
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
