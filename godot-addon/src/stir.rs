//! A count of the changes that a still frame does not look for: shifts, edits, and nodes that come, go or hide.

use std::sync::atomic::{AtomicU32, Ordering};

static STIRS: AtomicU32 = AtomicU32::new(0);

/// Has every ground do its next frame in full.
pub fn stir() {
    STIRS.fetch_add(1, Ordering::Relaxed);
}

#[inline]
pub fn stirs() -> u32 {
    STIRS.load(Ordering::Relaxed)
}
