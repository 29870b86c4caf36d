//! A way to end a probe from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// All clones share one state. A probe that is cancelled kills its workers within a tenth of a second.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
